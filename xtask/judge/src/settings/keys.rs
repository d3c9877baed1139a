//! The keys of a settings file, a manifest or the flags. Each is taken with an example of its value,
//! so that a mistake can be told in the user's terms.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Error, Result, anyhow, bail, ensure};
use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

use crate::files::{self, text};

pub struct Keys {
    /// The keys that nobody has taken yet.
    left: Table,
    known: Vec<&'static str>,
    from: Rc<KeysFrom>,
    /// The way down to a table within a table, such as `group.0.`.
    path: String,
}

enum KeysFrom {
    File {
        shown: String,
        /// The line of each key, by its whole path.
        lines: HashMap<String, usize>,
        /// A line that is no TOML. The file then has no keys.
        unreadable: Option<Unreadable>,
    },
    Flags,
    Manifest,
}

struct Unreadable {
    line: usize,
    text: String,
    cause: String,
}

impl Keys {
    pub fn of_file_if_there(file: &Path) -> Result<Option<Self>> {
        if !file.exists() {
            refuse_misnamed(file)?;
            return Ok(None);
        }
        Ok(Some(Self::of_text(file.display().to_string(), &text::read_string(file)?)))
    }

    pub fn of_text(shown: String, text: &str) -> Self {
        let mut lines = HashMap::new();
        if let Ok(table) = DeTable::parse(text) {
            find_lines(table.get_ref(), "", text, &mut lines);
        }
        let parsed = text.parse::<Table>();
        let unreadable = parsed.as_ref().err().map(|error| {
            let line = text::line_at(text, error.span().map_or(0, |span| span.start));
            let own = text.lines().nth(line - 1).unwrap_or_default().trim();
            Unreadable { line, text: own.into(), cause: error.message().into() }
        });
        Self::new(parsed.unwrap_or_default(), KeysFrom::File { shown, lines, unreadable })
    }

    pub fn of_flags(table: Table) -> Self {
        Self::new(table, KeysFrom::Flags)
    }

    pub fn of_manifest(table: Table) -> Self {
        Self::new(table, KeysFrom::Manifest)
    }

    fn new(left: Table, from: KeysFrom) -> Self {
        Self { left, known: Vec::new(), from: from.into(), path: String::new() }
    }

    /// The keys that are still to be taken, with their values.
    pub fn left(&self) -> &Table {
        &self.left
    }

    /// Where `key` stands, for an error. One that is missing is placed at the head of its table.
    pub fn place_of(&self, key: &str) -> String {
        match &*self.from {
            KeysFrom::File { shown, lines, .. } => {
                let line = lines.get(&format!("{}{key}", self.path)).or(lines.get(&self.path));
                format!("{shown}:{}: {key}", line.unwrap_or(&1))
            }
            KeysFrom::Flags => format!("--{key}"),
            KeysFrom::Manifest => key.into(),
        }
    }

    /// Takes the value of `key`, if it has one.
    pub fn take<T: DeserializeOwned>(
        &mut self,
        key: &'static str,
        example: &str,
    ) -> Result<Option<T>> {
        self.take_checked(key, example, Ok)
    }

    /// The same, and passes the value through `check`.
    pub fn take_checked<T: DeserializeOwned, U>(
        &mut self,
        key: &'static str,
        example: &str,
        check: impl FnOnce(T) -> Result<U>,
    ) -> Result<Option<U>> {
        self.known.push(key);
        if let Some((line, error)) = self.unreadable()
            && line.split('=').next().is_some_and(|own| own.trim() == key)
        {
            bail!("{error}\nFor example: {key} = {example}");
        }
        let Some(value) = self.left.remove(key) else { return Ok(None) };
        self.checked(key, value, &format!("{key} = {example}"), check).map(Some)
    }

    /// The same for a key that must be there.
    pub fn require<T: DeserializeOwned, U>(
        &mut self,
        key: &'static str,
        example: &str,
        check: impl FnOnce(T) -> Result<U>,
    ) -> Result<U> {
        let value = self.take_checked(key, example, check)?;
        value.ok_or_else(|| self.mistake(key, &format!("{key} = {example}"), "it is missing"))
    }

    /// Takes the table `[key]`.
    pub fn take_table(&mut self, key: &'static str) -> Result<Option<Self>> {
        let table = self
            .take(key, &format!("a table: write [{key}] on a line of its own, above its keys"))?;
        Ok(table.map(|table| self.within(table, key)))
    }

    /// Takes the tables that each start with `[[key]]`.
    pub fn take_tables(&mut self, key: &'static str) -> Result<Option<Vec<Self>>> {
        self.known.push(key);
        let Some(value) = self.left.remove(key) else { return Ok(None) };
        let example = format!("[[{key}]], on a line of its own above each one's keys");
        let tables: Vec<Table> = self.checked(key, value, &example, Ok)?;
        let mut all = Vec::new();
        for (index, table) in tables.into_iter().enumerate() {
            all.push(self.within(table, &format!("{key}.{index}")));
        }
        Ok(Some(all))
    }

