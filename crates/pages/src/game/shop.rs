//! The skill tree as a shop. `camp.js` fills in the prices, and what is owned.

use std::cmp::Ordering;

use bottomwell_core::{Effect, Skill, SkillTree};
use bottomwell_document::capitalised;
use itertools::Itertools;
use maud::{Markup, html};

use crate::tree_places;

pub(super) fn shop(tree: &SkillTree) -> Markup {
    let sold: Vec<_> = tree.skills().iter().enumerate().filter(|(_, it)| it.id != SkillTree::START).collect();
    let position = |id: &String| sold.iter().position(|(_, skill)| skill.id == *id);
    let requires: Vec<Vec<_>> =
        sold.iter().map(|(_, skill)| skill.requires.iter().filter_map(position).collect()).collect();
    let places = tree_places(&requires);
    let columns = places.iter().map(|(column, _)| column + 1).max().unwrap_or(1);
    html! {
        section #shop {
            h2 { "Skills" }
            p.note { span #shop-advice {} span.for-keys { " The arrow keys choose, and Enter buys." } }
            div.tree style={ "--columns:" (columns) } {
                @for (needed, &to) in requires.iter().zip(&places) {
                    @for &from in needed { (edge(places[from], to)) }
                }
                @for (&(index, skill), &place) in sold.iter().zip(&places) { (card(index, skill, place)) }
            }
        }
    }
}

/// A line along the row of one card, which bends to the row of another in the gap before that.
fn edge((from_column, from_row): (usize, usize), (to_column, to_row): (usize, usize)) -> Markup {
    let area = [from_row.min(to_row), from_column, from_row.max(to_row), to_column].map(|line| line + 1);
    let way = match to_row.cmp(&from_row) {
        Ordering::Less => "up",
        Ordering::Equal => "level",
        Ordering::Greater => "down",
    };
    html! { div class={ "edge " (way) } style={ "grid-area:" (area.iter().join("/")) } {} }
}

fn card(index: usize, skill: &Skill, (column, row): (usize, usize)) -> Markup {
    let effects = skill.effects.iter().filter(|effect| **effect != Effect::None).join(", ");
    html! {
        button.skill type="button" data-skill=(index) data-follows[column > 0] style={ "--column:" (column + 1) ";--row:" (row + 1) } {
            strong { (skill.name) @if skill.ranks > 1 { " (" span.rank {} " of " (skill.ranks) ")" } }
            span.price {}
            @if let Some(description) = &skill.description { small { (description) } }
            small { @if effects.is_empty() { "No effect of its own" } @else { (capitalised(&effects)) } }
            small.remark {}
        }
    }
}
