//! A player for each person of a playtest, and the balance file that holds them.

use bottomwell_balance::{Balance, MAX_PLAYERS, habits_turned_off};
use bottomwell_document::{PathText, Result, bail, free_name, printable, toml_file};
use bottomwell_people::{Fitted, LEAST_PLACEMENTS, Playtest, Recorded, Yardstick, fit};
use bottomwell_replay::Replay;
use rayon::prelude::*;
use serde_json::{Value as Json, json};

use crate::play::Harness;

const UNIT: &str = "people";

/// One person, and the player that was fitted to their games.
pub struct Person {
    /// Their name, as the replays have it.
    pub name: String,
    /// What the player is called.
    pub player: String,
    /// The fit.
    pub fitted: Fitted,
}

/// The people of a playtest.
pub struct People {
    /// Those who could be fitted, of whom there is at least one.
    pub fitted: Vec<Person>,
    /// A warning for each of the others.
    pub left_out: Vec<String>,
}

impl People {
    /// How their file begins, by which it is known as one that may be replaced.
    pub const HEADING: &str = "# Models that `bottomwell fit` made from recorded games.";
    /// The name of the crowd of them all.
    pub const CROWD: &str = "playtest";

    /// Fits each person.
    pub fn fit(playtest: &Playtest<Replay>, built_in: &Balance, harness: &Harness<'_>) -> Result<Self> {
        let room = MAX_PLAYERS - built_in.players().count();
        let count = playtest.games.len();
        if count > room {
            bail!("these replays are of {count} people; the limit is {room}");
        }
        let yardstick = Yardstick::of(built_in)?;
        harness.report(0, count as u64, UNIT);
        let fit_games = |(_, games): (&String, &Vec<Recorded<Replay>>)| {
            let fitted = fit(&games.iter().map(|game| &game.kept).collect::<Vec<_>>(), &yardstick);
            harness.count(UNIT).map(|()| fitted)
        };
        let fits: Vec<_> = playtest.games.par_iter().map(fit_games).collect::<Result<_>>()?;
        let mut people = Self { fitted: Vec::new(), left_out: Vec::new() };
        for ((name, games), fitted) in playtest.games.iter().zip(fits) {
            let Some(fitted) = fitted else {
                people.left_out.push(too_few(name, games));
                continue;
            };
            let is_taken = |player: &str| {
                people.fitted.iter().any(|it| it.player == player)
                    || player != name && playtest.games.contains_key(player)
            };
            let player = player_name(name, built_in, is_taken);
            people.fitted.push(Person { name: name.clone(), player, fitted });
        }
        if people.fitted.is_empty() {
            bail!("nobody can be fitted\n{}", people.left_out.join("\n"));
        }
        Ok(people)
    }

    /// A balance file of their players, and of the crowd of them all.
    pub fn to_toml(&self) -> String {
        let player = |person: &Person| {
            let mut keys = json!({ "like": person.fitted.nearest });
            // A habit that is off is written too, so that nothing is taken from `like` or its later edits.
            let tables = [habits_turned_off(), json!(person.fitted.profile)];
            for (key, value) in tables.iter().filter_map(Json::as_object).flatten() {
                keys[key] = value.clone();
            }
            (person.player.clone(), keys)
        };
        let members: Json = self.fitted.iter().map(|person| (person.player.clone(), 1)).collect();
        let players: Json = self.fitted.iter().map(player).collect();
        let data = json!({ "players": players, "crowds": { Self::CROWD: { "members": members } } });
        format!("{}\n{}", Self::HEADING, toml_file(&data))
    }
}

fn too_few(name: &str, games: &[Recorded<Replay>]) -> String {
    let placements: u64 = games.iter().map(|game| game.kept.play(&mut ()).stats().pieces).sum();
    let why = if placements < LEAST_PLACEMENTS {
        format!("a fit needs {LEAST_PLACEMENTS} placements, and they made {placements}")
    } else {
        "their pieces locked before they could choose".into()
    };
    let place = games[0].file.as_text();
    printable(&format!("`{name}` (of {place}) is left out: {why}")).into()
}

/// A person's name if `--player` can take it and nobody has it, or else one like it.
fn player_name(name: &str, built_in: &Balance, is_taken: impl Fn(&str) -> bool) -> String {
    let plain = name.replace(|c: char| c == ',' || c.is_control(), "_");
    let is_free = |name: &String| {
        name != People::CROWD
            && built_in.player(name).is_none()
            && built_in.crowd(name).is_none()
            && !is_taken(name)
    };
    let fitted = format!("{plain}_fitted");
    if is_free(&plain) { plain } else { free_name(&fitted, |nth| format!("{fitted}{nth}"), is_free) }
}
