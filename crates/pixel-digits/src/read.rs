//! Reads the pictures. It takes them in any spelling, and it alone refuses input.

use io_util::{quote, Error, Item, Position, Reader, Result, Token};

use super::{Picture, GLYPHS, HEIGHT, MOST_DIGITS, WIDTH};

/// The pictures, read in order.
pub struct Pictures<'a, 'input> {
    input: &'a mut Reader<'input>,
    count: usize,
    /// How many have been read.
    done: usize,
    /// Where the rows start of the latest picture that was read line by line.
    starts: [Position; HEIGHT],
}

impl<'a, 'input> Pictures<'a, 'input> {
    pub fn new(input: &'a mut Reader<'input>) -> Result<Self> {
        input.limit_length(64);
        let count = input.line("the count")?.count()?;
        input.check_limits("the count", count, 1..=MOST_DIGITS);
        Ok(Self { input, count, done: 0, starts: [Position::START; HEIGHT] })
    }

    pub fn left(&self) -> usize {
        self.count - self.done
    }

    /// The buffered bytes from the start of the next picture.
    pub fn upcoming(&mut self) -> Result<&[u8]> {
        self.input.upcoming()
    }

    /// Passes over so many pictures, which take `length` of the upcoming bytes.
    pub fn pass(&mut self, pictures: usize, length: usize) {
        self.input.advance(length, pictures * HEIGHT);
        self.done += pictures;
    }

    /// What messages call the latest picture.
    fn item(&self) -> Item {
        Item::nth("digit", self.done, self.count)
    }

    pub fn read_lines(&mut self) -> Result<Picture> {
        self.done += 1;
        let item = self.item();
        let mut picture = [[0; WIDTH]; HEIGHT];
        for (y, pixels) in picture.iter_mut().enumerate() {
            if y > 0 && self.input.is_at_end()? {
                let text = format!("the input ends after {y} of the {HEIGHT} rows of {item}");
                return Err(self.starts[y - 1].error(text));
            }
            let row = self.input.line(item)?;
            if row.bytes.len() != WIDTH || count_pixels(row) != WIDTH {
                return Err(not_a_row(row, y));
            }
            pixels.copy_from_slice(row.bytes);
            self.starts[y] = row.at;
        }
        if self.done == 1 && picture == GLYPHS[0] {
            let text = "the first digit is 0, which the statement rules out";
            self.input.warn("zero", self.starts[0], text);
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
        let item = self.item();
        let distance = wrong.len();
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
    let place = y + 1;
    let item = row.item;
    let found = quote(row.text());
    row.at.error(format!(
        "row {place} of {item} is {found}; it must be {WIDTH} pixels, `.` or `#`{hint}"
    ))
}
