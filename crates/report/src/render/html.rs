//! Each kind of block as HTML. The report and the workbench's panel are put together from these.

use bottomwell_pages::player;
use maud::{Markup, html};

use super::tag;
use crate::{
    blocks::{Block, Cell, Chart, Report, Section, Table},
    claims::{Claim, Weight, split_cases},
    view::Game,
    words::{Measured, capitalised, counted, percent, plain, shortened},
};

const LONGEST_TEXT: usize = 1000;

/// Some sentences, with what they put between backticks as code.
pub fn prose(text: &str) -> Markup {
    let text = shortened(text, LONGEST_TEXT);
    let is_paired = text.matches('`').count().is_multiple_of(2);
    html! { @for (nth, part) in text.split(|symbol| is_paired && symbol == '`').enumerate() {
        @if nth % 2 == 1 { code { (part) } } @else { (part) }
    } }
}

/// Something under a line that unfolds it, or nothing if it is empty.
pub(super) fn fold(title: &str, body: &Markup) -> Markup {
    html! { @if !body.0.is_empty() { details.fold { summary { (title) } (body) } } }
}

fn class_of(weight: Weight) -> &'static str {
    match weight {
        Weight::Flaw | Weight::Fail => "fail",
        Weight::Unclear | Weight::Concern | Weight::LesserConcern => "unclear",
        Weight::Effect => "effect",
        Weight::Note | Weight::Old => "fact",
        Weight::Pass => "pass",
    }
}

fn command(line: &str) -> Markup {
    html! { div.copyable { pre.command { (line) } button.copy type="button" { "Copy" } } }
}

/// Where blocks are drawn.
#[derive(Clone, Copy)]
pub(super) struct Html<'a> {
    /// Whether this is the workbench, which plays a game on a click, and has no sections to link to.
    pub(super) is_served: bool,
    /// The charts that stand at the top, and are not drawn again.
    pub(super) on_top: &'a [Chart],
}

impl Html<'_> {
    /// The conclusion and, of a comparison, what moved.
    pub(super) fn conclusion(self, report: &Report) -> Markup {
        html! {
            @if let Some(own) = &report.conclusion {
                div class={ "conclusion " (class_of(own.weight())) } { p { strong { (prose(&own.text())) } } (self.details(&own.details)) }
            }
            @if !report.moves.is_empty() { div.moves { (table(&report.moves)) } }
        }
    }

    pub(super) fn findings(self, report: &Report) -> Markup {
        let (leading, lesser) = report.split_findings();
        html! {
            (self.claims("findings", leading))
            (fold(&counted(lesser.len(), "lesser finding"), &self.claims("findings", lesser)))
        }
    }

    pub(super) fn claims(self, class: &str, claims: &[Claim]) -> Markup {
        html! { @if !claims.is_empty() { ul class=(class) { @for claim in claims { li {
            span class={ "tag " (class_of(claim.weight)) } { (tag(claim.weight)) }
            div {
                @if !claim.details.is_empty() {
                    h4 { (shortened(claim.text(), LONGEST_TEXT)) }
                } @else if claim.anchor.is_empty() || self.is_served {
                    (prose(claim.text())) " "
                } @else {
                    a href={ "#" (claim.anchor) } { (prose(claim.text())) }
                }
                @if let Some(game) = &claim.game { (self.offer(game)) }
                (self.details(&claim.details))
                @if let Some(name) = claim.unmet_check.as_ref().filter(|_| self.is_served) {
                    button.mend type="button" data-mend=(name) { "What would mend it?" }
                }
            }
        } } } } }
    }

    fn details(self, all: &[Claim]) -> Markup {
        let cases = |cases: &[Claim]| {
            html! { @for case in cases { div.case {
                (prose(case.text()))
                // A report has the commands for other games in a section of their own.
                @if let Some(game) = &case.game { @if self.is_served || case.weight != Weight::Pass { " " (self.offer(game)) } }
            } } }
        };
        let (in_view, rest) = split_cases(all);
        html! { (cases(in_view)) (fold(&counted(rest.len(), "more case"), &cases(rest))) }
    }

    /// The workbench's script puts the address of its design before a link's query.
    fn offer(self, game: &Game) -> Markup {
        html! { @if self.is_served {
            a.game target="_blank" data-game=(game.query) { "Watch " (game.words) }
        } @else if let Some(line) = &game.command {
            details.game { summary { "Watch " (game.words) } (command(line)) }
        } }
    }

    pub(super) fn section(self, section: &Section) -> Markup {
        html! { @for own in &section.tables { (table(own)) } (self.blocks(&section.details)) }
    }

    fn blocks(self, blocks: &[Block]) -> Markup {
        html! { @for block in blocks.iter().filter(|block| !block.is_empty()) { @match block {
            Block::Table(own) => (table(own)),
            Block::Charts(charts) => (self.charts(charts)),
            Block::Note(text) => p.note { (prose(text)) },
            Block::Quote(text) => blockquote { (shortened(text, LONGEST_TEXT)) },
            Block::Command(line) => (command(line)),
            Block::Games(games) => div.games { @for game in games { (self.offer(game)) } },
            Block::Films(anchor, films) => (player(anchor, films)),
            Block::Cards(cards) => div.cards { @for card in cards { article { (self.blocks(card)) } } },
            Block::Fold(title, inner) => (fold(title, &self.blocks(inner))),
        } } }
    }

    pub(super) fn charts(self, charts: &[Chart]) -> Markup {
        let is_on_top = |chart: &Chart| {
            self.on_top.iter().any(|top| top.title == chart.title && top.source == chart.source)
        };
        html! { div.figures { @for chart in charts.iter().filter(|chart| !is_on_top(chart)) { (figure(chart)) } } }
    }
}

