//! Layers in their order.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use bottomwell_balance::{Balance, Extent, Layers};
use bottomwell_document::{Origin, Result, bail, fold, split_key};

use crate::{Layer, NEW_FOLDER, Patch, Tier, layer::Content, nearest_folder, preset_path};

/// The name that drops every preset before it.
pub const NO_PRESET: &str = "none";
/// The most files, folders and presets in one stack, since the data is kept as each of them leaves it.
const MAX_LAYERS: usize = 100;

/// The data that is built into the program.
#[derive(Debug)]
pub struct BuiltIn {
    /// Its files, laid.
    pub layers: Layers,
    /// Each of those files' name and text.
    pub files: &'static [(&'static str, &'static str)],
    /// Each preset's name and TOML.
    pub presets: &'static [(&'static str, &'static str)],
}

/// Where an edit must be written to have an effect.
#[derive(Clone, Debug)]
pub enum Home {
    /// In balance files.
    Files {
        /// The file or the folder.
        path: PathBuf,
        /// If that does not exist yet: the path and the text of each file that it starts as.
        starts_as: Vec<(PathBuf, &'static str)>,
        /// The data under it.
        under: Box<Layers>,
    },
    /// Over the value that stands at this place in a plan's `set`.
    Plan(Origin),
}

/// The built-in data, and the layers over it. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Stack {
    pub(crate) built_in: &'static BuiltIn,
    pub(crate) layers: Vec<Layer>,
    /// The data as each layer leaves it, once that has been needed. Clones share what is under their changes.
    laid: Vec<Arc<OnceLock<Layers>>>,
}

impl Stack {
    /// The built-in data alone.
    pub fn new(built_in: &'static BuiltIn) -> Self {
        Self { built_in, layers: Vec::new(), laid: Vec::new() }
    }

    /// Adds a layer over all those of its own tier and of earlier ones.
    pub fn add(&mut self, layer: Layer) {
        if matches!(&layer.content, Content::Patch(patch) if patch.is_empty()) {
            return;
        }
        let position = self.layers.partition_point(|other| other.tier <= layer.tier);
        self.layers.insert(position, layer);
        self.forget_from(position);
    }

    /// A copy with more layers.
    #[must_use]
    pub fn with(&self, layers: impl IntoIterator<Item = Layer>) -> Self {
        let mut stack = self.clone();
        for layer in layers {
            stack.add(layer);
        }
        stack
    }

    /// A copy without some of its layers.
    #[must_use]
    pub fn without(&self, is_dropped: impl Fn(&Layer) -> bool) -> Self {
        let mut stack = self.clone();
        stack.layers.retain(|layer| !is_dropped(layer));
        stack.forget_from(self.layers.iter().position(is_dropped).unwrap_or(self.layers.len()));
        stack
    }

    fn forget_from(&mut self, position: usize) {
        self.laid.truncate(position);
        self.laid.resize_with(self.layers.len(), Arc::default);
    }

    /// Adds the files and folders of `--balance`, or of a plan's `balance`.
    pub fn add_paths(&mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
        paths.into_iter().try_for_each(|path| self.add_within_limit(Layer::of_balance_path(path.as_ref())))
    }

    /// Adds what a user chose: `--balance`, or else the nearest `balance/`; `--preset`; and `--set`.
    pub fn add_choices(&mut self, paths: &[PathBuf], presets: &[String], set: Patch) -> Result<()> {
        self.add_paths(paths)?;
        self.add_nearest_folder();
        self.override_presets(presets)?;
        self.add(Layer::patch(Tier::Set, set));
        Ok(())
    }

    /// Adds presets by name. `none` drops every preset before it.
    pub fn add_presets(&mut self, names: &[String]) -> Result<()> {
        for name in names {
            if name == NO_PRESET {
                *self = self.without(|layer| layer.tier == Tier::Preset);
            } else {
                self.add_within_limit(Layer::preset(name))?;
            }
        }
        Ok(())
    }

    /// Puts these presets, if there are any, in place of its own.
    pub fn override_presets(&mut self, names: &[String]) -> Result<()> {
        if !names.is_empty() {
            self.add_presets(&[NO_PRESET.into()])?;
        }
        self.add_presets(names)
    }

    fn add_within_limit(&mut self, layer: Layer) -> Result<()> {
        if self.layers.iter().filter(|it| it.tier <= Tier::File).count() >= MAX_LAYERS {
            bail!("past the limit of {MAX_LAYERS} balance files, folders and presets");
        }
        self.add(layer);
        Ok(())
    }

    /// Makes the nearest `balance/` its base, unless a folder has been named.
    pub fn add_nearest_folder(&mut self) {
        if self.layer_at(Tier::Folder).is_none()
            && let Some(folder) = nearest_folder()
        {
            self.add(Layer::files(Tier::NearestFolder, &folder));
        }
    }

    /// Its layers, from the bottom up.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// Its last layer of a tier.
    pub fn layer_at(&self, tier: Tier) -> Option<&Layer> {
        self.layers.iter().rfind(|layer| layer.tier == tier)
    }

    /// All the single values of a tier.
    pub fn patch_at(&self, tier: Tier) -> Patch {
        let mut all = Patch::default();
        for layer in self.layers.iter().filter(|layer| layer.tier == tier) {
            if let Content::Patch(patch) = &layer.content {
                all.0.extend_from_slice(&patch.0);
            }
        }
        all
    }

