//! Pairs inputs with their answers, by their names alone.

use std::collections::{HashMap, HashSet};

use crate::files::split;

/// The name of an input, and those of its answer in order of preference: `.out` is often what
/// somebody's program wrote. `*` stands for anything, and `#` for a number such as `3` or `3a`.
const LAYOUTS: [(&str, &[&str]); 5] = [
    ("*.in", ANSWERS),                // olympiads, infoarena, Kattis, Library Checker
    ("*.input", ANSWERS),             // Kilonova
    ("*.in.#", &["*.out.#"]),         // COCI
    ("input#.txt", &["output#.txt"]), // CMS
    ("#", &["#.a"]),                  // Polygon
];
const ANSWERS: &[&str] = &["*.ok", "*.ans", "*.sol", "*.out", "*.output", "*.a"];

/// An answer lies beside its input, or in the twin of the input's folder.
const TWIN_FOLDERS: [(&str, &str); 3] = [("in", "out"), ("input", "output"), ("inputs", "outputs")];

/// Folders whose files only look like tests: those of macOS, Git, this judge, Kattis and Polygon.
const NO_TESTS: [&str; 10] = [
    "__macosx",
    ".git",
    "judge-failures",
    "invalid_input",
    "invalid_output",
    "valid_output",
    "statements",
    "statement-sections",
    "checker-tests",
    "validator-tests",
];

/// What became of each file.
#[derive(Default)]
pub struct Pairing<'a> {
    /// Each input, and its answer if it has one.
    pub tests: Vec<(&'a str, Option<&'a str>)>,
    /// Answers without an input.
    pub orphans: Vec<&'a str>,
    pub unused: Vec<&'a str>,
}

/// Sorts out `files`, which are relative paths with `/` between their parts.
pub fn pair<'a>(files: &[&'a str]) -> Pairing<'a> {
    let mut by_lowercase: HashMap<String, Vec<&str>> = HashMap::new();
    for &file in files.iter().filter(|file| !is_clutter(file)) {
        by_lowercase.entry(file.to_lowercase()).or_default().push(file);
    }

    let text_folders = folders_with_text(by_lowercase.keys());
    let mut pairing = Pairing::default();
    let mut used = HashSet::new();
    let mut with_input = HashSet::new();
    for &input in files.iter().filter(|file| !is_clutter(file)) {
        let mut names = answer_names(&input.to_lowercase()).unwrap_or_default();
        names.extend(atcoder_twin(&input.to_lowercase(), "in", "out", &text_folders));
        if names.is_empty() {
            continue;
        }
        let found: Vec<&Vec<&str>> =
            names.iter().filter_map(|name| by_lowercase.get(name)).collect();
        with_input.extend(found.iter().copied().flatten().copied());
        // The order of the names decides. Only between `a.ok` and `A.ok` does the spelling.
        let answer = found.first().and_then(|spellings| {
            spellings.iter().copied().min_by_key(|answer| stem(answer) != stem(input))
        });
        used.insert(input);
        used.extend(answer);
        pairing.tests.push((input, answer));
    }
    pairing.tests.sort_by(|a, b| natord::compare(case_name(a.0), case_name(b.0)));

    for &file in files.iter().filter(|file| !used.contains(*file)) {
        let name = file.to_lowercase();
        let lacks_twin = atcoder_twin(&name, "out", "in", &text_folders).is_some();
        if !with_input.contains(file) && (is_answer(&name) || lacks_twin) {
            pairing.orphans.push(file);
        } else {
            pairing.unused.push(file);
        }
    }
    pairing
}

/// What a test is called: its input's path, without an extension that only says "input".
pub fn case_name(input: &str) -> &str {
    let says_input = |end: &str| end.bytes().all(|byte| byte.is_ascii_alphabetic());
    input.rsplit_once('.').filter(|(_, end)| says_input(end)).map_or(input, |(name, _)| name)
}

/// macOS adds a `._NAME` beside each file that it zips.
pub fn is_clutter(file: &str) -> bool {
    file.split('/').any(|part| NO_TESTS.contains(&&*part.to_lowercase()) || part.starts_with("._"))
}

/// Where the answer may be, in order of preference, if `file` is an input.
fn answer_names(file: &str) -> Option<Vec<String>> {
    let (folder, name) = split(file);
    let (parent, last) = split(folder.trim_end_matches('/'));
    let mut folders = vec![folder.to_string()];
    for (inputs, answers) in TWIN_FOLDERS {
        if last == inputs {
            folders.push(format!("{parent}{answers}/"));
        }
    }
    for (input, answers) in LAYOUTS {
        let Some((any, number)) = fit(input, name) else { continue };
        let mut names = Vec::new();
        for folder in &folders {
            for answer in answers {
                names.push(folder.clone() + &answer.replace('#', number).replace('*', any));
            }
        }
        return Some(names);
    }
    None
}

