//! The fast scans. Most players are weaker than the best so far, so a scan checks 32 of them at once,
//! and skips them if all are well formed and none is stronger. It never picks the winner: a block
//! that fails goes to the ordinary reader.
//!
//! A record is an ID and a space, so a block of 32 records has 160 bytes. Cut into five rows of 32,
//! it looks like this, with `ABCD` for the digits of an ID and `_` for the space:
//!
//! ```text
//! lane    0 1 2 3 4 5 6 ... 31
//! row 0   A B C D _ A B ... B
//! row 1   C D _ A B C D ... D
//! row 2   _ A B C D _ A ... A
//! row 3   B C D _ A B C ... C
//! row 4   D _ A B C D _ ... _
//! ```
//!
//! Each lane holds exactly one `A`, because 5 and 32 share no factor. So each lane can check the
//! one ID that starts in it, and a processor can work on all 32 lanes with one instruction.

use super::{Player, ACTIVE_HYPERPOWER, ACTIVE_SUPERPOWER, BONUS, DIGITS};

/// The bytes of a tidy record: an ID and one space.
pub const RECORD: usize = 5;
/// The records of a block.
pub const LANES: usize = 32;
pub const BLOCK: usize = LANES * RECORD;

/// Counts the blocks at the start of some bytes that hold only tidy records, none above a power.
pub type Scan = fn(&[u8], u16) -> usize;

/// Uses AVX2 where the processor has it.
pub fn fastest(bytes: &[u8], best: u16) -> usize {
    #[cfg(target_arch = "x86_64")]
    if let Some(blocks) = super::avx2::scan(bytes, best) {
        return blocks;
    }
    portable(bytes, best)
}

/// The scan for any processor.
pub fn portable(bytes: &[u8], best: u16) -> usize {
    let bases = greatest_bases(best);
    bytes.chunks_exact(BLOCK).take_while(|block| is_losing(block, bases)).count()
}

/// Whether all records of a block are tidy, and none is above the [`greatest_bases`]. Every lane
/// does the same steps with no early exit, which lets the compiler use vector instructions.
fn is_losing(whole: &[u8], [plain, squared]: [u8; 2]) -> bool {
    let [lowest, highest, starts] = &TABLES;
    // The three spare bytes let an ID be looked for in the last lanes too.
    let mut block = [0; BLOCK + 3];
    block[..BLOCK].copy_from_slice(whole);
    // Anything wrong sets some bit of this.
    let mut faults = 0;
    for lane in 0..LANES {
        let mut id = [0; 4];
        for row in 0..RECORD {
            let at = row * LANES + lane;
            // A byte is legal if forcing it into its range leaves it as it is.
            faults |= block[at].max(lowest[at]).min(highest[at]) ^ block[at];
            // The mask is 0 in all rows but the one in which this lane's ID starts.
            for place in 0..4 {
                id[place] |= block[at + place] & starts[at];
            }
        }
        let bonus = if id[2] == ACTIVE_SUPERPOWER { BONUS } else { 0 };
        let most = if id[3] == ACTIVE_HYPERPOWER { squared } else { plain };
        // This is 0 unless the player is stronger than the best.
        faults |= (id[0] * id[1] + bonus).saturating_sub(most);
    }
    faults == 0
}

/// The greatest values that do not beat `best`: one left as it is, and one to be squared.
/// Comparing with these, nothing need be squared, and all fits in a byte.
pub fn greatest_bases(best: u16) -> [u8; 2] {
    [best.min(255) as u8, f32::from(best).sqrt() as u8]
}

/// Whether `bytes` starts with a whole ID whose power is at most `best`.
pub fn starts_with_loser(bytes: &[u8], best: u16) -> bool {
    let [a, b, c, d, b' ' | b'\t' | b'\n' | b'\r' | b',' | b';', ..] = *bytes else { return false };
    Player::new([a, b, c, d]).is_some_and(|player| player.power() <= best)
}

/// For each byte of a tidy block: its least value, its greatest, and, where an ID starts, the mask
/// that turns an ASCII digit into its value.
const TABLES: [[u8; BLOCK]; 3] = {
    let mut least = [b' '; BLOCK];
    let mut most = [b' '; BLOCK];
    let mut starts = [0; BLOCK];
    let mut at = 0;
    while at < BLOCK {
        let place = at % RECORD;
        if place < DIGITS.len() {
            let (_, range) = &DIGITS[place];
            least[at] = b'0' + *range.start();
            most[at] = b'0' + *range.end();
        }
        starts[at - place] = 0x0F;
        at += 1;
    }
    [least, most, starts]
};

#[cfg(test)]
mod tests {
    use super::*;

    /// Holds each block scan to a naive twin.
    fn check(bytes: &[u8], best: u16) {
        let loses = |record: &&[u8]| record[4] == b' ' && starts_with_loser(record, best);
        let blocks = bytes.chunks_exact(RECORD).take_while(loses).count() / LANES;
        let found = [portable(bytes, best), fastest(bytes, best)];
        assert_eq!(found, [blocks; 2], "{best}: {}", bytes.escape_ascii());
        #[cfg(target_arch = "x86_64")]
        assert_eq!(crate::avx2::scan(bytes, best).is_some(), is_x86_feature_detected!("avx2"));
    }

    #[test]
    fn scans_agree_at_every_length_and_offset() {
        for offset in 0..2 * LANES {
            let bytes = " ".repeat(offset) + &"1100 9923 4521 ".repeat(LANES + 1);
            for end in offset..=bytes.len() {
                check(&bytes.as_bytes()[offset..end], 7921);
            }
        }
    }

    #[test]
    fn scans_agree_with_any_byte_in_any_place() {
        for (place, byte) in
            (0..2 * BLOCK).flat_map(|place| (0..=255).map(move |byte| (place, byte)))
        {
            let mut bytes = b"5511 ".repeat(2 * LANES + 1);
            bytes[place] = byte;
            check(&bytes, [40, 7921][place / BLOCK]);
        }
    }

    #[test]
    fn scans_agree_for_every_player_just_above_and_below_the_best() {
        for (index, id) in (1000..10_000).map(|id: u32| id.to_string().into_bytes()).enumerate() {
            let Some(player) = Player::new(id[..].try_into().unwrap()) else { continue };
            for lane in [index % LANES, (index + 1) % LANES] {
                let mut bytes = b"1100 ".repeat(LANES + 1);
                bytes[lane * RECORD..][..4].copy_from_slice(&id);
                check(&bytes, player.power());
                check(&bytes, player.power() - 1);
            }
        }
    }
}
