//! `bundle`, and each fault that other bundlers have shipped.

use crate::workshop::Workshop;

const LIB: &str = "crates/demo/src/lib.rs";
const BUNDLE: &str = "target/bundle/demo.rs";

/// Each value is asserted while solving, so a bundle that changed one fails its proof.
const TRICKY: &str = r##"
#[macro_use]
pub mod deep;
#[path = "else/where.rs"]
mod moved;
mod reader {
    pub(in crate) const SAME_NAME_AS_IN_IO_UTIL: u8 = 2;
    pub mod memchr;
}
use io_util as renamed;
use {::io_util::quote, std::string::String as Text};

/** Left out. */
fn check() {
    #[cfg(test)]
    let left_out = ();
    assert_eq!(crate::own!() + own!() + io_util::own!(), 12);
    assert_eq!(moved::inner::VALUE + reader::SAME_NAME_AS_IN_IO_UTIL + reader::memchr::OWN, 9);
    assert_eq!(deep::deeper::TEXT, "one\n    \"two\"\n");
    assert_eq!(std::include_bytes!("deep/text.txt").len(), 14);
    assert_eq!(renamed::quote("a"), quote(&Text::from("a")));
    assert_eq!("crate::a io_util::b #[cfg(test)] // c".len(), 37);
    assert_eq!(r#"/// d
        e"#.len(), 15);
    #[cfg(not(test))]
    let kept = Fields { #[cfg(test)] left_out: (), kept: 1 };
    assert_eq!(kept.kept, 1);
}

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

#[test]
fn tricky_code_keeps_its_meaning_and_loses_its_tests_and_comments() {
    let workshop = Workshop::new();
    workshop.write(LIB, workshop.read(LIB) + TRICKY);
    workshop.edit(LIB, "Ok(winner)", "check();\nOk(winner)");
    for (file, text) in [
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
        ("reader/memchr.rs", "pub const OWN: u8 = 4;"),
    ] {
        workshop.write(format!("crates/demo/src/{file}"), text);
    }
    let same_macro = "pub const TEN: u8 = 10; #[macro_export] macro_rules! own { () => { $crate::TEN } }\npub use cli";
    workshop.edit("crates/io-util/src/lib.rs", "pub use cli", same_macro);

    let printed = workshop.expect("bundle demo", 0, &["5 passed, 0 failed"]);
    assert!(!printed.contains("warning"), "{printed}");
    let bundle = workshop.read(BUNDLE);
    for unwanted in ["left_out", "Left out", "reference", "//!", "#[doc", "\n    fn"] {
        assert!(!bundle.contains(unwanted), "{unwanted} in:\n{bundle}");
    }
}

#[test]
fn what_cannot_be_flattened_or_proved_is_not_handed_over() {
    let workshop = Workshop::new();
    workshop.expect("bundle demo", 0, &[]);
    let padding =
        |bytes| format!("pub const A: &str = \"{}\"; pub struct Solver", "a".repeat(bytes));
    let (one_too_many, large) = (padding(30_001 - workshop.read(BUNDLE).len()), padding(30_000));
    workshop.edit(LIB, "pub struct Solver", &one_too_many);
    workshop.expect("bundle demo", 0, &["leaving out the indentation"]);
    workshop.edit(LIB, &one_too_many, "pub struct Solver");
    for (file, old, new, status, cause) in [
        (LIB, r#""demo""#, r#"env!("CARGO_PKG_NAME")"#, 2, "`env!` depends on the machine"),
        (LIB, "use std::fmt", "extern crate io_util as other;\nuse std::fmt", 2, "`extern crate`"),
        (LIB, "pub struct Solver", &large, 1, "a judge takes 30000"),
        (LIB, "score > winner", "score >= winner", 1, "WA legal/example"),
        (
            LIB,
            "Ok(winner)",
            "Ok(winner).inspect(|_| drop(io_util::reference::Rng::new()))",
            1,
            "does not compile",
        ),
        (
            "crates/demo/Cargo.toml",
            "[dependencies]",
            "[dependencies]\nfastrand = \"2\"",
            2,
            "`fastrand`",
        ),
    ] {
        let before = workshop.read(file);
        workshop.edit(file, old, new);
        workshop.expect("bundle demo", status, &[cause]);
        assert!(!workshop.path(BUNDLE).exists());
        workshop.write(file, before);
    }
    workshop.expect("bundle demo --rustc nowhere", 2, &["cannot run `nowhere`"]);
}