    /// Takes the table `[key]`, whose own keys are the user's choice, and lets `read` have each.
    pub fn take_entries<T: DeserializeOwned>(
        &mut self,
        key: &'static str,
        example: &str,
        mut read: impl FnMut(&str, T) -> Result<()>,
    ) -> Result<()> {
        self.known.push(key);
        let Some(value) = self.left.remove(key) else { return Ok(()) };
        let whole = format!("[{key}], and on the lines below it, {example}");
        let table: Table = self.checked(key, value, &whole, Ok)?;
        let inner = self.within(Table::new(), key);
        for (name, value) in table {
            // TOML gives every line below a heading to that heading.
            ensure!(
                !self.known.contains(&&*name),
                "{}: it stands under [{key}]; move it above the first heading",
                inner.place_of(&name)
            );
            inner.checked(&name, value, example, |value| read(&name, value))?;
        }
        Ok(())
    }

    /// Fails if a key is left that nobody has asked for.
    pub fn finish(&self) -> Result<()> {
        if let Some((_, error)) = self.unreadable() {
            return Err(error);
        }
        let Some(key) = self.left.keys().next() else { return Ok(()) };
        let mut error = format!(
            "{}: there is no such key; there are {}",
            self.place_of(key),
            self.known.join(", ")
        );
        match self.path.split_once('.') {
            Some((table, "")) => {
                error += &format!("\nIf it is not meant for [{table}], move it above that.")
            }
            Some((table, _)) => {
                error += &format!(
                    "\nIf it is not meant for this [[{table}]], move it above the first one."
                )
            }
            None => {}
        }
        bail!(error)
    }

    fn within(&self, left: Table, name: &str) -> Self {
        let path = format!("{}{name}.", self.path);
        Self { left, known: Vec::new(), from: self.from.clone(), path }
    }

    fn checked<T: DeserializeOwned, U>(
        &self,
        key: &str,
        value: Value,
        example: &str,
        check: impl FnOnce(T) -> Result<U>,
    ) -> Result<U> {
        let kind = kind_of(&value);
        let Ok(value) = value.try_into() else {
            return Err(self.mistake(key, example, &format!("{kind} does not fit here")));
        };
        check(value).map_err(|cause| self.mistake(key, example, &format!("{cause:#}")))
    }

    fn mistake(&self, key: &str, example: &str, cause: &str) -> Error {
        match *self.from {
            KeysFrom::Flags => anyhow!("{}: {cause}", self.place_of(key)),
            _ => anyhow!("{}: {cause}\nFor example: {example}", self.place_of(key)),
        }
    }

    /// The line that is no TOML, and the error for it.
    fn unreadable(&self) -> Option<(&str, Error)> {
        let KeysFrom::File { shown, unreadable, .. } = &*self.from else { return None };
        let Unreadable { line, text, cause } = unreadable.as_ref()?;
        Some((text, anyhow!("{shown}:{line}: `{text}` cannot be read: {cause}")))
    }
}

/// A file such as `Sum.judge.toml` or `sum.judge.toml.txt` was meant to be the settings at `path`.
fn refuse_misnamed(path: &Path) -> Result<()> {
    let key = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        name.replace(".zip.", ".").replace(".txt", "").replace(".toml", "")
    };
    let tests_of = |settings: &Path| settings.with_extension("").with_extension("");
    let is_of_other_tests = |other: &Path| {
        tests_of(other).is_dir()
            && tests_of(path).is_dir()
            && !files::is_same(&tests_of(other), &tests_of(path))
    };
    for other in files::list(&Path::new(".").join(path).with_file_name("")).unwrap_or_default() {
        if key(&other) == key(path)
            && other.is_file()
            && other.extension().is_some()
            && !is_of_other_tests(&other)
        {
            bail!("{} is not read under that name; call it {}", other.display(), path.display());
        }
    }
    Ok(())
}

fn kind_of(value: &Value) -> &'static str {
    match value {
        Value::String(_) => "text in quotes",
        Value::Integer(_) | Value::Float(_) => "this number",
        Value::Boolean(_) => "`true` or `false`",
        Value::Datetime(_) => "a date",
        Value::Array(_) => "this list",
        Value::Table(_) => "this table",
    }
}

/// Adds the line of each key in `table`, and of each table in a list, at any depth.
fn find_lines(table: &DeTable, path: &str, text: &str, lines: &mut HashMap<String, usize>) {
    for (key, value) in table {
        let path = format!("{path}{}", key.get_ref());
        lines.insert(path.clone(), text::line_at(text, key.span().start));
        match value.get_ref() {
            DeValue::Table(inner) => find_lines(inner, &format!("{path}."), text, lines),
            DeValue::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    let Some(inner) = item.get_ref().as_table() else { continue };
                    let path = format!("{path}.{index}.");
                    lines.insert(path.clone(), text::line_at(text, item.span().start));
                    find_lines(inner, &path, text, lines);
                }
            }
            _ => {}
        }
    }
}
