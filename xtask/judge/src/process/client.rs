//! The judge's side of a supervisor: it starts one, and sends it requests.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Error, Result, bail};
use serde::de::DeserializeOwned;

use super::{Request, os, this_program};

/// Asks this thread's supervisor.
pub(super) fn ask<Reply: DeserializeOwned>(request: &Request) -> Result<Reply> {
    thread_local!(static SUPERVISOR: RefCell<Option<Supervisor>> = const { RefCell::new(None) });
    let mut supervisor = match SUPERVISOR.take() {
        Some(supervisor) => supervisor,
        None => Supervisor::start()?,
    };
    let reply = supervisor.ask(request)?;
    SUPERVISOR.set(Some(supervisor));
    reply
}

/// It ends by itself when its standard input closes.
pub(super) struct Supervisor {
    process: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl Supervisor {
    pub fn start() -> Result<Self> {
        // If a supervisor is killed, what it was watching comes to the judge, which ends it.
        os::adopt_orphans()?;
        let mut command = Command::new(this_program()?);
        command.arg("supervise").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process =
            command.spawn().context("cannot start the process that watches solutions")?;
        let requests = process.stdin.take().expect("it is piped");
        let replies = BufReader::new(process.stdout.take().expect("it is piped"));
        Ok(Self { process, requests, replies })
    }

    /// The outer error means that the supervisor is gone, and the inner one is its reply.
    pub fn ask<Reply: DeserializeOwned>(&mut self, request: &Request) -> Result<Result<Reply>> {
        let Some(reply) = self.exchange(serde_json::to_string(request)? + "\n") else {
            let status = self.process.wait()?;
            os::kill_descendants();
            bail!("the process that watches solutions ended with {status}");
        };
        Ok(serde_json::from_str::<Result<Reply, String>>(&reply)?.map_err(Error::msg))
    }

    /// The line that answers `request`, or none if the supervisor is gone.
    fn exchange(&mut self, request: String) -> Option<String> {
        self.requests.write_all(request.as_bytes()).ok()?;
        let mut reply = String::new();
        self.replies.read_line(&mut reply).ok()?;
        reply.ends_with('\n').then_some(reply)
    }

    pub fn end(mut self) -> Result<()> {
        drop(self.requests);
        self.process.wait()?;
        Ok(())
    }
}
