//! Decides what a pupil's program sees of the file system: all but the secret paths.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{Request, Supervisor, system_folders};

/// A file system in which the secret paths are empty. It lasts as long as its [`Views`].
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub struct View {
    /// The process that has this view, and does nothing else.
    pub keeper: u32,
    /// Whether it took a user namespace to make it.
    pub has_own_users: bool,
}

/// A path that is covered, or one inside a cover that is shown again.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Layer {
    pub path: OsString,
    pub is_shown: bool,
}

#[derive(Default)]
pub struct Views(Mutex<State>);

#[derive(Default)]
struct State {
    secrets: BTreeSet<PathBuf>,
    /// Whether this system allows a view, once that has been tried.
    is_possible: Option<bool>,
    /// A class mostly needs just one.
    made: HashMap<Vec<Layer>, (Supervisor, View)>,
}

impl Views {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().expect("no thread panics while it holds this")
    }

    /// Leaves `path` out of the views that are asked for from now on, if it exists.
    pub fn hide(&self, path: &Path) {
        self.state().secrets.extend(path.canonicalize());
    }

    /// A view in which all that is `needed` stays, even inside a secret folder. There is none if
    /// nothing is secret, or if this system allows none.
    pub fn showing(&self, needed: &[PathBuf]) -> Result<Option<View>> {
        let needed = needed.iter().cloned().chain(system_folders());
        let needed = BTreeSet::from_iter(needed.flat_map(|path| path.canonicalize()));
        let layers = layers(&self.state().secrets, &needed);
        if layers.is_empty() || !self.are_possible() {
            return Ok(None);
        }
        let mut state = self.state();
        if !state.made.contains_key(&layers) {
            let made = make(layers.clone()).context("cannot hide the tests from solutions")?;
            state.made.insert(layers.clone(), made);
        }
        Ok(Some(state.made[&layers].1))
    }

    pub fn are_possible(&self) -> bool {
        *self.state().is_possible.get_or_insert_with(|| {
            let trial = Layer { path: "/proc".into(), is_shown: false };
            make(vec![trial]).is_ok_and(|(keeper, _)| keeper.end().is_ok())
        })
    }
}

fn make(layers: Vec<Layer>) -> Result<(Supervisor, View)> {
    let mut keeper = Supervisor::start()?;
    match keeper.ask(&Request::Cover(layers))? {
        Ok(view) => Ok((keeper, view)),
        Err(refusal) => keeper.end().and(Err(refusal)),
    }
}

/// The fewest layers that hide the `secrets` and show what is `needed`, the outer ones first. Of
/// the paths above a file, the nearest decides.
fn layers(secrets: &BTreeSet<PathBuf>, needed: &BTreeSet<PathBuf>) -> Vec<Layer> {
    let mut wishes = BTreeMap::from_iter(secrets.iter().map(|path| (path, false)));
    wishes.extend(needed.iter().map(|path| (path, true)));
    let mut layers: Vec<Layer> = Vec::new();
    for (path, is_shown) in wishes {
        let nearest = layers.iter().rfind(|outer| path.starts_with(&outer.path));
        if is_shown != nearest.is_none_or(|outer| outer.is_shown) {
            layers.push(Layer { path: path.into(), is_shown });
        }
    }
    layers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_path_decides_what_is_seen() {
        let set = |paths: &str| paths.split(' ').map(PathBuf::from).collect();
        let secrets = set("/a /a/class /a/sdk/tests /usr/tests /headers");
        let found = layers(&secrets, &set("/usr /a/sdk /a/sdk/lib /headers"));
        let expected =
            [("/a", false), ("/a/sdk", true), ("/a/sdk/tests", false), ("/usr/tests", false)];
        assert_eq!(found, expected.map(|(path, is_shown)| Layer { path: path.into(), is_shown }));
    }
}
