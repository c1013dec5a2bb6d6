//! Some games to watch, and the way to others.

use bottomwell_document::{Error, Result};
use bottomwell_pages::{Showing, film};
use bottomwell_replay::Replay;
use bottomwell_results::{Sample, rows::PickKind};
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::Value as Json;

use crate::{
    blocks::{Block, Cell, Section},
    view::{ExperimentView, VariantView},
};

const ANCHOR: &str = "games";
const MAX_LOCKS: u64 = 200;

/// The start of a stored game, for a player. `place` says where it is stored.
pub(super) fn film_of(replay: &str, title: &str, place: &str) -> Result<Json> {
    let replay = Replay::from_json(replay).map_err(|error| Error::from(error).within(place))?;
    Ok(film(&replay, title, &Showing { locks: 1..=MAX_LOCKS, at: None }))
}

/// The sample games that there is room for.
pub(super) fn samples<'a>(experiment: &'a ExperimentView<'a>) -> Vec<(&'a VariantView<'a>, &'a Sample)> {
    let variants = experiment.variants.iter().take(experiment.room.sampled);
    variants.flat_map(|variant| variant.figures.samples.iter().map(move |sample| (variant, sample))).collect()
}

/// What plays each of a variant's samples or, if it has none, leads to the commands for its games.
pub(super) fn links(experiment: &ExperimentView<'_>, variant: &VariantView<'_>) -> Cell {
    let own =
        samples(experiment).into_iter().enumerate().filter(|(_, (owner, _))| owner.place == variant.place);
    let films = own.map(|(nth, (_, sample))| (sample.kind.name(), nth)).collect_vec();
    if !films.is_empty() {
        Cell::Films(experiment.anchor("viewer"), films)
    } else if experiment.charted().iter().any(|charted| charted.place == variant.place) {
        Cell::Link(experiment.anchor(ANCHOR), "commands")
    } else {
        Cell::Missing
    }
}

pub(super) fn section<'a>(experiment: &'a ExperimentView<'a>) -> Result<Section> {
    let stored = |(variant, sample): (&VariantView<'_>, &'a Sample)| {
        let kind = sample.kind.name();
        let title =
            if experiment.variants.len() > 1 { format!("{}: {kind}", variant.name) } else { kind.into() };
        (&sample.replay, title, format!("in samples/, the {kind} game of `{}`", variant.label))
    };
    let stored = samples(experiment).into_iter().map(stored).collect_vec();
    let films: Vec<_> =
        stored.par_iter().map(|(replay, title, place)| film_of(replay, title, place)).collect();
    let films: Vec<_> = films.into_iter().try_collect()?;
    let mut details = vec![
        Block::note_if(!films.is_empty(), "The games with the median, the most and the least money."),
        Block::Films(experiment.anchor("viewer"), films),
    ];
    for variant in experiment.charted() {
        // One game of each kind, but for those that break a wall.
        let picks = variant.figures.picks.iter().filter(|pick| pick.kind != PickKind::Break);
        let games = picks.unique_by(|pick| (pick.kind, &pick.wall)).map(|pick| variant.game_of(pick));
        details.push(Block::Fold(format!("Games of {}", variant.name), vec![Block::Games(games.collect())]));
    }
    Ok(Section { is_folded: true, details, ..Section::new(ANCHOR, "Games") })
}
