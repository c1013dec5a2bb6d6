//! Plans: experiments that a designer keeps in git, with what must hold.

use std::{
    collections::{BTreeMap, HashSet},
    path::Path,
    sync::Arc,
};

use bottomwell_document::{
    Assignment, Error, Node, Origin, Result, Shape, Source, Value, join_key, schema_of, suggest,
};
use bottomwell_results::{Bounds, Check, Kind, Relation};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value as Json;

use crate::{
    Design, Experiment, Precision, Spec, Vary,
    axis::{find_axis, find_value, label},
    parse_seeds,
};

const VERSION: u32 = 1;
const MOST_EXPERIMENTS: usize = 100;
const MOST_CHECKS: usize = 10_000;

/// Keys, as `--set` names them, with values.
type Keyed = BTreeMap<String, Json>;

/// Experiments on Bottomwell, and what must hold. Paths are relative to the plan.
#[derive(Deserialize, JsonSchema, Default)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "Bottomwell plan")]
struct File {
    /// The version of the format.
    version: Option<u32>,
    /// A heading for the report.
    title: Option<String>,
    /// Balance files or folders for every experiment.
    balance: Vec<String>,
    /// A built-in preset for every experiment.
    preset: Option<String>,
    /// Experiments of single runs.
    sweep: Vec<Entry>,
    /// Experiments of careers.
    campaign: Vec<Entry>,
    /// Experiments that value each skill.
    skills: Vec<Entry>,
    /// Experiments on earth rows, with no play.
    rows: Vec<Entry>,
    /// What must hold.
    check: Vec<CheckEntry>,
    /// What `tune` may change: keys, each with a range such as "1..4" or a list.
    tune: Keyed,
}

/// One experiment. Its keys are the flags of the same names.
#[derive(Deserialize, JsonSchema, Default)]
#[serde(default, deny_unknown_fields)]
struct Entry {
    /// Its folder in the result, and its name in checks.
    name: Option<String>,
    /// Games for each variant.
    games: Option<u64>,
    /// The number of the sample; for rows, the game's seed.
    seed: Option<u64>,
    /// The games' seeds outright: "7,100..199", or a list.
    seeds: Option<Json>,
    /// Players; several make an axis.
    player: Vec<String>,
    /// Loadouts: "none", "all", or ids joined by commas; several make an axis.
    skills: Vec<String>,
    /// Walls broken before the run: ids, or "all".
    broken: Vec<String>,
    /// A save to take skills, walls and money from.
    save: Option<String>,
    /// Balance files or folders.
    balance: Vec<String>,
    /// A built-in preset.
    preset: Option<String>,
    /// Single values.
    set: Keyed,
    /// Axes: keys, each with a list or a range such as "10..20:5".
    vary: Keyed,
    /// An axis of named designs.
    variant: Vec<DesignEntry>,
    /// What variants are compared with: "AXIS=VALUE".
    baseline: Option<Json>,
    /// "all", "best:N", "worst:N" or a way to end.
    keep_replays: Option<String>,
    /// Works out the number of games: "money=1%".
    precision: Option<String>,
    /// The most games that `precision` may choose.
    max_games: Option<u64>,
    /// Campaigns for each variant.
    campaigns: Option<u64>,
    /// Runs in each campaign.
    runs: Option<u64>,
    /// Purchase policies; several make an axis.
    policy: Vec<String>,
    /// The first row.
    from: Option<u64>,
    /// The number of rows.
    count: Option<u64>,
    /// A skill is dead if it surely adds less than this percent of `repeat_money`.
    dead_below: Option<f64>,
    /// A skill runs away if it surely pays for itself in fewer runs than this.
    runaway_below: Option<f64>,
}

/// One named design.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DesignEntry {
    /// Its name.
    name: String,
    /// A balance file or folder to lay over the rest.
    path: Option<String>,
    /// The same as `path`.
    balance: Option<String>,
    /// Single values.
    #[expect(dead_code, reason = "read from the tree, which knows its lines")]
    set: Option<Keyed>,
}

/// Something that must hold.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CheckEntry {
    /// What it promises, in words.
    name: Option<String>,
    /// The name of its experiment; it may be left out if there is one.
    experiment: Option<String>,
    /// What it measures: "ore", "walls.roots.break_rate", "milestones.all_walls.run_p90".
    metric: String,
    /// Values of axes that choose the variants to check.
    #[expect(dead_code, reason = "read from the tree, which knows its lines")]
    r#where: Option<Keyed>,
    /// Take the ratio to the variant that differs only by these values.
    relative_to: Option<Keyed>,
    /// Take the difference from the variant that differs only by these values.
    minus: Option<Keyed>,
    /// The least that it may be.
    min: Option<f64>,
    /// The most that it may be.
    max: Option<f64>,
    /// Whether the bounds apply to each game or row, rather than to the average.
    every: Option<bool>,
}

