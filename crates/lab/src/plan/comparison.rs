//! A plan, played for an old balance and a new one.

use bottomwell_balance::Balance;
use bottomwell_document::{Diagnostic, Result, bail};
use bottomwell_results::{Kind, Question, rows::KeyChange};
use bottomwell_stack::{Patch, Side, SideLayers, Stack, Tier};
use itertools::Itertools;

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

/// The layers of an old side and of a new one, in one line.
pub fn sides_in_words([old, new]: [Vec<String>; 2]) -> String {
    format!("{OLD} is {}; {NEW} is {}", old.join(" + "), new.join(" + "))
}

impl Plan {
    /// What `compare` plays if it is given no plan: a sweep and a campaign.
    pub fn for_comparing(base: &Stack) -> Self {
        let spec = |name: &str, kind| Spec { name: name.into(), ..Spec::new(kind, base.clone()) };
        let specs = vec![spec("sweep", Kind::Sweep), spec("campaign", Kind::Campaign)];
        Self { specs, ..Self::default() }
    }

    /// Gives each experiment the designs `old` and `new`, which have all its folders and files.
    pub fn compare(&mut self, old: &Side, new: &Side) -> Result<()> {
        self.question = Question::Comparison;
        self.title = format!("What changes from {} to {}", old.name(), new.name());
        let mut stacks = Vec::new();
        for spec in &mut self.specs {
            if !spec.designs.is_empty() {
                bail!(
                    "`{}` has designs of its own, so it cannot have `old` and `new`",
                    spec.name,
                    help = "compare with a plan that has no `variant`"
                );
            }
            for (name, side, other) in [(OLD, old, new), (NEW, new, old)] {
                let SideLayers { layers, lacking } = side.layers(other, &spec.stack)?;
                for file in lacking {
                    self.remarks.note(format!("{} has no copy of {file}, and plays without", side.name()));
                }
                spec.designs.push(Design { name: name.into(), layers });
            }
            spec.stack = spec.stack.without(|it| it.path().is_some());
            spec.baseline = spec.study.terms().has_baseline.then(|| format!("design={OLD}"));
            spec.value_skills = true;
            stacks.push([0, 1].map(|nth| spec.stack.with(spec.designs[nth].layers.clone())));
        }
        let sides = [0, 1].map(|nth| stacks.iter().flat_map(|pair| pair[nth].describe()).unique().collect());
        self.sides = Some(sides_in_words(sides));
        stacks.iter().try_for_each(|pair| self.list_changes(pair))
    }

    /// Lists what differs between two sides' bases, and then with the presets and the files over those.
    fn list_changes(&mut self, sides: &[Stack; 2]) -> Result<()> {
        let bases = sides.each_ref().map(Stack::base);
        let with_files = sides.each_ref().map(|side| side.without(|layer| layer.tier > Tier::File));
        for [old, new] in [&bases, &with_files] {
            let changes = key_changes(&old.resolve()?, &new.resolve()?);
            self.changes.retain(|known| changes.iter().all(|change| change.key != known.key));
            self.changes.extend(changes);
        }
        for (preset, _) in preset_changes(&bases[0], &bases[1])? {
            if self.specs.iter().all(|spec| spec.stack.presets().all(|name| name != preset)) {
                let unplayed =
                    Diagnostic::new(format!("the preset `{preset}` differs too, but is not played"));
                self.remarks.note(unplayed.help("--preset plays it"));
            }
        }
        Ok(())
    }

    /// Which data it uses, in words.
    pub(crate) fn sources(&self) -> Vec<String> {
        match &self.sides {
            Some(sides) => vec![sides.clone()],
            None => self.specs.iter().flat_map(|spec| spec.stack.describe()).unique().collect(),
        }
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
                    giver.filter(|it| it.tier > Tier::Folder).map_or("other data".into(), |it| it.name);
                let more =
                    if keys.len() > 1 { format!(" and {} more", keys.len() - 1) } else { String::new() };
                remarks.warn(format!("the change to `{key}`{more} is not played: {layer} lies over it"));
            }
        }
        remarks
    }
}
