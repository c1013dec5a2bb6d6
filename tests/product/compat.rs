//! Files as each release wrote them. They must open for ever: never regenerate them.

use bottomwell_core::Game;
use bottomwell_replay::{Career, Replay};

use crate::harness::*;

fn desk() -> Desk {
    desk_of("0.1.0")
}

fn desk_of(release: &str) -> Desk {
    let desk = Desk::new();
    files(&project(&format!("tests/compat/{release}")))
        .into_iter()
        .for_each(|(name, bytes)| desk.write(&name, bytes));
    desk
}

#[test]
fn a_replay_verifies() {
    desk().ok("replay verify replay.json result/sweep/samples --sync-test");
}

#[test]
fn a_save_opens_whole() {
    let progress = bottomwell_balance::load_progress(desk().path("save.json")).unwrap();
    assert_eq!(
        (progress.money, progress.buffs),
        (17, vec![bottomwell_core::Effect::AddRoundTimeSeconds { seconds: 10 }])
    );
    assert_eq!([progress.unlocked, progress.broken_walls], [["start", "oreMagnet1"], ["hardpan", "bedrock"]]);
}

#[test]
fn a_game_saved_in_mid_run_ends_as_its_replay_did() {
    let desk = desk();
    let mut game = Game::restore(serde_json::from_str(&desk.read("game.json")).unwrap()).unwrap();
    let (replay, saved_at) = (Replay::load(desk.path("replay.json")).unwrap(), game.now());
    assert!(game.active_wall().is_some() && game.piece().is_some());
    for &(at, input) in replay.inputs().iter().filter(|(at, _)| *at > saved_at) {
        game.apply(at, input).unwrap();
    }
    game.advance(replay.end_ms()).unwrap();
    assert_eq!(Some(&bottomwell_replay::Outcome::of(&game)), replay.result());
}

#[test]
fn a_balance_folder_keeps_every_value() {
    let desk = desk();
    let now = desk.ok("balance show --format csv --balance balance").out;
    assert_lines_are_kept(&desk.read("balance.csv"), &now);
}

#[test]
fn a_plan_runs_and_passes() {
    assert_says(&desk().ok("run plan.toml").out, &["All 2 checks pass."]);
}

#[test]
fn a_result_is_drawn_again_and_can_be_replaced() {
    let desk = desk();
    desk.ok("report result");
    assert_says(&desk.read("result/report.html"), &["All 2 checks pass", "Pay by run"]);
    desk.ok("sweep --games 2 --out result");
    assert!(!desk.path("result/campaign").exists());
}

#[test]
fn shards_merge_to_the_tables_that_they_did() {
    let desk = desk();
    desk.ok("merge shards/1 shards/2");
    let tables = files(&desk.path("shards/merged"));
    assert!(tables.len() > 10);
    // Rows and columns may have been added, and what survives the correction depends on their number.
    // The p-values of so few games were too high.
    for name in tables.keys() {
        let now = desk.rows(&format!("out/{name}"), &[]);
        for then in desk.rows(&format!("shards/merged/{name}"), &[]) {
            let is_it = |row: &Row| {
                then.0.iter().all(|(column, text)| {
                    ["changed", "p_value"].contains(&column.as_str()) || row.text(column) == text
                })
            };
            assert!(now.iter().any(is_it), "{name}: {then:?}");
        }
    }
}

#[test]
fn skill_values_and_sensitivities_are_drawn_again() {
    let desk = desk();
    assert_reports_say(&desk, &[("skills", "id=\"e1-skills\""), ("sensitivity", "Pay for a row of depth")]);
}

/// If this fails, the change must go into a new player or a parameter that is off when absent.
/// `merge` trusts `PLAYERS_VERSION` to say that these games are the same.
#[test]
fn each_released_player_presses_the_keys_that_it_did() {
    assert_pinned_players(&desk(), 7);
}

#[test]
fn each_of_the_crowd_presses_the_keys_that_it_did() {
    let desk = desk_of("0.2.0");
    desk.write(
        "balance/rules.toml",
        std::fs::read(project("tests/compat/0.1.0/balance/rules.toml")).unwrap(),
    );
    assert_pinned_players(&desk, 3);
}

fn assert_pinned_players(desk: &Desk, count: usize) {
    let players = files(&desk.path("players"));
    assert_eq!((players.len(), bottomwell_bots::PLAYERS_VERSION), (count, 1));
    // The release's rules, under today's built-in players.
    desk.write("rules/rules.toml", desk.read("balance/rules.toml"));
    for name in players.keys().map(|file| file.trim_end_matches(".json")) {
        let flags = "--balance rules --seed 11 --set timing.piece_limit=70";
        desk.ok(&format!("replay record {flags} --player {name} --out now.json"));
        assert!(
            desk.json("now.json")["inputs"] == desk.json(&format!("players/{name}.json"))["inputs"],
            "{name}"
        );
    }
}

