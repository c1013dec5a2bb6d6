//! `fit`, and the habits of the players that it fits.

use bottomwell_balance::Balance;
use bottomwell_bots::{Bot, Keys, Player, View, keys_to, placements, play};
use bottomwell_core::{Input, Loadout, Noise, Placement, Setup};
use bottomwell_replay::Tape;

use crate::harness::*;

fn record(desk: &Desk, name: &str, player: &mut dyn Player, seeds: std::ops::Range<u64>) {
    let balance = bottomwell::layers().resolve().unwrap();
    for seed in seeds {
        let mut tape = Tape::new();
        let game = play(Setup::new(balance.rules(), Loadout::default(), seed), player, &mut tape).unwrap();
        let mut replay = tape.finish(game);
        replay.set_note("player", name);
        desk.write(&format!("games/{name}-{seed}.json"), replay.to_json());
    }
}

/// A player of the built-in data, with some keys changed.
fn bot(like: &str, keys: &str) -> Bot {
    let mut layers = bottomwell::layers();
    layers.text("hidden.toml", &format!("[players.hidden]\nlike = '{like}'\n{}", keys.replace("; ", "\n")));
    Bot::new(layers.resolve().unwrap().player("hidden").unwrap()).unwrap()
}

#[track_caller]
fn assert_habits(row: &Row, wanted: &[(&str, f64, f64)]) {
    for &(habit, value, within) in wanted {
        assert!((row.number(habit) - value).abs() <= within, "{habit} is not {value} ±{within}: {row:?}");
    }
}

/// The figures and tolerances are those of the people in `docs/methods.md`.
#[test]
fn the_lifelike_players_keep_the_habits_of_their_bands() {
    let desk = Desk::new();
    let bands = [
        ("casual", [0.74, 0.52, 0.81, 1.67, 0.095, 0.19, 0.63, 0.047]),
        ("regular", [1.21, 0.58, 0.83, 1.69, 0.088, 0.29, 0.59, 0.046]),
        ("keen", [1.62, 0.53, 0.85, 1.59, 0.084, 0.33, 0.63, 0.042]),
    ];
    bands.iter().for_each(|(name, _)| record(&desk, name, &mut bot(name, ""), 0..100));
    desk.ok("replay stats games");
    for (name, [pps, spread, p50, p90, pace, holds, agreement, seals]) in bands {
        let row = desk.row("stats/habits.csv", &[&format!("player={name}"), &format!("nearest={name}")]);
        let wanted = [
            ("pps", pps, 0.05 * pps),
            ("gap_spread", spread, 0.08),
            ("gap_p50", p50, 0.07),
            ("gap_p90", p90, 0.2),
            ("pace_spread", pace, 0.03),
            ("holds_per_piece", holds, 0.05),
            ("agreement", agreement, 0.07),
            ("seal_rate", seals, 0.012),
            ("tuck_rate", 0.04, 0.03),
        ];
        assert_habits(&row, &wanted);
    }
}

/// These were measured on 40 games by the program that measured the people.
#[test]
fn the_released_players_habits_are_those_that_another_program_measured() {
    let desk = Desk::new();
    ["novice", "average"].iter().for_each(|name| record(&desk, name, &mut bot(name, ""), 0..40));
    desk.ok("replay stats games");
    let shared = [
        ("gap_spread", 0.16, 0.015),
        ("gap_p50", 1.0, 0.02),
        ("gap_p90", 1.22, 0.02),
        ("tuck_rate", 0.0, 0.003),
    ];
    let novice = [
        ("pps", 0.6, 0.01),
        ("holds_per_piece", 0.0, 0.0),
        ("seal_rate", 0.092, 0.015),
        ("covered_per_piece", 0.137, 0.03),
    ];
    let average = [
        ("holds_per_piece", 0.35, 0.02),
        ("agreement", 0.96, 0.02),
        ("seal_rate", 0.037, 0.008),
        ("covered_per_piece", 0.032, 0.008),
    ];
    for (name, own) in [("novice", novice), ("average", average)] {
        let row = desk.row("stats/habits.csv", &[&format!("player={name}"), &format!("nearest={name}")]);
        assert_habits(&row, &[shared, own].concat());
    }
}

