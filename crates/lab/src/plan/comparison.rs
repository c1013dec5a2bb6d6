//! A plan, played for an old balance and a new one.

use std::path::PathBuf;

use bottomwell_balance::Balance;
use bottomwell_document::{Diagnostic, Result, bail};
use bottomwell_results::{Kind, Question, rows::KeyChange};
use bottomwell_stack::{Layer, Patch, Stack, Tier};

use super::Plan;
use crate::design::{Design, Experiment, Remarks, Spec};

pub(super) const OLD: &str = "old";
const NEW: &str = "new";

/// Each plain value that differs, in the order of the data.
pub fn key_changes(old: &Balance, new: &Balance) -> Vec<KeyChange> {
    KeyChange::between(&old.data(), &new.data())
}

/// What differs between two bases only under one of their presets. Each change has its preset's name.
pub fn preset_changes(old: &Stack, new: &Stack) -> Result<Vec<(String, KeyChange)>> {
    let of_bases = key_changes(&old.resolve()?, &new.resolve()?);
    let mut names = [old.preset_names(), new.preset_names()].concat();
    names.sort_unstable();
    names.dedup();
    let mut changes = Vec::new();
    for name in names {
        let text_in = |base: &Stack| base.preset_source(name).ok().map(|source| source.text().to_owned());
        let under_preset = |base: &Stack| {
            let mut stack = base.clone();
            if base.preset_names().contains(&name) {
                stack.add_presets(&[name.into()])?;
            }
            stack.resolve()
        };
        if text_in(old) != text_in(new) {
            let all = key_changes(&under_preset(old)?, &under_preset(new)?);
            changes
                .extend(all.into_iter().filter(|it| !of_bases.contains(it)).map(|it| (name.to_owned(), it)));
        }
    }
    Ok(changes)
}

impl Plan {
    /// What `compare` plays if it is given no plan: a sweep and a campaign.
    pub fn for_comparing(base: &Stack) -> Self {
        let spec = |name: &str, kind| Spec { name: name.into(), ..Spec::new(kind, base.clone()) };
        let specs = vec![spec("sweep", Kind::Sweep), spec("campaign", Kind::Campaign)];
        Self { specs, ..Self::default() }
    }

    /// Gives each experiment the designs `old` and `new`. Each side stands in place of the nearest `balance/`, and
    /// plays its own copy of any of the plan's files that lies within either side.
    pub fn compare(&mut self, old: Layer, new: Layer) -> Result<()> {
        self.question = Question::Comparison;
        self.title = format!("What changes from {} to {}", old.name, new.name);
        self.list_changes(&old, &new)?;

        let folders: Vec<_> =
            [&old, &new].iter().filter_map(|side| side.path()?.canonicalize().ok()).collect();
        let within_a_side = |layer: &Layer| {
            let path = layer.path()?.canonicalize().ok()?;
            folders
                .iter()
                .filter_map(|side| path.strip_prefix(side).ok())
                .min_by_key(|rest| rest.iter().count())
                .map(PathBuf::from)
        };
        for spec in &mut self.specs {
            if !spec.designs.is_empty() {
                bail!(
                    "`{}` has designs of its own, so it cannot have `old` and `new`",
                    spec.name,
                    help = "compare with a plan that has no `variant`"
                );
            }
            spec.stack = spec.stack.without(|it| {
                it.tier == Tier::NearestFolder
                    || within_a_side(it).is_some_and(|rest| rest.as_os_str().is_empty())
            });
            spec.designs = [(OLD, &old), (NEW, &new)]
                .map(|(name, side)| Design { name: name.into(), layers: vec![side.clone()] })
                .into();
            if spec.stack.layers().iter().any(|it| within_a_side(it).is_some()) {
                // All the plan's files go into each design, so that they keep their order.
                for layer in spec.stack.layers().iter().filter(|it| it.path().is_some()) {
                    for (design, side) in spec.designs.iter_mut().zip([&old, &new]) {
                        let copy = match within_a_side(layer).filter(|_| !side.is_lone_file()) {
                            Some(within) => side.own_copy(layer, &within)?,
                            None => Some(layer.clone()),
                        };
                        if copy.is_none() {
                            self.remarks.note(format!(
                                "{} has no copy of {}, and plays without",
                                side.name, layer.name
                            ));
                        }
                        design.layers.extend(copy);
                    }
                }
                spec.stack = spec.stack.without(|it| it.path().is_some());
                let [old, new] =
                    [0, 1].map(|nth| spec.stack.with(spec.designs[nth].layers.clone()).resolve());
                for change in key_changes(&old?, &new?) {
                    self.changes.retain(|known| known.key != change.key);
                    self.changes.push(change);
                }
            }
            spec.baseline = spec.study.terms().has_baseline.then(|| format!("design={OLD}"));
            spec.value_skills = true;
        }
        Ok(())
    }

    /// Lists what differs between two sides, and between their copies of the presets that it plays.
    fn list_changes(&mut self, old: &Layer, new: &Layer) -> Result<()> {
        let built_in = self.specs[0].stack.without(|_| true);
        let [old, new] = [old, new].map(|side| built_in.with([side.clone()]));
        self.changes = key_changes(&old.resolve()?, &new.resolve()?);
        for (preset, change) in preset_changes(&old, &new)? {
            if self.specs.iter().any(|spec| spec.stack.presets().any(|name| name == preset)) {
                self.changes.retain(|known| known.key != change.key);
                self.changes.push(change);
            } else {
                let unplayed =
                    Diagnostic::new(format!("the preset `{preset}` differs too, but is not played"));
                self.remarks.note(unplayed.help("--preset plays it"));
            }
        }
        Ok(())
    }

    /// Sets each experiment beside a copy with some values on trial, which make these `changes`. Its
    /// first campaign values its skills.
    pub fn try_out(&mut self, edits: &Patch, changes: Vec<KeyChange>) {
        self.changes = changes;
        if !edits.is_empty() {
            self.question = Question::Comparison;
            for spec in &mut self.specs {
                spec.edits = edits.clone();
                // The default baseline is the first value of the last axis, which is the saved design.
                spec.baseline = None;
            }
        }
        if let Some(campaign) = self.specs.iter_mut().find(|spec| spec.lists_careers()) {
            campaign.value_skills = true;
        }
    }

    /// Whether it has checks, and keys that `tune` may change.
    pub fn can_be_tuned(&self) -> bool {
        !self.checks.is_empty() && !self.tunable.is_empty()
    }

    /// For a comparison: a warning if an experiment's own data lies over keys that were changed.
    pub(crate) fn hidden_changes(&self, spec: &Spec, experiment: &Experiment) -> Remarks {
        let mut remarks = Remarks::default();
        if let [old, new, ..] = &experiment.variants[..]
            && self.question == Question::Comparison
        {
            let played = key_changes(&old.balance, &new.balance);
            let hidden = self.changes.iter().filter(|change| played.iter().all(|it| it.key != change.key));
            let keys: Vec<_> = hidden.map(|change| change.key.clone()).collect();
            if let Some(key) = keys.first() {
                let giver = spec.stacks().nth(1).and_then(|stack| stack.giver(key).cloned());
                let layer =
                    giver.filter(|it| it.tier != Tier::Side).map_or("other data".into(), |it| it.name);
                let more =
                    if keys.len() > 1 { format!(" and {} more", keys.len() - 1) } else { String::new() };
                remarks.warn(format!("the change to `{key}`{more} is not played: {layer} lies over it"));
            }
        }
        remarks
    }
}
