//! `run`: runs a solution once, and shows everything. Standard output is the program's alone.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{Console, Flags, Host, failures};
use crate::compile::{Source, language};
use crate::pipeline::case::bad_ending;
use crate::problem::{self, CaseKind, Location, Tests};
use crate::report::summary::Summary;
use crate::report::{explain, rows};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "FILE")]
    #[arg(help = format!("The solution: {}, or an executable", language::list()))]
    solution: PathBuf,
    /// The file that it reads [default: standard input]
    input: Option<PathBuf>,
    /// Catch bad memory use and overflow in C, C++ and Rust, with more time and memory
    #[arg(long)]
    sanitize: bool,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: &Args, host: &dyn Host, console: &mut Console) -> Result<Summary> {
    ensure!(
        !args.flags.say_how_to_compare(),
        "`run` compares nothing; to judge the output, leave out the word `run`"
    );
    ensure!(args.solution.is_file(), "there is no file {}", args.solution.display());
    let judge = host.folders()?.judge(args.flags.jobs)?;
    let input = args
        .input
        .as_deref()
        .map(|file| problem::as_plain_text(file, &judge.scratch))
        .transpose()?;
    // The tests may give limits, files, flags or a grader.
    let location = match args.input.as_deref().filter(|input| input.is_file()) {
        Some(input) => Location::of_input(input, Some(&args.solution))?,
        None => Location::beside(&args.solution)?,
    };
    let problem = args.flags.load(Tests::At(&location), None, &judge.scratch)?;
    for origin in &problem.origins {
        console.aside(&format!("note: {origin}"));
    }
    let files = problem.files.clone();
    let source =
        problem.solution(Source { sanitize: args.sanitize, ..Source::new(&args.solution) });
    let program = judge
        .build(&source)?
        .map_err(|failure| failures::not_built(host, &source.name, failure))?;
    let limits = program.limits(problem.limits);
    if let Some(name) = source.named_input().filter(|name| files.input.as_ref() != Some(name)) {
        console.aside(&format!(
            "note: {} names {name}, which it finds only with --input-file {name}",
            source.name
        ));
    }

    let run = judge.run_attached(&program, &files, limits, input.as_deref())?;
    io::stdout().write_all(run.file.as_deref().unwrap_or_default())?;
    io::stdout().flush()?;
    for (name, text) in run.other_files(&files)? {
        console.aside(&format!("it wrote {name}:\n{text}"));
    }
    if let (Some(name), None) = (&files.output, &run.file) {
        console.aside(&format!("it did not write {name}"));
    }
    let mut summary = Summary::default();
    if let Some(fault) = bad_ending(&run, &program, CaseKind::Legal, limits) {
        let hint = explain::unit_hint(&fault, problem.limits);
        let words =
            format!("{}: {}{hint}", fault.verdict().code(), explain::ending(&fault, limits));
        console.aside(&words);
        summary.faults.push(words);
    }
    console.aside(&rows::used(run.usage.cpu, run.usage.memory, limits));
    Ok(summary)
}
