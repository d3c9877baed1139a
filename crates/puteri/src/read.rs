//! The general reader. It takes IDs in any spelling, and it alone picks winners and refuses input.

use io_util::{Item, Reader, Result};

use crate::scan::RECORD;
use crate::{Player, Winner, DIGITS, MOST_PLAYERS};

/// Reads all the players, letting `scan` pass over those who cannot win.
pub(crate) fn winner(input: &mut Reader, scan: impl Fn(&[u8], u16) -> usize) -> Result<Winner> {
    input.tolerate_commas();
    let count = input.word("the count")?.count()?;
    input.check_limits("the count", count, 1..=MOST_PLAYERS);

    let mut place = 1;
    let mut winner = Winner { player: player(input, place, count)?, place };
    let mut best = winner.player.power();
    while place < count {
        // The last ID is left for `player`, so that there is always one to read after the scan.
        let room = (count - place - 1).saturating_mul(RECORD);
        let bytes = input.upcoming()?;
        let losers = scan(&bytes[..bytes.len().min(room)], best);
        input.advance(losers * RECORD, 0);

        place += losers;

        // A scan that stops at once suggests untidy input, so the next one is put off.
        let unscanned = if losers < 4 { 32 } else { 1 };
        for _ in 0..unscanned.min(count - place) {
            place += 1;
            let player = player(input, place, count)?;
            if player.power() > best {
                (winner, best) = (Winner { player, place }, player.power());
            }
        }
    }
    Ok(winner)
}

#[inline(always)]
fn player(input: &mut Reader, place: usize, count: usize) -> Result<Player> {
    let id = input.word(Item::nth("ID", place, count))?;
    let player = id.bytes.try_into().ok().and_then(Player::new);
    player.ok_or_else(|| id.error(broken_rule(id.text())))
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

    use crate::{scan, Solver};

    /// The number of scans, and of the IDs that they took.
    fn scanned(input: &str) -> (usize, usize) {
        let totals = Cell::new((0, 0));
        let scan = |bytes: &[u8], best| {
            let ((scans, taken), losers) = (totals.get(), scan::fastest(bytes, best));
            totals.set((scans + 1, taken + losers));
            losers
        };
        io_util::read(input.as_bytes(), |input| super::winner(input, scan)).unwrap();
        totals.get()
    }

    #[test]
    fn the_scan_takes_nearly_all_of_a_tidy_input() {
        for (shape, generate) in Solver::SHAPES {
            let (_, taken) = scanned(&generate(&mut Rng::with_seed(0), Solver::LARGEST));
            assert!(taken > 299_500, "{shape}: {taken}");
        }
    }

    #[test]
    fn scans_are_put_off_only_while_they_stop_at_once() {
        assert_eq!(scanned(&format!("321\n{}", "1100\n".repeat(321))), (10, 0));
        assert_eq!(
            scanned(&format!("51\n1100\n{}", "1100 1100 1100 1100 1100\n".repeat(10))),
            (10, 40)
        );
    }
}
