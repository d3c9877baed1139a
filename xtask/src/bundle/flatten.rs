//! Gathers a program and its libraries into one syntax tree, with a module for each library.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use quote::format_ident;
use syn::{File, Item, parse_quote};

use super::load::Loader;
use super::manifest::{Libraries, dependencies, library_of};
use super::{light, macros, rewrite, tokens};
use crate::workspace::Problem;

pub const MEMCHR: &str = include_str!("memchr.rs");

/// With a `stand_in`, that text takes the place of `io-util`.
pub fn program(
    problem: &Problem,
    provided: &[String],
    stand_in: Option<&str>,
    loader: &mut Loader,
) -> Result<File> {
    let mut pending = dependencies(problem, problem.package, provided)?;
    let own_library = library_of(problem.package).map(|library| library.name.clone());
    if let Some(name) = &own_library {
        pending.insert(name.clone(), Some(problem.package.clone()));
    }
    let main = loader.root(problem.package, problem.main_target()?)?;
    let File { mut attrs, items, .. } = rewrite::paths(&main, None, pending.keys())?;

    let mut modules = BTreeMap::<String, Item>::new();
    while let Some((name, package)) = pending.pop_first() {
        if modules.contains_key(&name) {
            continue;
        }
        let (file, needs) = match (&package, stand_in.filter(|_| name == light::LIBRARY)) {
            (_, Some(text)) => (
                loader.parse(
                    &format!("#![allow(non_snake_case)]\n{text}"),
                    Path::new("io_util.rs"),
                )?,
                Libraries::new(),
            ),
            (Some(package), _) => (
                loader.root(package, library_of(package).context("no library")?)?,
                dependencies(problem, package, provided)?,
            ),
            (None, _) => (loader.parse(MEMCHR, Path::new("memchr.rs"))?, Libraries::new()),
        };
        let mut file = rewrite::paths(&file, Some(&name), needs.keys())?;
        macros::export(&mut file.items, loader)?;
        // Only a crate's root may have these two.
        attrs.extend(
            file.attrs.extract_if(.., |attribute| attribute.path().is_ident("recursion_limit")),
        );
        file.attrs.retain(|attribute| !attribute.path().is_ident("no_std"));
        let module = format_ident!("{name}");
        modules.insert(name, parse_quote!(pub mod #module { #file }));
        pending.extend(needs);
    }

    let own_module = own_library.and_then(|name| modules.remove(&name));
    let others = modules.values();
    let libraries: Item = parse_quote!(mod libs { #own_module #(#others)* });
    // A macro holds in all that follows it, so one of the program's could replace one of `std`'s.
    if would_be_reached_by(&libraries, &items) {
        return Ok(parse_quote!(#![allow(unused)] #(#attrs)* #libraries #(#items)*));
    }
    Ok(parse_quote!(#![allow(unused)] #(#attrs)* #(#items)* #libraries))
}

/// Whether `libraries` call a macro by a name that `program` gives to one of its own.
pub fn would_be_reached_by(libraries: &impl quote::ToTokens, program: &[Item]) -> bool {
    let called = tokens::flat(libraries);
    let own = Vec::from_iter(program.iter().flat_map(tokens::flat));
    let mut definitions = own.windows(3).filter(|row| tokens::is(&row[0], "macro_rules"));
    definitions.any(|row| tokens::contains(&called, &[&row[2].to_string(), "!"]))
}
