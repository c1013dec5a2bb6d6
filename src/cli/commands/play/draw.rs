//! A game as lines of text.

use bottomwell_core::{Board, Cell, Game, Piece, Placement, Tone};
use bottomwell_document::printable;
use bottomwell_frontend::Payslip;
use crossterm::style::{Color, Stylize};

const HELP: [&str; 2] =
    ["Left, Right: move   Up, X, Z: turn   A: flip", "Down, Space: drop   C: hold   P: pause   Q: end"];

fn square(cell: Cell, ghost: bool, color: bool) -> String {
    let [r, g, b] = cell.color();
    match cell {
        Cell::Empty => if ghost { "[]" } else { " ." }.into(),
        _ if !color => cell.symbol().to_string().repeat(2),
        Cell::Ore | Cell::Coin | Cell::Rock | Cell::Gas | Cell::Lava => {
            cell.symbol().to_string().repeat(2).black().on(Color::Rgb { r, g, b }).to_string()
        }
        _ => "  ".on(Color::Rgb { r, g, b }).to_string(),
    }
}

fn panel(game: &Game, paused: bool, color: bool) -> Vec<String> {
    let stats = game.stats();
    let hud = game.hud();
    let time = hud
        .time_left_ms
        .map_or(format!("TIME {}", game.now() / 1000), |left| format!("TIME LEFT {}", left.div_ceil(1000)));
    let queue: Vec<_> = game.queue().map(|piece| piece.to_string()).collect();
    let mut lines = vec![
        if paused { "PAUSED: P resumes".into() } else { time },
        format!("NEXT {}   HOLD {}", queue.join(" "), game.held().map_or('-', Piece::symbol)),
        format!("SCORE {}   LINES {}   PIECES {}", stats.score, stats.lines, stats.pieces),
        format!("ORE {}   COINS {}   MONEY {}", stats.ore, stats.coins, game.payout().total()),
        String::new(),
    ];
    for line in hud.explained() {
        let text = printable(&line.text).into_owned();
        let styled = match line.tone {
            Tone::Warning => text.clone().yellow(),
            Tone::Bad => text.clone().red(),
            Tone::Good => text.clone().green(),
            _ => text.clone().stylize(),
        };
        lines.push(if color { if line.cue { styled.reverse() } else { styled }.to_string() } else { text });
    }
    lines.resize(lines.len().max(12), String::new());
    lines.extend(HELP.map(String::from));
    lines.extend((!hud.tools.is_empty()).then(|| "D: arm the drill   B: arm the bomb".into()));
    lines.push(String::new());
    lines.extend(game.setup().active_effects().map(|effect| effect.to_string()));
    lines
}

/// The rows of the well that fit in `room` lines, top first. The piece is always among them: empty
/// rows are left out first, from the top, and then the lowest.
fn rows_shown(game: &Game, room: usize) -> Vec<usize> {
    let holds = |at: Option<Placement>, y: usize| {
        at.is_some_and(|at| at.cells().iter().any(|cell| cell.1 == y as i8))
    };
    let is_empty = |y: usize| {
        y >= game.board().stack_height().into() && !holds(game.piece(), y) && !holds(game.ghost(), y)
    };
    let mut rows: Vec<_> = (0..game.board().height().into()).rev().collect();
    while rows.len() > room {
        let spare = rows
            .iter()
            .position(|&y| is_empty(y))
            .or_else(|| rows.iter().rposition(|&y| !holds(game.piece(), y)));
        rows.remove(spare.unwrap_or(0));
    }
    rows
}

/// The well beside the HUD. Where rows are left out for want of room, the side of the row below is dotted.
pub(super) fn game(game: &Game, paused: bool, color: bool, rows: usize) -> Vec<String> {
    let covers =
        |at: Option<Placement>, x: usize, y: usize| at.filter(|at| at.cells().contains(&(x as i8, y as i8)));
    let square = |x, y| {
        let cell = covers(game.piece(), x, y).map_or(game.board().cell(x, y), |at| at.piece.into());
        square(cell, covers(game.ghost(), x, y).is_some(), color)
    };
    let shown = rows_shown(game, rows);
    let row = |&y: &usize| {
        let is_whole = y + 1 == usize::from(game.board().height()) || shown.contains(&(y + 1));
        let side = if is_whole { '|' } else { ':' };
        format!("{side}{}{side}", (0..Board::WIDTH).map(|x| square(x, y)).collect::<String>())
    };
    let mut well: Vec<_> = shown.iter().map(row).collect();
    well.push(format!("+{}+", "--".repeat(Board::WIDTH)));
    let panel = panel(game, paused, color);
    let side =
        |lines: &[String], i: usize, width: usize| lines.get(i).cloned().unwrap_or_else(|| " ".repeat(width));
    (0..well.len().max(panel.len()))
        .map(|i| format!("{}  {}", side(&well, i, 2 * Board::WIDTH + 2), side(&panel, i, 0)))
        .collect()
}

/// How a run ended, and its payout by source.
pub(super) fn ending(game: &Game, payslip: &Payslip) -> Vec<String> {
    let stats = game.stats();
    let mut lines = vec![
        format!(
            "{}: score {}, {} lines, depth {}",
            payslip.ending, stats.score, stats.lines, stats.max_depth
        ),
        format!("payout {}", payslip.total),
    ];
    lines.extend(payslip.items.iter().map(|(source, money)| format!("{money:>8}  {source}")));
    lines
}
