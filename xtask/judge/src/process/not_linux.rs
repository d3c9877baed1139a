//! Stands in for `linux.rs` on macOS, where running processes seem asleep and empty.

use std::time::Duration;

use anyhow::Result;
use nix::unistd::Pid;

#[derive(Default)]
pub struct Measurement {
    pub cpu: Duration,
    pub memory: u64,
    pub wants_processor: bool,
}

pub fn can_watch() -> bool {
    false
}

pub fn adopt_orphans() -> Result<()> {
    Ok(())
}

pub fn measure(_spared: Option<Pid>) -> Measurement {
    Measurement::default()
}

pub fn kill_descendants(_spared: Option<Pid>) -> Option<Vec<Pid>> {
    Some(Vec::new())
}

pub fn deleted_bytes(_process: Pid, _own: &super::OwnFiles, _largest_file: u64) -> u64 {
    0
}

pub fn waits_for_no_stream(_leader: Pid) -> bool {
    false
}
