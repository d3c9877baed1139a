//! Enforces a [`Confinement`] on Linux: Landlock guards the files, and seccomp the rest.

use std::env::consts::ARCH;
use std::io;
use std::sync::LazyLock;

use anyhow::Result;
use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, Scope, path_beneath_rules,
};
use nix::libc;
use nix::sys::prctl;
use nix::sys::signal::Signal;
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use super::confinement::{Confinement, system_folders};

/// The calls that fail in a sealed program. `io_uring` can open sockets too, and an extended
/// attribute can hold a file's mode.
const SEALED_CALLS: &[libc::c_long] = &[
    libc::SYS_socket,
    libc::SYS_io_uring_setup,
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    // `libc` does not name these on every processor: fchmodat2, setxattrat, removexattrat and file_setattr.
    452,
    463,
    466,
    469,
];
/// The older forms of the same calls.
#[cfg(target_arch = "x86_64")]
const OLDER_CALLS: &[libc::c_long] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const OLDER_CALLS: &[libc::c_long] = &[];
/// On x86-64, a call's number with this bit set names the same call of the x32 interface.
const X32_BIT: i64 = 1 << 30;

/// There is none where the kernel has no seccomp, or `seccompiler` does not know the processor.
static FILTER: LazyLock<Option<BpfProgram>> = LazyLock::new(|| {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.find("\nSeccomp:")?;
    let numbers = SEALED_CALLS.iter().chain(OLDER_CALLS).map(|&call| call as _);
    let calls = numbers.flat_map(|call: i64| [(call, Vec::new()), (call | X32_BIT, Vec::new())]);
    let refusal = SeccompAction::Errno(libc::EPERM as u32);
    let processor = ARCH.try_into().ok()?;
    let filter = SeccompFilter::new(calls.collect(), SeccompAction::Allow, refusal, processor);
    filter.ok()?.try_into().ok()
});

/// What a solution can still do on this kernel, although its confinement forbids it.
pub fn gaps(is_sealed: bool) -> Vec<&'static str> {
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
    if is_sealed && strict().scope(Scope::Signal).is_err() {
        gaps.push("send signals to your programs (Landlock stops that from Linux 6.12)");
    }
    if is_sealed && FILTER.is_none() {
        gaps.push(
            "use the network and change a file's mode, owner or date (there is no seccomp filter)",
        );
    }
    gaps
}

/// What a child calls before it runs its program. It then dies with the supervisor, and keeps to
/// the `confinement`.
pub fn binding(
    confinement: Option<&Confinement>,
) -> Result<impl FnMut() -> io::Result<()> + use<>> {
    let mut ruleset = confinement.map(ruleset).transpose()?;
    let is_sealed = confinement.is_some_and(|confinement| confinement.is_sealed);
    let filter = if is_sealed { FILTER.as_ref() } else { None };
    Ok(move || {
        prctl::set_pdeathsig(Signal::SIGKILL)?;
        if let Some(ruleset) = ruleset.take() {
            ruleset.restrict_self().map_err(|_| io::Error::last_os_error())?;
        }
        if let Some(filter) = filter {
            seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())?;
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
    let mut ruleset = Ruleset::default().handle_access(guarded)?;
    if confinement.is_sealed {
        ruleset = ruleset.scope(Scope::Signal)?;
    }
    let mut ruleset = ruleset.create()?;
    ruleset = ruleset.add_rules(path_beneath_rules(&confinement.writable, guarded))?;
    ruleset = ruleset.add_rules(path_beneath_rules(["/dev/null"], guarded))?;
    if let Some(readable) = &confinement.readable {
        ruleset = ruleset.add_rules(path_beneath_rules(readable, reading))?;
        ruleset = ruleset.add_rules(path_beneath_rules(system_folders(), reading))?;
    }
    Ok(ruleset)
}
