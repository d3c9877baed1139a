//! Enforces a [`Confinement`] on Linux: Landlock guards the files, seccomp the rest, and a mount
//! namespace hides what is secret.

use std::ffi::CString;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::sync::LazyLock;

use anyhow::Result;
use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, path_beneath_rules,
};
use nix::fcntl::{OFlag, open};
use nix::sys::prctl;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::Signal;
use nix::sys::stat::Mode;
use nix::unistd::chdir;

use super::Launch;
use super::calls::Filter;
use super::confinement::{Confinement, system_folders};
use super::namespace::Entrance;
pub use super::namespace::cover;

/// Pipes and sockets hold memory that is not counted, so a pupil's program gets few. This is also
/// what isolate allows.
const MOST_OPEN_FILES: u64 = 64;

/// There is none where the kernel has no seccomp, or `seccompiler` does not know the processor.
static FILTER: LazyLock<Option<Filter>> = LazyLock::new(|| {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.find("\nSeccomp:")?;
    Filter::new().ok()
});

/// What a solution can still do on this kernel, although its confinement forbids it.
pub fn gaps(is_sealed: bool, can_hide: bool) -> Vec<&'static str> {
    let strict = || Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let has_files = |abi| strict().handle_access(AccessFs::from_all(abi)).is_ok();
    let mut gaps = Vec::new();
    if !has_files(ABI::V1) {
        gaps.push(if is_sealed {
            "read and write wherever you can (there is no Landlock)"
        } else {
            "write wherever you can (there is no Landlock)"
        });
    } else if !has_files(ABI::V3) {
        gaps.push("truncate your files (Landlock stops that from Linux 6.2)");
    }
    if is_sealed && FILTER.is_none() {
        gaps.push("start processes and make any system call (there is no seccomp filter)");
    }
    if is_sealed && !can_hide {
        gaps.push("learn the size of an answer's file (mount namespaces are refused)");
    }
    gaps
}

/// What a child calls before it runs its program. It then dies with the supervisor, and keeps to
/// its confinement.
pub fn binding(launch: &Launch) -> Result<impl FnMut() -> io::Result<()> + use<>> {
    let confinement = launch.confinement.as_ref();
    let entrance = confinement.and_then(|own| own.view).map(Entrance::to).transpose()?;
    let folder = CString::new(launch.folder.as_bytes())?;
    let mut ruleset = confinement.map(ruleset).transpose()?;
    let guards_reading = confinement.is_some_and(|own| own.readable.is_some());
    let is_sealed = confinement.is_some_and(|own| own.is_sealed);
    let mut filter = if is_sealed { FILTER.clone() } else { None };
    Ok(move || {
        if let Some(entrance) = &entrance {
            entrance.enter()?;
            // Entering has put it into the top folder.
            chdir(folder.as_c_str())?;
        }
        prctl::set_pdeathsig(Signal::SIGKILL)?;
        if let Some(mut ruleset) = ruleset.take() {
            // Only now does this path lead to the child's own folder.
            if guards_reading && let Ok(own) = open(c"/proc/self", OFlag::O_PATH, Mode::empty()) {
                let rule = PathBeneath::new(own, AccessFs::from_read(ABI::V3));
                ruleset = ruleset.add_rule(rule).map_err(|_| io::Error::last_os_error())?;
            }
            ruleset.restrict_self().map_err(|_| io::Error::last_os_error())?;
        }
        if let Some(filter) = &mut filter {
            let most = getrlimit(Resource::RLIMIT_NOFILE)?.1.min(MOST_OPEN_FILES as _);
            setrlimit(Resource::RLIMIT_NOFILE, most, most)?;
            filter.apply()?;
        }
        Ok(())
    })
}

/// An older kernel enforces the part of this that it knows.
fn ruleset(confinement: &Confinement) -> Result<RulesetCreated> {
    let reading = AccessFs::from_read(ABI::V3);
    let mut guarded = AccessFs::from_write(ABI::V3);
    if confinement.readable.is_some() {
        guarded |= reading;
    }
    // A process that runs a file which it may not read can no longer be watched.
    let in_own_folders = guarded & !AccessFs::Execute;
    let mut ruleset = Ruleset::default().handle_access(guarded)?.create()?;
    ruleset = ruleset.add_rules(path_beneath_rules(&confinement.writable, in_own_folders))?;
    ruleset = ruleset.add_rules(path_beneath_rules(["/dev/null"], guarded))?;
    if let Some(readable) = &confinement.readable {
        ruleset = ruleset.add_rules(path_beneath_rules(readable, reading))?;
        ruleset = ruleset.add_rules(path_beneath_rules(system_folders(), reading))?;
    }
    Ok(ruleset)
}
