//! How a piece was played: when it appeared, its keys, and where it locked.

use std::fmt;

use bottomwell_core::{Event, Input, Orientation, Placement};

/// Of more keys than this, only the latest are printed.
const MAX_KEYS_SHOWN: usize = 30;

/// One key of a [`Move`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Press {
    /// When it was pressed.
    pub time_ms: u64,
    /// Which it is.
    pub input: Input,
    /// Whether it did anything.
    pub worked: bool,
}

/// What was played from one lock to the next.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// When a piece appeared. None if the run ended first, or if the piece was in play at the replay's start.
    pub spawned_ms: Option<u64>,
    /// The keys.
    pub keys: Vec<Press>,
    /// Where a piece locked. None if the run ended first.
    pub landed: Option<Placement>,
}

impl Move {
    #[inline]
    pub(crate) fn hear(&mut self, at: u64, event: Event) {
        match event {
            Event::Spawned { .. } => self.spawned_ms = self.spawned_ms.or(Some(at)),
            Event::Pressed { input, .. } => self.keys.push(Press { time_ms: at, input, worked: false }),
            Event::Moved { by: Some(_), .. } | Event::Held { .. } | Event::Armed { .. } => {
                if let Some(latest) = self.keys.last_mut() {
                    latest.worked = true;
                }
            }
            Event::Locked { at, .. } => self.landed = Some(at),
            _ => {}
        }
    }

    /// Readies it for the next piece.
    pub(crate) fn clear(&mut self) {
        self.keys.clear();
        (self.spawned_ms, self.landed) = (None, None);
    }

    /// The leftmost column and the lowest row of the piece that locked, as a timeline gives them.
    pub fn corner(&self) -> Option<(i8, i8)> {
        self.landed.map(Placement::corner)
    }
}

/// One line: `appeared at 180 ms; left at 310, hard_drop at 395; J locked at column 2, row 3`.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(at) = self.spawned_ms {
            write!(f, "appeared at {at} ms; ")?;
        }
        let hidden = self.keys.len().saturating_sub(MAX_KEYS_SHOWN);
        let key = |Press { time_ms, input, worked }: &Press| {
            format!("{input} at {time_ms}{}", if *worked { "" } else { " (did nothing)" })
        };
        let earlier = (hidden > 0).then(|| format!("{hidden} earlier keys"));
        let keys: Vec<_> = earlier.into_iter().chain(self.keys[hidden..].iter().map(key)).collect();
        write!(f, "{}; ", if keys.is_empty() { "no keys".into() } else { keys.join(", ") })?;
        let Some(at) = self.landed else { return f.write_str("no lock") };
        let turned = match at.orientation {
            Orientation::Spawn => "",
            Orientation::Right => ", turned clockwise",
            Orientation::Reverse => ", upside down",
            Orientation::Left => ", turned anticlockwise",
        };
        let (x, y) = at.corner();
        write!(f, "{} locked at column {x}, row {y}{turned}", at.piece)
    }
}
