//! The one table of languages: how each is built and run, and what its tools say.

use std::path::Path;

use super::BuildRules;
use super::dialect::{self, C_IN_CAPITALS, Dialect, NAMED_STANDARDS};
use crate::rules::home::PascalMode;

/// In a command, a word with a placeholder stands once for each of the placeholder's values.
///
/// | placeholder | value |
/// | --- | --- |
/// | `{source}`, `{beside}` | the files to compile, and the folder that they came from |
/// | `{graded}` | the solution, where the file to compile is a grader's |
/// | `{own-folder}` | the folder that the solution came from, even where it has a grader |
/// | `{tool}` | the original source, if it is one of the problem's own programs |
/// | `{dir}`, `{out}` | a fresh folder, and the program in it |
/// | `{flags}` | those of the dialect, and then `usual`, `sanitize` or `dynamic` |
/// | `{include}`, `{stand-ins}` | more folders with headers, and one that is searched last |
/// | `{macros}`, `{own-flags}` | those of the problem's judge, and the flags that its user adds |
/// | `{property}` | what the problem's judge sets for Java, in place of a macro |
/// | `{class}`, `{helpers}` | Java's main class, and where it finds the other classes |
/// | `{mb}`, `{stack}`, `{young}` | the limits of a run, and Java's room for new objects, in MB |
#[derive(Debug)]
pub struct Language {
    pub name: &'static str,
    /// The first is the usual one.
    pub extensions: &'static [&'static str],
    /// What Kattis calls it.
    pub kattis_code: &'static str,
    pub compiler: &'static str,
    /// The environment variable that names another compiler.
    pub compiler_variable: Option<&'static str>,
    pub compile: &'static str,
    /// With this flag the compiler only lists the files that it reads, in `{out}`.
    pub listing: Option<&'static str>,
    /// Whether its compiler links all the sources that it is given.
    pub links_sources: bool,
    pub sign_of_a_program: SignOfAProgram,
    /// Whether PyPy can run it.
    pub has_pypy: bool,
    /// They are tried in turn until the source compiles.
    pub dialects: &'static [Dialect],
    /// Flags without `--sanitize`, and with it.
    pub usual: &'static str,
    pub sanitize: Option<&'static str>,
    /// In place of the usual flags where static linking may break a program, as with threads.
    pub dynamic: Option<&'static str>,
    /// The header that takes most of the time to compile, and so is compiled only once.
    pub heavy_header: Option<&'static str>,
    /// Whether the compiler refuses bytes that are not UTF-8, even in a comment.
    pub needs_utf8: bool,
    /// Whether a file must be named after the class in it.
    pub has_classes: bool,
    /// A program that does nothing. If it fails, the fault is the compiler's.
    pub trivial: &'static str,
    pub run: &'static str,
    pub run_variable: Option<(&'static str, &'static str)>,
    /// Whether it gets more time where the problem's judge allows that.
    pub is_slow: bool,
    /// Whether it is compiled to machine code, by its compiler or by its runtime.
    pub is_compiled: bool,
    /// Roughly what its runtime takes of the memory limit, in MB.
    pub runtime_mb: u64,
    pub phrases: Phrases,
    pub installation: Installation,
}

/// What tells a whole program from a part of one.
#[derive(Debug)]
pub enum SignOfAProgram {
    HasMain,
    ReadsInput,
    IsNoUnit,
}

/// How to find all that a confined compiler and its programs must read.
#[derive(Debug)]
pub struct Installation {
    /// With these arguments the compiler prints paths in its installation, one on each line.
    pub ask: &'static [&'static str],
    /// The compiler behind any launcher, where `{located}` is the first of those paths.
    pub real_compiler: &'static str,
    /// The other programs that are needed from the `PATH`.
    pub others: &'static [&'static str],
    pub settings_in_home: Option<&'static str>,
}

const LINKED: Installation =
    Installation { ask: &[], real_compiler: "", others: &["as", "ld"], settings_in_home: None };

