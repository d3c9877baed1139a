//! Knows the settings of other judges, which this one does not read. To mark their tests as loose
//! ones would invent the limits and the points.

use anyhow::Result;
use regex_lite::Regex;

use super::layout;
use super::listing::Listing;

/// The end of a file's path, its judge, and the keys of which one shows that it is that judge's.
const FOREIGN: [(&str, &str, &str); 10] = [
    ("init.yml", "DMOJ", "test_cases|archive"),
    ("config.yml", "sinol", r"scores|time_limits?|memory_limits?|sinol_\w+|timeLimit"),
    (
        "config.yaml",
        "Hydro",
        r"checker_type|checker|interactor|subtasks|cases|time|memory|filename|score",
    ),
    ("problem.json", "TPS", "time_limit|memory_limit"),
    ("subtasks.json", "TPS", "subtasks"),
    ("gen/cases.gen", "task-maker", ""),
    ("task.toml", "task-maker", "time_limit|memory_limit"),
    ("problem.conf", "UOJ", "n_tests|use_builtin_judger"),
    ("data.yml", "SYZOJ", "subtasks|inputFile"),
    ("settings.cfg", "Themis", ""),
];

/// The same for the formats that are read, where the tests are not in their usual place.
const MISPLACED: [(&str, &str, &str); 5] = [
    ("problem.yaml", "Kattis", "limits|type|validation|validator_flags"),
    ("domjudge-problem.ini", "DOMjudge", r"timelimit|special_\w+"),
    ("problem.xml", "Polygon", "<judging"),
    ("task.yaml", "CMS", "time_limit|timeout|n_input"),
    ("info.toml", "Library Checker", "timelimit"),
];

/// Each such file, in words. `is_package` says whether the tests are read as one of the known formats.
pub fn unread_files(listing: &Listing, is_package: bool) -> Result<Vec<String>> {
    let misplaced = if is_package { &[][..] } else { &MISPLACED };
    let mut unread = Vec::new();
    for name in listing.names() {
        let path = format!("/{}", name.to_lowercase());
        for (end, judge, keys) in FOREIGN.iter().chain(misplaced) {
            if !path.strip_suffix(end).is_some_and(|folder| folder.ends_with('/'))
                || layout::is_clutter(name)
            {
                continue;
            }
            let key =
                Regex::new(&format!(r#"(?m)(^|[{{,>])\s*["']?({keys})["']?\s*([:=>]|\s[\w"])"#))?;
            if keys.is_empty() || key.is_match(&listing.file(name)?.text) {
                unread.push(format!("{}, with settings of {judge},", listing.show(name)));
            }
        }
    }
    Ok(unread)
}

/// A settings file to start from, for tests of which one is called `first_test`.
pub fn example(first_test: &str) -> String {
    format!(
        "time-limit-ms = 1000\nmemory-limit-mb = 256\n# checker = \"checker.cpp\"\n# protocol = \"testlib\"\n\
         # model = \"solution.cpp\"\n\n[[group]]\npoints = 100\ntests = [\"*\"]  # or names such as {first_test:?}"
    )
}
