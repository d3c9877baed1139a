//! Tries the `xtask` commands as a user would, on real compilers and real child processes.

mod archives;
mod bundle;
mod new;
mod problems;
#[cfg(target_os = "linux")]
mod verdicts;
mod workshop;
