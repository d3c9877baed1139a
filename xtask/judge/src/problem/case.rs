//! One test.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::files;
use crate::settings::{Invocation, Recipe};

#[derive(Clone, Default)]
pub struct Case {
    pub name: String,
    pub kind: CaseKind,
    /// Whether its package says that the statement shows it.
    pub is_marked_as_sample: bool,
    pub input: PathBuf,
    /// A copy of the input as plain text, if it was saved in another way.
    pub cleaned_input: Option<PathBuf>,
    pub answer: Option<PathBuf>,
    /// The program that wrote the answer, if one did.
    pub answered_by: Option<String>,
    /// Its own points, if it has any, for a checker that speaks in points.
    pub worth: Option<f64>,
    /// How it is made, if that is known.
    pub recipe: Option<Arc<Recipe>>,
    /// Those that the settings name for it.
    pub validators: Vec<Arc<Invocation>>,
    /// Whether its own judge would not run it once an earlier failure has made it pointless.
    pub may_go_unrun: bool,
    /// Why it cannot be run. It then counts as failed, so that nine of ten never looks like all.
    pub defect: Option<Defect>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum CaseKind {
    /// Keeps to the statement, and so applies to every solution.
    #[default]
    Legal,
    /// Legal too, but made from a seed. If it is too large for the plain solution it has no answer.
    Generated,
    Untidy,
    /// Must be refused, and so has no answer.
    Refused,
}

/// Each holds a sentence that names the file.
#[derive(Clone)]
pub enum Defect {
    NoAnswer(String),
    Broken(String),
}

impl Case {
    pub fn is_legal(&self) -> bool {
        matches!(self.kind, CaseKind::Legal | CaseKind::Generated)
    }

    /// Whether its name leaves no doubt, so that pupils may be given it.
    pub fn is_named_as_sample(&self) -> bool {
        let name = self.name.to_lowercase();
        let mut parts = name.rsplit('/');
        let file = parts.next().unwrap_or_default();
        let folder = parts.next().unwrap_or_default().trim_end_matches('s');
        ["sample", "example"].iter().any(|word| file.starts_with(word) || folder == *word)
    }

    pub fn looks_like_a_sample(&self) -> bool {
        let name = self.name.to_lowercase();
        self.is_marked_as_sample || name.contains("example") || name.contains("sample")
    }

    /// Those of the settings, and those of its package that can run here.
    pub fn usable_validators(&self) -> impl Iterator<Item = &Invocation> {
        let packaged = self.recipe.iter().flat_map(|recipe| &recipe.validators);
        let usable = packaged.filter(|call| call.program.source().is_ok());
        self.validators.iter().map(|call| &**call).chain(usable)
    }

    /// The number in its name, if there is one.
    pub fn number(&self) -> Option<u64> {
        super::formats::points_file::number_in(&self.name)
    }

    /// The input that a solution gets.
    pub fn text_input(&self) -> &Path {
        self.cleaned_input.as_ref().unwrap_or(&self.input)
    }

    /// Its name as part of a file's name.
    pub fn file_stem(&self) -> String {
        files::storable(&self.name.replace('/', "-"))
    }

    /// Whether any output passes, so that only limits and crashes are checked.
    pub fn is_unchecked(&self) -> bool {
        self.kind == CaseKind::Generated && self.answer.is_none()
    }
}
