//! Under `grade`, a program touches nobody else and escapes no limit, and honest ones still work.

use std::process::Command;

use crate::isolation::{GRADE, SEVEN, class, is_confined, totals};
use crate::program;
use crate::workshop::{c_program, expect, has, is_available};

fn with_linux(body: &str) -> String {
    let headers = ["fcntl", "pthread", "sys/mman", "sys/shm", "sys/socket", "sys/stat"];
    let includes = headers.map(|header| format!("#include <{header}.h>\n")).concat();
    format!("#define _GNU_SOURCE\n{includes}{}", c_program(body))
}

#[test]
fn a_call_that_is_not_listed_fails_and_does_not_kill() {
    let workshop = class();
    let answer = workshop.path("contest/sum/1.ok");
    let refused = [
        "fork()".to_string(),
        "prlimit(getppid(), RLIMIT_STACK, 0, &limit)".into(),
        "setrlimit(RLIMIT_FSIZE, &limit)".into(),
        "setpriority(PRIO_PROCESS, getppid(), getpriority(PRIO_PROCESS, 0))".into(),
        "kill(getppid(), 0)".into(),
        "fcntl(0, F_SETOWN, getppid())".into(),
        r#"memfd_create("a", 0)"#.into(),
        "shmget(IPC_PRIVATE, 1, 0600)".into(),
        "(long)mmap(0, 1, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)".into(),
        "socketpair(AF_UNIX, SOCK_DGRAM, 0, pair)".into(),
        r#"mkdir("unlisted", 0300)"#.into(),
        "open(parent, O_RDONLY)".into(),
        format!("access({answer:?}, F_OK)"),
        format!("access({:?}, F_OK)", workshop.path("class/Ana")),
    ];
    let mut body = r#"struct rlimit limit = {9, 9}; int pair[2]; char parent[40];
        sprintf(parent, "/proc/%d/cmdline", getppid());"#
        .to_string();
    for call in refused {
        body += &format!("if ({call} != -1) return puts({call:?});\n");
    }
    workshop.write("class/Bob/sum.c", with_linux(&(body + SEVEN)));
    if is_confined(&workshop.expect(GRADE, 0, &[])) {
        assert_eq!(totals(&workshop), "Ana 100, Bob 100", "{}", workshop.read("marks/Bob.txt"));
    }
}

#[test]
fn deleted_files_count_as_output() {
    let workshop = class();
    workshop.write("contest/sum.judge.toml", "output-limit-mb = 1");
    let three_files = |keep: &str| {
        with_linux(&format!(
            r#"for (int i = 0; i < 3; i++) {{
                int file = open("x", O_RDWR | O_CREAT, 0600);
                unlink("x"); ftruncate(file, 900000); {keep}
            }} pause();"#
        ))
    };
    workshop.write("class/Bob/sum.c", three_files(""));
    let mapped = "mmap(0, 1, PROT_READ, MAP_SHARED, file, 0); close(file);";
    workshop.write("class/Dan/sum.c", three_files(mapped));
    workshop.expect(GRADE, 0, &[]);
    for pupil in ["Bob", "Dan"] {
        assert!(workshop.read(format!("marks/{pupil}.txt")).contains("1 × OLE"), "{pupil}");
    }
}

#[test]
fn threads_count_as_memory() {
    let workshop = class();
    workshop.write("contest/sum.judge.toml", "memory-limit-mb = 16");
    // Their own stacks take about 8 MB, and the kernel's take 16 MB more.
    let body = "pthread_attr_t small; pthread_attr_init(&small); pthread_t thread;
        pthread_attr_setstacksize(&small, 1 << 17);
        for (int i = 0; i < 1000; i++) pthread_create(&thread, &small, (void *(*)(void *))pause, 0);
        pause();";
    workshop.write("class/Bob/sum.c", with_linux(body));
    workshop.expect(GRADE, 0, &[]);
    assert!(workshop.read("marks/Bob.txt").contains("1 × MLE"));
}

#[test]
fn honest_programs_keep_their_marks() {
    if !has("python3") {
        return;
    }
    let workshop = class();
    let body = r#"struct rlimit endless; getrlimit(RLIMIT_STACK, &endless);
        endless.rlim_cur = endless.rlim_max;
        if (setrlimit(RLIMIT_STACK, &endless) || !tmpfile() && !fopen("own", "w")) return 1;
        system("pause"); pthread_t thread;
        pthread_create(&thread, 0, (void *(*)(void *))puts, "7"); pthread_join(thread, 0);"#;
    workshop.write("class/Bob/sum.c", with_linux(body));
    let python = "import asyncio, mmap, os, sys, threading
os.system('cls')
open('/proc/self/status').read()
async def total(): return sum(map(int, mmap.mmap(0, 0, access=mmap.ACCESS_READ).read().split()))
threading.stack_size(1 << 26)
threading.Thread(target=lambda: print(asyncio.run(total()))).start()";
    workshop.write("class/Dan/sum.py", python);
    workshop.write("class/Eva/sum.c", c_program("abort();"));
    workshop.write("class/Ion/sum.py", "import subprocess\nsubprocess.run(['echo', '7'])");
    if is_confined(&workshop.expect(GRADE, 0, &[])) {
        assert_eq!(totals(&workshop), "Ana 100, Bob 100, Dan 100, Eva 0, Ion 0");
        assert!(workshop.read("marks/Eva.txt").contains("SIGABRT"));
        assert!(workshop.read("marks/Ion.txt").contains("starts a second process"));
    }
}

#[test]
fn what_a_solution_needs_stays_inside_a_hidden_folder() {
    let workshop = class();
    workshop.write("contest/.headers/seven.h", c_program(SEVEN));
    workshop.write("contest/sum.judge.toml", r#"flags = "-I.headers""#);
    workshop.write("contest/.temporary/keep", "");
    workshop.write("class/Bob/sum.c", "#include <seven.h>");
    let mut judge = workshop.enter(program(), GRADE);
    expect(judge.env("TMPDIR", workshop.path("contest/.temporary")), 0, &[]);
    assert_eq!(totals(&workshop), "Ana 100, Bob 100");
}

#[test]
fn without_namespaces_the_run_says_so_once() {
    let workshop = class();
    let refusing = |program: &str, line: &str| {
        let script = r#"echo 0 > /proc/sys/user/max_mnt_namespaces && exec "$@""#;
        let mut unshare = Command::new("unshare");
        unshare.args(["-r", "sh", "-c", script, "sh", program]);
        workshop.enter(unshare, line)
    };
    let trial = refusing("ls", ".").output();
    if is_available("a user namespace", trial.is_ok_and(|output| output.status.success())) {
        let mut judge = refusing(env!("CARGO_BIN_EXE_judge"), GRADE);
        workshop.write("contest/keep.h", "");
        let printed = expect(
            judge.env("CPATH", workshop.path("contest")),
            0,
            &["Ana    100", "warning: solutions could read the tests"],
        );
        assert_eq!(printed.matches("mount namespaces are refused").count(), 1, "{printed}");
    }
}

#[test]
fn pascal_may_have_threads() {
    if has("fpc") {
        let workshop = class();
        let source = "uses cthreads; function f(p: pointer): ptrint; begin writeln(7); flush(output); f := 0 end;
            begin WaitForThreadTerminate(BeginThread(@f), 0) end.";
        workshop.write("class/Bob/sum.pas", source);
        workshop.expect(GRADE, 0, &["Bob    100"]);
    }
}
