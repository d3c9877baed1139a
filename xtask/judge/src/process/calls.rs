//! The system calls that a pupil's program may make. Each of them acts only on the program itself,
//! or on files that Landlock guards. Any other fails, as if the kernel did not have it.

use std::collections::BTreeMap;
use std::env::consts::ARCH;

use anyhow::Result;
use nix::libc::*;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

/// Stands in the filter for the program's process ID, which is not known until it has started. No
/// real one is so large.
const OWN_ID: c_int = 0x7E57_AB1E;

#[rustfmt::skip]
const ALWAYS: &[c_long] = &[
    // Files and streams.
    SYS_openat, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2, SYS_lseek,
    SYS_read, SYS_readv, SYS_pread64, SYS_preadv, SYS_preadv2, SYS_recvfrom,
    SYS_write, SYS_writev, SYS_pwrite64, SYS_pwritev, SYS_pwritev2, SYS_sendto,
    SYS_truncate, SYS_ftruncate, SYS_fsync, SYS_fdatasync,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
    SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_unlinkat, SYS_renameat2, SYS_symlinkat,
    // Memory.
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_msync, SYS_mincore, SYS_membarrier,
    // Its start, its threads and its end.
    SYS_execve, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_futex, SYS_sched_yield,
    SYS_wait4, SYS_waitid, SYS_exit, SYS_exit_group,
    // Signals and waiting.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_restart_syscall, SYS_getitimer, SYS_setitimer,
    SYS_timer_create, SYS_timer_settime, SYS_timer_gettime, SYS_timer_delete,
    SYS_nanosleep, SYS_clock_nanosleep, SYS_ppoll, SYS_pselect6,
    SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2,
    // Questions.
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_times, SYS_getrusage, SYS_getrandom,
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    SYS_uname, SYS_sysinfo, SYS_getcpu, SYS_sched_getaffinity, SYS_getsockname,
];

/// The older forms of the same calls, and the one that sets up a thread's own variables.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const ON_THIS_PROCESSOR: &[c_long] = &[
    SYS_open, SYS_creat, SYS_dup2, SYS_pipe, SYS_stat, SYS_lstat, SYS_access, SYS_readlink,
    SYS_getdents, SYS_unlink, SYS_rmdir, SYS_rename, SYS_renameat, SYS_symlink, SYS_alarm,
    SYS_pause, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_time, SYS_getrlimit,
    SYS_arch_prctl,
];
/// `libc` does not name `renameat` here.
#[cfg(target_arch = "aarch64")]
const ON_THIS_PROCESSOR: &[c_long] = &[38];
/// Java calls `riscv_flush_icache` for each method that it compiles.
#[cfg(target_arch = "riscv64")]
const ON_THIS_PROCESSOR: &[c_long] = &[259];
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "riscv64")))]
const ON_THIS_PROCESSOR: &[c_long] = &[];

/// A call is allowed if the bits of `mask` in its argument at `place` have one of the `values`.
struct Provided {
    call: c_long,
    place: u8,
    mask: c_int,
    values: &'static [c_int],
}

const fn one_of(call: c_long, place: u8, values: &'static [c_int]) -> Provided {
    Provided { call, place, mask: !0, values }
}

const THREAD: c_int = CLONE_THREAD | CLONE_FILES;
/// Java asks so how long the vectors of an ARM processor are.
const PR_SVE_GET_VL: c_int = 51;
const OWNERS_RIGHTS: c_int = 0o700;

