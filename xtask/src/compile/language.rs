//! The one table of languages. The commands follow Kilonova's.

use std::path::Path;

/// In a command, `{source}` is the file to compile, `{beside}` the folder that it came from, `{dir}`
/// a fresh folder and `{out}` the program in it. `{flags}` are those of the mode and the attempt.
pub struct Language {
    pub name: &'static str,
    /// The first is the usual one.
    pub extensions: &'static [&'static str],
    pub compiler: &'static str,
    /// The environment variable that names another compiler.
    pub variable: Option<&'static str>,
    pub compile: &'static str,
    /// Flags to try in turn until the source compiles, and what each says about the source.
    pub attempts: &'static [(&'static str, Option<&'static str>)],
    /// Flags without `--sanitize`, and with it.
    pub usual: &'static str,
    pub sanitize: Option<&'static str>,
    /// The command, perhaps after one `NAME=VALUE`. `{mb}` and `{stack}` are limits in MB.
    pub run: &'static str,
    pub time_factor: u32,
    /// Roughly what its runtime takes of the memory limit, in MB.
    pub own_mb: u64,
}

const NATIVE: Language = Language {
    name: "",
    extensions: &[],
    compiler: "",
    variable: None,
    compile: "",
    attempts: &[("", None)],
    usual: "",
    sanitize: None,
    run: "{out}",
    time_factor: 1,
    own_mb: 0,
};

const GNU: Language = Language {
    compile: "-O2 -Wall -DONLINE_JUDGE -iquote {beside} {flags} {source} -lm -o {out}",
    usual: if cfg!(target_os = "linux") { "-s -static" } else { "" },
    sanitize: Some(
        "-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS",
    ),
    // A leak is no fault in a contest.
    run: "ASAN_OPTIONS=detect_leaks=0:handle_abort=1 {out}",
    ..NATIVE
};

pub const LANGUAGES: [Language; 6] = [
    Language {
        name: "C",
        extensions: &["c"],
        compiler: "gcc",
        variable: Some("CC"),
        attempts: &[("-xc -std=gnu17", None), ("-xc -std=gnu2x", Some("needs C23"))],
        ..GNU
    },
    Language {
        name: "C++",
        extensions: &["cpp", "cc", "cxx", "c++", "C", "cpp11", "cpp14", "cpp17", "cpp20", "cpp23"],
        compiler: "g++",
        variable: Some("CXX"),
        // Oldest first, since C++20 dropped `cin >> (s + 1)`.
        attempts: &[
            ("-xc++ -std=gnu++17", None),
            ("-xc++ -std=gnu++20", Some("needs C++20")),
            ("-xc++ -std=gnu++2b", Some("needs C++23")),
        ],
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
        ..NATIVE
    },
    Language {
        name: "Python",
        extensions: &["py", "py3"],
        compiler: if cfg!(windows) { "python" } else { "python3" },
        compile: "-I -c {compile.py} {source} {beside} {dir}",
        run: "PYTHONPATH={dir} {interpreter} -s -B -Xutf8 {dir}/solution.pyc",
        own_mb: 10,
        time_factor: 2,
        ..NATIVE
    },
    Language {
        name: "Java",
        extensions: &["java"],
        compiler: "javac",
        compile: "-J-XX:TieredStopAtLevel=1 -encoding UTF-8 -proc:none -cp {dir} -d {dir} {flags} {source}",
        // A `Scanner.java` beside the source must not replace Java's own, so it comes second.
        attempts: &[("", None), ("-sourcepath {beside}", None)],
        // A heap that starts small collects its garbage before that counts as memory.
        run: "java -Dfile.encoding=UTF-8 -XX:+UseSerialGC -XX:-UsePerfData -Xms8m -Xmx{mb}m -Xss{stack}m -cp {dir} {class}",
        own_mb: 40,
        time_factor: 2,
        ..NATIVE
    },
    Language {
        name: "Pascal",
        extensions: &["pas", "pp"],
        compiler: "fpc",
        compile: "-O2 -XSst -Mobjfpc -l- -v0wne -dONLINE_JUDGE -Fu{beside} -Fi{beside} -FE{dir} -o{out} {source}",
        ..NATIVE
    },
];

impl Language {
    /// Letter case matters only where it has to: `.c` is C, and `.C` is C++.
    pub fn of(file: &Path) -> Option<&'static Self> {
        let extension = file.extension()?.to_str()?;
        let with = |end: &str| LANGUAGES.iter().find(|language| language.extensions.contains(&end));
        with(extension).or_else(|| with(&extension.to_lowercase()))
    }
}

/// The flags for a file whose extension names its standard, as Kilonova's `.cpp17` does.
pub fn named_standard(file: &Path) -> Option<String> {
    let extension = file.extension()?.to_str()?.to_lowercase();
    let year = extension.strip_prefix("cpp").filter(|year| !year.is_empty())?;
    Some(format!("-xc++ -std=c++{}", year.replace("23", "2b")))
}

/// For help texts and messages: `C (.c), C++ (.cpp), …`.
pub fn list() -> String {
    LANGUAGES.map(|language| format!("{} (.{})", language.name, language.extensions[0])).join(", ")
}
