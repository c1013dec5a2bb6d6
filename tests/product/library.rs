//! The library, and the shape of the lab behind it.

use bottomwell::{Experiment, Plan, Verdict};

use crate::harness::*;

#[test]
fn a_program_gets_the_data_that_the_command_does() {
    let desk = Desk::new();
    desk.write("mine/tweak.toml", "walls.roots.hp = 20");
    let shown: serde_json::Value =
        serde_json::from_str(&desk.ok("balance show --format json mine").out).unwrap();
    let loaded = bottomwell::load(desk.path("mine")).unwrap();
    assert_eq!(serde_json::from_str::<serde_json::Value>(&loaded.to_json()).unwrap(), shown);
}

#[test]
fn each_module_uses_only_those_before_it() {
    let report = "words chart view moves claims blocks subjects render";
    let cli =
        "exit help wildcards terminal console signals command_line gate junit flags output simulate commands";
    for (folder, order) in [
        ("crates/lab/src", "limits stats play measure design store studies plan job search goldens"),
        ("crates/report/src", report),
        ("src/cli", cli),
    ] {
        let order: Vec<_> = order.split(' ').collect();
        let mut uses = 0;
        for (name, bytes) in files(&project(folder)) {
            let module = name.split(['/', '.']).next().unwrap();
            if ["lib", "mod"].contains(&module) {
                continue;
            }
            let own =
                order.iter().position(|it| *it == module).unwrap_or_else(|| panic!("{module} has no place"));
            let code = String::from_utf8(bytes).unwrap();
            // Within a folder, `super` is that folder.
            let code = if name.contains('/') { code } else { code.replace("use super::", "use crate::") };
            for import in code.split("use crate::").skip(1).map(|rest| rest.split(';').next().unwrap()) {
                let starts = import.split([',', '{']).filter_map(|path| path.trim().split("::").next());
                for place in starts.filter_map(|start| order.iter().position(|it| *it == start)) {
                    assert!(place <= own, "{name} uses {}", order[place]);
                    uses += 1;
                }
            }
        }
        assert!(uses > 30, "only {uses} imports were seen in {folder}");
    }
}

#[test]
fn only_a_studys_own_folders_ask_which_kind_an_experiment_is() {
    let kinds = ["Sweep", "Campaign", "Rows", "Audit", "Skills", "Sensitivity", "Playtest"];
    let asks = |line: &str| {
        let is_a_pattern = |kind: &&str| {
            let Some((before, after)) = line.split_once(&format!(" Kind::{kind}")) else { return false };
            before.ends_with("let")
                || before.ends_with("==")
                || before.contains("matches!")
                || after.contains("=>")
        };
        kinds.iter().any(is_a_pattern)
    };
    let sources = ["crates", "src"].into_iter().flat_map(|folder| files(&project(folder)));
    let asking: Vec<_> = sources
        .filter(|(name, bytes)| name.ends_with(".rs") && String::from_utf8_lossy(bytes).lines().any(asks))
        .map(|(name, _)| name)
        .collect();
    assert_eq!(
        asking,
        [
            "lab/src/studies/audit/mod.rs",
            "lab/src/studies/mod.rs",
            "report/src/subjects/audit/mod.rs",
            "report/src/subjects/sensitivity.rs",
            "report/src/subjects/skills/mod.rs",
        ]
    );
}

#[test]
fn a_program_writes_the_commands_tables_byte_for_byte() {
    let desk = Desk::new();
    desk.ok(
        "campaign --runs 6 --campaigns 8 --policy extraction --policy cheapest --broken hardpan --out theirs",
    );
    let campaign = Experiment::campaign(6).count(8).policy("extraction").policy("cheapest").broken("hardpan");
    let results = campaign.run_into(desk.path("ours")).unwrap();
    desk.assert_same_results("ours", "theirs");
    desk.ok("report ours");

    desk.ok("sweep --games 30 --vary walls.roots.hp=14,28 --seed 3 --out theirs");
    Experiment::sweep()
        .count(30)
        .vary("walls.roots.hp", [14, 28])
        .seed(3)
        .run_into(desk.path("ours"))
        .unwrap();
    desk.assert_same_results("ours", "theirs");

    assert_eq!(results.variants().len(), 2);
    let refusal = Experiment::sweep().policy("extraction").run().unwrap_err();
    assert_says(&format!("{refusal:?}"), &["needs careers"]);
    desk.write("mine/games.csv", "my own");
    assert!(campaign.run_into(desk.path("mine")).is_err() && desk.read("mine/games.csv") == "my own");
}