#[test]
fn what_needs_only_version_1_is_written_as_it_was() {
    let desk = desk();
    let replay = Replay::load(desk.path("replay.json")).unwrap();
    assert!(replay.refreshed(false).to_json() == desk.read("replay.json"));
    let game = Game::restore(serde_json::from_str(&desk.read("game.json")).unwrap()).unwrap();
    assert_eq!(serde_json::to_string(&game.snapshot()).unwrap(), desk.json("game.json").to_string());
}

#[test]
fn a_game_behind_a_row_is_played_again() {
    let desk = desk();
    let row = &desk.rows("result/campaign/games.csv", &[])[0];
    desk.ok(&format!(
        "replay record --from-result result/campaign --label '{}' --seed {}",
        row.text("variant"),
        row.text("seed")
    ));
}

#[test]
fn the_formats_of_the_second_release_open_whole() {
    let desk = desk_of("0.2.0");
    desk.ok("replay verify replay.json result/campaign/samples --sync-test");
    desk.ok("report result");
    assert_says(&desk.read("result/report.html"), &["Magma Vents", "of the crowd</small>", "The skill tree"]);
    desk.ok("merge shards/1 shards/2");
    for table in ["games", "skills", "member_economy"].map(|name| format!("campaign/{name}.csv")) {
        assert_rows_are_kept(&desk, &format!("result/{table}"), &format!("out/{table}"));
    }
    assert_members_play_as_they_did(&desk, "run plan.toml", "campaign");

    let mut game = Game::restore(serde_json::from_str(&desk.read("game.json")).unwrap()).unwrap();
    let (replay, saved_at) = (Replay::load(desk.path("replay.json")).unwrap(), game.now());
    for &(at, input) in replay.inputs().iter().filter(|(at, _)| *at > saved_at) {
        game.apply(at, input).unwrap();
    }
    assert_eq!((replay.version(), Some(&bottomwell_replay::Outcome::of(&game))), (2, replay.result()));
}

#[test]
fn a_stored_result_has_no_pause_between_runs_and_no_figure_that_it_could_not_have() {
    let desk = desk_of("0.2.0");
    desk.ok("merge shards/1 shards/2");
    assert_rows_are_kept(&desk, "result/campaign/milestones.csv", "out/campaign/milestones.csv");
    assert_eq!(desk.json("out/manifest.json")["experiments"][0]["data"]["career"]["between_runs_ms"], 0);
    // Its shards do not say how long the games took that valued each skill.
    assert!(desk.column("out/campaign/skills.csv", &[], "payback_min").iter().all(String::is_empty));
    assert_says(&desk.read("out/report.html"), &["gain in repeat money a run"]);
}

#[test]
fn every_kind_of_result_of_the_second_release_is_drawn_again() {
    let desk = desk_of("0.2.0");
    assert_reports_say(
        &desk,
        &[
            ("others", "--from-result=others --experiment=sweep"),
            ("sensitivity", "Which numbers move money a run for the regular player?"),
            ("tune", "regular’s pace from 1.21 pieces a second to 2.2"),
            ("price", "Prices for a purchase every 0.2 runs"),
            ("compare", "pay for a line from 1 to 2"),
        ],
    );
    desk.ok("sweep --games 2 --out stats");
    assert!(!desk.path("stats/habits.csv").exists());
}

#[test]
fn shards_of_skills_rows_and_sweeps_of_the_second_release_merge() {
    let desk = desk_of("0.2.0");
    desk.ok("merge other-shards/1 other-shards/2");
    for table in ["skills/skills.csv", "rows/summary.csv", "sweep/games.csv", "checks.csv"] {
        assert_rows_are_kept(&desk, &format!("others/{table}"), &format!("out/{table}"));
    }
}

/// A crowd's members were dealt by lot in these releases. Each game of the stored experiment is made again with the
/// member that its row names, and that member still plays it alike today.
#[track_caller]
fn assert_members_play_as_they_did(desk: &Desk, command: &str, experiment: &str) {
    let then = desk.rows(&format!("result/{experiment}/games.csv"), &[]);
    for row in then.iter().step_by(then.len().div_ceil(6)) {
        let (label, seed) = (row.text("variant"), row.text("seed"));
        desk.ok(&format!(
            "replay record --from-result result/{experiment} --label '{label}' --seed {seed} --out a.json"
        ));
        assert_eq!(desk.json("a.json")["meta"]["member"], row.text("member"));
    }
    let member = then[0].text("member");
    desk.judges(&format!("{command} --player {member} --out alone"));
    let now = desk.rows(&format!("alone/{experiment}/games.csv"), &[]);
    let is_alike =
        |old: &Row, new: &Row| ["seed", "score", "money"].iter().all(|it| old.text(it) == new.text(it));
    assert!(
        then.iter()
            .filter(|row| row.text("member") == member)
            .all(|old| now.iter().any(|new| is_alike(old, new)))
    );
}

