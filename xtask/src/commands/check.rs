//! `check-fixtures` on the problems' own programs. Any other call is the judge's `check`.

use std::sync::Arc;

use anyhow::Result;
use judge::util::{from_here, quoted};
use judge::{
    Check, CheckArgs, Console, Location, Program, Submission, Summary, Task, Tests, read_fixtures,
};

use crate::workspace::build::Profile;
use crate::workspace::{Checkout, Problem, Workspace, snapshots};

pub fn run(args: &CheckArgs, checkout: &Checkout, console: &mut Console) -> Result<Summary> {
    let args = &args.with_files_as_solutions();
    let is_of_a_package = args.tests.is_some() && args.problems.is_empty();
    if is_of_a_package || !args.solutions.is_empty() {
        return judge::Command::Check(args.clone()).run(checkout, console);
    }
    let mut run = Run { args, check: Check::start(args, checkout, console)? };
    let workspace = checkout.workspace()?;
    let problems = workspace.problems(&args.problems)?;
    build_ahead(workspace, &problems, args.sanitize)?;
    let width = problems.iter().map(|problem| problem.name.len()).max().unwrap_or(0);
    let mut right = Vec::new();
    for problem in &problems {
        if let Some((task, program)) = run.own_program(problem, width)? {
            right.push((problem, task, program));
        }
    }
    if args.problems.is_empty() {
        run.refuse_strays(workspace)?;
    }
    // Snapshots come last, and only for right programs: a wrong answer must not be recorded.
    let mut matching = 0;
    for (problem, task, program) in right {
        matching += run.snapshots(problem, &task, &program)?;
    }
    if matching > 0 {
        run.check.console.say(&format!("snapshots that match: {matching}"));
    }
    run.check.finish()
}

/// The reference programs turn on a feature of `io-util`, so they get a call of their own.
fn build_ahead(workspace: &Workspace, problems: &[Problem], sanitize: bool) -> Result<()> {
    let mut own = Vec::new();
    let mut references = Vec::new();
    for problem in problems {
        own.extend(problem.main_target().map(|target| (problem, target)));
        references.extend(problem.reference_target().map(|target| (problem, target)));
    }
    workspace.build_ahead(&own, Profile::to_judge(sanitize))?;
    workspace.build_ahead(&references, Profile::Judge)
}

struct Run<'a> {
    args: &'a CheckArgs,
    check: Check<'a>,
}

impl Run<'_> {
    /// Judges the problem's program on its fixtures, or on someone's tests. Gives the task and the
    /// program if it has passed all its fixtures.
    fn own_program(
        &mut self,
        problem: &Problem,
        width: usize,
    ) -> Result<Option<(Arc<Task>, Program)>> {
        let check = &mut self.check;
        let built = problem.own_program(&check.judge, self.args.sanitize)?;
        let task = if let Some(tests) = &self.args.tests {
            check.task(Tests::At(&Location::named(tests, None)?), Some(problem))?
        } else {
            let mut suite = read_fixtures(&problem.fixtures())?;
            if built.is_ok() {
                match problem.generated_cases(&check.judge) {
                    Ok(cases) => suite.cases.extend(cases),
                    Err(error) => {
                        check.console.say(&format!("{error:#}"));
                        check.fail(format!(
                            "{} is judged without its generated cases",
                            problem.name
                        ));
                    }
                }
            }
            check.task(suite.into(), Some(problem))?
        };
        let judgement = check.judge.judge_one(&task, Submission::built(problem.name, built))?;

        let mut right = None;
        // A program that hangs has been waited for long enough.
        if let Ok(program) = &judgement.program
            && judgement.skipped() == 0
            && self.args.only.is_none()
        {
            if self.args.tests.is_none() {
                right = judgement.passes_all().then(|| (task, program.clone()));
            } else if problem.describe(&self.check.judge, program)?.is_some() {
                self.list_strict_refusals(&task, program)?;
            }
        }
        self.check.explain(Some(problem), &judgement)?;
        self.check.add_row(problem.name, width, judgement);
        Ok(right)
    }

    /// Fails the run for each test under `fixtures` that lies in no problem's folder.
    fn refuse_strays(&mut self, workspace: &Workspace) -> Result<()> {
        let problems = workspace.problem_names();
        let letters = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
        for case in read_fixtures(&workspace.root().join("fixtures"))?.cases {
            if problems.iter().any(|problem| case.name.starts_with(&format!("{problem}/"))) {
                continue;
            }
            let is_meant = |problem: &&String| letters(&case.name).starts_with(&letters(problem));
            let meant = problems.iter().filter(is_meant).max_by_key(|problem| problem.len());
            let place = match meant {
                Some(problem) => format!("fixtures/{problem}/legal"),
                None => {
                    format!("fixtures/NAME/legal, where NAME is one of {}", problems.join(", "))
                }
            };
            self.check.fail(format!(
                "the test fixtures/{} belongs to no problem, so it was not run; move it to {place}",
                case.name
            ));
        }
        Ok(())
    }

    fn list_strict_refusals(&self, task: &Task, program: &Program) -> Result<()> {
        let judge = &self.check.judge;
        let strict = program.with_arguments(["--strict"]);
        let refusals = judge.for_each(&Vec::from_iter(task.runnable()), |(_, case)| {
            let run =
                judge.run(&strict, &task.problem.files, strict.limits(task.limits), &case.input)?;
            let mut refusals = String::new();
            if run.status() != Some(1) {
                return Ok(refusals);
            }
            let is_unpacked = case.input.starts_with(judge.scratch.path());
            let file =
                if is_unpacked { case.name.clone() } else { quoted(&from_here(&case.input)) };
            // Each message starts with the name of the judge's copy of the input.
            for (_, message) in run.usage.stderr.lines().filter_map(|line| line.split_once(':')) {
                refusals += &format!("--strict refuses {file}:{message}\n");
            }
            Ok(refusals)
        })?;
        self.check.console.say(&refusals.concat());
        Ok(())
    }

    /// Gives the number of those that match.
    fn snapshots(&mut self, problem: &Problem, task: &Task, program: &Program) -> Result<usize> {
        let mut matching = 0;
        for snapshot in snapshots::check(&self.check.judge, problem, task, program)? {
            self.check.console.say(&snapshot.said);
            if snapshot.matches {
                matching += 1;
                continue;
            }
            self.check.fail(format!(
                "the `{0}` snapshot of {1} differs; if the new text is right, run \
                 `INSTA_UPDATE=always cargo xtask check-fixtures {1}`",
                snapshot.name, problem.name,
            ));
        }
        Ok(matching)
    }
}
