//! The replays that a result keeps: those asked for, and the samples that its report plays.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
};

use bottomwell_core::{End, Setup};
use bottomwell_document::{Diagnostic, Error, Result};
use bottomwell_replay::Replay;
use bottomwell_results::{Draft, file_name};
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
        let runs = experiment.seeds.count() * experiment.unit().runs();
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
pub(crate) fn setups(
    experiment: &Experiment,
    variant: &Variant,
    unit: u64,
    runs: usize,
) -> Result<Vec<Setup>> {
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

pub(crate) fn record(variant: &Variant, setup: &Setup, most_locks: u64, boards: bool) -> Result<Replay> {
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
                .map(|setup| {
                    record(variant, setup, Variant::WHOLE_GAME, false).map(|it| it.to_readable_json())
                })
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
