//! `report`: what the page says, and the games that it offers. `tests/pages/pages.test.js` checks it in a browser.

use crate::harness::*;

/// A finding, and the game that its command makes.
struct Offer {
    sentence: String,
    /// What follows "Watch".
    words: String,
    /// The game's row of `games.csv`.
    game: Row,
    /// The folder of its experiment's tables.
    tables: &'static str,
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    text.split_once(start)?.1.split(end).next()
}

/// The offer of the finding that has some words. Its command must make the game that it names.
fn offer(desk: &Desk, words: &str) -> Offer {
    let page = desk.read("out/report.html");
    let answer = between(&page, "id=\"findings\"", "</section>").unwrap();
    let items = answer.split("<li>").flat_map(|item| item.split("<div class=\"case\">"));
    let item = items
        .into_iter()
        .find(|item| item.contains(words))
        .unwrap_or_else(|| panic!("no finding says {words}"));
    let command =
        between(item, "bottomwell ", " --out=game.json").unwrap_or_else(|| panic!("{item} has no game"));
    let command = format!("{command} --out=game.json");
    desk.ok(&command);
    let replay = desk.json("game.json");
    let tables = if desk.path("out/sweep").exists() { "out/sweep" } else { "out" };
    let only = [
        format!("seed={}", between(&command, "--seed=", " ").unwrap()),
        format!("variant={}", replay["meta"]["variant"].as_str().unwrap()),
    ];
    let game = desk.row(&format!("{tables}/games.csv"), &only.each_ref().map(String::as_str));
    assert_eq!(replay["result"]["money"].to_string(), game.text("money"));
    let words = between(item, "<summary>Watch ", "<").unwrap().into();
    Offer { sentence: item.into(), words, game, tables }
}

impl Offer {
    /// How each meeting with a wall ended, among those with the game's own values in some columns.
    fn outcomes(&self, desk: &Desk, wall: &str, column: &str) -> Vec<String> {
        let only = [
            format!("wall={wall}"),
            format!("variant={}", self.game.text("variant")),
            format!("{column}={}", self.game.text(column)),
        ];
        desk.column(&format!("{}/walls.csv", self.tables), &only.each_ref().map(String::as_str), "outcome")
    }

    fn assert_never_breaks(&self, desk: &Desk, wall: &str, column: &str) {
        let outcomes = self.outcomes(desk, wall, column);
        assert!(
            !outcomes.is_empty() && outcomes.iter().all(|it| it != "broken"),
            "{outcomes:?} for {}",
            self.sentence
        );
    }
}

#[test]
fn a_member_that_never_breaks_a_wall_is_the_one_that_is_shown_failing() {
    let desk = Desk::new();
    desk.ok("campaign --campaigns 60 --runs 4");
    let never = offer(&desk, "In the casual player’s careers of 4 runs");
    assert_eq!(never.game.text("member"), "casual");
    assert_says(&never.words, &["the casual player fail to break Sinkhole"]);
    never.assert_never_breaks(&desk, "sinkhole", "campaign");
}

#[test]
fn the_career_that_is_shown_for_an_unbroken_last_wall_never_breaks_it() {
    let desk = Desk::new();
    desk.ok("campaign --campaigns 100 --runs 32");
    let unfinished = offer(&desk, "In the casual player’s careers");
    let (member, run) = (unfinished.game.text("member"), unfinished.game.text("run"));
    assert_eq!(
        unfinished.words,
        format!("the {member} player fail to break Bedrock (run {run} of a career)")
    );
    unfinished.assert_never_breaks(&desk, "bedrock", "campaign");

    let topping = offer(&desk, "of runs top out");
    assert!(["block_out", "lock_out"].contains(&topping.game.text("end")));
}

#[test]
fn a_check_is_shown_by_a_game_on_the_side_on_which_it_fails() {
    let desk = Desk::new();
    desk.write(
        "plan.toml",
        "sweep = [{ games = 100, player = 'regular' }]\ncheck = [\n\
         { name = 'hard', metric = 'walls.roots.break_rate', max = 0.2 },\n\
         { name = 'easy', metric = 'walls.roots.break_rate', min = 0.99 },\n\
         { name = 'deep', metric = 'depth', min = 10, every = true }]",
    );
    desk.exits(1, "run plan.toml");
    assert_eq!(offer(&desk, "“hard” fails").outcomes(&desk, "roots", "seed"), ["broken"]);
    offer(&desk, "“easy” fails").assert_never_breaks(&desk, "roots", "seed");
    let shallow = offer(&desk, "“deep” fails");
    assert!(shallow.game.number("depth") < 10.0);
    assert_says(&shallow.sentence, &[&format!("the first is seed {},", shallow.game.text("seed"))]);
}

fn findings(line: &str) -> String {
    let desk = Desk::new();
    desk.ok(line);
    desk.read("out/report.html")
        .split("class=\"findings\"")
        .nth(1)
        .unwrap()
        .split("</ul>")
        .next()
        .unwrap()
        .into()
}

#[test]
fn findings_come_from_the_data() {
    let cases = [
        (
            "campaign --campaigns 9 --runs 2 --player average --set walls.hardpan.hp=900",
            "none of the 9 breaks Hardpan",
        ),
        ("sweep --games 60 --broken all --set timing.round_ms=600000", "of runs top out"),
        ("sweep --games 60 --skills all --set caps.ore_weight=1", "An effect is lost to a cap"),
        ("sweep --games 60 --vary money.per_depth=0,5", "raises money a run from"),
    ];
    let calm = findings("sweep --games 60");
    for (line, finding) in cases {
        assert_says(&findings(line), &[finding]);
        assert!(!calm.contains(finding), "{calm}");
    }
}

#[test]
fn a_wall_that_is_only_reached_late_is_not_said_to_stall() {
    assert!(
        !findings("sweep --games 200 --set timing.round_ms=12000 --set walls.hardpan.hp=30")
            .contains("stalls")
    );
}

#[test]
fn report_draws_the_same_page_again_from_the_tables() {
    let desk = Desk::new();
    desk.ok("run --games 20 --campaigns 3 --runs 4");
    let page = desk.read("out/report.html");
    std::fs::remove_file(desk.path("out/report.html")).unwrap();
    desk.ok("report out");
    assert!(desk.read("out/report.html") == page);
    desk.refuses("report nowhere", &["is not a result"]);
}

#[test]
fn a_page_stays_under_two_megabytes_and_plays_only_the_start_of_a_long_game() {
    let desk = Desk::new();
    desk.ok("sweep --games 3 --preset endless --set timing.round_ms=900000 --vary walls.roots.hp=1..60");
    let page = desk.read("out/report.html");
    assert!(page.len() < 2_000_000 && page.contains("only the start of a longer game"));
}
