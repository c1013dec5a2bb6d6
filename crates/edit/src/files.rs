//! A designer's balance files, in memory.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use bottomwell_balance::{Balance, Layers, MAX_FILE_BYTES};
use bottomwell_document::{
    Diagnostic, Error, Node, Part, Result, Source, Value, differences, key_of, paths_to_rewrite, value_at,
};
use serde_json::Value as Json;

use crate::{
    json,
    place::{Action, Place, Step},
    spelling::{Spelling, Style},
    toml,
};

/// An edit can show through where another value was inherited, which the next round then pins.
const ROUNDS: usize = 3;

#[derive(Clone, Debug)]
struct File {
    path: PathBuf,
    source: Arc<Source>,
}

/// One balance file, or those of one folder in the order in which they are laid.
#[derive(Clone, Debug)]
pub(crate) struct Files {
    /// None for a lone file.
    folder: Option<PathBuf>,
    files: Vec<File>,
}

impl Files {
    /// Reads a file or a folder, unless it is yet to be made and `starts_as` some files.
    pub(crate) fn open(path: &Path, starts_as: &[(PathBuf, &str)]) -> Result<Self> {
        let mut files: Vec<_> = starts_as.iter().map(|(path, text)| File::new(path.clone(), text)).collect();
        if files.is_empty() {
            for path in Layers::files(path).unwrap_or_default() {
                files.push(File { source: Source::read(&path, MAX_FILE_BYTES)?, path });
            }
        }
        let is_lone_file = files.first().is_some_and(|file| file.path == path);
        Ok(Self { folder: (!is_lone_file).then(|| path.into()), files })
    }

    /// Some data with these files laid over it.
    pub(crate) fn over(&self, base: &Layers) -> Layers {
        let mut layers = base.clone();
        layers.sources(self.files.iter().map(|file| Ok(file.source.clone())));
        layers
    }

    /// Edits them so that, laid over `base`, they give just what is `wanted`.
    pub(crate) fn change_to(&mut self, wanted: &Balance, base: &Layers) -> Result<()> {
        let wanted = wanted.data();
        let mut had = self.over(base).resolve()?.data();
        for _ in 0..ROUNDS {
            for path in paths_to_rewrite(&had, &wanted, can_be_edited_in_parts) {
                self.change(path, &had, &wanted)?;
            }
            let resolved = self.over(base).resolve().map_err(Error::from);
            had = resolved
                .map_err(|error| error.within("nothing was written, as the files would then be wrong"))?
                .data();
            if had == wanted {
                return Ok(());
            }
        }
        let why = match differences(&had, &wanted).iter().find(|it| !it.is_of_order()).map(|it| it.key()) {
            Some(key) => format!(
                "`{key}` is set by {}",
                self.over(base).origin(&key).unwrap_or_else(|| "no file".into())
            ),
            None => "the entries of a list would be in another order".into(),
        };
        let stuck = Diagnostic::new(format!("nothing was written, as not every change can be made: {why}"));
        Err(stuck
            .help("make that one by hand; only TOML and JSON are edited, and lists keep their order")
            .into())
    }

    /// The path and the text of each.
    pub(crate) fn texts(&self) -> impl Iterator<Item = (&Path, &str)> {
        self.files.iter().map(|file| (file.path.as_path(), file.source.text()))
    }

    fn change(&mut self, mut path: Vec<Part>, had: &Json, wanted: &Json) -> Result<()> {
        let index = self.file_for(&path)?;
        let file = &mut self.files[index];
        let tree = Node::parse(&file.source)?;
        let mut place = Place::of(&tree, &path);
        // Some changes have to be written as the whole of what holds them.
        while needs_whole(&place, &path, wanted) {
            path.pop();
            place = Place::of(&tree, &path);
        }
        let Some(action) = action(&place, &path, had, wanted, Spelling::of(&tree, wanted)) else {
            return Ok(());
        };

        let unwritable = || Error::io("edit", &file.path, format!("`{}` has no place in it", key_of(&path)));
        *file =
            File::new(file.path.clone(), &edited(&file.source, &place.steps, action).ok_or_else(unwritable)?);
        Ok(())
    }

