//! Tests are loose only if nothing among them says otherwise. To judge another judge's package as
//! loose tests would invent its limits and its points, and leave out its checker.

use std::collections::HashSet;
use std::sync::LazyLock;

use anyhow::Result;
use regex_lite::Regex;

use super::formats::kilonova;
use super::layout;
use super::listing::Listing;
use crate::compile::{self, language::Language};
use crate::files::{self, text, written};

const SETTINGS_EXTENSIONS: [&str; 10] =
    ["yaml", "yml", "toml", "json", "xml", "ini", "conf", "cfg", "config", "properties"];
/// The keys that speak of limits, points, a checker, subtasks or a list of tests.
const KEYS: &str = r"[\w.-]*(?:limit|timeout|scor(?:e|ing)|points|checker|interactor|validat|judg|subtask|test_?cases|(?:in|out)(?:put)?_?file)[\w.-]*|time|memory|cases|(?:n_)?tests|n_input|archive|filename|(?:sinol|special)_\w+";
/// Settings that have no keys: the recipes of task-maker, Themis's compressed file, and DOMjudge's
/// bare number.
const WITHOUT_KEYS: [&str; 3] = ["/gen/cases.gen", "/settings.cfg", "/.timelimit"];
/// In a task of CMS, these overrule the files that are read.
const OF_TASK_MAKER: [&str; 2] = ["/gen/cases.gen", "/task.toml"];
/// The words in the name of a folder of a checker or a validator.
const TOOL_FOLDERS: [&str; 10] = [
    "check",
    "checker",
    "checkers",
    "chk",
    "cor",
    "spj",
    "interactor",
    "validator",
    "validators",
    "verifier",
];
/// Keys come early, and a large file is slow to search.
const MOST_LINES: usize = 2000;
/// A larger file of plain text is data.
const LARGEST_PLAIN: u64 = 64 << 10;

/// The files that say how the tests are judged, and that no reader takes.
#[derive(Default)]
pub struct Unread {
    pub settings: Vec<String>,
    pub programs: Vec<String>,
}

/// `is_package` says whether the tests are read as one of the formats with a file of their own.
pub fn unread_files(listing: &Listing, is_package: bool) -> Result<Unread> {
    let names = listing.names();
    let mut tests = HashSet::new();
    for (input, answer) in layout::pair(&names).tests {
        tests.extend(answer.into_iter().flat_map(|answer| [input, answer]));
    }
    let kilonovas_root = kilonova::root(&names);
    let mut unread = Unread::default();
    for name in names {
        let path = format!("/{}", name.to_lowercase());
        let is_hidden = files::split(&path).0.contains("/.");
        let is_read =
            tests.contains(name) || kilonovas_root.is_some_and(|root| kilonova::takes(name, root));
        if is_hidden || is_read || layout::is_clutter(name) {
            continue;
        }
        let is_among = |ends: &[&str]| ends.iter().any(|end| path.ends_with(end));
        if is_package && !is_among(&OF_TASK_MAKER) {
            continue;
        }
        if is_among(&WITHOUT_KEYS) || speaks_of_judging(listing, name)? {
            unread.settings.push(listing.show(name));
        } else if lies_among_tools(&path) && is_program(listing, name) {
            unread.programs.push(listing.show(name));
        }
    }
    Ok(unread)
}

fn speaks_of_judging(listing: &Listing, name: &str) -> Result<bool> {
    static KEY: LazyLock<Regex> = LazyLock::new(|| {
        let forms = [
            format!(r#"(?:^|[\s{{,])["']?(?:{KEYS})["']?\s*[:=]"#),
            format!(r"<(?:{KEYS})[\s/>]"),
            format!(r"^(?:{KEYS})\s+\w+$"),
            format!(r"^\[+(?:{KEYS})\]"),
            r"^type\W+(?:pass-fail|scoring|interactive|multi-pass|submit-answer)".into(),
        ];
        Regex::new(&format!("(?i){}", forms.join("|"))).expect("a valid pattern")
    });
    let Some(path) = listing.path(name).filter(|path| path.is_file()) else { return Ok(false) };
    let file = files::split(name).1.trim_end_matches(".orig");
    let has_extension = SETTINGS_EXTENSIONS.iter().any(|end| files::has_extension(file, end));
    let is_plain = !file.contains('.') && !file.eq_ignore_ascii_case("makefile")
        || files::has_extension(file, "txt");
    if !has_extension && (!is_plain || path.metadata()?.len() > LARGEST_PLAIN) {
        return Ok(false);
    }
    let text = listing.file(name)?.text;
    let lines = Vec::from_iter(text::statements(&text).take(MOST_LINES).map(|(_, line)| line));
    let is_settings = has_extension && !written::is_json_report(text.as_bytes())
        || is_plain && are_settings(&lines);
    Ok(is_settings && lines.iter().any(|line| KEY.is_match(line)))
}

/// A statement gives its limits too, but most of its lines are neither headings nor keys.
fn are_settings(lines: &[&str]) -> bool {
    static SETTING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(\[.*\]|[\w.-]+\s*[:=].*)$").expect("a valid pattern"));
    4 * lines.iter().filter(|line| SETTING.is_match(line)).count() >= 3 * lines.len()
}

fn lies_among_tools(path: &str) -> bool {
    let mut words = files::split(path).0.split(|letter: char| !letter.is_alphabetic());
    words.any(|word| TOOL_FOLDERS.contains(&word))
}

fn is_program(listing: &Listing, name: &str) -> bool {
    Language::of(name).is_some() || listing.path(name).is_some_and(compile::is_executable)
}

/// A settings file to start from, for tests of which one is called `first_test`.
pub fn example(first_test: &str) -> String {
    format!(
        "time-limit-ms = 1000\nmemory-limit-mb = 256\n# checker = \"checker.cpp\"\n# protocol = \"testlib\"\n\
         # model = \"solution.cpp\"\n\n[[group]]\npoints = 100\ntests = [\"*\"]  # or names such as {first_test:?}"
    )
}
