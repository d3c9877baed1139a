//! Measures and ends a program's processes on Windows.
#![allow(unsafe_code)]

use std::env;
use std::ffi::OsString;
use std::io;
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::os::windows::io::{AsRawHandle, RawHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command};
use std::ptr::null_mut;
use std::sync::OnceLock;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::Storage::FileSystem::GetShortPathNameW;
use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::Pipes::PeekNamedPipe;
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{CREATE_SUSPENDED, GetCurrentProcess, GetProcessTimes};

use super::job::Job;
use super::limits::Used;
use super::log::Log;
use super::{Ending, Launch, Limits, OwnFiles, Usage};

/// The statuses with which Windows ends a program that crashes.
const CRASHES: [(u32, &str); 9] = [
    (0xC000_0005, "an access violation, which is a bad index or pointer"),
    (0xC000_001D, "an illegal instruction"),
    (0xC000_0094, "a division by zero"),
    (0xC000_0095, "an overflow in a division"),
    (0xC000_00FD, "a stack overflow"),
    (0xC000_0135, "a missing DLL"),
    (0xC000_0139, "a DLL of the wrong version"),
    (0xC000_0374, "a damaged heap"),
    (0xC000_0409, "an abort, or an overrun on the stack"),
];

// `ResumeThread` needs the handle of the first thread, which `Child` does not give.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: RawHandle) -> i32;
}

pub fn shortcomings(_limits: Limits) -> Vec<String> {
    Vec::new()
}

/// Where programs are looked for. Code::Blocks does not put its compiler on the `PATH`.
pub fn search_path() -> OsString {
    let mut path = env::var_os("PATH").unwrap_or_default();
    for programs in ["ProgramFiles", "ProgramFiles(x86)"].into_iter().filter_map(env::var_os) {
        path.push(";");
        path.push(short_name(programs));
        path.push(r"\CodeBlocks\MinGW\bin");
    }
    path
}

/// Some builds of GCC cannot link if their own path has a space in it.
fn short_name(path: OsString) -> OsString {
    let long = Vec::from_iter(path.encode_wide().chain([0]));
    let mut short = [0; 260];
    // SAFETY: `long` ends in a zero, and `short` has the length given.
    let length =
        unsafe { GetShortPathNameW(long.as_ptr(), short.as_mut_ptr(), short.len() as u32) };
    short.get(..length as usize).filter(|name| !name.is_empty()).map_or(path, OsString::from_wide)
}

/// Whether all who could write to this pipe have closed it.
pub fn is_closed(pipe: &io::PipeReader) -> Result<bool> {
    // SAFETY: the handle is open, and a null pointer asks for nothing.
    let is_open = unsafe {
        PeekNamedPipe(pipe.as_raw_handle(), null_mut(), 0, null_mut(), null_mut(), null_mut())
    };
    Ok(is_open == 0)
}

/// Makes this process a supervisor, which leaves Ctrl-C to the judge.
pub fn detach() -> Result<()> {
    // SAFETY: it takes no pointer.
    unsafe { SetConsoleCtrlHandler(None, 1) };
    adopt_orphans()
}

/// From now on, all that this process starts ends with it, and opens no dialog when it crashes.
pub fn adopt_orphans() -> Result<()> {
    static OWN_JOB: OnceLock<io::Result<Job>> = OnceLock::new();
    // SAFETY: neither call takes a pointer.
    let this_process = || unsafe {
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
        GetCurrentProcess()
    };
    let job = OWN_JOB.get_or_init(|| Job::around(this_process()));
    job.as_ref().map_err(|cause| anyhow::anyhow!("cannot make a job object: {cause}"))?;
    Ok(())
}

/// A supervisor's job has done that by the time that it is gone.
pub fn kill_descendants() {}

pub fn pause(_programs: &mut [&mut Running]) -> Result<()> {
    thread::sleep(Duration::from_millis(1));
    Ok(())
}

