//! The board timeline: a run as stable text.

use std::{
    collections::BTreeSet,
    fmt,
    ops::{Bound, RangeBounds},
};

use bottomwell_core::{Event, Game, Listener};
use bottomwell_document::{printable, unknown};

use crate::{Error, Outcome, Replay, VerifyError, draw};

/// Which locks a timeline shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Only {
    /// Those that clear lines.
    Clears,
    /// Those at which something happens to a wall.
    Walls,
}

/// The events for which a lock is shown.
#[derive(Clone, Copy, Debug)]
enum Wanted {
    Kind(Only),
    Named(&'static str),
}

impl Wanted {
    fn takes(self, event: &Event) -> bool {
        match self {
            Self::Kind(Only::Clears) => matches!(event, Event::Cleared { .. }),
            Self::Kind(Only::Walls) => event.wall().is_some(),
            Self::Named(name) => event.name() == name,
        }
    }
}

/// For each lock of a run: the piece, the board, the events and the HUD.
///
/// Running totals stand only at the end, so that a changed rule shows as a small diff. If the replay does not play as it
/// was recorded, the first line says so.
#[derive(Clone, Debug)]
pub struct Timeline<'a> {
    replay: &'a Replay,
    every: u64,
    only: Option<Wanted>,
    locks: (Bound<u64>, Bound<u64>),
    color: bool,
}

impl Replay {
    /// The timeline of every lock, in plain text. Print it, or give it to `insta::assert_snapshot!`.
    pub fn timeline(&self) -> Timeline<'_> {
        Timeline {
            replay: self,
            every: 1,
            only: None,
            locks: (Bound::Unbounded, Bound::Unbounded),
            color: false,
        }
    }
}

impl Timeline<'_> {
    /// Shows only every `n`-th of the locks that would be shown.
    #[must_use]
    pub fn every(self, n: u64) -> Self {
        Self { every: n.max(1), ..self }
    }

    /// Shows only one kind of lock.
    #[must_use]
    pub fn only(self, only: Only) -> Self {
        Self { only: Some(Wanted::Kind(only)), ..self }
    }

    /// Shows only the locks that have an event of this [name](Event::name), such as `wall_healed`. It also takes
    /// `clears` and `walls`, for those of [`Only`].
    pub fn only_named(self, name: &str) -> Result<Self, Error> {
        let kinds = [("clears", Wanted::Kind(Only::Clears)), ("walls", Wanted::Kind(Only::Walls))];
        let all = || kinds.into_iter().chain(Event::NAMES.iter().map(|&name| (name, Wanted::Named(name))));
        match all().find(|(known, _)| *known == name) {
            Some((_, wanted)) => Ok(Self { only: Some(wanted), ..self }),
            None => Err(Error(unknown("event", name, all().map(|(known, _)| known)))),
        }
    }

    /// Shows only a range of locks, numbered from 1.
    #[must_use]
    pub fn locks(self, range: impl RangeBounds<u64>) -> Self {
        Self { locks: (range.start_bound().cloned(), range.end_bound().cloned()), ..self }
    }

    /// Whether to colour the cells with terminal codes.
    #[must_use]
    pub fn color(self, color: bool) -> Self {
        Self { color, ..self }
    }

    /// The numbers of the locks that it shows.
    pub fn shown_locks(&self) -> BTreeSet<u64> {
        let mut played = BTreeSet::new();
        let mut wanted = BTreeSet::new();
        for found in self.replay.events().filter(|found| self.locks.contains(&found.lock)) {
            if matches!(found.event, Event::Locked { .. }) {
                played.insert(found.lock);
            }
            if self.only.is_none_or(|only| only.takes(&found.event)) {
                wanted.insert(found.lock);
            }
        }
        let is_due = |(nth, _): &(u64, u64)| nth.is_multiple_of(self.every);
        (1..).zip(&played & &wanted).filter(is_due).map(|(_, lock)| lock).collect()
    }
}

