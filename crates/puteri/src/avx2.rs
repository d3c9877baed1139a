//! Checks 32 records at once, which saves a tenth of a run against the portable scan. This is all
//! the `unsafe` code in the three problems.
//!
//! A block of 32 five-byte records is five 32-byte vectors. As 5 and 32 share no factor, the five
//! bytes in any one lane are a first, a second, a third and a fourth digit, and a space. Blending
//! sorts them into five columns, and the rule then runs on whole columns.
//!
//! The AVX2 functions have no closures: under rustc 1.78 those lose the feature, and all the speed.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::sync::OnceLock;

use super::scan::{greatest_bases, BLOCK, LANES, RECORD};
use super::{ACTIVE_HYPERPOWER, ACTIVE_SUPERPOWER, BONUS, DIGITS};

/// A [`Scan`](crate::scan::Scan), if the processor has AVX2.
pub fn scan(bytes: &[u8], best: u16) -> Option<usize> {
    static HAS_AVX2: OnceLock<bool> = OnceLock::new();
    // SAFETY: this runs only if the processor has AVX2.
    HAS_AVX2.get_or_init(has_avx2).then(|| unsafe { losing_blocks(bytes, best) })
}

/// `is_x86_feature_detected!` asks about every feature, and in a virtual machine, where judges
/// run, each question takes microseconds. This asks the two that matter, and saves 2% of a run.
fn has_avx2() -> bool {
    // SAFETY: every x86-64 processor has `cpuid`, and OSXSAVE says that `xgetbv` is enabled.
    unsafe {
        // Bits 27 and 28 are OSXSAVE and AVX; 1 and 2 say that the system saves vectors; 5 is AVX2.
        __cpuid(1).ecx >> 27 & 3 == 3 && _xgetbv(0) & 6 == 6 && __cpuid_count(7, 0).ebx & 32 != 0
    }
}

/// # Safety
///
/// The processor must have AVX2. The same holds for each function below.
#[target_feature(enable = "avx2")]
unsafe fn losing_blocks(bytes: &[u8], best: u16) -> usize {
    let [plain, squared] = greatest_bases(best);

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
        faults =
            flag_above(faults, base, _mm256_blendv_epi8(splat(plain), splat(squared), is_squared));

        if _mm256_testz_si256(faults, faults) == 0 {
            break;
        }
        blocks += 1;
    }
    blocks
}

/// Sorts a block's bytes by their place in a record. No byte leaves its lane.
#[inline(always)]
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
#[inline(always)]
unsafe fn rotate<const BY: i32>(lanes: __m256i) -> __m256i {
    _mm256_alignr_epi8::<BY>(_mm256_permute2x128_si256::<1>(lanes, lanes), lanes)
}

/// Multiplies bytes. AVX2 multiplies only 16-bit lanes, so even and odd bytes go separately.
#[inline(always)]
unsafe fn multiply(a: __m256i, b: __m256i) -> __m256i {
    let even_bytes = _mm256_set1_epi16(0x00FF);
    let even = _mm256_maddubs_epi16(a, _mm256_and_si256(even_bytes, b));
    let odd = _mm256_maddubs_epi16(a, _mm256_andnot_si256(even_bytes, b));
    _mm256_add_epi8(even, _mm256_slli_epi16::<8>(odd))
}

#[inline(always)]
unsafe fn flag_above(faults: __m256i, values: __m256i, most: __m256i) -> __m256i {
    _mm256_or_si256(faults, _mm256_subs_epu8(values, most))
}

#[inline(always)]
unsafe fn splat(byte: u8) -> __m256i {
    _mm256_set1_epi8(byte as i8)
}

#[inline(always)]
unsafe fn load(bytes: &[u8]) -> __m256i {
    // SAFETY: slicing proves that 32 bytes are there, and this load needs no alignment.
    _mm256_loadu_si256(bytes[..LANES].as_ptr().cast())
}
