//! Makes a crate's code mean the same inside a bundle.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use proc_macro2::TokenTree::{Group, Ident};
use proc_macro2::{Literal, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::File;

use super::tokens::{self, is, is_any, is_separator};

/// Embeds the files that are included from `folder`. A macro's definition has none: the file would
/// be looked for wherever the macro is called.
pub fn includes(stream: TokenStream, folder: Option<&Path>) -> Result<TokenStream> {
    let mut out: Vec<TokenTree> = Vec::new();
    for token in stream {
        match (&out[..], token) {
            ([.., name, bang], Group(arguments))
                if is(bang, "!") && is_any(name, &["include_str", "include_bytes"]) =>
            {
                let folder = folder
                    .with_context(|| format!("`{name}!` cannot stand inside `macro_rules!`"))?;
                let file = syn::parse2::<syn::LitStr>(arguments.stream()).ok();
                let file = file.with_context(|| format!("`{name}!` needs a plain string"))?.value();
                let bytes =
                    fs::read(folder.join(&file)).with_context(|| format!("cannot read {file}"))?;
                let literal = if is(name, "include_str") {
                    Literal::string(str::from_utf8(&bytes)?)
                } else {
                    Literal::byte_string(&bytes)
                };
                out.truncate(out.len() - 2);
                // Drops the `std::` of `std::include_str!`.
                while let Some(length) = match &out[..] {
                    [.., a, b] if is_separator(a, b) => Some(2),
                    [.., root] if is_any(root, &["std", "core"]) => Some(1),
                    _ => None,
                } {
                    out.truncate(out.len() - length);
                }
                out.push(literal.into());
            }
            (before, Group(group)) => {
                let is_definition = matches!(before, [.., rules, _, _] if is(rules, "macro_rules"));
                out.push(regroup(
                    &group,
                    includes(group.stream(), folder.filter(|_| !is_definition))?,
                ));
            }
            (_, token) => out.push(token),
        }
    }
    Ok(out.into_iter().collect())
}

/// Redirects a crate's paths to the `libraries` that it can name and, for the library `module`, to itself.
pub fn paths<'a>(
    file: &File,
    module: Option<&str>,
    libraries: impl Iterator<Item = &'a String>,
) -> Result<File> {
    let all = tokens::flat(file);
    let is_taken = |name: &str| {
        ["mod", "as", "enum", "struct", "trait", "type"]
            .iter()
            .any(|word| tokens::contains(&all, &[word, name]))
            || all
                .windows(5)
                .any(|row| is_segment_before(&row[..3]) && is(&row[3], name) && is(&row[4], ";"))
    };
    let libraries = libraries.map(|name| (&**name, is_taken(name))).collect();
    let home =
        module.map(|module| format_ident!("{module}")).map(|module| quote!(crate::libs::#module));
    Ok(syn::parse2(Scope { home, libraries }.redirect(file.to_token_stream(), Place::Code))?)
}

struct Scope<'a> {
    /// Where the crate lies in the bundle, unless that is the root.
    home: Option<TokenStream>,
    /// Each library's name, and whether the crate gives that name to something else too. If so only
    /// `::NAME` is redirected, and a bare `NAME` finds the other thing or fails to compile.
    libraries: Vec<(&'a str, bool)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Code,
    /// In a `use`, where even a lone name is a path.
    Import,
}

impl Scope<'_> {
    fn redirect(&self, stream: TokenStream, outer: Place) -> TokenStream {
        let (tokens, mut place) = (stream.into_iter().collect::<Vec<_>>(), outer);
        let mut out: Vec<TokenTree> = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            let (before, after) = (&tokens[..index], &tokens[index + 1..]);
            let has_child =
                matches!(after, [a, b, child, ..] if is_separator(a, b) && !is(child, "<"));
            let is_child = is_segment_before(before);
            let is_path = !is_child
                && (has_child
                    || place == Place::Import && !before.last().is_some_and(|last| is(last, "as")));
            let is_rooted = matches!(before, [.., a, b] if is_separator(a, b));
            let is_variable = before.last().is_some_and(|last| is(last, "$"));
            let is_library = || {
                self.libraries
                    .iter()
                    .any(|&(name, is_taken)| is(token, name) && (is_rooted || !is_taken))
            };
            match (token, &self.home) {
                // The rest of the bundle must not see what the rest of the crate does.
                (Group(group), Some(home))
                    if before.last().is_some_and(|last| is(last, "pub"))
                        && ["crate", "in crate"].contains(&&*group.stream().to_string()) =>
                {
                    out.extend(quote!((in #home)))
                }
                (Group(_), _) if is_child && place == Place::Import => out.push(token.clone()),
                (Group(group), _) => out.push(regroup(group, self.redirect(group.stream(), place))),
                (Ident(name), Some(home)) if is_path && name == "crate" => out.extend(home.clone()),
                (Ident(name), _) if is_path && !is_variable && is_library() => {
                    out.truncate(out.len() - if is_rooted { 2 } else { 0 });
                    out.extend(quote!(crate::libs::#name));
                }
                _ => out.push(token.clone()),
            }
            if is(token, "use") && !after.first().is_some_and(|next| is(next, "<")) {
                place = Place::Import;
            } else if is(token, ";") {
                place = outer;
            }
        }
        out.into_iter().collect()
    }
}

/// Whether `before` ends in a `::` that continues a path, rather than starting one.
fn is_segment_before(before: &[TokenTree]) -> bool {
    matches!(before, [.., parent @ Ident(_), a, b]
        if is_separator(a, b) && syn::parse2::<syn::PathSegment>(parent.clone().into()).is_ok())
}

fn regroup(group: &proc_macro2::Group, inside: TokenStream) -> TokenTree {
    proc_macro2::Group::new(group.delimiter(), inside).into()
}
