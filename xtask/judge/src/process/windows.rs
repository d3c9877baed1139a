//! On Windows only the wall clock limits a program, and nothing else is measured.

use std::fs::File;
use std::io::{Read, Seek};
use std::process::{Child, Command};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::log::Log;
use super::{Ending, Launch, Limit, Limits, Usage};

pub fn shortcomings(_limits: Limits) -> Vec<String> {
    vec!["this system sets no stack, and cannot watch memory or CPU time".into()]
}

/// Whether all who could write to this pipe have closed it.
pub fn is_closed(_pipe: &std::io::PipeReader) -> Result<bool> {
    Ok(false)
}

pub fn detach() -> Result<()> {
    Ok(())
}

pub fn adopt_orphans() -> Result<()> {
    Ok(())
}

pub fn kill_descendants() {}

pub fn pause(_programs: &mut [&mut Running]) -> Result<()> {
    thread::sleep(Duration::from_millis(1));
    Ok(())
}

pub struct Running {
    /// Its process, or why that did not start.
    child: Result<Child, String>,
    stderr: File,
    log: Log,
    started: Instant,
    wall: Duration,
}

impl Running {
    pub fn start(mut command: Command, launch: &Launch) -> Result<Self> {
        let stderr = tempfile::tempfile()?;
        if !launch.is_tool && !launch.is_attached {
            command.stderr(stderr.try_clone()?);
        }
        let child = command.spawn().map_err(|cause| cause.to_string());
        let log = Log::new(launch.stderr_file.clone());
        let wall = if launch.may_wait { Duration::MAX } else { launch.limits.wall() };
        Ok(Self { child, stderr, log, started: Instant::now(), wall })
    }

    pub fn ending(&mut self, _partner: Option<&Self>) -> Result<Option<Ending>> {
        let child = match &mut self.child {
            Ok(child) => child,
            Err(cause) => return Ok(Some(Ending::NotStarted(cause.clone()))),
        };
        if let Some(status) = child.try_wait()? {
            let ending = status.code().map_or(Ending::Killed(status.to_string()), Ending::Exited);
            return Ok(Some(ending));
        }
        let is_overdue = self.started.elapsed() > self.wall;
        Ok(is_overdue.then_some(Ending::Exceeded(Limit::Wall(self.wall))))
    }

    pub fn finish(mut self, ending: Ending, _partner: Option<&Self>) -> Result<Usage> {
        if let Ok(child) = &mut self.child {
            child.kill()?;
            child.wait()?;
        }
        self.stderr.rewind()?;
        let mut piece = [0; 16 << 10];
        while let length @ 1.. = self.stderr.read(&mut piece)? {
            self.log.add(&piece[..length])?;
        }
        let stderr = self.log.end();
        Ok(Usage { ending, cpu: Duration::ZERO, memory: 0, stderr })
    }
}
