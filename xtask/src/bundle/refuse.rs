//! Names the constructs that would mean something else in one file, or on another machine.

use anyhow::Result;
use proc_macro2::TokenTree::{self, Group, Ident};
use proc_macro2::{Delimiter, Span, TokenStream};
use quote::ToTokens;
use syn::File;

use super::load::Loader;
use super::tokens::{self, contains, is, is_any};

/// Tokens in a row, what they are called, and why they are refused.
const PHRASES: [(&[&str], &str, &str); 5] = [
    (&["extern", "crate"], "extern crate", "import with `use`"),
    (&["any", ":", ":", "type_name"], "type_name", "types get other paths"),
    (&["type_name_of_val"], "type_name_of_val", "types get other paths"),
    (&["Location", ":", ":", "caller"], "Location::caller", "code moves to other lines"),
    (&["catch_unwind"], "catch_unwind", "a panic ends the crate's program, but unwinds on a judge"),
];

/// Only the code that is `reached` counts. It has lost its places, so they are found in the `whole`.
pub fn what_would_change(reached: &File, whole: &File, loader: &Loader) -> Result<()> {
    let Some((_, reason)) = offences(reached).into_iter().next() else { return Ok(()) };
    let original = offences(whole).into_iter().find(|(_, own)| *own == reason);
    Err(loader.refusal(original.map_or(Span::call_site(), |(place, _)| place), &reason))
}

fn offences(file: &File) -> Vec<(Span, String)> {
    let all = tokens::flat(&without_debugging(file.to_token_stream()));
    let mut found = Vec::new();
    for (index, token) in all.iter().enumerate() {
        if let Some(reason) = offence_at(&all[index..], &all) {
            found.push((token.span(), reason));
        }
    }
    found
}

/// What is wrong with the code that `rest` starts with.
fn offence_at(rest: &[TokenTree], all: &[TokenTree]) -> Option<String> {
    for (words, name, reason) in PHRASES {
        if rest.get(..words.len()).is_some_and(|start| contains(start, words)) {
            return Some(format!("`{name}` cannot be bundled: {reason}"));
        }
    }
    match rest {
        [word, Ident(name), end, ..] if is(word, "mod") && is(end, ";") => {
            Some(format!("`mod {name};` cannot be bundled from inside a macro or a function"))
        }
        [name, bang, Group(arguments), ..] if is(bang, "!") => {
            let reason = if is_any(name, &["include", "env", "option_env"]) {
                "depends on the machine that compiles it"
            } else if is_any(name, &["module_path", "file", "line", "column"]) {
                "would give another value in a bundle"
            } else if is(name, "stringify") && !is_one_word(&tokens::flat(&arguments.stream()), all)
            {
                "of more than one name would give another text in a bundle"
            } else {
                return None;
            };
            let is_redefined = contains(all, &["macro_rules", "!", &name.to_string()]);
            (!is_redefined).then(|| format!("`{name}!` {reason}"))
        }
        _ => None,
    }
}

/// Leaves out what follows `#[cfg(debug_assertions)]` or `if cfg!(debug_assertions)`, which no
/// judge runs. Working on tokens, it also finds these inside a macro.
fn without_debugging(stream: TokenStream) -> TokenStream {
    let mut kept: Vec<TokenTree> = Vec::new();
    let mut is_skipping = false;
    for token in stream {
        let is_block = matches!(&token, Group(group) if group.delimiter() == Delimiter::Brace);
        if is_skipping {
            is_skipping = !is_block && !is_any(&token, &[";", ","]);
            continue;
        }
        let Group(group) = token else {
            kept.push(token);
            continue;
        };
        let says = |words: &str| group.stream().to_string().replace(' ', "") == words;
        is_skipping = match &kept[..] {
            [.., mark] if is(mark, "#") => says("cfg(debug_assertions)"),
            [.., word, name, _] => is(word, "if") && is(name, "cfg") && says("debug_assertions"),
            _ => false,
        };
        kept.push(tokens::regroup(&group, without_debugging(group.stream())));
    }
    kept.into_iter().collect()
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
