//! Knows the folders that tools make, from the paths alone.

use std::collections::HashSet;

use crate::files::split;

const ALWAYS: [&str; 4] = ["__pycache__", "CMakeFiles", "node_modules", "site-packages"];
/// A Python environment may be made in the very folder that holds the sources.
const IN_AN_ENVIRONMENT: [&str; 7] = ["bin", "etc", "include", "lib", "lib64", "scripts", "share"];

pub struct ToolFolders<'a>(HashSet<&'a str>);

impl<'a> ToolFolders<'a> {
    pub fn among(paths: &[&'a str]) -> Self {
        Self(paths.iter().copied().collect())
    }

    /// The one that `path` lies in. A top folder is a pupil's, whatever it is called.
    pub fn holding<'p>(&self, path: &'p str) -> Option<&'p str> {
        path.match_indices('/')
            .skip(1)
            .map(|(slash, _)| &path[..slash])
            .find(|folder| self.is_one(folder))
    }

    fn is_one(&self, folder: &str) -> bool {
        let (parent, name) = split(folder);
        let is_beside = |file: &str| self.0.contains(&*format!("{parent}{file}"));
        ALWAYS.contains(&name)
            || name.starts_with("cmake-build-")
            || name == "target" && (is_beside("Cargo.toml") || is_beside("target/CACHEDIR.TAG"))
            || IN_AN_ENVIRONMENT.contains(&&*name.to_lowercase())
                && (is_beside("pyvenv.cfg") || is_beside("conda-meta/history"))
    }
}
