use serde_json::{Value, json};

use super::*;

fn restore(pointer: &str, value: Value) -> Result<Game, String> {
    let mut saved = json!(at_wall(9, Archetype::regen(1, 2, 0), &[]).snapshot());
    *saved.pointer_mut(pointer).unwrap() = value;
    let snapshot = serde_json::from_str(&saved.to_string()).map_err(|error| error.to_string())?;
    Game::restore(snapshot).map_err(|invalid| invalid.to_string())
}

#[test]
fn a_state_that_play_cannot_reach_is_refused_with_its_key() {
    assert_eq!(restore("/wall/hp", json!(8)).unwrap().active_wall().unwrap().1.hp(), 8);
    let edits = [
        ("/version", json!(3), "snapshot version 3"),
        ("/seed", json!("x"), "`seed`"),
        ("/rules/money/score_divisor", json!(0), "`money.score_divisor`"),
        ("/board/0", json!("##########"), "`board`"),
        ("/now", json!(60_000), "`now`"),
        ("/now", json!(501), "`phase`"),
        ("/phase/falling/at/x", json!(9), "`phase`"),
        ("/phase/falling/at/y", json!(127), "`phase`"),
        ("/pieces", json!("Q"), "`pieces`"),
        ("/last_hole", json!(10), "`last_hole`"),
        ("/stats/depth", json!(6), "`stats.depth`"),
        ("/walls_broken", json!(2), "`walls_broken`"),
        ("/wall/hp", json!(10), "`wall`"),
        ("/wall", Value::Null, "`wall`"),
    ];
    for (pointer, value, words) in edits {
        let refused = restore(pointer, value).unwrap_err();
        assert!(refused.contains(words), "{pointer}: {refused}");
    }
}

#[test]
fn a_puzzle_that_cannot_be_played_says_why() {
    let refused = |puzzle: Puzzle| {
        puzzle
            .start(setup(|rules| rules.walls.push(Wall::new("w", 5, 1, Archetype::Standard)), &[]))
            .unwrap_err()
            .to_string()
    };
    assert!(refused(Puzzle::new("###")).contains("must be ten"));
    assert!(refused(Puzzle::new(&"JJ........ ".repeat(21))).contains("no room for the floor"));
}

/// Each edit is to one thing that no key could change alone.
#[test]
fn a_checksum_tells_apart_states_that_differ_in_one_hidden_thing() {
    let puzzle = || Puzzle::new("#########.").pieces("T").depth(5);
    let setup = setup(|rules| rules.walls.push(Wall::new("gate", 5, 9, Archetype::regen(1, 3, 2))), &[]);
    let edits = [
        puzzle(),
        puzzle().wall_hp(8),
        puzzle().wall_counter("grace", 1),
        puzzle().wall_counter("counter", 1),
        puzzle().held(bottomwell_core::Piece::I),
        puzzle().next_bag(1),
        puzzle().broken(&["gate"]),
        puzzle().counter("last_hole", 3),
        puzzle().counter("rubble_rows", 1),
        puzzle().counter("spent", 1),
        Puzzle::new("########*.").pieces("T").depth(5),
    ];
    let mut checksums: Vec<_> = edits.iter().map(|it| it.start(setup.clone()).unwrap().checksum()).collect();
    checksums.push(puzzle().start(setup.with_seed(43)).unwrap().checksum());
    assert_eq!(checksums.iter().collect::<std::collections::BTreeSet<_>>().len(), edits.len() + 1);
}
