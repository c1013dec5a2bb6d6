//! One side of a comparison, which means what `--balance` would.

use std::path::{Path, PathBuf};

use bottomwell_document::{PathText, Result};

use crate::{Layer, Stack, Tier, git::Revision, nearest_folder};

/// A folder or a file, on disk or in a git revision.
pub struct Side {
    layer: Layer,
    revision: Option<Revision>,
}

/// The folders and files that one side plays.
#[derive(Default)]
pub struct SideLayers {
    /// Each has its tier.
    pub layers: Vec<Layer>,
    /// The names of a plan's files that lie within the other side, and of which this one has no copy.
    pub lacking: Vec<String>,
}

impl Side {
    /// `PATH`, `git:REV` for that revision's `balance/`, or `git:REV:PATH`.
    pub fn named(name: &Path) -> Result<Self> {
        let Some(in_git) = name.to_str().and_then(|name| name.strip_prefix("git:")) else {
            return Ok(Self { layer: Layer::of_balance_path(name), revision: None });
        };
        let (revision, path) =
            in_git.split_once(':').map_or((in_git, None), |(revision, path)| (revision, Some(path)));
        let name = name.as_text();
        let revision = Revision::named(revision).map_err(|error| error.within(&name))?;
        let files = revision.files(path).map_err(|error| error.within(&name))?;
        let tier = if files.is_folder { Tier::Folder } else { Tier::File };
        Ok(Self { layer: Layer::of_file_set(tier, name, files), revision: Some(revision) })
    }

    /// As it was typed.
    pub fn name(&self) -> &str {
        &self.layer.name
    }

    /// What it plays in place of the folders and files of a `plan`'s stack. It stands where a plan names either side,
    /// and otherwise last. A folder plays its own copy of whatever the plan names within either side.
    pub fn layers(&self, other: &Self, plan: &Stack) -> Result<SideLayers> {
        let mut own = SideLayers::default();
        let mut unplaced = Some(self.layer.clone());
        for layer in plan.layers().iter().filter(|it| it.path().is_some() && it.tier != Tier::NearestFolder) {
            let within = [self, other].into_iter().filter_map(|side| side.way_to(layer));
            let Some(way) = within.min_by_key(|way| way.iter().count()) else {
                own.layers.push(layer.clone());
                continue;
            };
            if layer.tier == self.layer.tier && (self.is_folder() || way.as_os_str().is_empty()) {
                own.layers.extend(unplaced.take());
            }
            match (self.is_folder(), way.as_os_str().is_empty()) {
                (true, false) => match self.own_copy(layer.tier, &way)? {
                    Some(copy) => own.layers.push(copy),
                    None => own.lacking.push(layer.name.clone()),
                },
                (false, is_a_side) if !is_a_side || layer.tier == Tier::Folder => {
                    own.layers.push(layer.clone())
                }
                _ => {}
            }
        }
        own.layers.extend(unplaced);
        if own.layers.iter().all(|layer| layer.tier != Tier::Folder) {
            own.layers.extend(self.nearest_folder()?);
        }
        Ok(own)
    }

    fn is_folder(&self) -> bool {
        self.layer.tier == Tier::Folder
    }

    /// The path from it to a layer that lies within it. That is empty if the layer is this side.
    fn way_to(&self, layer: &Layer) -> Option<PathBuf> {
        let [own, inner] = [&self.layer, layer].map(|it| it.path()?.canonicalize().ok());
        inner?.strip_prefix(own?).ok().map(PathBuf::from)
    }

    fn own_copy(&self, tier: Tier, way: &Path) -> Result<Option<Layer>> {
        let path = self.layer.path().unwrap_or(Path::new("")).join(way);
        let Some(revision) = &self.revision else {
            return Ok(path.exists().then(|| Layer::files(tier, &path)));
        };
        let files = revision.files_at(&path.as_text())?;
        Ok(files.map(|files| Layer::of_file_set(tier, revision.name_of(&files), files)))
    }

    fn nearest_folder(&self) -> Result<Option<Layer>> {
        let Some(revision) = &self.revision else {
            return Ok(nearest_folder().map(|folder| Layer::files(Tier::NearestFolder, &folder)));
        };
        let files = revision.nearest_folder()?;
        Ok(files.map(|files| Layer::of_file_set(Tier::NearestFolder, revision.name_of(&files), files)))
    }
}
