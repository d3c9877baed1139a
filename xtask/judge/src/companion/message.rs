//! What the extension says of one problem, and the settings that follow from it.

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;

use crate::files::escaped;
use crate::process::MB;
use crate::settings::{self, Files};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    pub name: String,
    url: Option<String>,
    interactive: Option<bool>,
    /// In ms and MB.
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    input: Option<Stream>,
    output: Option<Stream>,
    tests: Vec<Sample>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    r#type: String,
    file_name: Option<String>,
}

#[derive(Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

/// What is taken from a message for the settings file.
#[derive(Default)]
pub struct Taken {
    lines: String,
    /// The same in words, and then why anything was left out.
    pub facts: Vec<String>,
    pub doubts: Vec<String>,
}

impl Message {
    pub fn parse(body: &[u8]) -> Result<Self> {
        serde_json::from_slice(body).context("it is no problem of Competitive Companion")
    }

    pub fn is_interactive(&self) -> bool {
        self.interactive == Some(true)
    }

    /// The samples of an interactive problem are two halves of a dialogue, and no tests.
    pub fn samples(&self) -> &[Sample] {
        if self.is_interactive() { &[] } else { &self.tests }
    }

    /// The first line of its settings file, by which it is known when it comes again.
    pub fn heading(&self) -> String {
        let url = self.url.as_deref().unwrap_or_default();
        format!("# {} <{}>", escaped(self.name.trim()), escaped(url))
    }

    /// That of the problem that is saved under this `name`.
    pub fn settings_text(&self, taken: &Taken, name: &str) -> String {
        let mut text = format!("{}\n{}", self.heading(), taken.lines);
        if self.is_interactive() {
            text += &format!("interactor = \"{name}-interactor.py\"\n");
        }
        text
    }

    pub fn settings(&self) -> Taken {
        let mut taken = Taken::default();
        match self.time_limit.context("there is none").and_then(settings::time_limit) {
            Ok(time) => {
                taken.add("time-limit-ms", time.as_millis() as u64, "ms");
                // A site's limit is for every language.
                taken.lines += "slow-language-factor = 1\n";
            }
            Err(cause) => taken.doubts.push(format!("its time limit is not saved: {cause}")),
        }
        match self.memory_limit.context("there is none").and_then(settings::size_limit) {
            Ok(bytes) => taken.add("memory-limit-mb", bytes.div_ceil(MB), "MB"),
            Err(cause) => taken.doubts.push(format!("its memory limit is not saved: {cause}")),
        }
        match self.files() {
            Ok(Files { input, output }) => {
                for (key, verb, name) in
                    [("input-file", "reads", input), ("output-file", "writes", output)]
                {
                    let Some(name) = name else { continue };
                    taken.facts.push(format!("{verb} {name}"));
                    // A name that has passed the check holds nothing that TOML would read.
                    taken.lines += &format!("{key} = \"{name}\"\n");
                }
            }
            Err(cause) => {
                taken.doubts.push(format!("it will use the standard streams, since {cause}"))
            }
        }
        taken
    }

    fn files(&self) -> Result<Files> {
        let name = |stream: &Option<Stream>| match stream {
            Some(Stream { r#type, file_name }) if r#type == "file" => {
                settings::file_name(file_name.as_deref().unwrap_or_default()).map(Some)
            }
            Some(Stream { r#type, .. }) if r#type == "regex" => {
                Err(anyhow!("its input is a download with no fixed name"))
            }
            _ => Ok(None),
        };
        let files = Files { input: name(&self.input)?, output: name(&self.output)? };
        ensure!(
            files.input.is_none() || files.input != files.output,
            "its two files have one name"
        );
        Ok(files)
    }
}

impl Taken {
    fn add(&mut self, key: &str, number: u64, unit: &str) {
        self.lines += &format!("{key} = {number}\n");
        self.facts.push(format!("{number} {unit}"));
    }
}
