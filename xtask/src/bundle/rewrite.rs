//! Makes a crate's code mean the same inside a bundle.

use std::path::Path;

use anyhow::{Context, Result};
use fs_err as fs;
use proc_macro2::TokenTree::{Group, Ident};
use proc_macro2::{Literal, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::File;

use super::load::Loader;
use super::tokens::{self, is, is_any, is_separator, regroup};

/// Embeds the files that are included from `folder`. A macro's definition has none: the file would
/// be looked for wherever the macro is called.
pub fn includes(
    stream: TokenStream,
    folder: Option<&Path>,
    loader: &Loader,
) -> Result<TokenStream> {
    let mut out: Vec<TokenTree> = Vec::new();
    for token in stream {
        match (&out[..], token) {
            ([.., name, bang], Group(arguments))
                if is(bang, "!") && is_any(name, &["include_str", "include_bytes"]) =>
            {
                let literal = included(name, arguments.stream(), folder)
                    .map_err(|error| loader.refusal(name.span(), &format!("{error:#}")))?;
                out.truncate(out.len() - 2);
                drop_path_to_macro(&mut out);
                out.push(literal.into());
            }
            (before, Group(group)) => {
                let is_definition = matches!(before, [.., rules, _, _] if is(rules, "macro_rules"));
                let folder = if is_definition { None } else { folder };
                out.push(regroup(&group, includes(group.stream(), folder, loader)?));
            }
            (_, token) => out.push(token),
        }
    }
    Ok(out.into_iter().collect())
}

/// What the macro called `name` gives.
fn included(name: &TokenTree, arguments: TokenStream, folder: Option<&Path>) -> Result<Literal> {
    let folder = folder.with_context(|| format!("`{name}!` cannot stand inside `macro_rules!`"))?;
    let file = syn::parse2::<syn::LitStr>(arguments).ok();
    let file = file.with_context(|| format!("`{name}!` needs a plain string"))?.value();
    let bytes = fs::read(folder.join(&file)).with_context(|| format!("cannot read {file}"))?;
    if is(name, "include_str") {
        return Ok(Literal::string(str::from_utf8(&bytes)?));
    }
    Ok(Literal::byte_string(&bytes))
}

/// Drops the `std::` of `std::include_str!`.
fn drop_path_to_macro(out: &mut Vec<TokenTree>) {
    loop {
        let length = match &out[..] {
            [.., a, b] if is_separator(a, b) => 2,
            [.., root] if is_any(root, &["std", "core"]) => 1,
            _ => return,
        };
        out.truncate(out.len() - length);
    }
}

/// Turns `1.` into `1.0`, since the formatter would print `1. ..2.` as `1...2.`.
pub fn floats(stream: TokenStream) -> TokenStream {
    let mut out: Vec<TokenTree> = Vec::new();
    for token in stream {
        let is_quoted = matches!(&out[..], [.., name, _] if is(name, "stringify"));
        out.push(match token {
            Group(group) if !is_quoted => regroup(&group, floats(group.stream())),
            TokenTree::Literal(number) if number.to_string().ends_with('.') => {
                format!("{number}0").parse().unwrap_or(number).into()
            }
            token => token,
        });
    }
    out.into_iter().collect()
}

/// Redirects a crate's paths to the `libraries` that it can name and, for the library `module`, to itself.
pub fn paths<'a>(
    file: &File,
    module: Option<&str>,
    libraries: impl Iterator<Item = &'a String>,
) -> Result<File> {
    let all = tokens::flat(file);
    let is_taken = |name: &str| {
        let defining_words = ["mod", "as", "enum", "struct", "trait", "type"];
        let is_defined = defining_words.iter().any(|word| tokens::contains(&all, &[word, name]));
        let imports_it = |row: &[TokenTree]| {
            is_segment_before(&row[..3]) && is(&row[3], name) && is(&row[4], ";")
        };
        is_defined || all.windows(5).any(imports_it)
    };
    let libraries = libraries.map(|name| (&**name, is_taken(name))).collect();
    let home =
        module.map(|module| format_ident!("{module}")).map(|module| quote!(crate::libs::#module));
    Ok(syn::parse2(Scope { home, libraries }.redirect(file.to_token_stream(), PathPosition::Code))?)
}

struct Scope<'a> {
    /// Where the crate lies in the bundle, unless that is the root.
    home: Option<TokenStream>,
    /// Each library's name, and whether the crate gives that name to something else too. If so only
    /// `::NAME` is redirected, and a bare `NAME` finds the other thing or fails to compile.
    libraries: Vec<(&'a str, bool)>,
}

#[derive(Clone, Copy, PartialEq)]
enum PathPosition {
    Code,
    /// In a `use`, where even a lone name is a path.
    Import,
}

impl Scope<'_> {
    fn redirect(&self, stream: TokenStream, outer: PathPosition) -> TokenStream {
        let tokens = Vec::from_iter(stream);
        let mut place = outer;
        let mut out: Vec<TokenTree> = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            let before = &tokens[..index];
            let after = &tokens[index + 1..];
            let has_child =
                matches!(after, [a, b, child, ..] if is_separator(a, b) && !is(child, "<"));
            let is_child = is_segment_before(before);
            let is_path = !is_child
                && (has_child
                    || place == PathPosition::Import
                        && !before.last().is_some_and(|last| is(last, "as")));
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
                (Group(_), _) if is_child && place == PathPosition::Import => {
                    out.push(token.clone())
                }
                (Group(group), _) => out.push(regroup(group, self.redirect(group.stream(), place))),
                (Ident(name), Some(home)) if is_path && name == "crate" => out.extend(home.clone()),
                (Ident(name), _) if is_path && !is_variable && is_library() => {
                    out.truncate(out.len() - if is_rooted { 2 } else { 0 });
                    out.extend(quote!(crate::libs::#name));
                }
                _ => out.push(token.clone()),
            }
            if is(token, "use") && !after.first().is_some_and(|next| is(next, "<")) {
                place = PathPosition::Import;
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
