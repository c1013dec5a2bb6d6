use bottomwell_core::FailMode;

use super::*;

/// The lines below the depth.
fn says(game: &Game) -> Vec<String> {
    game.hud().explained().into_iter().skip(1).map(|line| line.text).collect()
}

#[test]
fn a_weak_combo_shows_its_attack_the_gate_and_the_carry() {
    let mut game = at_wall(20, Archetype::combo(6, 1), &[]);
    drop_piece(&mut game);
    let gate = ["DEPTH LOCKED: gate 20/20 HP", "COMBO GATE: needs an attack of 6"];
    assert_eq!(says(&game), [gate[0], gate[1], "CARRY: 5, kept for 1 piece", "2 lines: attack 5, needs 6"]);

    let mut hit = game.clone();
    drop_piece(&mut hit);
    assert_eq!(says(&hit).last().unwrap(), "2 lines: attack 5 with the carry took 10 HP");
    waste(&mut game);
    // That lock made no attack, so none is shown.
    assert_eq!(says(&game), [gate[0], gate[1], "CARRY LOST: 5"]);
    assert_eq!(game.hud().lines(), game.hud().explained());
}

#[test]
fn a_restored_game_names_the_size_of_a_clear_only_where_the_attack_tells_it() {
    // A double attacks for 2 + 2 either way. With no bonus of its own, a quad attacks for 4 too.
    for (quad_bonus, restored_size) in [(9, "2 lines"), (0, "A clear")] {
        let setup = setup(
            |rules| {
                rules.walls = vec![Wall::new("gate", 5, 20, Archetype::Standard)];
                (rules.attack.per_line, rules.attack.multi_clear_bonus) = (1, [0, 2, 5, quad_bonus]);
            },
            &[],
        );
        let mut game = Puzzle::new(&"####..#### ".repeat(6)).pieces("O").depth(5).start(setup).unwrap();
        drop_piece(&mut game);
        let restored = Game::restore(game.snapshot()).unwrap();
        assert_eq!(says(&game).last().unwrap(), "2 lines: attack 4 took 4 HP");
        assert_eq!(*says(&restored).last().unwrap(), format!("{restored_size}: attack 4 took 4 HP"));
    }
}

#[test]
fn regen_shows_its_pause_its_countdown_and_a_pulse_for_each_heal() {
    let mut game = at_wall(20, Archetype::regen(3, 1, 1), &[]);
    drop_piece(&mut game);
    assert_eq!(says(&game)[1], "REGENERATING: paused for 1 piece");
    waste(&mut game);
    assert_eq!((says(&game)[1].as_str(), game.hud().cues.len()), ("REGENERATING: +3 HP in 1 piece", 0));
    waste(&mut game);
    assert_eq!(says(&game).last().unwrap(), "PULSE: the wall healed 3 HP");
}

#[test]
fn a_timeout_says_what_the_penalty_did() {
    let cases = [
        (FailMode::ResetHp, "the wall got 5 HP back"),
        (FailMode::PartialReset { percent: 10 }, "the wall got 2 HP back"),
        (FailMode::DepthRollback { rows: 3 }, "depth fell by 3"),
        (FailMode::ExtendLock { events: 4 }, "the wall is sealed for 4 pieces"),
    ];
    for (mode, words) in cases {
        let mut game = at_wall(20, Archetype::timed(2, mode), &[]);
        drop_piece(&mut game);
        assert_eq!(says(&game)[1], "TIMER: 1 piece left");
        waste(&mut game);
        assert_eq!(*says(&game).last().unwrap(), format!("TIMER RAN OUT: {words}"));
    }
}

#[test]
fn a_break_shows_the_reward_the_new_biome_and_the_next_wall() {
    let mut first = Wall::new("hardpan", 5, 1, Archetype::Standard);
    (first.biome, first.reward.score, first.reward.money) = ("clay".into(), 500, 20);
    let setup = setup(|rules| rules.walls = vec![Wall::new("roots", 9, 1, Archetype::Standard), first], &[]);
    let mut game = Puzzle::new(&"####..#### ".repeat(6)).pieces("O").depth(5).start(setup).unwrap();
    assert_eq!(game.hud().explained()[0].text, "DEPTH 5 (surface)");
    drop_piece(&mut game);
    assert_eq!(game.hud().explained()[0].text, "DEPTH 5 (clay)");
    assert_eq!(
        says(&game),
        [
            "NEXT WALL: roots at depth 9",
            "2 lines: attack 5 took the last 1 HP",
            "WALL BROKEN: hardpan pays 500 score, 20 money"
        ]
    );
}

#[test]
fn active_effects_are_listed_in_words_with_their_caps() {
    let setup = setup(
        |_| (),
        &[Effect::AddHolePatchChanceBp { basis_points: 3550 }, Effect::AddDeepShaftRows { rows: 5 }],
    );
    assert_eq!(
        setup.active_effects().map(|effect| effect.to_string()).collect::<Vec<_>>(),
        ["+3 to the board's height (capped, from +5)", "+35.50% chance to patch a second hole"]
    );
}
