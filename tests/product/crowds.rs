//! Crowds, their members' figures, and the names that stored files may already use.

use serde_json::{Value, json};

use crate::harness::*;

fn shown(desk: &Desk, flags: &str) -> (Value, String) {
    let said = desk.ok(&format!("balance show --strict --format json {flags}"));
    (serde_json::from_str(&said.out).unwrap(), said.err)
}

#[test]
fn each_game_is_that_of_one_member_drawn_by_its_seed_in_the_shares_asked_for() {
    let desk = Desk::new();
    desk.ok("sweep --games 600 --player crowd,casual,regular,keen --vary money.per_line=1,2");
    let games = |player: &str, value: u32| {
        desk.rows("out/games.csv", &[&format!("player={player}"), &format!("money.per_line={value}")])
    };
    let (crowd, other) = (games("crowd", 1), games("crowd", 2));
    assert!(crowd.iter().zip(&other).all(|(a, b)| a.text("member") == b.text("member")));
    for (member, share) in [("casual", 0.29), ("regular", 0.49), ("keen", 0.22)] {
        let alone = games(member, 1);
        let own: Vec<_> =
            crowd.iter().zip(&alone).filter(|(game, _)| game.text("member") == member).collect();
        assert!((own.len() as f64 / 600.0 - share).abs() < 0.06, "{member}: {}", own.len());
        assert!(own.iter().all(|(a, b)| a.text("score") == b.text("score")));

        let of_member = ["player=crowd", &format!("member={member}"), "metric=money"];
        let rows = desk.rows("out/members.csv", &of_member);
        let money = |games: &[Row]| {
            let own: Vec<_> = games.iter().filter(|game| game.text("member") == member).cloned().collect();
            total(&own, "money") / own.len() as f64
        };
        assert_close(rows[0].number("mean"), money(&crowd));
        assert_close(rows[1].number("diff"), money(&other) - money(&crowd));
    }
}

#[test]
fn one_member_plays_a_whole_career_and_its_runs_can_be_replayed() {
    let desk = Desk::new();
    desk.ok("campaign --campaigns 12 --runs 4 --player crowd --keep-replays worst:2");
    let games = desk.rows("out/games.csv", &[]);
    assert!(
        games.chunks(4).all(|career| career.iter().all(|run| run.text("member") == career[0].text("member")))
    );
    assert!(games.iter().any(|run| run.text("member") != games[0].text("member")));
    for run in games.iter().skip(3).step_by(12) {
        desk.ok(&format!("replay record --from-result out --seed {} --out a.json", run.text("seed")));
        assert_eq!(desk.json("a.json")["meta"]["member"], run.text("member"));
    }
    assert_eq!(total(&desk.rows("out/member_milestones.csv", &["id=first_skill"]), "n"), 12.0);
}

#[test]
fn a_crowds_result_is_sharded_and_drawn_again_like_any_other() {
    let desk = Desk::new();
    let sweep = "sweep --games 40 --player average,crowd";
    desk.ok(&format!("{sweep} --out whole"));
    (1..=2).for_each(|i| drop(desk.ok(&format!("{sweep} --shard {i}/2 --out {i}"))));
    desk.ok("merge 1 2");
    desk.assert_same_results("whole", "out");
    let report = desk.read("out/report.html");
    desk.ok("report out");
    assert!(desk.read("out/report.html") == report && report.contains("of the crowd</small>"));
}

#[test]
fn it_is_said_when_members_disagree() {
    let desk = Desk::new();
    desk.write("pair.toml", "[players.slow]\npps = 0.5\n[players.quick]\npps = 1.5\n[crowds.pair]\nmembers = { slow = 1, quick = 1 }");
    desk.write("swap.toml", "players.slow.pps = 1.5\nplayers.quick.pps = 0.5");
    let sweep = "sweep --games 100 --balance pair.toml --player pair";
    let said = desk.ok(&format!("{sweep} --variant a --variant b=swap.toml"));
    for text in [said.out, desk.read("out/report.html")] {
        assert_says(
            &text,
            &["the members disagree:", "to “b” raises money a run for slow (+", "but lowers it for quick (-"],
        );
    }
    let said = desk.ok(&format!("{sweep} --vary money.per_line=1,2 --broken all"));
    assert_eq!(desk.column("out/members.csv", &["metric=money", "money.per_line=2"], "changed"), ["true"; 2]);
    assert!(!said.out.contains("disagree"), "{}", said.out);
}

