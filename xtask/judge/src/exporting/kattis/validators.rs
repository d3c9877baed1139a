//! Writes a problem's checker, interactor and validators as programs of Kattis. Each keeps its
//! source, and gets a `build` script and a `run` script that translates its protocol.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::{FORMAT, Group};
use crate::compile::language::Language;
use crate::exporting::draft::Draft;
use crate::exporting::programs::{self, file_name};
use crate::exporting::refusals::refuse;
use crate::exporting::{Export, plain_name};
use crate::pipeline::Tools;
use crate::problem::Case;
use crate::rules::protocol::{KATTIS, TESTLIB};
use crate::settings::{Invocation, Place};

/// In each, `{program}` stands for the command that starts the program.
const TESTLIB_CHECKER: &str = include_str!("checker.sh");
const TESTLIB_INTERACTOR: &str = include_str!("interactor.sh");
const INPUT_VALIDATOR: &str = include_str!("validator.sh");
const UNCHANGED: &str = "#!/bin/sh\nhere=$(dirname \"$0\")\nexec {program} \"$@\"\n";

pub fn write_output_validator(export: &Export, draft: &mut Draft) -> Result<()> {
    let task = export.task;
    let protocol = task.protocol.name;
    let (role, program, of_testlib) = match (&task.checker, &task.interactor) {
        (None, None) => return Ok(()),
        (Some(checker), None) => ("checker", checker, TESTLIB_CHECKER),
        (None, Some(interactor)) => ("interactor", interactor, TESTLIB_INTERACTOR),
        (Some(_), Some(_)) => bail!("{FORMAT} cannot carry an interactor together with a checker"),
    };
    let is_known = [TESTLIB.name, KATTIS.name].contains(&protocol);
    refuse(
        FORMAT,
        &[
            (!is_known, &format!("a {role} of the `{protocol}` protocol")),
            (is_known && export.gives_partial_scores(), &format!("the partial scores of a {role}")),
        ],
    )?;
    let run = if protocol == KATTIS.name { UNCHANGED } else { of_testlib };
    write_program(&program.name, &program.files, &format!("output_validators/{role}"), run, draft)
}

/// Kattis runs every input validator on every test, with the flags of the test's group. So each
/// distinct command gets a name, and a group's flags are the names of its commands. Gives those.
pub fn write_input_validators(
    export: &Export,
    groups: &[Group],
    draft: &mut Draft,
) -> Result<Vec<String>> {
    let Export { judge, problem, .. } = *export;
    let mut calls: Vec<&Invocation> = Vec::new();
    for call in problem.cases.iter().flat_map(Case::usable_validators) {
        if !calls.iter().any(|known| is_same(known, call)) {
            calls.push(call);
        }
    }
    if calls.is_empty() {
        draft.notes.push("the package has no input validator, and problemtools wants one".into());
    }
    let tools = judge.build_tools(problem, calls.iter().map(|&call| ("validator", call)))?;
    let mut flags = Vec::new();
    for group in groups {
        let mut names = Vec::new();
        for (index, call) in calls.iter().enumerate() {
            names.extend(holds_for(export, &tools, call, group)?.then(|| name_of_call(index)));
        }
        flags.push(names.join(" "));
    }

    let mut programs = Vec::from_iter(calls.iter().map(|call| call.program.name()));
    programs.sort();
    programs.dedup();
    for (number, name) in (1..).zip(programs) {
        let own_calls = Vec::from_iter(
            calls.iter().enumerate().filter(|(_, call)| call.program.name() == name),
        );
        let mut cases = String::new();
        for (index, call) in &own_calls {
            let path = if call.takes_path { r#" "$input""# } else { "" };
            let arguments = shlex::try_join(call.arguments.iter().map(String::as_str))?;
            cases += &format!("        {}) check{path} {arguments} ;;\n", name_of_call(*index));
        }
        let (_, call) = own_calls[0];
        let mut files = tools.program(call).files.clone();
        if let Place::Fresh(given) = &call.place {
            files.extend(
                given.iter().filter(|(name, _)| !name.contains('/')).map(|(_, file)| file.clone()),
            );
        }
        let run = INPUT_VALIDATOR.replace("{calls}", cases.trim());
        write_program(name, &files, &format!("input_validators/validator{number}"), &run, draft)?;
    }
    Ok(flags)
}

fn name_of_call(index: usize) -> String {
    format!("call{}", index + 1)
}

fn is_same(a: &Invocation, b: &Invocation) -> bool {
    a.program.name() == b.program.name() && a.arguments == b.arguments
}

/// Whether a call belongs to all of a group's own tests, and accepts the group's other tests too.
fn holds_for(export: &Export, tools: &Tools, call: &Invocation, group: &Group) -> Result<bool> {
    let cases = &export.problem.cases;
    let has_it = |case: &usize| cases[*case].usable_validators().any(|known| is_same(known, call));
    if !group.own.iter().all(has_it) {
        return Ok(false);
    }
    let others = group.cases.iter().filter(|case| !has_it(case)).map(|&case| &cases[case]);
    let objection = export.judge.first_in_order(others, |case| {
        export.judge.objection(tools, call, &case.name, case.text_input())
    })?;
    Ok(objection.is_none())
}

/// The first of the `files` is the source of the program called `name`.
fn write_program(
    name: &str,
    files: &[PathBuf],
    folder: &str,
    run: &str,
    draft: &mut Draft,
) -> Result<()> {
    let language = Language::of(&files[0]);
    let main = source_name(&files[0]);
    let mut sources = vec![main.clone()];
    // Any other source is linked with it, unless that is included as a header is.
    let text = crate::files::text::read_string(&files[0])?;
    let others =
        files[1..].iter().filter(|file| Language::of(file).is_some()).map(|file| file_name(file));
    sources.extend(others.filter(|other| !text.contains(other)));
    let sources = shlex::try_join(sources.iter().map(String::as_str))?;
    let compiled = r#""$here/program""#.to_string();
    let (build, program) = match language.map(|language| language.kattis_code) {
        Some("cpp") => (
            format!("g++ -O2 -std=gnu++20 -o program {sources} || g++ -O2 -o program {sources}"),
            compiled,
        ),
        Some("c") => (format!("gcc -O2 -o program {sources} -lm"), compiled),
        Some("python3") => {
            ("# Python needs no building.".into(), format!(r#"python3 -B -X utf8 "$here/{main}""#))
        }
        _ => bail!("{FORMAT} cannot carry {name}, which is not in C, C++ or Python"),
    };
    programs::copy(files, folder, &main, draft)?;
    draft.write_script(&format!("{folder}/build"), &format!("#!/bin/sh\n{build}\n"))?;
    draft.write_script(&format!("{folder}/run"), &run.replace("{program}", &program))
}

/// A source's name as problemtools takes it, with the usual extension of its language.
pub fn source_name(file: &std::path::Path) -> String {
    let stem = plain_name(&file.file_stem().unwrap_or_default().to_string_lossy());
    format!("{stem}.{}", Language::of(file).map_or("", |language| language.extensions[0]))
}
