//! The fast scan: guess the digit from four pixels, then compare the whole picture, line ends too.

use crate::{GLYPHS, HEIGHT};

/// The row and column of four pixels that tell the ten pictures apart.
const TELLTALES: [(usize, usize); 4] = [(0, 7), (2, 1), (2, 8), (4, 0)];

/// Reads tidy pictures that take `SIZE` bytes each.
pub(crate) struct Scanner<const SIZE: usize> {
    /// For each key, a picture as it stands in a file, and its digit in ASCII.
    candidates: [([u8; SIZE], u8); 1 << TELLTALES.len()],
}

impl<const SIZE: usize> Scanner<SIZE> {
    pub(crate) fn new(line_end: &[u8]) -> Self {
        let mut candidates = [([0; SIZE], 0); 1 << TELLTALES.len()];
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

    /// Appends the digits of at most `most` tidy pictures at the start of `bytes`, and returns
    /// the number of bytes that they take.
    pub(crate) fn scan(&self, bytes: &[u8], most: usize, ascii: &mut Vec<u8>) -> usize {
        let before = ascii.len();
        for record in bytes.chunks_exact(SIZE).take(most) {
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

#[cfg(test)]
mod tests {
    use super::*;

    fn check<const SIZE: usize>(line_end: &[u8]) {
        let rows = GLYPHS.iter().flatten();
        let bytes: Vec<u8> = rows.flat_map(|row| [row, line_end].concat()).collect();
        let (scanner, mut ascii) = (Scanner::<SIZE>::new(line_end), b"7".to_vec());
        assert_eq!(scanner.scan(&bytes, 10, &mut ascii), bytes.len());
        assert_eq!(scanner.scan(&bytes, 2, &mut ascii), 2 * SIZE);
        assert_eq!(ascii, b"7012345678901");
        for byte in 0..=255 {
            assert_eq!(scanner.scan(&[byte; SIZE], 1, &mut ascii), 0);
        }
    }

    #[test]
    fn takes_all_ten_pictures_and_no_filler() {
        check::<80>(b"\n");
        check::<88>(b"\r\n");
    }
}
