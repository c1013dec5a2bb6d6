//! `playtest`. `tests/pages/game.test.js` plays its page in a browser.

use crate::harness::*;

#[test]
fn a_playtest_is_one_small_page_that_replaces_only_a_page() {
    let desk = Desk::new();
    desk.ok("playtest --preset frontier");
    let page = desk.read("game.html");
    assert!(page.len() < 1_500_000);
    desk.ok("playtest --preset frontier");
    assert_eq!(desk.read("game.html"), page);
    desk.write("notes.html", "mine");
    desk.refuses("playtest --out notes.html", &["is not a page"]);
    desk.refuses("playtest --skills drils", &["unknown skill"]);
}
