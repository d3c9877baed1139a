//! `bundle`, and each fault that other bundlers have shipped.

use crate::workshop::Workshop;
use crate::workspace::target;

/// Each value is asserted while solving, so a bundle that changed one fails its proof.
const TRICKY: &str = r##"
#![deny(missing_docs)]
#![allow(unused, missing_docs)]
#[macro_use]
pub mod deep;
#[path = "else/where.rs"]
mod moved;
mod read {
    pub(in crate) const SAME_NAME_AS_IN_IO_UTIL: u8 = 2;
    pub mod memchr;
}
use io_util as renamed;
use second::{self as again, Twice};
use {::io_util::quote, std::string::String as Text};

fn left_out_as_unreached() {}

/** Left out. */
pub fn check() {
    #[cfg(test)]
    let left_out = ();
    assert_eq!(crate::own!() + own!() + second::own!(), 12);
    assert_eq!(moved::inner::VALUE + read::SAME_NAME_AS_IN_IO_UTIL + read::memchr::OWN, 9);
    assert_eq!(deep::deeper::TEXT, "one\n    \"two\"\n");
    assert_eq!(std::include_bytes!("deep/text.txt").len(), 14);
    assert_eq!(renamed::quote("a"), quote(&Text::from("a")));
    assert_eq!("crate::a io_util::b #[cfg(test)] // c".len(), 37);
    assert_eq!(r#"/// d
        e"#.len(), 15);
    assert_eq!(again::log!(3.twice()), 6);
    assert_eq!(second::by_macro!(second::Pair, only_through_a_macro), 5);
    assert_eq!(through_a_renamed_macro() + through_a_local_macro(), 3);
    assert_eq!(second::for_any_machine(), 8);
    assert_eq!(format!("{IN_A_FORMAT}"), "9");
    #[cfg(not(test))]
    let kept = Fields { #[cfg(test)] left_out: (), kept: 1 };
    assert_eq!(kept.kept, 1);
}

use second::by_macro as called;

fn through_a_renamed_macro() -> u8 {
    called!(second::Pair, one)
}

fn through_a_local_macro() -> u8 {
    macro_rules! vec { ($method:ident) => { second::Pair.$method() } }
    vec!(two)
}

const IN_A_FORMAT: u8 = 9;

struct Fields {
    #[cfg(test)]
    left_out: (),
    kept: u8,
}

impl Fields {
    #[cfg(all(unix, any(test, doc)))]
    fn left_out() {}
}

#[cfg(test)]
mod left_out_and_without_a_file;

#[test]
fn left_out() {}
"##;

const SECOND: &str = "
    pub const TEN: u8 = 10;
    #[macro_export] macro_rules! own { () => { $crate::TEN } }
    pub mod log { pub fn left_out() {} }
    #[macro_export] macro_rules! log { ($value:expr) => { $value } }
    #[macro_export] macro_rules! by_macro { ($on:expr, $method:ident) => { $on.$method() } }
    pub struct Pair;
    impl Pair { pub fn only_through_a_macro(self) -> u8 { 5 } pub fn left_out(self) {} }
    impl Pair { pub fn one(self) -> u8 { 1 } pub fn two(self) -> u8 { 2 } }
    pub trait Twice { fn twice(self) -> Self; }
    macro_rules! twice { ($($type:ty)*) => { $(impl Twice for $type { fn twice(self) -> Self { 2 * self } })* } }
    twice!(i32);
    pub fn for_any_machine() -> u8 { #[cfg(windows)] return kept_for_windows(); 8 }
    fn kept_for_windows() -> u8 { 8 }
";

/// A problem that is only its manifest, `main.rs` and the example.
fn workshop(name: &str) -> Workshop {
    let workshop = Workshop::with_problem(name);
    std::fs::remove_file(workshop.path(format!("crates/{name}/src/generate.rs"))).unwrap();
    workshop
}

#[test]
#[ignore = "builds a crate and its bundle"]
fn tricky_code_keeps_its_meaning_and_loses_what_is_never_reached() {
    let workshop = workshop("tricky");
    workshop.add_library("second", SECOND);
    let needs = "[dependencies]\nsecond.path = \"../second\"";
    workshop.edit("crates/tricky/Cargo.toml", "[dependencies]", needs);
    workshop.edit("crates/tricky/src/main.rs", "let n", "tricky::check();\nlet n");
    workshop.edit("crates/tricky/src/main.rs", "{Problem", "{self, Problem");
    for (file, text) in [
        ("lib.rs", TRICKY),
        (
            "deep/mod.rs",
            "pub mod deeper; #[macro_export] macro_rules! own { () => { $crate::deep::deeper::ONE } }",
        ),
        (
            "deep/deeper.rs",
            r#"pub const ONE: u8 = 1; pub const TEXT: &str = include_str!("text.txt");"#,
        ),
        ("deep/text.txt", "one\n    \"two\"\n"),
        ("else/where.rs", "pub mod inner;"),
        ("else/inner.rs", "pub const VALUE: u8 = 3;"),
        ("read/memchr.rs", "pub const OWN: u8 = 4;"),
    ] {
        workshop.write(format!("crates/tricky/src/{file}"), text);
    }
    for most_bytes in [60_000, 16_500] {
        let call = format!("bundle tricky --most-bytes {most_bytes}");
        let printed = workshop.expect(&call, 0, &["1 passed, 0 failed"]);
        assert!(!printed.contains("warning:"), "{printed}");
        let bundle = workshop.read(target().join("bundle/tricky.rs"));
        for unwanted in ["left_out", "Left out", "reference", "//!", "#[doc", "fn raw_line"] {
            assert!(!bundle.contains(unwanted), "{unwanted} in:\n{bundle}");
        }
        assert!(bundle.contains("fn kept_for_windows"));
        assert_eq!(bundle.contains("--explain"), !printed.contains("the flags"));
        assert_eq!(bundle.contains("\n\tpub mod"), !printed.contains("the indentation"));
        assert!(bundle.find("fn main()").unwrap() < bundle.find("mod libs").unwrap());
    }
}

#[test]
#[ignore = "builds a crate for each refusal"]
fn what_cannot_be_flattened_is_refused_by_name() {
    let workshop = workshop("unflat");
    workshop.add_library("helper", "");
    workshop.write("crates/unflat/src/a.rs", "");
    let main = "crates/unflat/src/main.rs";
    let manifest = "crates/unflat/Cargo.toml";
    let needs = "[dependencies]";
    let item = "struct Solver;";
    for (file, old, added, cause) in [
        (
            main,
            "let n",
            r#"let _ = env!("CARGO_PKG_NAME");"#,
            "src/main.rs:15: `env!` depends on the machine",
        ),
        (main, "let n", "let _ = stringify!(io_util::run);", "`stringify!`"),
        (main, item, "extern crate io_util as other;", "`extern crate`"),
        (
            main,
            item,
            r#"#[cfg_attr(unix, path = "a.rs")] mod b;"#,
            "src/main.rs:5: cannot bundle `#[cfg_attr",
        ),
        (manifest, "reference =", "default = [\"a\"]\na = []\n", "default features"),
        (
            manifest,
            "io-util.w",
            "other = { package = \"helper\", path = \"../helper\" }\n",
            "renames `helper`",
        ),
        (
            manifest,
            "io-util.w",
            "fastrand.workspace = true\n",
            "Cargo.toml:17: cannot bundle unflat: the dependency `fastrand`",
        ),
    ] {
        let before = workshop.read(file);
        workshop.edit(file, old, &format!("{added}{old}"));
        workshop.expect("bundle unflat", 2, &[cause]);
        workshop.write(file, before);
    }
    workshop.expect("bundle unflat --rustc nowhere", 2, &["cannot run `nowhere`"]);
    workshop.edit(manifest, needs, "[dependencies]\nmemchr.workspace = true");
    workshop.edit(main, "let n", "memchr::memrchr3(1, 2, 3, &[]); let n");
    workshop.expect("bundle unflat", 2, &["a bundle's `memchr` has only memchr, memchr2"]);
}

#[test]
#[ignore = "compiles several bundles"]
fn what_is_too_large_or_wrong_is_not_handed_over() {
    let workshop = workshop("unproved");
    let bundle = target().join("bundle/unproved.rs");
    for (flags, cause) in [("--most-bytes 9000", "a judge takes 9000"), ("--tests tests", "RE 1")] {
        workshop.write(&bundle, "an earlier bundle");
        workshop.expect(&format!("bundle unproved {flags}"), 1, &[cause]);
        assert!(!bundle.exists());
    }
}

/// A light problem, with `body` at the start of its solution and `items` before its `main`.
fn light(name: &str, body: &str, items: &str) -> Workshop {
    let workshop = Workshop::in_workspace();
    workshop.expect(&format!("new {name} --light"), 0, &[]);
    let main = format!("crates/{name}/src/main.rs");
    workshop.edit(&main, "let n", &format!("{body}\nlet n"));
    workshop.edit(&main, "fn main", &format!("{items}\nfn main"));
    workshop
}

#[test]
fn a_light_bundle_is_the_source_as_written_and_a_short_library() {
    let workshop = light("written", "// My remark.", "");
    workshop.expect("bundle written", 0, &["1/1  AC"]);
    let bundle = workshop.read(target().join("bundle/written.rs"));
    let library = bundle.strip_prefix(&workshop.read("crates/written/src/main.rs")).unwrap();
    assert!(library.len() <= 12_000, "{} bytes", library.len());
    assert!(library.lines().all(|line| line.len() <= 120) && !library.contains("unsafe"));
    workshop.expect("new 1850a", 2, &["as in `p1850a`"]);
}

#[test]
#[ignore = "compiles three bundles"]
fn a_light_program_keeps_the_short_library_until_it_needs_more() {
    let workshop = light("grown", "part::nothing(input);", "mod part;");
    let bundle = || workshop.read(target().join("bundle/grown.rs"));
    workshop.write("crates/grown/src/part.rs", "pub fn nothing(_: &mut io_util::Reader) {}");
    for most_bytes in [30_000, 8_000] {
        workshop.expect(&format!("bundle grown --most-bytes {most_bytes}"), 0, &["1/1  AC"]);
        assert!(!bundle().contains("digit_mask"));
    }
    workshop.edit("crates/grown/src/main.rs", "let n", "input.tolerate_commas(); let n");
    workshop.expect("bundle grown", 0, &["taking all of io-util", "`tolerate_commas`"]);
    assert!(bundle().contains("digit_mask"));
}

#[test]
#[ignore = "compiles two bundles"]
fn another_compiler_proves_the_same_bundle() {
    let workshop = light("reproved", "", "");
    let bundle = target().join("bundle/reproved.rs");
    workshop.expect("bundle reproved --full", 0, &[]);
    let usual = workshop.read(&bundle);
    // Like an old compiler, this one does not tell of all the dead code.
    workshop.script("silent", r#"touch "$0.ran"; exec rustc "$@" 2>/dev/null"#);
    workshop.expect("bundle reproved --full --rustc ./silent", 0, &[]);
    assert!(workshop.path("silent.ran").exists());
    assert!(workshop.read(&bundle) == usual, "the bundle changed with the compiler");
}

#[test]
#[ignore = "compiles four bundles"]
fn own_code_stays_readable_and_the_fast_reader_goes_last() {
    let calls: String = (0..60).map(|step| format!("total = step_{step}(total);\n")).collect();
    let step = |step| {
        format!(
            "fn step_{step}(value: u64) -> u64 {{\n    value.rotate_left(64).wrapping_mul(1)\n}}\n"
        )
    };
    let body =
        format!("let mut total = 0; {calls} write!(out, \"{{}}\", \" \".repeat(total as usize))?;");
    let workshop = light("lengthy", &body, &String::from_iter((0..60).map(step)));
    assert!(workshop.read("crates/lengthy/src/main.rs").len() > 6000);
    let mut most_bytes = 40_000;
    for (is_readable, has_utf16, is_fast) in
        [(true, true, true), (true, false, true), (false, false, true), (false, false, false)]
    {
        workshop.expect(&format!("bundle lengthy --full --most-bytes {most_bytes}"), 0, &[]);
        let bundle = workshop.read(target().join("bundle/lengthy.rs"));
        let found = ["\ttotal = step_59", "Utf16", "digit_mask"].map(|part| bundle.contains(part));
        assert_eq!(found, [is_readable, has_utf16, is_fast], "in {most_bytes} bytes");
        most_bytes = bundle.len() - 1;
    }
}

#[test]
#[ignore = "tries every form of a bundle"]
fn float_ranges_debugging_and_macros_of_ones_own_keep_their_meaning() {
    let body = "assert!((0. ..=100.).contains(&1.) && stringify!(1.).len() == 2); debug!(); assert_eq!(vec!(), 5);
        if cfg!(debug_assertions) { eprintln!(\"{}\", column!()); }
        assert!(io_util::read(&b\"\"[..], |_| Ok(())).unwrap().warnings.is_empty());";
    let items =
        "macro_rules! debug { () => { #[cfg(debug_assertions)] eprintln!(\"{}\", line!()); } }
        macro_rules! vec { () => { 5 } }";
    let workshop = light("debugged", body, items);
    workshop.expect("bundle debugged --most-bytes 9000", 1, &["the fastest reading", "1/1  AC"]);
    workshop.edit("crates/debugged/src/main.rs", "if cfg!(", "if !cfg!(");
    workshop.expect(
        "bundle debugged",
        2,
        &["crates/debugged/src/main.rs:8: `column!` would give another"],
    );
}

#[test]
#[ignore = "builds a crate from the registry"]
fn a_provided_crate_is_left_as_it_is_and_a_deep_stack_is_noted() {
    let deep = "fn deep(n: u32) -> u32 { if n == 0 { 0 } else { std::hint::black_box([deep(n - 1); 64])[0] } }";
    let workshop = light("offered", "deep(fastrand::u32(100_000..100_001));", deep);
    workshop.edit("crates/offered/Cargo.toml", "io-util.w", "fastrand.workspace = true\nio-util.w");
    workshop.expect("bundle offered", 2, &["--provided fastrand"]);
    workshop.expect(
        "bundle offered --provided itertools,fastrand",
        0,
        &["1/1  AC", "a stack of 8 MB"],
    );
    assert!(workshop.read(target().join("bundle/offered.rs")).contains("deep(fastrand::u32("));
}
