//! Files and single values, laid one over another.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use bottomwell_bots::Profile;
use bottomwell_core::{Rules, SkillTree};
use bottomwell_document::{
    self as document, Assignment, Diagnostic, Keys, Leaf, Node, Origin, Part, PathText, Source, Value, bail,
    leaves, split_key,
};
use serde_json::json;

use crate::{
    BY_ID, Balance, Error, MAX_FILE_BYTES, Warning, additions, balance,
    career::Career,
    copies::Copies,
    roster::{Roster, Writer, drop_inherited_habits, take_heirs},
    schema::{SHAPE, TABLES, VERSION},
    spelling,
    warnings::{self, KeysSet},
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
    roster: Roster,
    /// What may be meant, but is easy to do by mistake.
    notes: Vec<Diagnostic>,
    empty_files: Vec<Warning>,
    /// Each list and id of which a layer has said `"removed"`.
    removed: Vec<(&'static str, String)>,
    /// The name of each file and text that has been laid.
    sources: Vec<String>,
}

/// The core's default rules, no skills, and the bots' default profile as `average`.
impl Default for Layers {
    fn default() -> Self {
        let mut data = json!(Rules::default());
        data["career"] = json!(Career::default());
        data["skills"] = json!([]);
        data["players"] = json!({ "average": Profile::default() });
        data["crowds"] = json!({});
        Self {
            data: Node::from_json(&data, &Origin::flag("built-in", "data")),
            errors: document::Error::default(),
            roster: Roster::default(),
            notes: Vec::new(),
            empty_files: Vec::new(),
            removed: Vec::new(),
            sources: Vec::new(),
        }
    }
}

impl Layers {
    /// Lays a file, or the balance files of a folder (not its subfolders) in order of name.
    pub fn path(&mut self, path: impl AsRef<Path>) {
        let files = self.errors.absorb(Self::files(path.as_ref())).unwrap_or_default();
        self.sources(files.iter().map(|file| Source::read(file, MAX_FILE_BYTES)));
    }

    /// Lays the files of one folder.
    #[doc(hidden)]
    pub fn sources(&mut self, files: impl Iterator<Item = document::Result<Arc<Source>>>) {
        let mut keys_set = KeysSet::default();
        let mut copies = Copies::default();
        for file in files {
            let Some(source) = self.errors.absorb(file) else { continue };
            let walls_before = warnings::wall_ids(&self.data);
            let layers = self.source(&source);
            self.notes.extend(keys_set.overridden_by(source.name(), &layers));
            self.notes.extend(warnings::dropped_walls(source.name(), &walls_before, &self.data));
            if let Some(stray) = copies.admit(source.name(), layers) {
                self.errors.push(stray);
            }
        }
    }

    /// The files that [`Layers::path`] reads.
    #[doc(hidden)]
    pub fn files(path: &Path) -> document::Result<Vec<PathBuf>> {
        if path.is_dir() { folder_files(path) } else { Ok(vec![path.into()]) }
    }

    /// Files of a folder are laid in order of this, and then of name. None for one that is not laid.
    #[doc(hidden)]
    pub fn turn_in_folder(name: &str) -> Option<usize> {
        let name = name.to_lowercase();
        // Editors and spreadsheets leave hidden and lock files beside the real ones.
        let (stem, extension) = name.rsplit_once('.').filter(|_| !name.starts_with(['.', '~']))?;
        let turn = FIRST_IN_A_FOLDER.iter().position(|first| *first == stem).unwrap_or(usize::MAX);
        EXTENSIONS.contains(&extension).then_some(turn)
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
        self.lay(Node::from_json(&json!(rules), &Origin::flag("the replay's", "rules")));
    }

    /// Lays a whole skill tree, such as a career's, in place of the one so far.
    pub fn tree(&mut self, tree: &SkillTree) {
        self.lay(Node::from_json(&json!({ "skills": tree.skills() }), &Origin::flag("the career's", "tree")));
    }

    #[doc(hidden)]
    pub fn assign(&mut self, assignment: &Assignment) {
        self.lay_all(vec![assignment.to_node()], Writer::Flag);
    }

    /// Lays a file, and gives the layers that it held.
    fn source(&mut self, source: &Arc<Source>) -> Vec<Node> {
        let layers = self.errors.absorb(parse(source)).unwrap_or_default();
        self.sources.push(source.name().into());
        self.empty_files.extend(warnings::if_empty(source));
        self.lay_all(layers.clone(), Writer::File);
        self.roster.note_members_kept(&self.data, &layers);
        layers
    }

    /// Lays all that one file or flag holds.
    fn lay_all(&mut self, mut layers: Vec<Node>, writer: Writer) {
        layers.retain(|layer| self.errors.absorb(layer.check_version("balance file", VERSION)).is_some());
        let heirs = take_heirs(&mut layers);
        let mut new_biomes = Vec::new();
        for mut layer in layers.iter().cloned() {
            if self.errors.absorb(self.roster.admit(&mut self.data, &layer, writer)).is_some() {
                new_biomes.extend(additions::make_room(
                    &mut self.data,
                    &mut layer,
                    &layers,
                    &mut self.removed,
                    &mut self.errors,
                ));
                self.lay(layer);
            }
        }
        additions::sort_in(&mut self.data, &new_biomes);
        drop_inherited_habits(&mut self.data, &layers);
        for heir in &heirs {
            if self.errors.absorb(self.roster.start_like(&mut self.data, &heir.like)).is_some() {
                for layer in &heir.layers {
                    self.lay(layer.clone());
                }
                drop_inherited_habits(&mut self.data, &heir.layers);
            }
        }
    }

    fn lay(&mut self, file: Node) {
        for layer in spelling::split_layers(file, &mut self.errors) {
            let base = std::mem::replace(&mut self.data, layer.with(Value::Mistake));
            self.data = SHAPE.lay(Some(base), &layer, &mut self.errors);
        }
    }

    /// The checked balance, or every mistake in the layers.
    pub fn resolve(&self) -> Result<Balance, Error> {
        let (mut data, mut errors) = (self.data.clone(), self.errors.clone());
        let extras = SHAPE.take_extras(&mut data);
        spelling::fill_labels(&mut data);
        SHAPE.require(&data, &mut errors);
        let mut balance = balance::check(&data, errors).map_err(Error)?;
        (balance.extras, balance.sources) = (extras.into(), self.sources[..].into());
        balance.warnings = self.warnings(&balance).into();
        Ok(balance)
    }

    /// What is legal in the balance that these layers gave, but surely unmeant.
    pub fn warnings(&self, balance: &Balance) -> Vec<Warning> {
        [self.empty_files.clone(), self.roster.warnings.clone(), warnings::about(balance, &self.data)]
            .concat()
    }

    /// What may be meant in the files that were laid, but is easy to do by mistake.
    #[doc(hidden)]
    pub fn notes(&self) -> impl Iterator<Item = &Diagnostic> {
        self.notes.iter().chain(&self.roster.notes)
    }

    /// Whether a layer has removed an entry of a list by its id, and not just left it out.
    #[doc(hidden)]
    pub fn has_removed(&self, list: &str, id: &str) -> bool {
        self.removed.iter().any(|(of_list, removed)| *of_list == list && removed == id)
    }

    /// Where each plain value was set, with the parts of its key.
    #[doc(hidden)]
    pub fn origins(&self) -> Vec<(Vec<String>, Origin)> {
        self.data.leaves().into_iter().map(|(path, node)| (path, node.at.clone())).collect()
    }

    /// Where the value of a key was set, however its parts are spelt.
    #[doc(hidden)]
    pub fn origin_at(&self, path: &[String]) -> Option<&Origin> {
        let mut node = &self.data;
        for part in path {
            let by_id = node.items().iter().find(|item| item.get("id").and_then(Node::text) == Some(part));
            node = by_id.or_else(|| node.get(part)).or_else(|| node.find(spelling::usual_key(part)))?;
        }
        Some(&node.at)
    }

    /// Where the value of a dotted key was set: a file and line, or a flag. None if it was left out.
    pub fn origin(&self, key: &str) -> Option<String> {
        self.origin_at(&split_key(key)).map(Origin::to_string)
    }

    /// Each player that a file starts afresh, with the player that its `like` names.
    #[doc(hidden)]
    pub fn likenesses(file: &Path) -> Vec<(String, String)> {
        let mut layers =
            Source::read(file, MAX_FILE_BYTES).and_then(|source| parse(&source)).unwrap_or_default();
        let heirs = take_heirs(&mut layers).into_iter();
        heirs.filter_map(|heir| Some((heir.like.key, heir.like.node.text()?.into()))).collect()
    }

    /// How much of a design a file gives. One that cannot be parsed counts as a part.
    #[doc(hidden)]
    pub fn extent(source: &Arc<Source>) -> Extent {
        let layers = parse(source).unwrap_or_default();
        let first_rules = json!(Rules::default().first_version());
        // A list is one key, since it is given as a whole set.
        let is_given = |leaf: &Leaf<'_>| {
            let keys = || leaf.path.iter().take_while(|part| matches!(part, Part::Key(_)));
            let mut found =
                layers.iter().filter_map(|layer| keys().try_fold(layer, |it, key| it.find(&key.name())));
            found.any(|node| node.entries().is_empty())
        };
        if leaves(&first_rules).iter().all(is_given) {
            Extent::AllRules
        } else if layers
            .iter()
            .filter_map(|layer| layer.find("nodes"))
            .any(|it| matches!(it.value, Value::List(_)))
        {
            Extent::SkillTree
        } else {
            Extent::Part
        }
    }
}

/// How much of a design a file gives.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Every key that version 1 of the rules has.
    AllRules,
    /// The `nodes` of a skill tree.
    SkillTree,
    /// Anything less.
    Part,
}

/// The layers that a file holds: one, or one for each row of a sheet.
fn parse(source: &Arc<Source>) -> document::Result<Vec<Node>> {
    if !source.is_sheet() {
        return Ok(vec![Node::parse(source)?]);
    }
    let rows = Assignment::from_sheet(source, Keys { tables: &TABLES, by_id: &BY_ID })?;
    Ok(rows.iter().map(Assignment::to_node).collect())
}

fn folder_files(folder: &Path) -> document::Result<Vec<PathBuf>> {
    let failed = |cause| document::Error::io("read", folder, cause);
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).map_err(failed)? {
        let path = entry.map_err(failed)?.path();
        let turn = Layers::turn_in_folder(&path.file_name().unwrap_or_default().to_string_lossy());
        files.extend(turn.filter(|_| !path.is_dir()).map(|turn| (turn, path)));
    }
    files.sort();
    if files.is_empty() {
        bail!("{} has no balance files (.toml, .json or .csv)", folder.as_text());
    }
    Ok(files.into_iter().map(|(_, path)| path).collect())
}