/// Draws each folder's report again, and looks for some words in it.
#[track_caller]
fn assert_reports_say(desk: &Desk, words_by_folder: &[(&str, &str)]) {
    for &(folder, words) in words_by_folder {
        desk.ok(&format!("report {folder}"));
        assert_says(&desk.read(&format!("{folder}/report.html")), &[words]);
    }
}

/// Lines may have been added since.
#[track_caller]
fn assert_lines_are_kept(then: &str, now: &str) {
    assert_eq!(then.lines().find(|line| !now.lines().any(|it| it == *line)), None);
}

/// Columns may have been added to the table since, and rows for `income_per_min`.
fn assert_rows_are_kept(desk: &Desk, then: &str, now: &str) {
    let [old_rows, mut new_rows] = [then, now].map(|table| desk.rows(table, &[]));
    new_rows.retain(|row| row.0.get("metric").is_none_or(|metric| metric != "income_per_min"));
    assert!(are_kept(&old_rows, &new_rows), "{now}");
}

/// Whether the rows have the values that they had, in the columns that they had.
fn are_kept(old_rows: &[Row], new_rows: &[Row]) -> bool {
    let is_kept = |(old, new): (&Row, &Row)| old.0.iter().all(|(column, text)| new.text(column) == text);
    old_rows.len() == new_rows.len() && old_rows.iter().zip(new_rows).all(is_kept)
}

#[test]
fn balance_files_that_the_second_release_wrote_keep_every_value() {
    let desk = desk_of("0.2.0");
    for (values, file) in
        [("balance.csv", "balance"), ("trained.csv", "trained.toml"), ("fitted.csv", "fitted.toml")]
    {
        let now = desk.ok(&format!("balance show --format csv --balance {file}")).out;
        assert_lines_are_kept(&desk.read(values), &now);
    }
    // Its players are whole, so they lack the habits that ours have gained.
    let diff = desk.exits(1, "balance diff balance tune/tuned.toml").out;
    let changed: Vec<_> = diff.lines().filter(|line| !line.contains("(absent) ->")).collect();
    assert_eq!(changed, ["players.regular.pps: 1.21 -> 2.2"]);
    let fitted = desk.ok("balance show --format csv --balance fitted.toml").out;
    assert_eq!(fitted.lines().filter(|line| line.contains(".fluster")).count(), 0);
}

#[test]
fn a_career_and_a_cut_of_the_third_release_verify_and_are_written_as_they_were() {
    let desk = desk_of("0.3.0");
    let career = Career::load(desk.path("career.json")).unwrap();
    let cut = Replay::load(desk.path("cut.json")).unwrap();
    assert_eq!((career.verify(), cut.verify()), (Ok(16), Ok(2)));
    assert_eq!(
        [career.to_json().unwrap(), cut.to_json()],
        ["career.json", "cut.json"].map(|it| desk.read(it))
    );
}

#[test]
fn the_plan_the_shards_and_the_balance_of_the_third_release_give_what_they_did() {
    let desk = desk_of("0.3.0");
    let now = desk.ok("balance show --format csv --balance balance --preset arcade --balance tweak.toml").out;
    assert_lines_are_kept(&desk.read("balance.csv"), &now);
    desk.ok("run plan.toml --out again");
    desk.ok("merge shards/1 shards/2");
    for table in ["campaign/games", "campaign/clock", "campaign/skills"] {
        for folder in ["again", "out"] {
            let [then, now] =
                ["result", folder].map(|folder| desk.rows(&format!("{folder}/{table}.csv"), &[]));
            assert!(!then.is_empty() && are_kept(&then, &now), "{folder}/{table}");
        }
    }
    for table in ["sweep/games.csv", "sweep/summary.csv"] {
        let [then, now] = ["result", "out"].map(|folder| desk.rows(&format!("{folder}/{table}"), &[]));
        assert!(!then.is_empty() && are_kept(&then, &now), "{table}");
    }
    assert_members_play_as_they_did(&desk, "run plan.toml", "sweep");
}

#[test]
fn every_new_kind_of_result_of_the_third_release_is_drawn_again() {
    let desk = desk_of("0.3.0");
    assert_reports_say(
        &desk,
        &[
            ("result", "checks pass"),
            ("audit", "no dead end, and no exploit"),
            ("tune", "from 0 to 5"),
            ("price", "Prices for a purchase every minute"),
        ],
    );
    desk.ok("sweep --games 2 --out stats");
    assert!(!desk.path("stats/careers.csv").exists());
}

