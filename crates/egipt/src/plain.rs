//! Egipt, solved plainly. The numbers have hundreds of digits, so they are kept as lists of digits,
//! units first, and added and multiplied as on paper.

/// Takes the whole input, and gives the password.
pub fn solve(input: &str) -> String {
    let product = product(input);
    // The even digits cut the product into runs of odd ones. Only a longer run replaces the best
    // so far, so the leftmost of the longest wins.
    let mut password = "";
    for run in product.split(&['0', '2', '4', '6', '8'][..]) {
        if run.len() > password.len() {
            password = run;
        }
    }
    password.to_string()
}

/// The sum of the texts' numbers, times the year.
pub fn product(input: &str) -> String {
    let lines: Vec<&str> = input.lines().collect();
    let count: usize = lines[0].trim().parse().expect("the count is a number");
    let year: u64 = lines[count + 1].trim().parse().expect("the year is a number");

    let mut sum = Vec::new();
    for text in &lines[1..=count] {
        // The codes of the letters, side by side: "ad" gives "97100".
        let letters = text.bytes().filter(u8::is_ascii_lowercase);
        let number: String = letters.map(|code| code.to_string()).collect();
        sum.resize(sum.len().max(number.len()), 0);
        for (place, digit) in number.bytes().rev().enumerate() {
            sum[place] += u64::from(digit - b'0');
        }
        sum = carried(sum);
    }
    let product = carried(sum.iter().map(|digit| digit * year).collect());
    product.iter().rev().map(u64::to_string).collect()
}

/// Leaves one digit in each place, and carries the rest to the next.
fn carried(mut places: Vec<u64>) -> Vec<u64> {
    let mut carry = 0;
    for place in &mut places {
        carry += *place;
        *place = carry % 10;
        carry /= 10;
    }
    // What is carried out of the last place makes new ones.
    while carry > 0 {
        places.push(carry % 10);
        carry /= 10;
    }
    places
}
