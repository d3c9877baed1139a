//! Makes a file's code mean the same inside a bundle. Working on tokens reaches into macros, and
//! never into literals.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use proc_macro2::TokenTree::{Group, Ident, Punct};
use proc_macro2::{Delimiter, Literal, Spacing, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};

/// Where a file's crate lies in the bundle, and which libraries it can name.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub module: Option<&'a str>,
    pub libraries: &'a [String],
}

impl Scope<'_> {
    /// Redirects paths, drops documentation, and embeds files that are included from `folder`.
    pub fn rewrite(&self, tokens: TokenStream, folder: &Path) -> Result<TokenStream> {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let mut out = Vec::new();
        let mut rest = &tokens[..];
        while let [token, after @ ..] = rest {
            let doc = doc_length(rest);
            if doc > 0 {
                rest = &rest[doc..];
                continue;
            }
            rest = after;
            match (token, after) {
                (Group(group), _) => {
                    let inside = self.rewrite(group.stream(), folder)?;
                    out.push(proc_macro2::Group::new(group.delimiter(), inside).into());
                }
                (Ident(name), [bang, Group(arguments), after @ ..]) if is(bang, "!") => {
                    match embed(&name.to_string(), arguments.stream(), folder)? {
                        Some(literal) => {
                            // Drops the `std::` of `std::include_str!`.
                            if matches!(&out[..], [.., a, b, c] if (is(a, "std") || is(a, "core")) && is_separator(b, c))
                            {
                                out.truncate(out.len() - 3);
                            }
                            out.push(literal.into());
                            rest = after;
                        }
                        None => out.push(token.clone()),
                    }
                }
                (Ident(name), [next, ..]) if name == "extern" && is(next, "crate") => {
                    bail!("`extern crate` cannot be bundled; import with `use`")
                }
                (Ident(_), _) => self.push_name(token, after, &mut out),
                _ => out.push(token.clone()),
            }
        }
        Ok(out.into_iter().collect())
    }

    /// Turns `crate::a` into `crate::MODULE::a`, and `LIBRARY::a` into `crate::LIBRARY::a`.
    fn push_name(&self, name: &TokenTree, after: &[TokenTree], out: &mut Vec<TokenTree>) {
        let has_child = matches!(after, [a, b, child, ..] if is_separator(a, b) && !is(child, "<"));
        let is_path = has_child || out.last().is_some_and(|last| is(last, "use"));
        let redirected = match self.module {
            Some(module) if is_path && is(name, "crate") => {
                let module = format_ident!("{module}");
                quote!(crate::#module)
            }
            _ if is_path && self.libraries.iter().any(|library| is(name, library)) => {
                match &out[..] {
                    [.., parent, a, b] if is_separator(a, b) && is_segment(parent) => {
                        name.to_token_stream()
                    }
                    [.., a, b] if is_separator(a, b) => {
                        out.truncate(out.len() - 2);
                        quote!(crate::#name)
                    }
                    _ => quote!(crate::#name),
                }
            }
            _ => name.to_token_stream(),
        };
        out.extend(redirected);
    }
}

/// The literal that a call of this macro stands for, if it includes a file.
fn embed(name: &str, arguments: TokenStream, folder: &Path) -> Result<Option<Literal>> {
    let read = || -> Result<Vec<u8>> {
        let file: syn::LitStr = syn::parse2(arguments)
            .ok()
            .with_context(|| format!("`{name}!` needs a plain string"))?;
        fs::read(folder.join(file.value())).with_context(|| format!("cannot read {}", file.value()))
    };
    Ok(match name {
        "include_str" => Some(Literal::string(str::from_utf8(&read()?)?)),
        "include_bytes" => Some(Literal::byte_string(&read()?)),
        "include" | "env" | "option_env" => {
            bail!("`{name}!` depends on the machine that compiles it")
        }
        _ => None,
    })
}

/// How many of the first tokens are a `#[doc …]` or `#![doc …]`, as doc comments are to a parser.
fn doc_length(tokens: &[TokenTree]) -> usize {
    let is_doc = |token: &TokenTree| {
        matches!(token, Group(group) if group.delimiter() == Delimiter::Bracket
            && group.stream().into_iter().next().is_some_and(|first| is(&first, "doc")))
    };
    match tokens {
        [hash, doc, ..] if is(hash, "#") && is_doc(doc) => 2,
        [hash, bang, doc, ..] if is(hash, "#") && is(bang, "!") && is_doc(doc) => 3,
        _ => 0,
    }
}

/// Whether a `::` after this token continues a path, rather than starting one.
fn is_segment(token: &TokenTree) -> bool {
    syn::parse2::<syn::PathSegment>(token.clone().into()).is_ok()
}

fn is_separator(first: &TokenTree, second: &TokenTree) -> bool {
    matches!(first, Punct(colon) if colon.spacing() == Spacing::Joint)
        && is(first, ":")
        && is(second, ":")
}

fn is(token: &TokenTree, text: &str) -> bool {
    matches!(token, Ident(_) | Punct(_)) && token.to_string() == text
}
