//! Everything that one command plays, resolved and checked before any of it is.

mod run;

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

use bottomwell_document::{Diagnostic, Error, Result};
use bottomwell_results::{Check, Kind, Manifest, Results, Shard};

use crate::{BuiltIn, Experiment, Plan, Variant, keep::Keep, sensitivity, shard, skills, watch::Watch};

/// Resolved experiments and their checks.
#[derive(Clone, Debug)]
pub struct Job {
    title: String,
    sources: Vec<String>,
    /// The experiments.
    pub experiments: Vec<Experiment>,
    pub(crate) checks: Vec<Check>,
    shard: Option<Shard>,
    /// What looked unmeant before any game was played.
    pub doubts: Vec<String>,
}

/// What a job came to.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The manifest, without its command and files.
    pub manifest: Manifest,
    /// What the games showed to be doubtful.
    pub doubts: Vec<String>,
    /// Whether every check passed.
    pub passed: bool,
}

/// What is played for an experiment besides its own variants, and how that becomes a table.
struct Probes {
    variants: Vec<Variant>,
    watches: Vec<Watch>,
    table: Table,
}

enum Table {
    None,
    Skills(Vec<skills::Valuation>),
    Sensitivity(Vec<sensitivity::Nudge>),
}

fn distinct(doubts: impl IntoIterator<Item = Diagnostic>) -> Vec<String> {
    let mut seen = HashSet::new();
    doubts
        .into_iter()
        .filter(|doubt| seen.insert(doubt.message().to_owned()))
        .take(50)
        .map(|doubt| doubt.to_string())
        .collect()
}

impl Job {
    /// Resolves and checks a plan. No game is played, except the pilots that `precision` needs.
    pub fn new(plan: &Plan, built_in: &BuiltIn, shard: Option<Shard>) -> Result<Self> {
        if shard.is_some() && plan.specs.iter().any(|spec| spec.precision.is_some()) {
            let help = "run it with --dry-run and no --shard to learn the number, then give that as --games";
            return Err(Diagnostic::new(
                "a precision cannot go with --shard: shards must agree on the number of games",
            )
            .help(help)
            .into());
        }
        let (mut experiments, mut doubts, mut sources) = (Vec::<Experiment>::new(), Vec::new(), Vec::new());
        let mut idle: Option<Vec<_>> = None;
        for spec in &plan.specs {
            let named = |error: Error| {
                if spec.name.is_empty() { error } else { error.within(&format!("in `{}`", spec.name)) }
            };
            let (experiment, found) = spec.resolve(built_in).map_err(named)?;
            if matches!(spec.kind, Kind::Skills { .. }) && !spec.skills.is_empty() {
                return Err(named(Error::new(
                    "valuing skills chooses its own loadouts, so `skills` cannot be given",
                )));
            }
            Self::check_experiment(&experiment).map_err(named)?;
            let own = spec.idle_sets(built_in, &experiment);
            idle.get_or_insert_with(|| own.clone()).retain(|set| own.iter().any(|it| it.key == set.key));
            doubts.extend(found);
            sources.extend(
                spec.sources().into_iter().filter(|source| !sources.contains(source)).collect::<Vec<_>>(),
            );
            experiments.push(experiment);
            if experiments.iter().map(|it| it.variants.len()).sum::<usize>() > 5 * crate::MAX_VARIANTS {
                return Err(Error::new(format!(
                    "past the limit of {} variants in all",
                    5 * crate::MAX_VARIANTS
                )));
            }
        }
        doubts.extend(
            idle.into_iter().flatten().map(|set| {
                set.value.at.says(format!("setting `{}` changes nothing in these games", set.key))
            }),
        );
        let checks = plan.resolve_checks(&experiments)?;
        for (spec, experiment) in plan.specs.iter().zip(&mut experiments) {
            if let Some(precision) = &spec.precision {
                doubts.extend(precision.apply(experiment)?);
                Keep::of(experiment)?;
            }
        }
        Ok(Self { title: plan.title.clone(), sources, experiments, checks, shard, doubts: distinct(doubts) })
    }