fn folders_with_text<'a>(files: impl Iterator<Item = &'a String>) -> HashSet<&'a str> {
    files.filter(|file| file.ends_with(".txt")).map(|file| split(file).0).collect()
}

/// AtCoder's `in/X.txt` has its answer in `out/X.txt`. This leads from one folder to the other,
/// but only if that has text files too: a `.txt` alone may be anything.
fn atcoder_twin(file: &str, from: &str, to: &str, text_folders: &HashSet<&str>) -> Option<String> {
    let (folder, name) = split(file);
    let (parent, last) = split(folder.trim_end_matches('/'));
    let twin_folder = format!("{parent}{to}/");
    let has_twin = last == from && name.ends_with(".txt") && text_folders.contains(&*twin_folder);
    (has_twin && !is_clutter(file)).then(|| twin_folder + name)
}

/// A `.out` counts only in a folder of answers: elsewhere it may be anything, such as `a.out`.
fn is_answer(file: &str) -> bool {
    let (folder, name) = split(file);
    let (_, last) = split(folder.trim_end_matches('/'));
    let is_stray = name.ends_with(".out") && TWIN_FOLDERS.iter().all(|(_, twin)| *twin != last);
    let mut patterns = LAYOUTS.iter().flat_map(|(_, answers)| *answers);
    !is_clutter(file) && !is_stray && patterns.any(|pattern| fit(pattern, name).is_some())
}

/// What `*` and `#` stand for, if `name` fits `pattern`.
fn fit<'a>(pattern: &str, name: &'a str) -> Option<(&'a str, &'a str)> {
    let (head, tail) = pattern.split_once('#').unwrap_or((pattern, ""));
    let (any, rest) = match head.strip_prefix('*') {
        Some(mark) => name.rsplit_once(mark)?,
        None => ("", name.strip_prefix(head)?),
    };
    let number = rest.strip_suffix(tail)?;
    let letters = number.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let is_number = letters.len() < number.len().min(3) && letters.chars().all(char::is_alphabetic);
    let fits = if head == pattern { number.is_empty() } else { is_number };
    fits.then_some((any, number))
}

fn stem(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(stem, _)| stem)
}

#[cfg(test)]
mod tests {
    /// Shows a test as `NAME=ANSWER`, an orphan as `!FILE` and an unused file as `?FILE`.
    #[track_caller]
    fn check(files: &str, expected: &str) {
        let pairing = super::pair(&Vec::from_iter(files.split(' ')));
        let mut shown = Vec::new();
        for (input, answer) in pairing.tests {
            shown.push(format!("{}={}", super::case_name(input), answer.unwrap_or_default()));
        }
        shown.extend(pairing.orphans.iter().map(|file| format!("!{file}")));
        shown.extend(pairing.unused.iter().map(|file| format!("?{file}")));
        assert_eq!(shown.join(" "), expected);
    }

    #[test]
    fn knows_every_layout() {
        check("10-a.in 10-a.ok 2-a.IN 2-A.Sol", "2-a=2-A.Sol 10-a=10-a.ok");
        check("1.input 1.output 2.input 2.a", "1=1.output 2=2.a");
        check("data/secret/g/x.in data/secret/g/x.ans", "data/secret/g/x=data/secret/g/x.ans");
        check("p/in/x.in p/out/x.out q/out/x.txt", "p/in/x=p/out/x.out ?q/out/x.txt");
        check("input/input0.txt output/output0.txt", "input/input0=output/output0.txt");
        check("in/a.txt in/b.txt out/a.txt out/c.txt", "in/a=out/a.txt in/b= !out/c.txt");
        check("in/notes.txt in/1.in out/1.out", "in/1=out/1.out ?in/notes.txt");
        check("v1.2/03 v1.2/03.a", "v1.2/03=v1.2/03.a");
        check(
            "t.in.3ab t.out.3ab t.dummy.in.1 t.dummy.out.1",
            "t.dummy.in.1=t.dummy.out.1 t.in.3ab=t.out.3ab",
        );
    }

    #[test]
    fn prefers_the_official_answer_and_the_same_spelling() {
        check("1.out 1.sol 1.ans 1.ok 1.in", "1=1.ok ?1.out ?1.sol ?1.ans");
        check("a.in A.in A.ok a.ok", "A=A.ok a=a.ok");
        check("test1.in TEST1.OK test1.out", "test1=TEST1.OK ?test1.out");
    }

    #[test]
    fn accounts_for_every_file() {
        check(
            "1.in 2.ok t.out.3 output4.txt out/5.out",
            "1= !2.ok !t.out.3 !output4.txt !out/5.out",
        );
        check(
            "a.out 1.in.bak 2sah 1.pdf 1.inc input.txt",
            "?a.out ?1.in.bak ?2sah ?1.pdf ?1.inc ?input.txt",
        );
        check(
            "._1.in invalid_input/1.in statements/x.01.a",
            "?._1.in ?invalid_input/1.in ?statements/x.01.a",
        );
    }
}
