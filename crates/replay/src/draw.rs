//! Boards and events as text.

use std::fmt;

use anstyle::{AnsiColor, RgbColor};
use bottomwell_core::{Board, Cell, Event, Rules};
use bottomwell_document::{counted, printable};

/// The rows up to the highest filled cell, top first.
pub(crate) fn stack(board: &Board) -> Vec<String> {
    (0..board.stack_height().into()).rev().map(|y| board.row_text(y)).collect()
}

pub(crate) fn colored(row: &str) -> String {
    let paint =
        |symbol: char| match Cell::from_symbol(symbol).filter(|&cell| cell != Cell::Empty).map(Cell::color) {
            Some([r, g, b]) => {
                let style = AnsiColor::Black.on(RgbColor(r, g, b));
                format!("{style}{symbol}{style:#}")
            }
            None => symbol.into(),
        };
    row.chars().map(paint).collect()
}

/// Stacks side by side under their titles, level at the floor. Rows that differ are marked.
pub(crate) fn side_by_side(f: &mut fmt::Formatter<'_>, stacks: &[(&str, &[String])]) -> fmt::Result {
    let line = |cells: Vec<String>| cells.iter().map(|cell| format!("{cell:<15}")).collect::<String>();
    write!(f, "\n  {}", line(stacks.iter().map(|(title, _)| (*title).into()).collect()).trim_end())?;
    for y in
        (0..stacks.iter().map(|(_, rows)| rows.len()).max().unwrap_or(0).min(Board::MAX_HEIGHT.into())).rev()
    {
        let row = |(_, rows): &(&str, &[String])| {
            format!("|{:.10}|", printable(rows.iter().nth_back(y).map_or("..........", String::as_str)))
        };
        let rows: Vec<_> = stacks.iter().map(row).collect();
        let mark = if rows.iter().any(|row| *row != rows[0]) { " <" } else { "" };
        write!(f, "\n  {}{mark}", line(rows).trim_end())?;
    }
    Ok(())
}

/// An event in the words of a timeline; none for those that only move the piece.
pub fn describe(event: &Event, rules: &Rules) -> Option<String> {
    let name = |wall: &usize| rules.walls.get(*wall).map_or("?", |wall| wall.id.as_str());
    Some(match event {
        Event::Held { piece, .. } => format!("held {piece}"),
        Event::Cleared { lines, ground_lines, ore, coins, score, .. } => {
            format!(
                "cleared {} ({ground_lines} of ground), {ore} ore, {}: +{score} score",
                counted(*lines, "line"),
                counted(*coins, "coin")
            )
        }
        Event::RowInserted { row, index, .. } => {
            let passes = [(row.patched(), ", patched"), (row.aligned(), ", aligned")]
                .map(|(ran, word)| if ran { word } else { "" });
            format!(
                "{} {row}{}",
                index.map_or("rubble".into(), |index| format!("earth row {index}")),
                passes.concat()
            )
        }
        Event::WallActivated { wall, .. } => format!("{} activated", name(wall)),
        Event::WallAttacked { wall, attack, .. } => format!("{} attacked. {attack}", name(wall)),
        Event::WallHealed { wall, hp, .. } => format!("{} healed {hp} HP", name(wall)),
        Event::WallTimedOut { wall, penalty, .. } => format!("{} timed out: {penalty}", name(wall)),
        Event::CarryLost { wall, carry, .. } => format!("{} let a carry of {carry} expire", name(wall)),
        Event::WallBroken { wall, .. } => format!("{} broke", name(wall)),
        Event::ToolUsed { tool, paid: 0, .. } => format!("used a charge of the {tool}"),
        Event::ToolUsed { tool, paid, .. } => format!("bought a {tool} for {paid}"),
        Event::Blasted { cells, defused, ore, coins, score, .. } => format!(
            "blasted {} and {}, {ore} ore, {}: +{score} score",
            counted(*cells, "piece cell"),
            counted(*defused, "hazard"),
            counted(*coins, "coin")
        ),
        Event::Cracked { row, .. } => format!("row {row} held rock, and cracked"),
        Event::Burnt { row, ore, coins, .. } => {
            format!("lava in row {row} burnt {ore} ore, {}", counted(*coins, "coin"))
        }
        Event::Exploded { row, .. } => format!("gas in row {row} exploded"),
        Event::Vented { row, .. } => format!("gas in row {row} was vented"),
        _ => return None,
    })
}
