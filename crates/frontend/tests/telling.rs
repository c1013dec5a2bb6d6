//! Drawn positions, and what is shown and said of them. Attacks are of 2, 5, 8 and 12, and each value is worked out from
//! the rules by hand.

use bottomwell_core::{Archetype, FailMode, Game, Loadout, Puzzle, Rules, Setup, Tone, Wall};
use bottomwell_frontend::{Narrator, Scene, Story};

fn start(puzzle: &Puzzle, edit: impl FnOnce(&mut Rules)) -> Game {
    let mut rules = Rules::default();
    rules.walls.clear();
    (rules.tools.drill.charges, rules.tools.bomb.charges) = (1, 1);
    edit(&mut rules);
    puzzle.start(Setup::new(&rules.check().unwrap(), Loadout::default(), 1)).unwrap()
}

/// Each O that is dropped clears two lines.
fn at_wall(depth: u64, hp: u64, archetype: Archetype) -> Game {
    let puzzle = Puzzle::new(&"####..####\n".repeat(8)).pieces("OOOOOO").depth(depth);
    start(&puzzle, |rules| rules.walls.push(Wall::new("Gate", 5, hp, archetype)))
}

fn play(game: &mut Game, keys: &str) -> Story {
    let mut narrator = Narrator::default();
    game.play_keys_with(keys, &mut narrator).unwrap();
    narrator.take_stories().pop().unwrap()
}

fn texts(story: &Story) -> Vec<&str> {
    story.told.iter().map(|told| told.text.as_str()).collect()
}

fn blows(game: &Game) -> Vec<String> {
    Scene::of(game).slab.blows.into_iter().map(|blow| blow.text).collect()
}

#[test]
fn a_gate_names_the_clear_that_would_pass_it() {
    let mut game = at_wall(5, 10, Archetype::combo(6, 0));
    assert_eq!(Scene::of(&game).slab.advice, "It needs an attack of 6: clear 3 lines at once.");
    assert_eq!(blows(&game), ["2 of 6", "5 of 6", "8 HP", "breaks it"]);
    assert_eq!(
        texts(&play(&mut game, "drop"))[1],
        "No damage: 2 lines made an attack of 5, and Gate needs 6. To pass, clear 3 lines at once."
    );

    let mut game = at_wall(5, 30, Archetype::combo(6, 3));
    assert!(texts(&play(&mut game, "drop"))[1].ends_with("That is saved, so now clear 1 line."));
    assert_eq!(blows(&game), ["7 HP", "10 HP", "13 HP", "17 HP"]);
    assert_eq!(texts(&play(&mut game, "drop"))[1], "2 lines hit Gate for 10 HP, with the saved attack.");

    // Only wall damage, which this player lacks, gets to 13.
    let hopeless = at_wall(5, 10, Archetype::combo(13, 0));
    assert_eq!(Scene::of(&hopeless).slab.advice, "It needs an attack of 13. Yours are all too weak.");
}

#[test]
fn a_hit_that_a_timeout_undoes_is_not_cheered() {
    let mut game = at_wall(5, 20, Archetype::timed(1, FailMode::ResetHp));
    assert_eq!(Scene::of(&game).slab.advice, "Break it within 1 piece, or it heals fully.");
    let story = play(&mut game, "drop");
    assert_eq!(
        texts(&story)[1..],
        ["2 lines hit Gate for 5 HP.", "The timer of Gate ran out, and the wall got 5 HP back."]
    );
    assert!(story.told.iter().all(|told| told.tone != Tone::Good));
    assert_eq!(
        story.told.iter().filter_map(|told| told.callout.as_deref()).collect::<Vec<_>>(),
        ["2 lines", "Too late: it heals 5"]
    );

    let mut game = at_wall(5, 20, Archetype::timed(1, FailMode::DepthRollback { rows: 9 }));
    assert_eq!(Scene::of(&game).slab.advice, "Break it within 1 piece, or you lose 5 rows of depth.");
    assert_eq!(play(&mut game, "drop").told[2].callout.as_deref(), Some("Too late: back 5 rows"));

    let mut game = at_wall(5, 20, Archetype::timed(1, FailMode::ExtendLock { events: 2 }));
    play(&mut game, "drop");
    assert_eq!(blows(&game), ["nothing"; 4]);
    assert_eq!(texts(&play(&mut game, "drop"))[1], "No damage: Gate was sealed.");
}

#[test]
fn the_clear_that_reaches_a_wall_is_said_not_to_hit_it() {
    let mut game = at_wall(4, 20, Archetype::Standard);
    assert_eq!(Scene::of(&game).slab.title, "Gate is 1 row down");
    assert_eq!(
        texts(&play(&mut game, "drop"))[1],
        "Reached Gate. The clear that reaches a wall does not hit it."
    );
    assert_eq!(Scene::of(&game).slab.hp, Some([20, 20]));
}

#[test]
fn a_drill_lands_where_it_sinks_and_a_bomb_shows_its_blast() {
    let puzzle = Puzzle::new(".#########\n.#########\n####.##*##").pieces("O");
    let mut game = start(&puzzle, |_| ());
    game.play_keys("drill").unwrap();
    // The O rests in rows 3 and 4. Its lower left cell sinks three rows, and the one above takes that one's place.
    assert_eq!(Scene::of(&game).landing, [4, 34, 35, 45]);
    let instant = play(&mut game, "drop").instant.unwrap();
    assert_eq!((&instant.board[..10], instant.rows), ("####O##*##", vec![(0, "cleared")]));

    let mut game = start(&Puzzle::new(".##*#I$###\n.#########\n.#########").pieces("O"), |_| ());
    game.play_keys("bomb").unwrap();
    let blast: Vec<_> = (2..=5).flat_map(|row| (3..=6).map(move |column| 10 * row + column)).collect();
    assert_eq!(Scene::of(&game).landing, blast);
    let story = play(&mut game, "drop");
    assert_eq!(
        texts(&story),
        ["Used a bomb.", "The blast removed 1 block and mined 1 ore and 1 coin: +250 score."]
    );
    assert_eq!(story.instant.unwrap().blast, blast);
}

#[test]
fn a_row_that_cracks_is_seen_full_and_an_explosion_tells_of_its_rubble() {
    let mut game = start(&Puzzle::new("#@##..####\n#&##..####\n.#########").pieces("O"), |_| ());
    let story = play(&mut game, "drop");
    let instant = story.instant.as_ref().unwrap();
    assert_eq!(&instant.board[10..], "#&##OO#####@##OO####");
    assert_eq!(instant.rows, [(2, "cracked"), (1, "exploded"), (1, "cleared")]);
    let told = [
        "Rock held a full row back, and cracked. Fill it again.",
        "Gas exploded. A clear of 2 lines would have vented it.",
        "Cleared 1 line: +100 score.",
        "1 row of earth and 1 row of rubble came up.",
    ];
    assert_eq!(texts(&story), told);
}

#[test]
fn the_piece_that_topped_out_is_drawn() {
    let mut game = start(&Puzzle::new(&"...###....\n".repeat(21)).pieces("OT"), |_| ());
    game.play_keys("drop").unwrap();
    let mut scene = Scene::of(&game);
    scene.cells.sort_unstable();
    assert_eq!((scene.piece, scene.cells), (Some('T'), vec![213, 214, 215, 224]));
}
