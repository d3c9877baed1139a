//! Reads a crate's files into one syntax tree, and remembers where each token came from.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow};
use cargo_metadata::{Edition, Package, Target};
use fs_err as fs;
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Attribute, Expr, ExprLit, File, Item, ItemMod, Lit};

use super::{Content, manifest, rewrite, strip, tokens};

pub struct Loader {
    content: Content,
    workspace: PathBuf,
    /// Each file, by the name that `proc_macro2` has made up for its text.
    files: HashMap<String, PathBuf>,
}

impl Loader {
    pub fn new(content: Content, workspace: &Path) -> Self {
        Self { content, workspace: workspace.into(), files: HashMap::new() }
    }

    /// Refuses what stands at `place`, with its file and line.
    pub fn refusal(&self, place: Span, reason: &str) -> Error {
        match self.files.get(&place.file()) {
            Some(file) => anyhow!("{}:{}: {reason}", file.display(), place.start().line),
            None => anyhow!("{reason}"),
        }
    }

    pub fn root(&mut self, package: &Package, target: &Target) -> Result<File> {
        // The same code can mean something else in another edition.
        if target.edition != Edition::E2021 {
            let reason = format!("it has edition {}, and a bundle has 2021", target.edition);
            return Err(manifest::refusal(package, "edition", &reason));
        }
        let path = target.src_path.as_std_path();
        self.load(path, folder_of(path))
    }

    /// Parses `path` and its modules, whose files are in `folder`.
    fn load(&mut self, path: &Path, folder: &Path) -> Result<File> {
        let source = fs::read_to_string(path)?;
        let mut file = self.parse(&source, path)?;
        self.inline_modules(&mut file.items, folder, folder_of(path))?;
        Ok(file)
    }

    pub fn parse(&mut self, source: &str, path: &Path) -> Result<File> {
        let shown = path.strip_prefix(&self.workspace).unwrap_or(path);
        // The compiler reads CRLF as LF, also inside a literal.
        let mut file = syn::parse_file(&source.replace("\r\n", "\n")).map_err(|error| {
            anyhow!("{}:{}: {error}", shown.display(), error.span().start().line)
        })?;
        strip::unshipped(&mut file, self.content);
        let stream: TokenStream = file.into_token_stream();
        if let Some(token) = stream.clone().into_iter().next() {
            self.files.insert(token.span().file(), shown.into());
        }
        let stream = rewrite::includes(stream, Some(folder_of(path)), self)?;
        Ok(syn::parse2(rewrite::floats(stream))?)
    }

    /// `base` is what a `#[path]` is relative to.
    fn inline_modules(&mut self, items: &mut [Item], folder: &Path, base: &Path) -> Result<()> {
        for item in items {
            let Item::Mod(module) = item else { continue };
            let chosen = self.take_path(module)?.map(|path| base.join(path));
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
            module.content = Some((Default::default(), file.items));
            module.semi = None;
        }
        Ok(())
    }

    /// Removes a module's `#[path]`, and gives what that says.
    fn take_path(&self, module: &mut ItemMod) -> Result<Option<String>> {
        let chooses_path =
            |attribute: &mut Attribute| tokens::contains(&tokens::flat(attribute), &["path", "="]);
        let Some(attribute) = module.attrs.extract_if(.., chooses_path).next() else {
            return Ok(None);
        };
        if let Ok(pair) = attribute.meta.require_name_value()
            && let Expr::Lit(ExprLit { lit: Lit::Str(path), .. }) = &pair.value
        {
            return Ok(Some(path.value()));
        }
        let reason = format!(
            "cannot bundle `#[cfg_attr(…, path = …)]` on `mod {}`; give each `#[path]` its own `#[cfg]`",
            module.ident
        );
        Err(self.refusal(module.ident.span(), &reason))
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}
