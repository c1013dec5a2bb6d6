//! Charts with two numeric axes.

use itertools::Itertools;
use maud::{Markup, html};

use super::{Drawing, Key, Ruler, WIDTH, px, scale::Scale};
use crate::words::Measured;

pub(super) const HEIGHT: f64 = 262.0;
pub(super) const LEFT: f64 = 46.0;
const RIGHT: f64 = WIDTH - 16.0;
const TOP: f64 = 26.0;
const BOTTOM: f64 = HEIGHT - 38.0;
/// More bands than this hide one another; the intervals then show on hover.
const MAX_BANDS: usize = 8;
const MAX_POINTS: usize = 120;

pub(crate) struct Line {
    /// The label of its variant, or of its group.
    pub(crate) name: String,
    pub(crate) title: String,
    pub(crate) class: String,
    pub(crate) points: Vec<(f64, Measured)>,
}

impl Line {
    fn has_intervals(&self) -> bool {
        self.points.iter().any(|(_, figure)| figure.interval.is_some())
    }

    /// Its points as JSON, for the tooltip: x, y, and the ends of the interval if there is one.
    fn values(&self) -> String {
        let point = |(x, Measured { value, interval }): &(f64, Measured)| match interval {
            Some((low, high)) => format!("[{x},{value},{low},{high}]"),
            None => format!("[{x},{value}]"),
        };
        format!("[{}]", self.points.iter().map(point).join(","))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Straight,
    /// Straight, with a dot at each point.
    Dotted,
    /// Level until the next point.
    Steps,
}

fn thinned<T: Copy>(points: &[T]) -> Vec<T> {
    let stride = points.len().div_ceil(MAX_POINTS).max(1);
    points
        .iter()
        .enumerate()
        .filter(|(i, _)| i % stride == 0 || i + 1 == points.len())
        .map(|(_, point)| *point)
        .collect()
}

fn trace(points: impl Iterator<Item = (f64, f64)>, shape: Shape) -> Vec<(f64, f64)> {
    let mut corners: Vec<(f64, f64)> = Vec::new();
    for (x, y) in points {
        if shape == Shape::Steps {
            corners.extend(corners.last().map(|&(_, level)| (x, level)));
        }
        corners.push((x, y));
    }
    corners
}

fn path(corners: impl Iterator<Item = (f64, f64)>) -> String {
    format!("M{}", corners.map(|(x, y)| format!("{x} {y}")).join("L"))
}

pub(crate) fn lines(x: Ruler<'_>, y: Ruler<'_>, shape: Shape, all: Vec<Line>) -> Option<Drawing> {
    lines_with(x, y, shape, all, |_, _| Markup::default())
}

/// Lines of shares, with a rule at a half, and on it each stretch within which a line crosses it, with that line's class.
pub(crate) fn lines_through_a_half(
    x: Ruler<'_>,
    y: Ruler<'_>,
    all: Vec<Line>,
    crossings: &[(String, [f64; 2])],
) -> Option<Drawing> {
    lines_with(x, y, Shape::Dotted, all, |x, y| {
        let level = y.at(0.5);
        html! {
            @if !crossings.is_empty() { path.half d={ "M" (LEFT) " " (level) "H" (RIGHT) } {} }
            @for (class, [from, to]) in crossings {
                rect class={ "crossing " (class) } x=(px(x.at(*from) - 7.0)) y=(px(level - 7.0)) rx="7"
                    width=(px(x.at(*to) - x.at(*from) + 14.0)) height="14" {}
            }
        }
    })
}

/// Lines, and more marks that are placed by their scales.
pub(super) fn lines_with(
    x: Ruler<'_>,
    y: Ruler<'_>,
    shape: Shape,
    mut all: Vec<Line>,
    more: impl FnOnce(&Scale<'_>, &Scale<'_>) -> Markup,
) -> Option<Drawing> {
    all.retain(|line| !line.points.is_empty());
    for line in &mut all {
        line.points = thinned(&line.points);
    }
    let banded = all.iter().filter(|line| line.has_intervals()).count() <= MAX_BANDS;
    let points = all.iter().flat_map(|line| &line.points);
    let x = Scale::new(x, points.clone().map(|point| point.0), (LEFT, RIGHT), 7.0);
    let y = Scale::new(
        y,
        points.flat_map(|(_, it)| if banded { [it.low(), it.high()] } else { [it.value; 2] }),
        (BOTTOM, TOP),
        5.0,
    );
    let edge = |line: &Line, end: fn(Measured) -> f64| {
        trace(line.points.iter().map(|&(at, it)| (x.at(at), y.at(end(it)))), shape)
    };
    let band = |line: &Line| {
        let outline =
            edge(line, Measured::high).into_iter().chain(edge(line, Measured::low).into_iter().rev());
        let class = format!("band {}", line.class);
        html! { path class=(class) data-name=(line.name) d={ (path(outline)) "Z" } {} }
    };
    let stroke = |line: &Line| {
        let class = &line.class;
        let corners = edge(line, |figure| figure.value);
        let has_dots = (shape == Shape::Dotted && all.len() <= MAX_BANDS) || line.points.len() == 1;
        html! {
            path class={ "line " (class) } data-name=(line.name) data-title=(line.title) data-points=(line.values())
                d=(path(corners.iter().copied())) {}
            @if has_dots {
                @for (cx, cy) in corners {
                    circle class={ "dot " (class) } data-name=(line.name) cx=(cx) cy=(cy) r="3" {}
                }
            }
        }
    };
    let marks = html! {
        (y.vertical(LEFT, RIGHT))
        (x.horizontal(BOTTOM, BOTTOM))
        @for line in all.iter().filter(|line| banded && line.has_intervals()) { (band(line)) }
        @for line in &all { (stroke(line)) }
        (more(&x, &y))
    };
    let legend = all
        .iter()
        .map(|line| Key { name: line.name.clone(), title: line.title.clone(), class: line.class.clone() })
        .collect();
    (!all.is_empty()).then_some(Drawing::new((WIDTH, HEIGHT), marks, legend))
}

/// Stacked columns: for each x, one value for each of the parts.
pub(crate) fn columns(
    x: Ruler<'_>,
    y: Ruler<'_>,
    parts: &[&str],
    all: &[(f64, Vec<f64>)],
) -> Option<Drawing> {
    let all = thinned(&all.iter().collect::<Vec<_>>());
    let x = Scale::new(x, all.iter().map(|column| column.0).chain([all.last()?.0 + 1.0]), (LEFT, RIGHT), 8.0);
    let y = Scale::new(y, all.iter().map(|column| column.1.iter().sum()), (BOTTOM, TOP), 5.0);
    let width = px((x.at(all[0].0 + 1.0) - x.at(all[0].0)).max((RIGHT - LEFT) / MAX_POINTS as f64) * 0.8);
    let marks = html! {
        (y.vertical(LEFT, RIGHT))
        (x.horizontal(BOTTOM, BOTTOM))
        @for (at, values) in &all {
            @for (i, &value) in values.iter().enumerate().filter(|(_, value)| **value > 0.0) {
                @let below: f64 = values[..i].iter().sum();
                rect class={ "k" (i) } x=(px(x.at(*at) - width / 2.0)) y=(y.at(below + value))
                    width=(width) height=(px(y.at(below) - y.at(below + value)))
                    data-tip={ (x.axis.title) " " (at) ", " (parts[i]) ": " (y.axis.spell(value)) } {}
            }
        }
    };
    let used = parts.iter().enumerate().filter(|(i, _)| all.iter().any(|column| column.1[*i] > 0.0));
    Some(Drawing::new((WIDTH, HEIGHT), marks, used.map(|(i, name)| Key::of_part(name, i)).collect()))
}
