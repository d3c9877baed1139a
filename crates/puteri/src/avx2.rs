//! Checks 32 records at once. This is all the `unsafe` code in the solutions.
//!
//! A block of 32 five-byte records is five 32-byte vectors. As 5 and 32 share no factor, the five
//! bytes in any one lane are a first, a second, a third and a fourth digit, and a space. Blending
//! sorts them into five columns, and the rule then runs on whole columns.
//!
//! There are no closures here: under rustc 1.78 they lose the AVX2 feature, and all the speed.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::sync::OnceLock;

use crate::scan::RECORD;
use crate::{ACTIVE_HYPERPOWER, ACTIVE_SUPERPOWER, BONUS, DIGITS};

const LANES: usize = 32;
const BLOCK: usize = LANES * RECORD;

/// A scan in whole blocks, which may stop up to a block early, and takes nothing without AVX2.
pub(crate) fn losers(bytes: &[u8], best: u16) -> usize {
    static HAS_AVX2: OnceLock<bool> = OnceLock::new();
    if !*HAS_AVX2.get_or_init(has_avx2) {
        return 0;
    }
    // SAFETY: the processor has AVX2.
    unsafe { losing_blocks(bytes, best) * LANES }
}

/// `is_x86_feature_detected!` asks about every feature, and in a virtual machine, where judges
/// run, each question takes microseconds. This asks the two that matter.
fn has_avx2() -> bool {
    const OSXSAVE_AND_AVX: u32 = 0b11 << 27;
    const VECTOR_REGISTERS_SAVED: u64 = 0b110;
    const AVX2: u32 = 1 << 5;
    // SAFETY: every x86-64 processor has `cpuid`, and OSXSAVE says that `xgetbv` is enabled.
    unsafe {
        __cpuid(1).ecx & OSXSAVE_AND_AVX == OSXSAVE_AND_AVX
            && _xgetbv(0) & VECTOR_REGISTERS_SAVED == VECTOR_REGISTERS_SAVED
            && __cpuid_count(7, 0).ebx & AVX2 != 0
    }
}

#[target_feature(enable = "avx2")]
unsafe fn losing_blocks(bytes: &[u8], best: u16) -> usize {
    // base² ≤ best exactly when base ≤ √best, so nothing is squared and all fits in a byte.
    let most_plain = splat(best.min(255) as u8);
    let most_squared = splat(f32::from(best).sqrt() as u8);

    let mut blocks = 0;
    for block in bytes.chunks_exact(BLOCK) {
        let [first, second, third, fourth, spaces] = columns(block);
        // Each digit lies one lane further on than the one before it.
        let mut digits = [first, rotate::<1>(second), rotate::<2>(third), rotate::<3>(fourth)];

        // A lane of `faults` becomes nonzero when a record is untidy, illegal or stronger.
        let mut faults = _mm256_xor_si256(spaces, splat(b' '));
        for (digit, (_, range)) in digits.iter_mut().zip(&DIGITS) {
            *digit = _mm256_sub_epi8(*digit, splat(b'0'));
            let above_least = _mm256_sub_epi8(*digit, splat(*range.start()));
            faults = flag_above(faults, above_least, splat(range.end() - range.start()));
        }

        let [strength, ammunition, superpower, hyperpower] = digits;
        let has_bonus = _mm256_cmpeq_epi8(superpower, splat(ACTIVE_SUPERPOWER));
        let bonus = _mm256_and_si256(has_bonus, splat(BONUS));
        let base = _mm256_add_epi8(multiply(strength, ammunition), bonus);
        let is_squared = _mm256_cmpeq_epi8(hyperpower, splat(ACTIVE_HYPERPOWER));
        faults = flag_above(faults, base, _mm256_blendv_epi8(most_plain, most_squared, is_squared));

        if _mm256_testz_si256(faults, faults) == 0 {
            break;
        }
        blocks += 1;
    }
    blocks
}

/// Sorts a block's bytes by their place in a record. No byte leaves its lane.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn columns(block: &[u8]) -> [__m256i; RECORD] {
    let mut columns = [splat(0); RECORD];
    for start in (0..BLOCK).step_by(LANES) {
        columns[start % RECORD] = load(&block[start..]);
    }
    // Lane 0 is now sorted. Lane `n` must move `n % 5` columns on, in steps of 1, 2 and 4.
    for bit in 0..3 {
        // A blend looks only at the top bit of each byte in its mask.
        let moves = _mm256_sllv_epi32(load(DISTANCES), _mm256_set1_epi32(7 - bit));
        let before = columns;
        for from in 0..RECORD {
            let to = (from + (1 << bit)) % RECORD;
            columns[to] = _mm256_blendv_epi8(before[to], before[from], moves);
        }
    }
    columns
}

/// Only the low three bits of these digits are used.
const DISTANCES: &[u8; LANES] = b"01234012340123401234012340123401";

/// Moves every byte back by `BY` lanes, the first ones round to the end.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn rotate<const BY: i32>(lanes: __m256i) -> __m256i {
    _mm256_alignr_epi8::<BY>(_mm256_permute2x128_si256::<1>(lanes, lanes), lanes)
}

/// Multiplies bytes. AVX2 multiplies only 16-bit lanes, so even and odd bytes go separately.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn multiply(a: __m256i, b: __m256i) -> __m256i {
    let even_bytes = _mm256_set1_epi16(0x00FF);
    let even = _mm256_maddubs_epi16(a, _mm256_and_si256(even_bytes, b));
    let odd = _mm256_maddubs_epi16(a, _mm256_andnot_si256(even_bytes, b));
    _mm256_add_epi8(even, _mm256_slli_epi16::<8>(odd))
}

#[inline]
#[target_feature(enable = "avx2")]
unsafe fn flag_above(faults: __m256i, values: __m256i, most: __m256i) -> __m256i {
    _mm256_or_si256(faults, _mm256_subs_epu8(values, most))
}

#[inline]
#[target_feature(enable = "avx2")]
unsafe fn splat(byte: u8) -> __m256i {
    _mm256_set1_epi8(byte as i8)
}

#[inline]
#[target_feature(enable = "avx2")]
unsafe fn load(bytes: &[u8]) -> __m256i {
    // SAFETY: slicing proves that 32 bytes are there, and this load needs no alignment.
    _mm256_loadu_si256(bytes[..LANES].as_ptr().cast())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{scan, Player};

    fn check(bytes: &[u8], best: u16) {
        let expected = scan::portable(bytes, best);
        let blocks = if is_x86_feature_detected!("avx2") { expected / LANES } else { 0 };
        assert_eq!(losers(bytes, best), blocks * LANES, "{best}: {}", bytes.escape_ascii());
        assert_eq!(scan::fastest(bytes, best), expected, "{best}: {}", bytes.escape_ascii());
    }

    #[test]
    fn matches_the_portable_scan_at_every_length_and_offset() {
        for offset in 0..2 * LANES {
            let bytes = " ".repeat(offset) + &"1100 9923 4521 ".repeat(LANES + 1);
            (offset..=bytes.len()).for_each(|end| check(&bytes.as_bytes()[offset..end], 7921));
        }
    }

    #[test]
    fn matches_it_with_any_byte_in_any_place() {
        for (place, byte) in
            (0..2 * BLOCK).flat_map(|place| (0..=255).map(move |byte| (place, byte)))
        {
            let mut bytes = b"5511 ".repeat(2 * LANES + 1);
            bytes[place] = byte;
            check(&bytes, [40, 7921][place / BLOCK]);
        }
    }

    #[test]
    fn matches_it_for_every_player_just_above_and_below_the_best() {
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
