//! Stray copies in a folder, such as `rules (1).toml` or what a merge tool leaves, which would win in silence.

use std::{collections::HashMap, path::Path};

use bottomwell_document::{Diagnostic, Node};

use crate::warnings::identity_and_key;

/// The files of one folder so far.
#[derive(Default)]
pub(crate) struct Copies(Vec<File>);

struct File {
    name: String,
    stem: String,
    layers: Vec<Node>,
}

impl File {
    /// Each plain value by its key, without the differences of spelling, and that key as it was written.
    fn values(&self) -> HashMap<String, (String, String)> {
        let value = |(path, node): (Vec<String>, &Node)| {
            identity_and_key(path, node).map(|(identity, key)| (identity, (key, node.label())))
        };
        self.layers.iter().flat_map(Node::leaves).filter_map(value).collect()
    }

    /// A mistake if it is named after another, repeats most of that one's keys, and differs in some.
    fn as_copy_of(&self, original: &Self) -> Option<Diagnostic> {
        if self.stem == original.stem || !self.stem.contains(&original.stem) {
            return None;
        }
        let [own, others] = [self, original].map(Self::values);
        let shared =
            || others.iter().filter_map(|(identity, (key, value))| Some((key, value, &own.get(identity)?.1)));
        let (key, ..) =
            shared().filter(|(_, a, b)| a != b).min().filter(|_| 2 * shared().count() > others.len())?;
        let (copy, original) = (&self.name, &original.name);
        let stray =
            Diagnostic::new(format!("{copy} looks like a copy of {original}, and they differ in `{key}`"));
        Some(
            stray.help(
                "move one of them out of the folder; or, if both are meant, give one a name of its own",
            ),
        )
    }
}

impl Copies {
    /// Takes in the next file, and gives a mistake if it is a copy of an earlier one, or that one of it.
    pub(crate) fn admit(&mut self, name: &str, layers: Vec<Node>) -> Option<Diagnostic> {
        let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let file = File { name: name.into(), stem, layers };
        let found =
            self.0.iter().find_map(|other| file.as_copy_of(other).or_else(|| other.as_copy_of(&file)));
        self.0.push(file);
        found
    }
}
