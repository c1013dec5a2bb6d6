//! One layer of a stack, and where it lies.

use std::{path::Path, sync::Arc};

use bottomwell_balance::{Extent, Layers};
use bottomwell_core::{Rules, SkillTree};
use bottomwell_document::PathText;

use crate::{Patch, files::FileSet};

/// Where a layer lies. This list is the order of the layers: later wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    /// The nearest `balance/`, which is used if no folder is named.
    NearestFolder,
    /// A replay's own rules, which lie under everything that is asked for by name.
    ReplayRules,
    /// A folder of `--balance`.
    Folder,
    /// A mode of the base.
    Preset,
    /// A file of `--balance`, whole or not.
    File,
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
    /// The rules of a recording, with its tree if it is a career.
    Rules(Arc<(Rules, Option<SkillTree>)>),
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
        Self::of_file_set(tier, path.as_text(), FileSet::read(path))
    }

    pub(crate) fn of_file_set(tier: Tier, name: String, files: FileSet) -> Self {
        let extent = match &files.sources[..] {
            [Ok(source)] if !files.is_folder => Layers::extent(source),
            _ => Extent::Part,
        };
        Self { tier, name, content: Content::Files(files.into(), extent) }
    }

    /// What `--balance` makes of a path: a folder lies under the presets, and a file over them.
    pub fn of_balance_path(path: &Path) -> Self {
        Self::files(if path.is_dir() { Tier::Folder } else { Tier::File }, path)
    }

    /// Whether it is one file that has all the rules, or a whole skill tree.
    pub fn is_whole_file(&self) -> bool {
        matches!(self.content, Content::Files(_, Extent::AllRules | Extent::SkillTree))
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
        let content = Content::Rules((rules.clone(), None).into());
        Self { tier: Tier::ReplayRules, name: "the replay's own rules".into(), content }
    }

    /// The rules and the skill tree that a career was recorded under.
    pub fn career_design(rules: &Rules, tree: &SkillTree) -> Self {
        let content = Content::Rules((rules.clone(), Some(tree.clone())).into());
        Self { tier: Tier::ReplayRules, name: "the career's own rules".into(), content }
    }

    /// Its file or folder, if it has one.
    pub fn path(&self) -> Option<&Path> {
        self.file_set().map(|files| files.path.as_path())
    }

    pub(crate) fn file_set(&self) -> Option<&FileSet> {
        if let Content::Files(files, _) = &self.content { Some(files) } else { None }
    }
}
