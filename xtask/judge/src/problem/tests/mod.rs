//! Loads problems from files, and asserts on the values. No program is started.

mod beside;
mod fidelity;
mod formats;
mod kattis;
mod settings;

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use tempfile::TempDir;

use super::{Location, Problem, Tests, load};
use crate::files::scratch::Scratch;
use crate::process::MB;
use crate::rules::points::{Credit, Scoring, round};
use crate::settings::{Comparison, Settings};

/// A folder whose tests lie in `p`. Each input is the test's number.
struct Package {
    home: TempDir,
    scratch: Scratch,
}

impl Package {
    fn new(files: &[(&str, &str)]) -> Self {
        let scratch = Scratch::new(&std::env::temp_dir()).unwrap();
        let package = Self { home: TempDir::new().unwrap(), scratch };
        package.add(files);
        package
    }

    fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).with_file_name("")).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn add(&self, files: &[(&str, &str)]) {
        for (name, text) in files {
            self.write(&format!("p/{name}"), text);
        }
    }

    /// In both patterns, `#` stands for the number.
    fn add_tests(&self, input: &str, answer: &str, numbers: impl IntoIterator<Item = u32>) {
        for number in numbers {
            let number = number.to_string();
            for pattern in [input, answer] {
                self.add(&[(&pattern.replace('#', &number), &format!("{number}\n"))]);
            }
        }
    }

    fn load_at(&self, location: &Location) -> Result<Problem> {
        load(Tests::At(location), &Settings::default(), None, &self.scratch)
    }

    #[track_caller]
    fn problem(&self) -> Problem {
        self.load_at(&Location::of(&self.path("p"))).unwrap()
    }

    /// The time limit in ms, and the memory limit in MB.
    #[track_caller]
    fn limits(&self) -> (u128, u64) {
        let limits = self.problem().limits;
        (limits.time.as_millis(), limits.memory / MB)
    }

    /// Each row has the digits of the tests that fail, those that earn half after a `/`, and the mark.
    #[track_caller]
    fn pays(&self, table: &[(&str, f64)]) {
        let problem = self.problem();
        for &(fails, points) in table {
            let (wrong, half) = fails.split_once('/').unwrap_or((fails, ""));
            let mut credits = Vec::new();
            for case in &problem.cases {
                let number = fs::read_to_string(&case.input).unwrap();
                credits.push(match number.trim() {
                    number if wrong.contains(number) => Credit::NONE,
                    number if half.contains(number) => Credit::Share(0.5),
                    _ => Credit::FULL,
                });
            }
            assert_eq!(round(problem.points().unwrap().earned(&credits)), points, "{fails}");
        }
    }

    #[track_caller]
    fn has_no_points_since(&self, part: &str) {
        let Scoring::Unknown(reason) = self.problem().scoring else {
            panic!("its points are known")
        };
        assert!(reason.contains(part), "{reason}");
    }

    #[track_caller]
    fn notes(&self, part: &str) {
        let notes = self.problem().notes;
        assert!(notes.iter().any(|note| note.contains(part)), "{notes:?}");
    }

    /// Whether the test with this name takes `output` for `answer`.
    #[track_caller]
    fn accepts(&self, case: &str, answer: &str, output: &str) -> bool {
        let Comparison::Words { words, by_case } = self.problem().comparison else {
            panic!("a program decides")
        };
        let words = by_case.get(case).unwrap_or(&words);
        words.difference(answer.as_bytes(), output.as_bytes()).is_none()
    }

    #[track_caller]
    fn error(&self) -> String {
        let error = self.load_at(&Location::of(&self.path("p"))).err().expect("it is refused");
        format!("{error:#}").replace(&self.path("").display().to_string(), "")
    }

    /// With this file added, it is refused.
    #[track_caller]
    fn refuses(&self, name: &str, text: &str, part: &str) {
        let path = self.path(&format!("p/{name}"));
        let before = fs::read(&path);
        self.add(&[(name, text)]);
        let error = self.error();
        assert!(error.contains(part), "{error}");
        match before {
            Ok(text) => fs::write(path, text).unwrap(),
            Err(_) => fs::remove_file(path).unwrap(),
        }
    }
}

/// Four tests of CMS, on the standard streams.
fn cms(keys: &str) -> Package {
    let task = format!("name: queue\ntime_limit: 1\ninfile: ''\noutfile: ''\n{keys}");
    let package = Package::new(&[("task.yaml", &task)]);
    package.add_tests("input/input#.txt", "output/output#.txt", 0..4);
    package
}

/// The loose tests 1 to 4.
fn loose() -> Package {
    let package = Package::new(&[]);
    package.add_tests("#.in", "#.ok", 1..=4);
    package
}

/// Test 1 is the sample, 2 and 3 are in the group `a`, and 4 and 5 in `b`.
fn kattis(files: &[(&str, &str)]) -> Package {
    let package = Package::new(files);
    package.add_tests("data/sample/#.in", "data/sample/#.ans", [1]);
    package.add_tests("data/secret/a/#.in", "data/secret/a/#.ans", [2, 3]);
    package.add_tests("data/secret/b/#.in", "data/secret/b/#.ans", [4, 5]);
    package
}
