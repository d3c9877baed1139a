//! Replaces `{{name}}` with the `constants` of `problem.yaml`, in copies of a package's files.

use anyhow::Result;
use fs_err as fs;
use serde_yaml_ng::Value;

use crate::files::{self, scratch::Scratch};
use crate::problem::listing::Listing;

const PROGRAMS: [&str; 3] = ["output_validator", "include/", "submissions/"];

/// The package as Kattis would see it.
pub fn fill_in(mut package: Listing, scratch: &Scratch) -> Result<Listing> {
    let Some(file) = package.optional_file("problem.yaml")? else { return Ok(package) };
    let replacements = replacements(&file.yaml::<Value>()?["constants"]);
    if replacements.is_empty() {
        return Ok(package);
    }
    let mut names = package.names_from("data/");
    names.retain(|name| name.ends_with(".yaml"));
    names.extend(PROGRAMS.iter().flat_map(|start| package.names_from(start)));

    // All are copied, so that each program still has its helpers beside it.
    let folder = scratch.folder()?.keep();
    let mut copies = Vec::new();
    for name in names {
        let Some(original) =
            package.path(name).filter(|path| path.is_file() && !name.contains("../"))
        else {
            continue;
        };
        let copy = folder.join(name);
        fs::create_dir_all(copy.with_file_name(""))?;
        let text = package.file(name)?.text;
        let filled = replacements
            .iter()
            .fold(text.clone(), |text, (token, value)| text.replace(token, value));
        if filled == text {
            files::copy(original, &copy)?;
        } else {
            fs::write(&copy, filled)?;
        }
        copies.push((name.to_string(), copy));
    }
    package.relocate(copies);
    Ok(package)
}

fn is_grouped_number(text: &str) -> bool {
    text.trim_start_matches(['-', '+']).starts_with(|first: char| first.is_ascii_digit())
        && text.replace('_', "").parse::<f64>().is_ok()
}

/// A constant is a value, or a map with a `value` and other spellings of it.
fn replacements(constants: &Value) -> Vec<(String, String)> {
    let mut replacements = Vec::new();
    let mut add = |name: &str, value: &Value| {
        let text = match value {
            // This reader of YAML takes `100_000` for text, where Python's gives a number.
            Value::String(text) if is_grouped_number(text) => text.replace('_', ""),
            Value::String(text) => text.clone(),
            Value::Number(number) => number.to_string(),
            _ => return,
        };
        replacements.push((format!("{{{{{name}}}}}"), text));
    };
    for (name, constant) in constants.as_mapping().into_iter().flatten() {
        let name = name.as_str().unwrap_or_default();
        add(name, constant.get("value").unwrap_or(constant));
        add(&format!("{name}.value"), constant);
        for (spelling, value) in constant.as_mapping().into_iter().flatten() {
            add(&format!("{name}.{}", spelling.as_str().unwrap_or_default()), value);
        }
    }
    replacements
}
