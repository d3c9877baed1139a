//! The one model of points. A test with points of its own is a group of one.

use std::collections::{BTreeSet, HashSet};

use super::condition::{Condition, Evaluation};

pub const FULL_MARKS: f64 = 100.0;

#[derive(Clone, Default)]
pub enum Scoring {
    #[default]
    PassOrFail,
    Points(Points),
    /// There are points, but they cannot be computed, for this reason.
    Unknown(String),
}

#[derive(Clone, Default)]
pub struct Points {
    pub groups: Vec<Group>,
    /// What everyone gets.
    pub free: f64,
    pub rounding: Rounding,
    /// Full marks, if that is not what the groups add up to.
    pub most: Option<f64>,
    /// When its judge calls a solution accepted, if that is not just when every case is.
    pub accepted: Option<Condition>,
}

/// What a judge rounds, and to how many decimals.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Rounding {
    #[default]
    None,
    /// Halves go up.
    OfEachGroup(i32),
    /// Halves go to the even number, as in Python.
    OfTotal(i32),
}

#[derive(Clone, Default)]
pub struct Group {
    pub name: String,
    /// The name of its test, if it is one test's own group.
    pub test: Option<String>,
    pub worth: f64,
    /// Indices into the suite's cases.
    pub cases: Vec<usize>,
    /// Its own among those, if it also holds the cases of groups that it depends on.
    pub own: Option<Vec<usize>>,
    pub pooling: Pooling,
    /// Unless this holds, the group pays nothing.
    pub needs: Condition,
}

/// How a group's points follow from those that each of its cases would earn it.
#[derive(Clone, Copy, Debug, Default)]
pub enum Pooling {
    #[default]
    Lowest,
    Average,
    /// The cases after the first failure do not count, not even as zeros.
    AverageUntilFailure,
    /// Its worth times all the shares.
    Product,
}

/// What one case earned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Credit {
    /// From 0 to 1.
    Share(f64),
    /// The case is accepted, and Kattis's validator has replaced its points with these.
    Points(f64),
    /// The case is accepted, and Kattis's validator gives it this share.
    Scaled(f64),
}

impl Scoring {
    pub fn points(&self) -> Option<&Points> {
        match self {
            Self::Points(points) => Some(points),
            _ => None,
        }
    }
}

impl Credit {
    pub const NONE: Self = Self::Share(0.0);
    pub const FULL: Self = Self::Share(1.0);

    pub fn share(self) -> f64 {
        match self {
            Self::Share(share) | Self::Scaled(share) => share,
            Self::Points(_) => 1.0,
        }
    }

    pub fn is_accepted(self) -> bool {
        !matches!(self, Self::Share(share) if share < 1.0)
    }

    fn of(self, worth: f64) -> f64 {
        match self {
            Self::Share(share) | Self::Scaled(share) => share * worth,
            Self::Points(points) => points,
        }
    }
}

impl Group {
    pub fn new(name: impl Into<String>, worth: f64, cases: Vec<usize>) -> Self {
        Self { name: name.into(), worth, cases, ..Self::default() }
    }

    /// The group of the one test with this name and index.
    pub fn of_test(name: &str, worth: f64, case: usize) -> Self {
        Self { test: Some(name.into()), ..Self::new(format!("test {name}"), worth, vec![case]) }
    }

    /// The same, but paying nothing unless `condition` holds too.
    pub fn needing(self, condition: &Condition) -> Self {
        Self { needs: self.needs.and(condition), ..self }
    }

    /// The same, but paying nothing for a part of a case's points.
    pub fn all_or_nothing(self) -> Self {
        let all_pass = Condition::all_pass(&self.cases);
        self.needing(&all_pass)
    }

    pub fn own_cases(&self) -> &[usize] {
        self.own.as_ref().unwrap_or(&self.cases)
    }

    /// What it pays if its condition holds.
    fn earned(&self, credits: &[Credit]) -> f64 {
        if self.cases.is_empty() {
            return 0.0;
        }
        let own = self.cases.iter().map(|&case| credits[case]);
        match self.pooling {
            Pooling::Lowest => {
                own.map(|credit| credit.of(self.worth)).fold(f64::INFINITY, f64::min)
            }
            Pooling::Average => {
                own.map(|credit| credit.of(self.worth)).sum::<f64>() / self.cases.len() as f64
            }
            Pooling::AverageUntilFailure => {
                let passed = Vec::from_iter(own.take_while(|credit| credit.is_accepted()));
                let counted = self.cases.len().min(passed.len() + 1);
                passed.iter().map(|credit| credit.of(self.worth)).sum::<f64>() / counted as f64
                    + 0.0
            }
            Pooling::Product => self.worth * own.map(Credit::share).product::<f64>(),
        }
    }
}

impl Points {
    pub fn new(groups: Vec<Group>) -> Self {
        Self { groups, ..Self::default() }
    }

