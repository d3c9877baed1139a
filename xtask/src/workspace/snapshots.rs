//! Holds what a crate's program prints against its insta snapshots.

use std::fs::File;
use std::path::Path;
use std::process::Command;
use std::{io, panic};

use anyhow::{Result, ensure};
use judge::util::this_program;
use judge::{Case, CaseKind, Judge, Program, Task};

use super::Problem;

struct Snapshot {
    name: &'static str,
    holds: fn(&Case) -> bool,
    /// The flag of a second run that tells more.
    flag: Option<&'static str>,
}

/// Other cases print only what their `.out` holds, so adding one changes no snapshot.
const SNAPSHOTS: [Snapshot; 3] = [
    Snapshot {
        name: "examples",
        holds: |case| case.kind == CaseKind::Legal && case.name.contains("example"),
        flag: Some("--explain"),
    },
    Snapshot {
        name: "untidy",
        holds: |case| case.kind == CaseKind::Untidy,
        flag: Some("--strict"),
    },
    Snapshot { name: "refused", holds: |case| case.kind == CaseKind::Refused, flag: None },
];

pub struct Checked {
    pub name: &'static str,
    pub matches: bool,
    /// What insta said, such as the difference.
    pub said: String,
}

/// There are no snapshots without a `snapshots` folder.
pub fn check(
    judge: &Judge,
    problem: &Problem,
    task: &Task,
    program: &Program,
) -> Result<Vec<Checked>> {
    let folder = problem.path("snapshots");
    let mut checked = Vec::new();
    if !folder.is_dir() {
        return Ok(checked);
    }
    for Snapshot { name, holds, flag } in SNAPSHOTS {
        let mut runs = Vec::new();
        for (_, case) in task.runnable().filter(|(_, case)| holds(case)) {
            runs.push((case, None));
            if flag.is_some() {
                runs.push((case, flag));
            }
        }
        let transcripts = judge.for_each(&runs, |&(case, flag)| {
            let call = program.with_arguments(flag);
            let run =
                judge.run(&call, &task.problem.files, call.limits(task.limits), &case.input)?;
            let flag = flag.map(|flag| format!(" {flag}")).unwrap_or_default();
            let output = String::from_utf8_lossy(run.output());
            Ok(format!("== {}{flag}\n{}{output}\n", case.name, run.usage.stderr))
        })?;
        if !runs.is_empty() || folder.join(format!("{name}.snap")).exists() {
            checked.push(compare(judge, problem, name, &transcripts.concat())?);
        }
    }
    Ok(checked)
}

/// insta reports a difference by panicking, which the installed program cannot survive. So it runs
/// in a process of its own.
fn compare(
    judge: &Judge,
    problem: &Problem,
    name: &'static str,
    transcript: &str,
) -> Result<Checked> {
    let transcript = judge.scratch.file(transcript.as_bytes())?;
    let mut command = Command::new(this_program()?);
    command
        .arg("snapshot")
        .arg(problem.path("snapshots"))
        .arg(name)
        .stdin(File::open(&transcript)?);
    command.env("INSTA_WORKSPACE_ROOT", problem.workspace.root());
    // This stops insta from advising `cargo insta test`, which does not run these snapshots.
    let output = command.env("INSTA_CARGO_INSTA", "1").output()?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into();
    ensure!(matches!(output.status.code(), Some(0 | 1)), "cannot check a snapshot: {said}");
    Ok(Checked { name, matches: output.status.success(), said })
}

/// That process: it holds standard input against one snapshot, and ends with status 1 if they differ.
pub fn assert(folder: &Path, name: &str) -> Result<()> {
    let transcript = io::read_to_string(io::stdin())?;
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(folder);
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    // insta has printed the difference by then, and the panic says nothing new.
    panic::set_hook(Box::new(|_| std::process::exit(1)));
    settings.bind(|| insta::assert_snapshot!(name, transcript));
    Ok(())
}
