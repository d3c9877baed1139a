//! Gathers a program and its libraries into one syntax tree, with a module for each library.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{DependencyKind, Edition, MetadataCommand, Package, Target};
use quote::{ToTokens, format_ident};
use syn::ext::IdentExt;
use syn::{Expr, ExprLit, File, Item, ItemMod, Lit, parse_quote};

use super::{macros, rewrite, strip, tokens};
use crate::workspace::Problem;

pub const MEMCHR: &str = include_str!("memchr.rs");

/// Each library by its module's name. `memchr` has no package, but a stand-in.
type Libraries = BTreeMap<String, Option<Package>>;

pub fn program(problem: &Problem, is_judge_only: bool) -> Result<File> {
    let (package, loader) = (problem.package, Loader { is_judge_only });
    let mut pending = dependencies(problem, package)?;
    pending
        .extend(library_of(package).map(|library| (library.name.clone(), Some(package.clone()))));
    let File { mut attrs, items, .. } =
        rewrite::paths(&loader.root(problem.main_target()?)?, None, pending.keys())?;

    let mut modules = BTreeMap::<String, Item>::new();
    while let Some((name, package)) = pending.pop_first() {
        if modules.contains_key(&name) {
            continue;
        }
        let (file, needs) = match &package {
            Some(package) => (
                loader.root(library_of(package).context("no library")?)?,
                dependencies(problem, package)?,
            ),
            None => (loader.parse(MEMCHR, Path::new(""))?, Libraries::new()),
        };
        let mut file = rewrite::paths(&file, Some(&name), needs.keys())?;
        macros::export(&mut file.items).with_context(|| format!("cannot bundle {name}"))?;
        // Only a crate's root may have these two.
        attrs.extend(
            file.attrs.extract_if(.., |attribute| attribute.path().is_ident("recursion_limit")),
        );
        file.attrs.retain(|attribute| !attribute.path().is_ident("no_std"));
        let module = format_ident!("{name}");
        modules.insert(name, parse_quote!(pub mod #module { #file }));
        pending.extend(needs);
    }
    // The libraries come first, where the program's macros cannot reach them.
    let modules = modules.values();
    Ok(parse_quote!(#![allow(unused)] #(#attrs)* mod libs { #(#modules)* } #(#items)*))
}

fn library_of(package: &Package) -> Option<&Target> {
    package.targets.iter().find(|target| target.is_lib() || target.is_rlib())
}

/// What a crate ships with, provided that its manifest asks for nothing that one file lacks.
fn dependencies(problem: &Problem, package: &Package) -> Result<Libraries> {
    let name = &package.name;
    let has_defaults = package.features.get("default").is_some_and(|features| !features.is_empty());
    ensure!(!has_defaults, "cannot bundle {name}: it has default features, and a bundle has none");
    ensure!(
        !package.targets.iter().any(Target::is_custom_build),
        "cannot bundle {name}: it has a build script (build.rs)"
    );
    let mut libraries = Libraries::new();
    for dependency in package
        .dependencies
        .iter()
        .filter(|needed| needed.kind == DependencyKind::Normal && !needed.optional)
    {
        let other = &dependency.name;
        let is_plain = dependency.rename.is_none() && dependency.features.is_empty();
        ensure!(is_plain, "cannot bundle {name}: it renames `{other}` or turns on its features");
        let Some(folder) = &dependency.path else {
            ensure!(
                other == "memchr",
                "cannot bundle the dependency `{other}`: only crates given by a path and memchr fit"
            );
            libraries.insert(other.clone(), None);
            continue;
        };
        let manifest = folder.join("Cargo.toml");
        let find = |packages: &[Package]| {
            packages.iter().find(|package| package.manifest_path == manifest).cloned()
        };
        let package = match find(problem.workspace.packages()) {
            Some(member) => member,
            None => {
                find(&MetadataCommand::new().manifest_path(&manifest).no_deps().exec()?.packages)
                    .with_context(|| format!("there is no package in {folder}"))?
            }
        };
        let library = library_of(&package).with_context(|| {
            format!("cannot bundle `{other}`: it is a proc-macro, or no library")
        })?;
        libraries.insert(library.name.clone(), Some(package));
    }
    Ok(libraries)
}

#[derive(Clone, Copy)]
struct Loader {
    is_judge_only: bool,
}

impl Loader {
    fn root(self, target: &Target) -> Result<File> {
        let (path, edition) = (target.src_path.as_std_path(), target.edition);
        // The same code can mean something else in another edition.
        ensure!(
            edition == Edition::E2021,
            "cannot bundle {}: it has edition {edition}, and a bundle has 2021",
            target.name
        );
        self.load(path, folder_of(path))
    }

    /// Parses `path` and its modules, whose files are in `folder`.
    fn load(self, path: &Path, folder: &Path) -> Result<File> {
        let parse = || self.parse(&fs::read_to_string(path)?, folder_of(path));
        let mut file = parse().with_context(|| format!("cannot bundle {}", path.display()))?;
        self.inline_modules(&mut file.items, folder, folder_of(path))?;
        Ok(file)
    }

    fn parse(self, source: &str, folder: &Path) -> Result<File> {
        // The compiler reads CRLF as LF, also inside a literal.
        let mut file = syn::parse_file(&source.replace("\r\n", "\n"))?;
        strip::unshipped(&mut file, self.is_judge_only);
        Ok(syn::parse2(rewrite::includes(file.into_token_stream(), Some(folder))?)?)
    }

    /// `base` is what a `#[path]` is relative to.
    fn inline_modules(self, items: &mut [Item], folder: &Path, base: &Path) -> Result<()> {
        for item in items {
            let Item::Mod(module) = item else { continue };
            let chosen = take_path(module)?.map(|path| base.join(path));
            let own_folder = folder.join(module.ident.unraw().to_string());
            if let Some((_, items)) = &mut module.content {
                let folder = chosen.unwrap_or(own_folder);
                self.inline_modules(items, &folder, &folder)?;
                continue;
            }
            let beside = own_folder.with_extension("rs");
            let file = match chosen {
                Some(path) => self.load(&path, folder_of(&path))?,
                None if beside.exists() => self.load(&beside, &own_folder)?,
                None => self.load(&own_folder.join("mod.rs"), &own_folder)?,
            };
            module.attrs.extend(file.attrs);
            (module.content, module.semi) = (Some((Default::default(), file.items)), None);
        }
        Ok(())
    }
}

fn take_path(module: &mut ItemMod) -> Result<Option<String>> {
    let chooses_path =
        |attribute: &syn::Attribute| tokens::contains(&tokens::flat(attribute), &["path", "="]);
    let Some(attribute) = module.attrs.extract_if(.., |attribute| chooses_path(attribute)).next()
    else {
        return Ok(None);
    };
    match attribute.meta.require_name_value().map(|pair| &pair.value) {
        Ok(Expr::Lit(ExprLit { lit: Lit::Str(path), .. })) => Ok(Some(path.value())),
        _ => bail!(
            "cannot bundle `#[cfg_attr(…, path = …)]` on `mod {}`; give each `#[path]` its own `#[cfg]`",
            module.ident
        ),
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}
