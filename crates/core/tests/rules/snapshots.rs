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
