//! Saves one problem in a folder, and replaces nothing there.

use std::path::{Path, PathBuf};

use anyhow::Result;
use fs_err as fs;

use super::message::{Message, Sample, Taken};
use super::names;
use crate::compile::language::Language;
use crate::files::{self, escaped, number_of, quoted, staging::Staging, text};
use crate::settings::SUFFIX;

/// What the folder holds under one name.
enum Holding {
    Nothing,
    /// The same problem's settings, but not its samples.
    OnlyItsSettings,
    TheSame,
    Another,
}

/// Saves the problem that `body` describes. Gives a line on it, and one for each thing to know.
pub fn save(body: &[u8], folder: &Path) -> Result<Vec<String>> {
    let message = Message::parse(body)?;
    let title = escaped(message.name.trim());
    let staging = Staging::new(folder)?;
    let present = files::list(folder)?;
    let mut candidates = names::candidates(&message.name);
    let (name, has_settings) = loop {
        let name = candidates.next().expect("the names have no end");
        match holding(&present, &name, &message) {
            Holding::Nothing => break (name, false),
            Holding::OnlyItsSettings => break (name, true),
            Holding::TheSame => return Ok(vec![format!("{title}: it is in {name} already")]),
            Holding::Another => {}
        }
    };

    let mut taken = message.settings();
    if has_settings {
        taken = Taken::default();
    } else {
        staging
            .write(format!("{name}{SUFFIX}"), message.settings_text(&taken, &name).as_bytes())?;
    }
    let samples = message.samples();
    for (number, Sample { input, output }) in (1..).zip(samples) {
        staging.write(format!("{name}/{number}.in"), with_line_end(input).as_bytes())?;
        staging.write(format!("{name}/{number}.out"), with_line_end(output).as_bytes())?;
    }
    let solution = quoted(&start_solution(&staging, &present, &name)?);
    staging.commit()?;

    let lack = if message.is_interactive() {
        Some("it is interactive, so its samples are dialogues; judging it needs an interactor")
    } else if samples.is_empty() {
        Some("its page gave no samples")
    } else {
        None
    };
    let (tests, next) = match lack {
        Some(lack) => ("no tests".into(), format!("{lack}; its settings are in {name}{SUFFIX}")),
        None => (
            format!("{} in {name}", number_of(samples.len(), "test")),
            format!("run `judge {solution}`"),
        ),
    };
    if lack.is_none() && samples.iter().all(|sample| sample.output.trim().is_empty()) {
        taken.doubts.push("every answer is blank, so add a test before you judge it".into());
    }
    taken.facts.insert(0, tests);
    let mut lines = vec![format!("{title}: {}; {next}", taken.facts.join(", "))];
    lines.extend(taken.doubts.iter().map(|doubt| format!("  {}", escaped(doubt))));
    Ok(lines)
}

/// Letter case does not tell names apart on every disk.
fn has_name(path: &Path, name: &str) -> bool {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase() == name.to_lowercase()
}

fn holding(present: &[PathBuf], name: &str, message: &Message) -> Holding {
    let find =
        |ending: &str| present.iter().find(|path| has_name(path, &format!("{name}{ending}")));
    let settings = find(SUFFIX).map(|file| text::read_string(file).unwrap_or_default());
    let tests = find("").or(find(".zip"));
    if settings.is_none() && tests.is_none() {
        return Holding::Nothing;
    }
    // Its user may have removed the heading, or the whole settings file.
    let settings = settings.unwrap_or_default();
    let heading = settings.lines().find(|line| line.starts_with("# ") && line.ends_with('>'));
    let is_same = match heading {
        Some(heading) => heading == message.heading(),
        None => tests.is_some_and(|folder| has_samples(folder, message.samples())),
    };
    if !is_same {
        Holding::Another
    } else if tests.is_none() && !message.samples().is_empty() {
        Holding::OnlyItsSettings
    } else {
        Holding::TheSame
    }
}

fn has_samples(folder: &Path, samples: &[Sample]) -> bool {
    let holds = |name: String, wanted: &str| {
        text::read_string(&folder.join(name)).is_ok_and(|text| text == with_line_end(wanted))
    };
    let is_there = |(number, sample): (usize, &Sample)| {
        holds(format!("{number}.in"), &sample.input)
            && holds(format!("{number}.out"), &sample.output)
    };
    !samples.is_empty() && (1..).zip(samples).all(is_there)
}

/// Copies the user's template, unless the solution is there already. Gives the solution's name.
fn start_solution(staging: &Staging, present: &[PathBuf], name: &str) -> Result<String> {
    let source_called = |stem: &str| {
        let is_one = |path: &&PathBuf| {
            Language::of(path).is_some() && has_name(&path.with_extension(""), stem)
        };
        // Most contestants who keep several templates write C++.
        present.iter().filter(is_one).min_by_key(|path| !files::has_extension(path, "cpp"))
    };
    if let Some(own) = source_called(name) {
        return Ok(own.file_name().unwrap_or_default().display().to_string());
    }
    let Some(template) = source_called("template").filter(|path| path.is_file()) else {
        return Ok(format!("{name}.cpp"));
    };
    let solution = format!("{name}.{}", template.extension().unwrap_or_default().display());
    staging.write(&solution, fs::File::open(template)?)?;
    Ok(solution)
}

fn with_line_end(text: &str) -> String {
    if text.is_empty() || text.ends_with('\n') { text.into() } else { format!("{text}\n") }
}
