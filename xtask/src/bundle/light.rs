//! The bundle of a light program: its own file, and then a short stand-in for `io-util`.

use std::path::Path;

use anyhow::Result;
use judge::util::read_string;

use super::diagnostics::Diagnostics;
use super::load::Loader;
use super::{Bundle, Content, Destination, Squeezed, flatten, manifest, refuse, smallest_needed};
use crate::workspace::Problem;

pub const LIBRARY: &str = "io_util";
/// In the library's own folder.
const STAND_IN: &str = "stand-in/io_util.rs";
const ALLOWED: &str = "#[allow(unused, non_snake_case)]";

pub enum Light {
    Serves(Bundle),
    /// The program needs more than the stand-in has, as this error of the compiler shows.
    Lacks(String),
}

pub fn bundle(problem: &Problem, destination: &Destination, scratch: &Path) -> Result<Light> {
    let first_error = |source: &str| -> Result<Option<String>> {
        Ok(Diagnostics::of(source, destination.externs, scratch)?.first_error())
    };
    let libraries = manifest::dependencies(problem, problem.package, destination.provided)?;
    let mut stand_in = String::new();
    if let Some(Some(library)) = libraries.get(LIBRARY) {
        stand_in = read_string(library.manifest_path.with_file_name(STAND_IN).as_ref())?;
    }
    let mut loader = Loader::new(Content::JudgeOnly, problem.workspace.root());
    let whole = flatten::program(problem, destination.provided, Some(&stand_in), &mut loader)?;

    let own = read_string(problem.main_target()?.src_path.as_ref())?;
    let source = as_written(&own, &stand_in);
    let keeps_its_meaning = refuse::what_would_change(&whole, &whole, &loader).is_ok()
        && !["bundled", "judge_only", "include_"].iter().any(|word| own.contains(word))
        && !flatten::would_be_reached_by(
            &syn::parse_file(&stand_in)?,
            &syn::parse_file(&own)?.items,
        );
    if keeps_its_meaning
        && source.len() <= destination.most_bytes
        && first_error(&source)?.is_none()
    {
        return Ok(Light::Serves(Bundle { source, left_out: Vec::new(), is_judge_only: true }));
    }
    if let Some(error) = first_error(&prettyplease::unparse(&whole))? {
        return Ok(Light::Lacks(error));
    }
    let spacings = [Squeezed::Nothing, Squeezed::Libraries, Squeezed::Everything];
    let (source, squeezed) =
        smallest_needed(problem, &whole, &loader, &spacings, destination, scratch)?;
    let left_out = Vec::from_iter(squeezed.left_out());
    Ok(Light::Serves(Bundle { source, left_out, is_judge_only: true }))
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
