//! Pairs inputs with their answers, by their names alone.
//!
//! There is one rule. An input has a word such as `in` somewhere in its path, and its answer has the
//! same path with a word such as `out` in that place. Any number of those words may change, as from
//! `in/1.in` to `out/1.out`. Only Polygon's `03` and `03.a` have no such word.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::compile::language::Language;
use crate::files::split;

const INPUT_WORDS: [&str; 4] = ["in", "inp", "input", "inputs"];
/// In order of preference, since `out` is often what somebody's program wrote. `a` counts only as
/// an extension.
const ANSWER_WORDS: [&str; 7] = ["ok", "ans", "sol", "out", "output", "outputs", "a"];

/// A name that leaves no doubt. Such a file is an incomplete test even if nothing like it is whole.
static SURELY_INPUT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\.(in|input)$|\.in\.\d+[a-z]{0,2}$|(^|/)(input\d+[a-z]{0,2}\.txt|\d+[a-z]{0,2})$")
        .expect("a valid pattern")
});
/// A `.out` counts only in a folder of answers: elsewhere it may be anything, such as `a.out`.
static SURELY_ANSWER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\.(ok|ans|sol|output|a)$|\.out\.\d+[a-z]{0,2}$|(^|/)(output\d+[a-z]{0,2}\.txt|out(puts?)?/[^/]*\.out)$").expect("a valid pattern")
});

/// The extensions of documents, copies and programs, which are no tests whatever they are called.
const OTHER_FILES: &str =
    "bak orig old swp tmp md tex pdf doc docx html png jpg svg zip exe o h hpp sh json yaml yml";

/// Where this judge saves the files of a failure.
pub const FAILURES: &str = "judge-failures";
/// Folders whose files only look like tests: those of macOS, Git, this judge, Kattis and Polygon.
const NO_TESTS: [&str; 10] = [
    "__macosx",
    ".git",
    FAILURES,
    "invalid_input",
    "invalid_output",
    "valid_output",
    "statements",
    "statement-sections",
    "checker-tests",
    "validator-tests",
];

pub const POINTS_FILES: [&str; 2] = ["tests.txt", "teste.txt"];
pub const PROPERTIES: &str = "grader.properties";
/// How the names of checkers and graders start, in several languages.
const TOOLS: [&str; 8] = ["check", "chk", "verif", "eval", "spj", "interact", "grader", "corrett"];

pub fn may_be_a_tool(name: &str) -> bool {
    let file = split(name).1.to_lowercase();
    Language::of(name).is_some()
        && !is_clutter(name)
        && TOOLS.iter().any(|start| file.starts_with(start))
}

/// Whether a file among loose tests may say how they are judged.
pub fn gives_settings(name: &str) -> bool {
    let name = name.to_lowercase();
    name == PROPERTIES || POINTS_FILES.contains(&&*name) || may_be_a_tool(&name)
}

/// What became of each file.
#[derive(Default)]
pub struct Pairing<'a> {
    /// Each input, and its answer if it has one.
    pub tests: Vec<(&'a str, Option<&'a str>)>,
    /// Answers without an input.
    pub orphans: Vec<&'a str>,
    pub unused: Vec<&'a str>,
    /// The inputs such as `in.txt`, whose answer may be what a program wrote when it was last run.
    pub doubtful: Vec<&'a str>,
}

/// A path, taken apart at its words for "input" and "answer".
struct Name<'a> {
    path: &'a str,
    /// The path in lower case, with a `\0` for each of those words.
    skeleton: String,
    words: Vec<&'static str>,
}

impl<'a> Name<'a> {
    fn new(path: &'a str) -> Self {
        let lowercase = path.to_lowercase();
        let mut name = Self { path, skeleton: String::new(), words: Vec::new() };
        let mut rest = &*lowercase;
        while let Some(first) = rest.chars().next() {
            let is_word = first.is_alphabetic();
            let length =
                rest.find(|next: char| next.is_alphabetic() != is_word).unwrap_or(rest.len());
            let (run, after) = rest.split_at(length);
            let is_extension = after.is_empty() && name.skeleton.ends_with('.');
            match INPUT_WORDS.iter().chain(&ANSWER_WORDS).find(|&&word| word == run) {
                Some(&word) if word != "a" || is_extension => {
                    name.skeleton.push('\0');
                    name.words.push(word);
                }
                _ => name.skeleton += run,
            }
            rest = after;
        }
        name
    }

