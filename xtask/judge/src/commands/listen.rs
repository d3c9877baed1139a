//! `listen`: saves the problems that the browser extension Competitive Companion sends.

use std::path::Path;

use anyhow::Result;

use super::Console;
use crate::companion::{self, Server};
use crate::report::summary::Summary;

#[derive(clap::Args)]
pub struct Args {
    /// The port to listen on [default: the first free one of those that the extension posts to]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

pub fn run(args: &Args, console: &Console) -> Result<Summary> {
    let server = Server::start(args.port)?;
    console.say(&format!("listening on port {}; Ctrl-C ends it", server.port()?));
    server.serve(|body| match body.and_then(|body| companion::save(&body, Path::new("."))) {
        Ok(lines) => {
            console.say(&lines.join("\n"));
            true
        }
        Err(cause) => {
            console.warn(&format!("a message is not saved: {cause:#}"));
            false
        }
    });
    Ok(Summary::default())
}
