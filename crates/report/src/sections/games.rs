//! Some games to watch, and the commands that make others.

use bottomwell_document::{Error, Result};
use bottomwell_replay::Replay;
use bottomwell_results::{
    Sample,
    rows::{Pick, PickKind},
};
use maud::{Markup, html};

use super::{ShownExperiment, fold};
use crate::{
    data::{ExperimentView, VariantView},
    viewer::{Showing, film, player},
};

const SAMPLE_LOCKS: u64 = 200;

/// The sample games that there is room for.
pub(super) fn samples<'a>(shown: &ShownExperiment<'a>) -> Vec<(&'a VariantView<'a>, &'a Sample)> {
    let variants = shown.variants.iter().take(shown.budget.sampled);
    variants.flat_map(|variant| variant.figures.samples.iter().map(move |sample| (variant, sample))).collect()
}

/// A command line, with a button that copies it.
pub(crate) fn command(line: &str) -> Markup {
    html! { div.copyable { pre.command { (line) } button.copy type="button" { "Copy" } } }
}

pub(crate) fn pick_name(data: &ExperimentView<'_>, pick: &Pick) -> String {
    match pick.kind {
        PickKind::TopOut => "a top-out".into(),
        PickKind::Stall => format!("stuck at {}", data.name_of("walls", &pick.wall)),
        kind => kind.name().into(),
    }
}

pub(super) fn games(shown: &ShownExperiment<'_>) -> Result<Markup> {
    let mut films = Vec::new();
    for (variant, sample) in samples(shown) {
        let kind = sample.kind.name();
        let title = if shown.variants.len() > 1 { format!("{}: {kind}", variant.name) } else { kind.into() };
        let unreadable = |error| {
            Error::from(error).within(&format!("in samples/, the {kind} game of `{}`", variant.label))
        };
        let replay = Replay::from_json(&sample.replay).map_err(unreadable)?;
        films.push(film(&replay, &title, &Showing { locks: 1..=SAMPLE_LOCKS, at: None }));
    }
    let data = shown.data;
    let commands = |variant: &VariantView<'_>| {
        html! { @for pick in &variant.figures.picks {
            p.note { (pick_name(data, pick)) ": it pays " (pick.money) }
                (command(&variant.watch_command(pick)))
            }
        }
    };
    let by_variant = html! { @for (index, variant) in shown.variants.iter().enumerate() {
        @if !variant.figures.picks.is_empty() {
            details id=(data.anchor(&format!("games-{index}"))) { summary { (variant.name) } (commands(variant)) }
        }
    } };
    Ok(html! {
        @if !films.is_empty() {
            p.note { "The games with the median, the most and the least money." }
            (player(&data.anchor("viewer"), &films))
        }
        (fold("Commands that make a game of each variant, from where this result was made", false, &by_variant))
    })
}
