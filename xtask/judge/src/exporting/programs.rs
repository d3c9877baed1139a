//! Copies a program with its headers and modules into one flat folder, as DOMjudge wants it.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;
use regex_lite::Regex;

use super::draft::Draft;
use crate::files::text;

pub fn file_name(file: &Path) -> String {
    file.file_name().unwrap_or_default().display().to_string()
}

/// The first of the `files` is the source, which is given the name `main`.
pub fn copy(files: &[PathBuf], folder: &str, main: &str, draft: &mut Draft) -> Result<()> {
    for (index, file) in files.iter().enumerate() {
        let name = if index == 0 { main.into() } else { file_name(file) };
        let mut copy = Vec::new();
        // Bytes keep a source that is not in UTF-8 as it is.
        for line in text::with_lf(text::read(file)?).split_inclusive(|&byte| byte == b'\n') {
            match included_among(&String::from_utf8_lossy(line), files) {
                Some(header) => {
                    copy.extend(format!("#include \"{}\"\n", file_name(header)).as_bytes())
                }
                None => copy.extend(line),
            }
        }
        draft.write(&format!("{folder}/{name}"), copy)?;
    }
    Ok(())
}

/// The one of the `files` that a line of C or C++ includes, by whatever path.
fn included_among<'a>(line: &str, files: &'a [PathBuf]) -> Option<&'a PathBuf> {
    static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^\s*#\s*include\s*["<](?:\.\.?/)*([^">]+)[">]"#).expect("a valid pattern")
    });
    let path = INCLUDE.captures(line)?.get(1)?.as_str();
    files[1..].iter().find(|file| file.ends_with(path))
}
