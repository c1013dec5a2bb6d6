//! `replay view`.

use crate::harness::*;

#[test]
fn a_replay_that_does_not_verify_is_viewed_with_a_warning() {
    let desk = Desk::new();
    desk.ok("replay record --out a.json");
    assert!(!desk.ok("replay view a.json --out a.html").err.contains("warning"));
    let mut replay = desk.json("a.json");
    replay["seed"] = 99.into();
    desk.write("b.json", replay.to_string());
    assert_says(&desk.ok("replay view b.json --out b.html").err, &["warning", "does not verify"]);
    assert_says(&desk.read("b.html"), &["does not verify"]);
}
