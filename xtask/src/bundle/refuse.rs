//! Names the constructs that would mean something else in one file, or on another machine.

use anyhow::{Result, bail};
use proc_macro2::TokenTree::{self, Group, Ident};
use syn::File;

use super::tokens::{self, contains, is, is_any};

/// Tokens in a row, what they are called, and why they are refused.
const PHRASES: [(&[&str], &str, &str); 5] = [
    (&["extern", "crate"], "extern crate", "import with `use`"),
    (&["any", ":", ":", "type_name"], "type_name", "types get other paths"),
    (&["type_name_of_val"], "type_name_of_val", "types get other paths"),
    (&["Location", ":", ":", "caller"], "Location::caller", "code moves to other lines"),
    (&["catch_unwind"], "catch_unwind", "a panic ends the crate's program, but unwinds on a judge"),
];

pub fn what_would_change(file: &File) -> Result<()> {
    let all = tokens::flat(file);
    if let Some((_, name, reason)) = PHRASES.iter().find(|(words, ..)| contains(&all, words)) {
        bail!("`{name}` cannot be bundled: {reason}");
    }
    for row in all.windows(3) {
        match row {
            [word, Ident(name), end] if is(word, "mod") && is(end, ";") => {
                bail!("`mod {name};` cannot be bundled from inside a macro or a function")
            }
            [name, bang, Group(arguments)] if is(bang, "!") => {
                let reason = match () {
                    _ if is_any(name, &["include", "env", "option_env"]) => {
                        "depends on the machine that compiles it"
                    }
                    _ if is_any(name, &["module_path", "file", "line", "column"]) => {
                        "would give another value in a bundle"
                    }
                    _ if is(name, "stringify")
                        && !is_one_word(&tokens::flat(&arguments.stream()), &all) =>
                    {
                        "of more than one name would give another text in a bundle"
                    }
                    _ => continue,
                };
                if !contains(&all, &["macro_rules", "!", &name.to_string()]) {
                    bail!("`{name}!` {reason}");
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// One token, or a macro's variable that is only ever declared as one.
fn is_one_word(arguments: &[TokenTree], all: &[TokenTree]) -> bool {
    match arguments {
        [dollar, Ident(name)] if is(dollar, "$") && name != "crate" => {
            let declares = |row: &&[TokenTree]| {
                contains(&row[..3], &["$", &name.to_string(), ":"]) && matches!(row[3], Ident(_))
            };
            all.windows(4).filter(declares).all(|row| is_any(&row[3], &["ident", "literal"]))
        }
        _ => arguments.len() < 2,
    }
}
