//! Checks 32 records at once. This is all the `unsafe` code in the solutions.
//!
//! A block of 32 five-byte records is five 32-byte vectors. As 5 and 32 share no factor, each of the
//! 32 lanes starts a record in exactly one of the five, so blending them gathers the block's 32
//! first digits. Doing the same a byte further on gathers the second digits in the same order, and
//! so on. The rule then runs on whole columns.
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
    // The last column's loads reach four bytes into the next block.
    while let Some(block) = bytes[blocks * BLOCK..].first_chunk::<{ BLOCK + 4 }>() {
        // A lane of `faults` becomes nonzero when its record is untidy, illegal or stronger.
        let mut faults = _mm256_xor_si256(column(&block[4..]), splat(b' '));
        let mut digits = [splat(0); 4];
        for (index, (_, range)) in DIGITS.iter().enumerate() {
            digits[index] = _mm256_sub_epi8(column(&block[index..]), splat(b'0'));
            let above_least = _mm256_sub_epi8(digits[index], splat(*range.start()));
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

/// Every fifth byte of a block, in a shuffled order that is always the same.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn column(block: &[u8]) -> __m256i {
    let mut column = load(block);
    for start in [LANES, 2 * LANES, 3 * LANES, 4 * LANES] {
        let mask = load(&RECORD_STARTS[start..]);
        column = _mm256_blendv_epi8(column, load(&block[start..]), mask);
    }
    column
}

const RECORD_STARTS: [u8; BLOCK] = {
    let mut mask = [0; BLOCK];
    let mut index = 0;
    while index < BLOCK {
        mask[index] = 0xFF;
        index += RECORD;
    }
    mask
};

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
