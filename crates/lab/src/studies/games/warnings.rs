//! What the games themselves show to be unmeant.

use std::collections::{BTreeMap, HashMap};

use bottomwell_document::{Diagnostic, counted};
use bottomwell_results::{Figures, Metric};

use crate::{design::Experiment, measure::Tally, play::Variant};

/// A wall that fewer runs than this reach cannot be judged.
const ENOUGH_ENCOUNTERS: u64 = 30;
/// The measured pace may be this far from the one asked for.
const PACE_TOLERANCE: f64 = 0.03;

pub(super) fn about_games(
    experiment: &Experiment,
    tallies: &[Tally],
    figures: &[Figures],
) -> Vec<Diagnostic> {
    [
        idle_axes(experiment, tallies),
        rare_walls(experiment, figures),
        unreached_biomes(experiment, figures),
        off_pace(experiment, figures),
    ]
    .concat()
}

fn idle_axes(experiment: &Experiment, tallies: &[Tally]) -> Vec<Diagnostic> {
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
    let units = experiment.unit.plural();
    idle.map(|(_, axis)| format!("varying `{}` changed nothing in any of the {units}", axis.name()).into())
        .collect()
}

/// One warning for each wall, about the first variant in which it is rare.
fn rare_walls(experiment: &Experiment, figures: &[Figures]) -> Vec<Diagnostic> {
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
        let runs = if reached == 0 { "no run".into() } else { format!("only {}", counted(reached, "run")) };
        let others = if cases.len() > 1 {
            format!(" (and too few in {} more)", cases.len() - 1)
        } else {
            String::new()
        };
        let label = experiment.brief_label(variant);
        Diagnostic::new(format!("{runs} of `{label}`{others} reached the wall `{wall}`: too few to judge it"))
            .help("play more games, or start deeper with --broken or --skills")
    };
    by_wall.into_iter().map(warning).collect()
}

/// One warning for each biome that no run of any variant reached.
fn unreached_biomes(experiment: &Experiment, figures: &[Figures]) -> Vec<Diagnostic> {
    let mut is_reached = BTreeMap::new();
    for row in figures.iter().flat_map(|figures| &figures.biomes) {
        *is_reached.entry(&row.biome).or_insert(false) |= row.reached_rate.value > 0.0;
    }
    let unreached =
        is_reached.into_iter().filter(|(_, is_reached)| !is_reached && experiment.unit.is_played());
    let help = "lower its `from_row`, or start stronger with --broken or --skills";
    unreached
        .map(|(biome, _)| Diagnostic::new(format!("no run reached the biome `{biome}`")).help(help))
        .collect()
}

/// One warning for each player, about the first variant in which it is off its pace.
fn off_pace(experiment: &Experiment, figures: &[Figures]) -> Vec<Diagnostic> {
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
            let (slowest, fastest) = member.paces(experiment.unit.is_career());
            if low / fastest - 1.0 > PACE_TOLERANCE || 1.0 - high / slowest > PACE_TOLERANCE {
                let asked = if pace.value > fastest { fastest } else { slowest };
                let (played, label) = (pace.value, experiment.brief_label(variant));
                let why = if played > asked {
                    "pieces locked before it meant them to"
                } else {
                    "its reactions, keys and the pause after clears take too long"
                };
                let text = format!(
                    "`{name}` was asked for {asked} pieces a second but played {played:.2} in `{label}`"
                );
                by_player.entry(name).or_insert(Diagnostic::new(text).help(why));
            }
        }
    }
    by_player.into_values().collect()
}
