//! Drawn positions, and keys in brief.

use bottomwell_core::{EventLog, FailMode, Piece, Skill, SkillTree};

use super::*;

fn two_walls() -> Setup {
    let walls = [
        Wall::new("crust", 2, 4, Archetype::Standard),
        Wall::new("clock", 5, 9, Archetype::timed(6, FailMode::ResetHp)),
    ];
    setup(|rules| rules.walls = walls.into(), &[])
}

fn tree() -> SkillTree {
    let mut pick = Skill::new("pick", 0, &["magnet"], &[Effect::AddWallDamage { points: 1 }]);
    pick.ranks = 3;
    SkillTree::new(vec![Skill::new("magnet", 0, &[], &[Effect::AddOreWeight { points: 2 }]), pick]).unwrap()
}

#[test]
fn a_puzzle_has_its_wall_its_held_piece_and_its_skills() {
    let puzzle = Puzzle::new("").depth(5).wall_hp(3).wall_counter("timer", 1).held(Piece::T);
    let game = puzzle.skills(&tree(), &["pick", "pick"]).start(two_walls()).unwrap();
    let (wall, state) = game.active_wall().unwrap();
    assert_eq!((wall.id.as_str(), state.hp(), state.counters(wall)), ("clock", 3, &[1, 0][..]));
    assert_eq!(game.held(), Some(Piece::T));
    let loadout = game.setup().loadout();
    assert_eq!([loadout.skills.join(" "), loadout.broken_walls.join(" ")], ["magnet pick pick", "crust"]);
    assert_eq!((game.setup().attack(1), game.setup().modifiers().ore_weight), (2 + 2, 2));
    assert_eq!(Game::restore(game.snapshot()).unwrap().snapshot(), game.snapshot());

    let again = Puzzle::new("").skills(&tree(), &["magnet"]).start(game.setup().clone()).unwrap();
    assert_eq!(again.setup(), game.setup());
}

#[test]
fn a_puzzle_that_cannot_be_is_refused() {
    let at_wall = || Puzzle::new("").depth(5);
    for (puzzle, why) in [
        (at_wall().wall_hp(10), "`wall_hp`: must be from 1 to 9"),
        (at_wall().wall_counter("timer", 7), "`wall_counter`: \"timer\" must be at most 6"),
        (
            at_wall().wall_counter("carry", 0),
            "`wall_counter`: \"carry\" is not one of this wall's, [\"timer\", \"penalty\"]",
        ),
        (at_wall().depth(4).wall_hp(1), "`depth`: is 4, where no wall stands"),
        (at_wall().skills(&tree(), &["magnet", "pik"]), "`skills`: \"pik\" is not one of magnet, pick"),
    ] {
        assert_eq!(puzzle.start(two_walls()).unwrap_err().to_string(), why);
    }
    let no_hold = setup(|rules| rules.board.hold = false, &[]);
    assert!(Puzzle::new("").held(Piece::T).start(no_hold).unwrap_err().to_string().contains("`board.hold`"));
}

#[test]
fn brief_keys_wait_for_the_next_piece_and_a_wrong_word_presses_none() {
    let mut game = at_wall(99, Archetype::Standard, &[]);
    for wrong in ["drop lefft", "drop left*0", "drop left*", "drop wait*9999999"] {
        assert!(game.play_keys(wrong).unwrap_err().to_string().contains(&wrong[5..]));
    }
    let mut log = EventLog::default();
    game.play_keys_with("wait*20 drop left*2\n down hard_drop", &mut log).unwrap();
    let pressed = |&(at, event): &(u64, Event)| match event {
        Event::Pressed { input, .. } => Some(format!("{at} {input}")),
        _ => None,
    };
    // The clear takes 180 ms.
    assert_eq!(
        log.0.iter().filter_map(pressed).collect::<Vec<_>>(),
        ["20 hard_drop", "200 left", "200 left", "200 soft_drop", "200 hard_drop"]
    );
}

#[test]
fn a_broken_walls_event_has_its_reward_and_the_hud_is_data() {
    let edit = |rules: &mut Rules| {
        let mut wall = Wall::new("w", 5, 9, Archetype::combo(6, 2));
        (wall.reward.money, wall.reward.ore) = (30, 5);
        rules.walls.push(wall);
    };
    let mut game =
        Puzzle::new(&"####..#### ".repeat(6)).pieces("OO").depth(5).start(setup(edit, &[])).unwrap();
    drop_piece(&mut game);
    let hud = serde_json::json!(game.hud());
    assert_eq!(
        hud["wall"]["status"],
        serde_json::json!({"type": "combo", "gate": 6, "carry": 5, "carry_left": 2})
    );
    assert_eq!((&hud["wall"]["hp"], &hud["blow"]["lines"]), (&9.into(), &2.into()));

    let broken = drop_piece(&mut game).into_iter().find(|event| matches!(event, Event::WallBroken { .. }));
    let Some(Event::WallBroken { reward, .. }) = broken else { panic!() };
    assert_eq!((reward.money, reward.ore, reward.score, reward.has_buff), (30, 5, 0, false));
    let cue = &serde_json::json!(game.hud())["cues"][0];
    assert_eq!((&cue["type"], &cue["detail"]["id"]), (&"broken".into(), &"w".into()));
    assert!(serde_json::from_str::<Event>(r#"{"type": "wall_broken", "wall": 0}"#).is_ok());
}

#[test]
fn a_key_can_name_the_column_to_go_to() {
    let mut game = plain(|_| (), "", "IOI");
    game.play_keys("cw column=0 drop column=8 drop column=3 drop").unwrap();
    assert_eq!(stack(&game), ["I.........", "I.........", "I.......OO", "I..IIII.OO"]);

    let before = game.snapshot();
    let refusal = |game: &mut Game, keys| game.play_keys(keys).unwrap_err().to_string();
    assert!(refusal(&mut game, "drop column=10").contains("must name a column, 0 to 9"));
    assert!(refusal(&mut game, "drop column=9").contains("to column 9"));
    assert_eq!(game.snapshot(), before, "no key is pressed if one is wrong");
}

#[test]
fn a_puzzles_counters_biomes_and_broken_walls_are_checked() {
    let refusal = |puzzle: Puzzle| puzzle.start(two_walls()).unwrap_err().to_string();
    assert!(refusal(Puzzle::new("").counter("ruble_rows", 1)).contains("is not one of now, pieces"));
    assert!(refusal(Puzzle::new("").counter("last_hole", 256)).contains("must be a column"));
    assert!(refusal(Puzzle::new("").counter("now", 60_000)).contains("past the end of the round"));
    assert!(refusal(Puzzle::new("").depth(1).counter("max_depth", 0)).contains("above `max_depth`"));
    assert!(refusal(Puzzle::new("").broken(&["crest"])).contains("no wall has the id"));
    assert!(refusal(Puzzle::new("#########.").biomes(&[])).contains("each of the 1 rows"));
    assert!(refusal(Puzzle::new("#########.").biomes(&[Some("clay")])).contains("no biome has the id"));
    assert!(Puzzle::new("").depth(2).broken(&["crust"]).start(two_walls()).unwrap().active_wall().is_none());
}
