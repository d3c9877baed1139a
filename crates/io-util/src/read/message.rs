//! Positions in the input, and what is said about them.

use std::fmt::{self, Display};
use std::io;

/// The outcome of reading.
pub type Result<T> = std::result::Result<T, Error>;

/// Why there is no answer.
#[derive(Debug)]
pub enum Error {
    /// The input breaks a rule.
    Refused(Message),
    /// The input could not be read.
    Unreadable(io::Error),
}

/// A remark about one place in the input. It displays as `LINE:COLUMN: TEXT`.
#[derive(Debug)]
pub struct Message {
    /// The place.
    pub at: Position,
    /// The remark.
    pub text: String,
}

/// A place in the input. It displays as `LINE:COLUMN`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The line, counted from 1.
    pub line: usize,
    /// The column in characters, counted from 1.
    pub column: usize,
}

impl Position {
    /// Where every input starts.
    pub const START: Self = Self { line: 1, column: 1 };

    /// The place that lies `columns` further along the line.
    pub fn right(self, columns: usize) -> Self {
        Self { column: self.column + columns, ..self }
    }

    /// Refuses the input at this place.
    #[cold]
    pub fn error(self, text: impl Display) -> Error {
        Error::Refused(Message { at: self, text: text.to_string() })
    }
}

impl Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

impl Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.at, self.text)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Refused(message) => message.fmt(f),
            Self::Unreadable(cause) => cause.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

/// Puts input in backticks for a message, shortened and with invisible characters escaped.
///
/// ```
/// assert_eq!(io_util::quote("\"ș\"\t"), r#"`"ș"\t`"#);
/// ```
pub fn quote(text: &str) -> String {
    let mut characters = text.chars();
    let mut shown = String::new();
    for character in characters.by_ref().take(24) {
        if character.is_ascii_graphic() {
            shown.push(character);
        } else {
            shown.extend(character.escape_debug());
        }
    }
    let rest = if characters.next().is_some() { "..." } else { "" };
    format!("`{shown}{rest}`")
}