    fn input_words(&self) -> usize {
        self.words.iter().filter(|word| INPUT_WORDS.contains(word)).count()
    }

    /// How well `other`, which has the same skeleton, serves as its answer. Less is better.
    fn fit(&self, other: &Self) -> Option<impl Ord + use<>> {
        let mut changes = Vec::new();
        for (place, (own, others)) in self.words.iter().zip(&other.words).enumerate() {
            if own != others {
                let preference = ANSWER_WORDS.iter().position(|word| word == others);
                changes.push((place, preference.filter(|_| INPUT_WORDS.contains(own))?));
            }
        }
        let &(last_place, preference) = changes.last()?;
        // Only between `a.ok` and `A.ok` does the spelling decide.
        let is_spelt_otherwise = stem(self.path) != stem(other.path);
        Some((self.words.len() - last_place, changes.len(), preference, is_spelt_otherwise))
    }

    /// What it has in common with the files of other tests: `in#.txt` for `in1.txt`, and `in/*.txt`
    /// where only the folder has the word.
    fn pattern(&self) -> String {
        let path = self.path.to_lowercase();
        let (folder, file) = split(&path);
        let has_word = split(&self.skeleton).1.contains('\0');
        let file = if has_word { file } else { file.rsplit_once('.').map_or("", |(_, end)| end) };
        let mut letters = Vec::from_iter(folder.chars().chain(file.chars()));
        for letter in letters.iter_mut().filter(|letter| letter.is_ascii_digit()) {
            *letter = '#';
        }
        letters.dedup_by(|a, b| *a == '#' && *b == '#');
        String::from_iter(letters)
    }
}

/// Sorts out `files`, which are relative paths with `/` between their parts.
pub fn pair<'a>(files: &[&'a str]) -> Pairing<'a> {
    let names =
        Vec::from_iter(files.iter().filter(|file| may_be_a_test(file)).map(|file| Name::new(file)));
    let mut pairing = Pairing::default();
    let (whole, spare_answers) = whole_tests(&names);
    let mut used = HashSet::new();
    for (input, answer) in &whole {
        used.extend([input.path, answer.path]);
        pairing.tests.push((input.path, Some(answer.path)));
        let has_number = input.path.contains(|digit: char| digit.is_ascii_digit());
        if !has_number
            && split(&input.skeleton).1.contains('\0')
            && !SURELY_INPUT.is_match(&input.path.to_lowercase())
        {
            pairing.doubtful.push(input.path);
        }
    }

    let mut lone = Vec::from_iter(names.iter().filter(|name| !used.contains(name.path)));
    lone.retain(|name| !spare_answers.contains(name.path));
    if !lone.is_empty() {
        let of_inputs =
            HashSet::<String>::from_iter(whole.iter().map(|(input, _)| input.pattern()));
        let of_answers =
            HashSet::<String>::from_iter(whole.iter().map(|(_, answer)| answer.pattern()));
        for name in lone {
            let path = name.path.to_lowercase();
            let is_like = |patterns: &HashSet<String>| {
                !name.words.is_empty() && patterns.contains(&name.pattern())
            };
            if SURELY_INPUT.is_match(&path) || is_like(&of_inputs) {
                pairing.tests.push((name.path, None));
            } else if SURELY_ANSWER.is_match(&path)
                || is_like(&of_answers) && !path.ends_with(".out")
            {
                pairing.orphans.push(name.path);
            } else {
                continue;
            }
            used.insert(name.path);
        }
    }
    pairing.tests.sort_by(|a, b| natord::compare(case_name(a.0), case_name(b.0)));
    pairing.unused.extend(files.iter().filter(|file| !used.contains(*file)));
    pairing
}

