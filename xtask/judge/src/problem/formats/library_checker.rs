//! A problem of Library Checker: `info.toml`, after its tests have been generated.

use std::path::PathBuf;

use anyhow::Result;
use serde::Deserialize;

use super::{are_unmade, not_generated, own_solution};
use crate::compile::Supplied;
use crate::problem::listing::Listing;
use crate::problem::{CaseKind, OwnSolution, Suite};
use crate::process::MB;
use crate::rules::protocol::TESTLIB;
use crate::settings::{self, Calling, Comparison, Io, Settings};

/// Those that are read, and then those that only name the problem or make its tests.
const KEYS: &str = "timelimit checker tests solutions  title forum params verifier";

#[derive(Deserialize)]
struct Info {
    timelimit: Option<f64>,
    checker: Option<String>,
    tests: Vec<Tests>,
    #[serde(default)]
    solutions: Vec<Solution>,
}

/// So many tests from the generator or the file with this name.
#[derive(Deserialize)]
struct Tests {
    name: String,
    number: u16,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Solution {
    name: String,
    expect: Option<Verdict>,
    /// An older way to say that it must fail somehow.
    wrong: bool,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
    /// It is a function, to link with a grader.
    function: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Verdict {
    Wa,
    Re,
    Tle,
}

pub fn read(package: &Listing) -> Result<Suite> {
    let file = package.file("info.toml")?;
    let info: Info = file.toml()?;

    let mut suite = Suite::default();
    for Tests { name, number } in &info.tests {
        let stem = name.rsplit_once('.').map_or(&**name, |(stem, _)| stem);
        for index in 0..*number {
            let input = format!("in/{stem}_{index:02}.in");
            let answer = format!("out/{stem}_{index:02}.out");
            suite.cases.push(package.case(&input, Some(&answer), CaseKind::Legal));
        }
    }
    if are_unmade(&suite.cases, true) {
        let advice = format!("run Library Checker's `generate.py -p {}`", package.folder_name());
        return Err(not_generated(package, &advice));
    }
    let table: toml::Table = file.toml()?;
    suite.notes.extend(file.unknown_keys(table.keys().map(String::as_str), KEYS));
    let comparison = Comparison::Checker {
        checker: package.program(info.checker.as_deref().unwrap_or("checker.cpp")),
        calling: Calling::by(TESTLIB),
    };
    suite.layers.push(file.gives(Settings {
        time: file.check("timelimit", info.timelimit, settings::time_limit_in_seconds)?,
        io: Some(Io::STREAMS),
        comparison: Some(comparison),
        ..Settings::default()
    }));
    suite.usual_limits.memory = Some(2048 * MB);
    suite.header_folders.extend(common_folder(package));
    suite.build.include.extend(common_folder(package));
    if package.has("sol/correct.cpp") {
        suite.solutions.push(own_solution(package.program("sol/correct.cpp"), "accepted"));
    }
    suite.solutions.extend(info.solutions.iter().map(|solution| solution.read(package)));
    Ok(suite)
}

/// The repository keeps `testlib.h` in its top folder's `common`.
fn common_folder(package: &Listing) -> Option<PathBuf> {
    let info = package.path("info.toml")?.canonicalize().ok()?;
    let mut folders = info.ancestors().map(|folder| folder.join("common"));
    folders.find(|folder| folder.join("testlib.h").is_file())
}

impl Solution {
    fn read(&self, package: &Listing) -> OwnSolution {
        let mut source = package.program(&format!("sol/{}", self.name));
        if self.function {
            source = Supplied::unusable(source.name(), "it is a function, which needs a grader");
        }
        let mut words = vec![if self.wrong { "rejected" } else { "accepted" }];
        for (is_allowed, verdict) in [
            (self.allow_wa, Verdict::Wa),
            (self.allow_re, Verdict::Re),
            (self.allow_tle, Verdict::Tle),
        ] {
            if is_allowed {
                words.push(verdict.words());
            }
        }
        own_solution(source, self.expect.map_or(&words.join("-or-"), |verdict| verdict.words()))
    }
}

impl Verdict {
    fn words(self) -> &'static str {
        match self {
            Self::Wa => "wrong-answer",
            Self::Re => "run-time-error",
            Self::Tle => "time-limit-exceeded",
        }
    }
}
