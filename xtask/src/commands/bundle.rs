//! `bundle`: makes one file to submit, and proves it before handing it over.

use std::collections::HashSet;
use std::env::consts::EXE_EXTENSION;
use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anstream::{print, println};
use anyhow::Result;
use proc_macro2::{TokenStream, TokenTree};

use crate::judge::solution::Solution;
use crate::project::generator::{FIXTURE_SEED, Generator};
use crate::project::{self, bundle::flatten};
use crate::report::terminal::shell_path;
use crate::report::{Score, Totals};

/// Kilonova's limit on a source file.
const MOST_BYTES: usize = 30_000;

#[derive(clap::Args)]
pub struct Args {
    /// The problem to bundle
    problem: String,
    /// The compiler to prove the bundle with
    #[arg(long, value_name = "PATH", default_value = "rustc")]
    rustc: OsString,
}

pub fn run(args: Args) -> Result<bool> {
    let problem = project::problem(args.problem)?;
    let (folder, scratch) = (problem.target("bundle")?, problem.scratch()?);
    let names = ["rs", EXE_EXTENSION].map(|end| Path::new(&problem.name).with_extension(end));
    // An earlier bundle must not be mistaken for this one if this one fails.
    for stale in names.iter().map(|name| folder.join(name)).filter(|path| path.exists()) {
        fs::remove_file(stale)?;
    }

    let generator = Generator::new(&problem, &problem.build()?.reference)?;
    let formatted = prettyplease::unparse(&flatten::program(&problem)?);
    let mut source = reindent(&formatted, "\t")?;
    if source.len() > MOST_BYTES {
        println!("leaving out the indentation, to save bytes");
        source = reindent(&formatted, "")?;
    }
    let [draft, program] = names.each_ref().map(|name| scratch.path().join(name));
    fs::write(&draft, &source)?;
    let solution = Solution::from_rust(&args.rustc, &draft, program, &["-O"])?;
    print!("{}", solution.warnings);

    let mut totals = Totals::default();
    let cases = totals.require_answers(generator.fixtures(FIXTURE_SEED)?);
    Score::of(&problem, &solution, &cases, |_, _| Ok(()))?.print(
        &problem,
        &problem.name,
        &mut totals,
    );
    if source.len() > MOST_BYTES {
        totals.fail(&format!(
            "the bundle has {} bytes, and a judge takes {MOST_BYTES}",
            source.len()
        ));
    }
    let is_proved = totals.finish();
    if is_proved {
        for name in &names {
            fs::rename(scratch.path().join(name), folder.join(name))?;
        }
        println!(
            "wrote {}: {} of {MOST_BYTES} bytes",
            shell_path(&folder.join(&names[0])),
            source.len()
        );
    }
    Ok(is_proved)
}

/// Indents with `step` instead of four spaces. Lines that start inside a literal stay as they are.
fn reindent(source: &str, step: &str) -> Result<String> {
    let mut in_literal = HashSet::new();
    let mut streams = vec![syn::parse_str::<TokenStream>(source)?];
    while let Some(stream) = streams.pop() {
        for token in stream {
            match token {
                TokenTree::Group(group) => streams.push(group.stream()),
                _ => in_literal.extend(token.span().start().line + 1..=token.span().end().line),
            }
        }
    }
    let indent = |(number, line): (usize, &str)| {
        let code =
            if in_literal.contains(&number) { line } else { line.trim_start_matches("    ") };
        step.repeat((line.len() - code.len()) / 4) + code
    };
    Ok((1..).zip(source.split_inclusive('\n')).map(indent).collect())
}