#[test]
fn hurried_and_with_tools_the_crowd_of_the_third_release_plays_as_it_did() {
    let desk = desk_of("0.3.0");
    let flags =
        "--preset frontier --skills all --set timing.gravity_ms=40 --set timing.piece_limit=40 --seed 11";
    for name in ["casual", "regular", "keen"] {
        desk.ok(&format!("replay record {flags} --player {name} --out now.json"));
        assert!(
            desk.json("now.json")["inputs"] == desk.json(&format!("players/{name}.json"))["inputs"],
            "{name}"
        );
    }
}

#[test]
fn a_patched_career_and_a_models_game_of_the_fourth_release_open_whole() {
    let desk = desk_of("0.4.0");
    let said = desk.ok("replay verify career.json replay.json --sync-test").out;
    assert_says(&said, &["money.per_run: 0 -> 1", "money.per_run: 1 -> 3", "500 money was granted", "2 ok"]);
    let career = Career::load(desk.path("career.json")).unwrap();
    assert_eq!(career.to_json().unwrap(), desk.read("career.json"));

    // Only its note of a model lets the game be played anew on another board.
    let before = desk.json("replay.json");
    desk.ok("replay rerun replay.json --set earth.floor_rows=1 --in-place");
    let after = desk.json("replay.json");
    assert!(after["inputs"] != before["inputs"] && after["meta"]["model"]["name"] == "regular");
}

#[test]
fn the_plans_the_shards_and_the_balance_of_the_fourth_release_give_what_they_did() {
    let desk = desk_of("0.4.0");
    let now =
        desk.ok("balance show --format csv --balance balance --preset balanced --balance changes.toml").out;
    assert_lines_are_kept(&desk.read("balance.csv"), &now);
    assert_says(&now, &["walls.roots.extra"]);
    desk.ok("run plan.toml --out again");
    desk.ok("merge shards/1 shards/2");
    let tables = files(&desk.path("result")).into_keys().filter(|name| name.ends_with(".csv"));
    let tables: Vec<_> = tables.collect();
    assert!(tables.len() > 30);
    for table in tables {
        for now in ["again", "out"] {
            let [then, now] = ["result", now].map(|folder| desk.rows(&format!("{folder}/{table}"), &[]));
            assert!(are_kept(&then, &now), "{table}");
        }
    }
    desk.ok("run tune.toml --balance tune/tuned.toml --out settled-again");
    assert_rows_are_kept(&desk, "settled/checks.csv", "settled-again/checks.csv");
}

#[test]
fn every_kind_of_result_of_the_fourth_release_is_drawn_again() {
    assert_reports_say(
        &desk_of("0.4.0"),
        &[
            ("result", "38% quit"),
            ("settled", "settling stopped at 30 games"),
            ("tune", "What would mend each check"),
            ("audit", "the audit finds 2 exploits"),
            ("sensitivity", "earth_clears"),
            ("robustness", "for the weaker"),
            ("stats", "tester"),
        ],
    );
}

/// If this fails, a result's layout has changed. Raise `Manifest::VERSION`, and say in the results crate's
/// `compat` module what older results have in place of what is new. Never edit the snapshot of a version.
#[test]
fn a_version_has_one_layout() {
    let desk = desk_of("0.2.0");
    desk.ok("run plan.toml others.toml --out all");
    desk.ok("sensitivity --games 2 --keys money.per_line --out all/sensitivity");
    desk.write("bare.toml", "walls = []\nskills = []\ntiming.round_ms = 2000\nmoney.per_run = 1");
    desk.ok(
        "campaign --campaigns 2 --runs 2 --robustness --set players.casual.patience_min=1 --out all/ways",
    );
    desk.judges("audit --balance bare.toml --runs 1 --campaigns 2 --out all/audit");
    let manifest = desk.json("all/manifest.json");
    let mut layout = String::new();
    let experiment = &manifest["experiments"][0];
    for object in [&manifest, experiment, &experiment["variants"][0], &manifest["checks"][0]] {
        let keys: Vec<_> = object.as_object().unwrap().keys().map(String::as_str).collect();
        layout += &format!("manifest.json: {}\n", keys.join(","));
    }
    for name in files(&desk.path("all")).keys().filter(|name| name.ends_with(".csv")) {
        layout += &format!("{name}: {}\n", desk.read(&format!("all/{name}")).lines().next().unwrap());
    }
    insta::assert_snapshot!(format!("layout_of_version_{}", manifest["version"]), layout);
}