    /// The job that some [checked](crate::check_shards) shards are the parts of.
    pub fn of_shards(shards: &[Results]) -> Result<Self> {
        let manifest = &shards.first().ok_or_else(|| Error::new("there are no shards to merge"))?.manifest;
        if (manifest.program_version.as_str(), manifest.players_version)
            != (env!("CARGO_PKG_VERSION"), bottomwell_bots::PLAYERS_VERSION)
        {
            return Err(Error::new(format!(
                "these shards were made by version {}; merge them with that version",
                manifest.program_version
            )));
        }
        let experiments: Vec<_> =
            manifest.experiments.iter().map(Experiment::from_manifest).collect::<Result<_>>()?;
        experiments.iter().try_for_each(Self::check_experiment)?;
        if manifest.checks.iter().any(|check| check.experiment >= experiments.len()) {
            return Err(Error::new("the manifest is damaged: a check has no experiment"));
        }
        let Manifest { title, sources, checks, warnings, .. } = manifest.clone();
        Ok(Self { title, sources, experiments, checks, shard: None, doubts: warnings })
    }

    fn check_experiment(experiment: &Experiment) -> Result<()> {
        let probes = Self::probes(experiment, false)?;
        if Keep::of(experiment)? != Keep::Nothing
            && !matches!(experiment.kind, Kind::Sweep | Kind::Campaign { .. })
        {
            return Err(Error::new("only sweeps and campaigns keep replays"));
        }
        experiment.unit().check_bounded(&probes.variants)
    }

    /// The variants to play. Those of the experiment come first, if they are wanted.
    fn probes(experiment: &Experiment, checked: bool) -> Result<Probes> {
        let own = checked || !matches!(experiment.kind, Kind::Skills { .. } | Kind::Sensitivity { .. });
        let (mut variants, mut watches) =
            (if own { experiment.variants.clone() } else { Vec::new() }, Vec::new());
        let table = match &experiment.kind {
            Kind::Skills { .. } => Table::Skills(skills::prepare(experiment, &mut variants, &mut watches)?),
            Kind::Sensitivity { metric, keys, step, .. } => Table::Sensitivity(sensitivity::prepare(
                experiment,
                (metric, keys, *step),
                &mut variants,
                &mut watches,
            )?),
            _ => Table::None,
        };
        Ok(Probes { variants, watches, table })
    }

    /// The checks of one experiment, each with its position among all.
    pub(crate) fn checks_of(&self, experiment: usize) -> Vec<(usize, &Check)> {
        self.checks.iter().enumerate().filter(|(_, check)| check.experiment == experiment).collect()
    }

    fn probes_at(&self, index: usize) -> Result<Probes> {
        Self::probes(&self.experiments[index], !self.checks_of(index).is_empty())
    }

    fn units(&self, experiment: &Experiment) -> std::ops::Range<u64> {
        shard::units(self.shard, experiment.seeds.count())
    }

    /// Which data is used, in words.
    pub fn sources(&self) -> &[String] {
        &self.sources
    }

    /// The number of checks.
    pub fn check_count(&self) -> usize {
        self.checks.len()
    }

    /// The number of runs, or rows, that it plays.
    pub fn runs(&self) -> Result<u64> {
        let each = |(index, it): (usize, &Experiment)| {
            Ok(self.probes_at(index)?.variants.len() as u64
                * self.units(it).count() as u64
                * it.unit().runs())
        };
        self.experiments.iter().enumerate().map(each).sum()
    }

    /// About how long it would take, from timing the starts of a few games.
    pub fn estimate(&self) -> Result<Duration> {
        const LOCKS: u64 = 300;
        let mut seconds = 0.0;
        for (index, experiment) in self.experiments.iter().enumerate().filter(|(_, it)| it.unit().is_played())
        {
            let variants = self.probes_at(index)?.variants;
            let (mut total, mut timed) = (0.0, 0u32);
            for variant in variants.iter().step_by(variants.len().div_ceil(16).max(1)) {
                for seed in 0..4 {
                    let start = Instant::now();
                    let cut = variant.play_start(seed, LOCKS)?;
                    let scale = if cut { variant.most_pieces(false) as f64 / LOCKS as f64 } else { 1.0 };
                    (total, timed) = (total + start.elapsed().as_secs_f64() * scale, timed + 1);
                }
            }
            let runs = variants.len() as f64
                * self.units(experiment).count() as f64
                * experiment.unit().runs() as f64;
            seconds += runs * total / f64::from(timed.max(1));
        }
        let threads =
            rayon::current_num_threads().min(std::thread::available_parallelism().map_or(1, usize::from));
        Ok(Duration::try_from_secs_f64(seconds / threads as f64).unwrap_or(Duration::MAX))
    }
}
