//! Gives a library's exported macros their paths. `#[macro_export]` would put them at the bundle's
//! root, where two libraries' macros could collide.

use anyhow::Result;
use quote::{ToTokens, format_ident, quote};
use syn::{Attribute, Item, ItemMacro, ItemMod, Meta, parse_quote};

use super::load::Loader;
use super::tokens::{self, contains, is};

/// `use NAME` cannot tell a macro from the built-in attribute of the same name.
const ATTRIBUTES: &str = "allow cfg cold deny deprecated doc expect feature forbid ignore inline link path repr used warn";
pub const STD_MACROS: &str = "assert assert_eq assert_ne cfg dbg eprint eprintln format format_args matches panic print println todo vec write writeln";

/// Moves the exported macros among a library's `items` to a module at its top.
pub fn export(items: &mut Vec<Item>, loader: &Loader) -> Result<()> {
    let definitions = take_exported(items, &[]);
    let rest = tokens::flat(&quote!(#(#items)*));
    let all = tokens::flat(&quote!(#(#items)* #(#definitions)*));
    if let Some(stray) = all.iter().find(|token| is(token, "macro_export")) {
        let reason = "`macro_export` must stand alone, on a macro in a module: not in a function, a macro or a `cfg_attr`";
        return Err(loader.refusal(stray.span(), reason));
    }
    let mut inside = Vec::new();
    let mut imports = Vec::new();
    for definition in definitions {
        let Some(name) = &definition.ident else { continue };
        let conditions = &definition.attrs;
        let is_among = |names: &str| names.split(' ').any(|known| name == known);
        let text = name.to_string();
        // At the top it would come before, not after, the other macro of its name.
        if contains(&rest, &["macro_rules", "!", &text])
            || is_among(STD_MACROS) && contains(&rest, &[&text, "!"])
        {
            let reason = format!(
                "the exported macro `{name}!` has the name of another macro that its crate uses"
            );
            return Err(loader.refusal(name.span(), &reason));
        }
        let mut alias = name.clone();
        if is_among(ATTRIBUTES) {
            alias = format_ident!("{name}_");
            inside.push(
                ItemMacro { ident: Some(alias.clone()), ..definition.clone() }.into_token_stream(),
            );
        }
        inside.push(quote!(#definition #(#conditions)* pub(crate) use #alias as #name;));
        imports.push(parse_quote!(#(#conditions)* pub(crate) use self::__macros::#name;));
    }
    // In a module of its own, `use NAME` imports no module or function of that name with it.
    items.splice(
        ..0,
        [parse_quote!(#[macro_use] mod __macros { #(#inside)* })].into_iter().chain(imports),
    );
    Ok(())
}

/// Each macro comes with the `cfg` attributes of the modules that it was in.
fn take_exported(items: &mut Vec<Item>, conditions: &[Attribute]) -> Vec<ItemMacro> {
    let with_conditions = |attributes: &[Attribute]| -> Vec<Attribute> {
        let own = attributes
            .iter()
            .filter(|attribute| attribute.path().is_ident("cfg"))
            .map(|attribute| &attribute.meta);
        own.map(|condition| parse_quote!(#[#condition])).chain(conditions.iter().cloned()).collect()
    };
    let is_export = |attribute: &Attribute| matches!(&attribute.meta, Meta::Path(path) if path.is_ident("macro_export"));
    let mut macros = Vec::new();
    items.retain_mut(|item| match item {
        Item::Mod(ItemMod { content: Some((_, inner)), attrs, .. }) => {
            macros.extend(take_exported(inner, &with_conditions(attrs)));
            true
        }
        Item::Macro(definition) if definition.attrs.iter().any(is_export) => {
            macros.push(ItemMacro {
                attrs: with_conditions(&definition.attrs),
                ..definition.clone()
            });
            false
        }
        _ => true,
    });
    macros
}
