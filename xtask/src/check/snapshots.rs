//! Holds what a crate's program prints against its insta snapshots.

use std::panic;

use anyhow::Result;

use crate::cases::{Case, Sort};
use crate::judge;
use crate::report::Totals;
use crate::solution::Solution;
use crate::workspace::Problem;

pub fn check(
    problem: &Problem,
    program: &Solution,
    cases: &[Case],
    totals: &mut Totals,
) -> Result<()> {
    // Other legal cases print only what their `.out` holds, so adding one changes no snapshot.
    let snapshots: [(_, _, &[&str]); 3] = [
        ("examples", Sort::Legal, &["", "--explain"]),
        ("untidy", Sort::Untidy, &["", "--strict"]),
        ("refused", Sort::Refused, &[""]),
    ];
    for (name, sort, flags) in snapshots {
        let mut transcript = String::new();
        for case in cases.iter().filter(|case| case.sort == sort) {
            if sort != Sort::Legal || case.name.contains("example") {
                for flag in flags {
                    transcript += &transcribe(problem, program, case, flag)?;
                }
            }
        }
        if matches_snapshot(problem, name, &transcript) {
            totals.passed += 1;
        } else {
            totals.fail(&format!(
                "{}'s `{name}` snapshot differs; if the new text is right, run `cargo insta review`, \
                 or run again with INSTA_UPDATE=always",
                problem.name
            ));
        }
    }
    Ok(())
}

fn transcribe(problem: &Problem, program: &Solution, case: &Case, flag: &str) -> Result<String> {
    let program = if flag.is_empty() { program } else { &program.with_flag(flag) };
    let run = judge::run(problem, program, &case.input)?;
    let printed = [&run.stderr, run.output()].concat();
    let call = format!("{} {flag}", case.name);
    Ok(format!("== {}\n{}\n", call.trim_end(), String::from_utf8_lossy(&printed)))
}

/// insta prints a difference and then panics, as in a test. The panic itself says nothing new.
fn matches_snapshot(problem: &Problem, name: &str, transcript: &str) -> bool {
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(problem.path("snapshots"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome =
        settings.bind(|| panic::catch_unwind(|| insta::assert_snapshot!(name, transcript)));
    panic::set_hook(hook);
    outcome.is_ok()
}
