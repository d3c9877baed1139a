//! Runs the program under test in a scratch folder. The tests of `xtask` use this file too.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use crate::program;

/// Asserts the exit status and that each of `parts` is printed. Returns all that was printed.
#[track_caller]
pub fn expect(command: &mut Command, status: i32, parts: &[&str]) -> String {
    let output = command.output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_eq!(output.status.code(), Some(status), "{printed}");
    for part in parts {
        assert!(printed.contains(part), "no {part:?} in:\n{printed}");
    }
    printed
}

/// Whether a test that needs `what` can run. Only CI insists that every test does.
pub fn is_available(what: &str, is_there: bool) -> bool {
    if !is_there {
        assert!(env::var_os("CI").is_none(), "this machine lacks {what}");
        // `eprintln!` would be captured, and shown only on a failure.
        _ = writeln!(io::stderr(), "skipped: this machine lacks {what}");
    }
    is_there
}

/// The same for a program on the `PATH`.
pub fn has(tool: &str) -> bool {
    let folders = env::var_os("PATH").unwrap_or_default();
    is_available(tool, env::split_paths(&folders).any(|folder| folder.join(tool).is_file()))
}

/// A folder at an awkward path.
pub struct Workshop(TempDir);

impl Workshop {
    /// It has one test in `tests`: `3 4`, whose answer is 7.
    pub fn new() -> Self {
        let workshop = Self(TempDir::with_prefix("țară mea ").unwrap());
        workshop.write("tests/1.in", "3 4\n");
        workshop.write("tests/1.ok", "7\n");
        workshop
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn read(&self, file: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn write(&self, file: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let file = self.path(file);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, bytes).unwrap();
    }

    /// Writes a shell script. A child process writes it: a file that a test holds open while another
    /// test forks is busy, and cannot be run.
    pub fn script(&self, file: &str, body: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"printf '#!/bin/sh\n%s\n' "$1" > "$0"; chmod +x "$0""#]);
        expect(shell.arg(self.path(file)).arg(body), 0, &[]);
    }

    #[track_caller]
    pub fn edit(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file);
        assert!(text.contains(old), "no {old:?} in {file}");
        self.write(file, text.replacen(old, new, 1));
    }

    /// Moves `command` here, with the arguments in `line`.
    pub fn enter(&self, mut command: Command, line: &str) -> Command {
        command.args(line.split(' ')).current_dir(&self.0);
        command
    }

    #[track_caller]
    pub fn expect(&self, line: &str, status: i32, parts: &[&str]) -> String {
        expect(&mut self.enter(program(), line), status, parts)
    }

    /// Writes a solution, and judges it on `tests` with these further flags.
    #[track_caller]
    pub fn judge(
        &self,
        call: &str,
        source: impl AsRef<[u8]>,
        status: i32,
        parts: &[&str],
    ) -> String {
        self.write(call.split(' ').next().unwrap(), source);
        self.expect(&format!("{JUDGE} {call}"), status, parts)
    }
}

/// Whether `condition` comes to hold within half a minute.
pub fn eventually(condition: impl Fn() -> bool) -> bool {
    (0..3000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        condition()
    })
}

pub const JUDGE: &str = "check --tests tests --solution";

pub fn c_program(body: &str) -> String {
    let headers = ["math", "signal", "stdio", "stdlib", "string", "sys/resource", "time", "unistd"];
    let includes = headers.map(|header| format!("#include <{header}.h>\n")).concat();
    format!("{includes}int main(void) {{ {body} }}\n")
}
