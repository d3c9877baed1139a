//! The one table of habits that work on a pupil's own computer, and cannot work here.

use std::sync::LazyLock;

use regex_lite::Regex;

/// Where a habit shows.
#[derive(Clone, Copy)]
enum Clue {
    InSource,
    InCompilersWords,
}

/// Each has a pattern, and a remark that follows the solution's name.
const HABITS: [(Clue, &str, &str); 11] = [
    (
        Clue::InCompilersWords,
        r"relocation truncated to fit|failed to convert GOTPCREL|size of (array|variable).* (too large|exceeds)",
        "has a global array that is too large: all of them together must stay far below 2 GB, and within the memory limit",
    ),
    (
        Clue::InSource,
        r#"(printf|scanf).*".*%\d*I64[dui]"#,
        "uses `%I64d`, which only Windows knows; write `%lld`",
    ),
    (
        Clue::InSource,
        r"(?mi)^\s*#\s*include\s*.conio\.h",
        "includes conio.h, which is for DOS and Windows; remove it, with `getch()` and `clrscr()`",
    ),
    (
        Clue::InSource,
        r"(?mi)^\s*#\s*include\s*.windows\.h",
        "includes windows.h, which only Windows has; remove it, and use the standard library",
    ),
    (
        Clue::InCompilersWords,
        r"(?i)error:.*(stdafx|pch)\.h",
        "includes stdafx.h or pch.h, which Visual Studio makes for a project on Windows; remove that line",
    ),
    (
        Clue::InSource,
        r"(?mi)^\s*#\s*include\s*.(iostream|fstream|iomanip)\.h",
        "includes a header such as iostream.h, from Borland's C++ for DOS; write `#include <iostream>` and `using namespace std;`",
    ),
    (
        Clue::InSource,
        r"(?i)\buses\s+(\w+\s*,\s*)*crt\b",
        "has `uses crt`, which needs a console as in DOS or Windows; remove it, with `clrscr` and `readkey`",
    ),
    (
        Clue::InSource,
        r"(?m)^\s*void\s+main\s*\(\s*(void|int\b[^)]*)?\s*\)",
        "has `void main`, which Borland's and Microsoft's compilers allow; write `int main`, and end it with `return 0;`",
    ),
    (
        Clue::InSource,
        r#"["'][A-Za-z]:[\\/]+[\w ]+[\\/.][\w \\/.-]*["']"#,
        r"opens a path such as C:\…, which only your own computer has; give just the file's name",
    ),
    (
        Clue::InCompilersWords,
        r"\[-Wreturn-type\]",
        "has a function that ends without `return`, which works only by luck when it is not optimised, as in Code::Blocks; return a value, or make the function `void`",
    ),
    (
        Clue::InCompilersWords,
        r"fatal error: '?[\w+/]*[A-Z][\w.+/]*(: No such file|' file not found)",
        "includes a file that is not found; letter case matters here, unlike on Windows, so write its name exactly",
    ),
];

/// Remarks on a solution that has failed. `files` are those that the problem has it read and write,
/// and `macros` those that its compiler defines.
pub fn remarks(
    source: &str,
    compilers_words: &str,
    files: &[&String],
    macros: &[&str],
) -> Vec<String> {
    static PATTERNS: LazyLock<[Regex; HABITS.len()]> = LazyLock::new(|| {
        HABITS.map(|(_, pattern, _)| Regex::new(pattern).expect("a valid pattern"))
    });
    let mut remarks = Vec::new();
    for ((clue, _, remark), pattern) in HABITS.iter().zip(&*PATTERNS) {
        let text = match clue {
            Clue::InSource => source,
            Clue::InCompilersWords => compilers_words,
        };
        if pattern.is_match(text) {
            remarks.push(remark.to_string());
        }
    }
    for file in files {
        let is_misspelt = |text: &&str| text != file && text.eq_ignore_ascii_case(file);
        if let Some(own) = source.split(['"', '\'']).find(is_misspelt) {
            remarks.push(format!(
                "opens {own}, but letter case matters here, unlike on Windows; write {file}"
            ));
        } else if let Some(name) = macros.iter().find(|name| is_only_without(name, file, source)) {
            remarks.push(format!(
                "opens its files only `#ifndef {name}`, which is defined here; always open them"
            ));
        }
    }
    remarks.dedup();
    remarks
}

