//! `bottomwell replay record`.

use std::path::PathBuf;

use bottomwell_document::{PathText, Result, printable};
use bottomwell_lab::{Variant, replay_of_row};
use bottomwell_replay::{Career, Outcome, Replay};
use bottomwell_results::{Folder, Kind, Length, rows::Game};
use clap::Args;

use super::game::check_result_id;
use crate::cli::{
    console::Console,
    exit::Exit,
    flags::{ONE_LOADOUT, VariantFlags, hide_unused, one_player, only_variant, with_help},
    gate::{FileKind, Gate},
};

const OWN_SETUP: [&str; 11] = [
    "outside", "baseline", "balance", "preset", "set", "vary", "variant", "player", "skills", "broken",
    "save",
];

#[derive(Args)]
#[command(after_help = "Examples:
  bottomwell replay record --seed 42 --skills all --out game.json
  bottomwell replay record --runs 30 --policy extraction --out career.json
  bottomwell replay record --from-result out --label skills=all --seed 17 --out game.json")]
#[command(mut_args(hide_unused(&["vary", "variant", "baseline"])))]
#[command(mut_arg("player", one_player("The player or crowd who plays [default: crowd]")))]
#[command(mut_arg("skills", with_help(ONE_LOADOUT)))]
pub(crate) struct Record {
    /// The game's seed, as in games.csv
    #[arg(long, default_value = "0")]
    seed: u64,
    /// The file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Also store each board as text, so that a divergence can show both
    #[arg(long, hide_short_help = true)]
    boards: bool,
    /// Record a whole career of N runs, from that seed on
    #[arg(long, value_name = "N", conflicts_with = "from_result", value_parser = clap::value_parser!(u64).range(1..=Career::MAX_RUNS as u64))]
    runs: Option<u64>,
    /// What that career buys: cheapest, best_payback, random, none, a branch, or id+id+id [default: the player's own]
    #[arg(long, value_name = "POLICY", requires = "runs")]
    policy: Option<String>,
    /// Make the game behind a row of this result's games.csv
    #[arg(long, value_name = "DIR", conflicts_with_all = OWN_SETUP)]
    from_result: Option<PathBuf>,
    /// Refuse any result but the one with this id, which its report gives
    #[arg(long, value_name = "ID", requires = "from_result", hide_short_help = true)]
    result_id: Option<String>,
    /// The variant of the row that --from-result looks for
    #[arg(long, value_name = "VARIANT", requires = "from_result")]
    label: Option<String>,
    /// The experiment of that row, if several have such a row
    #[arg(long, value_name = "NAME", requires = "from_result", hide_short_help = true)]
    experiment: Option<String>,
    #[command(flatten)]
    variant: VariantFlags,
}

impl Record {
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        if let Some(runs) = self.runs {
            return self.record_career(runs, console).map(|()| Exit::Success);
        }
        let replay = self.play(console)?;
        let Some(path) = &self.out else {
            return console.print(replay.to_readable_json()?).map(|()| Exit::Success);
        };
        replay.save(path)?;
        if let Some(Outcome { end, duration_ms, pieces, depth, money, .. }) = replay.result() {
            console.print(format_args!(
                "{end} at {duration_ms} ms: {pieces} pieces, depth {depth}, money {money}\n"
            ))?;
        }
        Ok(Exit::Success)
    }

    fn record_career(&self, runs: u64, console: &Console) -> Result<()> {
        let mut spec = self.variant.spec(Kind::Campaign)?.lasting(Length::Runs(runs));
        if let Some(policy) = &self.policy {
            spec.policies = vec![policy.clone()];
        }
        let variant = only_variant(&spec, console)?;
        self.check_output(Gate::reading(spec.inputs()))?;
        variant.check_bounded(true)?;
        let career = variant.record_career(self.seed, runs, self.policy.as_deref(), self.boards)?;
        let Some(path) = &self.out else { return console.print(career.to_json()?) };
        career.save(path)?;
        let purchases: usize = career.runs().iter().map(|run| run.bought.len()).sum();
        let money = career.runs().iter().map(|run| run.result.money).fold(0, u64::saturating_add);
        console.print(format_args!(
            "{}: runs {runs}, purchases {purchases}, money {money}\n",
            printable(&career.player)
        ))
    }

    fn play(&self, console: &Console) -> Result<Replay> {
        let Some(folder) = &self.from_result else {
            let spec = self.variant.sweep()?;
            let variant = only_variant(&spec, console)?;
            self.check_output(Gate::reading(spec.inputs()))?;
            variant.check_bounded(false)?;
            return variant.record(&variant.game_spec(self.seed), Variant::WHOLE_GAME, self.boards);
        };
        self.check_output(Gate::default())?;
        let (result, experiment) = match Folder::open(folder) {
            Ok(result) => (result, self.experiment.as_deref()),
            // An experiment's own folder has no manifest; its plan's has.
            Err(error) => match Folder::open(folder.parent().unwrap_or(folder)) {
                Ok(whole) if folder.join(Game::FILE).exists() => {
                    (whole, folder.file_name().and_then(|name| name.to_str()))
                }
                _ => return Err(error),
            },
        };
        if let Some(id) = &self.result_id {
            check_result_id(&result, folder, id)?;
        }
        console.note(format_args!("data: as resolved in {}", folder.as_text()));
        replay_of_row(&result, experiment, self.label.as_deref(), self.seed, self.boards)
    }

    fn check_output(&self, mut gate: Gate) -> Result<()> {
        let kind = if self.runs.is_some() { FileKind::Career } else { FileKind::Replay };
        self.out.as_ref().map_or(Ok(()), |path| gate.file(path, kind))
    }
}
