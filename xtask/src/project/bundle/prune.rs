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
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Attribute, File, ImplItem, Item, ItemImpl, ItemTrait, TraitItem, UseTree};

use super::tokens::{self, contains};

pub fn unreached(file: &File, rustc: &OsStr, scratch: &Path) -> Result<File> {
    let source = prettyplease::unparse(file);
    let file = syn::parse_file(&source)?;
    let mut marks = Marks { dead: dead_places(&source, rustc, scratch)?, ..Marks::default() };
    marks.dead_names =
        names(&file).filter(|name| marks.is_dead(name)).map(|name| text(&name)).collect();
    marks.survey(&file.items);
    marks.mentioned.insert("main".into());
    loop {
        let (mut kept, known) = (file.clone(), marks.mentioned.len() + marks.forced.len());
        marks.sweep(&mut kept.items, false);
        if marks.mentioned.len() + marks.forced.len() == known {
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
    /// What the bundle defines: all names, those of its types, and the methods of each trait.
    defined: HashSet<String>,
    types: HashSet<String>,
    traits: HashMap<String, HashSet<String>>,
    /// Names in the code that stays, and in the part of it that rustc does not vouch for.
    mentioned: HashSet<String>,
    forced: HashSet<String>,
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
                Item::Trait(own) => {
                    self.traits.entry(text(&own.ident)).or_default().extend(methods(own).map(text))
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
                self.is_mentioned(&module.ident)
                    || items.iter().any(|item| !matches!(item, Item::Use(_)))
            }
            Item::Use(import) => {
                self.sweep_import(&mut import.tree, false) && self.keep(import, true)
            }
            Item::Trait(own) => self.sweep_trait(own, is_unseen),
            Item::Impl(block) => self.sweep_impl(block, is_unseen),
            _ => {
                let is_wanted = match (&*item, name_of(item)) {
                    (Item::Fn(_) | Item::Const(_) | Item::Static(_), Some(name)) => {
                        name == "_" || self.is_reached(name) || is_linked(item)
                    }
                    (_, name) => name.is_none_or(|name| self.is_mentioned(name)),
                };
                is_wanted && self.keep(item, is_unseen || matches!(item, Item::Macro(_)))
            }
        });
    }

    /// An extension trait is used through its methods, and need not be named.
    fn sweep_trait(&mut self, own: &mut ItemTrait, is_unseen: bool) -> bool {
        let is_dead = self.is_dead(&own.ident);
        let used = if is_dead { &self.forced } else { &self.mentioned };
        let mut members = own.items.iter().filter_map(|member| match member {
            TraitItem::Fn(method) => Some(&method.sig.ident),
            TraitItem::Const(constant) => Some(&constant.ident),
            _ => None,
        });
        if !self.is_mentioned(&own.ident) && !members.any(|name| used.contains(&text(name))) {
            return false;
        }
        own.items.retain(|member| !matches!(member, TraitItem::Fn(method) if !self.is_mentioned(&method.sig.ident)));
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
        let own_methods = trait_name.as_ref().and_then(|name| self.traits.get(name)).filter(|methods| {
            members.iter().all(|member| !matches!(member, ImplItem::Fn(method) if !methods.contains(&text(&method.sig.ident))))
        });
        let own_trait = trait_name.as_ref().filter(|_| own_methods.is_some());
        let header: Vec<String> = names(block).map(|name| text(&name)).collect();
        let mut needed = header.iter().filter(|name| self.types.contains(*name)).chain(own_trait);
        if !needed.all(|name| self.mentioned.contains(name)) {
            return false;
        }
        let is_unseen = is_unseen
            || self.is_unseen(block)
            || header.iter().any(|name| self.dead_names.contains(name));
        members.retain(|member| {
            let name = match member {
                ImplItem::Fn(method) => &method.sig.ident,
                ImplItem::Const(constant) if trait_name.is_none() => &constant.ident,
                _ => return self.keep(member, true),
            };
            match trait_name {
                None => self.is_reached(name) && self.keep(member, is_unseen),
                Some(_) if own_trait.is_some() && !self.is_mentioned(name) => false,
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

    fn keep(&mut self, node: &impl ToTokens, is_unseen: bool) -> bool {
        let mut mentions = Vec::new();
        for token in tokens::flat(node) {
            match token {
                TokenTree::Ident(name) => mentions.push(text(&name)),
                // A format string mentions what stands in its braces.
                TokenTree::Literal(literal) => {
                    let literal = literal.to_string();
                    let fields =
                        literal.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
                    mentions.extend(
                        fields
                            .flat_map(|field| {
                                field.split(|mark: char| !mark.is_alphanumeric() && mark != '_')
                            })
                            .map(String::from),
                    );
                }
                _ => {}
            }
        }
        if is_unseen || self.is_unseen(node) {
            self.forced.extend(mentions.clone());
        }
        self.mentioned.extend(mentions);
        true
    }

    fn is_unseen(&self, node: &impl ToTokens) -> bool {
        names(node).any(|name| name == "cfg" || name == "cfg_attr" || self.is_dead(&name))
    }

    fn is_dead(&self, name: &Ident) -> bool {
        self.dead.contains(&name.span().start())
    }

    fn is_mentioned(&self, name: &Ident) -> bool {
        self.mentioned.contains(&text(name))
    }

    fn is_reached(&self, name: &Ident) -> bool {
        if self.is_dead(name) { &self.forced } else { &self.mentioned }.contains(&text(name))
    }
}

fn name_of(item: &Item) -> Option<&Ident> {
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

fn methods(own: &ItemTrait) -> impl Iterator<Item = &Ident> {
    own.items.iter().filter_map(|member| {
        if let TraitItem::Fn(method) = member { Some(&method.sig.ident) } else { None }
    })
}

/// The linker or the runtime finds such an item, and no code need mention it.
fn is_linked(item: &Item) -> bool {
    let attributes = match item {
        Item::Fn(item) => attributes(&item.attrs),
        Item::Static(item) => attributes(&item.attrs),
        _ => return false,
    };
    let all = tokens::flat(&attributes);
    ["global_allocator", "no_mangle", "export_name", "link_section", "used"]
        .iter()
        .any(|word| contains(&all, &[word]))
}

fn attributes(list: &[Attribute]) -> impl ToTokens + use<> {
    quote!(#(#list)*)
}

fn names(node: &impl ToTokens) -> std::vec::IntoIter<Ident> {
    let names = tokens::flat(node)
        .into_iter()
        .filter_map(|token| if let TokenTree::Ident(name) = token { Some(name) } else { None });
    names.collect::<Vec<_>>().into_iter()
}

fn text(name: &Ident) -> String {
    name.unraw().to_string()
}