#[test]
fn the_crowd_plays_unless_a_player_is_named() {
    let desk = Desk::new();
    for command in ["sweep --games 20", "campaign --campaigns 3 --runs 3", "skills --games 5 --runs 2"] {
        desk.ok(&format!("{command} --out default"));
        desk.ok(&format!("{command} --out named --player crowd"));
        desk.assert_same_results("default", "named");
    }
    assert_eq!(desk.ok("replay record --seed 3").out, desk.ok("replay record --seed 3 --player crowd").out);
    desk.ok("train --generations 1 --population 4 --games 2 --test-games 2");
    assert_says(&desk.read("out/trained.toml"), &["starting from regular"]);
}

#[test]
fn a_file_edits_a_built_in_player_unless_it_starts_afresh() {
    let desk = Desk::new();
    let (built_in, _) = shown(&desk, "");
    for (toml, from) in [("pps = 0.9", "casual"), ("like = 'average'\npps = 0.9", "average")] {
        desk.write("a.toml", format!("[players.casual]\n{toml}"));
        let mut expected = built_in["players"][from].clone();
        expected["pps"] = json!(0.9);
        let (data, notes) = shown(&desk, "a.toml");
        assert_eq!(data["players"]["casual"], expected, "{toml}");
        assert!(!notes.contains("note"), "{notes}");
    }
    desk.write("near.toml", "[players.keep]\npps = 2");
    desk.ok("balance validate near.toml");
}

#[test]
fn like_starts_from_any_player_and_flags_edit_the_built_in_ones() {
    let desk = Desk::new();
    let mut expected = shown(&desk, "").0["players"]["casual"].clone();
    expected["pps"] = json!(0.9);
    desk.write("a.toml", "[players.casual]\nlike = 'casual'\npps = 0.9\n[players.twin]\nlike = 'casual'");
    desk.write("a.csv", "key,value\nplayers.twin.pps,0.9\nplayers.twin.like,casual");
    for (flags, name) in [
        ("a.toml", "casual"),
        ("a.toml", "twin"),
        ("a.csv", "twin"),
        ("--set players.casual.pps=0.9", "casual"),
    ] {
        let (data, notes) = shown(&desk, flags);
        assert_eq!(data["players"][name], expected, "{flags}");
        assert!(!notes.contains("note"), "{notes}");
    }
}

#[test]
fn exports_with_new_habits_read_back_equal_and_without_a_note() {
    let desk = Desk::new();
    desk.write("a.toml", "[players.plain]\npps = 1\n[players.average]\nwaver = 500\n[players.regular]\nseal_cost = 0\n[crowds.two]\nmembers = { plain = 1, keen = 0 }");
    for format in ["toml", "json", "csv"] {
        desk.write(&format!("b.{format}"), desk.ok(&format!("balance show a.toml --format {format}")).out);
        let (again, notes) = shown(&desk, &format!("b.{format}"));
        assert!(again == shown(&desk, "a.toml").0 && !notes.contains("note"), "{format}: {notes}");
    }
}

#[test]
fn a_mistake_in_a_crowd_is_refused_with_its_line() {
    let desk = Desk::new();
    for (text, words) in [
        ("[crowds.a]\nmembers = { kean = 1 }", "did you mean `keen`?"),
        ("[crowds.a]\nmembers = { keen = 0 }", "at least one above 0"),
        ("[crowds.a]\nmembers = { crowd = 1 }", "this is a crowd"),
        ("\n[crowds.novice]\nmembers = { keen = 1 }", "a player has this name too"),
        ("[players.a]\nlike = 'kean'", "did you mean `keen`?"),
    ] {
        desk.write("a.toml", text);
        desk.refuses("balance validate a.toml", &["a.toml:2", words]);
    }
    desk.refuses("sweep --set crowds.crod.members.keen=1", &["unknown crowd `crod`"]);
    desk.refuses("train --player crowd", &["one member of the crowd"]);
    desk.write("a.toml", "[crowds.crowd]\nmembers = { casual = 1, regular = 1 }");
    assert_says(&shown(&desk, "a.toml").1, &["still has keen"]);
}

#[test]
fn a_tuned_member_stays_the_built_in_one() {
    let desk = Desk::new();
    desk.write(
        "plan.toml",
        "sweep = [{ games = 30, player = ['casual'] }]\ncheck = [{ metric = 'pieces', min = 50 }]\n\
         tune = { 'players.casual.pps' = [0.74, 1.0] }",
    );
    desk.ok(&printed_command(&desk.ok("tune plan.toml").out));
    let tuned = &shown(&desk, "out/tuned.toml").0["players"]["casual"];
    assert_eq!(
        (&tuned["pps"], &tuned["waver"]),
        (&json!(1.0), &shown(&desk, "").0["players"]["casual"]["waver"])
    );
}
