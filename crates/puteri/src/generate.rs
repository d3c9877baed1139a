//! The seeded generator.

use io_util::reference::{Reference, Rng, Shape};

use crate::plain::{self, power};
use crate::{Solver, MOST_PLAYERS};

impl Reference for Solver {
    const LARGEST: usize = MOST_PLAYERS;
    const SHAPES: &'static [Shape] = &[
        // 9923 beats everyone, so with it absent the scan can never stop comparing.
        ("winner-last", |rng, count| {
            let mut ids = sample(rng, count - 1, |id| power(id) < power(9823));
            ids.push(9823);
            input(&ids)
        }),
        ("rising-powers", |rng, count| {
            let mut ids = sample(rng, count, |_| true);
            ids.sort_by_key(|&id| power(id));
            input(&ids)
        }),
        ("tied-winners", tied_winners),
        ("random", |rng, count| input(&sample(rng, count, |_| true))),
    ];

    fn plain(input: &str) -> String {
        plain::solve(input)
    }
}

/// Two winners among weaker players, with every pairing of active powers equally likely.
fn tied_winners(rng: &mut Rng, count: usize) -> String {
    let active = |id: u32| (id / 10 % 10 == 2, id % 10 == 3);
    let (first, second) = loop {
        let early = (rng.bool(), rng.bool());
        let late = (rng.bool(), rng.bool());
        let seconds = legal_ids(|id| active(id) == late && power(id) > 1);
        let firsts = legal_ids(|id| active(id) == early);
        let pairs = firsts.iter().flat_map(|&a| seconds.iter().map(move |&b| (a, b)));
        let ties: Vec<_> = pairs.filter(|&(a, b)| a != b && power(a) == power(b)).collect();
        if let Some(tie) = rng.choice(ties) {
            break tie;
        }
    };
    let mut ids = sample(rng, count, |id| power(id) < power(first));
    ids[rng.usize(count / 2..count)] = second;
    ids[rng.usize(..count.div_ceil(2))] = first;
    input(&ids)
}

fn sample(rng: &mut Rng, count: usize, wanted: impl Fn(u32) -> bool) -> Vec<u32> {
    let ids = legal_ids(wanted);
    (0..count).map(|_| ids[rng.usize(..ids.len())]).collect()
}

fn legal_ids(wanted: impl Fn(u32) -> bool) -> Vec<u32> {
    let legal = |id: u32| id / 100 % 10 != 0 && id / 10 % 10 <= 2 && id % 10 <= 3;
    (1000..10_000).filter(|&id| legal(id) && wanted(id)).collect()
}

fn input(ids: &[u32]) -> String {
    let words: Vec<String> = ids.iter().map(u32::to_string).collect();
    format!("{}\n{}\n", ids.len(), words.join(" "))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    /// The place and ID of each of the strongest players, in an input of 2000.
    fn strongest(shape: usize, seed: u64) -> Vec<(usize, u32)> {
        let input = Solver::SHAPES[shape].1(&mut Rng::with_seed(seed), 2000);
        let ids = input.split_whitespace().skip(1).map(|id| id.parse().unwrap());
        let best = ids.clone().map(power).max().unwrap();
        (1..).zip(ids).filter(|&(_, id)| power(id) == best).collect()
    }

    #[test]
    fn the_winner_who_comes_last_has_no_equal() {
        assert_eq!(strongest(0, 0), [(2000, 9823)]);
    }

    #[test]
    fn tied_winners_differ_and_pair_the_powers_in_every_possible_way() {
        let active =
            |id: u32| (id.to_string()[2..].starts_with('2'), id.to_string().ends_with('3'));
        let mut pairings = HashSet::new();
        for seed in 0..100 {
            let [(early, first), (late, second)] = strongest(2, seed)[..] else { panic!("{seed}") };
            assert!(early <= 1000 && late > 1000 && first != second, "{seed}");
            pairings.insert((active(first), active(second)));
        }
        let ids = legal_ids(|_| true);
        let pairs = ids.iter().flat_map(|&a| ids.iter().map(move |&b| (a, b)));
        let ties = pairs.filter(|&(a, b)| a != b && power(a) == power(b));
        assert_eq!(pairings, ties.map(|(a, b)| (active(a), active(b))).collect());
    }
}
