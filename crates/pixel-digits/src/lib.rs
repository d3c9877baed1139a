#![doc = include_str!("../README.md")]

mod explain;
#[cfg(feature = "reference")]
mod generate;
#[cfg(feature = "reference")]
mod plain;
mod read;
mod scan;

use std::fmt::{self, Display};

use io_util::{Layout, Line, Problem, Reader, Result};

use read::Pictures;
use scan::Scanner;

/// Each picture gives the next digit.
fn number(mut pictures: Pictures) -> Result<Number> {
    let mut ascii = Vec::with_capacity(MOST_DIGITS);
    let scanner = Scanner::new();
    loop {
        // Few pictures are read line by line: the first, the last, those that the buffer cuts in
        // two, and any that is damaged. Only this way of reading can say what is wrong.
        let picture = pictures.read_lines()?;
        let digit = digit(&picture).ok_or_else(|| pictures.refuse(&picture))?;
        ascii.push(b'0' + digit);
        let Some(most) = pictures.left().checked_sub(1) else { break };

        // The scan takes all the rest, where they lie in the buffer. It guesses each digit from
        // four pixels, and then compares all of the picture's bytes at once. That halves a run.
        let bytes = pictures.upcoming()?;
        let mut length = 0;
        let mut taken = 0;
        while taken < most {
            let Some((digit, size)) = scanner.digit_at(&bytes[length..]) else { break };
            ascii.push(b'0' + digit);
            length += size;
            taken += 1;
        }
        pictures.pass(taken, length);
    }
    Ok(Number { ascii })
}

/// The digit that a picture shows, if it is exactly one of the ten.
///
/// ```
/// let one = [
///     *b"....##...",
///     *b"..####...",
///     *b"....##...",
///     *b"....##...",
///     *b"....##...",
///     *b"....##...",
///     *b"..######.",
///     *b".........",
/// ];
/// assert_eq!(pixel_digits::digit(&one), Some(1));
/// ```
pub fn digit(picture: &Picture) -> Option<u8> {
    (0..10).find(|&digit| GLYPHS[usize::from(digit)] == *picture)
}

/// Rows of pixels, `.` for white and `#` for black.
pub type Picture = [[u8; WIDTH]; HEIGHT];

const WIDTH: usize = 9;
const HEIGHT: usize = 8;
const MOST_DIGITS: usize = 5120;

/// The digits 0 to 4, then 5 to 9.
const SHEET: [&str; 2 * HEIGHT] = [
    "..#####.. ....##... .#######. .#######. ##.......",
    ".##...##. ..####... ##.....## ##.....## ##....##.",
    "##.....## ....##... .......## .......## ##....##.",
    "##.....## ....##... .#######. .#######. ##....##.",
    "##.....## ....##... ##....... .......## #########",
    ".##...##. ....##... ##....... ##.....## ......##.",
    "..#####.. ..######. ######### .#######. ......##.",
    "......... ......... ......... ......... .........",
    ".######## .#######. .######## .#######. .#######.",
    ".##...... ##.....## .##....## ##.....## ##.....##",
    ".##...... ##....... .....##.. ##.....## ##.....##",
    ".#######. ########. ....##... .#######. .########",
    ".......## ##.....## ...##.... ##.....## .......##",
    ".##....## ##.....## ...##.... ##.....## ##.....##",
    "..######. .#######. ...##.... .#######. .#######.",
    "......... ......... ......... ......... .........",
];

/// The sheet cut into pictures, while compiling. Only `while` loops can run there.
const GLYPHS: [Picture; 10] = {
    let mut glyphs = [[[0; WIDTH]; HEIGHT]; 10];
    let mut pixel = 0;
    while pixel < 10 * HEIGHT * WIDTH {
        let digit = pixel / WIDTH / HEIGHT;
        let y = pixel / WIDTH % HEIGHT;
        let x = pixel % WIDTH;
        let line = SHEET[digit / 5 * HEIGHT + y].as_bytes();
        glyphs[digit][y][x] = line[digit % 5 * (WIDTH + 1) + x];
        pixel += 1;
    }
    glyphs
};

/// The number on the screen. It displays as its digits.
#[derive(Debug)]
pub struct Number {
    ascii: Vec<u8>,
}

impl Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(std::str::from_utf8(&self.ascii).map_err(|_| fmt::Error)?)
    }
}

/// Reads the [`Number`] in linear time, keeping one byte for each digit.
pub struct Solver;

impl Problem for Solver {
    const NAME: &'static str = "pixel-digits";
    const ABOUT: &'static str = "Reads a number from 9-by-8 pictures of its digits.";
    const USES_FILES: bool = false;
    // For `--strict`: line 1 holds one number, and every other line a row of pixels.
    const LAYOUT: Option<Layout> =
        Some(|line, _| if line == 1 { Line::Words(1) } else { Line::Row });

    type Answer = Number;

    fn solve(input: &mut Reader) -> Result<Number> {
        number(Pictures::new(input)?)
    }
}
