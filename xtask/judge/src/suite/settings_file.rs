//! A small file of settings or points. Its errors give its name, the line and the cause.

use anyhow::{Context, Result, anyhow};
use serde::de::DeserializeOwned;

use crate::settings::{Layer, Settings};

pub struct SettingsFile {
    /// Its path as the user knows it.
    pub shown: String,
    pub text: String,
}

impl SettingsFile {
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

    /// `FILE:LINE` for the byte at `offset`.
    pub fn place_at(&self, offset: usize) -> String {
        let line = 1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        format!("{}:{line}", self.shown)
    }

    /// `FILE:LINE: KEY` for the line that sets `key`.
    pub fn place_of(&self, key: &str) -> String {
        let sets_key = |line: &str| {
            let mut words = line.split([':', '=', '{', ',']);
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
