//! Builds one of a crate's programs alone, so that a broken one stops nothing else.

use std::env;
use std::ffi::OsString;
use std::process::{Command, Output};

use anyhow::{Context, Result};
use cargo_metadata::{Artifact, Message, Target};
use judge::util::spinner;
use judge::{Built, Files, Judge, NotBuilt, Program, Settings};
use serde::Deserialize;

use super::{Problem, Workspace};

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

impl Profile<'_> {
    pub fn to_judge(sanitize: bool) -> Self {
        if sanitize { Self::Sanitize } else { Self::Judge }
    }
}

/// How a program of `io_util::run` says that it runs, when it is called with `--describe`.
#[derive(Deserialize)]
pub struct Description {
    /// The `NAME` of `NAME.in`, if it uses files.
    pub files: Option<String>,
    /// 0 for the usual stack.
    pub stack_mb: u64,
}

impl Workspace {
    /// Builds a program of any of its packages.
    pub fn build(
        &self,
        package: &str,
        program: &str,
        features: &str,
        profile: Profile,
    ) -> Result<Built> {
        let _spinner = spinner(&format!("building {program}"));
        let mut cargo = self.cargo_build(package);
        cargo.args(["--bin", program, "--features", features]);
        self.choose_profile(&mut cargo, profile)?;
        let output = cargo.output().context("cannot run `cargo`")?;
        let said = String::from_utf8_lossy(&output.stderr).into();
        let built = artifacts(&output).into_iter().find(|artifact| artifact.target.is_bin());
        let Some(Artifact { executable: Some(file), profile: settings, .. }) = built else {
            return Ok(Err(NotBuilt::Refused(said)));
        };
        let mut program = Program::executable(file.into(), program);
        program.warnings = said;
        program.checks_its_input = true;
        program.is_sanitized = profile == Profile::Sanitize;
        if profile == Profile::Judge && (settings.overflow_checks || settings.debug_assertions) {
            program.remark = Some(
                "is built with `overflow-checks` or `debug-assertions`, which a judge leaves off"
                    .into(),
            );
        }
        Ok(Ok(program))
    }

    /// Builds one program of each problem in a single call, which keeps all the cores busy. This
    /// only saves time: each is still asked for alone, and any failure is reported then.
    pub fn build_ahead(&self, programs: &[(&Problem, &Target)], profile: Profile) -> Result<()> {
        let [(first, _), _, ..] = programs else { return Ok(()) };
        let _spinner = spinner("building the problems");
        let mut cargo = self.cargo_build(first.name);
        self.choose_profile(&mut cargo, profile)?;
        for (problem, target) in programs {
            cargo.args(["--package", problem.name, "--bin", &target.name]);
            cargo.args(["--features", &target.required_features.join(",")]);
        }
        cargo.arg("--keep-going").output().context("cannot run `cargo`")?;
        Ok(())
    }

    fn choose_profile(&self, cargo: &mut Command, profile: Profile) -> Result<()> {
        match profile {
            Profile::Judge => cargo.arg("--profile=judge"),
            Profile::Sanitize => cargo.arg("--profile=sanitize"),
            Profile::Release => cargo.arg("--release"),
            Profile::Static(host) => {
                cargo.env("RUSTFLAGS", "-Ctarget-feature=+crt-static -Crelocation-model=static");
                cargo
                    .args(["--release", "--target", host, "--target-dir"])
                    .arg(self.folder("static")?)
            }
        };
        Ok(())
    }

    pub fn cargo_build(&self, package: &str) -> Command {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args(["build", "--quiet", "--message-format=json-render-diagnostics"]);
        cargo.args(["--package", package, "--manifest-path"]).arg(self.root().join("Cargo.toml"));
        cargo
    }
}

/// What a run of [`Workspace::cargo_build`] built, which is nothing if it failed.
pub fn artifacts(output: &Output) -> Vec<Artifact> {
    let mut artifacts = Vec::new();
    if output.status.success() {
        for message in Message::parse_stream(&output.stdout[..]) {
            if let Ok(Message::CompilerArtifact(artifact)) = message {
                artifacts.push(artifact);
            }
        }
    }
    artifacts
}

impl Problem<'_> {
    pub fn main_target(&self) -> Result<&Target> {
        let reference = format!("{}-reference", self.name);
        let targets = self.package.targets.iter();
        let programs = targets.filter(|target| target.is_bin() && target.name != reference);
        let main = programs.min_by_key(|target| target.name != self.name);
        main.with_context(|| format!("{} has no program; add src/main.rs", self.name))
    }

    /// The program with the plain solution and the generator, if the crate has one.
    pub fn reference_target(&self) -> Option<&Target> {
        let name = format!("{}-reference", self.name);
        let mut present = self.package.targets.iter().filter(|target| target.src_path.exists());
        present.find(|target| target.is_bin() && target.name == name)
    }

    pub fn build(&self, judge: &Judge, target: &Target, profile: Profile) -> Result<Built> {
        let features = target.required_features.join(",");
        let built = self.workspace.build(self.name, &target.name, &features, profile)?;
        if built.is_err() {
            judge.require_room_to_compile()?;
        }
        Ok(built)
    }

    /// The problem's own program, unless it disagrees with the manifest on the files.
    pub fn own_program(&self, judge: &Judge, sanitize: bool) -> Result<Built> {
        let built = self.build(judge, self.main_target()?, Profile::to_judge(sanitize))?;
        let Ok(program) = &built else { return Ok(built) };
        let Some(description) = self.describe(judge, program)? else { return Ok(built) };
        let in_manifest = self.settings.used_stem();
        let in_source = description.files.as_deref();
        if in_manifest == in_source {
            return Ok(built);
        }
        let input = |stem: Option<&str>| match stem {
            Some(stem) => format!("{stem}.in"),
            None => "the standard streams".into(),
        };
        Ok(Err(NotBuilt::Unusable(format!(
            "Cargo.toml says {}, but the source says {}; make `uses-files` and `files` agree with \
             `USES_FILES` and `FILES`",
            input(in_manifest),
            input(in_source),
        ))))
    }

    /// Nothing is known of a program that does not run through `io_util::run`. Nor has it flags.
    pub fn describe(&self, judge: &Judge, program: &Program) -> Result<Option<Description>> {
        if !self.package.dependencies.iter().any(|dependency| dependency.name == "io-util") {
            return Ok(None);
        }
        let nothing = judge.scratch.file(b"")?;
        let call = program.with_arguments(["--describe"]);
        let limits = program.limits(Settings::default().limits());
        let run = judge.run(&call, &Files::default(), limits, nothing.path())?;
        Ok(serde_json::from_slice(&run.stdout).ok())
    }
}

/// The compiler that Cargo builds the workspace with.
pub fn rustc() -> OsString {
    env::var_os("RUSTC").unwrap_or("rustc".into())
}

pub fn host() -> Result<String> {
    let mut command = Command::new(rustc());
    let output = command.args(["--print", "host-tuple"]).output().context("cannot run `rustc`")?;
    Ok(str::from_utf8(&output.stdout)?.trim().into())
}
