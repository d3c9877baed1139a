//! Holds what a crate's program prints against its insta snapshots.

use std::collections::HashMap;
use std::panic;

use anyhow::Result;

use crate::cases::{Case, Kind};
use crate::judge::solution::Solution;
use crate::judge::{self, Run};
use crate::project::Problem;
use crate::report::Totals;

/// What a program printed on the cases that have snapshots, by the name of the snapshot.
pub struct Transcripts<'a> {
    problem: &'a Problem,
    program: &'a Solution,
    texts: HashMap<&'static str, String>,
}

impl<'a> Transcripts<'a> {
    pub fn new(problem: &'a Problem, program: &'a Solution) -> Self {
        Self { problem, program, texts: HashMap::new() }
    }

    /// Records a judged run and, where one tells more, a run with a flag.
    pub fn record(&mut self, case: &Case, run: &Run) -> Result<()> {
        let (snapshot, flag) = match case.kind {
            Kind::Legal if case.name.contains("example") => ("examples", Some("--explain")),
            Kind::Untidy => ("untidy", Some("--strict")),
            Kind::Refused => ("refused", None),
            // These print only what their `.out` holds, so adding one changes no snapshot.
            Kind::Legal | Kind::Generated => return Ok(()),
        };
        let text = self.texts.entry(snapshot).or_default();
        *text += &transcript(&case.name, run);
        if let Some(flag) = flag {
            let run = judge::run(self.problem, &self.program.with_flag(flag), &case.input)?;
            *text += &transcript(&format!("{} {flag}", case.name), &run);
        }
        Ok(())
    }

    pub fn check(mut self, totals: &mut Totals) {
        for name in ["examples", "untidy", "refused"] {
            if matches_snapshot(self.problem, name, &self.texts.remove(name).unwrap_or_default()) {
                totals.passed += 1;
            } else {
                totals.fail(&format!(
                    "{}'s `{name}` snapshot differs; if the new text is right, run \
                     `cargo insta review`, or run again with INSTA_UPDATE=always",
                    self.problem.name
                ));
            }
        }
    }
}

fn transcript(call: &str, run: &Run) -> String {
    format!("== {call}\n{}\n", String::from_utf8_lossy(&[&run.stderr, run.output()].concat()))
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
