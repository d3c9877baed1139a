//! The folders `attachments` and `submissions` of a Kilonova download.

use anyhow::{Result, anyhow, bail};
use serde::Deserialize;

use crate::compile::language::Language;
use crate::compile::{Source, Supplied};
use crate::files;
use crate::problem::OwnSolution;
use crate::problem::formats::cannot_run;
use crate::problem::formats::points_file::amount;
use crate::problem::listing::Listing;
use crate::rules::expectation::Expectation;
use crate::rules::protocol::{KILONOVA, KILONOVA_LEGACY, KILONOVA_TESTLIB};
use crate::settings::{Calling, Comparison};

/// What `NAME.att_props` says of an attachment.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Attachment {
    /// Whether it takes part in judging.
    exec: bool,
}

pub fn checker(download: &Listing, notes: &mut Vec<String>) -> Result<Option<Comparison>> {
    if download.has("attachments/.output_only") {
        return Err(cannot_run(&download.show("attachments/.output_only"), "output only"));
    }
    let mut found = None;
    for name in download.children("attachments/") {
        let is_header = files::has_extension(name, "h") || files::has_extension(name, "hpp");
        let (stem, extension) = files::split(name).1.rsplit_once('.').unwrap_or_default();
        let is_checker = matches!(stem, "checker" | "checker_legacy") && extension != "att_props";
        if !is_checker && (stem.starts_with('_') || !is_header && Language::of(name).is_none()) {
            continue;
        }
        if !attachment(download, name)?.exec {
            if is_checker {
                notes.push(format!(
                    "{} is not marked `exec`, so it is not used",
                    download.show(name)
                ));
            }
            continue;
        }
        if !is_checker {
            return Err(cannot_run(&download.show(name), "a grader to link with"));
        }
        let source = download.program(name);
        let protocol = match stem {
            "checker_legacy" => KILONOVA_LEGACY,
            _ if source.source().is_ok_and(|own| own.text().contains("registerTestlibCmd")) => {
                KILONOVA_TESTLIB
            }
            _ => KILONOVA,
        };
        let comparison = Comparison::Checker { checker: source, calling: Calling::by(protocol) };
        if found.replace(comparison).is_some() {
            bail!("{} holds two checkers; keep one", download.show("attachments"));
        }
    }
    Ok(found)
}

fn attachment(download: &Listing, name: &str) -> Result<Attachment> {
    let Some(file) = download.optional_file(&format!("{name}.att_props"))? else {
        return Ok(Attachment::default());
    };
    serde_json::from_str(&file.text)
        .map_err(|error| anyhow!("{}:{}: {error}", file.shown, error.line()))
}

/// Its name, `ID-SCOREp.EXTENSION`, gives its real score.
pub fn submission(download: &Listing, name: &str) -> OwnSolution {
    let score = || {
        let (stem, _) = files::split(name).1.rsplit_once("p.")?;
        amount(stem.split_once('-')?.1).ok()
    };
    let program = match score() {
        // Kilonova gives a source in Java the extension of what it builds.
        Some(_) if files::has_extension(name, "jar") => match download.program(name) {
            Supplied::Source(source) => {
                Source { language: Language::of("a.java"), ..*source }.into()
            }
            unusable => unusable,
        },
        Some(_) => download.program(name),
        None => Supplied::unusable(download.show(name), "its name gives no score"),
    };
    OwnSolution::new(program, score().map(Expectation::scored).unwrap_or_default())
}
