//! On Windows only the wall clock limits a solution, and nothing else is measured.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Ending, Limit, Limits, TAIL, Usage};

pub fn shortcomings(_: Limits) -> Vec<String> {
    vec!["this system sets no stack, and cannot watch memory or CPU time".into()]
}

pub fn detach() -> Result<()> {
    Ok(())
}

pub fn watch(mut command: Command, stderr: Option<File>, limits: Limits) -> Result<Usage> {
    let mut log = tempfile::tempfile()?;
    let mut child = match command.stderr(stderr.unwrap_or(log.try_clone()?)).spawn() {
        Ok(child) => child,
        Err(cause) => return Ok(Usage::unmeasured(Ending::NotStarted(cause.to_string()))),
    };
    let started = Instant::now();
    let ending = loop {
        if let Some(status) = child.try_wait()? {
            break status.code().map_or(Ending::Killed(status.to_string()), Ending::Exited);
        }
        if started.elapsed() > limits.wall() {
            child.kill()?;
            child.wait()?;
            break Ending::Exceeded(Limit::Wall(limits.wall()));
        }
        thread::sleep(Duration::from_millis(1));
    };
    let mut tail = Vec::new();
    log.seek(SeekFrom::Start(log.metadata()?.len().saturating_sub(TAIL as u64)))?;
    log.take(TAIL as u64).read_to_end(&mut tail)?;
    Ok(Usage { stderr: String::from_utf8_lossy(&tail).into(), ..Usage::unmeasured(ending) })
}
