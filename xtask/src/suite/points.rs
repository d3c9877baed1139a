//! The one model of points. A test with points of its own is a group of one.

pub const FULL_MARKS: f64 = 100.0;

#[derive(Clone, Default)]
pub enum Scoring {
    #[default]
    PassOrFail,
    Points(Points),
}

#[derive(Clone, Debug, Default)]
pub struct Points {
    pub groups: Vec<Group>,
    /// What everyone gets.
    pub free: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Group {
    pub name: String,
    pub worth: f64,
    /// Indices into the suite's cases.
    pub cases: Vec<usize>,
}

/// What one case earned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Credit {
    /// From 0 to 1.
    Share(f64),
}

impl Credit {
    pub const NONE: Self = Self::Share(0.0);
    pub const FULL: Self = Self::Share(1.0);

    pub fn share(self) -> f64 {
        match self {
            Self::Share(share) => share,
        }
    }

    pub fn is_full(self) -> bool {
        self.share() == 1.0
    }

    fn of(self, worth: f64) -> f64 {
        match self {
            Self::Share(share) => share * worth,
        }
    }
}

impl Group {
    pub fn new(name: impl Into<String>, worth: f64, cases: Vec<usize>) -> Self {
        Self { name: name.into(), worth, cases, ..Self::default() }
    }

    /// The group of the one test with this name and index.
    pub fn of_test(name: &str, worth: f64, case: usize) -> Self {
        Self::new(format!("test {name}"), worth, vec![case])
    }

    fn earned(&self, credits: &[Credit]) -> f64 {
        let each = self.cases.iter().map(|&case| credits[case].of(self.worth));
        each.reduce(f64::min).unwrap_or(0.0)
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
        self.groups.iter().map(|group| group.earned(credits)).collect()
    }

    /// The exact mark. It is rounded only to be shown, so that three thirds make a whole.
    pub fn earned(&self, credits: &[Credit]) -> f64 {
        self.free + self.by_group(credits).iter().sum::<f64>()
    }

    pub fn most(&self) -> f64 {
        self.free + self.groups.iter().map(|group| group.worth).sum::<f64>()
    }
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
    fn a_half_goes_up_however_it_was_reached() {
        assert_eq!([round(1.005), round(1.00499), round_to(0.35 * 10.0, 0)], [1.01, 1.0, 4.0]);
    }
}
