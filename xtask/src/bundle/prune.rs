//! Leaves out the code that the program never reaches.
//!
//! An item stays if code that stays mentions its name. That alone would keep every `new` for the
//! sake of one, so rustc's `dead_code` lint tells namesakes apart. rustc says nothing of code that
//! it did not compile or found dead, so whatever such code mentions stays regardless.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use cargo_metadata::diagnostic::Diagnostic;
use proc_macro2::{Ident, LineColumn, TokenTree};
use quote::ToTokens;
use syn::{File, Item, ItemImpl, ItemMacro, ItemTrait, ItemUse, UseTree};

use super::items::{acts_unnamed, attributes, declared_name, member_name, name_of, only_trait};
use super::mentions::{Mentions, names, text};
use super::tokens;

pub fn unreached(file: &File, rustc: &OsStr, scratch: &Path) -> Result<File> {
    let source = prettyplease::unparse(file);
    let file = syn::parse_file(&source)?;
    let mut marks = Marks { dead: dead_places(&source, rustc, scratch)?, ..Marks::default() };
    marks.dead_names =
        names(&file).filter(|name| marks.is_dead(name)).map(|name| text(&name)).collect();
    marks.survey(&file.items);
    marks.mentioned.any.insert("main".into());
    loop {
        let (mut kept, known) = (file.clone(), marks.mentioned.count() + marks.forced.count());
        marks.sweep(&mut kept.items, false);
        if marks.mentioned.count() + marks.forced.count() == known {
            return Ok(kept);
        }
    }
}

/// Where the names of dead items stand. A source that does not compile has none.
fn dead_places(source: &str, rustc: &OsStr, scratch: &Path) -> Result<HashSet<LineColumn>> {
    let file = scratch.join("whole.rs");
    fs::write(&file, source)?;
    let mut command = Command::new(rustc);
    command.args([
        "--edition=2021",
        "--emit=metadata",
        "--error-format=json",
        "--force-warn=dead_code",
        "--out-dir",
    ]);
    let said = command
        .args([scratch, &file])
        .output()
        .with_context(|| format!("cannot run `{}`; is it installed?", rustc.display()))?
        .stderr;
    let lints = said.split(|&byte| byte == b'\n').flat_map(serde_json::from_slice::<Diagnostic>);
    let dead = lints.filter(|lint| lint.code.as_ref().is_some_and(|code| code.code == "dead_code"));
    let spans = dead.flat_map(|lint| lint.spans).filter(|span| span.is_primary);
    Ok(spans
        .map(|span| LineColumn { line: span.line_start, column: span.column_start - 1 })
        .collect())
}

#[derive(Default)]
struct Marks {
    dead: HashSet<LineColumn>,
    dead_names: HashSet<String>,
    /// What the bundle defines: all names, those of its types, and the members of each trait.
    defined: HashSet<String>,
    types: HashSet<String>,
    traits: HashMap<String, HashSet<String>>,
    /// Its macros, each with the trait that it implements, if it does nothing else.
    macros: HashMap<String, Option<String>>,
    /// Names in the code that stays, and in the part of it that rustc does not vouch for.
    mentioned: Mentions,
    forced: Mentions,
}

impl Marks {
    fn survey(&mut self, items: &[Item]) {
        for item in items {
            self.defined.extend(name_of(item).map(text));
            match item {
                Item::Mod(module) => {
                    module.content.iter().for_each(|(_, items)| self.survey(items))
                }
                Item::Struct(_) | Item::Enum(_) | Item::Union(_) => {
                    self.types.extend(name_of(item).map(text))
                }
                Item::Macro(ItemMacro { ident: Some(name), mac, .. }) => {
                    // Of two macros with one name, nothing is assumed.
                    let entry = self.macros.entry(text(name));
                    entry.and_modify(|known| *known = None).or_insert(only_trait(&mac.tokens));
                }
                Item::Trait(own) => {
                    let members = own.items.iter().filter_map(declared_name);
                    self.traits.entry(text(&own.ident)).or_default().extend(members.map(text))
                }
                _ => {}
            }
        }
    }

    /// Keeps the `items` that are wanted so far, and notes what they mention.
    fn sweep(&mut self, items: &mut Vec<Item>, is_unseen: bool) {
        items.retain_mut(|item| match item {
            Item::Mod(module) => {
                let Some((_, items)) = &mut module.content else { return true };
                self.sweep(items, is_unseen || self.is_unseen(&attributes(&module.attrs)));
                self.mentioned.parents.contains(&text(&module.ident))
                    || items.iter().any(acts_unnamed)
            }
            Item::Use(import) => {
                self.sweep_import(&mut import.tree, false) && self.keep_import(import)
            }
            Item::Trait(own) => self.sweep_trait(own, is_unseen),
            Item::Impl(block) => self.sweep_impl(block, is_unseen),
            _ => {
                let is_wanted = match (&*item, name_of(item)) {
                    (Item::Fn(_) | Item::Const(_) | Item::Static(_), Some(name)) => {
                        self.users(name).any.contains(&text(name)) || acts_unnamed(item)
                    }
                    (Item::Macro(call), None) => call.mac.path.get_ident().is_none_or(|name| {
                        let own_trait = self.macros.get(&text(name)).and_then(Option::as_ref);
                        let own_trait = own_trait.filter(|name| self.traits.contains_key(*name));
                        own_trait.is_none_or(|name| self.mentioned.any.contains(name))
                    }),
                    (_, name) => name.is_none_or(|name| self.is_mentioned(name)),
                };
                is_wanted && self.keep(item, is_unseen || matches!(item, Item::Macro(_)))
            }
        });
    }

