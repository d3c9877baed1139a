//! Small questions about items.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Attribute, ImplItem, Item, TraitItem};

use super::tokens::{self, contains, is};

pub fn name_of(item: &Item) -> Option<&Ident> {
    Some(match item {
        Item::Const(item) => &item.ident,
        Item::Enum(item) => &item.ident,
        Item::Fn(item) => &item.sig.ident,
        Item::Macro(item) => item.ident.as_ref()?,
        Item::Static(item) => &item.ident,
        Item::Struct(item) => &item.ident,
        Item::Trait(item) => &item.ident,
        Item::Type(item) => &item.ident,
        Item::Union(item) => &item.ident,
        _ => return None,
    })
}

pub fn declared_name(member: &TraitItem) -> Option<&Ident> {
    match member {
        TraitItem::Fn(method) => Some(&method.sig.ident),
        TraitItem::Const(constant) => Some(&constant.ident),
        _ => None,
    }
}

pub fn member_name(member: &ImplItem) -> Option<&Ident> {
    match member {
        ImplItem::Fn(method) => Some(&method.sig.ident),
        ImplItem::Const(constant) => Some(&constant.ident),
        _ => None,
    }
}

/// Whether an item has an effect even if no path leads to it.
pub fn acts_unnamed(item: &Item) -> bool {
    let is_linked = |list| {
        let all = tokens::flat(&attributes(list));
        let words = ["global_allocator", "no_mangle", "export_name", "link_section", "used"];
        words.iter().any(|word| contains(&all, &[word]))
    };
    match item {
        Item::Impl(_) | Item::Macro(_) => true,
        Item::Const(item) => item.ident == "_",
        Item::Fn(item) => is_linked(&item.attrs),
        Item::Static(item) => is_linked(&item.attrs),
        Item::Mod(module) => module.content.iter().flat_map(|(_, items)| items).any(acts_unnamed),
        _ => false,
    }
}

/// The `TRAIT` of a macro whose only rule gives `$(impl TRAIT for $type { … })*`.
pub fn only_trait(rules: &TokenStream) -> Option<String> {
    use TokenTree::Group;
    let list = |stream: TokenStream| Vec::from_iter(stream);
    let ([_, _, _, Group(body)] | [_, _, _, Group(body), _]) = &list(rules.clone())[..] else {
        return None;
    };
    let [_, Group(each), _] = &list(body.stream())[..] else { return None };
    let each = list(each.stream());
    let is_block =
        |token: &TokenTree| matches!(token, Group(group) if group.delimiter() == Delimiter::Brace);
    let is_one_impl =
        is(each.first()?, "impl") && each.iter().position(is_block) == Some(each.len() - 1);
    let name = each.windows(2).find(|pair| is(&pair[1], "for"))?[0].to_string();
    is_one_impl.then_some(name)
}

pub fn attributes(list: &[Attribute]) -> impl ToTokens + use<> {
    quote!(#(#list)*)
}
