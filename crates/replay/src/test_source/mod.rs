//! A replay as the source of a test: a drawn puzzle, a line of keys and a snapshot.

mod keys;

use bottomwell_core::{Board, Effect, End, Event, Game, Listener, Loadout, Puzzle, Rules, Setup, WallState};
use bottomwell_document::{key_of, paths_to_rewrite, toml_text, value_at};
use serde_json::{Value as Json, json};

use self::keys::Turn;
use crate::{Error, Replay, VerifyError};

/// Each key and detail is tried against the whole test, so the work grows as the square of its length.
const MAX_LOCKS: usize = 500;

/// What a test must have in common with its replay. Times and the points for dropping are left free.
#[derive(Default, PartialEq)]
struct Play {
    events: Vec<Event>,
    /// After each lock: the board, the active wall, and the charges and purse as the HUD shows them.
    states: Vec<(Board, Option<WallState>, Vec<String>)>,
    end: Option<End>,
}

impl Listener for Play {
    fn event(&mut self, _: u64, event: Event) {
        match event {
            Event::Pressed { .. } | Event::Spawned { .. } | Event::Moved { .. } | Event::Armed { .. } => {}
            // The floor is laid before any lock, and a puzzle has it drawn.
            Event::RowInserted { .. } if self.events.is_empty() => {}
            Event::Ended { end, .. } => self.end = Some(end),
            _ => self.events.push(event),
        }
    }

    fn settled(&mut self, game: &Game) {
        let hud = game.hud().lines().into_iter().map(|line| line.text).collect();
        self.states.push((game.board().clone(), game.active_wall().map(|(_, state)| state), hud));
    }
}

impl Replay {
    /// The source of a Rust test that plays as it does: a drawn [`Puzzle`], a line of keys, and an `insta` snapshot of
    /// the timeline. The test needs the crates `bottomwell` and `insta`.
    ///
    /// Each piece lands where it does here, with the same events, board and HUD. Whatever makes no difference to those
    /// is left out, such as the time between keys, so the test's times and totals are its own. A replay that diverges
    /// or has more than 500 locks is refused.
    pub fn to_test(&self) -> Result<String, Error> {
        match self.verify() {
            Ok(_) | Err(VerifyError::NothingToVerify) => {}
            Err(VerifyError::Diverged(found)) => {
                return Err(Error::new(format!(
                    "it diverges {}, so a test of it would not be of the game that was recorded",
                    found.place()
                )));
            }
            Err(flawed) => return Err(Error::new(flawed)),
        }
        let mut wanted = Play::default();
        self.play(&mut wanted);
        if wanted.states.len() > MAX_LOCKS {
            return Err(Error::new(format!("a test may have at most {MAX_LOCKS} locks; cut it shorter")));
        }

        let (setup, puzzle) = self.as_a_puzzle();
        let plays_alike = |puzzle: &Puzzle, keys: &[String]| {
            let mut play = Play::default();
            let Ok(mut game) = puzzle.start(setup.clone()) else { return false };
            let is_played = game.play_keys_with(&keys.join(" "), &mut play).is_ok();
            game.stop_with(&mut play);
            // A puzzle that has no room for its first piece is over before anyone listens.
            is_played && Play { end: game.end(), ..play } == wanted
        };
        let start_ms = puzzle.start(setup.clone()).map_err(Error::new)?.now();
        let wordings: Vec<_> = Turn::all_of(self, start_ms).iter().map(Turn::wordings).collect();
        let mut keys: Vec<_> = wordings.iter().filter_map(|all| all.last().cloned()).collect();
        if !plays_alike(&puzzle, &keys) {
            return Err(Error::new(
                "it starts in the middle of a piece's turn, which a puzzle cannot; cut it from its second lock",
            ));
        }
        for (index, all) in wordings.into_iter().enumerate() {
            for wording in all {
                keys[index] = wording;
                if plays_alike(&puzzle, &keys) {
                    break;
                }
            }
        }
        let puzzle = puzzle.simplified(wanted.states.len(), |puzzle| plays_alike(puzzle, &keys));
        keys.retain(|turn| !turn.is_empty());
        source(&self.name_of_test(wanted.states.len()), &setup, &puzzle, &keys)
    }