    /// A group for each test, given its name and worth.
    pub fn by_test<'a>(tests: impl IntoIterator<Item = (&'a str, f64)>) -> Self {
        let numbered = tests.into_iter().enumerate();
        Self::new(numbered.map(|(case, (name, worth))| Group::of_test(name, worth, case)).collect())
    }

    /// Full marks, in equal parts for the tests with these names.
    pub fn shared_by(tests: &[&str]) -> Self {
        let worth = FULL_MARKS / tests.len() as f64;
        Self::by_test(tests.iter().map(|&name| (name, worth)))
    }

    /// Full marks, in whole points, for these named groups of cases.
    pub fn evenly(groups: Vec<(String, Vec<usize>)>) -> Self {
        let count = groups.len() as f64;
        let up_to = |place: usize| (FULL_MARKS * place as f64 / count).floor();
        let mut points = Self::default();
        for (place, (name, cases)) in groups.into_iter().enumerate() {
            points.groups.push(Group::new(name, up_to(place + 1) - up_to(place), cases));
        }
        points
    }

    /// What each group pays, given what each case earned.
    pub fn by_group(&self, credits: &[Credit]) -> Vec<f64> {
        let mut evaluation = Evaluation::new(credits);
        let mut paid = Vec::new();
        for group in &self.groups {
            let exact = if evaluation.holds(&group.needs) { group.earned(credits) } else { 0.0 };
            paid.push(match self.rounding {
                Rounding::OfEachGroup(decimals) => round_to(exact, decimals),
                _ => exact,
            });
        }
        paid
    }

    /// The mark. Unless its judge rounds it, it is exact, so that three thirds make a whole.
    pub fn earned(&self, credits: &[Credit]) -> f64 {
        let total = self.free + self.by_group(credits).iter().sum::<f64>();
        let Rounding::OfTotal(decimals) = self.rounding else { return total };
        let scale = 10_f64.powi(decimals);
        (total * scale).round_ties_even() / scale
    }

    pub fn is_accepted(&self, credits: &[Credit]) -> bool {
        self.accepted.as_ref().is_some_and(|condition| Evaluation::new(credits).holds(condition))
    }

    /// Whether these credits earn all that can be earned.
    pub fn is_full(&self, credits: &[Credit]) -> bool {
        let perfect = self.earned(&vec![Credit::FULL; credits.len()]);
        round(self.earned(credits)) >= round(perfect.min(self.most()))
    }

    /// For each case, whether it can still change the mark. In `credits`, the cases that have not
    /// run count as full. Where `is_rescored`, a validator may give points to a case that is worth none.
    pub fn open_cases(&self, credits: &[Credit], is_rescored: bool) -> Vec<bool> {
        let mut evaluation = Evaluation::new(credits);
        let mut open = vec![false; credits.len()];
        for group in &self.groups {
            let has_zero = group.cases.iter().any(|&case| credits[case].share() == 0.0);
            let is_lost = has_zero && matches!(group.pooling, Pooling::Lowest | Pooling::Product);
            if is_lost || group.worth == 0.0 && !is_rescored || !evaluation.holds(&group.needs) {
                continue;
            }
            for &case in &group.cases {
                open[case] = true;
            }
            evaluation.mark_cases(&group.needs, &mut open);
        }
        open
    }

    /// For each subtask, the others on whose cases its points depend. There are `count` cases.
    pub fn needed_groups(&self, count: usize) -> Vec<Vec<usize>> {
        let credits = vec![Credit::FULL; count];
        let mut needed = vec![Vec::new(); self.groups.len()];
        for (index, group) in self.groups.iter().enumerate().filter(|(_, own)| own.test.is_none()) {
            let mut counts = vec![false; count];
            Evaluation::new(&credits).mark_cases(&group.needs, &mut counts);
            for &case in &group.cases {
                counts[case] = true;
            }
            let own = HashSet::<&usize>::from_iter(group.own_cases());
            for (other, cases) in self.groups.iter().map(Group::own_cases).enumerate() {
                if cases.iter().all(|&case| counts[case])
                    && !cases.iter().all(|case| own.contains(case))
                {
                    needed[index].push(other);
                }
            }
        }
        needed
    }

    pub fn most(&self) -> f64 {
        let in_groups: f64 = self.groups.iter().map(|group| group.worth).sum();
        self.most.unwrap_or(self.free + in_groups)
    }
}

/// The subtasks that the one at `index` needs in the end. `direct` has those that each one names.
pub fn all_needed_by(index: usize, direct: &[Vec<usize>]) -> BTreeSet<usize> {
    let mut needed = BTreeSet::new();
    let mut pending = direct[index].clone();
    while let Some(other) = pending.pop() {
        if needed.insert(other) {
            pending.extend(&direct[other]);
        }
    }
    needed
}

