//! Fills in the placeholders of a language's commands.

use std::collections::HashMap;
use std::ffi::OsString;

/// What each placeholder stands for: any number of values.
#[derive(Clone, Default)]
pub struct Values(HashMap<&'static str, Vec<OsString>>);

impl Values {
    pub fn set(
        &mut self,
        name: &'static str,
        values: impl IntoIterator<Item = impl Into<OsString>>,
    ) {
        self.0.insert(name, values.into_iter().map(Into::into).collect());
    }

    /// The words of `template`. One with a placeholder is repeated for each of its values.
    pub fn fill(&self, template: &str) -> Vec<OsString> {
        let mut words = Vec::new();
        for word in template.split_whitespace() {
            let found =
                self.0.iter().find_map(|(name, values)| Some((word.split_once(name)?, values)));
            let Some(((before, after), values)) = found else {
                words.push(word.into());
                continue;
            };
            for value in values {
                let mut word = OsString::from(before);
                word.push(value);
                word.push(after);
                words.push(word);
            }
        }
        words
    }
}