/// A plan, read but not yet resolved.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// A heading for the report.
    pub title: String,
    /// Its experiments.
    pub specs: Vec<Spec>,
    /// Each check, where it was written, and the index of its experiment.
    checks: Vec<(CheckEntry, Node, usize)>,
    pub(crate) tunable: Vec<Vary>,
}

/// The entries of a table of dotted keys. Nested tables count as dots, unless they are one value.
fn assignments(table: Option<&Node>, prefix: &str, found: &mut Vec<Assignment>) -> Result<()> {
    for entry in table.into_iter().flat_map(Node::entries) {
        let key = if prefix.is_empty() { entry.key.clone() } else { join_key(prefix, &entry.key) };
        if entry.node.entries().is_empty() || entry.node.find("type").is_some() {
            found.push(Assignment::new(&key, entry.node.clone())?);
        } else {
            assignments(Some(&entry.node), &key, found)?;
        }
    }
    Ok(())
}

fn keyed(node: &Node, key: &str) -> Result<Vec<Assignment>> {
    let mut found = Vec::new();
    assignments(node.get(key), "", &mut found)?;
    let mut seen = HashSet::new();
    match found.iter().find(|it| !seen.insert(it.identity(&bottomwell_balance::BY_ID))) {
        Some(twin) => Err(twin.value.at.says(format!("duplicate key `{}`", twin.key)).into()),
        None => Ok(found),
    }
}

fn locate(error: Error, at: &Origin) -> Error {
    let mut located = Error::default();
    error.diagnostics().iter().for_each(|it| located.push(it.clone().at(at)));
    located
}

impl Plan {
    /// A plan of one experiment and no checks.
    pub fn of(title: &str, spec: Spec) -> Self {
        Self { title: title.into(), specs: vec![spec], ..Self::default() }
    }

    /// The JSON Schema of the format, as text.
    pub fn schema() -> String {
        format!("{:#}", schema_of::<File>())
    }

    /// Reads a plan's file.
    pub fn load(path: &Path) -> Result<Self> {
        Self::parse(
            &Source::read(path, bottomwell_balance::MAX_FILE_BYTES)?,
            path.parent().unwrap_or(Path::new("")),
        )
    }

    /// Reads a plan whose paths are relative to `folder`.
    pub fn parse(source: &Arc<Source>, folder: &Path) -> Result<Self> {
        let node = Node::parse(source)?;
        node.check_version("plan", VERSION)?;
        let (file, node) = Shape::of::<File>().read::<File>(&node)?;
        let mut plan =
            Self { title: file.title.clone().unwrap_or_else(|| source.name().into()), ..Self::default() };
        let mut errors = Error::default();
        for section in node.entries() {
            let lists = [
                ("sweep", &file.sweep),
                ("campaign", &file.campaign),
                ("skills", &file.skills),
                ("rows", &file.rows),
            ];
            let entries =
                lists.into_iter().filter(|(kind, _)| *kind == section.key).flat_map(|(_, entries)| entries);
            for (entry, node) in entries.zip(section.node.items()).take(MOST_EXPERIMENTS + 1) {
                let spec = entry.to_spec(&section.key, node, &file, folder);
                let spec = spec.and_then(|spec| check_name(&spec.name, &plan.specs, &node.at).map(|()| spec));
                plan.specs.extend(errors.absorb(spec));
            }
        }
        errors.or(())?;
        if !(1..=MOST_EXPERIMENTS).contains(&plan.specs.len()) || file.check.len() > MOST_CHECKS {
            let help = "an experiment is a [[sweep]], [[campaign]], [[skills]] or [[rows]]";
            return Err(node
                .at
                .says(format!(
                    "a plan needs 1 to {MOST_EXPERIMENTS} experiments, and at most {MOST_CHECKS} checks"
                ))
                .help(help)
                .into());
        }
        let mut errors = Error::default();
        for (entry, node) in file.check.into_iter().zip(node.get("check").into_iter().flat_map(Node::items)) {
            let experiment = errors.absorb(entry.experiment(node, &plan.specs));
            plan.checks.extend(experiment.map(|experiment| (entry, node.clone(), experiment)));
        }
        plan.tunable =
            keyed(&node, "tune")?.iter().filter_map(|range| errors.absorb(Vary::new(range))).collect();
        errors.or(plan)
    }

