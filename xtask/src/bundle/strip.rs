//! Removes what a judge's compiler would skip: tests, all that is behind a feature, docs and lints.

use std::mem;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, File, Meta, Token};

use super::Content;

pub fn unshipped(file: &mut File, content: Content) {
    let mut stripper = Stripper { content };
    if stripper.excludes(&file.attrs) {
        file.items.clear();
        file.attrs.clear();
    }
    stripper.visit_file_mut(file);
}

struct Stripper {
    content: Content,
}

/// Defines a visitor for each kind of node that holds a list of things with attributes.
macro_rules! strip_lists {
    ($($visit:ident: $node:ident.$list:ident,)*) => {$(
        fn $visit(&mut self, node: &mut syn::$node) {
            node.$list = mem::take(&mut node.$list).into_iter().filter(|node| self.is_shipped(node)).collect();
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

    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        attributes.retain(|attribute| !self.is_idle(&attribute.meta));
    }

    fn visit_item_mod_mut(&mut self, module: &mut syn::ItemMod) {
        if let Some((_, items)) = &mut module.content {
            items.retain(|_| !self.excludes(&module.attrs));
            items.retain(|item| self.is_shipped(item));
        }
        visit_mut::visit_item_mod_mut(self, module);
    }

    fn visit_expr_struct_mut(&mut self, value: &mut syn::ExprStruct) {
        // Pairs keep the comma that must stand before a `..rest`.
        value.fields = mem::take(&mut value.fields)
            .into_pairs()
            .filter(|node| self.is_shipped(node))
            .collect();
        visit_mut::visit_expr_struct_mut(self, value);
    }
}

impl Stripper {
    fn is_shipped(&self, node: &impl ToTokens) -> bool {
        let leading = |input: ParseStream| {
            let attributes = input.call(Attribute::parse_outer)?;
            input.parse::<TokenStream>().map(|_| attributes)
        };
        !self.excludes(&leading.parse2(node.to_token_stream()).unwrap_or_default())
    }

    fn excludes(&self, attributes: &[Attribute]) -> bool {
        attributes.iter().any(|attribute| {
            let path = attribute.path();
            path.is_ident("test")
                || path.is_ident("cfg") && self.holds(&attribute.meta) == Some(false)
        })
    }

    /// Whether an attribute makes no difference to the program. A lint could only fail it.
    fn is_idle(&self, attribute: &Meta) -> bool {
        match &*attribute.path().to_token_stream().to_string() {
            "doc" | "deny" | "forbid" | "warn" | "must_use" | "non_exhaustive" => true,
            "cfg" => self.holds(attribute) == Some(true),
            "cfg_attr" => parts(attribute).split_first().is_some_and(|(condition, rest)| {
                self.holds(condition) == Some(false) || rest.iter().all(|part| self.is_idle(part))
            }),
            _ => false,
        }
    }

    /// Whether a `cfg` condition holds in a bundle, or `None` if that is up to the judge's machine.
    fn holds(&self, condition: &Meta) -> Option<bool> {
        let parts: Vec<_> = parts(condition).iter().map(|part| self.holds(part)).collect();
        match &*condition.path().get_ident()?.to_string() {
            "test" | "doc" | "doctest" | "feature" => Some(false),
            "bundled" => Some(true),
            "judge_only" => Some(self.content >= Content::JudgeOnly),
            "slow_numbers" => Some(self.content >= Content::SlowNumbers),
            "cfg" => *parts.first()?,
            "not" => parts.first()?.map(|part| !part),
            // One true part settles `any`, and one false part settles `all`.
            "any" if parts.contains(&Some(true)) => Some(true),
            "all" if parts.contains(&Some(false)) => Some(false),
            "any" | "all" => parts.into_iter().reduce(Option::and)?,
            _ => None,
        }
    }
}

/// What stands in an attribute's parentheses.
fn parts(attribute: &Meta) -> Vec<Meta> {
    let parts = attribute
        .require_list()
        .and_then(|list| list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated));
    parts.into_iter().flatten().collect()
}