/// What must be recognised in the output of a language's compiler and programs.
#[derive(Debug)]
pub struct Phrases {
    /// The system lacks a library that the `usual` flags need.
    pub no_static_library: Option<&'static str>,
    /// Starts a line when a program crashes with a status that a checker uses for a wrong answer.
    pub crash: Option<&'static str>,
    /// Stands in the first line of a long crash report, which goes on with a list of calls.
    pub crash_report: Option<&'static str>,
    /// The runtime has a heap as large as the limit, and that is full.
    pub out_of_memory: Option<&'static str>,
}

const NO_PHRASES: Phrases =
    Phrases { no_static_library: None, crash: None, crash_report: None, out_of_memory: None };

const NATIVE: Language = Language {
    name: "",
    extensions: &[],
    compiler: "",
    compiler_variable: None,
    compile: "",
    kattis_code: "",
    listing: None,
    links_sources: false,
    sign_of_a_program: SignOfAProgram::HasMain,
    has_pypy: false,
    dialects: &[Dialect::new("")],
    usual: "",
    sanitize: None,
    dynamic: None,
    heavy_header: None,
    needs_utf8: false,
    has_classes: false,
    trivial: "",
    run: "{out}",
    run_variable: None,
    is_slow: false,
    is_compiled: true,
    runtime_mb: 0,
    phrases: NO_PHRASES,
    installation: LINKED,
};

const GNU: Language = Language {
    compile: "-O2 -Wall -D{macros} -iquote {beside} -I{include} -idirafter {stand-ins} {flags} {source} {own-flags} -lm -o {out}",
    listing: Some("-M"),
    links_sources: true,
    installation: Installation { ask: &["-print-libgcc-file-name"], ..LINKED },
    usual: if cfg!(target_os = "macos") { "" } else { "-s -static" },
    sanitize: Some(
        "-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS",
    ),
    dynamic: if cfg!(windows) { None } else { Some("-pthread") },
    trivial: "#include <stdio.h>\nint main(void) { return 0; }",
    // A leak is no fault in a contest.
    run_variable: Some(("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1")),
    phrases: Phrases {
        no_static_library: Some("cannot find -l"),
        crash_report: Some("ERROR: AddressSanitizer"),
        ..NO_PHRASES
    },
    ..NATIVE
};