#[test]
fn a_program_can_read_every_number_of_the_four_tables() {
    let desk = Desk::new();
    let results = Experiment::campaign(4).count(10).player("regular").run_into(desk.path("out")).unwrap();
    let (variant, metrics) = (&results.variants()[0], results.metrics());
    let mut compared = 0;
    for (file, table, id) in [
        ("wall_summary", "walls", "wall"),
        ("milestones", "milestones", "id"),
        ("economy", "economy", "run"),
        ("clock", "clock", "minute"),
    ] {
        for row in desk.rows(&format!("out/{file}.csv"), &[]) {
            for (column, text) in row.0.iter().filter(|(_, text)| text.parse::<f64>().is_ok()) {
                let name = format!("{table}.{}.{column}", row.text(id));
                assert_eq!(variant.estimate(&name).map(|it| it.value), text.parse().ok(), "{name}");
                assert!(metrics.contains(&name) || column.contains("_ci_"), "{name}");
                compared += 1;
            }
        }
    }
    assert!(compared > 500 && metrics.iter().all(|name| variant.try_estimate(name).is_ok()));
    assert!(variant.estimate("economy.1.money_p50").is_some());
    assert_eq!(variant.try_estimate("walls.roots.break_rate_diff").unwrap(), None);
    assert_says(&variant.try_estimate("monye").unwrap_err().to_string(), &["did you mean `money`?"]);
}

const PLAN: &str = r#"
title = "Pay"
balance = ["pinned"]

[[sweep]]
name = "first"
player = ["novice", "expert"]
games = 40

[[check]]
name = "a run pays something"
metric = "money"
min = 1

[[check]]
name = "a run is no fortune"
where = { player = "expert" }
metric = "money"
max = 2
"#;

#[test]
fn a_program_gets_a_plans_verdicts_and_a_failure_that_reads_well() {
    let desk = Desk::pinned();
    desk.write("plan.toml", PLAN);
    desk.exits(1, "run plan.toml --seed 2 --set money.per_line=3 --out theirs");
    let plan = Plan::load(desk.path("plan.toml")).unwrap().seed(2).set("money.per_line", 3);
    let checks = plan.run().unwrap();
    assert_eq!(plan.run_into(desk.path("ours")).unwrap().to_string(), checks.to_string());
    desk.assert_same_results("ours", "theirs");

    let verdicts: Vec<_> = checks.checks().iter().map(|check| check.verdict()).collect();
    assert_eq!(verdicts, [Verdict::Pass, Verdict::Pass, Verdict::Fail]);
    for (check, row) in checks.checks().iter().zip(desk.rows("theirs/checks.csv", &[])) {
        assert_eq!([check.name(), check.variant()], [row.text("check"), row.text("variant")]);
        assert_eq!(check.estimate().unwrap().value, row.number("value"));
    }
    let expert = checks.results("first").unwrap().variant("expert").unwrap().estimate("money");
    assert_eq!(expert, checks.checks()[2].estimate());

    let panic =
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| checks.assert_passed())).unwrap_err();
    let said = panic.downcast_ref::<String>().unwrap();
    assert_says(
        said,
        &["Pay: 2 of 3 checks passed", "pinned", "“a run is no fortune” fails", "expert", "at most 2"],
    );
    assert_eq!(said.lines().count(), 2);
}

#[test]
fn a_program_verifies_a_folder_and_hears_of_every_bad_file() {
    let desk = Desk::new();
    desk.ok("replay record --seed 1 --out games/good.json");
    desk.ok("replay record --runs 2 --out games/career.json");
    let verified = bottomwell::verify(desk.path("games")).unwrap();
    assert_says(&desk.ok("replay verify games").out, &[&format!("2 files, {} locks", verified.locks)]);

    let mut layers = bottomwell::layers();
    assert_eq!(bottomwell::verify_current(desk.path("games"), &layers.resolve().unwrap()).unwrap(), verified);
    layers.set("score.hard_drop=3");
    let error = bottomwell::verify_current(desk.path("games"), &layers.resolve().unwrap()).unwrap_err();
    assert_says(&format!("{error:?}"), &["2 of 2 files", "diverged at lock 1", "score.hard_drop: 2 -> 3"]);

    let mut forged = desk.json("games/good.json");
    forged["result"]["money"] = 1_000_000.into();
    (0..60).for_each(|nth| desk.write(&format!("games/forged-{nth}.json"), forged.to_string()));
    desk.write("games/torn.json", "{");
    let error = bottomwell::verify(desk.path("games")).unwrap_err();
    assert_eq!((error.bad_files.len(), error.files), (61, 63));
    assert_says(&error.to_string(), &["forged-59.json", "torn.json"]);
    assert!(bottomwell::verify(desk.path("nowhere")).is_err());
}
