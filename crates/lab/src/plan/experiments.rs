//! A plan's experiments, turned into what the flags would have made.

use std::{path::Path, str::FromStr};

use bottomwell_document::{Error, Node, Origin, Result, Value, bail, error, is_name_of_device};
use bottomwell_results::{Kind, SampleUnit, Seeds};
use bottomwell_stack::{Layer, Patch, Stack, Tier};

use super::{
    file::{DesignEntry, Entry, File},
    keyed,
};
use crate::{
    design::{Design, Sampling, Spec, Vary},
    play::parse_seeds,
    studies::{audit, valuing_skills},
};

/// One of the lists of experiments in a plan.
pub(super) struct Section {
    pub(super) key: &'static str,
    pub(super) entries: fn(&File) -> &[Entry],
    /// The keys that its entries may have, of those that some other section lacks.
    own_keys: &'static [&'static str],
    kind: fn(&Entry) -> Kind,
}

pub(super) const SECTIONS: [Section; 5] = [
    Section {
        key: "sweep",
        entries: |file| &file.sweep,
        own_keys: &["games", "seeds", "keep_replays", "precision"],
        kind: |_| Kind::Sweep,
    },
    Section {
        key: "campaign",
        entries: |file| &file.campaign,
        own_keys: &["campaigns", "runs", "minutes", "policy", "value_skills", "keep_replays", "precision"],
        kind: |_| Kind::Campaign,
    },
    Section {
        key: "skills",
        entries: |file| &file.skills,
        own_keys: &["games", "seeds", "runs", "policy", "dead_below", "runaway_below", "precision"],
        kind: |entry| valuing_skills(entry.dead_below, entry.runaway_below, entry.runs),
    },
    Section {
        key: "audit",
        entries: |file| &file.audit,
        own_keys: &["campaigns", "runs", "minutes", "policy", "goal", "quick"],
        kind: |entry| audit(entry.goal.as_deref(), entry.quick == Some(true)),
    },
    Section {
        key: "rows",
        entries: |file| &file.rows,
        own_keys: &["from", "count", "precision"],
        kind: |_| Kind::Rows,
    },
];

impl Section {
    fn has_key(&self, key: &str) -> bool {
        self.own_keys.contains(&key) || SECTIONS.iter().all(|section| !section.own_keys.contains(&key))
    }
}

/// A name becomes a folder, on any system.
pub(super) fn check_name(name: &str, earlier: &[Spec], at: &Origin) -> Result<()> {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || " _-+.,()".contains(c))
        && !name.starts_with('.')
        && !name.ends_with(['.', ' ']);
    let is_ours = [".csv", ".json", ".html", ".toml"].iter().any(|end| name.to_lowercase().ends_with(end));
    if !is_plain || is_ours || !(1..=100).contains(&name.len()) {
        bail!(
            at = at,
            "the experiment's name `{name}` cannot be a folder's",
            help = "use letters, digits, spaces, `_` and `-`"
        );
    }
    if is_name_of_device(name) {
        bail!(
            at = at,
            "the experiment's name `{name}` cannot be a folder's: Windows keeps it for a device",
            help = "give it another `name`"
        );
    }
    if earlier.iter().any(|spec| spec.name.to_lowercase() == name.to_lowercase()) {
        bail!(at = at, "another experiment is called `{name}`", help = "give each its own `name`");
    }
    Ok(())
}

