//! `bottomwell replay stats`.

use std::path::PathBuf;

use bottomwell_document::{PathText, Result};
use bottomwell_lab::{Job, PeoplesCareers, RecordedCareer, RecordedGame, RecordedTables};
use bottomwell_people::{Habits, Inbox, Playtest, ReferencePlayer, SentCareer, Yardstick};
use bottomwell_replay::Replay;
use bottomwell_report::{REPORT_FILE, playtest_html, playtest_text};
use bottomwell_results::{
    Columns, Csv, Manifest, Row,
    playtest::{PlayerHabits, PlaytestOutcome},
    rows::{Encounter, Game},
};
use clap::Args;

use crate::built_in;
use crate::cli::{
    command_line::CommandLine, console::Console, exit::Exit, gate::Gate, output::open_page, wildcards,
};

const HABITS_FILE: &str = "habits.csv";

#[derive(Args)]
#[command(after_help = "Examples:\n  bottomwell replay stats inbox --out stats --open")]
pub(crate) struct Stats {
    /// Replays, careers and zip files of them, or folders to search for those
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The folder for the tables and the report. It replaces an earlier result there
    #[arg(long, value_name = "DIR", default_value = "stats")]
    out: PathBuf,
    /// Open the report in a browser
    #[arg(long)]
    open: bool,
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

impl OfPlayer<'_> {
    fn for_report(&self) -> PlayerHabits {
        PlayerHabits {
            player: self.player.clone(),
            games: self.habits.games,
            pieces: self.habits.pieces,
            habits: self.habits.figures().into(),
            nearest: self.nearest.map(|known| (known.name.clone(), known.habits.figures().into())),
        }
    }
}

impl Stats {
    pub(in crate::cli) fn run(mut self, console: &Console) -> Result<Exit> {
        wildcards::expand(&mut self.paths);
        let inbox = Inbox::find(&self.paths)?;
        let always = [Game::FILE, Encounter::FILE, HABITS_FILE, REPORT_FILE, Manifest::FILE];
        let names: Vec<_> = always.into_iter().chain(PeoplesCareers::FILES).map(String::from).collect();
        let mut draft = Gate::reading(&inbox.files).folder(&self.out, &names, |_| false)?;

        let built_in = built_in::stack().resolve()?;
        let yardstick = Yardstick::of(&built_in)?;
        let keep = |replay: Replay| (RecordedGame::of(&replay), yardstick.observe(&replay));
        let playtest = Playtest::read(&inbox, keep)?;
        console.tell_of(&playtest)?;
        let careers: Vec<_> = playtest
            .careers()
            .map(|(player, SentCareer { file, career, remarks })| RecordedCareer {
                player,
                file,
                remarks,
                career,
            })
            .collect();
        let PeoplesCareers { designs, pauses, tables: of_careers } = PeoplesCareers::of(&careers, &built_in)?;

        let mut tables = RecordedTables::headers();
        let mut players = Vec::new();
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
        let outcome = PlaytestOutcome {
            command: CommandLine::own().0,
            players: players.iter().map(OfPlayer::for_report).collect(),
            designs,
            pauses,
            left_out: playtest.left_out,
            notes: playtest.notes,
        };

        let of_games =
            [(Game::FILE, tables.games), (Encounter::FILE, tables.walls), (HABITS_FILE, Csv::of(&players))];
        for (name, table) in of_games.into_iter().chain(PeoplesCareers::FILES.into_iter().zip(of_careers)) {
            draft.write(name, table.bytes())?;
        }
        draft.write(REPORT_FILE, playtest_html(&outcome)?.as_bytes())?;
        let sources = self.paths.iter().map(|path| path.as_text()).collect();
        let title = "Recorded games".into();
        let command = outcome.command.clone();
        draft.commit(&Job::signed(Manifest { title, command, sources, ..Manifest::default() }))?;

        console.print(playtest_text(&outcome))?;
        let report = self.out.join(REPORT_FILE);
        console.note(format_args!(
            "tables are in {}, and the report is {}",
            self.out.as_text(),
            report.as_text()
        ));
        if self.open { open_page(&report) } else { Ok(()) }.map(|()| Exit::Success)
    }
}
