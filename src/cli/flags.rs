//! The flags that commands share, and how they shape an experiment.

use std::{
    cell::OnceCell,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use bottomwell_balance::Balance;
use bottomwell_document::{Assignment, Origin, Result, bail, error};
use bottomwell_lab::{
    Design, Experiment, NamedFactory, Plan, Remarks, Sampling, Spec, Variant, Vary, parse_seeds,
};
use bottomwell_results::Kind;
use bottomwell_stack::{Patch, Stack};
use bottomwell_tbp::Outside;
use clap::{Arg, Args, ValueEnum};

use super::console::Console;
use crate::built_in;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Design")]
pub(super) struct DataFlags {
    /// A folder of balance files, or a file of changes
    ///
    /// A file lies over the folder and the presets, and a later one wins. With no folder named, the nearest balance/ is used
    #[arg(long, value_name = "PATH")]
    pub(super) balance: Vec<PathBuf>,
    /// A named set of changes, such as frontier
    ///
    /// Ours are arcade, balanced, classic, endless and frontier. It replaces a plan's preset. A later one wins, and `none` drops those before it
    #[arg(long, value_name = "NAME")]
    preset: Vec<String>,
    /// Change one value, such as walls.roots.hp=20
    ///
    /// This wins over every file
    #[arg(long, value_name = "KEY=VALUE")]
    pub(super) set: Vec<String>,
}

impl DataFlags {
    pub(super) fn is_empty(&self) -> bool {
        self.balance.is_empty() && self.preset.is_empty() && self.set.is_empty()
    }

    /// Lays the flags over a plan's own data.
    pub(super) fn apply(&self, stack: &mut Stack) -> Result<()> {
        stack.add_choices(&self.balance, &self.preset, Patch::from_flags("--set", &self.set)?)
    }

    /// The data of a command that has no plan.
    pub(super) fn stack(&self) -> Result<Stack> {
        let mut stack = built_in::stack();
        self.apply(&mut stack)?;
        Ok(stack)
    }
}

/// Checks some data and says which it is. Also gives what looks unmeant in it.
pub(super) fn check(stack: &Stack, console: &Console) -> Result<(Balance, Remarks)> {
    let balance = stack.resolve()?;
    console.note_data(&stack.describe());
    let mut remarks = Remarks::about(stack.laid(), &balance, &[])?;
    remarks.append(Remarks::about_tweaks([stack.clone()]));
    Ok((balance, remarks))
}

/// Checks some data and says which it is. What looks unmeant in it is mentioned, and fails nothing.
pub(super) fn load(stack: &Stack, console: &Console) -> Result<Balance> {
    let (balance, remarks) = check(stack, console)?;
    console.mention(&remarks);
    Ok(balance)
}

#[derive(Args)]
#[command(next_help_heading = "Variants")]
pub(super) struct VariantFlags {
    /// Try several values, such as walls.roots.hp=10,14
    ///
    /// =10..22:4 goes from 10 to 22 in steps of 4. With several keys, every combination is played
    #[arg(long, value_name = "KEY=VALUES")]
    vary: Vec<String>,
    /// A design to compare: today, or mine=mine.toml
    ///
    /// A name alone is the design as it is, and a path lays a file of changes over it. Repeat it for each design
    #[arg(long, value_name = "NAME[=PATH]")]
    variant: Vec<String>,
    /// Who plays, such as casual,keen [default: crowd]
    ///
    /// Ours are crowd, casual, regular, keen, novice, average, skilled, expert, digger, scorer and survivor. Name several to compare them
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    player: Vec<String>,
    /// Make a player of another program that speaks the Tetris Bot Protocol. Then name it in --player
    #[arg(long, value_name = "NAME=COMMAND", hide_short_help = true)]
    outside: Vec<String>,
    /// How long to let an outside program think before each move
    #[arg(long, value_name = "MS", default_value = "0", requires = "outside", value_parser = clap::value_parser!(u64).range(..=10_000), hide_short_help = true)]
    think_ms: u64,
    /// How long an outside program may take over one answer. It has twice as long to start
    #[arg(long, value_name = "MS", default_value = "5000", requires = "outside", value_parser = clap::value_parser!(u64).range(1..=3_600_000), hide_short_help = true)]
    outside_timeout_ms: u64,
    #[arg(skip)]
    externals: OnceCell<Vec<NamedFactory>>,
    /// The skills owned: none, all, or ids
    ///
    /// Join ids by commas. Their prerequisites are included. Repeat it to compare loadouts [default: none]
    #[arg(long, value_name = "LOADOUT")]
    skills: Vec<String>,
    /// The walls that are broken before the run begins: all, or ids joined by commas
    #[arg(long, value_name = "IDS", hide_short_help = true)]
    broken: Option<String>,
    /// Start with the skills, the broken walls and the money of a save
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    save: Option<PathBuf>,
    /// What each variant is compared with, such as player=casual [default: the first value of the last thing that varies]
    #[arg(long, value_name = "AXIS=VALUE", hide_short_help = true)]
    baseline: Option<String>,
    #[command(flatten)]
    data: DataFlags,
}

/// The help of `--skills`, for a command that plays one variant.
pub(super) const ONE_LOADOUT: &str = "The skills that the player owns: none, all, or ids joined by commas. Their prerequisites are included [default: none]";

/// Gives a shared flag other words in one command, for both `-h` and `--help`.
pub(super) fn with_help(words: &'static str) -> impl Fn(Arg) -> Arg {
    move |flag| flag.help(words).long_help(None)
}

/// The same for `--player`, in a command that takes only one.
pub(super) fn one_player(words: &'static str) -> impl Fn(Arg) -> Arg {
    move |flag| with_help(words)(flag).value_name("NAME")
}

/// Keeps shared flags out of the help of a command for which they do nothing.
pub(super) fn hide_unused(ids: &'static [&'static str]) -> impl Fn(Arg) -> Arg {
    move |flag| if ids.contains(&flag.get_id().as_str()) { flag.hide(true) } else { flag }
}