/// Points as they are shown: in hundredths.
pub fn round(points: f64) -> f64 {
    round_to(points, 2)
}

/// Halves go up, also one that binary arithmetic has left a hair short.
pub fn round_to(points: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    (points * scale + 1e-7).round() / scale
}

#[cfg(test)]
mod tests {
    use super::*;

    fn earned(points: &Points, shares: &[f64]) -> f64 {
        let credits: Vec<Credit> = shares.iter().map(|&share| Credit::Share(share)).collect();
        round(points.earned(&credits))
    }

    #[test]
    fn a_group_pays_its_worth_times_its_lowest_share() {
        let groups = [vec![0, 1], vec![2], vec![3]].map(|cases| (String::new(), cases));
        let points = Points { free: 0.125, ..Points::evenly(groups.into()) };
        assert_eq!(points.most(), 100.125);
        assert_eq!(earned(&points, &[1.0, 1.0, 1.0, 1.0]), 100.13);
        assert_eq!(earned(&points, &[0.0, 1.0, 1.0, 1.0]), 67.13);
        assert_eq!(earned(&points, &[1.0, 1.0, 1.0, 0.0]), 66.13);
        assert_eq!(earned(&points, &[0.5, 0.75, 0.0, 0.5]), 33.63);
    }

    #[test]
    fn a_package_may_have_another_rule() {
        let group =
            |pooling| Points::new(vec![Group { pooling, ..Group::new("", 60.0, vec![0, 1, 2]) }]);
        assert_eq!(earned(&group(Pooling::Average), &[0.5, 0.25, 1.0]), 35.0);
        assert_eq!(earned(&group(Pooling::Product), &[0.5, 0.25, 1.0]), 7.5);
        let whole = Points::new(vec![Group::new("", 60.0, vec![0, 1]).all_or_nothing()]);
        assert_eq!([earned(&whole, &[1.0, 0.9]), earned(&whole, &[1.0, 1.0])], [0.0, 60.0]);
        assert_eq!(whole.earned(&[Credit::Points(250.0), Credit::Points(70.0)]), 70.0);
        assert_eq!(earned(&Points::new(vec![Group::new("", 60.0, Vec::new())]), &[]), 0.0);
    }

    #[test]
    fn a_group_may_need_other_cases() {
        let either = Condition::Any([Condition::Passes(1), Condition::all_pass(&[2, 3])].into());
        let points = Points::new(vec![Group::new("", 10.0, vec![0]).needing(&either)]);
        assert_eq!(earned(&points, &[0.5, 1.0, 0.0, 0.0]), 5.0);
        assert_eq!(earned(&points, &[1.0, 0.0, 1.0, 1.0]), 10.0);
        assert_eq!(earned(&points, &[1.0, 0.5, 1.0, 0.0]), 0.0);
    }

    #[test]
    fn each_test_may_have_its_own_worth() {
        let points = Points::by_test([("a", 5.0), ("b", 20.0)]);
        assert_eq!([earned(&points, &[1.0, 0.5]), points.most()], [15.0, 25.0]);
    }

    #[test]
    fn kilonova_rounds_each_term() {
        let exact = Points::by_test([("a", 5.0), ("b", 5.0)]);
        assert_eq!(earned(&exact, &[0.5, 0.5]), 5.0);
        assert_eq!(
            earned(&Points { rounding: Rounding::OfEachGroup(0), ..exact }, &[0.5, 0.5]),
            6.0
        );
    }

    #[test]
    fn cms_rounds_the_total_with_halves_to_even() {
        let points =
            Points { rounding: Rounding::OfTotal(0), ..Points::by_test([("a", 5.0), ("b", 2.0)]) };
        assert_eq!(
            [[0.5, 0.0], [0.5, 0.5], [0.5, 0.1]].map(|shares| earned(&points, &shares)),
            [2.0, 4.0, 3.0]
        );
    }

    #[test]
    fn a_case_is_open_while_a_group_that_can_pay_holds_or_needs_it() {
        let either = Condition::Any([Condition::all_pass(&[0, 1]), Condition::Passes(4)].into());
        let points = Points::new(vec![
            Group::new("lost", 10.0, vec![0, 1, 2]),
            Group::new("open", 10.0, vec![2]).needing(&either),
            Group::new("needs the lost one", 10.0, vec![3]).needing(&Condition::Passes(0)),
            Group::new("sample", 0.0, vec![5]),
        ]);
        let mut credits = [Credit::FULL; 6];
        credits[0] = Credit::NONE;
        assert_eq!(points.open_cases(&credits, false), [false, false, true, false, true, false]);
        assert!(points.open_cases(&credits, true)[5]);
    }

    #[test]
    fn a_half_goes_up_however_it_was_reached() {
        assert_eq!([round(1.005), round(1.00499), round_to(0.35 * 10.0, 0)], [1.01, 1.0, 4.0]);
    }
}
