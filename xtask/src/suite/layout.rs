//! Pairs inputs with their answers, by their names alone.

use std::collections::BTreeSet;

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

/// Folders whose files only look like tests: those of macOS, Kattis and Polygon.
const NO_TESTS: [&str; 9] = [
    "__macosx",
    ".git",
    "invalid_input",
    "invalid_output",
    "valid_output",
    "statements",
    "statement-sections",
    "checker-tests",
    "validator-tests",
];

/// What became of each file, by its index.
#[derive(Default)]
pub struct Pairing {
    /// Each input, and its answer if it has one.
    pub tests: Vec<(usize, Option<usize>)>,
    /// Answers without an input.
    pub orphans: Vec<usize>,
    pub unused: Vec<usize>,
}

/// Sorts out `files`, which are relative paths with `/` between their parts.
pub fn pair(files: &[String]) -> Pairing {
    let folded: Vec<String> = files.iter().map(|file| file.to_lowercase()).collect();
    let live = || (0..files.len()).filter(|&index| !is_clutter(&folded[index]));
    let by_name: BTreeSet<(&str, usize)> = live().map(|index| (&*folded[index], index)).collect();

    let mut pairing = Pairing::default();
    let (mut is_used, mut has_input) = (vec![false; files.len()], vec![false; files.len()]);
    for input in live() {
        let Some(names) = answer_names(&folded[input]) else { continue };
        let found = names.iter().flat_map(|name| by_name.range((&**name, 0)..(name, files.len())));
        let found = found.map(|&(_, index)| index).inspect(|&index| has_input[index] = true);
        // Where both `a.in` and `A.in` exist, each gets its own answer.
        let answer = found.min_by_key(|&index| stem(&files[index]) != stem(&files[input]));
        answer.into_iter().chain([input]).for_each(|index| is_used[index] = true);
        pairing.tests.push((input, answer));
    }
    pairing.tests.sort_by(|a, b| natord::compare(case_name(&files[a.0]), case_name(&files[b.0])));
    (pairing.orphans, pairing.unused) = (0..files.len())
        .filter(|&index| !is_used[index])
        .partition(|&index| !has_input[index] && is_answer(&folded[index]));
    pairing
}

/// What a test is called: its input's path, without an extension that only says "input".
pub fn case_name(input: &str) -> &str {
    let says_input = |end: &str| end.bytes().all(|byte| byte.is_ascii_alphabetic());
    input.rsplit_once('.').filter(|(_, end)| says_input(end)).map_or(input, |(name, _)| name)
}

/// macOS adds a `._NAME` beside each file that it zips.
pub fn is_clutter(folded: &str) -> bool {
    folded.split('/').any(|part| NO_TESTS.contains(&part) || part.starts_with("._"))
}

/// Where the answer may be, if `file` is an input.
fn answer_names(file: &str) -> Option<Vec<String>> {
    let (folder, name) = split(file);
    let ((any, number), answers) =
        LAYOUTS.iter().find_map(|(input, answers)| Some((fit(input, name)?, answers)))?;
    let (parent, last) = split(folder.trim_end_matches('/'));
    let twin = TWIN_FOLDERS.iter().filter(|(input, _)| *input == last);
    let folders = [folder.to_string()].into_iter();
    let folders = folders.chain(twin.map(|(_, answer)| format!("{parent}{answer}/")));
    let names = answers.iter().map(|answer| answer.replace('#', number).replace('*', any));
    Some(folders.flat_map(|folder| names.clone().map(move |name| folder.clone() + &name)).collect())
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

/// A path's folder, with its last `/`, and its file name.
pub fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

fn stem(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(stem, _)| stem)
}

#[cfg(test)]
mod tests {
    /// Shows a test as `NAME=ANSWER`, an orphan as `!FILE` and an unused file as `?FILE`.
    #[track_caller]
    fn check(files: &str, expected: &str) {
        let files: Vec<String> = files.split(' ').map(String::from).collect();
        let pairing = super::pair(&files);
        let tests = pairing.tests.iter().map(|&(input, answer)| {
            format!("{}={}", super::case_name(&files[input]), answer.map_or("", |at| &files[at]))
        });
        let orphans = pairing.orphans.iter().map(|&index| format!("!{}", files[index]));
        let unused = pairing.unused.iter().map(|&index| format!("?{}", files[index]));
        assert_eq!(tests.chain(orphans).chain(unused).collect::<Vec<_>>().join(" "), expected);
    }

    #[test]
    fn knows_every_layout() {
        check("10-a.in 10-a.ok 2-a.IN 2-A.Sol", "2-a=2-A.Sol 10-a=10-a.ok");
        check("1.input 1.output 2.input 2.a", "1=1.output 2=2.a");
        check("data/secret/g/x.in data/secret/g/x.ans", "data/secret/g/x=data/secret/g/x.ans");
        check("p/in/x.in p/out/x.out q/out/x.txt", "p/in/x=p/out/x.out ?q/out/x.txt");
        check("input/input0.txt output/output0.txt", "input/input0=output/output0.txt");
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