    /// Its start as a puzzle that has every broken wall, and its setup with none.
    fn as_a_puzzle(&self) -> (Setup, Puzzle) {
        let start = self.begin(&mut ());
        let (rules, loadout) = (self.setup.rules(), self.setup.loadout());
        let has_fallen =
            |id: &&String| loadout.broken_walls.contains(id) || start.walls_broken().any(|it| it.id == **id);
        let broken: Vec<_> =
            rules.walls.iter().map(|wall| &wall.id).filter(has_fallen).map(String::as_str).collect();
        let mut bare = Loadout::default();
        (bare.effects, bare.buffs) = (loadout.effects.clone(), loadout.buffs.clone());
        (Setup::new(rules, bare, self.setup.seed()), Puzzle::from_game(&start).broken(&broken))
    }

    fn name_of_test(&self, locks: usize) -> String {
        let (seed, first) = (self.setup.seed(), self.first_lock());
        match locks {
            0 => format!("seed_{seed}_before_lock_{first}"),
            1 => format!("seed_{seed}_lock_{first}"),
            _ => format!("seed_{seed}_locks_{first}_to_{}", first - 1 + locks as u64),
        }
    }
}

/// `keys` has those of each turn.
fn source(name: &str, setup: &Setup, puzzle: &Puzzle, keys: &[String]) -> Result<String, Error> {
    let start = puzzle.start(setup.clone()).map_err(Error::new)?;
    let timeline = Replay::from_keys(start, &keys.join(" ")).map_err(Error::new)?.timeline().to_string();
    let (puzzle, loadout) = (puzzle.to_string(), setup.loadout());

    let mut lines = Vec::new();
    let changes = changes_to_the_defaults(&setup.rules().of_one_run());
    if changes.is_empty() {
        lines.push("let rules = Rules::default().check()?;".to_owned());
    } else {
        lines.push("let mut layers = bottomwell::balance::Layers::default();".into());
        lines.extend(changes.iter().map(|change| format!("layers.set({});", raw_string(change))));
        lines.push("let rules = layers.resolve()?.rules().clone();".into());
    }
    let lists = [("effects", &loadout.effects), ("buffs", &loadout.buffs)];
    let has_effects = lists.iter().any(|(_, effects)| !effects.is_empty());
    lines.push(format!("let {}loadout = Loadout::default();", if has_effects { "mut " } else { "" }));
    for (field, effects) in lists.into_iter().filter(|(_, effects)| !effects.is_empty()) {
        let each =
            effects.iter().filter(|it| **it != Effect::None).map(|it| format!("    Effect::{it:?},\n"));
        lines.push(format!("loadout.{field} = vec![\n{}];", each.collect::<String>()));
    }
    lines.push(format!("let game = {puzzle}\n.start(Setup::new(&rules, loadout, {}))?;\n", setup.seed()));
    lines.push(format!("let keys = \"{}\";", keys.join("\n            ")));
    let snapshot = raw_string(&format!("\n{timeline}\n"));
    lines.push(format!("insta::assert_snapshot!(Replay::from_keys(game, keys)?.timeline(), @{snapshot});"));
    lines.push("Ok(())".into());

    let body = format!("use bottomwell::{{core::*, replay::Replay}};\n\n{}", lines.join("\n"));
    let indented = |line: &str| if line.is_empty() { "\n".into() } else { format!("    {line}\n") };
    let body: String = body.lines().map(indented).collect();
    Ok(format!("#[test]\nfn {name}() -> Result<(), Box<dyn std::error::Error>> {{\n{body}}}\n"))
}

/// Each `KEY=VALUE` that it takes to turn the default rules into these.
fn changes_to_the_defaults(rules: &Rules) -> Vec<String> {
    let are_alike = |old: &Json, new: &Json| match (old, new) {
        (Json::Object(old), Json::Object(new)) => old.get("type") == new.get("type"),
        (Json::Array(old), Json::Array(new)) => {
            old.len() == new.len()
                && old.iter().zip(new).all(|(old, new)| old["id"].is_string() && old["id"] == new["id"])
        }
        _ => false,
    };
    let rules = json!(rules);
    let paths = paths_to_rewrite(&json!(Rules::default()), &rules, are_alike);
    paths
        .iter()
        .filter_map(|path| Some(format!("{}={}", key_of(path), toml_text(value_at(&rules, path)?))))
        .collect()
}

/// A Rust literal that no text can break out of.
fn raw_string(text: &str) -> String {
    let mut fence = String::new();
    while text.contains(&format!("\"{fence}")) {
        fence.push('#');
    }
    format!("r{fence}\"{text}\"{fence}")
}
