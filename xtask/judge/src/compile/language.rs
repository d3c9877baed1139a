//! The one table of languages: how each is built and run, and what its tools say.

use std::path::Path;

/// In a command, a word with a placeholder stands once for each of the placeholder's values.
///
/// | placeholder | value |
/// | --- | --- |
/// | `{source}`, `{beside}` | the files to compile, and the folder that they came from |
/// | `{dir}`, `{out}` | a fresh folder, and the program in it |
/// | `{flags}` | those of the dialect, and then `usual` or `sanitize` |
/// | `{include}` | more folders with headers |
/// | `{class}`, `{helpers}` | Java's main class, and where it finds the other classes |
/// | `{mb}`, `{stack}` | the limits of a run, in MB |
#[derive(Debug)]
pub struct Language {
    pub name: &'static str,
    /// The first is the usual one.
    pub extensions: &'static [&'static str],
    pub compiler: &'static str,
    /// The environment variable that names another compiler.
    pub compiler_variable: Option<&'static str>,
    pub compile: &'static str,
    /// They are tried in turn until the source compiles.
    pub dialects: &'static [Dialect],
    /// Flags without `--sanitize`, and with it.
    pub usual: &'static str,
    pub sanitize: Option<&'static str>,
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
    pub time_factor: u32,
    /// Roughly what its runtime takes of the memory limit, in MB.
    pub runtime_mb: u64,
    pub phrases: Phrases,
}

#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    pub flags: &'static str,
    /// What it says about a source that only this dialect compiles.
    pub remark: Option<&'static str>,
}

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
    dialects: &[Dialect { flags: "", remark: None }],
    usual: "",
    sanitize: None,
    heavy_header: None,
    needs_utf8: false,
    has_classes: false,
    trivial: "",
    run: "{out}",
    run_variable: None,
    time_factor: 1,
    runtime_mb: 0,
    phrases: NO_PHRASES,
};

const GNU: Language = Language {
    compile: "-O2 -Wall -DONLINE_JUDGE -iquote {beside} -I{include} {flags} {source} -lm -o {out}",
    usual: if cfg!(target_os = "linux") { "-s -static" } else { "" },
    sanitize: Some(
        "-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS",
    ),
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
        extensions: &["c"],
        compiler: "gcc",
        compiler_variable: Some("CC"),
        dialects: &[
            Dialect { flags: "-xc -std=gnu17", remark: None },
            Dialect { flags: "-xc -std=gnu2x", remark: Some("needs C23") },
        ],
        ..GNU
    },
    Language {
        name: "C++",
        extensions: &["cpp", "cc", "cxx", "c++", "C", "cpp11", "cpp14", "cpp17", "cpp20", "cpp23"],
        compiler: "g++",
        compiler_variable: Some("CXX"),
        // Oldest first, since C++20 dropped `cin >> (s + 1)`.
        dialects: &[
            Dialect { flags: "-xc++ -std=gnu++17", remark: None },
            Dialect { flags: "-xc++ -std=gnu++20", remark: Some("needs C++20") },
            Dialect { flags: "-xc++ -std=gnu++2b", remark: Some("needs C++23") },
        ],
        heavy_header: Some("bits/stdc++.h"),
        trivial: "#include <cstdio>\nint main() {}",
        ..GNU
    },
    Language {
        name: "Rust",
        extensions: &["rs"],
        compiler: "rustc",
        // The crate is named here because a file's name, such as `ana 2.rs`, may not do.
        compile: "--edition=2021 --crate-name=solution -O --cfg ONLINE_JUDGE {flags} {source} -o {out}",
        usual: "-Cstrip=symbols",
        sanitize: Some("-Coverflow-checks"),
        needs_utf8: true,
        trivial: "fn main() {}",
        ..NATIVE
    },
    Language {
        name: "Python",
        extensions: &["py", "py3"],
        compiler: if cfg!(windows) { "python" } else { "python3" },
        compile: "-I -c {compile.py} {source} {beside} {dir}",
        run: "{interpreter} -s -B -Xutf8 {dir}/solution.pyc",
        run_variable: Some(("PYTHONPATH", "{dir}")),
        time_factor: 2,
        runtime_mb: 10,
        phrases: Phrases { crash: Some("Traceback (most recent call last)"), ..NO_PHRASES },
        ..NATIVE
    },
    Language {
        name: "Java",
        extensions: &["java"],
        compiler: "javac",
        compile: "-J-XX:TieredStopAtLevel=1 -encoding UTF-8 -proc:none -cp {dir} -d {dir} {flags} {source}",
        // A `Scanner.java` beside the source must not replace Java's own, so it comes second.
        dialects: &[
            Dialect { flags: "", remark: None },
            Dialect { flags: "-sourcepath {helpers}", remark: None },
        ],
        needs_utf8: true,
        has_classes: true,
        trivial: "class Main { public static void main(String[] words) {} }",
        // A heap that starts small collects its garbage before that counts as memory.
        run: "java -Dfile.encoding=UTF-8 -XX:+UseSerialGC -XX:-UsePerfData -Xms8m -Xmx{mb}m -Xss{stack}m -cp {dir} {class}",
        time_factor: 2,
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
        extensions: &["pas", "pp"],
        compiler: "fpc",
        compile: "-O2 -XSst -Mobjfpc -l- -v0wne -dONLINE_JUDGE -Fu{beside} -Fi{beside} -FE{dir} -o{out} {source}",
        trivial: "begin end.",
        phrases: Phrases { crash: Some("Runtime error "), ..NO_PHRASES },
        ..NATIVE
    },
];

/// The extensions that name a standard, as Kilonova's do, and the only flags that such a file gets.
const NAMED_STANDARDS: [(&str, &str); 5] = [
    ("cpp11", "-xc++ -std=c++11"),
    ("cpp14", "-xc++ -std=c++14"),
    ("cpp17", "-xc++ -std=c++17"),
    ("cpp20", "-xc++ -std=c++20"),
    ("cpp23", "-xc++ -std=c++2b"),
];

impl Language {
    /// Letter case matters only where it has to: `.c` is C, and `.C` is C++.
    pub fn of(file: impl AsRef<Path>) -> Option<&'static Self> {
        let extension = file.as_ref().extension()?.to_str()?;
        let with = |end: &str| LANGUAGES.iter().find(|language| language.extensions.contains(&end));
        with(extension).or_else(|| with(&extension.to_lowercase()))
    }

    /// Whether its compiler links all the sources that it is given, as those of C and C++ do.
    pub fn takes_several_sources(&self) -> bool {
        self.compile == GNU.compile
    }

    pub fn dialects_for(&self, file: &Path) -> Vec<Dialect> {
        for (extension, flags) in NAMED_STANDARDS {
            if crate::files::has_extension(file, extension) {
                return vec![Dialect { flags, remark: None }];
            }
        }
        self.dialects.into()
    }
}

/// For help texts and messages: `C (.c), C++ (.cpp), …`.
pub fn list() -> String {
    let entry = |language: &Language| format!("{} (.{})", language.name, language.extensions[0]);
    LANGUAGES.each_ref().map(entry).join(", ")
}
