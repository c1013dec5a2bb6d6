//! The flags that commands share, and how they shape an experiment.

use std::path::PathBuf;

use bottomwell_document::{Assignment, Error, Origin, Result};
use bottomwell_lab::{Design, Precision, Spec, Variant, Vary, parse_seeds};
use bottomwell_results::Kind;
use clap::{Args, ValueEnum};

use crate::{built_in::built_in, console::Console};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    Text,
    Json,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Data")]
pub(crate) struct DataFlags {
    /// A balance file or folder to lay over the built-in data; later wins [default: ./balance, if it is there]
    #[arg(long, value_name = "PATH")]
    pub(crate) balance: Vec<PathBuf>,
    /// A built-in preset to lay over that: arcade, classic or endless
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// One value, last of all, such as walls.roots.hp=20
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl DataFlags {
    pub(crate) fn is_empty(&self) -> bool {
        self.balance.is_empty() && self.preset.is_none() && self.set.is_empty()
    }

    fn apply(&self, spec: &mut Spec) -> Result<()> {
        spec.balance.extend(self.balance.iter().cloned());
        spec.preset = self.preset.clone().or(spec.preset.take());
        spec.sets =
            self.set.iter().map(|text| Assignment::from_flag("--set", text)).collect::<Result<_>>()?;
        Ok(())
    }

    /// A sweep of this data, with every other default.
    pub(crate) fn spec(&self) -> Result<Spec> {
        let mut spec = Spec::new(Kind::Sweep);
        self.apply(&mut spec).map(|()| spec)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Variants")]
pub(crate) struct VariantFlags {
    /// An axis: KEY=A,B,C or KEY=FROM..TO[:STEP]; axes multiply
    #[arg(long, value_name = "KEY=VALUES")]
    vary: Vec<String>,
    /// A named design: a balance file laid over the rest, or the data unchanged; repeat it for an axis
    #[arg(long, value_name = "NAME[=PATH]")]
    variant: Vec<String>,
    /// novice, average, skilled, expert, digger, scorer, survivor or your own; several make an axis [default: average]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    player: Vec<String>,
    /// none, all, or ids joined by commas, whose prerequisites come along; repeat it for an axis [default: none]
    #[arg(long, value_name = "LOADOUT")]
    skills: Vec<String>,
    /// Walls broken before the run: ids joined by commas, or all
    #[arg(long, value_name = "IDS")]
    broken: Option<String>,
    /// Take skills, walls and money from saved progress
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// What each variant is compared with [default: the first value of the last axis]
    #[arg(long, value_name = "AXIS=VALUE")]
    baseline: Option<String>,
    #[command(flatten)]
    data: DataFlags,
}

fn replace_unless_empty<T>(list: &mut Vec<T>, with: Vec<T>) {
    if !with.is_empty() {
        *list = with;
    }
}

impl VariantFlags {
    /// Lays the flags that were given over an experiment.
    pub(crate) fn apply(&self, spec: &mut Spec) -> Result<()> {
        self.data.apply(spec)?;
        for text in &self.vary {
            spec.vary.push(Vary::new(&Assignment::from_flag("--vary", text)?)?);
        }
        let design = |text: &String| {
            let (name, path) =
                text.split_once('=').map_or((text.as_str(), None), |(name, path)| (name, Some(path.into())));
            Design { name: name.into(), path, sets: Vec::new() }
        };
        replace_unless_empty(&mut spec.designs, self.variant.iter().map(design).collect());
        replace_unless_empty(&mut spec.players, self.player.iter().map(|name| name.trim().into()).collect());
        replace_unless_empty(&mut spec.skills, self.skills.clone());
        spec.broken = self.broken.clone().or(spec.broken.take());
        spec.save = self.save.clone().or(spec.save.take());
        spec.baseline = self.baseline.clone().or(spec.baseline.take());
        Ok(())
    }

    /// The one variant of a command that is about one game.
    pub(crate) fn single(&self, console: &Console) -> Result<Variant> {
        let mut spec = Spec::new(Kind::Sweep);
        self.apply(&mut spec)?;
        let (experiment, doubts) = spec.resolve(&built_in())?;
        console.note_data(&spec.sources());
        console.warn(&doubts)?;
        let count = experiment.variants.len();
        let one = <[Variant; 1]>::try_from(experiment.variants).map(|[one]| one);
        one.map_err(|_| Error::new(format!("these flags make {count} variants, but this command takes one")))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Sample")]
pub(crate) struct SampleFlags {
    /// Games for each variant [default: 1000]
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// The sample: game g plays seed S * 10^9 + g, so another S is independent [default: 0]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The games' seeds outright, such as 7,100..199
    #[arg(long, value_name = "LIST", conflicts_with_all = ["games", "seed"])]
    seeds: Option<String>,
    /// Play a pilot, then enough games for an interval this narrow, such as money=1%
    #[arg(long, value_name = "METRIC=WIDTH", conflicts_with_all = ["games", "seeds"])]
    precision: Option<String>,
    /// The most games that --precision may choose [default: 100000]
    #[arg(long, value_name = "N", requires = "precision")]
    max_games: Option<u64>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Campaigns")]
pub(crate) struct CareerFlags {
    /// Careers for each variant [default: 200]
    #[arg(long, value_name = "N")]
    campaigns: Option<u64>,
    /// Runs in each career [default: 30]
    #[arg(long, value_name = "N")]
    runs: Option<u64>,
    /// What to buy: cheapest, random, none, a branch, or id+id+id; several make an axis [default: cheapest]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    policy: Vec<String>,
}

impl CareerFlags {
    pub(crate) fn is_empty(&self) -> bool {
        self.campaigns.is_none() && self.runs.is_none() && self.policy.is_empty()
    }
}

impl SampleFlags {
    /// Lays the flags that were given, and that suit its kind, over an experiment.
    pub(crate) fn apply(&self, career: &CareerFlags, spec: &mut Spec) -> Result<()> {
        let count = match &mut spec.kind {
            Kind::Campaign { runs } | Kind::Sensitivity { runs: Some(runs), .. } => {
                *runs = career.runs.unwrap_or(*runs);
                replace_unless_empty(&mut spec.policies, career.policy.clone());
                career.campaigns
            }
            Kind::Rows { .. } => None,
            _ => {
                if let Some(text) = &self.seeds {
                    (spec.seeds, spec.precision) = (parse_seeds(text, &Origin::flag("--seeds", text))?, None);
                }
                self.games
            }
        };
        spec.sample(self.seed, count);
        let planned = spec.precision.take().filter(|_| count.is_none());
        spec.precision = self
            .precision
            .as_deref()
            .map(|text| Precision::parse(text, self.max_games))
            .transpose()?
            .or(planned);
        Ok(())
    }

    /// Refuses the flags that count single games, for a command that plays only careers.
    pub(crate) fn refuse_games(&self) -> Result<()> {
        match self.games.is_some() || self.seeds.is_some() {
            true => Err(Error::new(
                "--games and --seeds count single runs; for careers use --campaigns, --runs and --seed",
            )),
            false => Ok(()),
        }
    }
}
