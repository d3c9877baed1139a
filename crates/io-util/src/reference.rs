//! A problem's plain solution and generator, and the program that offers them to `cargo xtask`.

use std::error::Error;
use std::{env, fs, io};

pub use fastrand::Rng;

use crate::Problem;

/// What a solution is checked against. None of it is shipped.
pub trait Reference: Problem {
    /// The size of the largest legal input, in the unit that the shapes take.
    const LARGEST: usize;
    /// The kinds of input that can be generated. Each is a full-size fixture, and the first is the
    /// main benchmark.
    const SHAPES: &'static [Shape];

    /// Solves a legal input in the most obvious way, sharing no logic with [`Problem::solve`].
    fn plain(input: &str) -> String;
}

/// The name of a kind of input, and a function that makes one of a given size. Its inputs must be
/// legal for every size from 1 to [`Reference::LARGEST`], and still answerable at ten times that.
pub type Shape = (&'static str, fn(&mut Rng, usize) -> String);

/// Runs `P`'s reference as a program.
///
/// | arguments | effect |
/// | --- | --- |
/// | none | solves plainly, by the judge's convention |
/// | `shapes` | prints the largest size, then the name of each shape |
/// | `SHAPE SIZE SEED INPUT ANSWER` | writes a generated input and its answer to those two files |
pub fn run<P: Reference>() -> Result<(), Box<dyn Error>> {
    let answer = |input: &str| P::plain(input) + "\n";
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    match &arguments[..] {
        [] if P::USES_FILES => {
            let input = fs::read_to_string(format!("{}.in", P::NAME))?;
            fs::write(format!("{}.out", P::NAME), answer(&input))?;
        }
        [] => print!("{}", answer(&io::read_to_string(io::stdin())?)),
        [command] if command == "shapes" => {
            println!("{}", P::LARGEST);
            P::SHAPES.iter().for_each(|(name, _)| println!("{name}"));
        }
        [shape, size, seed, input_file, answer_file] => {
            let (_, generate) =
                P::SHAPES.iter().find(|(name, _)| shape == *name).ok_or("no such shape")?;
            let mut rng = Rng::with_seed(seed.to_string_lossy().parse()?);
            let input = generate(&mut rng, size.to_string_lossy().parse()?);
            fs::write(input_file, &input)?;
            fs::write(answer_file, answer(&input))?;
        }
        _ => return Err("arguments: none, `shapes`, or SHAPE SIZE SEED INPUT ANSWER".into()),
    }
    Ok(())
}
