//! Times `number` and `numbers` on a million integers, beside the standard library and `proconio`.

use std::hint::black_box;
use std::time::Duration;

use criterion::Criterion;
use fastrand::Rng;
use proconio::source::once::OnceSource;

const COUNT: usize = 1_000_000;
const MOST: i64 = 10_i64.pow(18);

type Way = (&'static str, fn(&[u8]) -> Vec<i64>);
const WAYS: [Way; 4] = [
    ("split-and-parse", |bytes| {
        let words = std::str::from_utf8(bytes).unwrap().split_ascii_whitespace();
        words.map(|word| word.parse().unwrap()).collect()
    }),
    ("proconio", |bytes| {
        proconio::input!(from OnceSource::new(bytes), values: [i64; COUNT]);
        values
    }),
    ("number", |bytes| {
        let one_by_one = |input: &mut io_util::Reader| {
            (0..COUNT).map(|_| input.number("a value", -MOST..=MOST)).collect()
        };
        io_util::read(bytes, one_by_one).unwrap().answer
    }),
    ("numbers", |bytes| {
        io_util::read(bytes, |input| input.numbers("value", COUNT, -MOST..=MOST)).unwrap().answer
    }),
];

/// A name, the gaps to use in turn, and a way to draw a value.
type Shape = (&'static str, &'static [&'static str], fn(&mut Rng) -> i64);
const SHAPES: [Shape; 3] = [
    ("to-1e9", &[" "], |rng| rng.i64(1..=1_000_000_000)),
    ("edges-crlf", &[" ", "\r\n"], |rng| rng.i64(1..=200_000)),
    ("signed-to-1e18", &["\n"], |rng| rng.i64(-MOST..=MOST)),
];

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2))
        .sample_size(10)
        .configure_from_args();
    for (shape, gaps, draw) in SHAPES {
        let mut rng = Rng::with_seed(0);
        let values: Vec<_> = (0..COUNT).map(|_| draw(&mut rng)).collect();
        let words = values.iter().zip(gaps.iter().cycle());
        let text: String =
            words.flat_map(|(value, gap)| [value.to_string(), gap.to_string()]).collect();
        for (way, read) in WAYS {
            assert!(read(text.as_bytes()) == values, "{way} misreads {shape}");
            let name = format!("integers/{shape}/{way}");
            criterion
                .bench_function(&name, |timer| timer.iter(|| read(black_box(text.as_bytes()))));
        }
    }
    criterion.final_summary();
}