pub struct Running {
    /// Its first process and the job that holds them all, or why it did not start.
    started: Result<(Child, Job), String>,
    limits: Limits,
    own_files: Option<OwnFiles>,
    stdout: Option<PathBuf>,
    stderr: Option<JoinHandle<io::Result<Log>>>,
    /// When it started, unless it may wait for its user.
    clock: Option<Instant>,
    used: Used,
}

impl Running {
    /// Windows has no limit on the size of a file, so that of `stdout` is watched.
    pub fn start(mut command: Command, launch: &Launch, stdout: Option<&Path>) -> Result<Self> {
        let mut stderr = None;
        // It must not start a process of its own before it is in its job.
        let started = match command.creation_flags(CREATE_SUSPENDED).spawn() {
            Ok(mut child) => {
                let job = Job::around(child.as_raw_handle()).context("cannot make a job object")?;
                // SAFETY: the handle is open.
                let status = unsafe { NtResumeProcess(child.as_raw_handle()) };
                ensure!(status >= 0, "cannot let a program start: status {status:#x}");
                let log = Log::new(launch.stderr_file.clone());
                stderr = child.stderr.take().map(|pipe| thread::spawn(|| read_to_end(pipe, log)));
                Ok((child, job))
            }
            Err(cause) => Err(cause.to_string()),
        };
        Ok(Self {
            started,
            limits: launch.limits,
            own_files: launch.own_files.clone(),
            stdout: stdout.map(Into::into),
            stderr,
            clock: (!launch.may_wait).then(Instant::now),
            used: Used::default(),
        })
    }

    /// How it has ended, or the limit that it has passed. This does not wait.
    pub fn ending(&mut self, _partner: Option<&Self>) -> Result<Option<Ending>> {
        let status = match &mut self.started {
            Ok((child, _)) => child.try_wait()?,
            Err(cause) => return Ok(Some(Ending::NotStarted(cause.clone()))),
        };
        self.measure();
        let Some(status) = status else {
            return Ok(self.limits.passed_by(self.used).map(Ending::Exceeded));
        };
        let code = status.code().unwrap_or_default();
        let crash = CRASHES.iter().find(|(known, _)| *known == code as u32);
        Ok(Some(crash.map_or(Ending::Exited(code), |(_, words)| Ending::Killed(words.to_string()))))
    }

    /// A reading that fails leaves the last one standing.
    fn measure(&mut self) {
        let Ok((child, job)) = &self.started else { return };
        let process = child.as_raw_handle();
        let [mut created, mut ended, mut kernel, mut user] = [FILETIME::default(); 4];
        let mut memory = PROCESS_MEMORY_COUNTERS::default();
        // SAFETY: the handle is open, and each call writes only to the places given.
        unsafe {
            GetProcessTimes(process, &mut created, &mut ended, &mut kernel, &mut user);
            K32GetProcessMemoryInfo(process, &mut memory, size_of_val(&memory) as u32);
        }
        let ticks =
            |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
        let ticks = (ticks(kernel) + ticks(user)).max(job.cpu_ticks());
        let cpu = self.used.cpu.max(Duration::from_nanos(100 * ticks));
        let printed =
            self.stdout.as_ref().and_then(|file| file.metadata().ok()).map_or(0, |file| file.len());
        self.used = Used {
            cpu,
            asleep: self.clock.map_or(Duration::ZERO, |start| start.elapsed().saturating_sub(cpu)),
            memory: self.used.memory.max(memory.PeakWorkingSetSize as u64),
            output: printed.max(self.own_files.as_ref().map_or(0, OwnFiles::bytes)),
        };
    }

    /// Kills what is left of it, and gives its final figures.
    pub fn finish(self, ending: Ending, _partner: Option<&Self>) -> Result<Usage> {
        if let Ok((mut child, job)) = self.started {
            drop(job);
            child.wait()?;
        }
        let log = self
            .stderr
            .map(|reader| reader.join().expect("the reader does not panic"))
            .transpose()?;
        Ok(Usage::of(ending, self.used, self.limits, log.map(|log| log.end()).unwrap_or_default()))
    }
}

fn read_to_end(mut pipe: ChildStderr, mut log: Log) -> io::Result<Log> {
    io::copy(&mut pipe, &mut log)?;
    Ok(log)
}
