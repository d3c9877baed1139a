//! Builds one of a crate's programs alone, so that a broken one stops nothing else.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use cargo_metadata::{Message, Target};

use super::Problem;
use crate::compile::{Built, COMPILER_LIMITS, NotBuilt, Program};
use crate::judge::run::run;
use crate::process::Limits;

/// How Cargo is to build.
#[derive(Clone, Copy, PartialEq)]
pub enum Profile<'a> {
    /// Optimised, but quick to link.
    Judge,
    /// The same, with overflow checks.
    Sanitize,
    Release,
    /// Release, linked statically for this host.
    Static(&'a str),
}

/// What a program's `--help` says about how it runs.
#[derive(Debug, Default, PartialEq)]
pub struct Declared {
    pub files: Option<String>,
    pub stack_mb: Option<u64>,
}

impl Problem<'_> {
    pub fn main_target(&self) -> Result<&Target> {
        let reference = format!("{}-reference", self.name);
        let programs = self
            .package
            .targets
            .iter()
            .filter(|target| target.is_bin() && target.name != reference);
        let main = programs.min_by_key(|target| target.name != self.name);
        main.with_context(|| format!("{} has no program; add src/main.rs", self.name))
    }

    /// The program with the plain solution and the generator, if the crate has one.
    pub fn reference_target(&self) -> Option<&Target> {
        let name = format!("{}-reference", self.name);
        let mut present = self.package.targets.iter().filter(|target| target.src_path.exists());
        present.find(|target| target.is_bin() && target.name == name)
    }

    pub fn build(&self, target: &Target, profile: Profile) -> Result<Built> {
        self.build_from(self.name, &target.name, &target.required_features.join(","), profile)
    }

    /// Builds a program of any package in the workspace.
    pub fn build_from(
        &self,
        package: &str,
        program: &str,
        features: &str,
        profile: Profile,
    ) -> Result<Built> {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args(["build", "--quiet", "--message-format=json-render-diagnostics"]);
        cargo.args(["--package", package, "--bin", program, "--features", features]);
        match profile {
            Profile::Judge => cargo.arg("--profile=judge"),
            Profile::Sanitize => cargo.arg("--profile=sanitize"),
            Profile::Release => cargo.arg("--release"),
            Profile::Static(host) => (cargo.args(["--release", "--target", host, "--target-dir"]))
                .arg(self.workspace.folder("static")?)
                .env("RUSTFLAGS", "-Ctarget-feature=+crt-static -Crelocation-model=static"),
        };
        let output = cargo.output().context("cannot run `cargo`")?;
        let said = String::from_utf8_lossy(&output.stderr).into();
        let built = Message::parse_stream(&output.stdout[..]).find_map(|message| match message {
            Ok(Message::CompilerArtifact(built)) if built.target.is_bin() => {
                Some((built.executable?, built.profile))
            }
            _ => None,
        });
        Ok(match built.filter(|_| output.status.success()) {
            Some((file, settings)) => Ok(Program {
                warnings: said,
                is_sanitized: profile == Profile::Sanitize,
                remark: (profile == Profile::Judge && (settings.overflow_checks || settings.debug_assertions))
                    .then_some("is built with `overflow-checks` or `debug-assertions`, which a judge leaves off"),
                ..Program::executable(file.into())
            }),
            None => Err(NotBuilt::Refused { said, is_code_page: false }),
        })
    }

    /// The problem's own program, unless it disagrees with the manifest on the files.
    pub fn program(&self, sanitize: bool, scratch: &Path) -> Result<Built> {
        let built = self.build(
            self.main_target()?,
            if sanitize { Profile::Sanitize } else { Profile::Judge },
        )?;
        let Ok(program) = &built else { return Ok(built) };
        let describe = |files: Option<&str>| {
            files.map_or("the standard streams".into(), |name| format!("{name}.in"))
        };
        Ok(match self.declared(program, scratch)? {
            Some(Declared { files, .. }) if files.as_deref() != self.files() => {
                Err(NotBuilt::Unusable(format!(
                    "Cargo.toml says {}, but the source says {}; make `uses-files` and `files` agree with `USES_FILES` and `FILES`",
                    describe(self.files()),
                    describe(files.as_deref()),
                )))
            }
            _ => built,
        })
    }

    /// Nothing is known of a program that does not run through `io-util`.
    pub fn declared(&self, program: &Program, scratch: &Path) -> Result<Option<Declared>> {
        if !self.package.dependencies.iter().any(|dependency| dependency.name == "io-util") {
            return Ok(None);
        }
        let limits = Limits { time: COMPILER_LIMITS.time / 20, ..COMPILER_LIMITS };
        let nothing = tempfile::NamedTempFile::new_in(scratch)?;
        let help = run(&program.with_flag("--help"), None, limits, nothing.path(), scratch)?.stdout;
        let help = String::from_utf8_lossy(&help);
        let between = |before, after| Some(help.split_once(before)?.1.split_once(after)?.0);
        Ok(help.contains("[--explain] [--strict] [FILE]").then(|| Declared {
            files: between("With no FILE and ", ".in in this folder").map(String::from),
            stack_mb: between("Runs with a stack of ", " MB").and_then(|mb| mb.parse().ok()),
        }))
    }
}

pub fn host() -> Result<String> {
    let rustc = env::var_os("RUSTC").unwrap_or(OsString::from("rustc"));
    let output = Command::new(rustc)
        .args(["--print", "host-tuple"])
        .output()
        .context("cannot run `rustc`")?;
    Ok(str::from_utf8(&output.stdout)?.trim().into())
}
