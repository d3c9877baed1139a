//! A package's validator, and the files that it gives to each solution.

use std::path::Path;

use super::problem::LANGUAGE_CODES;
use crate::compile::language::Language;
use crate::compile::{Grader, GraderFiles, Supplied};
use crate::files::{self, text};
use crate::problem::listing::Listing;

/// DOMjudge uses any validator that a package holds, and Kattis refuses one that is not asked for.
pub fn validator(package: &Listing, is_asked_for: bool) -> Option<Supplied> {
    match package.children("output_validator/")[..] {
        [] => {}
        [sole] => return Some(program(package, sole)),
        _ => return Some(program(package, "output_validator/")),
    }
    let unusable = |reason| Supplied::unusable(package.show("output_validators"), reason);
    match package.children("output_validators/")[..] {
        [] => is_asked_for.then(|| unusable("problem.yaml asks for one, and the package has none")),
        [sole] => Some(program(package, sole)),
        _ => Some(unusable("this judge runs one validator, and here are several")),
    }
}

/// A file, or a folder whose sources are built together.
pub fn program(package: &Listing, name: &str) -> Supplied {
    if !name.ends_with('/') {
        return package.program(name);
    }
    let unusable = |reason| Supplied::unusable(package.show(name), reason);
    let build = format!("{name}build");
    if package.has(&format!("{name}run")) || package.has(&build) && !only_compiles(package, &build)
    {
        return unusable("this judge runs no `build` or `run` script; name its source with a flag");
    }
    let mut sources = package.children(name);
    sources.retain(|file| Language::of(file).is_some());
    let is_linked = |file: &&str| Language::of(file).is_some_and(Language::takes_several_sources);
    let is_main = |file: &&&str| {
        files::split(file).1.to_lowercase().trim_start_matches('_').starts_with("main")
    };
    match sources[..] {
        [] => unusable("it has no source in a supported language"),
        [sole] => package.program(sole),
        _ if sources.iter().all(is_linked) => {
            // C++ comes first, since its compiler takes C too.
            sources.sort_by_key(|file| file.ends_with(".c"));
            let mut program = package.program(sources[0]);
            if let Supplied::Source(first) = &mut program {
                let others = sources[1..].iter().filter_map(|file| package.path(file));
                first.companions.extend(others.map(Into::into));
            }
            program
        }
        _ => match sources.iter().find(is_main) {
            Some(main) => package.program(main),
            None => unusable("it has several sources, and none is called main"),
        },
    }
}

/// Whether a script is one plain call of GCC, as those are that DOMjudge writes into its exports.
fn only_compiles(package: &Listing, script: &str) -> bool {
    let Ok(script) = package.file(script) else { return false };
    match Vec::from_iter(text::statements(&script.text))[..] {
        [(_, line)] => {
            (line.starts_with("g++ ") || line.starts_with("gcc "))
                && !line.contains([';', '&', '|'])
                && !line.contains(" -D")
        }
        _ => false,
    }
}

/// What `include` holds, if anything.
pub fn grader(package: &Listing) -> Option<Grader> {
    let files_in = |code: &str| -> GraderFiles {
        let folder = format!("include/{code}/");
        let located = |name: &str| {
            Some((name[folder.len()..].into(), package.path(name).map(Path::to_path_buf)?))
        };
        package.names_from(&folder).into_iter().filter_map(located).collect()
    };
    let mut grader = Grader { for_others: Some(files_in("default")), ..Grader::default() };
    for (code, language) in LANGUAGE_CODES {
        let own = files_in(code);
        if !own.is_empty() {
            grader.by_language.insert(language, own);
        }
    }
    (!package.names_from("include/").is_empty()).then_some(grader)
}
