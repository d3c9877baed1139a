//! The plain solution and the generator.

use io_util::reference::{Reference, Rng, Shape};
use io_util::{Reader, Result};

use crate::{read, scan, Solver, Winner, MOST_PLAYERS};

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
        ("tied-winners", |rng, count| {
            let best = power(sample(rng, 1, |_| true)[0]);
            let mut ids = sample(rng, count, |id| power(id) <= best);
            for tied in sample(rng, 3, |id| power(id) == best) {
                ids[rng.usize(..count)] = tied;
            }
            input(&ids)
        }),
        ("random", |rng, count| input(&sample(rng, count, |_| true))),
    ];

    fn plain(input: &str) -> String {
        let (mut winner, mut best) = (0, 0);
        for word in input.split_ascii_whitespace().skip(1) {
            let id = word.parse().expect("a legal ID");
            if power(id) > best {
                (winner, best) = (id, power(id));
            }
        }
        winner.to_string()
    }
}

fn power(id: u32) -> u32 {
    let mut power = id / 1000 * (id / 100 % 10);
    if id / 10 % 10 == 2 {
        power += 8;
    }
    if id % 10 == 3 {
        power *= power;
    }
    power
}

/// `count` random IDs, from the legal ones that are `wanted`.
fn sample(rng: &mut Rng, count: usize, wanted: impl Fn(u32) -> bool) -> Vec<u32> {
    let legal = |id: u32| id / 100 % 10 != 0 && id / 10 % 10 <= 2 && id % 10 <= 3;
    let ids: Vec<u32> = (1000..10_000).filter(|&id| legal(id) && wanted(id)).collect();
    (0..count).map(|_| ids[rng.usize(..ids.len())]).collect()
}

fn input(ids: &[u32]) -> String {
    let words: Vec<String> = ids.iter().map(u32::to_string).collect();
    format!("{}\n{}\n", ids.len(), words.join(" "))
}

/// Solves as a processor without AVX2 does, for the benchmarks.
pub fn solve_portably(input: &mut Reader) -> Result<Winner> {
    read::winner(input, scan::portable)
}
