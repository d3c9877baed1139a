//! Turns an integer into digits: four at a time from a table, and eight to each copy.

/// A `u64` has no more.
pub const MOST_DIGITS: usize = 20;
const EIGHT_DIGITS: u64 = 100_000_000;
/// Turns eight digits' values into ASCII.
const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// The values of the four digits of each number below 10,000, the first in the lowest byte.
static FOURS: [u32; 10_000] = {
    let mut table = [0; 10_000];
    let mut number = 0;
    while number < 10_000 {
        // A number's digits are those of its tenth, moved one place, and then its last.
        table[number] = (table[number / 10] >> 8) | ((number as u32 % 10) << 24);
        number += 1;
    }
    table
};

/// Writes `number` at the start of `out`, and gives its length. The bytes after it may change too.
#[inline(always)]
pub fn write_decimal(number: u64, out: &mut [u8]) -> usize {
    if number < EIGHT_DIGITS {
        return write_leading(number, out);
    }
    let high = number / EIGHT_DIGITS;
    let length = if high < EIGHT_DIGITS {
        write_leading(high, out)
    } else {
        let length = write_leading(high / EIGHT_DIGITS, out);
        copy_eight(eight_digits(high % EIGHT_DIGITS), &mut out[length..]);
        length + 8
    };
    copy_eight(eight_digits(number % EIGHT_DIGITS), &mut out[length..]);
    length + 8
}

/// Writes up to eight digits, without the zeros before them, and gives their number.
#[inline(always)]
fn write_leading(number: u64, out: &mut [u8]) -> usize {
    let digits = eight_digits(number);
    // The bit that is added keeps the last digit, even if that is 0.
    let zeros = (digits | (1 << 56)).trailing_zeros() as usize / 8;
    copy_eight(digits >> (8 * zeros), out);
    8 - zeros
}

#[inline(always)]
fn eight_digits(number: u64) -> u64 {
    let number = number as usize;
    u64::from(FOURS[number / 10_000]) | (u64::from(FOURS[number % 10_000]) << 32)
}

#[inline(always)]
fn copy_eight(digits: u64, out: &mut [u8]) {
    out[..8].copy_from_slice(&(digits | ZEROS).to_le_bytes());
}
