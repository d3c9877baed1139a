//! A problem's own tests: its fixtures, and the tiers that its generator makes.

use anyhow::{Context, Result, anyhow, ensure};
use judge::{
    Argument, Case, Draw, Files, Generator, Judge, Points, Program, Reference, Scoring, Suite,
    read_fixtures,
};

use super::Problem;
use super::build::Profile;

/// The seed of the generated fixtures.
pub const FIXTURE_SEED: u64 = 1;
/// With the hand-made cases these make five groups, so any fault costs a fifth of the points.
const TIERS: u32 = 4;
/// More groups than this could not each be worth a whole point.
const WHOLE_POINTS: usize = 100;

/// A case of every shape, all of one size.
pub struct Tier {
    size: usize,
    cases: Vec<Case>,
}

impl Problem<'_> {
    /// The crate's `NAME-reference` program, which has the generator and the plain solution.
    pub fn reference_program(&self, judge: &Judge, profile: Profile) -> Result<Program> {
        let target = self.reference_target().ok_or_else(|| anyhow!(self.lacks_generator()))?;
        self.build(judge, target, profile)?.map_err(|failure| failure.into_error(&target.name))
    }

    pub fn lacks_generator(&self) -> String {
        format!(
            "{0} has no plain solution and generator; add src/plain.rs, src/generate.rs and the \
             `{0}-reference` program in Cargo.toml, as `cargo xtask new` writes them",
            self.name,
        )
    }

    /// The generated cases, the smallest first. There are none without a generator.
    pub fn generated_cases(&self, judge: &Judge) -> Result<Vec<Case>> {
        Ok(self.tiers(judge, FIXTURE_SEED)?.into_iter().flat_map(|tier| tier.cases).collect())
    }

    /// Its tests that apply to every solution, with their points.
    pub fn marking_suite(&self, judge: &Judge, seed: u64) -> Result<Suite> {
        Ok(for_marking(read_fixtures(&self.fixtures())?, self.tiers(judge, seed)?))
    }

    fn tiers(&self, judge: &Judge, seed: u64) -> Result<Vec<Tier>> {
        if self.reference_target().is_none() {
            return Ok(Vec::new());
        }
        let program = self.reference_program(judge, Profile::Judge)?;
        let generator = generator(judge, &program)?;
        let plain = plain(judge, &program)?;

        let mut sizes = tier_sizes(generator.largest.min(plain.up_to));
        if plain.up_to < generator.largest {
            sizes.push(generator.largest);
        }
        let mut tiers = Vec::new();
        for (index, &size) in sizes.iter().enumerate() {
            // The largest tier has the seed itself, and each smaller one the next.
            let seed = seed.wrapping_add((sizes.len() - 1 - index) as u64);
            let cases = judge.for_each(&generator.shapes, |shape| {
                let mut generated =
                    judge.generate(&generator, Draw { shape: Some(shape), size, seed })?;
                judge.answer(Some(&plain), &mut generated)?;
                _ = generated.folder.keep();
                Ok(generated.case)
            })?;
            tiers.push(Tier { size, cases });
        }
        Ok(tiers)
    }
}

/// The generator in a crate's reference `program`.
pub fn generator(judge: &Judge, program: &Program) -> Result<Generator> {
    let listing = ask(judge, program, "shapes")?;
    let mut lines = listing.lines();
    let largest = lines.next().context("the generator lists no shapes")?.parse()?;
    let shapes: Vec<String> = lines.map(String::from).collect();
    ensure!(
        largest > 0 && !shapes.is_empty(),
        "the generator needs a shape, and a largest size above 0"
    );
    Ok(Generator {
        program: program.clone(),
        title: "the generator".into(),
        arguments: &[Argument::Shape, Argument::Size, Argument::Seed, Argument::File],
        shapes,
        largest,
        takes_wide_seeds: true,
    })
}

