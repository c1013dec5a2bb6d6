//! The built-in players.

use bottomwell_bots::{Bot, Driver};
use bottomwell_core::{Game, Loadout, Puzzle, Setup};

use crate::harness::*;

#[test]
fn lines_and_money_rise_from_novice_to_expert_at_the_pace_asked_for() {
    let desk = Desk::new();
    desk.ok("sweep --games 300 --player novice,average,skilled,expert");
    for metric in ["metric=lines", "metric=money"] {
        let rows = desk.rows("out/summary.csv", &[metric]);
        assert!(rows.windows(2).all(|pair| pair[0].number("ci_high") < pair[1].number("ci_low")), "{rows:?}");
    }
    for (row, pps) in desk.rows("out/summary.csv", &["metric=pps"]).iter().zip([0.6, 1.2, 2.0, 3.0]) {
        assert!((row.number("mean") / pps - 1.0).abs() < 0.03, "{row:?}");
    }
}

#[test]
fn fast_gravity_hurts_a_novice() {
    let desk = Desk::new();
    desk.ok("sweep --games 200 --player novice --vary timing.gravity_ms=500,25");
    let [slow, fast] = <[Row; 2]>::try_from(desk.rows("out/summary.csv", &["metric=lines"])).unwrap();
    assert!(fast.number("ci_high") < 0.8 * slow.number("ci_low"), "{fast:?}");
}

#[test]
fn the_average_player_builds_for_a_combo_gate() {
    let desk = Desk::new();
    desk.write("gate.toml", "walls = [{ id = 'gate', depth = 5, hp = 16, archetype = { type = 'combo', combo_gate_damage = 6 } }]");
    desk.write(
        "unaware.toml",
        "players.average.weights = { small_clears = 0, wall_rows = 0, wall_damage = 0, wall_break = 0 }",
    );
    desk.ok("sweep --player average --games 200 --balance gate.toml --variant aware --variant unaware=unaware.toml");
    let quick = |design| {
        desk.rows("out/walls.csv", &[design, "outcome=broken"])
            .iter()
            .filter(|row| row.number("clear_pieces") <= 40.0)
            .count()
    };
    let (aware, unaware) = (quick("design=aware"), quick("design=unaware"));
    println!("of 200, {aware} aware and {unaware} unaware players broke it within 40 pieces");
    assert!(aware >= 190 && unaware < 150, "{aware} and {unaware}");
}

#[test]
fn better_players_need_fewer_pieces_for_the_last_wall() {
    let desk = Desk::new();
    desk.ok("sweep --games 100 --player average,skilled,expert --preset endless --set timing.round_ms=100000 --set walls.bedrock.depth=3");
    let rows = desk.rows("out/wall_summary.csv", &["wall=bedrock"]);
    let pieces: Vec<_> = rows.iter().map(|row| row.number("median_clear_pieces")).collect();
    assert!(pieces.len() == 3 && pieces.is_sorted_by(|a, b| a > b), "{pieces:?}");
}

#[test]
fn in_the_same_positions_players_take_more_coins_when_coins_pay_more() {
    let priced = |coin: u64| {
        let mut layers = bottomwell::layers();
        layers.text(
            "coins.toml",
            &format!(
                "walls = []\nscore.coin = {coin}\nearth.bands = [{{ from_row = 0, ore = 0, coin = 20 }}]"
            ),
        );
        layers.resolve().unwrap()
    };
    let (cheap, dear) = (priced(0), priced(10_000));
    for (name, profile) in cheap.players() {
        let (mut bot, mut taken) = (Bot::new(profile).unwrap(), [0; 2]);
        for seed in 0..20 {
            let setups = [&cheap, &dear].map(|it| Setup::new(it.rules(), Loadout::default(), seed));
            let mut game = Game::new(setups[0].clone());
            let mut driver = Driver::new(&game);
            while let Some(at) = game.piece().filter(|_| game.stats().pieces < 30) {
                let position = Puzzle::new(&game.board().to_string()).pieces(&at.piece.to_string());
                for (setup, taken) in setups.iter().zip(&mut taken) {
                    let mut trial = position.start(setup.clone()).unwrap();
                    Driver::new(&trial).step(&mut trial, &mut bot.clone(), &mut ());
                    *taken += trial.stats().coins;
                }
                driver.step(&mut game, &mut bot, &mut ());
            }
        }
        assert!(taken[0] < taken[1], "{name}: {taken:?}");
    }
}

#[test]
fn in_a_long_late_run_each_style_beats_average_at_what_it_is_named_for() {
    let desk = Desk::new();
    desk.ok(
        "sweep --games 200 --player average,digger,scorer,survivor --skills all --set timing.round_ms=120000",
    );
    for wanted in [
        ["player=digger", "metric=depth"],
        ["player=scorer", "metric=score"],
        ["player=survivor", "metric=pieces"],
    ] {
        let row = &desk.rows("out/summary.csv", &wanted)[0];
        assert!(row.number("diff_ci_low") > 0.05 * row.number("mean"), "{row:?}");
    }
}

#[test]
fn lookahead_players_decide_alike_at_every_vector_level() {
    let desk = Desk::new();
    for player in ["skilled", "expert"] {
        let record = |vectors: bottomwell_bots::Vectors| {
            let line = format!("replay record --seed 3 --player {player}");
            desk.exits_with(0, &line, "BOTTOMWELL_VECTORS", vectors.name()).out
        };
        let replays: Vec<_> = bottomwell_bots::Vectors::available().into_iter().map(record).collect();
        assert!(replays[0].len() > 5000 && replays.iter().all(|replay| *replay == replays[0]));
    }
}

#[test]
fn the_expert_weighs_at_least_two_thousand_placements_a_piece() {
    let balance = bottomwell::layers().resolve().unwrap();
    let mut bot = bottomwell_bots::Bot::new(balance.player("expert").unwrap()).unwrap();
    let game = bottomwell_bots::play(
        bottomwell_core::Setup::new(balance.rules(), Default::default(), 1),
        &mut bot,
        &mut (),
    )
    .unwrap();
    assert!(bot.evaluated() / game.stats().pieces >= 2000, "{}", bot.evaluated() / game.stats().pieces);
}

#[test]
#[ignore = "slow: two million pieces of beam search"]
fn the_expert_survives_a_hundred_thousand_pieces_on_twenty_seeds() {
    let desk = Desk::new();
    desk.ok("sweep --player expert --games 20 --set earth.enabled=false --set timing.round_ms=0 --set timing.piece_limit=100000");
    assert_eq!(desk.column("out/games.csv", &[], "pieces"), ["100000"; 20]);
}
