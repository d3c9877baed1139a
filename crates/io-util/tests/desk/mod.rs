//! Runs the toy program.

use std::fs::{self, File};
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// A folder to run the toy program in.
pub struct Desk(pub TempDir);

impl Desk {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self(TempDir::new().unwrap());
        for (name, text) in files {
            fs::write(desk.0.path().join(name), text).unwrap();
        }
        desk
    }

    /// `call` is the kind of program, then its arguments.
    pub fn command(&self, call: &str, stdin: &str) -> Command {
        let mut words = call.split(' ');
        let piped = self.0.path().join("piped");
        fs::write(&piped, stdin).unwrap();
        // Tests built for another processor need their emulator for the toy too.
        let emulator = std::env::var("EMULATOR").unwrap_or_default();
        let mut start = emulator.split_whitespace().chain([env!("CARGO_BIN_EXE_io-util-toy")]);
        let mut command = Command::new(start.next().unwrap());
        command.args(start);
        command.env("TOY", words.next().unwrap()).args(words).current_dir(&self.0);
        command.stdin(File::open(piped).unwrap()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

/// The status, standard output and standard error, between bars.
pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    format!("{}|{stdout}|{stderr}", output.status.code().unwrap())
}
