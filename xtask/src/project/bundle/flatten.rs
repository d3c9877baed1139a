//! Gathers a program and its libraries into one syntax tree, with a module for each library.

use std::collections::VecDeque;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{DependencyKind, Package};
use quote::{ToTokens, format_ident};
use syn::ext::IdentExt;
use syn::{Expr, ExprLit, File, Item, ItemMod, Lit, parse_quote};

use super::rewrite::Scope;
use super::strip;
use crate::project::Problem;

pub fn program(problem: &Problem) -> Result<File> {
    let package = &problem.package;
    let main = package.targets.iter().find(|target| target.is_bin() && target.name == problem.name);
    let main = main.context("the crate has no program")?.src_path.as_std_path();
    let mut libraries = dependencies(package)?;
    libraries.insert(0, module_name(&problem.name));
    let mut program = load(main, folder_of(main), &Scope { module: None, libraries: &libraries })?;

    let (mut pending, mut done) = (VecDeque::from(libraries), Vec::new());
    while let Some(name) = pending.pop_front() {
        if done.contains(&name) {
            continue;
        }
        let member =
            problem.workspace.packages.iter().find(|member| module_name(&member.name) == name);
        let (root, libraries) = match member {
            Some(member) => {
                let library = member.targets.iter().find(|target| target.is_lib());
                let library = library.with_context(|| format!("{name} is no plain library"))?;
                (library.src_path.clone(), dependencies(member)?)
            }
            None if name == "memchr" => (
                problem.workspace.workspace_root.join("xtask/src/project/bundle/memchr.rs"),
                Vec::new(),
            ),
            None => bail!(
                "cannot bundle the dependency `{name}`: only crates of this workspace and memchr fit"
            ),
        };
        let scope = Scope { module: Some(&name), libraries: &libraries };
        let File { attrs, mut items, .. } = load(root.as_ref(), folder_of(root.as_ref()), &scope)?;
        let (module, macros) = (format_ident!("{name}"), take_exported_macros(&mut items));
        // Public, so that what this program does not use raises no warning.
        program.items.push(parse_quote!(pub mod #module { #(#attrs)* #(#macros)* #(#items)* }));
        pending.extend(libraries);
        done.push(name);
    }
    Ok(program)
}

/// The module names of what a crate ships with.
fn dependencies(package: &Package) -> Result<Vec<String>> {
    let name = &package.name;
    let has_defaults = package.features.get("default").is_some_and(|features| !features.is_empty());
    ensure!(!has_defaults, "cannot bundle {name}: it has default features, and a bundle has none");
    let shipped = (package.dependencies.iter())
        .filter(|dependency| dependency.kind == DependencyKind::Normal && !dependency.optional);
    let check = |dependency: &cargo_metadata::Dependency| {
        let is_plain = dependency.rename.is_none() && dependency.features.is_empty();
        ensure!(
            is_plain,
            "cannot bundle {name}: it renames `{}` or turns on its features",
            dependency.name
        );
        Ok(module_name(&dependency.name))
    };
    shipped.map(check).collect()
}

/// Parses `path` and its modules, whose files are in `folder`.
fn load(path: &Path, folder: &Path, scope: &Scope) -> Result<File> {
    let parse = || -> Result<File> {
        let mut file = syn::parse_file(&fs::read_to_string(path)?)?;
        strip::unshipped(&mut file);
        // A module hides a library of the same name.
        let mut libraries = scope.libraries.to_vec();
        libraries.retain(|name| {
            !file.items.iter().any(|item| matches!(item, Item::Mod(own) if own.ident == name))
        });
        let scope = Scope { libraries: &libraries, ..*scope };
        Ok(syn::parse2(scope.rewrite(file.into_token_stream(), folder_of(path))?)?)
    };
    let mut file = parse().with_context(|| format!("cannot bundle {}", path.display()))?;
    inline_modules(&mut file.items, folder, folder_of(path), scope)?;
    Ok(file)
}

/// `base` is what a `#[path]` is relative to.
fn inline_modules(items: &mut [Item], folder: &Path, base: &Path, scope: &Scope) -> Result<()> {
    for item in items {
        let Item::Mod(module) = item else { continue };
        let chosen = take_path(module).map(|path| base.join(path));
        let own_folder = folder.join(module.ident.unraw().to_string());
        if let Some((_, items)) = &mut module.content {
            let folder = chosen.unwrap_or(own_folder);
            inline_modules(items, &folder, &folder, scope)?;
            continue;
        }
        let beside = own_folder.with_extension("rs");
        let file = match chosen {
            Some(path) => load(&path, folder_of(&path), scope)?,
            None if beside.exists() => load(&beside, &own_folder, scope)?,
            None => load(&own_folder.join("mod.rs"), &own_folder, scope)?,
        };
        module.attrs.extend(file.attrs);
        (module.content, module.semi) = (Some((Default::default(), file.items)), None);
    }
    Ok(())
}

fn take_path(module: &mut ItemMod) -> Option<String> {
    let attribute =
        module.attrs.extract_if(.., |attribute| attribute.path().is_ident("path")).next()?;
    match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(path), .. }) => Some(path.value()),
        _ => None,
    }
}

/// `#[macro_export]` would put a macro at the bundle's root, where two libraries' macros could
/// collide. This takes them out, to be defined at the top of their library's module instead.
fn take_exported_macros(items: &mut Vec<Item>) -> Vec<Item> {
    let mut macros = Vec::new();
    items.retain_mut(|item| match item {
        Item::Mod(ItemMod { content: Some((_, inner)), .. }) => {
            macros.extend(take_exported_macros(inner));
            true
        }
        Item::Macro(definition) => {
            let mut exports = definition
                .attrs
                .extract_if(.., |attribute| attribute.path().is_ident("macro_export"));
            let is_exported = exports.next().is_some();
            drop(exports);
            if is_exported {
                let (name, conditions) = (&definition.ident, &definition.attrs);
                macros.push(parse_quote!(#[allow(unused_macros)] #definition));
                macros.push(
                    parse_quote!(#[allow(unused_imports)] #(#conditions)* pub(crate) use #name;),
                );
            }
            !is_exported
        }
        _ => true,
    });
    macros
}

fn module_name(package: &str) -> String {
    package.replace('-', "_")
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}
