//! The skill tree as a graph.

use bottomwell_pages::tree_places;
use maud::html;

use super::{
    Drawing, WIDTH,
    grids::{ramp, ramp_key},
};
use crate::words::{plain, shortened};

const NODE: (usize, usize) = (150, 42);
const PITCH: (usize, usize) = (178, 54);
/// The letters that fit across a node.
const LONGEST_LINE: usize = 22;

pub(crate) struct TreeNode {
    pub(crate) name: String,
    pub(crate) cost: f64,
    /// Indices of other nodes.
    pub(crate) requires: Vec<usize>,
    /// Money gained in a run or a minute for each 100 of cost, if it was measured.
    pub(crate) value: Option<f64>,
    pub(crate) caption: String,
    /// Such as `dead`, or empty.
    pub(crate) verdict: &'static str,
    pub(crate) tip: String,
}

/// Its cost, and its gain if that fits in its box. Its tip has both.
fn caption(node: &TreeNode) -> String {
    let cost = format!("cost {}", plain(node.cost));
    let whole = format!("{cost}{}", node.caption);
    if whole.chars().count() <= LONGEST_LINE { whole } else { cost }
}

/// Each value is for `each` run or minute.
pub(crate) fn skill_tree(nodes: &[TreeNode], each: &str) -> Option<Drawing> {
    let requires: Vec<_> = nodes.iter().map(|node| node.requires.clone()).collect();
    let in_pixels = |(column, row): (usize, usize)| (2 + column * PITCH.0, 9 + row * PITCH.1);
    let places: Vec<_> = tree_places(&requires).into_iter().map(in_pixels).collect();
    let (right, bottom) = places.iter().copied().reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)))?;
    let best = nodes
        .iter()
        .filter_map(|node| node.value)
        .filter(|value| value.is_finite())
        .fold(f64::MIN_POSITIVE, f64::max);
    let edge = |(from_x, from_y): (usize, usize), (to_x, to_y): (usize, usize)| {
        let start = from_x + NODE.0;
        let [y1, y2] = [from_y, to_y].map(|y| y + NODE.1 / 2);
        format!("M{start} {y1}C{} {y1} {} {y2} {to_x} {y2}", start + 22, to_x as i64 - 22)
    };
    let colors = |node: &TreeNode| match node.value {
        Some(value) => ramp((value / best).clamp(0.0, 1.0)),
        None => ("#6b7280".into(), "#fff"),
    };
    let top_of_key = format!("{} a {each}, for each 100 of cost", plain((best * 100.0).round() / 100.0));
    let marks = html! {
        @for (node, &place) in nodes.iter().zip(&places) {
            @for &required in &node.requires { path.edge d=(edge(places[required], place)) {} }
        }
        @for (node, &(x, y)) in nodes.iter().zip(&places) {
            @let (fill, ink) = colors(node);
            g data-tip=(node.tip) {
                rect x=(x) y=(y) width=(NODE.0) height=(NODE.1) rx="7" fill=(fill) {}
                text.inside.strong x=(x + 8) y=(y + 17) fill=(ink) { (shortened(&node.name, LONGEST_LINE - 2)) }
                text.inside x=(x + 8) y=(y + 33) fill=(ink) { (caption(node)) }
                @if !node.verdict.is_empty() {
                    rect class={ "flag " (node.verdict.replace(' ', "-")) } x=(x + NODE.0 - 88) y=(y - 7) width="92" height="14" rx="7" {}
                    text.inside.flagged x=(x + NODE.0 - 42) y=(y + 4) text-anchor="middle" { (node.verdict) }
                }
            }
        }
        (ramp_key(24.0, (bottom + PITCH.1 + 4) as f64, "0", &top_of_key))
    };
    Some(Drawing::new(
        (((right + NODE.0 + 8) as f64).max(WIDTH), (bottom + PITCH.1 + 22) as f64),
        marks,
        Vec::new(),
    ))
}
