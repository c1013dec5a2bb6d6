//! Some games to watch.

use bottomwell_document::{Error, Result};
use bottomwell_replay::Replay;
use bottomwell_results::Sample;
use maud::{Markup, html};

use super::Shown;
use crate::{
    data::Variant,
    viewer::{film, player},
};

const SAMPLE_LOCKS: u64 = 200;

/// The sample games that there is room for.
pub(super) fn samples<'a>(shown: &Shown<'a>) -> Vec<(&'a Variant<'a>, &'a Sample)> {
    let variants = shown.variants.iter().take(shown.room.sampled);
    variants.flat_map(|variant| variant.figures.samples.iter().map(move |sample| (variant, sample))).collect()
}

pub(super) fn games(shown: &Shown<'_>) -> Result<Markup> {
    let mut films = Vec::new();
    for (variant, sample) in samples(shown) {
        let kind = sample.kind.name();
        let title = if shown.variants.len() > 1 { format!("{}: {kind}", variant.label) } else { kind.into() };
        let unreadable = |error| {
            Error::from(error).within(&format!("in samples/, the {kind} game of `{}`", variant.label))
        };
        films.push(film(&Replay::from_json(&sample.replay).map_err(unreadable)?, &title, SAMPLE_LOCKS));
    }
    Ok(html! {
        @if !films.is_empty() {
            p.note { "The games with the median, the most and the least money." }
            (player(&shown.data.anchor("viewer"), &films))
        }
    })
}
