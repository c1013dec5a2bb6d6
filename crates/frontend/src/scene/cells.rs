//! Cells as a page numbers and names them. A cell's number is ten times its row, plus its column.

use bottomwell_core::{Board, Cell, Placement, Rules};
use bottomwell_document::counted;

/// The symbol of each cell of the stack, in the order of their numbers.
pub(crate) fn symbols(board: &Board) -> String {
    (0..board.stack_height().into()).map(|y| board.row_text(y)).collect()
}

pub(crate) fn of_piece(at: Placement) -> Vec<usize> {
    at.cells().iter().map(|&(x, y)| y as usize * Board::WIDTH + x as usize).collect()
}

/// The cells whose bits are set in some columns.
pub(crate) fn of_columns(columns: [u32; Board::WIDTH]) -> Vec<usize> {
    let all = 0..Board::WIDTH * usize::from(Board::MAX_HEIGHT);
    all.filter(|cell| columns[cell % Board::WIDTH] >> (cell / Board::WIDTH) & 1 == 1).collect()
}

pub(crate) const HAZARDS: [Cell; 3] = [Cell::Rock, Cell::Gas, Cell::Lava];

/// What a cell that is more than filling does, as a sentence that names it.
pub(crate) fn meaning(cell: Cell, rules: &Rules) -> String {
    let gas = &rules.hazards;
    match cell {
        Cell::Ore => "Ore is mined when its row is cleared.".into(),
        Cell::Coin => "A coin is mined when its row is cleared.".into(),
        Cell::Rock => "Rock cracks when its row is full, and the row must be filled again.".into(),
        Cell::Gas => match gas.gas_safe_lines {
            _ if gas.gas_rubble == 0 => "Gas does no harm.".into(),
            ..=1 => "Gas does no harm.".into(),
            lines @ 2..=4 => {
                format!("Gas explodes into rubble, unless you clear {} at once.", counted(lines, "line"))
            }
            _ => "Gas explodes into rubble when its row is cleared.".into(),
        },
        Cell::Lava => "Lava burns the ore and coins of its row.".into(),
        _ => String::new(),
    }
}
