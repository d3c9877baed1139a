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
    /// A macro may turn any name into a member's or a parent's, unless it is one of `std`'s. One that
    /// `is_own` may have such a name too.
    pub fn add(&mut self, node: &impl ToTokens, is_own: impl Fn(&str) -> bool) {
        let all = tokens::flat(node);
        let has_macro = all.windows(3).any(|row| match row {
            [TokenTree::Ident(name), bang, TokenTree::Group(_)] if is(bang, "!") => {
                is_own(&text(name)) || !STD_MACROS.split(' ').any(|known| name == known)
            }
            [word, ..] => is(word, "macro_rules"),
            [] => false,
        });
        for (index, token) in all.iter().enumerate() {
            match token {
                TokenTree::Ident(name) => {
                    let is_member = match (&all[..index], all.get(index + 1)) {
                        ([.., a, b], _) if tokens::is_separator(a, b) => true,
                        ([.., dot], Some(next)) if is(dot, ".") => {
                            matches!(next, TokenTree::Group(_)) || is(next, ":")
                        }
                        _ => false,
                    };
                    self.members.extend((is_member || has_macro).then(|| text(name)));
                    let is_parent =
                        matches!(&all[index + 1..], [a, b, ..] if tokens::is_separator(a, b));
                    self.parents.extend((is_parent || has_macro).then(|| text(name)));
                    self.any.insert(text(name));
                }
                // A format string mentions what stands in its braces.
                TokenTree::Literal(literal) => {
                    for rest in literal.to_string().split('{').skip(1) {
                        let field = rest.split_once('}').unwrap_or_default().0;
                        let words =
                            field.split(|mark: char| !mark.is_alphanumeric() && mark != '_');
                        self.any.extend(words.map(String::from));
                    }
                }
                _ => {}
            }
        }
    }

    pub fn count(&self) -> usize {
        self.any.len() + self.members.len() + self.parents.len()
    }
}

pub fn names(node: &impl ToTokens) -> std::vec::IntoIter<Ident> {
    let names = tokens::flat(node)
        .into_iter()
        .filter_map(|token| if let TokenTree::Ident(name) = token { Some(name) } else { None });
    names.collect::<Vec<_>>().into_iter()
}

pub fn text(name: &Ident) -> String {
    name.unraw().to_string()
}