    /// The file that decides a value or, if none does, the one that suits it best.
    fn file_for(&mut self, path: &[Part]) -> Result<usize> {
        let table = path[0].name();
        let usual_stem = match table.as_str() {
            "skills" => "skilltree",
            "players" | "crowds" => "players",
            _ => "rules",
        };
        let mut best = None;
        for (index, file) in self.files.iter().enumerate().filter(|(_, file)| !file.source.is_sheet()) {
            let tree = Node::parse(&file.source)?;
            let place = Place::of(&tree, path);
            // A game reads its skill tree too, and would not expect rules in it.
            let is_only_a_tree = tree.find("nodes").is_some() && place.depth == 0;
            let is_usual = file.path.file_stem().is_some_and(|stem| stem == usual_stem);
            let merit = if place.decides(path) { (true, 0, false) } else { (false, place.depth, is_usual) };
            best = best.max((!is_only_a_tree).then_some((merit, index)));
        }
        match (best, &self.folder) {
            (Some((_, index)), _) => Ok(index),
            (None, Some(folder)) => {
                self.files.insert(0, File::new(folder.join(format!("{usual_stem}.toml")), ""));
                Ok(0)
            }
            (None, None) => {
                let kind = if self.files[0].source.is_sheet() {
                    "a sheet, which is not edited"
                } else {
                    "a skill tree"
                };
                let unfit = format!(
                    "`{}` cannot be written: {} is {kind}",
                    key_of(path),
                    self.files[0].path.display()
                );
                Err(Diagnostic::new(unfit).help("name a folder, or a TOML or JSON file of rules").into())
            }
        }
    }
}

impl File {
    fn new(path: PathBuf, text: &str) -> Self {
        Self { source: Source::new(path.display().to_string(), text), path }
    }
}

/// A file's text after one edit. None if it has no such place.
pub(crate) fn edited(source: &Source, steps: &[Step], action: Action) -> Option<String> {
    let edit = if Node::is_json(source) { json::edited } else { toml::edited };
    edit(source.text(), steps, action)
}

fn can_be_edited_in_parts(old: &Json, new: &Json) -> bool {
    match (old, new) {
        (Json::Object(old), Json::Object(new)) => old.get("type") == new.get("type"),
        (Json::Array(old), Json::Array(new)) => {
            old.len() == new.len() || old.iter().chain(new).all(|item| item["id"].is_string())
        }
        _ => false,
    }
}

fn needs_whole(place: &Place<'_>, path: &[Part], wanted: &Json) -> bool {
    let is_there = place.depth == path.len();
    let is_in_own_list = matches!(place.node.value, Value::List(_)) || place.is_in_a_list;
    let is_dropped = value_at(wanted, path).is_none();
    match path.last() {
        Some(Part::Item { id: Some(_), .. }) => is_dropped && !is_in_own_list,
        Some(Part::Item { id: None, .. }) if !is_there => true,
        // A `type` may stand for its table.
        _ => !is_there && place.node.text().is_some(),
    }
}

/// None if the file can do nothing about it.
fn action(place: &Place<'_>, path: &[Part], had: &Json, wanted: &Json, spelling: Spelling) -> Option<Action> {
    let is_of_a_player = path.len() > 2 && path[0].name() == "players";
    let is_there = place.depth == path.len();
    // A player would inherit a habit that is merely left out.
    let Some(value) = value_at(wanted, path).cloned().or_else(|| is_of_a_player.then(|| 0.into())) else {
        return is_there.then_some(Action::Remove);
    };
    let mut value = spelling.value(&value, path);
    if is_there {
        let old_choice = value_at(had, path).and_then(Json::as_str).zip(place.node.text());
        if let Some((style, choice)) =
            old_choice.and_then(|(ours, written)| Style::of(written, ours)).zip(value.as_str())
        {
            value = style.spell(choice).into();
        }
        return Some(Action::Replace(value));
    }
    if let (Value::List(_), Some(Part::Item { index, .. })) = (&place.node.value, path.last()) {
        return Some(Action::InsertItem(*index, value));
    }
    if let (Some(Part::Item { .. }), Some(entry)) = (path.last(), value.as_object_mut()) {
        entry.shift_remove("id");
    }
    let keys = (place.depth..path.len()).map(|last| spelling.key(&path[..=last])).collect();
    Some(Action::Insert(keys, value))
}