/// What the sandbox refuses. Each has a pattern, a remark, and whether only a pupil's is refused.
/// The first that fits is the cause.
const REFUSED: [(&str, &str, bool); 4] = [
    (
        r"\btmpfile\s*\(",
        "calls `tmpfile()`, which fails, as a solution writes only in its own folder; open a file there",
        false,
    ),
    (
        r"\bmmap\s*\(\s*-1\b|MAP_SHARED\s*\|\s*MAP_ANON|MAP_ANON\w*\s*\|\s*MAP_SHARED",
        "maps shared memory, which fails when it is marked; use `MAP_PRIVATE`, or a `bytearray` in Python",
        true,
    ),
    (
        r"\bmultiprocessing(\.dummy|\s+import\s+dummy|\.pool(\.|\s+import\s+)ThreadPool)\b",
        "has a pool of threads from `multiprocessing`, whose shared memory fails when it is marked; use `concurrent.futures.ThreadPoolExecutor`",
        true,
    ),
    (
        r"\b(v?fork|popen|posix_spawnp?|fpFork|getRuntime\(\)\s*\.exec)\s*\(|\b(multiprocessing|subprocess|ProcessPoolExecutor|ProcessBuilder|process::Command)\b",
        "starts a second process, which fails when it is marked; a solution may have threads",
        true,
    ),
];

/// The remark on a failed solution that seems to need what the sandbox refuses.
pub fn on_the_sandbox(source: &str, is_a_pupils: bool) -> Option<String> {
    static PATTERNS: LazyLock<[Regex; REFUSED.len()]> = LazyLock::new(|| {
        REFUSED.map(|(pattern, ..)| Regex::new(pattern).expect("a valid pattern"))
    });
    for (&(_, remark, is_only_for_pupils), pattern) in REFUSED.iter().zip(&*PATTERNS) {
        if (is_a_pupils || !is_only_for_pupils) && pattern.is_match(source) {
            return Some(remark.into());
        }
    }
    None
}

/// Whether a source names `file` only where the macro `name` is not defined.
fn is_only_without(name: &str, file: &str, source: &str) -> bool {
    let mut is_left_out = false;
    let mut places = Vec::new();
    for line in source.lines() {
        let directive = line.replace([' ', '\t', '('], "");
        if directive.starts_with('#') {
            let starts = [format!("#ifndef{name}"), format!("#if!defined{name}")];
            is_left_out = starts.iter().any(|start| directive.starts_with(start));
        }
        if line.contains(file) {
            places.push(is_left_out);
        }
    }
    !places.is_empty() && !places.contains(&false)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_habit_is_named_with_what_to_write() {
        let remarks =
            |source, said| super::remarks(source, said, &[&"sum.in".into()], &["ONLINE_JUDGE"]);
        for (source, said, advice) in [
            (r#"printf("%d %I64d", a, b);"#, "", "`%lld`"),
            ("#include <conio.h>", "", "`getch()`"),
            (" # include<Windows.h>", "", "standard library"),
            ("", "a.cpp:1:10: fatal error: stdafx.h: No such file", "Visual Studio"),
            ("#include <fstream.h>", "", "<iostream>"),
            ("Uses math, CRT;", "", "`clrscr`"),
            ("void main(void) {}", "", "`int main`"),
            ("", "warning: no return statement in function [-Wreturn-type]", "return a value"),
            ("", "fatal error: Stdio.h: No such file or directory", "letter case"),
            (r#"ifstream in("C:\\Users\\Ana\\sum.in");"#, "", "your own computer"),
            ("#ifndef ONLINE_JUDGE\nfreopen(\"sum.in\", r, stdin);\n#endif", "", "always open"),
            (r#"ifstream in("SUM.IN");"#, "", "write sum.in"),
        ] {
            let found = remarks(source, said);
            assert!(found.len() == 1 && found[0].contains(advice), "{source}{said}: {found:?}");
        }
        let innocent =
            "// #include <conio.h>\npublic static void main(String[] a) { open('sum.in') }";
        assert!(remarks(innocent, "").is_empty());
    }
}
