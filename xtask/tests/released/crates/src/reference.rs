//! The plain solution and the generator.

use io_util::reference::{Reference, Rng, Shape};

use crate::{Solver, MOST_PLAYERS, SCORES};

impl Reference for Solver {
    const LARGEST: usize = MOST_PLAYERS;
    // Each shape makes a legal input of any size from 1 up, and becomes a full-size fixture.
    const SHAPES: &'static [Shape] = &[
        ("random", |rng, count| input(rng, count, |rng| rng.i64(SCORES))),
        ("ties", |rng, count| input(rng, count, |rng| rng.i64(-2..0))),
    ];

    // The most obvious solution. It may trust its input, and need not be fast.
    fn plain(input: &str) -> String {
        let lines: Vec<&str> = input.lines().collect();
        let players = lines[2..].iter().map(|line| line.split_once(' ').expect("two words"));
        let winner = players.min_by_key(|(_, score)| -score.parse::<i64>().expect("a score"));
        format!("{}: {}", lines[0], winner.expect("a player").0)
    }
}

fn input(rng: &mut Rng, count: usize, score: fn(&mut Rng) -> i64) -> String {
    let mut input = format!("Spring Cup\n{count}\n");
    for _ in 0..count {
        input += &format!("{}{} {}\n", rng.lowercase(), rng.lowercase(), score(rng));
    }
    input
}
