//! The names that a piece of code may refer to. Too many only cost bytes; too few break a bundle.

use std::collections::HashSet;

use proc_macro2::{Ident, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;

use super::macros::STD_MACROS;
use super::tokens::{self, is};

#[derive(Default)]
pub struct Mentions {
    pub any: HashSet<String>,
    /// Those that stand where a method or an associated constant can.
    pub members: HashSet<String>,
    /// Those that stand where a module can.
    pub parents: HashSet<String>,
}

impl Mentions {
    /// `is_own` says whether the bundle defines a macro of some name.
    pub fn add(&mut self, node: &impl ToTokens, is_own: impl Fn(&str) -> bool) {
        let all = tokens::flat(node);
        // A macro may put any of its names where a member or a module stands. Those of `std` do
        // not, unless the bundle has replaced them.
        let has_macro = all.windows(3).any(|row| match row {
            [TokenTree::Ident(name), bang, TokenTree::Group(_)] if is(bang, "!") => {
                is_own(&text(name)) || !STD_MACROS.split(' ').any(|known| name == known)
            }
            _ => is(&row[0], "macro_rules"),
        });
        for (index, token) in all.iter().enumerate() {
            match token {
                TokenTree::Ident(name) => {
                    let after = &all[index + 1..];
                    if has_macro || is_member(&all[..index], after) {
                        self.members.insert(text(name));
                    }
                    if has_macro || matches!(after, [a, b, ..] if tokens::is_separator(a, b)) {
                        self.parents.insert(text(name));
                    }
                    // These two macros call a method that they do not name.
                    if name == "write" || name == "writeln" {
                        self.members.insert("write_fmt".into());
                    }
                    self.any.insert(text(name));
                }
                TokenTree::Literal(literal) => self.add_fields(&literal.to_string()),
                _ => {}
            }
        }
    }

    /// A format string mentions what stands in its braces.
    fn add_fields(&mut self, literal: &str) {
        for rest in literal.split('{').skip(1) {
            let field = rest.split_once('}').unwrap_or_default().0;
            let words = field.split(|mark: char| !mark.is_alphanumeric() && mark != '_');
            self.any.extend(words.map(String::from));
        }
    }

    pub fn count(&self) -> usize {
        self.any.len() + self.members.len() + self.parents.len()
    }
}

/// Whether a name between these tokens follows `::`, or is called as a method.
fn is_member(before: &[TokenTree], after: &[TokenTree]) -> bool {
    match (before, after) {
        ([.., a, b], _) if tokens::is_separator(a, b) => true,
        ([.., dot], [next, ..]) if is(dot, ".") => {
            matches!(next, TokenTree::Group(_)) || is(next, ":")
        }
        _ => false,
    }
}

pub fn names(node: &impl ToTokens) -> std::vec::IntoIter<Ident> {
    let mut names = Vec::new();
    for token in tokens::flat(node) {
        if let TokenTree::Ident(name) = token {
            names.push(name);
        }
    }
    names.into_iter()
}

pub fn text(name: &Ident) -> String {
    name.unraw().to_string()
}
