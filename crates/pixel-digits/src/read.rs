//! Reads the pictures. It takes them in any spelling, and it alone refuses input.

use io_util::{quote, Error, Item, Position, Reader, Result, Token};

use super::scan::{self, Scanner};
use super::{Picture, GLYPHS, HEIGHT, MOST_DIGITS, WIDTH};

/// The pictures, read in order.
pub struct Pictures<'a, 'input> {
    input: &'a mut Reader<'input>,
    count: usize,
    lf: Scanner<80>,
    crlf: Scanner<88>,
    /// The latest picture's name, and where its rows start.
    item: Item,
    starts: [Position; HEIGHT],
}

impl<'a, 'input> Pictures<'a, 'input> {
    pub fn new(input: &'a mut Reader<'input>) -> Result<Self> {
        input.limit_length(64);
        let count = input.line("the count")?.count()?;
        input.check_limits("the count", count, 1..=MOST_DIGITS);
        let (lf, crlf) = (Scanner::new(b"\n"), Scanner::new(b"\r\n"));
        Ok(Self { input, count, lf, crlf, item: "".into(), starts: [Position::START; HEIGHT] })
    }

    /// Lets the scans add what they recognise to the digits so far, and gives the next picture, if any.
    pub fn next_after_scanning(&mut self, ascii: &mut Vec<u8>) -> Result<Option<Picture>> {
        let before = ascii.len();
        if before == self.count {
            return Ok(None);
        }
        // The first and the last picture are never scanned, since messages may point at them.
        if before > 0 {
            let (bytes, most) = (self.input.upcoming()?, self.count - 1);
            let mut length = self.lf.scan(bytes, most, ascii) + self.crlf.scan(bytes, most, ascii);
            if length == 0 {
                length = scan::padded(bytes, most, ascii);
            }
            self.input.advance(length, (ascii.len() - before) * HEIGHT);
        }
        self.item = Item::nth("digit", ascii.len() + 1, self.count);
        let picture = self.next()?;
        if before == 0 && picture == GLYPHS[0] {
            let text = "the first digit is 0, which the statement rules out";
            self.input.warn("zero", self.starts[0], text);
        }
        Ok(Some(picture))
    }

    fn next(&mut self) -> Result<Picture> {
        let mut picture = [[0; WIDTH]; HEIGHT];
        for (y, pixels) in picture.iter_mut().enumerate() {
            if y > 0 && self.input.is_at_end()? {
                let text =
                    format!("the input ends after {y} of the {HEIGHT} rows of {}", self.item);
                return Err(self.starts[y - 1].error(text));
            }
            let row = self.input.line(self.item)?;
            if row.bytes.len() != WIDTH || count_pixels(row) != WIDTH {
                return Err(not_a_row(row, y));
            }
            pixels.copy_from_slice(row.bytes);
            self.starts[y] = row.at;
        }
        Ok(picture)
    }

    /// Points at the first pixel of the latest picture that differs from the nearest digit.
    pub fn refuse(&self, picture: &Picture) -> Error {
        let differences = |glyph: &Picture| -> Vec<Position> {
            let pixels = (0..HEIGHT).flat_map(|y| (0..WIDTH).map(move |x| (y, x)));
            let wrong = pixels.filter(|&(y, x)| picture[y][x] != glyph[y][x]);
            wrong.map(|(y, x)| self.starts[y].right(x)).collect()
        };
        let by_digit = GLYPHS.iter().map(differences).zip(0..);
        let (wrong, nearest) = by_digit.min_by_key(|(wrong, _)| wrong.len()).expect("ten glyphs");
        let (item, distance) = (self.item, wrong.len());
        let pixels = if distance == 1 { "pixel" } else { "pixels" };
        wrong[0].error(format!(
            "{item} matches no picture; it is {distance} {pixels} away from {nearest}"
        ))
    }
}

fn count_pixels(row: Token) -> usize {
    row.bytes.iter().filter(|byte| b".#".contains(byte)).count()
}

fn not_a_row(row: Token, y: usize) -> Error {
    let hint = if count_pixels(row) >= 2 * WIDTH {
        ", with the digits one under another, not side by side"
    } else {
        ""
    };
    let (place, item, found) = (y + 1, row.item, quote(row.text()));
    row.at.error(format!(
        "row {place} of {item} is {found}; it must be {WIDTH} pixels, `.` or `#`{hint}"
    ))
}

#[cfg(test)]
mod tests {
    use io_util::reference::{Reference, Rng};

    use super::*;
    use crate::Solver;

    /// Answers cannot show whether a scan ran, so this counts the pictures that none took.
    #[test]
    fn scans_take_nearly_all_the_pictures() {
        let input = Solver::SHAPES[0].1(&mut Rng::with_seed(0), MOST_DIGITS);
        for (line_end, padded) in [("\n", 0), ("\r\n", 0), (" \n\t", 5000), ("\t\r\n  ", 5000)] {
            let left = io_util::read(input.replace('\n', line_end).as_bytes(), |input| {
                let (mut pictures, mut ascii, mut left) = (Pictures::new(input)?, Vec::new(), 0);
                while pictures.next_after_scanning(&mut ascii)?.is_some() {
                    ascii.push(b'?');
                    left += 1;
                }
                Ok(left)
            });
            assert!(left.unwrap().answer < 30, "{line_end:?}");
            assert_eq!(scan::tests::PADDED.take().min(5000), padded, "{line_end:?}");
        }
    }
}
