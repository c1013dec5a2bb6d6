//! `bottomwell replay stats`.

use std::path::PathBuf;

use bottomwell_document::Result;
use bottomwell_lab::{Job, RecordedGame, RecordedTables};
use bottomwell_playtest::{Habits, Playtest, ReferencePlayer, Yardstick, replay_files};
use bottomwell_replay::Replay;
use bottomwell_report::{plain, text_table};
use bottomwell_results::{
    Columns, Csv, Manifest, Row,
    rows::{Encounter, Game},
};
use clap::Args;

use crate::built_in;
use crate::cli::{command_line::CommandLine, console::Console, exit::Exit, gate::Gate};

const HABITS_FILE: &str = "habits.csv";
/// The habits that the terminal has room for, with their headings.
const SHOWN: [(&str, &str); 6] = [
    ("pps", "pps"),
    ("gap_spread", "gap spread"),
    ("holds_per_piece", "holds"),
    ("agreement", "agreement"),
    ("seal_rate", "seals"),
    ("tuck_rate", "tucks"),
];

#[derive(Args)]
#[command(after_help = "Examples:\n  bottomwell replay stats playtest --out stats")]
pub(crate) struct Stats {
    /// Replays and careers, or folders to search for them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The folder for games.csv, walls.csv and habits.csv. It replaces an earlier result there
    #[arg(long, value_name = "DIR", default_value = "stats")]
    out: PathBuf,
}

/// A row of `habits.csv`.
#[derive(Clone, Default)]
struct OfPlayer<'a> {
    player: String,
    habits: Habits,
    nearest: Option<&'a ReferencePlayer>,
}

impl Row for OfPlayer<'_> {
    fn columns(&mut self, columns: &mut Columns<'_>) {
        columns.text("player", &mut self.player);
        columns.whole("games", &mut self.habits.games);
        columns.whole("pieces", &mut self.habits.pieces);
        for (name, mut value) in self.habits.figures() {
            columns.number(name, &mut value);
        }
        columns.text("nearest", &mut self.nearest.map(|known| known.name.clone()).unwrap_or_default());
    }
}

impl Stats {
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        let files = replay_files(&self.paths)?;
        let names = [Game::FILE, Encounter::FILE, HABITS_FILE, Manifest::FILE].map(String::from);
        let mut draft = Gate::reading(&files).folder(&self.out, &names, |_| false)?;

        let yardstick = Yardstick::of(&built_in::stack().resolve()?)?;
        let keep = |replay: Replay| (RecordedGame::of(&replay), yardstick.observe(&replay));
        let mut tables = RecordedTables::headers();
        let mut players = Vec::new();
        let playtest = Playtest::read(&files, keep)?;
        console.tell_of(&playtest)?;
        for (player, games) in playtest.games {
            let mut observed = Vec::new();
            for recorded in games {
                let (place, (game, seen)) = (recorded.place(), recorded.kept);
                tables.add(&player, &place, game);
                observed.push(seen);
            }
            let habits = Habits::of(&observed);
            players.push(OfPlayer { player, habits, nearest: yardstick.nearest(&habits) });
        }

        let mut habits = Csv::header(OfPlayer::default());
        for player in &mut players {
            habits.row(player);
        }
        for (name, table) in
            [(Game::FILE, &tables.games), (Encounter::FILE, &tables.walls), (HABITS_FILE, &habits)]
        {
            draft.write(name, table.bytes())?;
        }
        let sources = self.paths.iter().map(|path| path.display().to_string()).collect();
        let title = "Recorded games".into();
        let command = CommandLine::own().0;
        draft.commit(&Job::signed(Manifest { title, command, sources, ..Manifest::default() }))?;

        console.print(summary(&players))?;
        console.note(format_args!("tables are in {}", self.out.display()));
        Ok(Exit::Success)
    }
}

/// Each player over the built-in one that is nearest.
fn summary(players: &[OfPlayer<'_>]) -> String {
    let row = |name: String, counts: [String; 2], habits: &Habits| {
        let figures = habits.figures();
        let cell = |(wanted, _): (&str, &str)| {
            let found = figures.iter().find(|(name, value)| *name == wanted && value.is_finite());
            found.map_or("-".into(), |(_, value)| format!("{value:.3}"))
        };
        [name].into_iter().chain(counts).chain(SHOWN.map(cell)).collect()
    };
    let mut rows = Vec::new();
    for OfPlayer { player, habits, nearest } in players {
        rows.push(row(
            player.clone(),
            [habits.games, habits.pieces].map(|count| plain(count as f64)),
            habits,
        ));
        rows.extend(nearest.map(|it| row(format!("  nearest: {}", it.name), Default::default(), &it.habits)));
    }
    let header: Vec<_> =
        ["player", "games", "pieces"].into_iter().chain(SHOWN.map(|(_, heading)| heading)).collect();
    text_table(&header, &rows)
        + "The nearest built-in player is a model; its habits are those on the default rules.\n"
}
