//! A bot's suggestions as a player's keys.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use bottomwell_bots::{Hands, Keys, Player, Profile, View};
use bottomwell_core::{Board, Noise, Piece};
use bottomwell_document::{Error, Result, error};
use bottomwell_lab::{ExternalPlayer, PlayerFactory};
use parking_lot::Mutex;
use serde_json::{Value as Json, json};

use crate::{
    bag::Dealt,
    messages::{self, Move, Said},
    process::Process,
};

/// A command that plays. It is started once for each thread, and goes on from game to game.
pub struct Outside(Arc<Shared>);

struct Shared {
    name: String,
    command: String,
    think: Duration,
    patience: Duration,
    idle: Mutex<Vec<Process>>,
    /// Once one copy has failed, all stop.
    failure: OnceLock<Error>,
    pieces: AtomicU64,
    unplaced: AtomicU64,
    /// Why no suggestion was played, the first time that none was.
    first_cause: OnceLock<String>,
}

impl Drop for Shared {
    fn drop(&mut self) {
        // All are told at once, so that they wind up side by side.
        self.idle.lock().iter_mut().for_each(Process::dismiss);
    }
}

impl Outside {
    /// The bot is given `think` before each request for a move, and `patience` to answer it.
    pub fn new(name: &str, command: &str, think: Duration, patience: Duration) -> Self {
        Self(Arc::new(Shared {
            name: name.into(),
            command: command.into(),
            think,
            patience,
            first_cause: OnceLock::new(),
            idle: Mutex::default(),
            failure: OnceLock::new(),
            pieces: AtomicU64::new(0),
            unplaced: AtomicU64::new(0),
        }))
    }
}

impl Shared {
    fn fail(&self, what: &str) -> Error {
        self.failure.get_or_init(|| error!("the outside player `{}` {what}", self.name)).clone()
    }
}

impl PlayerFactory for Outside {
    fn new_player(&self, pace: &Profile) -> Result<Box<dyn ExternalPlayer>> {
        let shared = &self.0;
        shared.failure.get().cloned().map_or(Ok(()), Err)?;
        let idle = shared.idle.lock().pop();
        let process = idle
            .map_or_else(|| Process::start(&shared.command, shared.patience), Ok)
            .map_err(|what| shared.fail(&what))?;
        let hands = Hands::new(pace).map_err(Error::new)?;
        Ok(Box::new(Started {
            shared: shared.clone(),
            process: Some(process),
            hands,
            is_started: false,
            last: None,
            dealt: Dealt::default(),
        }))
    }

    fn is_recorded(&self) -> bool {
        true
    }

    fn identity(&self) -> String {
        format!("{:?}, thinking for {:?}", self.0.command, self.0.think)
    }

    fn warning(&self) -> Result<Option<String>> {
        let Shared { name, pieces, unplaced, first_cause, .. } = &*self.0;
        let [pieces, unplaced] = [pieces, unplaced].map(|count| count.load(Relaxed));
        let Some(cause) = first_cause.get() else { return Ok(None) };
        let what = format!("suggested nothing that could be played for {unplaced} of {pieces} pieces");
        if 2 * unplaced > pieces {
            return Err(self
                .0
                .fail(&format!("{what}, so these would not be its games; the first time, {cause}")));
        }
        Ok(Some(format!("`{name}` {what}, which were dropped where they were; the first time, {cause}")))
    }
}

struct Started {
    shared: Arc<Shared>,
    process: Option<Process>,
    hands: Hands,
    is_started: bool,
    last: Option<LastMove>,
    dealt: Dealt,
}

/// The move that was meant, and what the bot would believe once told of it.
struct LastMove {
    message: Json,
    pieces: u64,
    columns: [u32; Board::WIDTH],
    held: Option<Piece>,
    queue: Vec<Piece>,
}

impl LastMove {
    fn of(view: &View<'_>, queue: &[Piece], suggested: &Move) -> Option<Self> {
        let (at, _) = suggested.wish().ok()?;
        let (board, resolved) = view.after(at, None)?;
        let holds = at.piece != queue[0];
        // A plain bot would take a row that cracks for one that clears.
        (resolved.cracked == 0).then(|| Self {
            message: suggested.played(),
            pieces: view.stats().pieces + 1,
            columns: board.columns(),
            held: if holds { Some(queue[0]) } else { view.held() },
            queue: queue[1 + usize::from(holds && view.held().is_none())..].into(),
        })
    }

