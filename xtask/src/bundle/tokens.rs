//! Small questions about tokens. Working on tokens reaches into macros, and never into literals.

use proc_macro2::{Group, Spacing, TokenStream, TokenTree};
use quote::ToTokens;

pub fn is(token: &TokenTree, text: &str) -> bool {
    match token {
        TokenTree::Ident(name) => name == text,
        TokenTree::Punct(mark) => text.chars().eq([mark.as_char()]),
        _ => false,
    }
}

pub fn is_any(token: &TokenTree, texts: &[&str]) -> bool {
    texts.iter().any(|text| is(token, text))
}

/// Whether these two are `::`.
pub fn is_separator(first: &TokenTree, second: &TokenTree) -> bool {
    matches!(first, TokenTree::Punct(colon) if colon.spacing() == Spacing::Joint)
        && is(first, ":")
        && is(second, ":")
}

/// Every token of `node` in order, each group followed by what is in it.
pub fn flat(node: &impl ToTokens) -> Vec<TokenTree> {
    fn gather(stream: TokenStream, out: &mut Vec<TokenTree>) {
        for token in stream {
            out.push(token.clone());
            if let TokenTree::Group(group) = token {
                gather(group.stream(), out);
            }
        }
    }
    let mut out = Vec::new();
    gather(node.to_token_stream(), &mut out);
    out
}

/// Whether `words` stand in a row among `tokens`.
pub fn contains(tokens: &[TokenTree], words: &[&str]) -> bool {
    tokens
        .windows(words.len())
        .any(|row| row.iter().zip(words).all(|(token, word)| is(token, word)))
}

/// A group with the same brackets around other tokens.
pub fn regroup(group: &Group, inside: TokenStream) -> TokenTree {
    let mut changed = Group::new(group.delimiter(), inside);
    changed.set_span(group.span());
    changed.into()
}
