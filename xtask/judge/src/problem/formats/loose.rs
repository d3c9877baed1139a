//! Tests that come from no judge: pairs of files, perhaps with their points in `tests.txt`.

use anyhow::Result;

use super::coci;
use super::points_file::{self, Numbering};
use crate::problem::Suite;
use crate::problem::listing::Listing;
use crate::problem::paired::Paired;
use crate::rules::points::{Points, Scoring};
use crate::settings::{Layer, Settings};

pub fn read(listing: &Listing) -> Result<Suite> {
    let mut paired = Paired::new(listing, &listing.names());
    let list = paired.take_file(points_file::has_usual_name)?;
    let mut suite = paired.into_suite();
    let Some(file) = list else {
        suite.scoring = coci::scoring(&mut suite.cases);
        return Ok(suite);
    };
    let tests = Numbering::new(suite.cases.iter().map(|case| &*case.name).collect());
    let worths = points_file::worths(&points_file::listed(&file.shown, &file.text, &tests)?, 0.0);
    suite.scoring = Scoring::Points(Points::by_test(tests.names.into_iter().zip(worths.clone())));
    for (case, worth) in suite.cases.iter_mut().zip(worths) {
        case.worth = Some(worth);
    }
    suite.layers.push(Layer { has_points: true, ..file.gives(Settings::default()) });
    Ok(suite)
}
