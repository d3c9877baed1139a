//! Runs `xtask` in this workspace, or in a scratch one.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

pub fn project_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn xtask() -> Command {
    let mut xtask = Command::new(env!("CARGO_BIN_EXE_xtask"));
    xtask.current_dir(project_root()).env("INSTA_UPDATE", "no");
    xtask
}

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

/// Whether a test that needs `tool` can run. Only CI insists on every tool.
pub fn has(tool: &str) -> bool {
    let folders = env::var_os("PATH").unwrap_or_default();
    let is_installed = env::split_paths(&folders).any(|folder| folder.join(tool).is_file());
    if !is_installed {
        assert!(env::var_os("CI").is_none(), "{tool} is not installed");
        // `eprintln!` would be captured, and shown only on a failure.
        _ = writeln!(io::stderr(), "skipped: {tool} is not installed");
    }
    is_installed
}

/// A workspace at an awkward path. All of them share one build folder and the project's `io-util`,
/// so that is compiled once, and every test must give its crates names of their own.
pub struct Workshop(TempDir);

impl Workshop {
    /// It has no problem, and one test in `tests`: `3 4`, whose answer is 7.
    pub fn new() -> Self {
        let workshop = Self(TempDir::with_prefix("țară mea ").unwrap());
        let read = |file| fs::read_to_string(project_root().join(file)).unwrap();
        let manifest = read("Cargo.toml");
        let library = project_root().join("crates/io-util");
        let manifest = manifest.replace(r#""crates/io-util""#, &format!("{library:?}"));
        workshop.write("Cargo.toml", manifest.replace(r#", "xtask"]"#, "]"));
        workshop.write("Cargo.lock", read("Cargo.lock"));
        // Cargo refuses a workspace without a member.
        workshop.add_library("idle", "");
        workshop.write("tests/1.in", "3 4\n");
        workshop.write("tests/1.ok", "7\n");
        workshop
    }

    /// The same test, in a folder that is no workspace.
    pub fn outside() -> Self {
        let workshop = Self::new();
        fs::remove_file(workshop.path("Cargo.toml")).unwrap();
        workshop
    }

    /// A workspace, after `new NAME`.
    pub fn with_problem(name: &str) -> Self {
        let workshop = Self::new();
        _ = fs::remove_dir_all(target().join("failures").join(name));
        workshop.expect(
            &format!("new {name}"),
            0,
            &[&format!("added crates/{name} and fixtures/{name}")],
        );
        workshop
    }

    /// Writes a zip of these files.
    pub fn zip(&self, file: &str, files: &[(&str, impl AsRef<[u8]>)]) {
        self.write(file, zipped(files));
    }

    pub fn add_library(&self, name: &str, source: &str) {
        let manifest = format!("[package]\nname = {name:?}\nedition = \"2021\"\n");
        self.write(format!("crates/{name}/Cargo.toml"), manifest);
        self.write(format!("crates/{name}/src/lib.rs"), source);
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

    /// Moves `command` here, with the arguments in `line`, and with builds that take little time.
    pub fn enter(&self, mut command: Command, line: &str) -> Command {
        command.args(line.split(' ')).current_dir(&self.0).env("CARGO_TARGET_DIR", target());
        command
            .envs([("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0"), ("CARGO_PROFILE_RELEASE_LTO", "off")]);
        command
    }

    #[track_caller]
    pub fn expect(&self, line: &str, status: i32, parts: &[&str]) -> String {
        expect(&mut self.enter(xtask(), line), status, parts)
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

/// It is streamed, as macOS and Moodle write a zip, so no header gives a size.
pub fn zipped(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new_stream(Vec::new());
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Whether `condition` comes to hold within half a minute.
pub fn eventually(condition: impl Fn() -> bool) -> bool {
    (0..3000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        condition()
    })
}

pub const JUDGE: &str = "check-fixtures --tests tests --solution";

pub fn target() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("workshops")
}

pub fn c_program(body: &str) -> String {
    let headers = ["math", "signal", "stdio", "stdlib", "string", "sys/resource", "time", "unistd"];
    let includes = headers.map(|header| format!("#include <{header}.h>\n")).concat();
    format!("{includes}int main(void) {{ {body} }}\n")
}