impl Entry {
    pub(super) fn to_spec(
        &self,
        section: &Section,
        node: &Node,
        of_plan: &Stack,
        folder: &Path,
        plan: &File,
    ) -> Result<Spec> {
        if let Some(entry) = node.entries().iter().find(|entry| !section.has_key(&entry.key)) {
            bail!(at = entry.at, "`{}` is not a key of [[{}]]", entry.key, section.key);
        }
        let is_quick = self.quick == Some(true);
        let is_of_whole_audits = |key: &str| {
            ["campaigns", "runs", "minutes", "policy", "goal", "max_games", "settle", "robustness"]
                .contains(&key)
        };
        if let Some(entry) = node.entries().iter().find(|entry| is_quick && is_of_whole_audits(&entry.key)) {
            bail!(
                at = entry.at,
                "a quick audit takes no `{}`",
                entry.key,
                help = "leave out this key, or `quick`"
            );
        }
        let mut stack = of_plan.with([Layer::patch(Tier::PlanSet, Patch(keyed(node, "set")?))]);
        stack.add_paths(self.balance.iter().map(|path| folder.join(path)))?;
        stack.override_presets(&self.preset)?;
        let designs = self.variant.iter().zip(node.get("variant").into_iter().flat_map(Node::items));
        let mut spec = Spec {
            name: self.name.clone().unwrap_or_else(|| section.key.into()),

            vary: keyed(node, "vary")?.iter().map(Vary::new).collect::<Result<_>>()?,
            designs: designs.map(|(entry, node)| entry.to_design(node, folder)).collect::<Result<_>>()?,
            players: self
                .player
                .iter()
                .flat_map(|list| list.split(','))
                .map(|name| name.trim().into())
                .collect(),
            skills: self.skills.clone(),
            broken: (!self.broken.is_empty()).then(|| self.broken.join(",")),
            save: self.save.as_ref().map(|path| folder.join(path)),
            baseline: node.get("baseline").map(baseline).transpose()?,
            keep_replays: parsed(self.keep_replays.as_deref(), node, "keep_replays")?,
            policies: self.policy.clone(),
            settle: self.settle.unwrap_or(plan.settle),
            robustness: self.robustness.unwrap_or(plan.robustness),
            value_skills: self.value_skills == Some(true),
            ..Spec::new((section.kind)(self), stack)
        };
        if let Some(from) = self.from {
            spec.unit = SampleUnit::Row { from };
        }
        self.sampling(node, spec.settle)?.apply(&mut spec);
        Ok(spec)
    }

    fn sampling(&self, node: &Node, settles: bool) -> Result<Sampling> {
        let sampling = Sampling {
            seed: self.seed,
            seeds: node.get("seeds").map(listed_seeds).transpose()?,
            games: self.games,
            campaigns: self.campaigns,
            count: self.count,
            runs: self.runs,
            minutes: self.minutes,
            policy: self.policy.clone(),
            precision: parsed(self.precision.as_deref(), node, "precision")?,
            max_games: self.max_games,
        };
        let culprit =
            ["seeds", "max_games", "precision", "minutes"].into_iter().find_map(|key| node.get(key));
        sampling
            .check(settles, |key| format!("`{key}`"))
            .map_err(|error| error.at(&culprit.unwrap_or(node).at))?;
        Ok(sampling)
    }
}

impl DesignEntry {
    fn to_design(&self, node: &Node, folder: &Path) -> Result<Design> {
        if self.path.is_some() && self.balance.is_some() {
            bail!(at = node.at, "a variant has `path` or `balance`, not both");
        }
        let path = self.path.as_ref().or(self.balance.as_ref()).map(|path| folder.join(path));
        Ok(Design::of_variant(&self.name, path.as_deref(), Patch(keyed(node, "set")?)))
    }
}

/// Reads the text of a key as the flag of that name is read.
fn parsed<T: FromStr<Err = Error>>(text: Option<&str>, node: &Node, key: &str) -> Result<Option<T>> {
    text.map(str::parse).transpose().map_err(|error: Error| error.at(&node.get(key).unwrap_or(node).at))
}

fn listed_seeds(node: &Node) -> Result<Seeds> {
    let parts = match &node.value {
        Value::List(items) => items.iter().map(Node::label).collect(),
        _ => vec![node.label()],
    };
    parse_seeds(&parts.join(","), &node.at)
}

fn baseline(node: &Node) -> Result<String> {
    let mut values = Vec::new();
    super::find_assignments(node, "", &mut values)?;
    match &values[..] {
        [] => Ok(node.label()),
        [only] => Ok(only.to_string()),
        [_, second, ..] => Err(error!(at = second.value.at, "a baseline is one value of one axis")),
    }
}
