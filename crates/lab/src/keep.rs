//! From a table back to the games behind it.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
    ops::ControlFlow,
};

use bottomwell_core::{End, Setup};
use bottomwell_document::{Diagnostic, Error, Result, suggest};
use bottomwell_replay::Replay;
use bottomwell_results::{Draft, Results, file_name};
use rayon::prelude::*;

use crate::{
    Experiment, Variant,
    run::{Number, Run},
    seeds,
    study::Unit,
    tally::Tally,
};

/// The most replays that one experiment keeps.
const MOST_REPLAYS: u64 = 100_000;
/// A typical, a best and a worst game are kept for this many variants, and this many locks of each.
const SAMPLED_VARIANTS: usize = 4;
const SAMPLE_LOCKS: u64 = 1000;

/// A unit, and a run within it from 0.
type Place = (u64, usize);

/// Which replays `--keep-replays` asks for. Best and worst are by money, in each variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keep {
    Nothing,
    All,
    Best(u64),
    Worst(u64),
    Ending(End),
}

impl Keep {
    pub(crate) fn of(experiment: &Experiment) -> Result<Self> {
        let Some(text) = experiment.keep_replays.as_deref() else { return Ok(Self::Nothing) };
        let count = |prefix: &str| text.strip_prefix(prefix)?.parse().ok().filter(|&count| count > 0);
        let ending = End::ALL
            .iter()
            .find(|end| bottomwell_document::fold(end.name()) == bottomwell_document::fold(text));
        let keep = [
            (text == "all").then_some(Self::All),
            count("best:").map(Self::Best),
            count("worst:").map(Self::Worst),
            ending.copied().map(Self::Ending),
        ];
        let help = "write all, best:N, worst:N, time_up, piece_limit, block_out or lock_out";
        let keep = keep
            .into_iter()
            .flatten()
            .next()
            .ok_or_else(|| Diagnostic::new(format!("cannot keep the replays `{text}`")).help(help))?;
        let runs = seeds::count(&experiment.seeds) * experiment.unit().runs();
        let each = match keep {
            Self::All => runs,
            Self::Best(count) | Self::Worst(count) => count.min(runs),
            Self::Nothing | Self::Ending(_) => 0,
        };
        match each * experiment.variants.len() as u64 {
            ..=MOST_REPLAYS => Ok(keep),
            count => {
                Err(Error::new(format!("`{text}` would keep {count} replays; the limit is {MOST_REPLAYS}")))
            }
        }
    }
}

/// Notes which of one variant's runs to play again for their replays.
pub(crate) struct Keeper {
    keep: Keep,
    room: usize,
    overflowed: bool,
    /// The least wanted is on top, to be dropped first.
    kept: BinaryHeap<(Reverse<u64>, Place)>,
    /// The first run to earn each sum, if samples are wanted.
    by_money: Option<BTreeMap<u64, Place>>,
}

impl Keeper {
    pub(crate) fn new(keep: Keep, experiment: &Experiment, index: usize) -> Self {
        let room = match keep {
            Keep::Best(count) | Keep::Worst(count) => count,
            _ => MOST_REPLAYS / experiment.variants.len() as u64,
        };
        Self {
            keep,
            room: room as usize,
            overflowed: false,
            kept: BinaryHeap::new(),
            by_money: (index < SAMPLED_VARIANTS).then(BTreeMap::new),
        }
    }

    pub(crate) fn add(&mut self, place: Place, run: &Run) {
        let money = run.get(Number::Money);
        if let Some(by_money) = &mut self.by_money {
            by_money.entry(money).or_insert(place);
        }
        let merit = match self.keep {
            Keep::Best(_) => money,
            Keep::Worst(_) => !money,
            Keep::All => 0,
            Keep::Ending(end) if end == run.end => 0,
            Keep::Ending(_) | Keep::Nothing => return,
        };
        self.kept.push((Reverse(merit), place));
        if self.kept.len() > self.room {
            self.kept.pop();
            self.overflowed |= matches!(self.keep, Keep::Ending(_));
        }
    }
}

/// The setup of each of the first `runs` runs of a unit.
fn setups(experiment: &Experiment, variant: &Variant, unit: u64, runs: usize) -> Result<Vec<Setup>> {
    let Unit::Career { .. } = experiment.unit() else {
        return Ok(vec![variant.setup(seeds::of_game(&experiment.seeds, unit))]);
    };
    let mut setups = Vec::new();
    variant
        .play_career((0..runs as u64).map(|run| seeds::of_run(&experiment.seeds, unit, run)), |setup| {
            setups.push(setup.clone())
        })?;
    Ok(setups)
}

fn record(variant: &Variant, setup: &Setup, most_locks: u64, boards: bool) -> Result<Replay> {
    let mut replay = variant.record(setup.clone(), most_locks, boards)?;
    replay.set_note("variant", &variant.label);
    Ok(replay)
}

