//! One layer of a stack, and where it lies.

use std::{path::Path, sync::Arc};

use bottomwell_balance::{Extent, Layers};
use bottomwell_core::Rules;
use bottomwell_document::{PathText, Result};

use crate::{Patch, files::FileSet, git::Revision};

/// Where a layer lies. This list is the order of the layers: later wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    /// The nearest `balance/`, which is used if no folder is named.
    NearestFolder,
    /// One side of a comparison, which is a base by itself.
    Side,
    /// A replay's own rules, which lie under everything that is asked for by name.
    ReplayRules,
    /// A folder of `--balance`.
    Folder,
    /// A file of `--balance` that has all the rules, or a whole skill tree.
    WholeFile,
    /// A mode of the base.
    Preset,
    /// Any other file of `--balance`.
    Tweak,
    /// What a search is trying. It lies where its file will, as the last `--balance`.
    Proposal,
    /// The file or folder of a named variant.
    VariantFile,
    /// The `set` of a plan's experiment.
    PlanSet,
    /// The `set` of a named variant.
    VariantSet,
    /// `--set`, and after it the workbench's edits.
    Set,
    /// One value of `--vary`.
    Vary,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Files(Arc<FileSet>, Extent),
    /// Its text is looked up when it is laid, as a base under it may have its own.
    Preset(String),
    Patch(Patch),
    Rules(Arc<Rules>),
}

/// Some balance data, with its place among other data.
#[derive(Clone, Debug)]
pub struct Layer {
    /// Where it lies.
    pub tier: Tier,
    /// What messages call it.
    pub name: String,
    pub(crate) content: Content,
}

impl Layer {
    /// A file, or the balance files of a folder. They are read now.
    pub fn files(tier: Tier, path: &Path) -> Self {
        let files = FileSet::read(path);
        let extent = match &files.sources[..] {
            [Ok(source)] if !path.is_dir() => Layers::extent(source),
            _ => Extent::Part,
        };
        Self { tier, name: path.as_text(), content: Content::Files(files.into(), extent) }
    }

    /// What `--balance` makes of a path: a base if it is a folder or a whole file, and otherwise a tweak.
    pub fn of_balance_path(path: &Path) -> Self {
        let mut layer = Self::files(Tier::Tweak, path);
        if path.is_dir() {
            layer.tier = Tier::Folder;
        } else if !matches!(layer.content, Content::Files(_, Extent::Part)) {
            layer.tier = Tier::WholeFile;
        }
        layer
    }

    /// One side of a comparison: `PATH`, `git:REV` for that revision's `balance/`, or `git:REV:PATH`.
    pub fn side(name: &Path) -> Result<Self> {
        let Some(in_git) = name.to_str().and_then(|name| name.strip_prefix("git:")) else {
            return Ok(Self::files(Tier::Side, name));
        };
        let (revision, path) =
            in_git.split_once(':').map_or((in_git, None), |(revision, path)| (revision, Some(path)));
        let name = name.as_text();
        let files =
            Revision::named(revision).and_then(|it| it.files(path)).map_err(|error| error.within(&name))?;
        Ok(Self { tier: Tier::Side, name, content: Content::Files(files.into(), Extent::Part) })
    }

    /// For a side of a comparison: its own copy of a layer that lies `within` a side. None if it has no such file.
    pub fn own_copy(&self, layer: &Self, within: &Path) -> Result<Option<Self>> {
        let path = self.path().unwrap_or(Path::new("")).join(within);
        let Some(revision) = self.name.strip_prefix("git:").and_then(|name| name.split(':').next()) else {
            return Ok(path.exists().then(|| Self::files(layer.tier, &path)));
        };
        let path = path.as_text();
        Ok(Revision::named(revision)?.files_at(&path)?.map(|files| Self {
            tier: layer.tier,
            name: format!("git:{revision}:{path}"),
            content: Content::Files(files.into(), Extent::Part),
        }))
    }

    /// Whether it is one file, rather than a folder.
    pub fn is_lone_file(&self) -> bool {
        let is_named_so = |files: &FileSet| {
            Layers::turn_in_folder(&files.path.file_name().unwrap_or_default().to_string_lossy())
        };
        self.file_set().is_some_and(|files| !files.path.is_dir() && is_named_so(files).is_some())
    }

    pub(crate) fn preset(name: &str) -> Self {
        Self { tier: Tier::Preset, name: format!("preset {name}"), content: Content::Preset(name.into()) }
    }

    /// Single values.
    pub fn patch(tier: Tier, patch: Patch) -> Self {
        let name = match tier {
            Tier::PlanSet => "the plan's `set`",
            Tier::VariantSet => "a variant's `set`",
            Tier::Vary => "`vary`",
            Tier::Set => "--set",
            _ => "the values on trial",
        };
        Self { tier, name: name.into(), content: Content::Patch(patch) }
    }

    /// The rules that a replay was recorded under.
    pub fn replay_rules(rules: &Rules) -> Self {
        let content = Content::Rules(rules.clone().into());
        Self { tier: Tier::ReplayRules, name: "the replay's own rules".into(), content }
    }

    /// Its file or folder, if it has one.
    pub fn path(&self) -> Option<&Path> {
        self.file_set().map(|files| files.path.as_path())
    }

    pub(crate) fn file_set(&self) -> Option<&FileSet> {
        if let Content::Files(files, _) = &self.content { Some(files) } else { None }
    }
}
