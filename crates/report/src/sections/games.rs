//! Some games to watch, and the commands that make others.

use bottomwell_document::{Error, Result};
use bottomwell_replay::Replay;
use bottomwell_results::Sample;
use maud::{Markup, html};

use super::{ShownExperiment, fold};
use crate::{
    data::VariantView,
    example::{Example, Game},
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

/// How a page offers a game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Watch {
    ByCommand,
    /// The workbench's script puts the address of its design before what the link has.
    ByLink,
}

impl Watch {
    pub(crate) fn offer(self, example: Option<&Example<'_>>) -> Markup {
        let Some(example) = example else { return Markup::default() };
        let (experiment, variant) = example.variant.place;
        html! { @match (self, &example.game) {
            (Self::ByCommand, _) => @if let Some(line) = example.command() {
                details.game { summary { "Watch " (example.words) } (command(&line)) }
            },
            (Self::ByLink, Game::Played(pick)) => {
                @let place = [pick.seed, pick.campaign.unwrap_or(0), pick.run.unwrap_or(1)].map(|it| it.to_string());
                a.game target="_blank" data-game={ "game=" (experiment) "/" (variant) "/" (place.join("/")) } { "Watch " (example.words) }
            },
            (Self::ByLink, Game::Stored(path)) => {
                @let nth = example.variant.figures.exploit_replays.iter().position(|(known, _)| known == path);
                @if let Some(nth) = nth {
                    a.game target="_blank" data-game={ "exploit=" (experiment) "/" (variant) "/" (nth) } { "Watch " (example.words) }
                }
            },
        } }
    }
}

/// The commands that make a variant's examples.
fn commands<'a>(variant: &'a VariantView<'a>) -> Markup {
    html! { @for example in variant.examples() { @if let Some(line) = example.command() {
        p.note { "Watch " (example.words) ":" } (command(&line))
    } } }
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
    let by_variant = html! { @for (index, variant) in shown.variants.iter().enumerate() {
        @let commands = commands(variant);
        @if !commands.0.is_empty() {
            details id=(data.anchor(&format!("games-{index}"))) { summary { (variant.name) } (commands) }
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