/// Plays the kept runs and the samples again, and writes their replays.
pub(crate) fn write_replays(
    experiment: &Experiment,
    tallies: &[Tally],
    draft: &mut Draft,
) -> Result<Vec<Diagnostic>> {
    let mut doubts = Vec::new();
    for (index, (tally, variant)) in tallies.iter().zip(&experiment.variants).enumerate() {
        let keeper = &tally.keeper;
        if let Some(by_money) = &keeper.by_money {
            let typical = tally.median_money().and_then(|median| by_money.get(&median));
            for (name, place) in [
                ("typical", typical),
                ("best", by_money.values().next_back()),
                ("worst", by_money.values().next()),
            ] {
                let Some(&(unit, run)) = place else { continue };
                let replay =
                    record(variant, &setups(experiment, variant, unit, run + 1)?[run], SAMPLE_LOCKS, false)?;
                draft.write(
                    &experiment.file(&format!("samples/{}-{name}.json", index + 1)),
                    replay.to_json().as_bytes(),
                )?;
            }
        }
        let mut places: Vec<_> = keeper.kept.iter().map(|(_, place)| *place).collect();
        places.sort_unstable();
        let mut wanted = Vec::new();
        for unit in places.chunk_by(|a, b| a.0 == b.0) {
            let setups = setups(experiment, variant, unit[0].0, unit[unit.len() - 1].1 + 1)?;
            wanted.extend(unit.iter().map(|&(_, run)| setups[run].clone()));
        }
        // A few at a time, since one replay can be large.
        for setups in wanted.chunks(4 * rayon::current_num_threads()) {
            let replays: Vec<_> = setups
                .par_iter()
                .map(|setup| record(variant, setup, u64::MAX, false).map(|it| it.to_readable_json()))
                .collect();
            for (setup, text) in setups.iter().zip(replays) {
                let name =
                    format!("replays/{}-{}-seed-{}.json", index + 1, file_name(&variant.label), setup.seed());
                match text? {
                    Ok(text) => draft.write(&experiment.file(&name), text.as_bytes())?,
                    Err(why) => doubts.push(Diagnostic::new(format!("{name} was not kept: {why}"))),
                }
            }
        }
        if keeper.overflowed {
            doubts.push(Diagnostic::new(format!(
                "only the first {} replays of `{}` were kept",
                keeper.room, variant.label
            )));
        }
    }
    Ok(doubts)
}

/// Plays the game behind one row of a `games.csv`, and refuses if it does not come out as that row.
///
/// The label may be left out if there is one variant, and the experiment if one has the label.
pub fn replay_of_row(
    results: &Results,
    experiment: Option<&str>,
    label: Option<&str>,
    seed: u64,
    boards: bool,
) -> Result<Replay> {
    let stored =
        results.manifest.experiments.iter().filter(|it| experiment.is_none_or(|name| it.name == name));
    let variants: Vec<_> = stored
        .flat_map(|it| {
            it.variants.iter().enumerate().map(move |(index, variant)| (it, index, &variant.label))
        })
        .collect();
    let named: Vec<_> = variants.iter().filter(|it| label.is_none_or(|label| it.2 == label)).collect();
    let labels = || suggest(label.unwrap_or_default(), variants.iter().map(|it| it.2.as_str()));
    if named.is_empty() || named.iter().any(|it| it.2 != named[0].2) {
        let message = label.map_or("say which variant, with --label".into(), |label| {
            format!("the result has no variant `{label}`")
        });
        return Err(Diagnostic::new(message).help(labels()).into());
    }
    let mut found = Vec::new();
    for &&(stored, index, label) in &named {
        results.scan(&stored.file("games.csv"), |row| {
            if row.text("variant") != bottomwell_document::printable(label)
                || row.text("seed").parse() != Ok(seed)
            {
                return ControlFlow::Continue(());
            }
            found.push((
                stored,
                index,
                row.cells()
                    .map(|(name, text)| (name.to_owned(), text.to_owned()))
                    .collect::<BTreeMap<_, _>>(),
            ));
            ControlFlow::Break(())
        })?;
    }
    let (stored, index, row) = match &found[..] {
        [one] => one,
        [] => {
            return Err(Error::new(format!(
                "no row of games.csv has the variant `{}` and seed {seed}",
                named[0].2
            )));
        }
        many => {
            let names: Vec<_> = many.iter().map(|it| it.0.name.as_str()).collect();
            return Err(Diagnostic::new("several experiments have that row")
                .help(format!("choose with --experiment: {}", names.join(", ")))
                .into());
        }
    };

    let experiment = Experiment::from_manifest(stored)?;
    let (variant, number) = (&experiment.variants[*index], |column: &str| {
        row.get(column).and_then(|text| text.parse::<u64>().ok())
    });
    variant.check_bounded(experiment.unit().is_career())?;
    let place = number("campaign")
        .zip(number("run"))
        .filter(|&(campaign, run)| campaign < crate::MAX_CAMPAIGNS && run <= experiment.unit().runs());
    let earlier =
        place.map(|(campaign, run)| setups(&experiment, variant, campaign, run as usize)).transpose()?;
    let setup = earlier.and_then(|mut setups| setups.pop()).unwrap_or_else(|| variant.setup(seed));
    let run = variant.play_setup(setup.clone())?;
    let played = Number::ALL
        .map(|it| (it.name(), run.get(it).to_string()))
        .into_iter()
        .chain([("end", run.end.to_string()), ("seed", run.seed.to_string())]);
    let wrong: Vec<_> = played
        .filter_map(|(name, now)| {
            row.get(name).filter(|then| **then != now).map(|then| format!("{name} is {now}, not {then}"))
        })
        .collect();
    if !wrong.is_empty() {
        let (then, now) = (results.manifest.players_version, bottomwell_bots::PLAYERS_VERSION);
        let help = if then == now {
            "was the result edited?".into()
        } else {
            format!("its players were version {then}; this release has {now}")
        };
        return Err(Diagnostic::new(format!("this seed no longer gives that row: {}", wrong.join(", ")))
            .help(help)
            .into());
    }
    record(variant, &setup, u64::MAX, boards)
}
