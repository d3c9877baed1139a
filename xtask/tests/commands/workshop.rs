//! Runs `xtask` in this workspace, or in a scratch one.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use walkdir::WalkDir;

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
    let is_installed = Command::new(tool).arg("--version").output().is_ok();
    if !is_installed {
        assert!(std::env::var_os("CI").is_none(), "{tool} is not installed");
        eprintln!("skipped: {tool} is not installed");
    }
    is_installed
}

/// A workspace, at an awkward path, whose one problem is a fresh `new demo`.
pub struct Workshop(TempDir);

impl Workshop {
    pub fn new() -> Self {
        let workshop =
            Self(TempDir::with_prefix_in("țară mea ", env!("CARGO_TARGET_TMPDIR")).unwrap());
        for part in ["Cargo.toml", "Cargo.lock", ".rustfmt.toml", "crates/io-util", "xtask"] {
            for file in WalkDir::new(project_root().join(part)).into_iter().flatten() {
                if let Ok(bytes) = fs::read(file.path()) {
                    workshop.write(file.path().strip_prefix(project_root()).unwrap(), bytes);
                }
            }
        }
        // Forgets the project's problems, whose names a test may want.
        workshop.cargo("update --workspace --offline", &[]);
        workshop.expect("new demo", 0, &["added crates/demo and fixtures/demo"]);
        workshop
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn write(&self, file: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let file = self.path(file);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, bytes).unwrap();
    }

    #[track_caller]
    pub fn edit(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file);
        assert!(text.contains(old), "no {old:?} in {file}");
        self.write(file, text.replacen(old, new, 1));
    }

    /// Moves `command` here, with the arguments in `line`, and with builds that take little time.
    pub fn enter(&self, mut command: Command, line: &str) -> Command {
        command
            .args(line.split(' '))
            .current_dir(&self.0)
            .env("CARGO_TARGET_DIR", self.path("target"));
        command
            .envs([("CARGO_PROFILE_RELEASE_LTO", "off"), ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0")]);
        command
    }

    #[track_caller]
    pub fn cargo(&self, line: &str, parts: &[&str]) {
        let mut cargo = self.enter(Command::new(env!("CARGO")), line);
        expect(cargo.env("CARGO_PROFILE_DEV_DEBUG", "false"), 0, parts);
    }

    #[track_caller]
    pub fn expect(&self, line: &str, status: i32, parts: &[&str]) -> String {
        expect(&mut self.enter(xtask(), line), status, parts)
    }
}
