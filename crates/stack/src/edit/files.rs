//! A designer's balance files, in memory.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use bottomwell_balance::{Balance, Layers, MAX_FILE_BYTES};
use bottomwell_document::{
    Diagnostic, Error, Node, Part, PathText, Result, Source, differences, error, key_of, paths_to_rewrite,
    value_at,
};
use serde_json::Value as Json;

use crate::edit::{
    Rewrite,
    changes::{Changes, can_be_edited_in_parts},
    json,
    place::{Action, Edit, Place, Step},
    spelling::Spelling,
    toml,
};

/// An edit can show through where another value was inherited, which the next round then pins.
const ROUNDS: usize = 4;

#[derive(Clone, Debug)]
struct File {
    path: PathBuf,
    source: Arc<Source>,
    /// Its text as a tree, with its way with names, once an edit has needed that.
    reading: Option<(Node, Spelling)>,
    /// The edits that have been worked out from that reading, and are yet to be made.
    queued: Vec<Edit>,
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
                files.push(File::of(Source::read(&path, MAX_FILE_BYTES)?, path));
            }
        }
        let is_lone_file = files.first().is_some_and(|file| file.path == path);
        Ok(Self { folder: (!is_lone_file).then(|| path.into()), files })
    }

    /// Gives each of its files the text that some rewrites would.
    pub(crate) fn take_rewrites(&mut self, rewrites: &[Rewrite]) {
        for file in &mut self.files {
            if let Some(rewrite) = rewrites.iter().find(|it| it.path == file.path) {
                *file = File::new(file.path.clone(), &rewrite.new);
            }
        }
    }

    /// Some data with these files laid over it.
    pub(crate) fn over(&self, base: &Layers) -> Layers {
        let mut layers = base.clone();
        layers.sources(self.files.iter().map(|file| Ok(file.source.clone())));
        layers
    }

    /// Has each player that is `like` another say so, which spares copying the other's values. If the files would
    /// then be wrong, as when the other stands in a later file, they stay as they are.
    pub(crate) fn name_likenesses(&mut self, likes: &[(String, String)], wanted: &Balance, base: &Layers) {
        let wanted = wanted.data();
        for (player, other) in likes {
            let path = ["players", player, "like"].map(|key| Part::Key(key.into()));
            let mut with_like = wanted.clone();
            with_like["players"][player]["like"] = other.as_str().into();
            let mut trial = self.clone();
            let edited = trial.change(&path, &wanted, &with_like, &mut Vec::new());
            if edited.and_then(|()| trial.files.iter_mut().try_for_each(File::make_edits)).is_ok()
                && trial.over(base).resolve().is_ok()
            {
                *self = trial;
            }
        }
    }

    /// Edits them so that, laid over `base`, they give just what is `wanted`.
    pub(crate) fn change_to(&mut self, wanted: &Balance, base: &Layers) -> Result<()> {
        let wanted = wanted.data();
        let mut had = self.over(base).resolve()?.data();
        for _ in 0..ROUNDS {
            let mut done = Vec::new();
            for path in paths_to_rewrite(&had, &wanted, can_be_edited_in_parts) {
                self.change(&path, &had, &wanted, &mut done)?;
                // Taking out the edits to an entry of a lower layer would only bring that back as it is there.
                let is_gone = matches!(path[..], [_, Part::Item { id: Some(_), .. }])
                    && value_at(&wanted, &path).is_none();
                if is_gone && base.origin_at(&path.iter().map(Part::name).collect::<Vec<_>>()).is_some() {
                    self.files.iter_mut().try_for_each(File::make_edits)?;
                    self.change(&path, &had, &wanted, &mut Vec::new())?;
                }
            }
            self.files.iter_mut().try_for_each(File::make_edits)?;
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
        Err(error!(
            "nothing was written, as not every change can be made: {why}",
            help = "make that one by hand; only TOML and JSON are edited, and lists keep their order"
        ))
    }

    /// The path and the text of each.
    pub(crate) fn texts(&self) -> impl Iterator<Item = (&Path, &str)> {
        self.files.iter().map(|file| (file.path.as_path(), file.source.text()))
    }

    fn change(&mut self, path: &[Part], had: &Json, wanted: &Json, done: &mut Vec<Vec<Part>>) -> Result<()> {
        let index = self.file_for(path, wanted)?;
        let file = &mut self.files[index];
        let (whole, mut edits) = file.edits_for(path, had, wanted)?;
        // Several changes may call for the same whole value, which is rewritten once.
        if done.iter().any(|it| whole.starts_with(it)) {
            return Ok(());
        }
        if edits.iter().any(|edit| file.queued.iter().any(|earlier| !earlier.is_apart_from(edit))) {
            file.make_edits()?;
            (_, edits) = file.edits_for(path, had, wanted)?;
        }
        file.queued.extend(edits);
        done.push(whole);
        Ok(())
    }

    /// The file that decides a value or, if none does, the one that suits it best.
    fn file_for(&mut self, path: &[Part], wanted: &Json) -> Result<usize> {
        let table = path[0].name();
        let usual_stem = match table.as_str() {
            "skills" => "skilltree",
            "players" | "crowds" => "players",
            _ => "rules",
        };
        let mut best = None;
        for (index, file) in self.files.iter_mut().enumerate().filter(|(_, file)| !file.source.is_sheet()) {
            let is_usual = file.path.file_stem().is_some_and(|stem| stem == usual_stem);
            let (tree, _) = file.read(wanted)?;
            let place = Place::of(tree, path);
            // A game reads its skill tree too, and would not expect rules in it.
            let is_only_a_tree = tree.find("nodes").is_some() && place.depth == 0;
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
                    self.files[0].path.as_text()
                );
                Err(Diagnostic::new(unfit).help("name a folder, or a TOML or JSON file of rules").into())
            }
        }
    }
}