/// The plain solution in a crate's reference `program`.
pub fn plain(judge: &Judge, program: &Program) -> Result<Reference> {
    Ok(Reference {
        program: Program { name: "src/plain.rs".into(), ..program.with_arguments(["plain"]) },
        title: "the plain solution (if it is just slow, set `plain_up_to`)".into(),
        files: Files::default(),
        up_to: ask(judge, program, "plain-up-to")?.trim().parse()?,
    })
}

/// What a crate's reference `program` prints for this command.
fn ask(judge: &Judge, program: &Program, command: &str) -> Result<String> {
    let printed = judge.scratch.file(b"")?;
    judge.print_into(printed.path(), &program.with_arguments([command]))?;
    Ok(fs_err::read_to_string(printed.path())?)
}

/// Round sizes that grow by a steady factor up to `largest`.
fn tier_sizes(largest: usize) -> Vec<usize> {
    if largest == 0 {
        return Vec::new();
    }
    let mut sizes = Vec::new();
    for tier in 1..TIERS {
        let size = (largest as f64).powf(f64::from(tier) / f64::from(TIERS)).round() as usize;
        sizes.push(size - size % 10_usize.pow(size.ilog10()));
    }
    sizes.push(largest);
    sizes.dedup();
    sizes
}

/// Keeps a problem's cases that apply to every solution, and shares full marks among them.
fn for_marking(mut suite: Suite, tiers: Vec<Tier>) -> Suite {
    suite.cases.retain(Case::is_legal);
    let hand_made: Vec<usize> = (0..suite.cases.len()).collect();
    let mut tier_groups = Vec::new();
    for Tier { size, cases } in tiers {
        if !cases.iter().any(Case::is_unchecked) {
            let indices = (suite.cases.len()..).take(cases.len()).collect();
            tier_groups.push((format!("size {size}"), indices));
        }
        suite.cases.extend(cases);
    }
    // Without tiers, one group of all the tests would give everything or nothing.
    let most_groups = if tier_groups.is_empty() { WHOLE_POINTS } else { 1 };
    let mut groups = Vec::new();
    for cases in hand_made.chunks(hand_made.len().div_ceil(most_groups).max(1)) {
        let name = if let [case] = cases { &suite.cases[*case].name } else { "hand-made" };
        groups.push((name.to_string(), cases.into()));
    }
    groups.extend(tier_groups);
    suite.scoring = Scoring::Points(Points::evenly(groups));
    suite
}

#[cfg(test)]
mod tests {
    use judge::CaseKind;

    use super::*;

    #[test]
    fn tiers_grow_from_small_to_full_size() {
        assert_eq!(tier_sizes(300_000), [20, 500, 10_000, 300_000]);
        assert_eq!(tier_sizes(5120), [8, 70, 600, 5120]);
        assert_eq!(tier_sizes(3), [1, 2, 3]);
        assert!(tier_sizes(0).is_empty());
    }

    #[test]
    fn only_legal_cases_with_an_answer_carry_points() {
        let case = |kind, answer: Option<&str>| Case {
            name: "a".into(),
            kind,
            answer: answer.map(Into::into),
            ..Case::default()
        };
        let groups = |tiers| {
            let cases = [CaseKind::Legal, CaseKind::Untidy, CaseKind::Legal]
                .map(|kind| case(kind, Some("")))
                .into();
            let points = for_marking(Suite::of(cases), tiers).points().unwrap().clone();
            points
                .groups
                .into_iter()
                .map(|group| (group.name, group.worth, group.cases))
                .collect::<Vec<_>>()
        };
        let tiers = vec![
            Tier { size: 5, cases: vec![case(CaseKind::Generated, Some(""))] },
            Tier { size: 9, cases: vec![case(CaseKind::Generated, None)] },
        ];
        assert_eq!(
            groups(tiers),
            [("hand-made".into(), 50.0, vec![0, 1]), ("size 5".into(), 50.0, vec![2])]
        );
        assert_eq!(groups(Vec::new()), [("a".into(), 50.0, vec![0]), ("a".into(), 50.0, vec![1])]);
    }
}
