//! The fast scan. It recognises a picture where it lies in the buffer, and refuses nothing.

use super::{digit, GLYPHS, HEIGHT, WIDTH};

/// The row and column of four pixels that tell the ten pictures apart.
const TELLTALES: [(usize, usize); 4] = [(0, 7), (2, 1), (2, 8), (4, 0)];

pub struct Scanner {
    lf: Tidy<80>,
    crlf: Tidy<88>,
}

impl Scanner {
    pub fn new() -> Self {
        Self { lf: Tidy::new(b"\n"), crlf: Tidy::new(b"\r\n") }
    }

    /// The digit whose picture `bytes` start with, and the bytes that the picture takes.
    #[inline(always)]
    pub fn digit_at(&self, bytes: &[u8]) -> Option<(u8, usize)> {
        match bytes.get(WIDTH) {
            Some(b'\n') => self.lf.digit_at(bytes),
            _ => self.crlf.digit_at(bytes),
        }
        .or_else(|| padded_digit_at(bytes))
    }
}

/// Knows the pictures as they stand in a tidy file, `SIZE` bytes each. Guessing from four pixels
/// pays: trying the ten in turn makes a run an eighth longer.
struct Tidy<const SIZE: usize> {
    /// For each four-bit key, a picture and its digit.
    candidates: [([u8; SIZE], u8); 16],
}

impl<const SIZE: usize> Tidy<SIZE> {
    fn new(line_end: &[u8]) -> Self {
        let mut candidates = [([0; SIZE], 0); 16];
        for (digit, glyph) in (0..).zip(&GLYPHS) {
            let mut record = [0; SIZE];
            for (line, row) in record.chunks_exact_mut(SIZE / HEIGHT).zip(glyph) {
                line[..WIDTH].copy_from_slice(row);
                line[WIDTH..].copy_from_slice(line_end);
            }
            if digit == 0 {
                // The six spare keys hold a real picture too, so whatever matches is a digit.
                candidates.fill((record, digit));
            }
            candidates[Self::key(&record)] = (record, digit);
        }
        Self { candidates }
    }

    /// The comparison covers every pixel and line end, so a damaged picture cannot pass.
    fn digit_at(&self, bytes: &[u8]) -> Option<(u8, usize)> {
        let record = bytes.first_chunk()?;
        let (candidate, digit) = &self.candidates[Self::key(record)];
        (record == candidate).then_some((*digit, SIZE))
    }

    /// One bit for each telltale pixel: `#` is odd in ASCII, and `.` is even.
    fn key(record: &[u8; SIZE]) -> usize {
        let mut key = 0;
        for (y, x) in TELLTALES {
            key = 2 * key + usize::from(record[y * (SIZE / HEIGHT) + x] % 2);
        }
        key
    }
}

/// The same for rows with blanks around them. Without this, such a file takes nearly twice as long.
#[inline(never)]
fn padded_digit_at(bytes: &[u8]) -> Option<(u8, usize)> {
    let mut picture = [[0; WIDTH]; HEIGHT];
    let mut rest = bytes;
    for row in &mut picture {
        let (pixels, after) = trimmed(rest).split_first_chunk()?;
        let ([b'\n', next @ ..] | [b'\r', b'\n', next @ ..]) = trimmed(after) else {
            return None;
        };
        *row = *pixels;
        rest = next;
    }
    Some((digit(&picture)?, bytes.len() - rest.len()))
}

fn trimmed(mut bytes: &[u8]) -> &[u8] {
    while let [b' ' | b'\t', rest @ ..] = bytes {
        bytes = rest;
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The scan of padded rows would hide a tidy one that takes nothing.
    fn check<const SIZE: usize>(tidy: Tidy<SIZE>, line_end: &[u8]) {
        for (digit, glyph) in (0..).zip(GLYPHS) {
            let bytes: Vec<u8> = glyph.iter().flat_map(|row| [row, line_end].concat()).collect();
            assert_eq!(tidy.digit_at(&bytes), Some((digit, SIZE)));
        }
        for byte in 0..=255 {
            assert_eq!(tidy.digit_at(&[byte; SIZE]), None);
        }
    }

    #[test]
    fn takes_rows_with_blanks_around_them() {
        for (gap, indent) in [(" \n\t", 1), ("\t\r\n  ", 2)] {
            let bytes: Vec<u8> =
                GLYPHS[4].iter().flat_map(|row| [row, gap.as_bytes()].concat()).collect();
            assert_eq!(Scanner::new().digit_at(&bytes), Some((4, bytes.len() - indent)));
        }
    }

    #[test]
    fn takes_all_ten_pictures_and_no_filler() {
        let Scanner { lf, crlf } = Scanner::new();
        check(lf, b"\n");
        check(crlf, b"\r\n");
    }
}