/// Each input with its answer, and then the files that were only second best as an answer.
fn whole_tests<'n, 'a>(
    names: &'n [Name<'a>],
) -> (Vec<(&'n Name<'a>, &'n Name<'a>)>, HashSet<&'a str>) {
    let mut by_skeleton: HashMap<&str, Vec<&Name>> = HashMap::new();
    for name in names {
        by_skeleton.entry(&name.skeleton).or_default().push(name);
    }
    let mut tests = Vec::new();
    let mut taken = HashSet::new();
    let mut spare = HashSet::new();
    // `in/1.in` chooses before `in/1.ok` could be taken for an input.
    let mut inputs = Vec::from_iter(names);
    inputs.sort_by_key(|name| std::cmp::Reverse(name.input_words()));
    for input in inputs {
        let is_answer = spare.contains(input.path) && !input.path.to_lowercase().ends_with(".in");
        if is_answer || taken.contains(input.path) {
            continue;
        }
        let mut answers = by_skeleton[&*input.skeleton].clone();
        answers.retain(|other| input.fit(other).is_some());
        answers.sort_by_key(|other| (taken.contains(other.path), input.fit(other)));
        if let Some(of_polygon) = by_skeleton.get(&*format!("{}.\0", input.skeleton))
            && SURELY_INPUT.is_match(split(&input.skeleton).1)
        {
            answers.extend(of_polygon.iter().filter(|other| other.words.last() == Some(&"a")));
        }
        spare.extend(answers.iter().map(|answer| answer.path));
        if let Some(&answer) = answers.first() {
            taken.insert(answer.path);
            tests.push((input, answer));
        }
    }
    (tests, spare)
}

fn may_be_a_test(file: &str) -> bool {
    let extension = split(file).1.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_other = OTHER_FILES.split(' ').any(|other| other.eq_ignore_ascii_case(extension));
    !is_other && !file.ends_with('~') && Language::of(file).is_none() && !is_clutter(file)
}

/// What a test is called: its input's path, without an extension that only says "input".
pub fn case_name(input: &str) -> &str {
    let says_input = |end: &str| end.bytes().all(|byte| byte.is_ascii_alphabetic());
    input.rsplit_once('.').filter(|(_, end)| says_input(end)).map_or(input, |(name, _)| name)
}

/// The path of the answer that an input gets: its last word for "input" becomes one for "output".
pub fn answer_name(input: &str) -> String {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)^(.*[^a-z]|)(?:inp?|in(puts?))([^a-z].*|)$").expect("a valid pattern")
    });
    if WORD.is_match(input) {
        WORD.replace(input, "${1}out$2$3").into()
    } else {
        format!("{input}.a")
    }
}

/// macOS adds a `._NAME` beside each file that it zips, and this judge keeps a list of what it made.
pub fn is_clutter(file: &str) -> bool {
    file.split('/').any(|part| {
        NO_TESTS.contains(&&*part.to_lowercase())
            || part.starts_with("._")
            || part.starts_with(".judge-")
    })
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
    fn a_made_answer_is_named_after_its_input() {
        let inputs = ["all-in.in", "input3.txt", "in/1.txt", "t.in.1", "SUM.INP", "03"];
        let answers = ["all-in.out", "output3.txt", "out/1.txt", "t.out.1", "SUM.out", "03.a"];
        assert_eq!(inputs.map(super::answer_name), answers);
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
    fn one_rule_serves_the_names_that_people_choose() {
        check("input.01 output.01 input.02 output.03", "input.01=output.01 input.02= !output.03");
        check(
            "Test01/SUM.INP Test01/SUM.OUT Test02/SUM.INP",
            "Test01/SUM=Test01/SUM.OUT Test02/SUM=",
        );
        check("in1.txt ans1.txt out1.txt in2 out2", "in1=ans1.txt in2=out2 ?out1.txt");
        check("1/input.txt 1/output.txt 1.in.txt 1.out.txt", "1.in=1.out.txt 1/input=1/output.txt");
        check("in/1.in in/1.ok out/1.out", "in/1=in/1.ok ?out/1.out");
        check("in/out_of_range.txt out/out_of_range.txt", "in/out_of_range=out/out_of_range.txt");
        check("in.in in.ok out.in out.ok", "in=in.ok out=out.ok");
        check("sol/1.in sol/1.ans", "sol/1=sol/1.ans");
        check(
            "in.cpp sol.cpp notes_in_class.txt 1.in.bak 1.out.bak in3",
            "?in.cpp ?sol.cpp ?notes_in_class.txt ?1.in.bak ?1.out.bak ?in3",
        );
        let files = ["in.txt", "out.txt", "a.in", "a.out", "in1", "out1", "in/a.txt", "out/a.txt"];
        assert_eq!(super::pair(&files).doubtful, ["in.txt"]);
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
