//! What a player may know.

use bottomwell_core::{
    Board, Game, Hud, Modifiers, Piece, Placement, Resolved, Rules, Setup, Stats, Tool, Wall, WallState,
};

/// The game as it shows on a screen, and its public rules.
#[derive(Clone, Copy)]
pub struct View<'a> {
    game: &'a Game,
    piece: Placement,
}

impl<'a> View<'a> {
    /// The view of a game, if it has a piece in play.
    #[inline]
    pub fn of(game: &'a Game) -> Option<Self> {
        game.piece().map(|piece| Self { game, piece })
    }

    /// The clock, in milliseconds.
    #[inline]
    pub fn now(&self) -> u64 {
        self.game.now()
    }

    /// The board, without the piece in play.
    #[inline]
    pub fn board(&self) -> &'a Board {
        self.game.board()
    }

    /// The piece in play.
    #[inline]
    pub fn piece(&self) -> Placement {
        self.piece
    }

    /// The piece in the hold slot.
    #[inline]
    pub fn held(&self) -> Option<Piece> {
        self.game.held()
    }

    /// Whether the hold key would work.
    #[inline]
    pub fn can_hold(&self) -> bool {
        self.game.can_hold()
    }

    /// The visible queue, next first.
    #[inline]
    pub fn queue(&self) -> impl ExactSizeIterator<Item = Piece> + use<> {
        self.game.queue()
    }

    /// Score, depth and the other totals.
    #[inline]
    pub fn stats(&self) -> &'a Stats {
        self.game.stats()
    }

    /// The HUD.
    pub fn hud(&self) -> Hud<'a> {
        self.game.hud()
    }

    /// The wall that locks the depth, with a copy of its state to try turns on.
    #[inline]
    pub fn wall(&self) -> Option<(&'a Wall, WallState)> {
        self.game.active_wall()
    }

    /// The rules.
    #[inline]
    pub fn rules(&self) -> &'a Rules {
        self.game.setup().rules()
    }

    #[inline]
    pub(crate) fn setup(&self) -> &'a Setup {
        self.game.setup()
    }

    /// The player's own skill effects, after caps.
    pub fn modifiers(&self) -> &'a Modifiers {
        self.game.setup().modifiers()
    }

    /// The fewest rows of ground on the board.
    #[inline]
    pub fn floor(&self) -> u8 {
        self.game.setup().floor()
    }

    /// How long a piece takes to fall one row.
    #[inline]
    pub fn gravity_ms(&self) -> u64 {
        self.game.setup().gravity_ms()
    }

    /// The time left in the round, if it has a limit.
    pub fn time_left_ms(&self) -> Option<u64> {
        self.game.setup().deadline().map(|deadline| deadline.saturating_sub(self.now()))
    }

    /// The tool that the piece in play is armed with.
    pub fn armed(&self) -> Option<Tool> {
        self.game.armed()
    }

    /// How many charges of a tool are left.
    #[inline]
    pub fn charges(&self, tool: Tool) -> u64 {
        self.game.charges(tool)
    }

    /// Whether a tool's key would arm the piece.
    #[inline]
    pub fn is_available(&self, tool: Tool) -> bool {
        self.game.is_available(tool)
    }

    /// The money that can be spent on tools.
    pub fn purse(&self) -> u64 {
        self.game.purse()
    }

    /// The most rows that the drill sinks a cell.
    pub fn drill_reach(&self) -> u64 {
        self.game.setup().drill_reach()
    }

    /// What a lock would do to the board: see [`Board::after`].
    #[inline(always)]
    pub fn after(&self, at: Placement, tool: Option<Tool>) -> Option<(Board, Resolved)> {
        self.board().after(at, tool, self.game.setup())
    }

    #[inline]
    pub(crate) fn is_first_version(&self) -> bool {
        self.game.setup().is_first_version()
    }

    /// The attack of a clear of 1 to 4 lines.
    #[inline]
    pub fn attack(&self, lines: u8) -> u64 {
        self.game.setup().attack(lines)
    }

    /// What a clear with this many ore cells and coins scores.
    pub fn clear_score(&self, lines: u8, ore: u8, coins: u8) -> u64 {
        self.game.setup().clear_score(lines, ore, coins)
    }
}
