//! A bot's suggestions as a player's keys.

use std::{
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use bottomwell_bots::{Hands, Keys, Player, Profile, View};
use bottomwell_core::{Board, Noise, Piece};
use bottomwell_document::{Error, Result};
use bottomwell_lab::{ExternalPlayer, PlayerFactory};
use serde_json::{Value as Json, json};

use crate::{
    messages::{self, Move, Said},
    process::{Process, locked},
};

/// A command that plays. It is started once for each thread, and goes on from game to game.
pub struct Outside(Arc<Shared>);

struct Shared {
    name: String,
    command: String,
    think: Duration,
    idle: Mutex<Vec<Process>>,
    /// Once one copy has failed, all stop.
    failure: OnceLock<Error>,
    pieces: AtomicU64,
    unplaced: AtomicU64,
}

impl Outside {
    /// The bot is given `think` before each request for a move.
    pub fn new(name: &str, command: &str, think: Duration) -> Self {
        Self(Arc::new(Shared {
            name: name.into(),
            command: command.into(),
            think,
            idle: Mutex::default(),
            failure: OnceLock::new(),
            pieces: AtomicU64::new(0),
            unplaced: AtomicU64::new(0),
        }))
    }
}

impl Shared {
    fn fail(&self, what: &str) -> Error {
        self.failure.get_or_init(|| Error::new(format!("the outside player `{}` {what}", self.name))).clone()
    }
}

impl PlayerFactory for Outside {
    fn new_player(&self, pace: &Profile) -> Result<Box<dyn ExternalPlayer>> {
        let shared = &self.0;
        shared.failure.get().cloned().map_or(Ok(()), Err)?;
        let idle = locked(&shared.idle).pop();
        let process =
            idle.map_or_else(|| Process::start(&shared.command), Ok).map_err(|what| shared.fail(&what))?;
        let hands = Hands::new(pace).map_err(|problem| Error::new(problem.to_string()))?;
        Ok(Box::new(Started {
            shared: shared.clone(),
            process: Some(process),
            hands,
            is_started: false,
            last: None,
        }))
    }

    fn is_recorded(&self) -> bool {
        true
    }

    fn remark(&self) -> Option<String> {
        let Shared { name, pieces, unplaced, .. } = &*self.0;
        let [pieces, unplaced] = [pieces, unplaced].map(|count| count.load(Relaxed));
        (unplaced > 0).then(|| {
            format!(
                "`{name}` suggested nothing that could be reached for {unplaced} of {pieces} pieces, which were \
                 dropped where they were; a bot that thinks in the background needs --think-ms"
            )
        })
    }
}

struct Started {
    shared: Arc<Shared>,
    process: Option<Process>,
    hands: Hands,
    is_started: bool,
    last: Option<LastMove>,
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
        match self.last.take().filter(|last| last.has_come_true(view, queue)) {
            Some(last) => {
                let dealt = queue[last.queue.len()..].iter();
                let dealt = dealt.map(|piece| json!({ "type": "new_piece", "piece": piece.symbol() }));
                [last.message].into_iter().chain(dealt).collect()
            }
            None => {
                let stop = std::mem::replace(&mut self.is_started, true).then(stop);
                stop.into_iter().chain([messages::start(view, queue)]).collect()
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

        let wishes: Result<Vec<_>, _> = moves.iter().map(Move::wish).collect();
        let wishes = wishes.map_err(|why| format!("suggested a move that makes no sense: {why}"))?;
        let chosen = self.hands.place(view, noise, &wishes, keys);
        self.last = chosen.and_then(|index| LastMove::of(view, &queue, &moves[index]));
        self.shared.pieces.fetch_add(1, Relaxed);
        self.shared.unplaced.fetch_add(chosen.is_none().into(), Relaxed);
        Ok(())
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
            locked(&self.shared.idle).push(process);
        }
    }
}
