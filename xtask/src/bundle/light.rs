//! The bundle of a light program: its own file, and then a short stand-in for `io-util`.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use fs_err as fs;
use judge::files::text;

use super::load::Loader;
use super::{Bundle, Content, Destination, Squeezed, flatten, manifest, refuse, smallest_needed};
use crate::workspace::{Problem, build};

pub const LIBRARY: &str = "io_util";
/// In the library's own folder.
const STAND_IN: &str = "stand-in/io_util.rs";
const ALLOWED: &str = "#[allow(unused, non_snake_case)]";

/// The bundle, or what the program needs that the stand-in lacks.
pub fn bundle(
    problem: &Problem,
    destination: &Destination,
    scratch: &Path,
) -> Result<Result<Bundle, String>> {
    let libraries = manifest::dependencies(problem, problem.package, destination.provided)?;
    let mut stand_in = String::new();
    if let Some(Some(library)) = libraries.get(LIBRARY) {
        stand_in = text::read_string(library.manifest_path.with_file_name(STAND_IN).as_ref())?;
    }
    let mut loader = Loader::new(Content::JudgeOnly, problem.workspace.root());
    let whole = flatten::program(problem, destination.provided, Some(&stand_in), &mut loader)?;

    let own = text::read_string(problem.main_target()?.src_path.as_ref())?;
    let source = as_written(&own, &stand_in);
    let keeps_its_meaning = refuse::what_would_change(&whole, &whole, &loader).is_ok()
        && !["bundled", "judge_only", "include_"].iter().any(|word| own.contains(word))
        && !flatten::would_be_reached_by(
            &syn::parse_file(&stand_in)?,
            &syn::parse_file(&own)?.items,
        );
    if keeps_its_meaning
        && source.len() <= destination.most_bytes
        && first_error(&source, destination, scratch)?.is_none()
    {
        return Ok(Ok(Bundle { source, left_out: Vec::new(), is_judge_only: true }));
    }
    if let Some(error) = first_error(&prettyplease::unparse(&whole), destination, scratch)? {
        return Ok(Err(error));
    }
    let spacings = [Squeezed::Nothing, Squeezed::Libraries, Squeezed::Everything];
    let (source, squeezed) =
        smallest_needed(problem, &whole, &loader, &spacings, destination, scratch)?;
    let left_out = Vec::from_iter(squeezed.left_out());
    Ok(Ok(Bundle { source, left_out, is_judge_only: true }))
}

fn as_written(own: &str, stand_in: &str) -> String {
    if !own.contains(LIBRARY) {
        return own.into();
    }
    let mut source = format!("{own}\n{ALLOWED}\nmod {LIBRARY} {{\n");
    for line in stand_in.lines() {
        source += format!("    {line}").trim_end();
        source += "\n";
    }
    source + "}\n"
}

/// It asks the workspace's compiler, so that the bundle is the same whichever compiler proves it.
fn first_error(source: &str, destination: &Destination, scratch: &Path) -> Result<Option<String>> {
    let file = scratch.join("light.rs");
    fs::write(&file, source)?;
    let rustc = build::rustc();
    let mut command = Command::new(&rustc);
    command.args(destination.externs).arg(&file).arg("--out-dir").arg(scratch);
    command.args(["--edition=2021", "--emit=metadata", "--color=never"]);
    let output = command
        .output()
        .with_context(|| format!("cannot run `{}`; is it installed?", rustc.display()))?;
    let said = String::from_utf8_lossy(&output.stderr);
    let error =
        said.lines().find(|line| line.starts_with("error")).unwrap_or("it does not compile");
    Ok((!output.status.success())
        .then(|| error.split_once(": ").map_or(error, |(_, words)| words).into()))
}
