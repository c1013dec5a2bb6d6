//! What the games themselves show to be unmeant.

use std::collections::{BTreeMap, HashMap};

use bottomwell_results::{Figures, Metric};

use crate::{
    design::{Experiment, Remarks, Warning},
    measure::Tally,
    play::Variant,
};

/// A wall that fewer runs than this reach cannot be judged.
const ENOUGH_ENCOUNTERS: u64 = 30;
/// The measured pace may be this far from the one asked for.
const PACE_TOLERANCE: f64 = 0.03;

pub(super) fn about_games(experiment: &Experiment, tallies: &[Tally], figures: &[Figures]) -> Remarks {
    let found = [
        idle_axes(experiment, tallies),
        rare_walls(experiment, figures),
        unreached_biomes(experiment, figures),
        off_pace(experiment, figures),
    ];
    let mut remarks = Remarks::default();
    for warning in found.into_iter().flatten() {
        remarks.warn(warning);
    }
    remarks
}

fn idle_axes(experiment: &Experiment, tallies: &[Tally]) -> Vec<Warning> {
    let is_idle = |axis: usize| {
        let mut fingerprints = HashMap::new();
        for (tally, variant) in tallies.iter().zip(&experiment.variants) {
            let other_values = (&variant.values[..axis], &variant.values[axis + 1..]);
            if *fingerprints.entry(other_values).or_insert(tally.fingerprint) != tally.fingerprint {
                return false;
            }
        }
        fingerprints.len() < tallies.len()
    };
    let idle = experiment.axes.iter().enumerate().filter(|(position, _)| is_idle(*position));
    idle.map(|(_, axis)| Warning::IdleAxis { axis: axis.name().into(), units: experiment.unit.plural() })
        .collect()
}

/// One warning for each wall, about the first variant in which it is rare.
fn rare_walls(experiment: &Experiment, figures: &[Figures]) -> Vec<Warning> {
    let mut by_wall = BTreeMap::new();
    for (variant, figures) in experiment.variants.iter().zip(figures) {
        let rules = variant.balance.rules();
        for (wall, row) in rules.walls.iter().zip(&figures.wall_summary) {
            let stands = rules.earth.enabled && !variant.start.broken_walls.contains(&wall.id);
            // A career is done with a wall once it has broken it, so few careers make few meetings.
            let is_in_most_careers = experiment.unit.is_career() && 2 * row.broken >= figures.units();
            if stands && row.reached < ENOUGH_ENCOUNTERS && !is_in_most_careers {
                by_wall.entry(&wall.id).or_insert_with(Vec::new).push((variant, row.reached));
            }
        }
    }
    let warning = |(wall, cases): (&String, Vec<(&Variant, u64)>)| {
        let (variant, reached) = cases[0];
        Warning::RareWall {
            wall: wall.clone(),
            variant: experiment.brief_label(variant),
            reached,
            others: cases.len() - 1,
        }
    };
    by_wall.into_iter().map(warning).collect()
}

/// One warning for each biome that no run of any variant reached.
fn unreached_biomes(experiment: &Experiment, figures: &[Figures]) -> Vec<Warning> {
    let mut is_reached = BTreeMap::new();
    for row in figures.iter().flat_map(|figures| &figures.biomes) {
        *is_reached.entry(&row.biome).or_insert(false) |= row.reached_rate.value > 0.0;
    }
    let unreached =
        is_reached.into_iter().filter(|(_, is_reached)| !is_reached && experiment.unit.is_played());
    unreached.map(|(biome, _)| Warning::UnreachedBiome(biome.clone())).collect()
}

/// One warning for each player, about the first variant in which it is off its pace.
fn off_pace(experiment: &Experiment, figures: &[Figures]) -> Vec<Warning> {
    let mut by_player = BTreeMap::new();
    for (variant, figures) in experiment.variants.iter().zip(figures) {
        // An external player may keep a pace of its own.
        for member in variant.mix.members.iter().filter(|it| it.external.is_none()) {
            let (name, profile) = (&member.name, member.profile());
            let of_member = figures.of_member(name);
            let own = if variant.mix.is_crowd { &of_member } else { figures };
            let Some((pace, _)) = own.compared(&Metric::Pace) else { continue };
            // Uneven timing makes a few games a poor measure of pace.
            let is_even = profile.gap_spread == 0.0 && profile.day_spread == 0.0;
            let (low, high) = if is_even { (pace.value, pace.value) } else { (pace.low, pace.high) };
            let asked = profile.pps;
            if low / asked - 1.0 > PACE_TOLERANCE || 1.0 - high / asked > PACE_TOLERANCE {
                by_player.entry(name).or_insert_with(|| Warning::OffPace {
                    player: name.clone(),
                    variant: experiment.brief_label(variant),
                    asked,
                    played: pace.value,
                });
            }
        }
    }
    by_player.into_values().collect()
}