#[test]
fn fit_names_whatever_it_leaves_out_and_takes_no_built_in_name() {
    let desk = Desk::new();
    record(&desk, "keen", &mut bot("casual", ""), 0..2);
    record(&desk, "brief", &mut bot("novice", ""), 0..1);
    desk.write("games/copy.json", desk.read("games/keen-0.json"));
    desk.write("games/cut.json", &desk.read("games/keen-0.json")[..200]);
    let mut edited = desk.json("games/keen-1.json");
    edited["seed"] = 7.into();
    desk.write("games/edited.json", edited.to_string());

    desk.refuses("fit games --strict", &["--strict"]);
    assert!(!desk.path("playtest.toml").exists());
    let said = desk.ok("fit games --quiet");
    assert_says(
        &said.err,
        &[
            "keen-0.json is left out: it is the same game",
            "cut.json is left out",
            "edited.json is left out: it does not verify",
            "`brief`",
            "needs 50 placements",
        ],
    );
    assert_says(&said.out, &["keen, as the player `keen_fitted`: 2 games", "95% interval", "each held out"]);
    desk.ok(&format!("{} --games 3", printed_command(&said.out)));
    assert_eq!(desk.column("out/games.csv", &["player=playtest"], "member"), ["keen_fitted"; 3]);

    desk.refuses("fit games/brief-0.json --out other.toml", &["nobody can be fitted"]);
    desk.refuses("fit games --out games/copy.json", &["an input"]);
}

/// Now and then it drops its piece anywhere at all, which no profile can express.
struct Careless(Bot, u32);

impl Player for Careless {
    fn play(&mut self, view: &View<'_>, noise: &mut Noise, keys: &mut Keys) {
        let all = placements(view.board(), view.piece().piece);
        let [roll, which, ..] =
            noise.rolls((1 << 30) + view.stats().pieces, [100, all.len().max(1) as u32, 1, 1]);
        match all.get(which as usize).filter(|_| roll < self.1) {
            Some(&to) => press(view, to, 800, keys),
            None => self.0.play(view, noise, keys),
        }
    }
}

/// It never holds, thinks only of landing low and leaving no gap, and is slow at a wall.
struct Lowest;

impl Player for Lowest {
    fn play(&mut self, view: &View<'_>, _: &mut Noise, keys: &mut Keys) {
        let cost = |at: &Placement| {
            let cells = at.cells();
            let is_gap = |&&(x, y): &&(i8, i8)| {
                y > 0
                    && !cells.contains(&(x, y - 1))
                    && view.board().columns()[x as usize] >> (y - 1) & 1 == 0
            };
            cells.iter().map(|cell| i32::from(cell.1)).sum::<i32>()
                + 9 * cells.iter().filter(is_gap).count() as i32
        };
        let to = placements(view.board(), view.piece().piece).into_iter().min_by_key(cost);
        press(view, to.unwrap_or(view.piece()), if view.wall().is_some() { 900 } else { 700 }, keys);
    }
}

/// Makes a move at once, and drops the piece after a wait.
fn press(view: &View<'_>, to: Placement, wait_ms: u64, keys: &mut Keys) {
    for key in keys_to(view.board(), view.piece(), to).unwrap_or(vec![Input::HardDrop]) {
        keys.press(view.now() + if key == Input::HardDrop { wait_ms } else { wait_ms / 2 }, key);
    }
}

/// It is another player with every other piece.
struct TwoMinds(Bot, Bot);

impl Player for TwoMinds {
    fn play(&mut self, view: &View<'_>, noise: &mut Noise, keys: &mut Keys) {
        let mut unused = Keys::default();
        let (first, second) =
            if view.stats().pieces.is_multiple_of(2) { (keys, &mut unused) } else { (&mut unused, keys) };
        self.0.play(view, noise, first);
        self.1.play(view, noise, second);
    }
}

