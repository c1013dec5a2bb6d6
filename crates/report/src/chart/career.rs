//! People's careers over the crowd's band.

use bottomwell_results::playtest::{Band, LONGEST_PAUSE_MS, PlayedCareer, PlayedRun};
use maud::{Markup, html};

use super::{
    Axis, Chart, LETTER_WIDTH, Line, Shape, WIDTH,
    lines::{HEIGHT, LEFT, lines, lines_with},
    px,
    scale::Scale,
    series_class,
};
use crate::words::{Measured, duration, shortened};

/// The tops of the lanes under the axis, and the height of the tallest pause.
const PAUSES: f64 = HEIGHT + 4.0;
const PAUSE_HEIGHT: f64 = 30.0;
const PURCHASES: f64 = PAUSES + PAUSE_HEIGHT + 14.0;
const LONGEST_NAME: usize = 20;
/// Runs that are closer together than this have no room for the names of their purchases.
const ROOM_FOR_A_NAME: f64 = 10.5;

fn axes() -> (Axis<'static>, Axis<'static>) {
    (Axis::new("run"), Axis::new("money earned so far"))
}

/// The points after each run, from nothing before the first.
fn from_the_start(after_each: impl Iterator<Item = Measured>, start: Measured) -> Vec<(f64, Measured)> {
    (0..).map(f64::from).zip([start].into_iter().chain(after_each)).collect()
}

fn crowd_line(crowd: &[Band]) -> Line {
    let measured = |band: &Band| Measured {
        value: band.middle as f64,
        interval: Some((band.low as f64, band.high as f64)),
    };
    let start = Measured { value: 0.0, interval: Some((0.0, 0.0)) };
    Line {
        name: String::new(),
        title: "the modelled crowd: its median, and the middle 95% of its careers".into(),
        class: "k0 d1".into(),
        points: if crowd.is_empty() { Vec::new() } else { from_the_start(crowd.iter().map(measured), start) },
    }
}

fn own_line(career: &PlayedCareer, slot: usize) -> Line {
    let exactly = |value: u64| Measured { value: value as f64, interval: None };
    Line {
        name: career.name.clone(),
        title: career.name.clone(),
        class: series_class(slot),
        points: from_the_start(career.runs.iter().map(|run| exactly(run.earned)), exactly(0)),
    }
}

pub(crate) fn careers(all: &[PlayedCareer], crowd: &[Band]) -> Option<Chart> {
    let own = all.iter().enumerate().map(|(slot, career)| own_line(career, slot));
    let (x, y) = axes();
    lines(x, y, Shape::Straight, [crowd_line(crowd)].into_iter().chain(own).collect())
}

/// One career, with the walls that it broke, and under each run the pause and the purchases that followed.
pub(crate) fn career(career: &PlayedCareer, slot: usize, crowd: &[Band]) -> Option<Chart> {
    let both = vec![crowd_line(&crowd[..crowd.len().min(career.runs.len())]), own_line(career, slot)];
    let mut height = PURCHASES + 10.0;
    let marks = |x: &Scale<'_>, y: &Scale<'_>| {
        let has_names = x.at(1.0) - x.at(0.0) >= ROOM_FOR_A_NAME;
        let longest = career.runs.iter().map(|run| purchase_label(run).chars().count()).max().unwrap_or(0);
        height += if has_names { LETTER_WIDTH * longest as f64 } else { 0.0 };
        html! { g class=(series_class(slot)) { (milestones(career, x, y)) (pauses(career, x)) (purchases(career, x, has_names)) } }
    };
    let (x, y) = axes();
    let chart = lines_with(x, y, Shape::Straight, both, marks)?;
    Some(Chart { size: (WIDTH, px(height)), ..chart })
}

fn numbered(career: &PlayedCareer) -> impl Iterator<Item = (f64, &PlayedRun)> {
    (1..).map(f64::from).zip(&career.runs)
}

fn milestones(career: &PlayedCareer, x: &Scale<'_>, y: &Scale<'_>) -> Markup {
    let mut marks = Vec::new();
    let mut last_label_top = f64::MAX;
    for (number, run) in numbered(career) {
        let left = x.at(number);
        let top = y.at(run.earned as f64);
        if run.pause_ms.is_none() {
            let tip = format!("Stopped after run {number}");
            marks.push(html! { rect.stop x=(px(left - 5.0)) y=(px(top - 5.0)) width="10" height="10" data-tip=(tip) {} });
        }
        let Some(deepest) = run.walls.last() else { continue };
        last_label_top = (top - 7.0).min(last_label_top - 12.0);
        let (anchor, shift) = if left > WIDTH / 2.0 { ("end", -8.0) } else { ("start", 8.0) };
        marks.push(html! {
            path.wall-broken d={ "M" (left) " " (px(top - 6.0)) "l6 6l-6 6l-6-6z" }
                data-tip={ "Run " (number) " broke " (run.walls.join(", ")) } {}
            text.label.haloed x=(px(left + shift)) y=(px(last_label_top)) text-anchor=(anchor) {
                (shortened(deepest, LONGEST_NAME))
            }
        });
    }
    html! { @for mark in marks { (mark) } }
}

fn pauses(career: &PlayedCareer, x: &Scale<'_>) -> Markup {
    let all = || numbered(career).filter_map(|(number, run)| Some((number, run.pause_ms?)));
    let longest = all().map(|(_, ms)| ms).filter(|&ms| ms <= LONGEST_PAUSE_MS).max().unwrap_or(0);
    let width = px(((x.at(1.0) - x.at(0.0)) * 0.7).clamp(1.0, 14.0));
    html! {
        text.tick x="2" y=(PAUSES + PAUSE_HEIGHT) { "paused" }
        @if longest > 0 { text.tick x=(LEFT - 2.0) y=(PAUSES + 8.0) text-anchor="end" { (duration(longest)) } }
        @for (number, ms) in all() {
            @let is_break = ms > LONGEST_PAUSE_MS;
            @let height = if is_break { PAUSE_HEIGHT } else { px(PAUSE_HEIGHT * ms as f64 / longest.max(1) as f64) };
            rect.pause.break[is_break] x=(px(x.at(number) - width / 2.0)) y=(px(PAUSES + PAUSE_HEIGHT - height))
                width=(width) height=(height)
                data-tip={ (if is_break { "A break" } else { "A pause" }) " of " (duration(ms)) " after run " (number) } {}
        }
    }
}

fn purchase_label(run: &PlayedRun) -> String {
    match run.bought.as_slice() {
        [] => String::new(),
        [only] => shortened(only, LONGEST_NAME),
        [first, more @ ..] => format!("{} +{}", shortened(first, LONGEST_NAME), more.len()),
    }
}

fn purchases(career: &PlayedCareer, x: &Scale<'_>, has_names: bool) -> Markup {
    html! {
        text.tick x="2" y=(PURCHASES + 4.0) { "bought" }
        @for (number, run) in numbered(career).filter(|(_, run)| !run.bought.is_empty()) {
            g.purchase data-tip={ "Bought after run " (number) ": " (run.bought.join(", ")) } {
                circle.dot cx=(x.at(number)) cy=(PURCHASES) r="3" {}
                @if has_names {
                    text.value transform={ "translate(" (px(x.at(number) + 4.0)) " " (PURCHASES + 8.0) ") rotate(-90)" }
                        text-anchor="end" { (purchase_label(run)) }
                }
            }
        }
    }
}
