//! What a whole command comes to: the count that ends a run, and whether it succeeded.

use std::fmt::{self, Display};

use crate::pipeline::Judgement;
use crate::rules::Verdict;

#[derive(Default)]
pub struct Summary {
    passed: usize,
    failed: usize,
    skipped: usize,
    /// What failed besides the solutions' cases.
    pub faults: Vec<String>,
}

impl Summary {
    /// The count of one solution's cases.
    pub fn of(judgement: &Judgement) -> Self {
        let mut summary = Self::default();
        summary.add_cases(judgement);
        summary
    }

    pub fn add_cases(&mut self, judgement: &Judgement) {
        let passed = judgement.count(Verdict::Accepted);
        let skipped = judgement.skipped();
        self.passed += passed;
        self.skipped += skipped;
        self.failed += judgement.outcomes.len() - passed - skipped;
    }

    /// A package's own solution counts once, and passes if it does what the package expects.
    pub fn add_solution(&mut self, is_as_expected: bool) {
        if is_as_expected {
            self.passed += 1;
        } else {
            self.failed += 1;
        }
    }

    /// Whether nothing has passed, and nothing has failed.
    pub fn is_empty(&self) -> bool {
        self.passed == 0 && self.is_success()
    }

    pub fn is_success(&self) -> bool {
        self.failed == 0 && self.faults.is_empty()
    }
}

impl Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // Most faults are those of failed cases, and must not count twice.
        let failed = if self.failed == 0 { self.faults.len() } else { self.failed };
        write!(f, "{} passed, {failed} failed", self.passed)?;
        if self.skipped > 0 {
            write!(f, ", {} skipped", self.skipped)?;
        }
        Ok(())
    }
}
