//! The fast scans. Each counts the records at the start of `bytes` that are tidy and hold a player
//! with a power of at most `best`.

use crate::Player;

/// The bytes of a tidy record: an ID and one space.
pub(crate) const RECORD: usize = 5;

/// Uses AVX2 where the processor has it.
pub(crate) fn fastest(bytes: &[u8], best: u16) -> usize {
    #[cfg(target_arch = "x86_64")]
    let losers = crate::avx2::losers(bytes, best);
    #[cfg(not(target_arch = "x86_64"))]
    let losers = 0;
    losers + portable(&bytes[losers * RECORD..], best)
}

pub(crate) fn portable(bytes: &[u8], best: u16) -> usize {
    let loses = |record: &&[u8]| match **record {
        [a, b, c, d, b' '] => {
            Player::new([a, b, c, d]).is_some_and(|player| player.power() <= best)
        }
        _ => false,
    };
    bytes.chunks_exact(RECORD).take_while(loses).count()
}
