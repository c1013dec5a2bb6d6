//! A plan's experiments, turned into what the flags would have made.

use std::{path::Path, str::FromStr};

use bottomwell_document::{Error, Node, Origin, Result, Value, is_name_of_device};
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

/// The lists of experiments in a plan.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Section {
    Sweep,
    Campaign,
    Skills,
    Audit,
    Rows,
}

impl Section {
    pub(super) fn named(key: &str) -> Option<Self> {
        [Self::Sweep, Self::Campaign, Self::Skills, Self::Audit, Self::Rows]
            .into_iter()
            .find(|section| section.key() == key)
    }

    fn key(self) -> &'static str {
        match self {
            Self::Sweep => "sweep",
            Self::Campaign => "campaign",
            Self::Skills => "skills",
            Self::Audit => "audit",
            Self::Rows => "rows",
        }
    }

    pub(super) fn entries(self, file: &File) -> &[Entry] {
        match self {
            Self::Sweep => &file.sweep,
            Self::Campaign => &file.campaign,
            Self::Skills => &file.skills,
            Self::Audit => &file.audit,
            Self::Rows => &file.rows,
        }
    }

    fn has_key(self, key: &str) -> bool {
        match key {
            "games" | "seeds" => matches!(self, Self::Sweep | Self::Skills),
            "keep_replays" => matches!(self, Self::Sweep | Self::Campaign),
            "value_skills" => self == Self::Campaign,
            "campaigns" | "minutes" => matches!(self, Self::Campaign | Self::Audit),
            "runs" | "policy" => matches!(self, Self::Campaign | Self::Skills | Self::Audit),
            "goal" | "quick" => self == Self::Audit,
            "precision" | "max_games" => self != Self::Audit,
            "dead_below" | "runaway_below" => self == Self::Skills,
            "from" | "count" => self == Self::Rows,
            _ => true,
        }
    }
}

/// A name becomes a folder, on any system.
pub(super) fn check_name(name: &str, earlier: &[Spec], at: &Origin) -> Result<()> {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || " _-+.,()".contains(c))
        && !name.starts_with('.')
        && !name.ends_with(['.', ' ']);
    let is_ours = [".csv", ".json", ".html", ".toml"].iter().any(|end| name.to_lowercase().ends_with(end));
    if !is_plain || is_ours || !(1..=100).contains(&name.len()) {
        let unfit = at.says(format!("the experiment's name `{name}` cannot be a folder's"));
        return Err(unfit.help("use letters, digits, spaces, `_` and `-`").into());
    }
    if is_name_of_device(name) {
        let unfit = at.says(format!(
            "the experiment's name `{name}` cannot be a folder's: Windows keeps it for a device"
        ));
        return Err(unfit.help("give it another `name`").into());
    }
    if earlier.iter().any(|spec| spec.name.to_lowercase() == name.to_lowercase()) {
        return Err(at
            .says(format!("another experiment is called `{name}`"))
            .help("give each its own `name`")
            .into());
    }
    Ok(())
}

impl Entry {
    pub(super) fn to_spec(
        &self,
        section: Section,
        node: &Node,
        of_plan: &Stack,
        folder: &Path,
    ) -> Result<Spec> {
        if let Some(entry) = node.entries().iter().find(|entry| !section.has_key(&entry.key)) {
            return Err(entry
                .at
                .says(format!("`{}` is not a key of [[{}]]", entry.key, section.key()))
                .into());
        }
        let is_quick = self.quick == Some(true);
        let is_of_whole_audits =
            |key: &str| ["campaigns", "runs", "minutes", "policy", "goal"].contains(&key);
        if let Some(entry) = node.entries().iter().find(|entry| is_quick && is_of_whole_audits(&entry.key)) {
            let idle = entry.at.says(format!("a quick audit takes no `{}`", entry.key));
            return Err(idle.help("leave out this key, or `quick`").into());
        }
        let kind = match section {
            Section::Audit => audit(self.goal.as_deref(), is_quick),
            Section::Sweep => Kind::Sweep,
            Section::Campaign => Kind::Campaign,
            Section::Skills => valuing_skills(self.dead_below, self.runaway_below, self.runs),
            Section::Rows => Kind::Rows,
        };
        let mut stack = of_plan.with([Layer::patch(Tier::PlanSet, Patch(keyed(node, "set")?))]);
        stack.add_paths(self.balance.iter().map(|path| folder.join(path)))?;
        stack.override_presets(&self.preset)?;
        let designs = self.variant.iter().zip(node.get("variant").into_iter().flat_map(Node::items));
        let mut spec = Spec {
            name: self.name.clone().unwrap_or_else(|| section.key().into()),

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
            value_skills: self.value_skills == Some(true),
            ..Spec::new(kind, stack)
        };
        if let Some(from) = self.from {
            spec.unit = SampleUnit::Row { from };
        }
        self.sampling(node)?.apply(&mut spec);
        Ok(spec)
    }

    fn sampling(&self, node: &Node) -> Result<Sampling> {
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
        sampling.check(|key| format!("`{key}`")).map_err(|error| error.at(&culprit.unwrap_or(node).at))?;
        Ok(sampling)
    }
}

impl DesignEntry {
    fn to_design(&self, node: &Node, folder: &Path) -> Result<Design> {
        if self.path.is_some() && self.balance.is_some() {
            return Err(node.at.says("a variant has `path` or `balance`, not both").into());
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
        [_, second, ..] => Err(second.value.at.says("a baseline is one value of one axis").into()),
    }
}
