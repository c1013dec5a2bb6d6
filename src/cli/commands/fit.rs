//! `bottomwell fit`.

use std::path::PathBuf;

use bottomwell_balance::{Balance, MAX_PLAYERS};
use bottomwell_document::{Error, Result, printable, toml_file, write_atomically};
use bottomwell_lab::Data;
use bottomwell_playtest::{Fitted, FittedParameter, LEAST_PLACEMENTS, fit};
use bottomwell_replay::Replay;
use bottomwell_report::{percent, plain, text_table};
use clap::Args;
use rayon::prelude::*;
use serde_json::{Value as Json, json};

use crate::{
    built_in::layers,
    cli::{
        Exit,
        command_line::CommandLine,
        console::Console,
        gate::{FileKind, Gate},
        playtest::{self, Recorded},
    },
};

/// How the file begins, by which it is known as one that may be replaced.
pub(in crate::cli) const HEADING: &str = "# Models that `bottomwell fit` made from recorded games.";
/// The crowd of all the people.
const CROWD: &str = "playtest";

#[derive(Args)]
#[command(
    after_help = "It makes a player for each `meta.player` of the replays, which `play --name` sets, and the crowd
`playtest` of them all.

Examples:
  bottomwell fit playtest --out playtest.toml
  bottomwell sweep --balance playtest.toml --player playtest,crowd"
)]
pub(crate) struct Fit {
    /// Replay files, or folders to search for them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The balance file to write
    #[arg(long, value_name = "FILE", default_value = "playtest.toml")]
    out: PathBuf,
}

struct Person {
    /// As the replays have it.
    name: String,
    /// What the player is called.
    player: String,
    fitted: Fitted,
}

impl Fit {
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        let files = playtest::files_in(&self.paths)?;
        Gate::reading(&files).file(&self.out, FileKind::FittedPlayers)?;
        let built_in = layers().resolve()?;
        let by_player = playtest::by_player(&files, |_, _, replay| replay, console)?;
        let room = MAX_PLAYERS - built_in.players().count();
        if by_player.len() > room {
            return Err(Error::new(format!(
                "these replays are of {} people; the limit is {room}",
                by_player.len()
            )));
        }

        let yardstick = playtest::yardstick()?;
        let bar = console.progress(by_player.len() as u64, "people");
        let fit_games = |(_, games): (&String, &Vec<Recorded<Replay>>)| {
            let fitted = fit(&games.iter().map(|game| &game.kept).collect::<Vec<_>>(), &yardstick);
            bar.inc(1);
            fitted
        };
        let fits: Vec<_> = by_player.par_iter().map(fit_games).collect();
        drop(bar);

        let (mut people, mut left_out) = (Vec::<Person>::new(), Vec::new());
        for ((name, games), fitted) in by_player.iter().zip(fits) {
            let is_taken = |player: &str| {
                people.iter().any(|it| it.player == player)
                    || player != name && by_player.contains_key(player)
            };
            match fitted {
                Some(fitted) => {
                    let player = free_name(name, &built_in, is_taken);
                    people.push(Person { name: name.clone(), player, fitted });
                }
                None => left_out.push(too_few(name, games)),
            }
        }
        if people.is_empty() {
            return Err(Error::new(format!("nobody can be fitted\n{}", left_out.join("\n"))));
        }
        console.left_out(&left_out)?;

        write_atomically(&self.out, balance_file(&people).as_bytes())?;
        let accounts: String = people.iter().map(account).collect();
        console.print(format_args!(
            "{accounts}These are models of a few games each. To play them:\n  {}\n",
            self.follow_up()
        ))?;
        Ok(Exit::Success)
    }

    fn follow_up(&self) -> CommandLine {
        let mut data = Data::default();
        data.default_to_local_folder();
        let command = CommandLine(vec!["bottomwell".into(), "sweep".into()]);
        command.with_balance(data.local.as_deref(), &self.out).with("--player", CROWD)
    }
}

fn too_few(name: &str, games: &[Recorded<Replay>]) -> String {
    let placements: u64 = games.iter().map(|game| game.kept.play(&mut ()).stats().pieces).sum();
    let why = if placements < LEAST_PLACEMENTS {
        format!("a fit needs {LEAST_PLACEMENTS} placements, and they made {placements}")
    } else {
        "their pieces locked before they could choose".into()
    };
    let place = games[0].file.display();
    printable(&format!("`{name}` (of {place}) is left out: {why}")).into()
}

/// A person's name if `--player` can take it and nobody has it, or else one like it.
fn free_name(name: &str, built_in: &Balance, is_taken: impl Fn(&str) -> bool) -> String {
    let plain = name.replace(|c: char| c == ',' || c.is_control(), "_");
    let is_free = |name: &String| {
        name != CROWD && built_in.player(name).is_none() && built_in.crowd(name).is_none() && !is_taken(name)
    };
    let numbered = (2..).map(|nth| format!("{plain}_fitted{nth}"));
    [plain.clone(), format!("{plain}_fitted")].into_iter().chain(numbered).find(is_free).unwrap_or_default()
}

fn balance_file(people: &[Person]) -> String {
    let player = |person: &Person| {
        let mut keys = json!({ "like": person.fitted.nearest });
        // A habit that is off is written too, so that nothing is taken from `like` or its later edits.
        for off in ["gap_spread", "day_spread", "waver", "hold_cost", "seal_cost", "overlook_bp"] {
            keys[off] = 0.into();
        }
        for (key, value) in json!(person.fitted.profile).as_object().into_iter().flatten() {
            keys[key] = value.clone();
        }
        (person.player.clone(), keys)
    };
    let members: Json = people.iter().map(|person| (person.player.clone(), 1)).collect();
    let players: Json = people.iter().map(player).collect();
    format!(
        "{HEADING}\n{}",
        toml_file(&json!({ "players": players, "crowds": { CROWD: { "members": members } } }))
    )
}

fn account(Person { name, player, fitted }: &Person) -> String {
    let Fitted { habits, nearest, weights_of, held_out, by_nearest, profile, .. } = fitted;
    let called = if name == player { String::new() } else { format!(", as the player `{player}`") };
    let games = if habits.games == 1 { "game" } else { "games" };
    let mut text = String::from(printable(&format!(
        "{name}{called}: {} {games}, {} placements; nearest to `{nearest}`",
        habits.games, habits.pieces
    )));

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
