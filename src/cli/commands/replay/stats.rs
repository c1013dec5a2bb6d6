//! `bottomwell replay stats`.

use std::path::PathBuf;

use bottomwell_document::Result;
use bottomwell_lab::{Job, Recordings};
use bottomwell_people::{Inbox, Wanted};
use bottomwell_results::{
    Outcome,
    rows::{Encounter, Game},
};
use clap::Args;

use crate::{
    built_in,
    cli::{console::Console, exit::Exit, gate::Gate, output::OutputFlags, wildcards},
};

#[derive(Args)]
#[command(after_help = "Examples:\n  bottomwell replay stats inbox --out stats --open")]
pub(crate) struct Stats {
    /// Replays, careers and zip files of them, or folders to search for those
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The folder for the tables and the report. It replaces an earlier result there
    #[arg(long, value_name = "DIR", default_value = "stats")]
    out: PathBuf,
    /// A folder of balance files, or one file of changes, whose `crowd` the careers are set beside. It plays each career's own rules and skills [default: the nearest balance/]
    #[arg(long, value_name = "PATH")]
    balance: Vec<PathBuf>,
    /// Open the report in a browser
    #[arg(long)]
    open: bool,
}

impl Stats {
    pub(in crate::cli) fn run(mut self, console: &Console) -> Result<Exit> {
        wildcards::expand(&mut self.paths);
        let inbox = Inbox::find(&self.paths, Wanted::PeoplesGames)?;
        let mut stack = built_in::stack();
        stack.add_paths(&self.balance)?;
        stack.add_nearest_folder();
        let mut recordings = Recordings::read(&inbox, &built_in::stack().resolve()?, &stack.resolve()?)?;
        console.note(format_args!("the crowd: {}", stack.describe().join(" + ")));
        console.tell_of_files(&recordings.notes, &recordings.left_out)?;

        let job = Job::of_recordings(&recordings, stack.describe());
        let gate = Gate::reading(inbox.files.iter().map(PathBuf::as_path).chain(stack.paths()));
        let flags = OutputFlags::plain(self.out, self.open);
        let output = flags.open(
            &job,
            gate,
            &[Game::FILE, Encounter::FILE, Outcome::HABITS, Outcome::MODEL_HABITS],
            console,
        )?;
        let Outcome { habits, model_habits, other_tables, .. } = std::mem::take(&mut recordings.tables);
        let add_tables = |outcome: &mut Outcome| {
            (outcome.habits, outcome.model_habits, outcome.other_tables) =
                (habits, model_habits, other_tables);
        };
        output.read(&job, recordings, add_tables)?.sum_up().map(|()| Exit::Success)
    }
}
