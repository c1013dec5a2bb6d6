//! `bottomwell fit`.

use std::path::PathBuf;

use bottomwell_document::{PathText, Result, counted, printable, write_atomically};
use bottomwell_lab::{Harness, People, Person, RunCache};
use bottomwell_people::{Fitted, FittedParameter, Inbox, Playtest, Wanted};
use bottomwell_report::{percent, plain, text_table};
use clap::Args;

use crate::{
    built_in,
    cli::{
        command_line::CommandLine,
        console::Console,
        exit::Exit,
        gate::{FileKind, Gate, sealed},
        wildcards,
    },
};

#[derive(Args)]
#[command(
    after_help = "It makes a player for each name that the replays and careers give, and the crowd `playtest` of \
them all.

Examples:
  bottomwell fit playtest --out playtest.toml
  bottomwell sweep --balance playtest.toml --player playtest,crowd"
)]
pub(crate) struct Fit {
    /// Replays, careers and zip files of them, or folders to search for those
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The balance file to write
    #[arg(long, value_name = "FILE", default_value = "playtest.toml")]
    out: PathBuf,
}

impl Fit {
    pub(in crate::cli) fn run(mut self, console: &Console) -> Result<Exit> {
        wildcards::expand(&mut self.paths);
        let inbox = Inbox::find(&self.paths, Wanted::PeoplesGames)?;
        Gate::reading(&inbox.files).file(&self.out, FileKind::FittedPlayers)?;
        let playtest = Playtest::read(&inbox, |replay| replay)?;
        console.tell_of_files(&playtest.notes, &playtest.left_out)?;

        let progress = console.progress();
        let people = People::fit(
            &playtest,
            &built_in::stack().resolve()?,
            &Harness::new(RunCache::default(), &progress),
        )?;
        console.warn_always(&people.left_out)?;
        write_atomically(&self.out, sealed(&people.to_toml()).as_bytes())?;

        let accounts: String = people.fitted.iter().map(account).collect();
        let command = CommandLine(vec!["bottomwell".into(), "sweep".into()]);
        let command = command.with("--balance", &self.out.as_text()).with("--player", People::CROWD);
        console.print(format_args!(
            "{accounts}These are models of a few games each. To play them:\n  {command}\n"
        ))?;
        Ok(Exit::Success)
    }
}

fn account(Person { name, player, fitted }: &Person) -> String {
    let Fitted { habits, nearest, weights_of, held_out, by_nearest, profile, .. } = fitted;
    let called = if name == player { String::new() } else { format!(", as the player `{player}`") };
    let [games, placements] = [counted(habits.games, "game"), counted(habits.pieces, "placement")];
    let mut text =
        printable(&format!("{name}{called}: {games}, {placements}; nearest to `{nearest}`")).into_owned();

    let row = |it: &FittedParameter| {
        let interval =
            it.interval.map_or("-".into(), |(low, high)| format!("{} to {}", plain(low), plain(high)));
        vec![it.key.clone(), plain(it.value), interval]
    };
    let table = text_table(
        &["parameter", "value", "95% interval"],
        &fitted.parameters.iter().map(row).collect::<Vec<_>>(),
    );
    let remarks = [None].into_iter().chain(fitted.parameters.iter().map(|it| it.remark));
    for (line, remark) in table.lines().zip(remarks) {
        text += &format!("\n{line}{}", remark.map(|remark| format!("  {remark}")).unwrap_or_default());
    }

    let holds = if profile.hold { "holds" } else { "never holds" };
    let tucks = if profile.tucks { "tucks" } else { "never tucks" };
    let plans = match profile.lookahead {
        0 => "does not plan ahead".into(),
        1 => "plans for the next piece".into(),
        pieces => format!("plans {pieces} pieces ahead"),
    };
    text += &format!("\n  It {holds}, {tucks}, and {plans}.");
    text += &if fitted.has_own_weights {
        format!(" Its weights started from those of `{weights_of}`.\n")
    } else {
        format!(" It has the weights of `{weights_of}`: the games show no better.\n")
    };
    if fitted.is_capped {
        text += &format!("  Its choices were fitted to the first {} placements only.\n", fitted.decisions);
    }
    text + &format!(
        "  Of {} placements, each held out of a fit, it foresees {} (`{nearest}` {}, a guess {}),\n  \
         and gives the move played a typical chance of {} (`{nearest}` {}).\n\n",
        fitted.decisions,
        percent(held_out.first_choice),
        percent(by_nearest.first_choice),
        percent(fitted.by_guessing),
        percent(held_out.chance),
        percent(by_nearest.chance),
    )
}