/// The card around a chart.
pub(super) fn figure(Chart { title, note, source, drawing }: &Chart) -> Markup {
    html! { @if let Some(drawing) = drawing {
        figure class=[drawing.is_wide().then_some("wide")] data-source=(source) {
            @if let Some(value) = &drawing.lone {
                figcaption { h4 { (title) } }
                p.lone { (value) }
            } @else {
                figcaption { h4 { (title) } button.save type="button" title="Save this chart as SVG" { "SVG" } }
                @if !note.is_empty() { p.note { (note) } }
                (drawing.svg_and_legend(title))
            }
        }
    } }
}

/// A crowd and its members are one body, so that they stay together when the table is sorted.
fn table(table: &Table) -> Markup {
    let is_of_a_member = |row: &[Cell]| matches!(row[0], Cell::Member { .. });
    let has_members = table.rows.iter().any(|row| is_of_a_member(row));
    html! { @if !table.is_empty() {
        @if !table.title.is_empty() { h4.caption { (table.title) } }
        @if !table.rows.is_empty() { div.scroll { table.means {
            thead { tr { @for heading in &table.header { th { (capitalised(heading)) } } } }
            @for body in table.rows.chunk_by(|_, next| !has_members || is_of_a_member(next)) { tbody { @for row in body {
                tr class=[is_of_a_member(row).then_some("member")] {
                    th class=[class_if_long(&row[0])] { (cell(&row[0])) }
                    @for other in &row[1..] { td class=[class_if_long(other)] data-value=[value_of(other)] { (cell(other)) } }
                }
            } } }
        } } }
        @if !table.note.is_empty() { p.note { (prose(&table.note)) } }
    } }
}

/// The class of a cell that may go on in another line.
fn class_if_long(cell: &Cell) -> Option<&'static str> {
    matches!(cell, Cell::Text(text) if text.chars().count() > 36).then_some("long")
}

/// What a cell is sorted by, if that is not its text.
fn value_of(cell: &Cell) -> Option<f64> {
    if let Cell::Amount(figure) | Cell::Share(figure) = cell { Some(figure.value) } else { None }
}

fn cell(cell: &Cell) -> Markup {
    let over_its_interval = |figure: &Measured, spell: fn(f64) -> String| {
        html! {
            (spell(figure.value))
            @if let Some((low, high)) = figure.interval { small { (spell(low)) " – " (spell(high)) } }
        }
    };
    html! { @match cell {
        Cell::Missing => {},
        Cell::Text(text) => (shortened(text, LONGEST_TEXT)),
        Cell::Remarked(text, remark) => { (text) small { (remark) } },
        Cell::Amount(figure) => (over_its_interval(figure, plain)),
        Cell::Share(figure) => (over_its_interval(figure, percent)),
        Cell::Tag(word, weight) => span class={ "tag " (class_of(*weight)) } { (word) },
        Cell::Named { id, name } => span title=(id) { (name) },
        Cell::Variant { name, class, .. } => { span class={ "chip " (class) } {} (name) },
        Cell::Member { name, share } => { (name) small { (percent(*share)) " of the crowd" } },
        Cell::Films(anchor, films) => @for (name, nth) in films { a.watch href={ "#" (anchor) } data-watch=(nth) { (name) } " " },
        Cell::Link(anchor, words) => a href={ "#" (anchor) } { (words) },
    } }
}
