//! What the games themselves show to be doubtful.

use std::collections::{BTreeMap, HashMap};

use bottomwell_document::Diagnostic;

use super::Tally;
use crate::{Experiment, metric::Ratio};

/// A wall that fewer runs than this reach cannot be judged.
const ENOUGH_MEETINGS: u64 = 30;
/// The measured pace may be this far from the one asked for.
const PACE_TOLERANCE: f64 = 0.03;

pub(crate) fn doubts(experiment: &Experiment, tallies: &[Tally]) -> Vec<Diagnostic> {
    let mut doubts = idle_axes(experiment, tallies);
    let (mut rare, mut off_pace) = (BTreeMap::new(), BTreeMap::new());
    for (tally, variant) in tallies.iter().zip(&experiment.variants) {
        let rules = variant.balance.rules();
        for wall in tally.walls.iter().filter(|wall| rules.earth.enabled && wall.reached() < ENOUGH_MEETINGS)
        {
            let id = &rules.walls[wall.wall].id;
            if !variant.start.broken_walls.contains(id) {
                rare.entry(id).or_insert_with(Vec::new).push((&variant.label, wall.reached()));
            }
        }
        let pace = tally
            .metrics
            .iter()
            .find(|metric| metric.1 == Ratio::Pace)
            .map(|metric| metric.2.estimate(false).value);
        if let Some(pace) = pace.filter(|pace| (pace / variant.profile.pps - 1.0).abs() > PACE_TOLERANCE) {
            off_pace.entry(variant.player()).or_insert((variant, pace));
        }
    }
    for (id, cases) in rare {
        let (label, reached) = cases[0];
        let others = if cases.len() > 1 {
            format!(" (and too few in {} more)", cases.len() - 1)
        } else {
            String::new()
        };
        let runs = match reached {
            0 => "no run".into(),
            1 => "only 1 run".into(),
            _ => format!("only {reached} runs"),
        };
        let message = format!("{runs} of `{label}`{others} reached the wall `{id}`: too few to judge it");
        doubts.push(
            Diagnostic::new(message).help("play more games, or start deeper with --broken or --skills"),
        );
    }
    for (player, (variant, pace)) in off_pace {
        let message = format!(
            "`{player}` was asked for {} pieces a second but played {pace:.2} in `{}`",
            variant.profile.pps, variant.label
        );
        let why = if pace > variant.profile.pps {
            "pieces locked before it meant them to"
        } else {
            "its reactions, keys and the pause after clears take too long"
        };
        doubts.push(Diagnostic::new(message).help(why));
    }
    doubts
}

/// Varied keys and designs along which no game changed at all.
fn idle_axes(experiment: &Experiment, tallies: &[Tally]) -> Vec<Diagnostic> {
    let idle = |&(axis, _): &(usize, &String)| {
        let mut seen = HashMap::new();
        let alike = tallies.iter().zip(&experiment.variants).all(|(tally, variant)| {
            *seen.entry((&variant.values[..axis], &variant.values[axis + 1..])).or_insert(tally.fingerprint)
                == tally.fingerprint
        });
        alike && seen.len() < tallies.len()
    };
    let doubt = |(_, name)| {
        Diagnostic::new(format!(
            "varying `{name}` changed nothing in any of the {}",
            experiment.unit().plural()
        ))
    };
    experiment.axes.iter().enumerate().filter(idle).map(doubt).collect()
}
