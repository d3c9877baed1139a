//! Times `line` on a million integers, beside `writeln!` and `itoa` into a `BufWriter`.
//!
//! A `Writer` exists only inside `solve`, so all three write to a file that discards everything.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{BufWriter, Write};
use std::time::Duration;

use criterion::Criterion;
use fastrand::Rng;

const COUNT: usize = 1_000_000;
const MOST: i64 = 10_i64.pow(18);
const SHAPES: [(&str, i64, i64); 3] =
    [("to-2e5", 1, 200_000), ("to-1e9", 1, 1_000_000_000), ("signed-to-1e18", -MOST, MOST)];

/// Each writes the values to `STEM.out`.
type Way = (&'static str, fn(&str, &[i64]));
const WAYS: [Way; 3] = [
    ("writeln", |stem, values| {
        let mut out = buffered(stem);
        for value in values {
            writeln!(out, "{value}").unwrap();
        }
    }),
    ("itoa", |stem, values| {
        let mut out = buffered(stem);
        for &value in values {
            out.write_all(itoa::Buffer::new().format(value).as_bytes()).unwrap();
            out.write_all(b"\n").unwrap();
        }
    }),
    ("line", |stem, values| {
        io_util::solve_files(stem, |_, out| {
            for value in values {
                out.line(value);
            }
            Ok(())
        });
    }),
];

fn buffered(stem: &str) -> BufWriter<File> {
    BufWriter::with_capacity(64 << 10, File::create(format!("{stem}.out")).unwrap())
}

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2))
        .sample_size(10)
        .configure_from_args();
    let folder = tempfile::tempdir().unwrap();
    let [kept, discarded] =
        ["kept", "discarded"].map(|name| folder.path().join(name).display().to_string());
    for stem in [&kept, &discarded] {
        fs::write(format!("{stem}.in"), "").unwrap();
    }
    // On other systems the time includes writing a real file.
    #[cfg(unix)]
    std::os::unix::fs::symlink("/dev/null", format!("{discarded}.out")).unwrap();

    for (shape, least, most) in SHAPES {
        let mut rng = Rng::with_seed(0);
        let values: Vec<i64> = (0..COUNT).map(|_| rng.i64(least..=most)).collect();
        let text: String = values.iter().map(|value| value.to_string() + "\n").collect();
        for (way, write) in WAYS {
            write(&kept, &values);
            assert!(
                fs::read_to_string(format!("{kept}.out")).unwrap() == text,
                "{way} miswrites {shape}"
            );
            let name = format!("writer/{shape}/{way}");
            criterion.bench_function(&name, |timer| {
                timer.iter(|| write(&discarded, black_box(&values)))
            });
        }
    }
    criterion.final_summary();
}
