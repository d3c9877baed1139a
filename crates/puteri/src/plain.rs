//! Puteri, solved plainly: work out each player's power, and keep the best player so far.

/// Takes the whole input, and gives the winner's ID.
pub fn solve(input: &str) -> String {
    let mut winner = 0;
    let mut best = 0;
    // The first word is the count. The IDs are all the other words.
    for word in input.split_ascii_whitespace().skip(1) {
        let id = word.parse().expect("an ID is a number");
        // `>` and not `>=`: of two equal players, the first must stay the winner.
        if power(id) > best {
            winner = id;
            best = power(id);
        }
    }
    winner.to_string()
}

/// The final power of the player with this four-digit ID.
pub fn power(id: u32) -> u32 {
    let strength = id / 1000;
    let ammunition = id / 100 % 10;
    let superpower = id / 10 % 10;
    let hyperpower = id % 10;

    let mut power = strength * ammunition;
    if superpower == 2 {
        power += 8;
    }
    // The order matters: the 8 is squared too.
    if hyperpower == 3 {
        power *= power;
    }
    power
}