pub static LANGUAGES: [Language; 6] = [
    Language {
        name: "C",
        kattis_code: "c",
        extensions: &["c"],
        compiler: "gcc",
        compiler_variable: Some("CC"),
        dialects: dialect::OF_C,
        ..GNU
    },
    Language {
        name: "C++",
        kattis_code: "cpp",
        extensions: &["cpp", "cc", "cxx", "c++", "C", "cpp11", "cpp14", "cpp17", "cpp20", "cpp23"],
        compiler: "g++",
        compiler_variable: Some("CXX"),
        dialects: dialect::OF_CPP,
        heavy_header: Some("bits/stdc++.h"),
        trivial: "#include <cstdio>\nint main() {}",
        ..GNU
    },
    Language {
        name: "Rust",
        kattis_code: "rust",
        listing: Some("--emit=dep-info"),
        extensions: &["rs"],
        compiler: "rustc",
        // The crate is named here because a file's name, such as `ana 2.rs`, may not do.
        compile: "--edition=2021 --crate-name=solution -O --cfg={macros} {flags} {source} -o {out}",
        usual: "-Cstrip=symbols",
        sanitize: Some("-Coverflow-checks"),
        needs_utf8: true,
        trivial: "fn main() {}",
        installation: Installation {
            ask: &["--print", "sysroot"],
            real_compiler: "{located}/bin/rustc",
            others: &["cc", "ld"],
            ..LINKED
        },
        ..NATIVE
    },
    Language {
        name: "Python",
        kattis_code: "python3",
        sign_of_a_program: SignOfAProgram::ReadsInput,
        has_pypy: true,
        extensions: &["py", "py3"],
        compiler: if cfg!(windows) { "python" } else { "python3" },
        compiler_variable: Some("PYTHON"),
        compile: "-I -c {compile.py} source={source} beside={beside} dir={dir} graded={graded} own={own-folder} tool={tool}",
        run: "{interpreter} -s -B -Xutf8 {dir}/solution.pyc",
        run_variable: Some(("PYTHONPATH", "{dir}")),
        is_slow: true,
        is_compiled: false,
        runtime_mb: 10,
        installation: Installation {
            ask: &[
                "-I",
                "-c",
                "import sys; print(sys.executable, sys.prefix, sys.base_prefix, sep='\\n')",
            ],
            real_compiler: "{located}",
            others: &[],
            ..LINKED
        },
        phrases: Phrases { crash: Some("Traceback (most recent call last)"), ..NO_PHRASES },
        ..NATIVE
    },
    Language {
        name: "Java",
        kattis_code: "java",
        extensions: &["java"],
        compiler: "javac",
        compile: "-J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -encoding UTF-8 -proc:none -cp {dir} -d {dir} {flags} {source}",
        dialects: dialect::OF_JAVA,
        installation: Installation { others: &["java"], ..LINKED },
        needs_utf8: true,
        has_classes: true,
        trivial: "class Main { public static void main(String[] words) {} }",
        // A heap that starts small collects its garbage before that counts as memory. The room for
        // new objects is kept small, since one array must fit in the rest of the heap.
        run: "java -Dfile.encoding=UTF-8 -D{property} -XX:+UseSerialGC -XX:-UsePerfData -Xms8m -Xmx{mb}m -XX:MaxNewSize={young}m -Xss{stack}m -cp {dir} {class}",
        is_slow: true,
        runtime_mb: 40,
        phrases: Phrases {
            crash: Some("Exception in thread"),
            crash_report: Some("Exception in thread"),
            out_of_memory: Some("java.lang.OutOfMemoryError"),
            ..NO_PHRASES
        },
        ..NATIVE
    },
    Language {
        name: "Pascal",
        kattis_code: "pascal",
        sign_of_a_program: SignOfAProgram::IsNoUnit,
        extensions: &["pas", "pp"],
        compiler: "fpc",
        compile: "-O2 -XSs {flags} -l- -v0wne -d{macros} -Fu{beside} -Fi{beside} -FE{dir} -o{out} {source}",
        dialects: dialect::OF_PASCAL,
        usual: "-Xt",
        dynamic: Some(""),
        trivial: "begin end.",
        installation: Installation { ask: &["-PB"], settings_in_home: Some(".fpc.cfg"), ..LINKED },
        phrases: Phrases { crash: Some("Runtime error "), ..NO_PHRASES },
        ..NATIVE
    },
];

impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Language {
    /// Letter case matters only where it has to: `.c` is C, and `.C` is C++.
    pub fn of(file: impl AsRef<Path>) -> Option<&'static Self> {
        let extension = file.as_ref().extension()?.to_str()?;
        let with = |end: &str| LANGUAGES.iter().find(|language| language.extensions.contains(&end));
        with(extension).or_else(|| with(&extension.to_lowercase()))
    }

    pub fn dialects_for(&self, file: &Path, rules: &BuildRules) -> Vec<Dialect> {
        match rules.home.pascal {
            PascalMode::Default if self.name == "Pascal" => return vec![dialect::DEFAULT_PASCAL],
            PascalMode::Object if self.name == "Pascal" => return vec![dialect::OBJECT_PASCAL],
            PascalMode::Delphi if self.name == "Pascal" => {
                return [&[dialect::DELPHI], self.dialects].concat();
            }
            _ => {}
        }
        if self.links_sources && rules.flags.iter().any(|flag| flag.starts_with("-std=")) {
            return self.dialects[..1].into();
        }
        for (extension, flags) in NAMED_STANDARDS {
            if crate::files::has_extension(file, extension) {
                return vec![Dialect::new(flags)];
            }
        }
        let mut dialects = self.dialects.to_vec();
        if file.extension().is_some_and(|extension| extension == "C") {
            dialects.push(C_IN_CAPITALS);
        }
        dialects
    }
}

/// For help texts and messages: `C (.c), C++ (.cpp), …`.
pub fn list() -> String {
    let entry = |language: &Language| format!("{} (.{})", language.name, language.extensions[0]);
    LANGUAGES.each_ref().map(entry).join(", ")
}