impl File {
    fn of(source: Arc<Source>, path: PathBuf) -> Self {
        Self { source, path, reading: None, queued: Vec::new() }
    }

    fn new(path: PathBuf, text: &str) -> Self {
        Self::of(Source::new(path.as_text(), text), path)
    }

    fn read(&mut self, wanted: &Json) -> Result<&(Node, Spelling)> {
        let reading = match self.reading.take() {
            Some(reading) => reading,
            None => {
                let tree = Node::parse(&self.source)?;
                let spelling = Spelling::of(&tree, wanted);
                (tree, spelling)
            }
        };
        Ok(self.reading.insert(reading))
    }

    /// The path of the value that must be rewritten for a change, and the edits that do so.
    fn edits_for(&mut self, mut path: &[Part], had: &Json, wanted: &Json) -> Result<(Vec<Part>, Vec<Edit>)> {
        let (tree, spelling) = self.read(wanted)?;
        let mut place = Place::of(tree, path);
        // Some changes have to be written as the whole of what holds them.
        while needs_whole(&place, path) {
            path = &path[..path.len() - 1];
            place = Place::of(tree, path);
        }
        Ok((path.into(), Changes::at(&place, path, had, wanted, *spelling)))
    }

    fn make_edits(&mut self) -> Result<()> {
        if self.queued.is_empty() {
            return Ok(());
        }
        let by_hand = |why: &str| Error::io("edit", &self.path, format!("{why}; make this change by hand"));
        // A table that is taken out to be written again in another form could not keep its comments.
        for pair in self.queued.windows(2) {
            if let [Edit { action: Action::Remove, .. }, Edit { action: Action::Insert(keys, _), steps }] =
                pair
                && pair[0].steps == [&steps[..], &[Step::Key(keys[0].clone())]].concat()
            {
                let comments = |text: &str| text.matches('#').count() + text.matches("//").count();
                if edited(&self.source, &pair[..1])
                    .is_some_and(|rest| comments(&rest) < comments(self.source.text()))
                {
                    return Err(by_hand(&format!(
                        "`{}` would have to be written afresh, without its comments",
                        keys[0]
                    )));
                }
            }
        }
        let text = edited(&self.source, &self.queued).ok_or_else(|| by_hand("a value has no place in it"))?;
        *self = Self::new(self.path.clone(), &text);
        Ok(())
    }
}

/// A file's text after some edits. None if one has no place in it.
pub(crate) fn edited(source: &Source, edits: &[Edit]) -> Option<String> {
    let edit = if Node::is_json(source) { json::edited } else { toml::edited };
    edit(source.text(), edits)
}

fn needs_whole(place: &Place<'_>, path: &[Part]) -> bool {
    let is_there = place.depth == path.len();
    match path.last() {
        Some(Part::Item { id: Some(_), .. }) => false,
        Some(Part::Item { id: None, .. }) if !is_there => true,
        // A `type` may stand for its table.
        _ => !is_there && place.node.text().is_some(),
    }
}
