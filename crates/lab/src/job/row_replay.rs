//! From a row of `games.csv` back to the game behind it.

use bottomwell_bots::PLAYERS_VERSION;
use bottomwell_document::{Diagnostic, Result, bail, error, printable, suggest};
use bottomwell_replay::Replay;
use bottomwell_results::{
    Folder, StoredExperiment,
    rows::{Game, GameRef},
    unguard,
};

use crate::{
    design::Experiment,
    play::{Run, RunCache, Variant, run_of_replay},
    store::{game_row, replay_name, scan_games},
    studies::study_of,
};

/// A row of `games.csv`, and the variant that played it.
struct Found {
    experiment: Experiment,
    variant: usize,
    row: Game,
}

/// Plays the game behind one row of a `games.csv`, and refuses if it does not come out as that row.
///
/// The label may be left out if there is one variant, and the experiment if one has the label.
pub fn replay_of_row(
    folder: &Folder,
    experiment: Option<&str>,
    label: Option<&str>,
    seed: u64,
    boards: bool,
) -> Result<Replay> {
    let is_wanted = |stored: &&StoredExperiment| {
        stored.lists_games() && experiment.is_none_or(|name| stored.name == name)
    };
    let experiments: Vec<_> = folder.manifest.experiments.iter().filter(is_wanted).collect();
    if experiments.is_empty() {
        bail!("no such experiment of this result has a games.csv");
    }
    let label = chosen_label(&experiments, label)?;
    let found = find_row(folder, &experiments, label, seed)?;
    let variant = &found.experiment.variants[found.variant];
    if let Some(kept) = folder.path(&replay_name(&found.experiment, found.variant, seed))
        && found.experiment.records_externals()
    {
        let replay = Replay::load(kept)?;
        check_same(folder, variant, &found.row, &run_of_replay(&replay))?;
        return Ok(replay.refreshed(boards));
    }
    let game = GameRef { seed, place: found.row.career.as_ref().map(|(place, _)| *place) };
    let game_spec = found.experiment.lineup().find_game(variant, game)?;
    check_same(folder, variant, &found.row, &variant.play(game_spec.clone(), &RunCache::default())?)?;
    variant.record_labelled(&game_spec, Variant::WHOLE_GAME, boards)
}

/// A label may be typed as it is, or as it stands in a table.
fn chosen_label<'a>(experiments: &[&'a StoredExperiment], typed: Option<&str>) -> Result<&'a str> {
    let labels: Vec<_> =
        experiments.iter().flat_map(|it| &it.variants).map(|variant| variant.label.as_str()).collect();
    let found = match typed {
        None => labels.first().filter(|first| labels.iter().all(|label| label == *first)),
        Some(typed) => {
            let as_in_a_table = || labels.iter().find(|label| printable(label) == unguard(typed));
            labels.iter().find(|label| **label == typed).or_else(as_in_a_table)
        }
    };
    found.copied().ok_or_else(|| {
        let message = match typed {
            Some(typed) => format!("the result has no variant `{typed}`"),
            None => "say which variant, with --label".into(),
        };
        Diagnostic::new(message).help(suggest(typed.unwrap_or_default(), labels.iter().copied())).into()
    })
}

fn find_row(folder: &Folder, experiments: &[&StoredExperiment], label: &str, seed: u64) -> Result<Found> {
    let mut found = Vec::new();
    for stored in experiments {
        let Some(variant) = stored.variants.iter().position(|variant| variant.label == label) else {
            continue;
        };
        let experiment = Experiment::from_stored(stored, study_of(stored.kind.clone()))?;
        for row in scan_games(folder, &experiment.lineup())? {
            let (of_variant, row) = row?;
            if row.seed == seed && of_variant == printable(label) {
                found.push(Found { experiment, variant, row });
                break;
            }
        }
    }
    if found.len() > 1 {
        let names: Vec<_> = found.iter().map(|found| found.experiment.name.as_str()).collect();
        let help = format!("choose with --experiment: {}", names.join(", "));
        bail!("several experiments have that row", help = help);
    }
    found.pop().ok_or_else(|| error!("no row of games.csv has the variant `{label}` and seed {seed}"))
}

fn check_same(folder: &Folder, variant: &Variant, then: &Game, now: &Run) -> Result<()> {
    let now = game_row(now);
    let mut wrong = Vec::new();
    for ((name, then), (_, now)) in then.numbers.iter().zip(&now.numbers).filter(|(then, now)| then != now) {
        wrong.push(format!("{name} is {now}, not {then}"));
    }
    if now.end != then.end {
        wrong.push(format!("end is {}, not {}", now.end, then.end));
    }
    if now.seed != then.seed {
        wrong.push(format!("seed is {}, not {}", now.seed, then.seed));
    }
    if wrong.is_empty() {
        return Ok(());
    }
    let help = match (folder.manifest.players_version, folder.manifest.change_to_best_payback()) {
        (PLAYERS_VERSION, Some(change)) if variant.list_makers().next().is_some() => {
            format!("{change}; make the result again")
        }
        (PLAYERS_VERSION, _) => "was the result edited?".into(),
        (version, _) => format!("its players were version {version}; this release has {PLAYERS_VERSION}"),
    };
    Err(error!("this seed no longer gives that row: {}", wrong.join(", "), help = help))
}
