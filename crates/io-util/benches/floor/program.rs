//! The yardstick of `cargo xtask bench`: a program that only reads its input and writes one line.
//! It uses the two files named as its arguments, or else the standard streams.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};

fn main() -> io::Result<()> {
    let mut files = std::env::args_os().skip(1);
    let source: Box<dyn Read> = match files.next() {
        Some(name) => Box::new(File::open(name)?),
        None => Box::new(io::stdin()),
    };
    // A `BufReader`'s memory is not touched until input arrives in it.
    let mut input = BufReader::with_capacity(64 << 10, source);
    loop {
        match input.fill_buf()?.len() {
            0 => break,
            length => input.consume(length),
        }
    }
    match files.next() {
        Some(name) => fs::write(name, "1\n"),
        None => io::stdout().write_all(b"1\n"),
    }
}
