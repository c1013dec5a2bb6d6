//! From a row of `games.csv` back to the game behind it.

use std::{collections::BTreeMap, ops::ControlFlow};

use bottomwell_document::{Diagnostic, Error, Result, suggest};
use bottomwell_replay::Replay;
use bottomwell_results::Results;

use crate::{
    Experiment, Variant,
    keep::{record, setups},
    run::Number,
};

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
    record(variant, &setup, Variant::WHOLE_GAME, boards)
}
