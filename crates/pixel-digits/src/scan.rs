//! The fast scans. Each adds the digits of the pictures at the start of `bytes` to `ascii`, until
//! that holds `most`, and returns the number of bytes that they take.

use super::{digit, GLYPHS, HEIGHT, WIDTH};

/// The row and column of four pixels that tell the ten pictures apart.
const TELLTALES: [(usize, usize); 4] = [(0, 7), (2, 1), (2, 8), (4, 0)];

/// Scans tidy pictures of `SIZE` bytes: guesses the digit from four pixels, then compares every byte.
pub struct Scanner<const SIZE: usize> {
    /// For each four-bit key, a picture as it stands in a file, and its digit in ASCII.
    candidates: [([u8; SIZE], u8); 16],
}

impl<const SIZE: usize> Scanner<SIZE> {
    pub fn new(line_end: &[u8]) -> Self {
        let mut candidates = [([0; SIZE], 0); 16];
        for (glyph, digit) in GLYPHS.iter().zip(b'0'..) {
            let mut record = [0; SIZE];
            for (line, row) in record.chunks_exact_mut(SIZE / HEIGHT).zip(glyph) {
                line[..row.len()].copy_from_slice(row);
                line[row.len()..].copy_from_slice(line_end);
            }
            if digit == b'0' {
                // The six spare keys hold a real picture too, so whatever matches is a digit.
                candidates.fill((record, digit));
            }
            candidates[Self::key(&record)] = (record, digit);
        }
        Self { candidates }
    }

    pub fn scan(&self, bytes: &[u8], most: usize, ascii: &mut Vec<u8>) -> usize {
        let before = ascii.len();
        for record in bytes.chunks_exact(SIZE).take(most - before) {
            let (candidate, digit) = &self.candidates[Self::key(record)];
            if record != candidate {
                break;
            }
            ascii.push(*digit);
        }
        (ascii.len() - before) * SIZE
    }

    /// One bit for each telltale pixel: `#` is odd in ASCII, and `.` is even.
    fn key(record: &[u8]) -> usize {
        let pixels = TELLTALES.iter().map(|(y, x)| record[y * (SIZE / HEIGHT) + x]);
        pixels.fold(0, |key, pixel| 2 * key + usize::from(pixel % 2))
    }
}

/// Scans pictures whose rows have blanks around them.
pub fn padded(bytes: &[u8], most: usize, ascii: &mut Vec<u8>) -> usize {
    let mut rest = bytes;
    while let Some((digit, after)) = padded_digit(rest).filter(|_| ascii.len() < most) {
        ascii.push(b'0' + digit);
        rest = after;
        #[cfg(test)]
        tests::PADDED.set(tests::PADDED.get() + 1);
    }
    bytes.len() - rest.len()
}

fn padded_digit(mut bytes: &[u8]) -> Option<(u8, &[u8])> {
    let mut picture = [[0; WIDTH]; HEIGHT];
    for row in &mut picture {
        let (pixels, after) = trimmed(bytes).split_first_chunk()?;
        let ([b'\n', next @ ..] | [b'\r', b'\n', next @ ..]) = trimmed(after) else {
            return None;
        };
        (*row, bytes) = (*pixels, next);
    }
    Some((digit(&picture)?, bytes))
}

fn trimmed(mut bytes: &[u8]) -> &[u8] {
    while let [b' ' | b'\t', rest @ ..] = bytes {
        bytes = rest;
    }
    bytes
}

#[cfg(test)]
pub mod tests {
    use std::cell::Cell;

    use super::*;

    thread_local! {
        /// The pictures that `padded` took. It would hide a `Scanner` that takes none.
        pub static PADDED: Cell<usize> = const { Cell::new(0) };
    }

    fn check<const SIZE: usize>(line_end: &[u8]) {
        let rows = GLYPHS.iter().flatten();
        let bytes: Vec<u8> = rows.flat_map(|row| [row, line_end].concat()).collect();
        let (scanner, mut ascii) = (Scanner::<SIZE>::new(line_end), b"7".to_vec());
        assert_eq!(scanner.scan(&bytes, 11, &mut ascii), bytes.len());
        assert_eq!(scanner.scan(&bytes, 13, &mut ascii), 2 * SIZE);
        assert_eq!(ascii, b"7012345678901");
        for byte in 0..=255 {
            assert_eq!(scanner.scan(&[byte; SIZE], 14, &mut ascii), 0);
        }
    }

    #[test]
    fn takes_all_ten_pictures_and_no_filler() {
        check::<80>(b"\n");
        check::<88>(b"\r\n");
    }
}
