//! One of a package's small files of settings or points. Its errors give its name, the line and the cause.

use anyhow::{Context, Result, anyhow};
use serde::de::DeserializeOwned;
use serde_yaml_ng::{Mapping, Value};

use crate::files::text;
use crate::settings::{Layer, Settings};

pub struct PackageFile {
    /// Its path as the user knows it.
    pub shown: String,
    pub text: String,
}

impl PackageFile {
    pub fn yaml<T: DeserializeOwned>(&self) -> Result<T> {
        serde_yaml_ng::from_str(&self.text).map_err(|error| {
            let line = error.location().map_or(1, |place| place.line());
            anyhow!("{}:{line}: {error}", self.shown)
        })
    }

    pub fn toml<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            anyhow!("{}: {}", self.place_at(offset), error.message())
        })
    }

    /// A note for each of the `keys` that is not among the `known` ones, which are parted by spaces.
    pub fn unknown_keys<'a>(
        &self,
        keys: impl IntoIterator<Item = &'a str>,
        known: &str,
    ) -> Vec<String> {
        let unknown =
            keys.into_iter().filter(|key| !known.split_whitespace().any(|own| own == *key));
        unknown.map(|key| format!("`{key}` in {} is not read", self.shown)).collect()
    }

    /// The same for the map at the end of a `path` of keys in a YAML file.
    pub fn unknown_yaml_keys(&self, path: &[&str], known: &str) -> Result<Vec<String>> {
        let top: Value = self.yaml()?;
        let map = path.iter().fold(&top, |map, key| &map[key]).as_mapping();
        Ok(self
            .unknown_keys(map.into_iter().flat_map(Mapping::keys).filter_map(Value::as_str), known))
    }

    /// `FILE:LINE` for the byte at `offset`.
    pub fn place_at(&self, offset: usize) -> String {
        format!("{}:{}", self.shown, text::line_at(&self.text, offset))
    }

    /// `FILE:LINE: KEY` for the line that sets `key`.
    pub fn place_of(&self, key: &str) -> String {
        let sets_key = |line: &str| {
            let mut words = line.split([':', '=', '{', ',', '[', ']']);
            !line.trim_start().starts_with('#') && words.any(|word| word.trim() == key)
        };
        let line = 1 + self.text.lines().position(sets_key).unwrap_or(0);
        format!("{}:{line}: {key}", self.shown)
    }

    /// Passes the `value` of `key`, if it has one, through `check`.
    pub fn check<T, U>(
        &self,
        key: &str,
        value: Option<T>,
        check: impl FnOnce(T) -> Result<U>,
    ) -> Result<Option<U>> {
        value.map(check).transpose().with_context(|| self.place_of(key))
    }

    pub fn gives(&self, settings: Settings) -> Layer {
        Layer { file: self.shown.clone(), settings, has_points: false }
    }
}