struct Printer<'a, 'f> {
    timeline: &'a Timeline<'a>,
    out: &'a mut fmt::Formatter<'f>,
    events: Vec<Event>,
    shown: BTreeSet<u64>,
    status: fmt::Result,
}

impl Listener for Printer<'_, '_> {
    fn event(&mut self, _: u64, event: Event) {
        match event {
            Event::Pressed { .. } | Event::Moved { .. } | Event::Spawned { .. } => {}
            // The floor is laid before any lock, and belongs to none.
            Event::RowInserted { .. } if self.events.is_empty() => {}
            _ => self.events.push(event),
        }
    }

    fn settled(&mut self, game: &Game) {
        if self.status.is_ok() && self.shown.contains(&game.stats().pieces) {
            self.status = self.print(game);
        }
        self.events.clear();
    }
}

impl Printer<'_, '_> {
    fn print(&mut self, game: &Game) -> fmt::Result {
        for event in &self.events {
            if let Event::Locked { at, .. } = event {
                let (x, y) = at.corner();
                writeln!(
                    self.out,
                    "\nlock {} at {} ms: {} at column {x}, row {y}",
                    game.stats().pieces,
                    game.now(),
                    at.piece
                )?;
            }
        }
        self.print_state(game)
    }

    /// The state that a replay begins from.
    fn print_start(&mut self, game: &Game) -> fmt::Result {
        let after =
            Some(game.stats().pieces).filter(|&lock| lock > 0).map(|lock| format!(" after lock {lock},"));
        let pieces = [
            game.piece().map(|at| format!("{} in play", at.piece)),
            game.queue().next().filter(|_| game.piece().is_none()).map(|piece| format!("{piece} next")),
            game.held().map(|piece| format!("{piece} held")),
        ];
        let pieces: String = pieces.into_iter().flatten().map(|words| format!(", {words}")).collect();
        writeln!(self.out, "\nstart{} at {} ms{pieces}", after.unwrap_or_default(), game.now())?;
        self.print_state(game)
    }

    /// The board, what has happened since the last lock, and the HUD.
    fn print_state(&mut self, game: &Game) -> fmt::Result {
        for row in draw::stack(game.board()) {
            writeln!(self.out, "  |{}|", if self.timeline.color { draw::colored(&row) } else { row })?;
        }
        for text in self.events.iter().filter_map(|event| draw::describe(event, game.setup().rules())) {
            writeln!(self.out, "  - {}", printable(&text))?;
        }
        game.hud().lines().iter().try_for_each(|line| writeln!(self.out, "  > {}", printable(&line.text)))
    }
}

impl fmt::Display for Timeline<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(flaw) = self.replay.flaw() {
            return write!(f, "THERE IS NO TIMELINE OF THIS REPLAY: {}", printable(flaw));
        }
        if let Err(VerifyError::Diverged(found)) = self.replay.verify() {
            writeln!(f, "THIS IS NOT THE GAME THAT WAS RECORDED: the replay diverges {}", found.place())?;
        }
        let setup = self.replay.setup();
        writeln!(f, "seed {}, {} rows, {} of floor", setup.seed(), setup.height(), setup.floor())?;
        setup.active_effects().try_for_each(|effect| writeln!(f, "effect: {effect}"))?;
        let mut printer =
            Printer { timeline: self, out: f, events: Vec::new(), shown: self.shown_locks(), status: Ok(()) };
        if let Some(start) = self.replay.start() {
            printer.print_start(start)?;
        }
        let Outcome { end, duration_ms, pieces, lines, score, depth, ore, coins, money, .. } =
            Outcome::of(&self.replay.play(&mut printer));
        printer.status?;
        write!(f, "\n{end} at {duration_ms} ms: pieces {pieces}, lines {lines}, score {score}, ")?;
        write!(f, "depth {depth}, ore {ore}, coins {coins}, money {money}")
    }
}
