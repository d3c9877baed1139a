//! Other judges' packages. All are for the problem whose answer is its input, a test's number.

mod formats;
mod graders;
mod home_rules;
mod kattis;
mod proof;
mod settings;

use crate::workshop::Workshop;

const CHECK: &str = "check --tests p --solution echo";

/// A package in the folder `p`.
struct Package(Workshop);

impl Package {
    fn new(files: &[(&str, &str)]) -> Self {
        let package = Self(Workshop::new());
        package.add(files);
        package
    }

    fn add(&self, files: &[(&str, &str)]) {
        for (name, text) in files {
            self.0.write(format!("p/{name}"), text);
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

    /// Judges a solution that says `no` on the tests with these digits, and `half` after a `/`.
    #[track_caller]
    fn expect(&self, fails: &str, status: i32, parts: &[&str]) -> String {
        let (wrong, half) = fails.split_once('/').unwrap_or((fails, ""));
        let files = "[ -f input.txt ] && exec <input.txt >output.txt";
        let answer =
            format!("case $n in [x{wrong}]) echo no;; [x{half}]) echo half;; *) echo $n; esac");
        self.0.script("echo", &format!("{files}; read n; {answer}"));
        self.0.expect(CHECK, status, parts)
    }

    #[track_caller]
    fn pays(&self, table: &[(&str, f64)]) {
        for (fails, points) in table {
            self.expect(fails, i32::from(!fails.is_empty()), &[&format!("  {points} points")]);
        }
    }

    /// Marks a class of these files, in which the problem is called `p`.
    #[track_caller]
    fn grade(&self, pupils: &[(&str, &str)], status: i32, parts: &[&str]) -> String {
        for (name, text) in pupils {
            self.0.write(format!("class/{name}"), text);
        }
        self.0.expect("grade class p --tests . --out marks", status, parts)
    }

    #[track_caller]
    fn needs_files(&self) {
        self.0.script("echo", "cat");
        self.0.expect(CHECK, 1, &["reads input.txt and writes output.txt"]);
    }

    /// With this file added, the run is refused.
    #[track_caller]
    fn refuses(&self, name: &str, text: &str, part: &str) {
        let path = self.0.path(format!("p/{name}"));
        let before = std::fs::read(&path);
        self.add(&[(name, text)]);
        self.expect("", 2, &[part]);
        match before {
            Ok(text) => std::fs::write(path, text).unwrap(),
            Err(_) => std::fs::remove_file(path).unwrap(),
        }
    }
}

const CMS_CHECKER: &str = "import sys\n_, right, got = (open(name).read() for name in sys.argv[1:])\n\
    print(1 if got == right else 0.5 if got == 'half\\n' else 0)";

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

const ECHO: &str = "#include <stdio.h>\nint main(void) { putchar(getchar()); }";

/// Test 1 is the sample, 2 and 3 are in the group `a`, and 4 and 5 in `b`.
fn kattis(files: &[(&str, &str)]) -> Package {
    let package = Package::new(files);
    package.add_tests("data/sample/#.in", "data/sample/#.ans", [1]);
    package.add_tests("data/secret/a/#.in", "data/secret/a/#.ans", [2, 3]);
    package.add_tests("data/secret/b/#.in", "data/secret/b/#.ans", [4, 5]);
    package
}
