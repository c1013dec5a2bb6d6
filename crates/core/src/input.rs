//! What a player can press, and how a run can end.

use core::{fmt, str::FromStr};

use alloc::{format, vec::Vec};
use serde::{Deserialize, Serialize};

use crate::{Invalid, Tool, Turn};

/// One key press. Key repeat is the front end's business.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Input {
    /// One column left.
    Left,
    /// One column right.
    Right,
    /// A quarter turn clockwise.
    Cw,
    /// A quarter turn anticlockwise.
    Ccw,
    /// A half turn.
    Flip,
    /// One row down.
    SoftDrop,
    /// Down as far as fits, and lock.
    HardDrop,
    /// Swap with the hold slot.
    Hold,
    /// Arm the piece with the drill, or disarm it.
    Drill,
    /// Arm the piece with the bomb, or disarm it.
    Bomb,
}

impl Input {
    /// Every input.
    pub const ALL: &'static [Input] = {
        use Input::*;
        &[Left, Right, Cw, Ccw, Flip, SoftDrop, HardDrop, Hold, Drill, Bomb]
    };

    /// Its name in a replay.
    pub const fn name(self) -> &'static str {
        ["left", "right", "cw", "ccw", "flip", "soft_drop", "hard_drop", "hold", "drill", "bomb"]
            [self as usize]
    }

    /// The tool that it arms, if it is such a key.
    pub const fn tool(self) -> Option<Tool> {
        match self {
            Self::Drill => Some(Tool::Drill),
            Self::Bomb => Some(Tool::Bomb),
            _ => None,
        }
    }

    /// The turn that it asks for, if it is one.
    pub const fn turn(self) -> Option<Turn> {
        match self {
            Self::Cw => Some(Turn::Clockwise),
            Self::Ccw => Some(Turn::Anticlockwise),
            Self::Flip => Some(Turn::Half),
            _ => None,
        }
    }
}

impl From<Tool> for Input {
    fn from(tool: Tool) -> Self {
        match tool {
            Tool::Drill => Self::Drill,
            Tool::Bomb => Self::Bomb,
        }
    }
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum End {
    /// The round's clock ran out.
    TimeUp,
    /// The last piece that the rules allow has locked.
    PieceLimit,
    /// A piece did not fit where it spawns.
    BlockOut,
    /// A piece locked with a cell above the board.
    LockOut,
    /// The caller ended it.
    Stopped,
    /// An explosion found no room for its rubble.
    Buried,
}

impl End {
    /// Every way to end.
    pub const ALL: &'static [End] =
        &[End::TimeUp, End::PieceLimit, End::BlockOut, End::LockOut, End::Stopped, End::Buried];

    /// Its name in replays and tables.
    pub const fn name(self) -> &'static str {
        ["time_up", "piece_limit", "block_out", "lock_out", "stopped", "buried"][self as usize]
    }

    /// Whether the stack reached the top.
    pub const fn is_top_out(self) -> bool {
        matches!(self, Self::BlockOut | Self::LockOut | Self::Buried)
    }
}

macro_rules! named {
    ($($name:ty),*) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        impl FromStr for $name {
            type Err = Invalid;

            fn from_str(text: &str) -> Result<Self, Invalid> {
                Self::ALL.iter().copied().find(|it| it.name() == text).ok_or_else(|| {
                    let names: Vec<_> = Self::ALL.iter().map(|it| it.name()).collect();
                    Invalid::new("", format!("{text:?} is not one of {}", names.join(", ")))
                })
            }
        }
    )*};
}

named!(Input, End);
