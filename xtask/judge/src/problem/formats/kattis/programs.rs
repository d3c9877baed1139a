//! A package's validator, and the files that it gives to each solution.

use std::path::Path;

use super::problem::{Domjudge, ProblemYaml};
use crate::compile::language::{LANGUAGES, Language};
use crate::compile::{Grader, GraderFiles, Source, Supplied};
use crate::files::{self, text};
use crate::problem::listing::Listing;

/// The ends of the names of the files that lie among validators, and are no programs.
const NO_PROGRAMS: [&str; 8] = ["template", "ctd", "viva", "md", "txt", "h", "hpp", "yaml"];

/// The program that decides, unless the default comparison does.
pub fn validator(
    package: &Listing,
    problem: &ProblemYaml,
    domjudge: &Domjudge,
    notes: &mut Vec<String>,
) -> Option<Supplied> {
    let is_asked_for = problem.is("custom") || problem.is("interactive");
    let unusable = |reason: String| Supplied::unusable(package.show("output_validators"), reason);
    let newer = programs_in(package, "output_validator/");
    let found = match (&newer[..], &programs_in(package, "output_validators/")[..]) {
        ([], []) => {
            let reason = "problem.yaml asks for one, and the package has none";
            return is_asked_for.then(|| unusable(reason.into()));
        }
        ([sole], _) | ([], [sole]) => validator_program(package, sole),
        ([], several) => unusable(format!(
            "this judge runs one validator, and here are several: {}",
            several.join(", ")
        )),
        _ => validator_program(package, "output_validator/"),
    };
    if is_asked_for {
        return Some(found);
    }
    if problem.is_validation_stated() {
        notes.push(format!("{} is not used, since `validation` is default", found.name()));
        return None;
    }
    if !newer.is_empty() || !problem.is_legacy() || domjudge.special_program.is_some() {
        return Some(found);
    }
    let reason = String::from(
        "problem.yaml has no `validation`, so DOMjudge would use it and Kattis would not. In a \
         settings file, name it as the `checker` with `protocol = \"kattis\"`, or write \
         `ignore-case = true` for the default comparison",
    );
    Some(Supplied::unusable(found.name(), reason))
}

/// The files and folders directly in `folder` that may be programs.
fn programs_in<'a>(package: &'a Listing, folder: &str) -> Vec<&'a str> {
    let may_be_one = |name: &&str| {
        let file = files::split(name).1;
        !file.starts_with('.')
            && !file.eq_ignore_ascii_case("readme")
            && !NO_PROGRAMS.iter().any(|end| files::has_extension(name, end))
    };
    let mut children = package.children(folder);
    children.retain(|child| {
        if child.ends_with('/') {
            package.names_from(child).iter().any(may_be_one)
        } else {
            may_be_one(child)
        }
    });
    children
}

/// Unlike a submission, a validator may be built by its own script.
fn validator_program(package: &Listing, name: &str) -> Supplied {
    match package.path(&format!("{name}build")).filter(|_| needs_its_script(package, name)) {
        Some(script) => {
            Source { name: package.show(name), is_build_script: true, ..Source::new(script) }.into()
        }
        None => program(package, name),
    }
}

/// A file, or a folder whose sources are built together.
pub fn program(package: &Listing, name: &str) -> Supplied {
    if !name.ends_with('/') {
        return package.program(name);
    }
    let unusable = |reason| Supplied::unusable(package.show(name), reason);
    let run = format!("{name}run");
    if needs_its_script(package, name) {
        return unusable("this judge runs no `build` script of a solution");
    }
    if package.has(&run) {
        return package.program(&run);
    }
    let mut sources = package.children(name);
    sources.retain(|file| Language::of(file).is_some());
    let is_linked = |file: &&str| Language::of(file).is_some_and(|language| language.links_sources);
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

/// Whether a folder's `build` script does anything, but for the one plain call of GCC that DOMjudge
/// writes into its exports.
fn needs_its_script(package: &Listing, folder: &str) -> bool {
    let Ok(script) = package.file(&format!("{folder}build")) else { return false };
    match Vec::from_iter(text::statements(&script.text))[..] {
        [] => false,
        [(_, line)] if line.starts_with("g++ ") || line.starts_with("gcc ") => {
            line.contains([';', '&', '|'])
                || line.contains(" -D")
                || package.has(&format!("{folder}run"))
        }
        _ => true,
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
    for language in &LANGUAGES {
        let mut own = files_in(language.kattis_code);
        if !own.is_empty() {
            // A language's own file replaces a default one of the same name.
            let mut shared = files_in("default");
            shared.retain(|(name, _)| own.iter().all(|(other, _)| other != name));
            own.extend(shared);
            grader.by_language.insert(language.name, own);
        }
    }
    (!package.names_from("include/").is_empty()).then_some(grader)
}
