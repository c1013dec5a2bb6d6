//! An experiment as flags or a plan describe it, and the data that it starts from.

mod variants;

use std::path::{Path, PathBuf};

use bottomwell_balance::{Balance, Layers};
use bottomwell_core::{Progress, SkillTree};
use bottomwell_document::{Assignment, Diagnostic, Result, suggest};
use bottomwell_results::{Kind, Seeds};

use crate::{Precision, Vary, experiment::unit_of};

/// The data that is built into the program.
#[derive(Clone, Debug)]
pub struct BuiltIn {
    /// The default balance.
    pub layers: Layers,
    /// Each preset's name and TOML.
    pub presets: &'static [(&'static str, &'static str)],
}

/// One named design on the axis of `--variant`.
#[derive(Clone, Debug)]
pub struct Design {
    /// Its name.
    pub name: String,
    /// A balance file or folder, laid over the rest.
    pub path: Option<PathBuf>,
    /// Values of its own.
    pub sets: Vec<Assignment>,
}

/// An experiment, not yet checked. An empty list stands for the default.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "each field is the flag of the same name")]
pub struct Spec {
    pub name: String,
    pub kind: Kind,
    pub seeds: Seeds,
    pub balance: Vec<PathBuf>,
    pub preset: Option<String>,
    /// A plan's `set`, which its variants' own values override.
    pub plan_sets: Vec<Assignment>,
    pub sets: Vec<Assignment>,
    pub vary: Vec<Vary>,
    pub designs: Vec<Design>,
    pub players: Vec<String>,
    pub skills: Vec<String>,
    pub policies: Vec<String>,
    pub broken: Option<String>,
    pub save: Option<PathBuf>,
    pub baseline: Option<String>,
    pub keep_replays: Option<String>,
    pub precision: Option<Precision>,
}

const LOCAL_BALANCE: &str = "balance";

impl Spec {
    /// The runs in a campaign, unless another number is given.
    pub const RUNS: u64 = 30;

    /// Valuing skills. By default a skill is dead below 1% and runs away below 2 runs.
    pub fn skills_kind(dead_below_percent: Option<f64>, runaway_below: Option<f64>) -> Kind {
        Kind::Skills {
            dead_below: dead_below_percent.unwrap_or(1.0) / 100.0,
            runaway_below: runaway_below.unwrap_or(2.0),
        }
    }

    /// An experiment of this kind with every default.
    pub fn new(kind: Kind) -> Self {
        let count = match unit_of(&kind) {
            crate::study::Unit::Game => 1000,
            crate::study::Unit::Career { .. } => 200,
            crate::study::Unit::Row { .. } => 10_000,
        };
        Self {
            name: String::new(),
            kind,
            seeds: Seeds::Sample { seed: 0, count },
            balance: Vec::new(),
            preset: None,
            plan_sets: Vec::new(),
            sets: Vec::new(),
            vary: Vec::new(),
            designs: Vec::new(),
            players: Vec::new(),
            skills: Vec::new(),
            policies: Vec::new(),
            broken: None,
            save: None,
            baseline: None,
            keep_replays: None,
            precision: None,
        }
    }

    /// Changes `--seed` or the number of games, keeping the other.
    pub fn sample(&mut self, seed: Option<u64>, count: Option<u64>) {
        if seed.is_some() || count.is_some() {
            let seed = seed.unwrap_or(crate::seeds::sample_number(&self.seeds));
            self.seeds = Seeds::Sample { seed, count: count.unwrap_or(self.seeds.count()) };
        }
    }

    /// Whether `./balance` is used, for want of any other.
    pub fn uses_local_balance(&self) -> bool {
        self.balance.is_empty() && Path::new(LOCAL_BALANCE).is_dir()
    }

    fn files(&self) -> Vec<PathBuf> {
        if self.uses_local_balance() {
            vec![Path::new(".").join(LOCAL_BALANCE)]
        } else {
            self.balance.clone()
        }
    }

    /// Which data is used, in words.
    pub fn sources(&self) -> Vec<String> {
        let files = self.files().into_iter().map(|path| path.display().to_string());
        let preset = self.preset.iter().map(|name| format!("preset {name}"));
        let sets = self.sets.iter().map(|set| format!("{}={}", set.key, crate::axis::label(&set.value)));
        ["built-in data".into()].into_iter().chain(files).chain(preset).chain(sets).collect()
    }

    /// Lays the files that were asked for, and the preset, over some data.
    fn lay_files(&self, layers: &mut Layers, files: &[PathBuf], built_in: &BuiltIn) -> Result<()> {
        files.iter().for_each(|path| layers.path(path));
        if let Some(name) = &self.preset {
            let unknown = || {
                Diagnostic::new(format!("unknown preset `{name}`"))
                    .help(suggest(name, built_in.presets.iter().map(|it| it.0)))
            };
            layers.text(
                &format!("preset {name}"),
                built_in.presets.iter().find(|preset| preset.0 == name).ok_or_else(unknown)?.1,
            );
        }
        Ok(())
    }

    /// The data without any variant's changes.
    pub fn layers(&self, built_in: &BuiltIn) -> Result<Layers> {
        let mut layers = built_in.layers.clone();
        self.lay_files(&mut layers, &self.files(), built_in)?;
        self.sets.iter().for_each(|set| layers.assign(set));
        Ok(layers)
    }

    /// Today's skills and players with a replay's own rules, and over those what was asked for.
    pub fn layers_over(&self, rules: &bottomwell_core::Rules, built_in: &BuiltIn) -> Result<Layers> {
        let mut layers = built_in.layers.clone();
        self.files().iter().filter(|_| self.balance.is_empty()).for_each(|path| layers.path(path));
        layers.rules(rules);
        self.lay_files(&mut layers, &self.balance, built_in)?;
        self.sets.iter().for_each(|set| layers.assign(set));
        Ok(layers)
    }

    /// The progress that `--save`, `--broken` and one `--skills` make together.
    pub fn start(&self, saved: &Progress, skills: Option<&str>, balance: &Balance) -> Result<Progress> {
        let (mut start, tree) = (saved.clone(), balance.tree());
        let skill_ids: Vec<_> = tree.skills().iter().map(|skill| skill.id.as_str()).collect();
        let wall_ids: Vec<_> = balance.rules().walls.iter().map(|wall| wall.id.as_str()).collect();
        for skill in tree.with_prerequisites(chosen("skill", skills, &skill_ids)?) {
            if !start.owns(&skill.id) {
                start.unlocked.push(skill.id.clone());
            }
        }
        for id in chosen("wall", self.broken.as_deref(), &wall_ids)? {
            if !start.broken_walls.iter().any(|broken| broken == id) {
                start.broken_walls.push(id.into());
            }
        }
        Ok(start)
    }
}

/// The ids that `none`, `all` or a list names.
fn chosen<'a>(what: &str, typed: Option<&str>, known: &[&'a str]) -> Result<Vec<&'a str>> {
    let find = |id: &str| {
        let unknown = || {
            Diagnostic::new(format!("unknown {what} `{id}`"))
                .help(suggest(id, known.iter().copied().chain(["all", "none"])))
        };
        known.iter().copied().find(|it| *it == id).ok_or_else(|| unknown().into())
    };
    match typed {
        None | Some("none") => Ok(Vec::new()),
        Some("all") => Ok(known.into()),
        Some(ids) => ids
            .split(',')
            .map(str::trim)
            .filter(|id| what != "skill" || *id != SkillTree::START)
            .map(find)
            .collect(),
    }
}
