//! Reads the players. It takes IDs in any spelling, and it alone refuses input.

use io_util::{Item, Reader, Result};

use super::scan::{self, Scan, BLOCK, LANES, RECORD};
use super::{Player, DIGITS, MOST_PLAYERS};

/// How many players `--explain` lists.
const LISTED: usize = 20;

/// The list of players, read in order.
pub struct Players<'a, 'input> {
    input: &'a mut Reader<'input>,
    scan: Scan,
    pub count: usize,
    /// The place of the latest player, counted from 1.
    pub place: usize,
    pub first: Vec<Player>,
}

impl<'a, 'input> Players<'a, 'input> {
    pub fn new(input: &'a mut Reader<'input>, scan: Scan) -> Result<Self> {
        input.limit_length(64);
        input.tolerate_commas();
        let count = input.word("the count")?.count()?;
        input.check_limits("the count", count, 1..=MOST_PLAYERS);
        Ok(Self { input, scan, count, place: 0, first: Vec::with_capacity(LISTED) })
    }

    pub fn next(&mut self) -> Result<Player> {
        self.place += 1;
        let id = self.input.word(Item::nth("ID", self.place, self.count))?;
        let player = id.bytes.try_into().ok().and_then(Player::new);
        let player = player.ok_or_else(|| id.error(broken_rule(id.text())))?;
        if self.place <= LISTED {
            self.first.push(player);
        }
        Ok(player)
    }

    /// Passes over some players whose power is at most `best`. It leaves those that `--explain`
    /// lists, and the last, whom a message names if more input follows.
    pub fn pass_those_up_to(&mut self, best: u16) -> Result<()> {
        while self.place >= LISTED && self.place + 1 < self.count {
            let bytes = self.input.upcoming()?;
            let room = (self.count - 1 - self.place).saturating_mul(RECORD);
            let blocks = (self.scan)(&bytes[..bytes.len().min(room)], best);
            self.input.advance(blocks * BLOCK, 0);
            self.place += blocks * LANES;

            // The block that stopped the scan goes one ID at a time, with whatever gaps it has.
            for _ in 0..LANES.min(self.count - 1 - self.place) {
                if !scan::starts_with_loser(self.input.upcoming()?, best) {
                    return Ok(());
                }
                self.input.advance(DIGITS.len(), 0);
                self.place += 1;
            }
        }
        Ok(())
    }
}

fn broken_rule(id: &str) -> String {
    let mut digits = DIGITS.iter().zip(id.bytes().map(|byte| byte.wrapping_sub(b'0')));
    match digits.find(|((_, range), digit)| !range.contains(digit)) {
        Some(((name, range), _)) if id.len() == DIGITS.len() => {
            format!("its {name} must be {} to {}", range.start(), range.end())
        }
        _ => "it must be four digits".to_string(),
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use io_util::reference::{Reference, Rng};

    use super::*;
    use crate::Solver;

    thread_local! {
        /// Answers cannot show whether a scan ran, so its blocks are counted.
        static BLOCKS: Cell<usize> = const { Cell::new(0) };
    }

    fn counted<const IS_PORTABLE: bool>(bytes: &[u8], best: u16) -> usize {
        let blocks =
            if IS_PORTABLE { scan::portable(bytes, best) } else { scan::fastest(bytes, best) };
        BLOCKS.set(BLOCKS.get() + blocks);
        blocks
    }

    #[test]
    fn blocks_take_nearly_all_of_a_tidy_input() {
        for (shape, generate) in Solver::SHAPES {
            let input = generate(&mut Rng::with_seed(0), Solver::LARGEST);
            for scan in [counted::<true>, counted::<false>] {
                io_util::read(input.as_bytes(), |input| {
                    crate::strongest(Players::new(input, scan)?)
                })
                .unwrap();
                assert!(BLOCKS.take() * LANES > 295_000, "{shape}");
            }
        }
    }

    #[test]
    fn losers_are_passed_over_between_any_gaps() {
        let input = format!("200\n{}", "1100\n1100, 1100;1100\t1100\r\n".repeat(40));
        let given = io_util::read(input.as_bytes(), |input| {
            let mut players = Players::new(input, scan::fastest)?;
            let best = players.next()?.power();
            let mut places = Vec::new();
            while players.place < players.count {
                players.pass_those_up_to(best)?;
                players.next()?;
                places.push(players.place);
            }
            Ok(places)
        });
        assert_eq!(given.unwrap().answer, Vec::from_iter((2..=20).chain([200])));
    }
}
