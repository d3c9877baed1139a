//! How an output is found right or wrong.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use crate::compile::Supplied;
use crate::rules::compare::{Spacing, Words};
use crate::rules::protocol::{Protocol, Scale};

/// All of it comes from one source of settings.
#[derive(Clone)]
pub enum Comparison {
    Words {
        words: Words,
        /// Those of a package that compares each case in its own way, by the case's name.
        by_case: HashMap<String, Words>,
    },
    Checker {
        checker: Supplied,
        calling: Calling,
    },
    /// The checker, if there is one, reads the interactor's log.
    Interactive {
        interactor: Supplied,
        checker: Option<Supplied>,
        calling: Calling,
    },
}

/// How a checker or an interactor is called.
#[derive(Clone, Default)]
pub struct Calling {
    /// None if nobody has named it.
    pub protocol: Option<&'static Protocol>,
    pub scale: Scale,
    pub flags: CaseFlags,
    /// The CPU time that it may use, if not the usual.
    pub time: Option<Duration>,
}

/// The flags that a Kattis package gives its validator, by the name of the case.
#[derive(Clone, Default)]
pub struct CaseFlags {
    pub by_case: Arc<HashMap<String, Vec<String>>>,
    /// For a case that is none of the package's, such as a generated one.
    pub usual: Vec<String>,
}

/// The keys that each change one thing about a comparison, whichever source that comes from.
#[derive(Clone, Copy, Default)]
pub struct Adjustments {
    pub protocol: Option<&'static Protocol>,
    pub tolerance: Option<f64>,
    pub ignores_case: Option<bool>,
    pub spacing: Option<Spacing>,
}

impl CaseFlags {
    pub fn of(&self, case: &str) -> &[String] {
        self.by_case.get(case).unwrap_or(&self.usual)
    }
}

impl Calling {
    pub fn by(protocol: &'static Protocol) -> Self {
        Self { protocol: Some(protocol), ..Self::default() }
    }
}

impl Default for Comparison {
    fn default() -> Self {
        Self::by_words(Words::default())
    }
}

impl Comparison {
    pub fn by_words(words: Words) -> Self {
        Self::Words { words, by_case: HashMap::new() }
    }

    /// None if there is neither program.
    pub fn by_programs(
        checker: Option<Supplied>,
        interactor: Option<Supplied>,
        calling: Calling,
    ) -> Option<Self> {
        match interactor {
            Some(interactor) => Some(Self::Interactive { interactor, checker, calling }),
            None => Some(Self::Checker { checker: checker?, calling }),
        }
    }

    pub fn checker(&self) -> Option<&Supplied> {
        match self {
            Self::Words { .. } => None,
            Self::Checker { checker, .. } => Some(checker),
            Self::Interactive { checker, .. } => checker.as_ref(),
        }
    }

    pub fn interactor(&self) -> Option<&Supplied> {
        match self {
            Self::Interactive { interactor, .. } => Some(interactor),
            _ => None,
        }
    }

    /// None where no program decides.
    pub fn calling(&self) -> Option<&Calling> {
        match self {
            Self::Words { .. } => None,
            Self::Checker { calling, .. } | Self::Interactive { calling, .. } => Some(calling),
        }
    }

    pub fn has_program(&self) -> bool {
        self.calling().is_some()
    }

    /// What it consists of, in words.
    pub(super) fn parts(&self) -> Vec<String> {
        let mut parts = Vec::new();
        for (role, program) in [("interactor", self.interactor()), ("checker", self.checker())] {
            if let Some(program) = program {
                parts.push(format!("the {role} {}", program.name()));
            }
        }
        if parts.is_empty() {
            parts.push("comparison".into());
        }
        parts
    }
}

impl Adjustments {
    /// Whether they ask for words to be compared in place of a weaker source's checker.
    pub fn replace_a_checker(self) -> bool {
        self.tolerance.is_some() || self.ignores_case == Some(true)
    }

    /// The keys among them that say how words are compared.
    pub(super) fn keys_of_words(self) -> Vec<&'static str> {
        let mut keys = Vec::new();
        keys.extend(self.tolerance.map(|_| "tolerance"));
        keys.extend(self.ignores_case.map(|_| "ignore-case"));
        keys.extend(self.spacing.map(|_| "spacing"));
        keys
    }

    pub(super) fn over(self, weaker: Self) -> Self {
        Self {
            protocol: self.protocol.or(weaker.protocol.filter(|_| !self.replace_a_checker())),
            tolerance: self.tolerance.or(weaker.tolerance),
            ignores_case: self.ignores_case.or(weaker.ignores_case),
            spacing: self.spacing.or(weaker.spacing),
        }
    }

    pub(super) fn apply(self, mut comparison: Comparison) -> Result<Comparison> {
        match &mut comparison {
            Comparison::Words { words, by_case } => {
                if let Some(Protocol { name, .. }) = self.protocol {
                    bail!("the protocol `{name}` is named, but no checker or interactor");
                }
                for words in by_case.values_mut().chain([words]) {
                    *words = Words {
                        absolute: self.tolerance.or(words.absolute),
                        relative: self.tolerance.or(words.relative),
                        ignores_case: self.ignores_case.unwrap_or(words.ignores_case),
                        spacing: self.spacing.unwrap_or(words.spacing),
                    };
                }
            }
            Comparison::Checker { calling, .. } | Comparison::Interactive { calling, .. } => {
                ensure!(
                    self.spacing.is_none(),
                    "a checker or an interactor decides here, so `spacing` cannot count"
                );
                calling.protocol = self.protocol.or(calling.protocol);
            }
        }
        Ok(comparison)
    }
}
