//! Two operations on sixteen bytes at once: with SSE2, which every x86-64 processor has, or else
//! eight bytes to a `u64`.

#[cfg(not(target_arch = "x86_64"))]
pub use portable::{digit_mask, join_digits};
#[cfg(target_arch = "x86_64")]
pub use sse2::{digit_mask, join_digits};

#[cfg(any(test, not(target_arch = "x86_64")))]
mod portable {
    /// One bit for each byte that is a digit, the first byte's lowest.
    #[inline(always)]
    pub fn digit_mask(bytes: &[u8; 16]) -> u16 {
        let flags = u128::from_le_bytes(bytes.map(|byte| u8::from(byte.is_ascii_digit())));
        // The product gathers the low bits of eight bytes in its top byte.
        let gather =
            |flags: u128| ((flags as u64).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u16;
        gather(flags) | gather(flags >> 64) << 8
    }

    /// The number whose digits are `bytes & keep`. Neighbours join into twos, fours and eights.
    #[inline(always)]
    pub fn join_digits(bytes: &[u8; 16], keep: &[u8; 16]) -> u64 {
        let eight = |digits: u128| {
            let twos = (digits as u64).wrapping_mul(10 << 8 | 1) >> 8;
            let fours = (twos & 0x00FF_00FF_00FF_00FF).wrapping_mul(100 << 16 | 1) >> 16;
            (fours & 0x0000_FFFF_0000_FFFF).wrapping_mul(10_000 << 32 | 1) >> 32
        };
        let digits = u128::from_le_bytes(*bytes) & u128::from_le_bytes(*keep);
        eight(digits) * 100_000_000 + eight(digits >> 64)
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod sse2 {
    use std::arch::x86_64::*;

    #[inline(always)]
    pub fn digit_mask(bytes: &[u8; 16]) -> u16 {
        // SAFETY: SSE2 is part of x86-64, and the load takes exactly the array, at any alignment.
        unsafe {
            // This moves the digits, and only them, to the ten lowest signed values.
            let moved = _mm_add_epi8(_mm_loadu_si128(bytes.as_ptr().cast()), _mm_set1_epi8(0x50));
            _mm_movemask_epi8(_mm_cmplt_epi8(moved, _mm_set1_epi8(i8::MIN + 10))) as u16
        }
    }

    #[inline(always)]
    pub fn join_digits(bytes: &[u8; 16], keep: &[u8; 16]) -> u64 {
        // SAFETY: as above.
        let eights = unsafe {
            let digits = _mm_and_si128(
                _mm_loadu_si128(bytes.as_ptr().cast()),
                _mm_loadu_si128(keep.as_ptr().cast()),
            );
            let twos = _mm_srli_epi16::<8>(_mm_mullo_epi16(digits, _mm_set1_epi16(10 << 8 | 1)));
            let fours = _mm_madd_epi16(twos, _mm_set1_epi32(1 << 16 | 100));
            _mm_cvtsi128_si64(_mm_madd_epi16(
                _mm_packs_epi32(fours, fours),
                _mm_set1_epi32(1 << 16 | 10_000),
            )) as u64
        };
        (eights & 0xFFFF_FFFF) * 100_000_000 + (eights >> 32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_forms_match_a_naive_twin_with_any_byte_in_any_lane() {
        for (lane, byte) in (0..16).flat_map(|lane| (0..=255).map(move |byte| (lane, byte))) {
            let mut bytes = *b"9081726354999999";
            let mut keep = [0x0F; 16];
            bytes[lane] = byte;
            let mask = !(u16::from(!byte.is_ascii_digit()) << lane);
            assert_eq!([digit_mask(&bytes), portable::digit_mask(&bytes)], [mask; 2]);

            let first = lane + usize::from(!byte.is_ascii_digit());
            keep[..first].fill(0);
            let number =
                bytes[first..].iter().fold(0, |sum, digit| 10 * sum + u64::from(digit - b'0'));
            assert_eq!(
                [join_digits(&bytes, &keep), portable::join_digits(&bytes, &keep)],
                [number; 2]
            );
        }
    }
}
