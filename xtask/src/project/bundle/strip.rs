//! Removes the code that a judge's compiler would skip: tests, and all that is behind a feature.

use std::mem;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, File, Meta, Token};

pub fn unshipped(file: &mut File) {
    if file.attrs.iter().any(excludes) {
        file.items.clear();
        file.attrs.clear();
    }
    Stripper.visit_file_mut(file);
}

struct Stripper;

/// Defines a visitor for each kind of node that holds a list of things with attributes.
macro_rules! strip_lists {
    ($($visit:ident: $node:ident.$list:ident,)*) => {$(
        fn $visit(&mut self, node: &mut syn::$node) {
            node.$list = mem::take(&mut node.$list).into_iter().filter(is_shipped).collect();
            visit_mut::$visit(self, node);
        }
    )*};
}

impl VisitMut for Stripper {
    strip_lists! {
        visit_file_mut: File.items,
        visit_item_impl_mut: ItemImpl.items,
        visit_item_trait_mut: ItemTrait.items,
        visit_item_enum_mut: ItemEnum.variants,
        visit_fields_named_mut: FieldsNamed.named,
        visit_block_mut: Block.stmts,
        visit_expr_match_mut: ExprMatch.arms,
    }

    fn visit_item_mod_mut(&mut self, module: &mut syn::ItemMod) {
        if let Some((_, items)) = &mut module.content {
            items.retain(|_| !module.attrs.iter().any(excludes));
            items.retain(is_shipped);
        }
        visit_mut::visit_item_mod_mut(self, module);
    }

    fn visit_expr_struct_mut(&mut self, value: &mut syn::ExprStruct) {
        // Pairs keep the comma that must stand before a `..rest`.
        value.fields = mem::take(&mut value.fields).into_pairs().filter(is_shipped).collect();
        visit_mut::visit_expr_struct_mut(self, value);
    }
}

fn is_shipped(node: &impl ToTokens) -> bool {
    let leading = |input: ParseStream| {
        let attributes = input.call(Attribute::parse_outer)?;
        input.parse::<TokenStream>().map(|_| attributes)
    };
    !leading.parse2(node.to_token_stream()).unwrap_or_default().iter().any(excludes)
}

fn excludes(attribute: &Attribute) -> bool {
    let path = attribute.path();
    path.is_ident("test")
        || path.is_ident("cfg")
            && attribute.parse_args().is_ok_and(|condition| holds(&condition) == Some(false))
}

/// Whether a `cfg` condition holds in a bundle, or `None` if that is up to the judge's machine.
fn holds(condition: &Meta) -> Option<bool> {
    let name = condition.path().get_ident()?.to_string();
    let Meta::List(list) = condition else {
        return ["test", "doc", "doctest", "feature"].contains(&&*name).then_some(false);
    };
    let parts = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).ok()?;
    let parts: Vec<_> = parts.iter().map(holds).collect();
    if name == "not" {
        return parts.first()?.map(|part| !part);
    }
    // One true part settles `any`, and one false part settles `all`.
    let decisive = name == "any";
    if parts.contains(&Some(decisive)) {
        Some(decisive)
    } else {
        (!parts.contains(&None)).then_some(!decisive)
    }
}
