//! Leaves out the code that the program never reaches.
//!
//! An item stays if code that stays mentions its name. That alone would keep every `new` for the
//! sake of one, so rustc's `dead_code` lint tells namesakes apart. rustc says nothing of code that
//! it did not compile or found dead, so whatever such code mentions stays regardless.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::mem;
use std::path::Path;

use anyhow::Result;
use proc_macro2::{Ident, LineColumn, TokenTree};
use quote::ToTokens;
use syn::{File, Item, ItemImpl, ItemMacro, ItemMod, ItemTrait, ItemUse, UseTree};

use super::diagnostics::Diagnostics;
use super::items::{acts_unnamed, attributes, declared_name, member_name, name_of, only_trait};
use super::mentions::{Mentions, names, text};
use super::tokens;

pub fn unreached(file: &File, externs: &[OsString], scratch: &Path) -> Result<File> {
    let source = prettyplease::unparse(file);
    let file = syn::parse_file(&source)?;
    let mut liveness = Liveness {
        dead: Diagnostics::of(&source, externs, scratch)?.dead_places(),
        ..Liveness::default()
    };
    liveness.dead_names =
        names(&file).filter(|name| liveness.is_dead(name)).map(|name| text(&name)).collect();
    liveness.survey(&file.items);
    liveness.mentioned.any.insert("main".into());
    loop {
        let known = liveness.mentioned.count() + liveness.forced.count();
        let mut kept = file.clone();
        liveness.sweep(&mut kept.items, false);
        if liveness.mentioned.count() + liveness.forced.count() == known {
            return Ok(kept);
        }
    }
}

#[derive(Default)]
struct Liveness {
    dead: HashSet<LineColumn>,
    /// The names of the dead items, and of those among them that a trait declares.
    dead_names: HashSet<String>,
    dead_in_traits: HashSet<String>,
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

impl Liveness {
    fn survey(&mut self, items: &[Item]) {
        for item in items {
            self.defined.extend(name_of(item).map(text));
            match item {
                Item::Mod(ItemMod { content: Some((_, items)), .. }) => self.survey(items),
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
                    let is_dead = |name: &&Ident| self.is_dead(name) || self.is_dead(&own.ident);
                    let dead = Vec::from_iter(members.clone().filter(is_dead).map(text));
                    self.dead_in_traits.extend(dead);
                    self.traits.entry(text(&own.ident)).or_default().extend(members.map(text))
                }
                _ => {}
            }
        }
    }

    /// Keeps the `items` that are wanted so far, and notes what they mention. They are unseen if
    /// rustc may not have compiled them.
    fn sweep(&mut self, items: &mut Vec<Item>, is_unseen: bool) {
        items.retain_mut(|item| self.sweep_item(item, is_unseen));
    }

    /// Says whether the item stays.
    fn sweep_item(&mut self, item: &mut Item, is_unseen: bool) -> bool {
        match item {
            Item::Mod(module) => {
                let Some((_, items)) = &mut module.content else { return true };
                self.sweep(items, is_unseen || self.is_unseen(&attributes(&module.attrs)));
                self.mentioned.parents.contains(&text(&module.ident))
                    || items.iter().any(acts_unnamed)
            }
            Item::Use(import) => {
                let stays = self.sweep_import(&mut import.tree, false);
                if stays {
                    self.note_import(import);
                }
                stays
            }
            Item::Trait(own) => self.sweep_trait(own, is_unseen),
            Item::Impl(block) => self.sweep_impl(block, is_unseen),
            _ => {
                let stays = self.is_wanted(item);
                if stays {
                    self.note(item, is_unseen || matches!(item, Item::Macro(_)));
                }
                stays
            }
        }
    }

    fn is_wanted(&self, item: &Item) -> bool {
        match (item, name_of(item)) {
            (Item::Fn(_) | Item::Const(_) | Item::Static(_), Some(name)) => {
                self.users(name).any.contains(&text(name)) || acts_unnamed(item)
            }
            // A macro's call stays, unless it only implements a trait of the bundle that does not.
            (Item::Macro(call), None) => {
                let known = call.mac.path.get_ident().and_then(|name| self.macros.get(&text(name)));
                match known {
                    Some(Some(name)) if self.traits.contains_key(name) => {
                        self.mentioned.any.contains(name)
                    }
                    _ => true,
                }
            }
            (_, name) => name.is_none_or(|name| self.is_mentioned(name)),
        }
    }

    /// An extension trait is used through its methods, and need not be named.
    fn sweep_trait(&mut self, own: &mut ItemTrait, is_unseen: bool) -> bool {
        let used = &self.users(&own.ident).members;
        let mut members = own.items.iter().filter_map(declared_name);
        if !self.is_mentioned(&own.ident) && !members.any(|name| used.contains(&text(name))) {
            return false;
        }
        own.items.retain(|member| declared_name(member).is_none_or(|name| self.is_called(name)));
        self.note(own, is_unseen);
        true
    }

    fn sweep_impl(&mut self, block: &mut ItemImpl, is_unseen: bool) -> bool {
        let mut members = mem::take(&mut block.items);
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
            let Some(name) = member_name(member) else {
                self.note(member, true);
                return true;
            };
            let stays = match trait_name {
                None => self.users(name).members.contains(&text(name)),
                Some(_) => own_trait.is_none() || self.is_called(name),
            };
            if stays {
                let may_be_dead = trait_name.is_some() && self.dead_in_traits.contains(&text(name));
                self.note(member, is_unseen || may_be_dead);
            }
            stays
        });
        self.note(block, is_unseen);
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
                for mut tree in mem::take(&mut group.items) {
                    if self.sweep_import(&mut tree, is_std) {
                        group.items.push(tree);
                    }
                }
                !group.items.is_empty()
            }
        }
    }

    /// What an import ends in must stay even if it is dead. The path to it names no function.
    fn note_import(&mut self, import: &ItemUse) {
        for pair in tokens::flat(import).windows(2) {
            if let TokenTree::Ident(name) = &pair[0] {
                if !tokens::is(&pair[1], ":") {
                    self.forced.any.insert(text(name));
                }
                self.mentioned.any.insert(text(name));
                self.mentioned.parents.insert(text(name));
            }
        }
    }

    /// Notes what a piece of code that stays mentions.
    fn note(&mut self, node: &impl ToTokens, is_unseen: bool) {
        let is_own = |name: &str| self.macros.contains_key(name);
        if is_unseen || self.is_unseen(node) {
            self.forced.add(node, is_own);
        }
        self.mentioned.add(node, is_own);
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
