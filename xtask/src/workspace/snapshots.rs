//! Holds what a crate's program prints against its insta snapshots.

use std::panic;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use super::Problem;
use crate::compile::Program;
use crate::judge::Task;
use crate::suite::{Case, Kind};

/// Each snapshot's name, the cases that it holds, and the flag of a second run that tells more.
/// Other cases print only what their `.out` holds, so adding one changes no snapshot.
type Snapshot = (&'static str, fn(&Case) -> bool, Option<&'static str>);
const SNAPSHOTS: [Snapshot; 3] = [
    (
        "examples",
        |case| case.kind == Kind::Legal && case.name.contains("example"),
        Some("--explain"),
    ),
    ("untidy", |case| case.kind == Kind::Untidy, Some("--strict")),
    ("refused", |case| case.kind == Kind::Refused, None),
];

/// The name of each snapshot, and whether it matches. There are none without a `snapshots` folder.
pub fn check(
    problem: &Problem,
    task: &Task,
    program: &Program,
    cases: &[Case],
    scratch: &Path,
) -> Result<Vec<(&'static str, bool)>> {
    let (folder, mut checked) = (problem.path("snapshots"), Vec::new());
    for (name, holds, flag) in SNAPSHOTS.into_iter().filter(|_| folder.is_dir()) {
        let transcript = |case: &Case, flag: Option<&str>| {
            let call = flag.map_or(program.clone(), |flag| program.with_flag(flag));
            let run = task.run(&call, case, scratch)?;
            let title = [&*case.name].into_iter().chain(flag).collect::<Vec<_>>().join(" ");
            Ok(format!(
                "== {title}\n{}{}\n",
                run.usage.stderr,
                String::from_utf8_lossy(run.output())
            ))
        };
        let runs = cases.par_iter().filter(|case| holds(case)).flat_map_iter(|case| {
            [None].into_iter().chain(flag.map(Some)).map(move |flag| transcript(case, flag))
        });
        let text: String = runs.collect::<Result<_>>()?;
        if !text.is_empty() || folder.join(format!("{name}.snap")).exists() {
            checked.push((name, matches(&folder, name, &text)));
        }
    }
    Ok(checked)
}

/// insta prints a difference and then panics, as in a test. The panic itself says nothing new.
fn matches(folder: &Path, name: &str, transcript: &str) -> bool {
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(folder);
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome =
        settings.bind(|| panic::catch_unwind(|| insta::assert_snapshot!(name, transcript)));
    panic::set_hook(hook);
    outcome.is_ok()
}