const PROVIDED: &[Provided] = &[
    // The flags of `clone3` are out of a filter's sight, so a C library must fall back on this.
    Provided { call: SYS_clone, place: 0, mask: THREAD, values: &[THREAD] },
    // Shared memory that is no file's could be put aside, where it would not be counted.
    Provided {
        call: SYS_mmap,
        place: 3,
        mask: MAP_SHARED | MAP_ANONYMOUS,
        values: &[0, MAP_SHARED, MAP_ANONYMOUS],
    },
    // Other advice moves memory to the swap, where it would not be counted either.
    one_of(SYS_madvise, 2, &[MADV_NORMAL, MADV_RANDOM, MADV_SEQUENTIAL, MADV_WILLNEED]),
    one_of(SYS_madvise, 2, &[MADV_DONTNEED, MADV_FREE, MADV_HUGEPAGE, MADV_NOHUGEPAGE]),
    one_of(SYS_kill, 0, &[0, OWN_ID]),
    one_of(SYS_tgkill, 0, &[OWN_ID]),
    // Java and Python's `asyncio` need such a pair, whose ends reach only each other.
    Provided { call: SYS_socketpair, place: 1, mask: 0xF, values: &[SOCK_STREAM] },
    one_of(SYS_fcntl, 1, &[F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL]),
    one_of(SYS_ioctl, 1, &[FIONREAD as _, FIONBIO as _, FIOCLEX as _, FIONCLEX as _]),
    one_of(SYS_prctl, 0, &[PR_SET_NAME, PR_GET_NAME, PR_SVE_GET_VL]),
    // The files in a folder that its owner may not read could not be counted.
    Provided { call: SYS_mkdirat, place: 2, mask: OWNERS_RIGHTS, values: &[OWNERS_RIGHTS] },
    #[cfg(target_arch = "x86_64")]
    Provided { call: SYS_mkdir, place: 1, mask: OWNERS_RIGHTS, values: &[OWNERS_RIGHTS] },
    #[cfg(target_arch = "x86_64")]
    one_of(SYS_setrlimit, 0, &UNUSED_LIMITS),
];

/// Memory is watched from outside, so a program may set these limits as it likes.
const UNUSED_LIMITS: [c_int; 3] = [RLIMIT_STACK as _, RLIMIT_AS as _, RLIMIT_DATA as _];

/// These succeed, and do nothing.
const PRETENDED: &[c_long] = &[
    // Pascal starts no thread without this, but a filter cannot tell a thread from another process.
    SYS_sched_setscheduler,
    // A copy of a file gets its mode, times and attributes. Landlock guards none of those.
    SYS_fchmod,
    SYS_fchmodat,
    #[cfg(target_arch = "x86_64")]
    SYS_chmod,
    SYS_utimensat,
    SYS_listxattr,
];

/// The kernel asks both programs, and the stricter answer holds.
#[derive(Clone)]
pub struct Filter {
    pretending: BpfProgram,
    refusing: BpfProgram,
}

impl Filter {
    /// Fails if `seccompiler` does not know the processor.
    pub fn new() -> Result<Self> {
        let bits = |place, mask: c_int, value: c_int| {
            let test = SeccompCmpOp::MaskedEq((mask as u32).into());
            SeccompCondition::new(place, SeccompCmpArgLen::Dword, test, value as u64)
        };
        let mut rules: BTreeMap<i64, Vec<SeccompRule>> = BTreeMap::new();
        for &call in ALWAYS.iter().chain(ON_THIS_PROCESSOR).chain(PRETENDED) {
            rules.insert(call as _, Vec::new());
        }
        for &Provided { call, place, mask, values } in PROVIDED {
            for &value in values {
                let rule = SeccompRule::new(vec![bits(place, mask, value)?])?;
                rules.entry(call as _).or_default().push(rule);
            }
        }
        // It may read its own limits, by giving no new one, and set those that nothing rests on.
        let mut uses = vec![SeccompCondition::new(2, SeccompCmpArgLen::Qword, SeccompCmpOp::Eq, 0)];
        uses.extend(UNUSED_LIMITS.map(|limit| bits(1, !0, limit)));
        for condition in uses {
            let rule = SeccompRule::new(vec![bits(0, !0, 0)?, condition?])?;
            rules.entry(SYS_prlimit64 as _).or_default().push(rule);
        }
        let processor = ARCH.try_into()?;
        let refusal = SeccompAction::Errno(ENOSYS as u32);
        let refusing = SeccompFilter::new(rules, refusal, SeccompAction::Allow, processor)?;
        let pretended = PRETENDED.iter().map(|&call| (call as _, Vec::new())).collect();
        let success = SeccompAction::Errno(0);
        let pretending = SeccompFilter::new(pretended, SeccompAction::Allow, success, processor)?;
        Ok(Self { pretending: pretending.try_into()?, refusing: refusing.try_into()? })
    }

    /// Binds this process for good. It allocates nothing, so a child may call it before `exec`.
    pub fn apply(&mut self) -> std::io::Result<()> {
        for instruction in &mut self.refusing {
            if instruction.k == OWN_ID as u32 {
                instruction.k = std::process::id();
            }
        }
        for program in [&self.pretending, &self.refusing] {
            seccompiler::apply_filter(program).map_err(|_| std::io::Error::last_os_error())?;
        }
        Ok(())
    }
}