    /// An extension trait is used through its methods, and need not be named.
    fn sweep_trait(&mut self, own: &mut ItemTrait, is_unseen: bool) -> bool {
        let used = &self.users(&own.ident).members;
        let mut members = own.items.iter().filter_map(declared_name);
        if !self.is_mentioned(&own.ident) && !members.any(|name| used.contains(&text(name))) {
            return false;
        }
        own.items.retain(|member| declared_name(member).is_none_or(|name| self.is_called(name)));
        self.keep(own, is_unseen)
    }

    fn sweep_impl(&mut self, block: &mut ItemImpl, is_unseen: bool) -> bool {
        let mut members = std::mem::take(&mut block.items);
        let trait_name = block
            .trait_
            .as_ref()
            .and_then(|(path, ..)| path.segments.last())
            .map(|last| text(&last.ident));
        // A trait of the standard library may share its name with one of the bundle's.
        let own_trait = trait_name.as_ref().filter(|name| {
            let mut names = members.iter().filter_map(member_name);
            self.traits.get(*name).is_some_and(|own| names.all(|name| own.contains(&text(name))))
        });
        let header: Vec<String> = names(block).map(|name| text(&name)).collect();
        let mut needed = header.iter().filter(|name| self.types.contains(*name)).chain(own_trait);
        if !needed.all(|name| self.mentioned.any.contains(name)) {
            return false;
        }
        let is_unseen = is_unseen
            || self.is_unseen(block)
            || header.iter().any(|name| self.dead_names.contains(name));
        members.retain(|member| {
            let Some(name) = member_name(member) else { return self.keep(member, true) };
            match trait_name {
                None => {
                    self.users(name).members.contains(&text(name)) && self.keep(member, is_unseen)
                }
                Some(_) if own_trait.is_some() && !self.is_called(name) => false,
                Some(_) => self.keep(member, is_unseen || self.dead_names.contains(&text(name))),
            }
        });
        self.keep(block, is_unseen);
        block.items = members;
        trait_name.is_some() || !block.items.is_empty()
    }

    /// Drops the imports of what may be left out, and says whether any remain.
    fn sweep_import(&self, tree: &mut UseTree, is_std: bool) -> bool {
        let is_wanted =
            |name: &Ident| is_std || !self.defined.contains(&text(name)) || self.is_mentioned(name);
        match tree {
            UseTree::Path(path) => self.sweep_import(
                &mut path.tree,
                is_std || path.ident == "std" || path.ident == "core",
            ),
            UseTree::Name(leaf) => is_wanted(&leaf.ident),
            UseTree::Rename(leaf) => {
                is_wanted(&leaf.ident) || leaf.rename != "_" && self.is_mentioned(&leaf.rename)
            }
            UseTree::Glob(_) => true,
            UseTree::Group(group) => {
                let trees = std::mem::take(&mut group.items).into_iter();
                group.items = trees
                    .filter_map(|mut tree| self.sweep_import(&mut tree, is_std).then_some(tree))
                    .collect();
                !group.items.is_empty()
            }
        }
    }

    /// What an import ends in must stay even if it is dead. The path to it names no function.
    fn keep_import(&mut self, import: &ItemUse) -> bool {
        for pair in tokens::flat(import).windows(2) {
            if let TokenTree::Ident(name) = &pair[0] {
                self.forced.any.extend((!tokens::is(&pair[1], ":")).then(|| text(name)));
                self.mentioned.any.insert(text(name));
                self.mentioned.parents.insert(text(name));
            }
        }
        true
    }

    fn keep(&mut self, node: &impl ToTokens, is_unseen: bool) -> bool {
        let is_own = |name: &str| self.macros.contains_key(name);
        if is_unseen || self.is_unseen(node) {
            self.forced.add(node, is_own);
        }
        self.mentioned.add(node, is_own);
        true
    }

    fn is_unseen(&self, node: &impl ToTokens) -> bool {
        names(node).any(|name| name == "cfg" || name == "cfg_attr" || self.is_dead(&name))
    }

    fn is_dead(&self, name: &Ident) -> bool {
        self.dead.contains(&name.span().start())
    }

    fn is_mentioned(&self, name: &Ident) -> bool {
        self.mentioned.any.contains(&text(name))
    }

    fn is_called(&self, member: &Ident) -> bool {
        self.mentioned.members.contains(&text(member))
    }

    /// The code whose mention keeps the item that is defined at `name`.
    fn users(&self, name: &Ident) -> &Mentions {
        if self.is_dead(name) { &self.forced } else { &self.mentioned }
    }
}