fn mean_money(balance: &Balance, skills: &[&str], player: &mut dyn Player) -> f64 {
    let mut progress = bottomwell_core::Progress::default();
    progress.unlocked =
        balance.tree().with_prerequisites(skills.iter().copied()).iter().map(|it| it.id.clone()).collect();
    let setup = Setup::new(balance.rules(), progress.loadout(balance.tree()), 0);
    let money = |seed| play(setup.with_seed(seed), player, &mut ()).unwrap().payout().total() as f64;
    (1000..1300).map(money).sum::<f64>() / 300.0
}

#[test]
#[ignore = "slow: fits fourteen players, and plays each beside its original"]
fn four_games_predict_a_hidden_players_money_under_another_design() {
    let mut hidden: Vec<(&str, Box<dyn Player>)> = vec![
        ("slow", Box::new(bot("casual", "pps = 0.6; waver = 2600"))),
        ("usual", Box::new(bot("regular", ""))),
        ("sharp", Box::new(bot("keen", "pps = 1.9; waver = 700; react_ms = 80; key_ms = 25"))),
        ("handless", Box::new(bot("regular", "pps = 1.0; hold = false; tucks = false"))),
        ("steady", Box::new(bot("average", "pps = 1.5; key_ms = 50"))),
        ("sloppy", Box::new(bot("average", "mistake_bp = 2500; misdrop_bp = 400"))),
        ("beginner", Box::new(bot("novice", "pps = 0.8; react_ms = 300; key_ms = 100"))),
        ("planner", Box::new(bot("skilled", "pps = 1.4; gap_spread = 0.4; waver = 500"))),
        ("miner", Box::new(bot("digger", "gap_spread = 0.5; waver = 2000; react_ms = 120; key_ms = 40"))),
        (
            "textbook",
            Box::new(bot(
                "regular",
                "weights = { landing_height = -631, eroded_cells = 660, column_transitions = -1977, holes = -1308, hole_depth = -161, rows_with_holes = -2404, ground_lines = 0, rows_inserted = 0 }; waver = 900",
            )),
        ),
        ("farsighted", Box::new(bot("average", "lookahead = 2; beam = 4"))),
        ("careless", Box::new(Careless(bot("regular", ""), 4))),
        ("lowest", Box::new(Lowest)),
        (
            "moody",
            Box::new(TwoMinds(bot("average", ""), bot("novice", "pps = 1.2; react_ms = 200; key_ms = 70"))),
        ),
    ];
    let desk = Desk::new();
    let first_seed = std::env::var("RECOVERY_SEED").map_or(0, |seed| seed.parse().unwrap());
    for ((name, player), nth) in hidden.iter_mut().zip(0..) {
        record(&desk, name, player.as_mut(), first_seed + 4 * nth..first_seed + 4 * nth + 4);
    }
    desk.ok("fit games --strict");

    for (reveal, skills) in
        [("every_clear", ["refinery2", "guideRails2"]), ("earth_clears", ["refinery1", "backfill2"])]
    {
        let mut layers = bottomwell::layers();
        layers.path(desk.path("playtest.toml"));
        layers.set(&format!("earth.reveal={reveal}"));
        let design = layers.resolve().unwrap();
        let mut errors = Vec::new();
        for (name, player) in &mut hidden {
            let real = mean_money(&design, &skills, player.as_mut());
            let predicted =
                mean_money(&design, &skills, &mut Bot::new(design.player(name).unwrap()).unwrap());
            println!(
                "{reveal} {name}: {real:.0}, predicted {predicted:.0}, {:+.1}%",
                100.0 * (predicted / real - 1.0)
            );
            errors.push((predicted / real - 1.0).abs());
        }
        errors.sort_by(f64::total_cmp);
        let (median, worst) = (errors[errors.len() / 2], errors[errors.len() - 1]);
        println!("{reveal}: median {:.1}%, worst {:.1}%", 100.0 * median, 100.0 * worst);
        assert!(median <= 0.12 && worst <= 0.3);
    }
}
