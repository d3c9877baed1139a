#![doc = include_str!("../README.md")]

#[cfg(target_arch = "x86_64")]
mod avx2;
mod explain;
#[cfg(feature = "reference")]
mod generate;
#[cfg(feature = "reference")]
mod plain;
mod read;
#[cfg(feature = "reference")]
pub mod reference;
mod scan;

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use io_util::{Layout, Line, Problem, Reader, Result};

use read::Players;

/// Keeps the best so far. Only a greater power replaces it, so the first of equals wins.
fn strongest(mut players: Players) -> Result<Winner> {
    let mut winner = players.next()?;
    let mut place = 1;
    while players.place < players.count {
        // There are only 99 powers, so nearly everyone is no stronger than the winner so far. The
        // scan checks that for 32 players at a time, and stops at the first who may be. Without
        // it a run takes over five times as long.
        players.pass_those_up_to(winner.power())?;
        let player = players.next()?;
        if player.power() > winner.power() {
            winner = player;
            place = players.place;
        }
    }
    Ok(Winner { player: winner, place, count: players.count, first_players: players.first })
}

/// A player, known by the four digits of its ID.
#[derive(Clone, Copy, Debug)]
pub struct Player {
    strength: u8,
    ammunition: u8,
    superpower: u8,
    hyperpower: u8,
}

impl Player {
    /// Strength × ammunition, raised by an active superpower, then squared by an active hyperpower.
    ///
    /// ```
    /// let player = puteri::Player::new(*b"5123").unwrap();
    /// assert_eq!(player.power(), (5 * 1 + 8) * (5 * 1 + 8));
    /// ```
    pub fn power(self) -> u16 {
        let bonus = if self.superpower == ACTIVE_SUPERPOWER { BONUS } else { 0 };
        let base = u16::from(self.strength * self.ammunition + bonus);
        base * if self.hyperpower == ACTIVE_HYPERPOWER { base } else { 1 }
    }

    /// The player with this ID, written in ASCII, if each digit is in its range.
    pub fn new(id: [u8; 4]) -> Option<Self> {
        let digits = id.map(|byte| byte.wrapping_sub(b'0'));
        let legal = DIGITS.iter().zip(digits).all(|((_, range), digit)| range.contains(&digit));
        let [strength, ammunition, superpower, hyperpower] = digits;
        legal.then_some(Self { strength, ammunition, superpower, hyperpower })
    }
}

/// Displays the ID.
impl Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}{}{}", self.strength, self.ammunition, self.superpower, self.hyperpower)
    }
}

const ACTIVE_SUPERPOWER: u8 = 2;
const ACTIVE_HYPERPOWER: u8 = 3;
const BONUS: u8 = 8;
const MOST_PLAYERS: usize = 300_000;
const DIGITS: [(&str, RangeInclusive<u8>); 4] = [
    ("first digit (strength)", 1..=9),
    ("second digit (ammunition)", 1..=9),
    ("third digit (superpower)", 0..=ACTIVE_SUPERPOWER),
    ("fourth digit (hyperpower)", 0..=ACTIVE_HYPERPOWER),
];

/// The first player whose power is the greatest. It displays as that player's ID.
#[derive(Debug)]
pub struct Winner {
    player: Player,
    place: usize,
    count: usize,
    first_players: Vec<Player>,
}

impl Display for Winner {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.player.fmt(f)
    }
}

/// Finds the [`Winner`] in linear time and constant memory.
pub struct Solver;

impl Problem for Solver {
    const NAME: &'static str = "puteri";
    const ABOUT: &'static str = "Finds the first player with the greatest final power.";
    const USES_FILES: bool = true;
    // For `--strict`: line 1 holds the count, and line 2 that many IDs.
    const LAYOUT: Option<Layout> =
        Some(|line, count| Line::Words(if line == 1 { 1 } else { count }));

    type Answer = Winner;

    fn solve(input: &mut Reader) -> Result<Winner> {
        strongest(Players::new(input, scan::fastest)?)
    }
}
