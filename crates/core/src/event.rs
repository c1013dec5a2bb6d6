//! What a run tells those who listen.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantNames};

use crate::{Attack, Board, Cell, EarthRow, End, Game, Input, Penalty, Piece, Placement, Reward, Tool};

/// Something that happened in a run. A `wall` is an index into [`Rules::walls`](crate::Rules::walls),
/// and a `biome` into [`Rules::biomes`](crate::Rules::biomes).
///
/// # Order
///
/// A key gives `Pressed`, and then whatever it does. The events of one lock all have its time, and come
/// in this order, as far as they happen:
///
/// 1. `Locked`, `ToolUsed`;
/// 2. what befalls single rows: a bomb's `Mined`; `Cracked`; then `Mined`, `Burnt`, `Exploded` and `Vented`
///    from the top down;
/// 3. `Blasted`, `Cleared`;
/// 4. at a wall: `WallAttacked`, `WallHealed`, `CarryLost`, `WallTimedOut` (with `DepthChanged` after a
///    rollback), `WallBroken`. Elsewhere: `DepthChanged` and `RowInserted` for each row revealed, and
///    `WallActivated`;
/// 5. `RowInserted` for each row of rubble;
/// 6. [`Listener::settled`], and then `Ended` or, at once or after the pause of a clear, `Spawned`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// A key was pressed, whether or not it will do anything.
    #[non_exhaustive]
    Pressed {
        /// Which.
        input: Input,
    },
    /// A piece came into play.
    #[non_exhaustive]
    Spawned {
        /// Where.
        at: Placement,
    },
    /// The piece in play moved or turned.
    #[non_exhaustive]
    Moved {
        /// Where it is now.
        to: Placement,
        /// The input that moved it; none for gravity.
        by: Option<Input>,
        /// Where it was.
        from: Placement,
        /// Whether a turn had to shift it to make it fit.
        kicked: bool,
    },
    /// The piece in play went to the hold slot.
    #[non_exhaustive]
    Held {
        /// Which.
        piece: Piece,
    },
    /// A piece locked.
    #[non_exhaustive]
    Locked {
        /// Where.
        at: Placement,
    },
    /// Full rows were removed.
    #[non_exhaustive]
    Cleared {
        /// Bit `y` is set for each row `y` that was removed.
        rows: u32,
        /// How many.
        lines: u8,
        /// How many of them were ground.
        ground_lines: u8,
        /// The ore cells mined from them.
        ore: u8,
        /// The coins mined from them.
        coins: u8,
        /// What the clear scored.
        score: u64,
        /// The cells that those rows had, from the lowest row up. The rows past `lines` are empty.
        cells: [[Cell; Board::WIDTH]; 4],
    },
    /// The depth grew by one, or fell in a rollback.
    #[non_exhaustive]
    DepthChanged {
        /// The new depth.
        depth: u64,
    },
    /// A row was inserted under the stack.
    #[non_exhaustive]
    RowInserted {
        /// The row.
        row: EarthRow,
        /// Its number in the earth; none for rubble.
        index: Option<u64>,
    },
    /// A wall locked the depth.
    #[non_exhaustive]
    WallActivated {
        /// Which.
        wall: usize,
    },
    /// A clear attacked the active wall.
    #[non_exhaustive]
    WallAttacked {
        /// Which.
        wall: usize,
        /// The attack and what it did.
        attack: Attack,
    },
    /// A regen wall got HP back.
    #[non_exhaustive]
    WallHealed {
        /// Which.
        wall: usize,
        /// How much.
        hp: u64,
    },
    /// A timed wall's timer ran out.
    #[non_exhaustive]
    WallTimedOut {
        /// Which.
        wall: usize,
        /// What that did.
        penalty: Penalty,
    },
    /// The carry at a combo wall expired.
    #[non_exhaustive]
    CarryLost {
        /// Which.
        wall: usize,
        /// How much.
        carry: u64,
    },
    /// A wall broke and its reward was granted.
    #[non_exhaustive]
    WallBroken {
        /// Which.
        wall: usize,
        /// What it paid.
        #[serde(default)]
        reward: Granted,
    },
    /// The run is over.
    #[non_exhaustive]
    Ended {
        /// Why.
        end: End,
    },
    /// The piece in play was armed or disarmed.
    #[non_exhaustive]
    Armed {
        /// What it is armed with now.
        tool: Option<Tool>,
    },
    /// The piece that has just locked was armed.
    #[non_exhaustive]
    ToolUsed {
        /// With what.
        tool: Tool,
        /// What it cost; 0 if there was a charge.
        paid: u64,
    },
    /// A bomb went off.
    #[non_exhaustive]
    Blasted {
        /// The piece cells that it emptied.
        cells: u8,
        /// The hazards that it turned to stone.
        defused: u8,
        /// The ore cells.
        ore: u8,
        /// The coins.
        coins: u8,
        /// What those scored.
        score: u64,
    },
    /// Ore or coins came out of a biome. The `Cleared` or `Blasted` that follows counts them too.
    #[non_exhaustive]
    Mined {
        /// Which.
        biome: usize,
        /// The ore cells.
        ore: u8,
        /// The coins.
        coins: u8,
    },
    /// A full row held rock, and cracked instead of clearing.
    #[non_exhaustive]
    Cracked {
        /// Which, before any row was removed.
        row: u8,
        /// Its biome.
        biome: Option<usize>,
    },
    /// A cleared row held lava, which burnt its ore and coins.
    #[non_exhaustive]
    Burnt {
        /// Which, before any row was removed.
        row: u8,
        /// Its biome.
        biome: Option<usize>,
        /// The ore cells.
        ore: u8,
        /// The coins.
        coins: u8,
    },
    /// A small clear set off a row's gas. Its rubble comes after the other rows.
    #[non_exhaustive]
    Exploded {
        /// Which, before any row was removed.
        row: u8,
        /// Its biome.
        biome: Option<usize>,
    },
    /// A large clear let a row's gas out safely.
    #[non_exhaustive]
    Vented {
        /// Which, before any row was removed.
        row: u8,
        /// Its biome.
        biome: Option<usize>,
    },
}

