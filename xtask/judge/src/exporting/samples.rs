//! Writes what pupils may see: the samples, and a settings file that judges them as the problem does.

use anyhow::{Result, ensure};
use serde_json::Value;

use super::Export;
use super::draft::Draft;
use super::programs::{self, file_name};
use super::refusals::refuse;
use crate::files;
use crate::process::MB;
use crate::rules::compare::Spacing;
use crate::rules::protocol;
use crate::settings::{SUFFIX, USUAL_OUTPUT_LIMIT};

pub fn write(export: &Export, draft: &mut Draft) -> Result<()> {
    let Export { problem, request, task, .. } = *export;
    let samples = export.samples();
    ensure!(
        !samples.is_empty(),
        "no test is a sample; start the name of one with `sample` or `example`"
    );
    ensure!(
        request.shows_checker || !problem.comparison.has_program(),
        "its checker or interactor may give the solution away; --with-checker hands it out all the same"
    );
    let build = &problem.build;
    let words = export.words(&samples)?.unwrap_or_default();
    refuse(
        "a settings file",
        &[
            (
                words.absolute != words.relative,
                "a tolerance that is only absolute or only relative",
            ),
            (words.spacing == Spacing::Everything, "`space_change_sensitive`"),
            (!export.validator_flags(&samples)?.is_empty(), "a validator's flags"),
            (protocol::named(task.protocol.name).is_err(), "a checker of Kilonova's own protocol"),
            (
                build.grader.as_ref().is_some_and(|grader| grader.solution_stem.is_none()),
                "the files under `include`",
            ),
            (build.languages.is_some(), "a list of the allowed languages"),
            (build.most_source_bytes.is_some(), "a limit on the size of a source"),
        ],
    )?;

    // A grader imports the solution by the name of the problem.
    let imported = build.grader.as_ref().and_then(|grader| grader.solution_stem.as_deref());
    let name = files::storable(imported.unwrap_or(request.name));
    draft.root.clone_from(&name);
    for (number, &case) in (1..).zip(&samples) {
        let stem = format!("{name}/sample-{number}");
        draft.write_test(
            case,
            &problem.cases[case],
            &format!("{stem}.in"),
            &format!("{stem}.out"),
        )?;
    }

    let megabytes = |bytes: u64| {
        if bytes.is_multiple_of(MB) {
            Value::from((bytes / MB) as i64)
        } else {
            Value::from(bytes as f64 / MB as f64)
        }
    };
    let text = |text: &Option<String>| text.clone().map(Value::from);
    let mut keys = vec![
        ("time-limit-ms", Some(Value::from(task.limits.time.as_millis() as i64))),
        ("memory-limit-mb", Some(megabytes(problem.limits.memory))),
        (
            "output-limit-mb",
            (problem.limits.output != USUAL_OUTPUT_LIMIT).then(|| megabytes(problem.limits.output)),
        ),
        ("slow-language-factor", Some(build.slow_language_factor().into())),
        ("input-file", text(&problem.files.input)),
        ("output-file", text(&problem.files.output)),
        ("tolerance", words.absolute.map(Value::from)),
        ("ignore-case", words.ignores_case.then_some(true.into())),
        (
            "spacing",
            words.spacing.name().filter(|_| words.spacing != Spacing::Nothing).map(Value::from),
        ),
        (
            "flags",
            (!build.flags.is_empty())
                .then(|| shlex::try_join(build.flags.iter().map(String::as_str)))
                .transpose()?
                .map(Value::from),
        ),
        ("grader", write_grader(export, &name, draft)?),
        ("protocol", problem.comparison.has_program().then(|| task.protocol.name.into())),
    ];
    for (role, program) in [("checker", &task.checker), ("interactor", &task.interactor)] {
        let Some(program) = program else { continue };
        ensure!(
            program.language.is_some(),
            "the {role} {} is no source, so pupils could not build it",
            program.name
        );
        let folder = format!("{name}.files/{role}");
        let main = file_name(&program.origin);
        programs::copy(&program.files, &folder, &main, draft)?;
        keys.push((role, Some(format!("{folder}/{main}").into())));
    }
    export.note_lost_headers(draft);
    let mut settings = String::new();
    for (key, value) in keys {
        // JSON writes these values as TOML does.
        settings.extend(value.map(|value| format!("{key} = {value}\n")));
    }
    draft.write(&format!("{name}{SUFFIX}"), settings)
}

/// Gives the value of the key `grader`.
fn write_grader(export: &Export, name: &str, draft: &mut Draft) -> Result<Option<Value>> {
    let Some(grader) = &export.problem.build.grader else { return Ok(None) };
    let mut paths = Vec::new();
    for (file, original) in grader.by_language.values().flatten() {
        let path = format!("{name}.files/{file}");
        if !paths.contains(&path) {
            draft.write(&path, fs_err::read(original)?)?;
            paths.push(path);
        }
    }
    Ok(Some(paths.into()))
}
