//! The one table of checker protocols: how a checker is called, and what its reply means.

use anyhow::{Result, bail};

use crate::suite::points::Credit;

pub struct Protocol {
    pub name: &'static str,
    pub arguments: &'static [Argument],
    /// An error means that the checker has failed.
    pub decide: fn(&Reply) -> Result<Decision>,
}

/// What a checker is told on its command line.
#[derive(Clone, Copy, PartialEq)]
pub enum Argument {
    Input,
    Output,
    Answer,
}

/// All that a checker gave back.
#[derive(Default)]
pub struct Reply {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
    /// Whether it printed its language's report of a crash.
    pub has_crashed: bool,
}

#[derive(Debug, PartialEq)]
pub struct Decision {
    pub credit: Credit,
    pub message: String,
}

use Argument::{Answer, Input, Output};

/// The first is the default.
pub static PROTOCOLS: [Protocol; 1] =
    [Protocol { name: "testlib", arguments: &[Input, Output, Answer], decide: testlib }];

pub const KATTIS_RIGHT: i32 = 42;
pub const KATTIS_WRONG: i32 = 43;

/// The names, for help texts and messages.
pub fn list() -> String {
    PROTOCOLS.each_ref().map(|protocol| protocol.name).join(", ")
}

fn testlib(reply: &Reply) -> Result<Decision> {
    let mut message = format!("{}{}", reply.stderr, reply.stdout);
    let credit = match reply.status {
        0 => Credit::FULL,
        1 | 2 if !reply.has_crashed => Credit::NONE,
        7 if !reply.has_crashed => {
            message += " (partial points count as WA)";
            Credit::NONE
        }
        status => bail!("failed with status {status}"),
    };
    Ok(Decision { credit, message })
}