    /// Adds another plan's experiments and checks. An experiment whose name is taken gets a prefix.
    pub fn append(&mut self, mut other: Self, prefix: &str) {
        self.checks.extend(
            other.checks.into_iter().map(|(entry, node, index)| (entry, node, index + self.specs.len())),
        );
        for spec in &mut other.specs {
            while self.specs.iter().any(|taken| taken.name.to_lowercase() == spec.name.to_lowercase()) {
                spec.name = format!("{}-{}", bottomwell_results::file_name(prefix), spec.name);
            }
            self.specs.push(spec.clone());
        }
        self.title =
            if self.title.is_empty() { other.title } else { format!("{}; {}", self.title, other.title) };
    }

    /// One check for each variant that each `where` matches.
    pub(crate) fn resolve_checks(&self, experiments: &[Experiment]) -> Result<Vec<Check>> {
        let (mut checks, mut errors) = (Vec::new(), Error::default());
        for (entry, node, index) in &self.checks {
            checks.extend(
                errors.absorb(entry.resolve(node, *index, &experiments[*index])).into_iter().flatten(),
            );
            if checks.len() > MOST_CHECKS {
                return Err(node.at.says(format!("past the limit of {MOST_CHECKS} checks")).into());
            }
        }
        errors.or(checks)
    }
}

/// A name becomes a folder, on any system.
fn check_name(name: &str, earlier: &[Spec], at: &Origin) -> Result<()> {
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
    fn to_spec(&self, kind: &str, node: &Node, plan: &File, folder: &Path) -> Result<Spec> {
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

impl CheckEntry {
    /// Checks what can be checked without the variants, and gives the index of its experiment.
    fn experiment(&self, node: &Node, specs: &[Spec]) -> Result<usize> {
        let fault = match (self.min, self.max) {
            (None, None) => Some("a check needs `min`, `max` or both"),
            (Some(min), Some(max)) if min > max => Some("this check's `min` is above its `max`"),
            _ if self.relative_to.is_some() && self.minus.is_some() => {
                Some("a check has `relative_to` or `minus`, not both")
            }
            _ => None,
        };
        if let Some(fault) = fault {
            return Err(node.at.says(fault).into());
        }
        let (name, at) = (self.experiment.as_deref(), &node.get("experiment").unwrap_or(node).at);
        let index = specs
            .iter()
            .position(|spec| name.map_or(specs.len() == 1, |name| spec.name == name))
            .ok_or_else(|| {
                let message = name.map_or("say which `experiment` this checks".into(), |name| {
                    format!("unknown experiment `{name}`")
                });
                at.says(message)
                    .help(suggest(name.unwrap_or_default(), specs.iter().map(|spec| spec.name.as_str())))
            })?;
        Ok(index)
    }

    fn resolve(&self, node: &Node, index: usize, experiment: &Experiment) -> Result<Vec<Check>> {
        let variants = &experiment.variants;
        let choice = |key: &str| {
            let find = |wanted: &Assignment| {
                let axis = find_axis(&wanted.key, &experiment.axes)?;
                Ok((
                    axis,
                    find_value(
                        &label(&wanted.value),
                        &wanted.key,
                        variants.iter().map(|variant| variant.values[axis].as_str()),
                    )?,
                ))
            };
            keyed(node, key)?
                .iter()
                .map(|wanted| find(wanted).map_err(|error| locate(error, &wanted.value.at)))
                .collect::<Result<Vec<_>>>()
        };
        let (key, relation) = if self.minus.is_some() {
            ("minus", Relation::Difference)
        } else {
            ("relative_to", Relation::Ratio)
        };
        let (wanted, other) = (choice("where")?, choice(key)?);
        let mut checks = Vec::new();
        for (i, variant) in variants
            .iter()
            .enumerate()
            .filter(|(_, it)| wanted.iter().all(|&(axis, value)| it.values[axis] == value))
        {
            let mut values = variant.values.clone();
            other.iter().for_each(|&(axis, value)| values[axis] = value.into());
            let against = node
                .get(key)
                .and_then(|_| variants.iter().position(|it| it.values == values))
                .map(|it| (it, relation));
            if against.is_none_or(|(other, _)| other != i) {
                let (name, bounds) = (
                    self.name.clone().unwrap_or_else(|| self.metric.clone()),
                    Bounds { min: self.min, max: self.max },
                );
                let check = Check {
                    name,
                    experiment: index,
                    variant: i,
                    metric: self.metric.clone(),
                    against,
                    bounds,
                    every: self.every == Some(true),
                };
                crate::check::watch(&check, experiment, |it| it)
                    .map_err(|error| locate(error, &node.get("metric").unwrap_or(node).at))?;
                checks.push(check);
            }
        }
        if checks.is_empty() {
            return Err(node
                .at
                .says("this check matches no variant but the one that it is set against")
                .into());
        }
        Ok(checks)
    }
}
