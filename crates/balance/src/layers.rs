//! Files and single values, laid one over another.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use bottomwell_bots::Profile;
use bottomwell_core::Rules;
use bottomwell_document::{self as document, Assignment, Entry, Node, Origin, Source, Value, fold, suggest};
use serde_json::json;

use crate::{
    BY_ID, Balance, Error, MAX_FILE_BYTES, MAX_PLAYERS, Warning, balance,
    schema::{SHAPE, VERSION},
    spelling,
};

/// In a folder these hold whole sets, so they are laid before the files that edit them.
const FIRST_IN_A_FOLDER: [&str; 3] = ["rules", "skilltree", "players"];
const EXTENSIONS: [&str; 5] = ["toml", "json", "jsonc", "csv", "tsv"];

/// Balance data being put together. Later layers win: tables merge and a list replaces.
///
/// Adding a layer never fails. Mistakes are kept, so that [`Layers::resolve`] can report them all.
#[derive(Clone, Debug)]
pub struct Layers {
    data: Node,
    errors: document::Error,
}

/// The core's default rules, no skills, and the bots' default profile as `average`.
impl Default for Layers {
    fn default() -> Self {
        let mut data = json!(Rules::default());
        (data["skills"], data["players"]) = (json!([]), json!({ "average": Profile::default() }));
        Self {
            data: Node::from_json(&data, &Origin::flag("built-in", "data")),
            errors: document::Error::default(),
        }
    }
}

impl Layers {
    /// Lays a file, or the balance files of a folder (not its subfolders) in order of name.
    pub fn path(&mut self, path: impl AsRef<Path>) {
        let path = path.as_ref();
        let files = if path.is_dir() { folder_files(path) } else { Ok(vec![path.into()]) };
        for file in self.errors.absorb(files).into_iter().flatten() {
            if let Some(source) = self.errors.absorb(Source::read(&file, MAX_FILE_BYTES)) {
                self.source(&source);
            }
        }
    }

    /// Lays the text of a file. Its name gives the format: TOML, JSON or CSV.
    pub fn text(&mut self, name: &str, text: &str) {
        self.source(&Source::new(name, text));
    }

    /// Lays one `KEY=VALUE`, as `--set` does.
    pub fn set(&mut self, assignment: &str) {
        if let Some(assignment) = self.errors.absorb(Assignment::from_flag("--set", assignment)) {
            self.assign(&assignment);
        }
    }

    /// Lays whole rules, such as a replay's, in place of those so far.
    pub fn rules(&mut self, rules: &Rules) {
        self.lay(Node::from_json(&json!(rules), &Origin::flag("the replay's", "rules")), false);
    }

    #[doc(hidden)]
    pub fn assign(&mut self, assignment: &Assignment) {
        self.lay(assignment.to_node(), false);
    }

    fn source(&mut self, source: &Arc<Source>) {
        if source.is_sheet() {
            for assignment in self.errors.absorb(Assignment::from_sheet(source, &BY_ID)).into_iter().flatten()
            {
                self.lay(assignment.to_node(), true);
            }
        } else {
            let file = Node::parse(source)
                .and_then(|file| file.check_version("balance file", VERSION).map(|()| file));
            if let Some(file) = self.errors.absorb(file) {
                self.lay(file, true);
            }
        }
    }

    fn lay(&mut self, file: Node, adds_players: bool) {
        let checked = file
            .check_version("balance file", VERSION)
            .and_then(|()| self.admit_players(&file, adds_players));
        if self.errors.absorb(checked).is_none() {
            return;
        }
        for layer in spelling::split_layers(file, &mut self.errors) {
            let base = std::mem::replace(&mut self.data, layer.with(Value::Mistake));
            self.data = SHAPE.lay(Some(base), &layer, &mut self.errors);
        }
    }

    /// A file may name a new player, who starts as `average`; a flag may not, as it would be a slip.
    fn admit_players(&mut self, file: &Node, adds_players: bool) -> document::Result<()> {
        let Some(Node { value: Value::Table(players), .. }) = self.data.get_mut("players") else {
            return Ok(());
        };
        let named = file.entries().iter().filter(|entry| fold(&entry.key) == "players");
        for new in named.flat_map(|entry| entry.node.entries()) {
            if players.iter().any(|known| known.key == new.key) {
                continue;
            }
            if !adds_players {
                let help = suggest(&new.key, players.iter().map(|known| known.key.as_str()));
                return Err(new.at.says(format!("unknown player `{}`", new.key)).help(help).into());
            }
            if players.len() >= MAX_PLAYERS {
                return Err(new.at.says(format!("past the limit of {MAX_PLAYERS} players")).into());
            }
            players.push(Entry { node: players[0].node.clone(), ..new.clone() });
        }
        Ok(())
    }

    /// The checked balance, or every mistake in the layers.
    pub fn resolve(&self) -> Result<Balance, Error> {
        let (mut data, mut errors) = (self.data.clone(), self.errors.clone());
        spelling::fill_labels(&mut data);
        SHAPE.require(&data, &mut errors);
        balance::check(&data, errors).map_err(Error)
    }

    /// What is legal in the balance that these layers gave, but surely unmeant.
    pub fn warnings(&self, balance: &Balance) -> Vec<Warning> {
        balance::doubts(balance, &self.data).into_iter().map(Warning).collect()
    }

    /// Where the value of a dotted key was set: a file and line, or a flag. None if it was left out.
    pub fn origin(&self, key: &str) -> Option<String> {
        let mut node = &self.data;
        for part in Assignment::new(key, node.with(Value::Null)).ok()?.path {
            let by_id = node.items().iter().find(|item| item.get("id").and_then(Node::text) == Some(&part));
            node = by_id.or_else(|| node.get(&part))?;
        }
        Some(node.at.to_string())
    }
}

fn folder_files(folder: &Path) -> document::Result<Vec<PathBuf>> {
    let failed = |cause| document::Error::io("read", folder, cause);
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).map_err(failed)? {
        let path = entry.map_err(failed)?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        // Editors and spreadsheets leave hidden and lock files beside the real ones.
        if let Some((stem, extension)) =
            name.rsplit_once('.').filter(|_| !name.starts_with(['.', '~']) && !path.is_dir())
            && EXTENSIONS.contains(&extension)
        {
            files.push((
                FIRST_IN_A_FOLDER.iter().position(|first| *first == stem).unwrap_or(usize::MAX),
                path,
            ));
        }
    }
    files.sort();
    if files.is_empty() {
        return Err(document::Error::new(format!(
            "{} has no balance files (.toml, .json or .csv)",
            folder.display()
        )));
    }
    Ok(files.into_iter().map(|(_, path)| path).collect())
}
