//! The property tests and benchmarks that every problem shares.

use std::hint::black_box;
use std::io::{self, Read};
use std::time::Duration;

use criterion::{Criterion, Throughput};

use crate::reference::{Reference, Rng};
use crate::{read, Answer, Problem, Reader, Result};

/// What `P` makes of `input` when it arrives in pieces of at most `piece` bytes: the answer, and
/// a line for each warning, or else the error.
pub fn outcome<P: Problem>(input: &[u8], piece: usize) -> String {
    match read(Pieces { input, piece }, P::solve) {
        Ok(solved) => {
            let mut text = solved.answer.to_string();
            for warning in solved.warnings {
                text += &format!("\n{warning}");
            }
            text
        }
        Err(error) => error.to_string(),
    }
}

/// What `--explain` prints for an input that `P` accepts.
pub fn explanation<P: Problem>(input: &str) -> String {
    let mut text = Vec::new();
    read(input.as_bytes(), P::solve).unwrap().answer.explain(&mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// A source that gives its input a little at a time, as a pipe may.
pub struct Pieces<'a> {
    /// What is left to give.
    pub input: &'a [u8],
    /// The most bytes that one read gives.
    pub piece: usize,
}

impl Read for Pieces<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.input.by_ref().take(self.piece as u64).read(out)
    }
}

/// Panics unless `P` gives the plain solution's answer, and no warning, on generated inputs of
/// every shape, however they are saved and in pieces of every size up to 400 bytes.
pub fn assert_matches_plain<P: Reference>() {
    for (piece, input) in (1..).zip(small_inputs::<P>()) {
        let answer = P::plain(&input);
        let crlf = input.replace('\n', "\r\n");
        let utf16 = ['\u{FEFF}' as u16].into_iter().chain(crlf.encode_utf16());
        let utf16: Vec<u8> = utf16.flat_map(u16::to_le_bytes).collect();
        let padded =
            input.replace('\n', if reads_raw_lines::<P>(&input) { "\r" } else { "\u{A0}\r\t" });
        for saved in [input.as_bytes(), crlf.as_bytes(), &utf16, padded.as_bytes()] {
            for piece in [piece, usize::MAX] {
                assert_eq!(outcome::<P>(saved, piece), answer, "{}", saved.escape_ascii());
            }
        }
    }
    for (shape, generate) in P::SHAPES {
        let input = generate(&mut Rng::with_seed(0), P::LARGEST.min(P::PLAIN_UP_TO));
        assert_eq!(outcome::<P>(input.as_bytes(), usize::MAX), P::plain(&input), "largest {shape}");
    }
}

/// Panics unless a damaged input has the same outcome whole as byte by byte. A fast scan never sees
/// enough bytes to act on in the second case, so it cannot accept what the general reader refuses.
pub fn assert_pieces_do_not_matter<P: Reference>() {
    let mut rng = Rng::with_seed(0);
    for input in small_inputs::<P>() {
        let mut input = input.replace('\n', ["\n", "\r\n"][rng.usize(..2)]).into_bytes();
        let at = rng.usize(..input.len());
        let from = rng.usize(..input.len());
        input[at] = [input[from], rng.u8(..)][rng.usize(..2)];
        let whole = outcome::<P>(&input, usize::MAX);
        let bytewise = outcome::<P>(&input, 1);
        assert_eq!(whole, bytewise, "{}", input.escape_ascii());
    }
}

/// Blanks at the ends of its lines would change such an input's meaning.
fn reads_raw_lines<P: Problem>(input: &str) -> bool {
    let last = read(input.as_bytes(), |input| P::solve(input).map(|_| input.last_raw_line));
    last.is_ok_and(|last| last.answer > 0)
}

fn small_inputs<P: Reference>() -> impl Iterator<Item = String> {
    let mut rng = Rng::with_seed(0);
    P::SHAPES.iter().cycle().take(400).map(move |(_, generate)| {
        let size = rng.usize(1..=P::LARGEST.min(P::PLAIN_UP_TO).min(100));
        generate(&mut rng, size)
    })
}

/// Another way to time the main input: its name, the text to replace and its replacement.
pub type Spelling = (&'static str, &'static str, &'static str);

/// Another solver to time on the main input, and its name.
pub type Variant<P> = (&'static str, fn(&mut Reader) -> Result<<P as Problem>::Answer>);

/// Times `P` beside its plain solution on every shape at full size. The first shape is also timed
/// with CRLF, in the other `spellings`, with the other `solvers`, and at ten times the size if
/// `P` takes that.
pub fn bench<P: Reference>(spellings: &[Spelling], solvers: &[Variant<P>]) {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2))
        .sample_size(20)
        .configure_from_args();
    for (index, (shape, generate)) in P::SHAPES.iter().enumerate() {
        let mut group = criterion.benchmark_group(format!("{}/{shape}", P::NAME));
        let input = generate(&mut Rng::with_seed(0), P::LARGEST);
        group.throughput(Throughput::Bytes(input.len() as u64));
        if P::LARGEST <= P::PLAIN_UP_TO {
            group.bench_function("plain", |timer| timer.iter(|| P::plain(black_box(&input))));
        }

        let mut time = |(name, solve): Variant<P>, text: &str, tidy: &str, size| {
            let answer = || read(black_box(text.as_bytes()), solve).unwrap().answer.to_string();
            assert!(size > P::PLAIN_UP_TO || answer() == P::plain(tidy), "{name}");
            group.throughput(Throughput::Bytes(text.len() as u64));
            group.bench_function(name, |timer| timer.iter(answer));
        };
        time(("ours", P::solve), &input, &input, P::LARGEST);
        if index == 0 {
            for (name, from, to) in [("crlf", "\n", "\r\n")].iter().chain(spellings) {
                time((name, P::solve), &input.replace(from, to), &input, P::LARGEST);
            }
            for &solver in solvers {
                time(solver, &input, &input, P::LARGEST);
            }
            let tenfold = generate(&mut Rng::with_seed(0), 10 * P::LARGEST);
            if read(tenfold.as_bytes(), P::solve).is_ok() {
                time(("tenfold", P::solve), &tenfold, &tenfold, 10 * P::LARGEST);
            }
        }
    }
    criterion.final_summary();
}
