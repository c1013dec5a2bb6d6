//! When purchases are made, against when `price` wanted them.

use bottomwell_results::{Search, rows::Price};
use maud::Markup;

use crate::{
    chart::{Axis, Dot, dots, figure, series_class},
    rhythm::Rhythm,
    words::Measured,
};

const MOST_PURCHASES: usize = 60;

pub(crate) fn purchases(rhythm: &Rhythm<'_>) -> Markup {
    let dot = |price: &Price| {
        Some(Dot {
            label: rhythm.name(price),
            variant: String::new(),
            class: series_class(0),
            figure: Measured { value: rhythm.bought(price)?, interval: None },
            faint: false,
            before: Some(rhythm.wanted(price)),
        })
    };
    let all: Vec<_> = rhythm.prices.iter().filter_map(dot).take(MOST_PURCHASES).collect();
    let mut note = "A ring is when it is wanted, and a dot is when the median career buys it.".to_owned();
    if all.len() < rhythm.prices.len() {
        note += &format!(" These are the first {} that it buys, of {}.", all.len(), rhythm.prices.len());
    }
    figure("Wanted and bought", &note, &format!("{}::", Search::PRICES), dots(Axis::new(rhythm.unit()), &all))
}