    /// The names of its presets, from the bottom up.
    pub fn presets(&self) -> impl Iterator<Item = &str> {
        self.layers.iter().filter_map(|layer| match &layer.content {
            Content::Preset(name) => Some(name.as_str()),
            _ => None,
        })
    }

    /// The files and folders that it reads.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.layers.iter().filter_map(Layer::path)
    }

    /// Its layers in words, from the bottom up. A plan's `set` is left to the plan to tell.
    pub fn describe(&self) -> Vec<String> {
        let mut words = vec!["built-in data".to_owned()];
        for layer in self.layers.iter().filter(|layer| layer.tier != Tier::PlanSet) {
            match &layer.content {
                Content::Patch(patch) => words.extend(patch.0.iter().map(ToString::to_string)),
                Content::Preset(name) => words.push(match self.own_preset(name) {
                    Some((folder, _)) => format!("{} of {}", layer.name, folder.name),
                    None => layer.name.clone(),
                }),
                Content::Files(..) | Content::Rules(_) => words.push(layer.name.clone()),
            }
        }
        words
    }

    /// The data as all its layers leave it, with any mistakes.
    pub fn laid(&self) -> &Layers {
        self.laid_under(self.layers.len())
    }

    /// The checked balance, or every mistake in its layers.
    pub fn resolve(&self) -> Result<Balance> {
        Ok(self.laid().resolve()?)
    }

    /// The data that the layer at a position is laid over.
    pub(crate) fn laid_under(&self, position: usize) -> &Layers {
        let Some(below) = position.checked_sub(1) else { return &self.built_in.layers };
        self.laid[below].get_or_init(|| {
            let mut data = self.laid_under(below).clone();
            match &self.layers[below].content {
                Content::Files(files, _) => data.sources(files.sources.iter().cloned()),
                Content::Preset(name) => data.sources([self.preset_source(name)].into_iter()),
                Content::Patch(patch) => patch.0.iter().for_each(|value| data.assign(value)),
                Content::Rules(recorded) => {
                    data.rules(&recorded.0);
                    recorded.1.iter().for_each(|tree| data.tree(tree));
                }
            }
            if self.layers[below].is_whole_file()
                && let Err(ambiguous) = self.check_whole_file(below, &data)
            {
                data.sources([Err(ambiguous)].into_iter());
            }
            data
        })
    }

    /// The last layer that sets or removes a dotted key. None if no layer does.
    pub fn giver(&self, key: &str) -> Option<&Layer> {
        self.position_of_giver(&split_key(key)).map(|position| &self.layers[position])
    }

    pub(crate) fn position_of_giver(&self, path: &[String]) -> Option<usize> {
        let origin_under = |position: usize| self.laid_under(position).origin_at(path);
        (0..self.layers.len()).rfind(|&position| origin_under(position + 1) != origin_under(position))
    }

    /// Where an edit to a dotted key must be written: in the plan, if its `set` gives the key; and
    /// otherwise in the last file, preset or base that can hold it.
    pub fn home(&self, key: &str) -> Home {
        let path = split_key(key);
        let giver = self.position_of_giver(&path);
        if giver.is_some_and(|position| self.layers[position].tier == Tier::PlanSet)
            && let Some(origin) = self.laid().origin_at(&path)
        {
            return Home::Plan(origin.clone());
        }
        let can_hold = |&position: &usize| match &self.layers[position].content {
            _ if self.layers[position].tier > Tier::File => false,
            _ if giver == Some(position) => true,
            // A game reads its skill tree too, and would not expect rules in it.
            Content::Files(_, Extent::SkillTree) => fold(&path[0]) == "skills",
            Content::Files(files, _) => {
                files.is_folder || !matches!(&files.sources[..], [Ok(only)] if only.is_sheet())
            }
            _ => true,
        };
        self.home_at((0..self.layers.len()).rfind(can_hold))
    }

    /// The files of its last layer.
    pub fn last_home(&self) -> Home {
        self.home_at(self.layers.len().checked_sub(1))
    }

    /// The files of the layer at a position or, with none, a new folder under all its layers.
    fn home_at(&self, position: Option<usize>) -> Home {
        let under = Box::new(self.laid_under(position.unwrap_or(0)).clone());
        match position.map(|position| &self.layers[position].content) {
            Some(Content::Files(files, _)) => {
                Home::Files { path: files.path.clone(), starts_as: Vec::new(), under }
            }
            Some(Content::Preset(name)) => {
                let own = self.own_preset(name).map(|(folder, _)| folder);
                let folder = own.or(self.layer_at(Tier::Folder)).or(self.layer_at(Tier::NearestFolder));
                let path = preset_path(folder.and_then(Layer::path).unwrap_or(Path::new(NEW_FOLDER)), name);
                let ours = if own.is_some() { None } else { self.built_in_preset(name) };
                Home::Files { starts_as: Vec::from_iter(ours.map(|text| (path.clone(), text))), path, under }
            }
            _ => {
                let file = |(name, text): &(&str, &'static str)| (Path::new(NEW_FOLDER).join(name), *text);
                Home::Files {
                    path: NEW_FOLDER.into(),
                    starts_as: self.built_in.files.iter().map(file).collect(),
                    under,
                }
            }
        }
    }
}
