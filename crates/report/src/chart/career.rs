//! People's careers over the crowd's band.

use bottomwell_results::rows::{CareerEvents, CareerRun};
use itertools::Itertools;
use maud::{Markup, html};

use super::{
    Drawing, LETTER_WIDTH, Line, Ruler, Shape, WIDTH,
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

/// The rows of one run of a recorded career.
pub(crate) type PlayedRun<'a> = (&'a CareerRun, &'a CareerEvents);

fn axes() -> (Ruler<'static>, Ruler<'static>) {
    (Ruler::new("run"), Ruler::new("money earned so far"))
}

/// The points after each run, from nothing before the first.
fn from_the_start(after_each: impl Iterator<Item = Measured>, start: Measured) -> Vec<(f64, Measured)> {
    (0..).map(f64::from).zip([start].into_iter().chain(after_each)).collect()
}

/// The band that some runs were set beside.
fn crowd_line(runs: &[PlayedRun<'_>]) -> Line {
    let band = |(run, _): &PlayedRun<'_>| {
        let interval = Some((run.crowd_earned_low? as f64, run.crowd_earned_high? as f64));
        Some(Measured { value: run.crowd_earned_p50? as f64, interval })
    };
    let points =
        from_the_start(runs.iter().map_while(band), Measured { value: 0.0, interval: Some((0.0, 0.0)) });
    Line {
        name: String::new(),
        title: "the modelled crowd: its median, and the middle 95% of its careers".into(),
        class: "k0 d1".into(),
        points: if points.len() > 1 { points } else { Vec::new() },
    }
}

fn own_line(name: &str, runs: &[PlayedRun<'_>], slot: usize) -> Line {
    let exactly = |value: u64| Measured { value: value as f64, interval: None };
    let points = from_the_start(runs.iter().map(|(run, _)| exactly(run.earned)), exactly(0));
    Line { name: name.into(), title: name.into(), class: series_class(slot), points }
}

/// Some careers of one design, each with its name.
pub(crate) fn careers(all: &[(&str, &[PlayedRun<'_>])]) -> Option<Drawing> {
    let (_, longest) = all.iter().max_by_key(|(_, runs)| runs.len())?;
    let own = all.iter().enumerate().map(|(slot, (name, runs))| own_line(name, runs, slot));
    let (x, y) = axes();
    lines(x, y, Shape::Straight, [crowd_line(longest)].into_iter().chain(own).collect())
}

/// One career, with the walls that it broke, and under each run the pause and the purchases that followed.
pub(crate) fn career(name: &str, runs: &[PlayedRun<'_>], slot: usize) -> Option<Drawing> {
    let mut height = PURCHASES + 10.0;
    let marks = |x: &Scale<'_>, y: &Scale<'_>| {
        let has_names = x.at(1.0) - x.at(0.0) >= ROOM_FOR_A_NAME;
        let longest =
            runs.iter().map(|(_, events)| purchase_label(events).chars().count()).max().unwrap_or(0);
        height += if has_names { LETTER_WIDTH * longest as f64 } else { 0.0 };
        html! { g class=(series_class(slot)) { (milestones(runs, x, y)) (pauses(runs, x)) (purchases(runs, x, has_names)) } }
    };
    let (x, y) = axes();
    let drawing =
        lines_with(x, y, Shape::Straight, vec![crowd_line(runs), own_line(name, runs, slot)], marks)?;
    Some(Drawing { size: (WIDTH, px(height)), ..drawing })
}

fn milestones(runs: &[PlayedRun<'_>], x: &Scale<'_>, y: &Scale<'_>) -> Markup {
    let mut marks = Vec::new();
    let mut last_label_top = f64::MAX;
    for (run, events) in runs {
        let number = run.run;
        let left = x.at(number as f64);
        let top = y.at(run.earned as f64);
        if number == runs.len() as u64 {
            let tip = format!("Stopped after run {number}");
            marks.push(html! { rect.stop x=(px(left - 5.0)) y=(px(top - 5.0)) width="10" height="10" data-tip=(tip) {} });
        }
        if events.new_wall.is_empty() {
            continue;
        }
        last_label_top = (top - 7.0).min(last_label_top - 12.0);
        let (anchor, shift) = if left > WIDTH / 2.0 { ("end", -8.0) } else { ("start", 8.0) };
        marks.push(html! {
            path.wall-broken d={ "M" (left) " " (px(top - 6.0)) "l6 6l-6 6l-6-6z" }
                data-tip={ "Run " (number) " broke " (events.new_wall) } {}
            text.label.haloed x=(px(left + shift)) y=(px(last_label_top)) text-anchor=(anchor) {
                (shortened(&events.new_wall, LONGEST_NAME))
            }
        });
    }
    html! { @for mark in marks { (mark) } }
}

fn pauses(runs: &[PlayedRun<'_>], x: &Scale<'_>) -> Markup {
    let all = || runs.iter().dropping_back(1).map(|(run, _)| (run.run as f64, run.pause_ms));
    let longest = all().map(|(_, ms)| ms).filter(|&ms| ms <= CareerRun::LONGEST_PAUSE_MS).max().unwrap_or(0);
    let width = px(((x.at(1.0) - x.at(0.0)) * 0.7).clamp(1.0, 14.0));
    html! {
        text.tick x="2" y=(PAUSES + PAUSE_HEIGHT) { "paused" }
        @if longest > 0 { text.tick x=(LEFT - 2.0) y=(PAUSES + 8.0) text-anchor="end" { (duration(longest)) } }
        @for (number, ms) in all() {
            @let is_break = ms > CareerRun::LONGEST_PAUSE_MS;
            @let height = if is_break { PAUSE_HEIGHT } else { px(PAUSE_HEIGHT * ms as f64 / longest.max(1) as f64) };
            rect.pause.break[is_break] x=(px(x.at(number) - width / 2.0)) y=(px(PAUSES + PAUSE_HEIGHT - height))
                width=(width) height=(height)
                data-tip={ (if is_break { "A break" } else { "A pause" }) " of " (duration(ms)) " after run " (number) } {}
        }
    }
}

fn purchase_label(events: &CareerEvents) -> String {
    match events.new_skills.split_once(", ") {
        None => shortened(&events.new_skills, LONGEST_NAME),
        Some((first, more)) => format!("{} +{}", shortened(first, LONGEST_NAME), more.split(", ").count()),
    }
}

fn purchases(runs: &[PlayedRun<'_>], x: &Scale<'_>, has_names: bool) -> Markup {
    html! {
        text.tick x="2" y=(PURCHASES + 4.0) { "bought" }
        @for (run, events) in runs.iter().filter(|(run, _)| !run.bought.is_empty()) {
            @let number = run.run as f64;
            g.purchase data-tip={ "Bought after run " (number) ": " (events.new_skills) } {
                circle.dot cx=(x.at(number)) cy=(PURCHASES) r="3" {}
                @if has_names {
                    text.value transform={ "translate(" (px(x.at(number) + 4.0)) " " (PURCHASES + 8.0) ") rotate(-90)" }
                        text-anchor="end" { (purchase_label(events)) }
                }
            }
        }
    }
}