/// Refuses shared flags in a command for which they do nothing, and keeps them out of its help.
pub(super) fn without(ids: &'static [&'static str]) -> impl Fn(Arg) -> Arg {
    let refuse = |_: &str| Err::<String, _>("it has no effect on this command");
    move |flag| {
        if ids.contains(&flag.get_id().as_str()) { flag.hide(true).value_parser(refuse) } else { flag }
    }
}

fn replace_unless_empty<T>(list: &mut Vec<T>, with: Vec<T>) {
    if !with.is_empty() {
        *list = with;
    }
}

impl VariantFlags {
    /// Lays the flags that were given over an experiment.
    pub(super) fn apply(&self, spec: &mut Spec) -> Result<()> {
        replace_unless_empty(&mut spec.players, self.players());
        self.apply_all_but_players(spec)
    }

    fn players(&self) -> Vec<String> {
        self.player.iter().map(|name| name.trim().into()).collect()
    }

    fn apply_all_but_players(&self, spec: &mut Spec) -> Result<()> {
        self.data.apply(&mut spec.stack)?;
        for text in &self.vary {
            spec.vary.push(Vary::new(&Assignment::from_flag("--vary", text)?)?);
        }
        let design = |text: &String| match text.split_once('=') {
            Some((name, path)) => Design::of_variant(name, Some(Path::new(path)), Patch::default()),
            None => Design::of_variant(text, None, Patch::default()),
        };
        replace_unless_empty(&mut spec.designs, self.variant.iter().map(design).collect());
        spec.externals = self.externals()?;
        replace_unless_empty(&mut spec.skills, self.skills.clone());
        spec.broken = self.broken.clone().or(spec.broken.take());
        spec.save = self.save.clone().or(spec.save.take());
        spec.baseline = self.baseline.clone().or(spec.baseline.take());
        Ok(())
    }

    /// The players of `--outside`. Every experiment gets the same ones, so that they share their processes.
    fn externals(&self) -> Result<Vec<NamedFactory>> {
        let mut externals: Vec<NamedFactory> = Vec::new();
        for text in &self.outside {
            let parts = text.split_once('=').map(|(name, command)| (name.trim(), command.trim()));
            let (name, command) = parts
                .filter(|(name, command)| !name.is_empty() && !name.contains(',') && !command.is_empty())
                .ok_or_else(|| error!("--outside needs NAME=COMMAND, with no comma in the name: `{text}`"))?;
            if externals.iter().any(|external| external.name == name) {
                bail!("--outside names `{name}` twice");
            }
            let [think, patience] = [self.think_ms, self.outside_timeout_ms].map(Duration::from_millis);
            let factory = Arc::new(Outside::new(name, command, think, patience));
            externals.push(NamedFactory { name: name.into(), factory });
        }
        Ok(self.externals.get_or_init(|| externals).clone())
    }

    pub(super) fn apply_to_plan(&self, plan: &mut Plan) -> Result<()> {
        plan.specs.iter_mut().try_for_each(|spec| self.apply_all_but_players(spec))?;
        plan.stand_in(&self.players());
        Ok(())
    }

