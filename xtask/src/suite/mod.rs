//! Finds tests, with their answers, points and settings.

pub mod archive;
mod layout;
pub mod points;
mod properties;
pub mod settings;

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use self::points::Points;
use self::settings::Settings;

#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub kind: Kind,
    pub input: PathBuf,
    /// Only a refused case lacks one, and a generated case too large for the plain solution.
    pub answer: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Keeps to the statement, and so applies to every solution.
    Legal,
    /// Legal too, but made from a seed.
    Generated,
    Untidy,
    Refused,
}

/// The tests that a solution is judged on.
#[derive(Default)]
pub struct Suite {
    pub cases: Vec<Case>,
    pub points: Option<Points>,
    /// What the archive asks for, and the file that does.
    pub settings: Option<(Settings, String)>,
    /// Why each test that cannot be run cannot. Every one of them fails the run.
    pub incomplete: Vec<String>,
    /// Why the tests as a whole prove nothing.
    pub fault: Option<&'static str>,
    /// What was passed over, or looks odd.
    pub notes: Vec<String>,
}

impl Case {
    pub fn is_legal(&self) -> bool {
        matches!(self.kind, Kind::Legal | Kind::Generated)
    }

    /// Whether any output passes, so that only limits and crashes are checked.
    pub fn is_unchecked(&self) -> bool {
        self.kind == Kind::Generated && self.answer.is_none()
    }

    /// Copies the case into `folder`, beside any other of its name, and returns the input's copy.
    pub fn save(&self, folder: &Path) -> Result<PathBuf> {
        fs::create_dir_all(folder)?;
        let mut stem = self.name.replace('/', "-");
        for copy in 2.. {
            let input = folder.join(format!("{stem}.in"));
            if !input.exists() || have_same_bytes(&input, &self.input)? {
                break;
            }
            stem = format!("{}-again-{copy}", self.name.replace('/', "-"));
        }
        let [input, answer] = ["in", "out"].map(|end| folder.join(format!("{stem}.{end}")));
        copy(&self.input, &input)?;
        self.answer.iter().try_for_each(|file| copy(file, &answer))?;
        Ok(input)
    }
}

/// Unlike `fs::copy`, this makes no read-only copy of a read-only test.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    let mut copy = File::create(to).with_context(|| format!("cannot write {}", to.display()))?;
    std::io::copy(&mut open(from)?, &mut copy)?;
    Ok(())
}

pub fn is_named_zip(path: &Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("zip"))
}

pub fn open(file: &Path) -> Result<File> {
    File::open(file).with_context(|| format!("cannot read {}", file.display()))
}

pub fn have_same_bytes(a: &Path, b: &Path) -> Result<bool> {
    let (mut a, mut b) = (BufReader::new(open(a)?), BufReader::new(open(b)?));
    loop {
        let (left, right) = (a.fill_buf()?, b.fill_buf()?);
        let length = left.len().min(right.len());
        if length == 0 || left[..length] != right[..length] {
            return Ok(left.is_empty() && right.is_empty());
        }
        a.consume(length);
        b.consume(length);
    }
}

/// The first few of `names`, and how many more there are.
pub fn some_of(names: &[String]) -> String {
    const SHOWN: usize = 5;
    match names.split_at_checked(SHOWN) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
