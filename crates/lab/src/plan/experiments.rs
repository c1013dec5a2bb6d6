//! A plan's experiments, turned into what the flags would have made.

use std::path::Path;

use bottomwell_document::{Node, Origin, Result, Value};
use bottomwell_results::Kind;

use super::{
    file::{DesignEntry, Entry, File},
    keyed, locate,
};
use crate::{Design, Precision, Spec, Vary, axis::label, parse_seeds};

/// A name becomes a folder, on any system.
pub(super) fn check_name(name: &str, earlier: &[Spec], at: &Origin) -> Result<()> {
    let plain = name.chars().all(|c| c.is_alphanumeric() || " _-+.,()".contains(c))
        && !name.starts_with('.')
        && !name.ends_with(['.', ' ']);
    let ours = [".csv", ".json", ".html", ".toml"].iter().any(|end| name.to_lowercase().ends_with(end));
    if !plain || ours || !(1..=100).contains(&name.len()) {
        return Err(at
            .says(format!("the experiment's name `{name}` cannot be a folder's"))
            .help("use letters, digits, spaces, `_` and `-`")
            .into());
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
    pub(super) fn to_spec(&self, kind: &str, node: &Node, plan: &File, folder: &Path) -> Result<Spec> {
        let (what, foreign): (_, &[&str]) = match kind {
            "campaign" => (
                Kind::Campaign { runs: self.runs.unwrap_or(Spec::RUNS) },
                &["games", "seeds", "from", "count", "dead_below", "runaway_below"],
            ),
            "rows" => (
                Kind::Rows { from: self.from.unwrap_or(0) },
                &[
                    "games",
                    "seeds",
                    "campaigns",
                    "runs",
                    "policy",
                    "keep_replays",
                    "dead_below",
                    "runaway_below",
                ],
            ),
            "skills" => (
                Spec::skills_kind(self.dead_below, self.runaway_below),
                &["campaigns", "runs", "policy", "from", "count", "keep_replays"],
            ),
            _ => (
                Kind::Sweep,
                &["campaigns", "runs", "policy", "from", "count", "dead_below", "runaway_below"],
            ),
        };
        if let Some(entry) = node.entries().iter().find(|entry| foreign.contains(&entry.key.as_str())) {
            return Err(entry.at.says(format!("`{}` is not a key of [[{kind}]]", entry.key)).into());
        }
        let mut spec = Spec::new(what);
        spec.sample(self.seed, self.games.or(self.campaigns).or(self.count));
        if let Some(seeds) = node.get("seeds") {
            if self.seed.or(self.games).is_some() {
                return Err(seeds
                    .at
                    .says("`seeds` names the games outright, so it cannot go with `seed` or `games`")
                    .into());
            }
            let listed = if let Value::List(items) = &seeds.value {
                items.iter().map(label).collect()
            } else {
                vec![label(seeds)]
            };
            spec.seeds = parse_seeds(&listed.join(","), &seeds.at)?;
        }
        let design = |(entry, node): (&DesignEntry, &Node)| {
            let path = entry.path.as_ref().or(entry.balance.as_ref()).map(|path| folder.join(path));
            Ok(Design { name: entry.name.clone(), path, sets: keyed(node, "set")? })
        };
        let split = |lists: &[String]| {
            lists.iter().flat_map(|list| list.split(',')).map(|it| it.trim().to_owned()).collect()
        };
        let baseline = |node: &Node| {
            node.entries().first().map_or_else(|| label(node), |it| format!("{}={}", it.key, label(&it.node)))
        };
        let precision = self
            .precision
            .as_ref()
            .map(|text| Precision::parse(text, self.max_games).map_err(|error| locate(error, &node.at)));
        Ok(Spec {
            name: self.name.clone().unwrap_or_else(|| kind.into()),
            balance: plan.balance.iter().chain(&self.balance).map(|path| folder.join(path)).collect(),
            preset: self.preset.clone().or(plan.preset.clone()),
            plan_sets: keyed(node, "set")?,
            vary: keyed(node, "vary")?.iter().map(Vary::new).collect::<Result<_>>()?,
            designs: self
                .variant
                .iter()
                .zip(node.get("variant").into_iter().flat_map(Node::items))
                .map(design)
                .collect::<Result<_>>()?,
            players: split(&self.player),
            skills: self.skills.clone(),
            policies: split(&self.policy),
            broken: (!self.broken.is_empty()).then(|| self.broken.join(",")),
            save: self.save.as_ref().map(|path| folder.join(path)),
            baseline: node.get("baseline").map(baseline),
            keep_replays: self.keep_replays.clone(),
            precision: precision.transpose()?,
            ..spec
        })
    }
}