    /// The single games that the flags describe.
    pub(super) fn sweep(&self) -> Result<Spec> {
        self.spec(Kind::Sweep)
    }

    /// The experiment of some kind that the flags describe.
    pub(super) fn spec(&self, kind: Kind) -> Result<Spec> {
        let mut spec = Spec::new(kind, built_in::stack());
        self.apply(&mut spec)?;
        Ok(spec)
    }
}

/// Resolves an experiment, says which data it uses, and warns of what looks unmeant.
pub(super) fn resolve_spec(spec: &Spec, console: &Console) -> Result<Experiment> {
    let (experiment, mut remarks) = spec.resolve()?;
    remarks.append(Remarks::about_tweaks(spec.stacks()));
    console.note_data(&spec.stack.describe());
    console.remark(&remarks)?;
    Ok(experiment)
}

/// Resolves the experiment of a command that is about one game, and gives its one variant.
pub(super) fn only_variant(spec: &Spec, console: &Console) -> Result<Variant> {
    match <[Variant; 1]>::try_from(resolve_spec(spec, console)?.variants) {
        Ok([only]) => Ok(only),
        Err(all) => Err(error!("these flags make {} variants, but this command takes one", all.len())),
    }
}

#[derive(Args)]
#[command(next_help_heading = "Sample")]
pub(super) struct SampleFlags {
    /// How many games each variant plays [default: 1000]
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// Which sample to play [default: 0]
    ///
    /// Game g has the seed S * 10^9 + g, so another S gives other games
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Play exactly these seeds, such as 7,100..199
    #[arg(long, value_name = "LIST", hide_short_help = true)]
    seeds: Option<String>,
    /// Play as many games as it takes to know a metric this closely, such as money=1%
    #[arg(long, value_name = "METRIC=WIDTH", hide_short_help = true)]
    precision: Option<String>,
    /// The most games or careers that --precision may choose [default: 100000], or that `run --settle` may play
    #[arg(long, value_name = "N", hide_short_help = true)]
    max_games: Option<u64>,
    /// Stop if --out holds the interrupted work of a different command. The same command resumes even without this flag
    #[arg(long, hide_short_help = true)]
    pub(super) resume: bool,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Careers")]
pub(super) struct CareerFlags {
    /// How many careers each variant plays [default: 200]
    #[arg(long, value_name = "N")]
    campaigns: Option<u64>,
    /// How many runs each career has [default: 30]
    #[arg(long, value_name = "N")]
    runs: Option<u64>,
    /// Or how many minutes it lasts, pauses included
    #[arg(long, value_name = "M")]
    minutes: Option<u64>,
    /// How the player shops, such as best_payback
    ///
    /// It is cheapest, best_payback, random, none, a branch of the tree, or id+id+id. Name several to compare them [default: each player's own, or else cheapest]
    #[arg(long, value_name = "A,B")]
    policy: Vec<String>,
}

impl CareerFlags {
    pub(super) fn is_empty(&self) -> bool {
        self.campaigns.is_none() && self.runs.is_none() && self.minutes.is_none() && self.policy.is_empty()
    }
}

impl SampleFlags {
    /// Lays the flags that were given over each experiment that they suit, and warns of those that suit none.
    pub(super) fn apply(&self, career: &CareerFlags, plan: &mut Plan, console: &Console) -> Result<()> {
        let listed = |text: &str| parse_seeds(text, &Origin::flag("--seeds", text));
        let sampling = Sampling {
            seed: self.seed,
            seeds: self.seeds.as_deref().map(listed).transpose()?,
            games: self.games,
            campaigns: career.campaigns,
            count: None,
            runs: career.runs,
            minutes: career.minutes,
            policy: career.policy.clone(),
            precision: self.precision.as_deref().map(str::parse).transpose()?,
            max_games: self.max_games,
        };
        sampling
            .check(plan.specs.iter().any(|spec| spec.settle), |key| format!("--{}", key.replace('_', "-")))?;
        for spec in &mut plan.specs {
            sampling.apply(spec);
        }
        console.remark(&sampling.idle_flags(&plan.specs))
    }

    /// Refuses the flags that count single games, for a command that plays only careers.
    pub(super) fn refuse_games(&self) -> Result<()> {
        if self.games.is_some() || self.seeds.is_some() {
            bail!(
                "--games and --seeds count single runs; for careers use --campaigns, --runs or --minutes, and --seed"
            );
        }
        Ok(())
    }
}