/// A wall's [`Reward`], in a form that an event can copy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Granted {
    /// Added to the score.
    pub score: u64,
    /// Added to the payout.
    pub money: u64,
    /// Ore that pays money but no score.
    pub ore: u64,
    /// Coins that pay money but no score.
    pub coins: u64,
    /// Whether it gives effects for the next run too. They are the wall's [`Reward::buff`].
    pub has_buff: bool,
}

impl From<&Reward> for Granted {
    fn from(&Reward { score, money, ore, coins, ref buff }: &Reward) -> Self {
        Self { score, money, ore, coins, has_buff: !buff.is_empty() }
    }
}

impl Event {
    /// The [name](Event::name) of every kind of event.
    pub const NAMES: &'static [&'static str] = Self::VARIANTS;

    /// The name of its kind, such as `wall_healed`, which is also its `type` for serde.
    pub fn name(&self) -> &'static str {
        self.into()
    }

    /// The wall that it is about, if any.
    pub fn wall(&self) -> Option<usize> {
        match *self {
            Self::WallActivated { wall }
            | Self::WallAttacked { wall, .. }
            | Self::WallHealed { wall, .. }
            | Self::WallTimedOut { wall, .. }
            | Self::CarryLost { wall, .. }
            | Self::WallBroken { wall, .. } => Some(wall),
            _ => None,
        }
    }
}

/// Hears a run. It is a type parameter of the game's methods, so what it ignores costs nothing.
///
/// `()` ignores everything, a `Vec<Event>` collects, an [`EventLog`] keeps the times too, and a pair feeds
/// both of its halves.
pub trait Listener {
    /// Whether it must hear all that befalls a piece before it locks: each key, move, hold and arming. For one that says
    /// no, a bot's game is quicker, and some of those events and calls of [`before`](Self::before) are left out.
    #[inline]
    fn hears_keys(&self) -> bool {
        true
    }

    /// The game is about to be given a key or more time, or to be stopped. A listener that joins a game midway
    /// learns here how it stands.
    #[inline]
    fn before(&mut self, game: &Game) {
        let _ = game;
    }

    /// Something happened at time `at`.
    #[inline]
    fn event(&mut self, at: u64, event: Event) {
        let _ = (at, event);
    }

    /// A lock has had all its effects, and the next piece has not yet spawned.
    #[inline]
    fn settled(&mut self, game: &Game) {
        let _ = game;
    }
}

impl Listener for () {
    #[inline]
    fn hears_keys(&self) -> bool {
        false
    }
}

impl Listener for Vec<Event> {
    fn event(&mut self, _: u64, event: Event) {
        self.push(event);
    }
}

/// Collects events, each with its time.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EventLog(pub Vec<(u64, Event)>);

impl Listener for EventLog {
    fn event(&mut self, at: u64, event: Event) {
        self.0.push((at, event));
    }
}

impl<L: Listener + ?Sized> Listener for &mut L {
    #[inline]
    fn hears_keys(&self) -> bool {
        (**self).hears_keys()
    }

    #[inline]
    fn before(&mut self, game: &Game) {
        (**self).before(game);
    }

    #[inline]
    fn event(&mut self, at: u64, event: Event) {
        (**self).event(at, event);
    }

    #[inline]
    fn settled(&mut self, game: &Game) {
        (**self).settled(game);
    }
}

impl<A: Listener, B: Listener> Listener for (A, B) {
    #[inline]
    fn hears_keys(&self) -> bool {
        self.0.hears_keys() || self.1.hears_keys()
    }

    #[inline]
    fn before(&mut self, game: &Game) {
        self.0.before(game);
        self.1.before(game);
    }

    #[inline]
    fn event(&mut self, at: u64, event: Event) {
        self.0.event(at, event);
        self.1.event(at, event);
    }

    #[inline]
    fn settled(&mut self, game: &Game) {
        self.0.settled(game);
        self.1.settled(game);
    }
}
