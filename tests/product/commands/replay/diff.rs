//! `replay diff`.

use super::by_hand;
use crate::harness::*;

#[test]
fn diff_compares_what_two_implementations_recorded() {
    let desk = Desk::new();
    let mut replay = by_hand(&desk);
    replay["checks"][1][8] = "0123456789abcdef".into();
    replay["result"]["score"] = 7.into();
    desk.write("theirs.json", replay.to_string());
    let said = desk.exits(1, "replay diff ours.json theirs.json").out;
    assert_says(
        &said,
        &[
            "B does not play here as it was recorded, at lock 2",
            "what they recorded parts at lock 2, at 600 ms",
            ", B 0123456789abcdef",
            "appeared at 395 ms; cw at 500, hard_drop at 600",
            "B recorded only the hash of its board",
            " -> 7",
        ],
    );
    assert!(!said.contains("play is the same") && !said.contains("A does not"), "{said}");
    assert_says(
        &desk.ok("replay diff theirs.json theirs.json").out,
        &["A does not", "what they recorded is the same"],
    );
    desk.ok("replay diff bare.json ours.json");
}
