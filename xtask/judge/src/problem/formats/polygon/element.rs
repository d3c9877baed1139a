//! Reads the elements of `problem.xml`, with errors that say where they stand.

use anyhow::{Context, Result};
use roxmltree::Node;

use crate::problem::formats::file::PackageFile;
use crate::problem::formats::points_file::amount;

/// An element of `problem.xml`, which knows its place for errors.
#[derive(Clone, Copy)]
pub struct Element<'a> {
    pub node: Node<'a, 'a>,
    pub file: &'a PackageFile,
}

impl<'a> Element<'a> {
    /// The elements at the end of a path such as `tests/test`.
    pub fn all(self, path: &str) -> Vec<Self> {
        let mut nodes = vec![self.node];
        for tag in path.split('/') {
            nodes = nodes
                .iter()
                .flat_map(Node::children)
                .filter(|node| node.has_tag_name(tag))
                .collect();
        }
        nodes.into_iter().map(|node| Self { node, ..self }).collect()
    }

    pub fn first(self, path: &str) -> Result<Self> {
        self.all(path).first().copied().with_context(|| format!("{} lacks <{path}>", self.place()))
    }

    pub fn place(self) -> String {
        format!(
            "{}: <{}>",
            self.file.place_at(self.node.range().start),
            self.node.tag_name().name()
        )
    }

    /// A missing attribute is empty.
    pub fn attribute(self, name: &str) -> &'a str {
        self.node.attribute(name).unwrap_or_default()
    }

    pub fn read<T>(self, read: impl FnOnce(&'a str) -> Result<T>) -> Result<T> {
        read(self.node.text().unwrap_or_default().trim()).with_context(|| self.place())
    }

    pub fn points(self) -> Result<Option<f64>> {
        self.node.attribute("points").map(amount).transpose().with_context(|| self.place())
    }
}
