//! A problem's plain solution and generator, and the program that offers them to `cargo xtask`.

use std::error::Error;
use std::ffi::OsString;
use std::{env, fs, io};

pub use fastrand::Rng;

use crate::Problem;

/// The name of a kind of input, and a function that makes one of a given size. Its inputs must be
/// legal for every size from 1 to the largest. Benchmarks also ask the first shape for ten times that.
pub type Shape = (&'static str, fn(&mut Rng, usize) -> String);

/// The `NAME-reference` program. It needs nothing of the real solution, so that can live in `main.rs`.
///
/// | arguments | effect |
/// | --- | --- |
/// | none, or `plain` | solves plainly, on the standard streams |
/// | `plain INPUT ANSWER` | the same, on those two files |
/// | `shapes` | prints the largest size, then the name of each shape |
/// | `plain-up-to` | prints the largest size that the plain solution is asked |
/// | `SHAPE SIZE SEED INPUT` | writes a generated input |
pub struct Generator<'a> {
    largest: usize,
    shapes: &'a [Shape],
    plain: fn(&str) -> String,
    plain_up_to: usize,
}

impl<'a> Generator<'a> {
    /// `largest` is the size of the largest legal input, in the unit that the `shapes` take.
    pub fn new(largest: usize, shapes: &'a [Shape], plain: fn(&str) -> String) -> Self {
        Self { largest, shapes, plain, plain_up_to: usize::MAX }
    }

    /// Spares a slow plain solution the inputs above `size`, which then have no answer.
    pub fn plain_up_to(self, size: usize) -> Self {
        Self { plain_up_to: size, ..self }
    }

    /// Does what the program's arguments ask.
    pub fn run(self) -> Result<(), Box<dyn Error>> {
        self.serve(&[])
    }

    /// Without arguments, it solves plainly on `files`, or on the streams if there are none.
    fn serve(self, files: &[String]) -> Result<(), Box<dyn Error>> {
        let answer = |input: &str| (self.plain)(input) + "\n";
        let mut arguments: Vec<OsString> = env::args_os().skip(1).collect();
        if arguments.is_empty() {
            arguments.push("plain".into());
            arguments.extend(files.iter().map(OsString::from));
        }
        match &arguments[..] {
            [command] if command == "plain" => {
                print!("{}", answer(&io::read_to_string(io::stdin())?));
            }
            [command, input_file, answer_file] if command == "plain" => {
                fs::write(answer_file, answer(&fs::read_to_string(input_file)?))?;
            }
            [command] if command == "shapes" => {
                println!("{}", self.largest);
                for (name, _) in self.shapes {
                    println!("{name}");
                }
            }
            [command] if command == "plain-up-to" => println!("{}", self.plain_up_to),
            [shape, size, seed, input_file] => {
                let found = self.shapes.iter().find(|(name, _)| shape == *name);
                let (_, generate) = found.ok_or("no such shape")?;
                let size = size.to_string_lossy().parse()?;
                let input = generate(&mut Rng::with_seed(seed.to_string_lossy().parse()?), size);
                fs::write(input_file, input)?;
            }
            _ => return Err(USAGE.into()),
        }
        Ok(())
    }
}

const USAGE: &str = "arguments: none, `plain`, `shapes`, `plain-up-to`, or SHAPE SIZE SEED INPUT";

/// A [`Generator`]'s parts for a problem with a library, whose tests and benchmarks use them too.
/// None of it is shipped.
pub trait Reference: Problem {
    /// The size of the largest legal input, in the unit that the shapes take.
    const LARGEST: usize;
    /// The largest size that the plain solution is asked, if it is slow.
    const PLAIN_UP_TO: usize = usize::MAX;
    /// The kinds of input that can be generated. Each is a fixture in every tier, and the first is
    /// the main benchmark.
    const SHAPES: &'static [Shape];

    /// Solves a legal input in the most obvious way, sharing no logic with [`Problem::solve`].
    fn plain(input: &str) -> String;
}

/// Runs `P`'s [`Generator`]. Without arguments, it solves plainly by the judge's convention.
pub fn run<P: Reference>() -> Result<(), Box<dyn Error>> {
    let files = ["in", "out"].map(|end| format!("{}.{end}", P::FILES));
    let generator = Generator::new(P::LARGEST, P::SHAPES, P::plain).plain_up_to(P::PLAIN_UP_TO);
    generator.serve(if P::USES_FILES { &files } else { &[] })
}
