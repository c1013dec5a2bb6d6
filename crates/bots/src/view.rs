//! What a player may know.

use bottomwell_core::{
    Board, Game, Hud, Modifiers, Piece, Placement, Rules, Ruleset, Stats, Wall, WallState,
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
    pub(crate) fn ruleset(&self) -> &'a Ruleset {
        self.game.setup().rules()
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