    fn has_come_true(&self, view: &View<'_>, queue: &[Piece]) -> bool {
        (self.pieces, self.columns, self.held) == (view.stats().pieces, view.board().columns(), view.held())
            && queue.starts_with(&self.queue)
    }
}

impl Started {
    /// The messages that bring the bot to the position in view. The protocol knows no rising rows, so
    /// after any it is started afresh.
    fn news(&mut self, view: &View<'_>, queue: &[Piece]) -> Vec<Json> {
        let bag = self.dealt.bag_after_queue(view);
        match self.last.take().filter(|last| last.has_come_true(view, queue)) {
            Some(last) => {
                let dealt = queue[last.queue.len()..].iter();
                let dealt = dealt.map(|piece| json!({ "type": "new_piece", "piece": piece.symbol() }));
                [last.message].into_iter().chain(dealt).collect()
            }
            None => {
                let stop = std::mem::replace(&mut self.is_started, true).then(stop);
                stop.into_iter().chain([messages::start(view, queue, &bag)]).collect()
            }
        }
    }

    fn try_play(&mut self, view: &View<'_>, noise: &mut Noise, keys: &mut Keys) -> Result<(), String> {
        let queue: Vec<_> = [view.piece().piece].into_iter().chain(view.queue()).collect();
        let news = self.news(view, &queue);
        let Some(process) = &mut self.process else { return Ok(()) };
        news.into_iter().try_for_each(|message| process.send(message))?;
        std::thread::sleep(self.shared.think);
        process.send(messages::suggest(view))?;
        let moves = process.answer("suggestion", |said| match said {
            Said::Suggestion { moves } => Some(moves),
            _ => None,
        })?;

        let read = |suggested: Json| {
            let suggested: Move = serde_json::from_value(suggested).map_err(|cause| cause.to_string())?;
            suggested.wish().map(|wish| (suggested, wish))
        };
        let all: Vec<Result<_, String>> = moves.into_iter().map(read).collect();
        let (moves, wishes): (Vec<_>, Vec<_>) =
            all.iter().flatten().map(|(suggested, wish)| (suggested, *wish)).unzip();
        let chosen = self.hands.place(view, noise, &wishes, keys);
        self.last = chosen.and_then(|index| LastMove::of(view, &queue, moves[index]));
        if chosen.is_none() {
            let first = all.first().map(|first| first.as_ref().map(|(_, (at, _))| at.piece));
            self.shared.first_cause.get_or_init(|| why_unplayed(view, first));
        }
        self.shared.pieces.fetch_add(1, Relaxed);
        self.shared.unplaced.fetch_add(chosen.is_none().into(), Relaxed);
        Ok(())
    }
}

/// Why no suggestion was played, given the piece of the first one, or what is senseless about that.
fn why_unplayed(view: &View<'_>, first: Option<Result<Piece, &String>>) -> String {
    let board = &view.rules().board;
    match first {
        None if board.next_queue == 0 => {
            "it had no move; many bots need a queue, and `board.next_queue` is 0".into()
        }
        None => "it had no move; it may take the game for lost, or need more --think-ms".into(),
        Some(Err(why)) => format!("its move made no sense: {why}"),
        Some(Ok(piece)) if piece != view.piece().piece && !board.hold => {
            "it wanted to hold, but `board.hold` is false, and the protocol cannot tell it so".into()
        }
        Some(Ok(_)) => "its move was not a place where the piece in play could come to rest in time".into(),
    }
}

fn stop() -> Json {
    json!({ "type": "stop" })
}

impl Player for Started {
    fn play(&mut self, view: &View<'_>, noise: &mut Noise, keys: &mut Keys) {
        if let Err(what) = self.try_play(view, noise, keys) {
            self.shared.fail(&what);
            self.process = None;
        }
    }
}

impl ExternalPlayer for Started {
    fn failure(&mut self) -> Option<Error> {
        self.shared.failure.get().cloned()
    }
}

impl Drop for Started {
    fn drop(&mut self) {
        if let Some(mut process) = self.process.take()
            && (!self.is_started || process.send(stop()).is_ok())
        {
            self.shared.idle.lock().push(process);
        }
    }
}
