//! The workbench's server. `tests/pages/workbench.test.js` uses its page in a browser.

use serde_json::json;

use crate::{client::Workbench, harness::*};

const PLAN: &str = "sweep = [{ games = 60, set = { 'timing.piece_limit' = 20 } }]\n\
    check = [{ metric = 'money_per_run', max = 5 }]";

fn serve(desk: &Desk) -> Workbench {
    desk.write("plan.toml", PLAN);
    Workbench::start(desk.command("serve plan.toml"))
}

/// Saves some edits, and gives the preview that was shown first.
fn save(bench: &Workbench, question: &serde_json::Value) -> String {
    let preview = bench.post("preview", &json!({ "question": question }));
    assert!(preview["error"].is_null(), "{preview}");
    let saved = bench.post("save", &json!({ "question": question, "stamp": preview["stamp"] }));
    ["account", "table"].map(|part| saved[part].as_str().unwrap_or_else(|| panic!("{saved}"))).concat()
}

/// Runs the command that answers a question, which must exit with this status.
fn run_command(desk: &Desk, bench: &Workbench, question: &serde_json::Value, status: i32) {
    let reply = bench.post("command", &json!({ "question": question }));
    desk.pastes(status, reply["command"].as_str().unwrap().strip_prefix("bottomwell ").unwrap());
}

#[test]
fn only_its_own_page_is_let_in() {
    let desk = Desk::new();
    let bench = serve(&desk);
    let Workbench { host, secret, .. } = &bench;
    assert!(host.starts_with("127.0.0.1:") && secret.len() == 32);
    let status = |path: &str, headers: &str| bench.send(&format!("GET {path} HTTP/1.1\r\n{headers}"), "").0;
    let own = format!("Host: {host}");
    assert_eq!(status(&format!("/{secret}/"), &own), 200);
    let cookies =
        format!("Host: localhost:9\r\nOrigin: http://localhost:9\r\nCookie: a={}", "x".repeat(100_000));
    assert_eq!(status(&format!("/{secret}/"), &cookies), 200);
    assert_eq!(status("/", &own), 403);
    assert_eq!(status(&format!("/{}/", "0".repeat(32)), &own), 403);
    assert_eq!(status(&format!("/{secret}/"), "Host: example.invalid"), 403);
    assert_eq!(status(&format!("/{secret}/"), &format!("{own}\r\nOrigin: http://example.invalid")), 403);
    assert_eq!(status(&format!("/{secret}/plan.toml"), &own), 404);
    let post = |body: &str| bench.send(&format!("POST /{secret}/answer HTTP/1.1\r\n{own}"), body).0;
    assert_eq!([post("{"), post(&" ".repeat(300_000))], [400, 413]);
    desk.refuses(&format!("serve --port {}", host.split_once(':').unwrap().1), &["cannot listen on port"]);
    desk.refuses("serve absent.toml", &["cannot read absent.toml"]);
}

#[test]
fn a_settled_answer_is_that_of_its_command_whatever_was_asked_before() {
    let desk = Desk::new();
    let bench = serve(&desk);
    bench.answer("a", &json!([["money.per_line", "9"]]), &["settled"]);
    let answer = bench.answer("a", &json!([["money.per_run", "7"]]), &["settled"]);
    run_command(&desk, &bench, &json!({ "edits": [["money.per_run", "7"]] }), 1);
    let edited = desk.row("out/sweep/summary.csv", &["metric=money"]).number("mean");
    let [saved, edited] = [edited - 7.0, edited].map(bottomwell_report::plain);
    assert_says(
        answer["html"].as_str().unwrap(),
        &[&format!("<td>{saved}</td><td>{edited}</td>"), "1 check got worse", "Before, pass: 0."],
    );
}

#[test]
fn a_chosen_player_leads_and_the_checks_of_others_stay() {
    let desk = Desk::new();
    desk.write("plan.toml", PLAN.replace("max = 5", "max = 5, where = { player = 'crowd' }"));
    let bench = Workbench::start(desk.command("serve plan.toml"));
    let answer = bench.answer_to("a", &json!({ "player": "keen" }), &["settled"]);
    run_command(&desk, &bench, &json!({ "player": "keen" }), 0);
    let money = desk.row("out/sweep/summary.csv", &["metric=money", "player=keen"]).number("mean");
    let pay = format!(
        "In the keen player’s single runs with no skills, an average run pays {} ",
        bottomwell_report::plain(money)
    );
    assert_says(answer["html"].as_str().unwrap(), &[&pay, "The check passes"]);
}

#[test]
fn a_mistake_names_its_field_and_spoils_no_other_tab() {
    let desk = Desk::new();
    let bench = serve(&desk);
    let wrong = bench.answer("a", &json!([["walls.roots.hp", "0"], ["money.ore", "2"]]), &["invalid"]);
    assert_eq!(wrong["mistakes"][0]["key"], "walls.roots.hp");
    assert_says(bench.answer("b", &json!([]), &["settled"])["html"].as_str().unwrap(), &["The check passes"]);
}

#[test]
fn saving_writes_only_what_was_shown() {
    let desk = Desk::new();
    desk.write("balance/rules.toml", "money.per_line = 2 # mine\n");
    let bench = serve(&desk);
    let question = json!({ "edits": [["money.per_line", "3"]] });
    let save_as_shown = |meanwhile: &dyn Fn()| {
        let preview = bench.post("preview", &json!({ "question": question }));
        assert_says(
            preview["table"].as_str().unwrap(),
            &[
                "Pay for a line</th>",
                "<strong>3</strong></td><td>./balance/rules.toml",
                "+money.per_line = 3 # mine",
            ],
        );
        meanwhile();
        bench.post("save", &json!({ "question": question, "stamp": preview["stamp"] }))
    };
    let refused = save_as_shown(&|| desk.write("balance/rules.toml", "money.per_line = 5 # mine\n"));
    assert_says(refused["error"].as_str().unwrap(), &["files have changed"]);
    assert_eq!(desk.read("balance/rules.toml"), "money.per_line = 5 # mine\n");
    assert!(save_as_shown(&|| ())["error"].is_null());
    assert_eq!(desk.read("balance/rules.toml"), "money.per_line = 3 # mine\n");

    desk.write("other.toml", "");
    desk.write("plan.toml", format!("balance = ['other.toml']\n{PLAN}"));
    assert_says(bench.post("numbers", &json!({}))["error"].as_str().unwrap(), &["did not at the start"]);
}

#[test]
fn work_under_a_preset_is_saved_in_that_preset() {
    let desk = Desk::new();
    let bench = Workbench::start(desk.command("serve --preset frontier"));
    let question = json!({ "edits": [["money.per_run", "99"], ["biomes.clay.from_row", "7"]] });
    assert_says(&save(&bench, &question), &["This creates ./balance/presets/frontier.toml"]);
    assert_eq!(files(&desk.path("balance")).into_keys().collect::<Vec<_>>(), ["presets/frontier.toml"]);
    let shown = |flags: &str| desk.ok(&format!("balance show --format csv {flags}")).out;
    assert_says(&shown("--preset frontier"), &["money.per_run,99", "biomes.clay.from_row,7"]);
    assert_eq!(shown(""), Desk::new().ok("balance show --format csv").out);
}

#[test]
fn a_value_that_the_plan_sets_is_shown_and_saved_there() {
    let desk = Desk::with(&["plans"]);
    let bench = Workbench::start(desk.command("serve plans/questions/fail-mode.toml"));
    assert_says(bench.post("numbers", &json!({}))["html"].as_str().unwrap(), &["180000"]);
    let before = desk.read("plans/questions/fail-mode.toml");
    save(&bench, &json!({ "edits": [["timing.round_ms", "90000"]] }));
    assert_eq!(desk.read("plans/questions/fail-mode.toml"), before.replace("180000", "90000"));
    assert!(!desk.path("balance").exists());
}

/// Adds and removes things one after another, and gives the question that they come to.
fn reshaped(bench: &Workbench, steps: &[serde_json::Value]) -> serde_json::Value {
    steps.iter().fold(json!({}), |question, step| {
        let reply = bench.post("reshape", &json!({ "question": question, "reshape": step }));
        assert!(reply["error"].is_null(), "{reply}");
        reply
    })
}

#[test]
fn entries_that_are_added_removed_or_retyped_are_saved_as_they_were_played() {
    for preset in ["none", "frontier"] {
        let desk = Desk::new();
        let bench =
            Workbench::start(desk.command(&format!("serve --games 20 --campaigns 2 --preset {preset}")));
        let add = |list: &str, name: &str, number: u64| json!({ "kind": "add_entry", "list": list, "name": name, "number": number });
        let remove = |key: &str| json!({ "kind": "remove", "key": key });
        let mut question = reshaped(
            &bench,
            &[
                add("walls", "Ice \"Sheet\"", 7),
                add("biomes", "Swamp", 4),
                add("skills", "Greed", 40),
                add("skills", "Mistake", 1),
                json!({ "kind": "add_item", "key": "skills.greed.effects" }),
                remove("skills.mistake"),
                remove("skills.oreMagnet2"),
                remove("walls.sinkhole"),
            ],
        );
        assert!(!question.to_string().contains("mistake"));
        let edits = question["edits"].as_array_mut().unwrap();
        edits.extend([
            json!(["walls.roots.archetype", "{ type = 'timed', timer_events = 9 }"]),
            json!(["walls.ice_sheet.hp", "11"]),
        ]);
        let answer = bench.answer_to("a", &question, &["settled"]);
        assert_says(answer["html"].as_str().unwrap(), &["Runs that break Ice &quot;Sheet&quot;"]);
        run_command(&desk, &bench, &question, 0);
        let played = desk.json("out/manifest.json")["experiments"][0]["data"].clone();

        assert_says(
            &save(&bench, &question),
            &["The wall Sinkhole</th><td>there</td><td><strong>removed", "The skill Greed"],
        );
        let saved: serde_json::Value =
            serde_json::from_str(&desk.ok(&format!("balance show --format json --preset {preset}")).out)
                .unwrap();
        for list in ["walls", "biomes", "skills"] {
            assert_eq!(saved[list], played[list], "{list} under {preset}");
        }
        let value = |key: &str| {
            bottomwell_document::value_of(&saved, key).map(ToString::to_string).unwrap_or_default()
        };
        let keys = [
            "walls.ice_sheet.hp",
            "walls.roots.archetype.type",
            "walls.sinkhole",
            "skills.oreMagnet3.requires",
            "skills.greed.effects.1.points",
        ];
        assert_eq!(keys.map(value), ["11", "\"timed\"", "", "[\"oreMagnet1\"]", "1"]);
    }
}

#[test]
fn every_field_has_a_name_that_is_not_its_key() {
    let desk = Desk::new();
    let bench = Workbench::start(desk.command("serve --preset frontier"));
    let numbers = bench.post("numbers", &json!({}));
    let names: Vec<_> = numbers["html"]
        .as_str()
        .unwrap()
        .split("class=\"name\"")
        .skip(1)
        .map(|rest| rest.split(['>', '<']).nth(1).unwrap())
        .collect();
    let is_raw = |name: &&&str| {
        name.split(' ')
            .any(|word| ["bp", "ms", "0", "archetype", "points"].contains(&word) || word.contains('_'))
    };
    assert!(names.len() > 500);
    assert_eq!(names.iter().find(is_raw), None);
}

#[test]
fn what_an_edit_moved_comes_first_and_a_key_that_the_plan_varies_is_said_to_be_its_own() {
    let desk = Desk::new();
    desk.write(
        "plan.toml",
        "sweep = [{ games = 100, player = 'regular', vary = { 'walls.roots.hp' = [14, 8] } }]",
    );
    let bench = Workbench::start(desk.command("serve plan.toml"));
    let html = |edit: [&str; 2]| {
        bench.answer("a", &json!([edit]), &["settled"])["html"].as_str().unwrap().to_owned()
    };
    let halved = html(["walls.sinkhole.hp", "7"]);
    let first_move = halved.split("<tbody>").nth(1).unwrap().split("</tr>").next().unwrap();
    assert_says(first_move, &["Runs that break Sinkhole", "better"]);
    assert_says(
        &html(["walls.roots.hp", "40"]),
        &["the plan varies Living Roots HP itself, so both designs play the plan’s values"],
    );
}

#[test]
fn a_draft_is_kept_under_its_tabs_id_and_is_open_while_its_server_runs() {
    let desk = Desk::new();
    let bench = serve(&desk);
    assert_says(
        bench.post("keep", &json!({ "tab": "../a", "draft": {} }))["error"].as_str().unwrap(),
        &["id must be"],
    );
    bench.post("keep", &json!({ "tab": "a", "draft": { "edits": [] } }));
    bench.post("keep", &json!({ "tab": "b", "draft": { "edits": [1] }, "replaces": "a" }));
    desk.write(".bottomwell/edits/damaged.json", "{");
    let kept = |bench: &Workbench, id: &str| {
        let drafts = bench.post("drafts", &json!({}))["drafts"].clone();
        drafts
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["id"] == id)
            .map(|it| [it["draft"].clone(), it["isOpen"].clone()])
    };
    let other = serve(&desk);
    assert_eq!([kept(&other, "a"), kept(&other, "damaged")], [None, Some([json!(null), json!(false)])]);
    assert_eq!(kept(&other, "b"), Some([json!({ "edits": [1] }), json!(true)]));
    drop(bench);
    assert_eq!(kept(&other, "b").unwrap()[1], false);
}

#[test]
fn searches_under_a_preset_move_the_edited_keys() {
    let desk = Desk::new();
    desk.write(
        "plan.toml",
        "preset = 'frontier'\nsweep = [{ games = 30 }]\ncheck = [{ metric = 'money_per_run', max = 5 }]\n\
         tune = { 'money.per_run' = [3, 50] }",
    );
    let bench = Workbench::start(desk.command("serve plan.toml"));
    let found = |search, edit: [&str; 2]| {
        let mut reply = bench.post("search", &json!({ "search": search, "question": { "edits": [edit] } }));
        while reply["state"] != "found" {
            assert!(reply["error"].is_null(), "{reply}");
            reply = bench.post("search", &json!({ "seen": reply["version"] }));
        }
        reply["changes"].as_array().unwrap().iter().find(|it| it["key"] == edit[0]).unwrap().clone()
    };
    let tuned = found(json!({ "kind": "tune" }), ["money.per_run", "40"]);
    assert_eq!([&tuned["old"], &tuned["new"]], ["40", "3"]);
    let priced = found(json!({ "kind": "price", "every": 0.5 }), ["skills.oreMagnet1.cost", "7777"]);
    assert_eq!(priced["old"], "7777");
}

#[test]
fn pricing_says_which_skills_keep_their_costs() {
    let desk = Desk::new();
    desk.write("plan.toml", "campaign = [{ player = 'average', policy = 'oreMagnet1' }]");
    let bench = Workbench::start(desk.command("serve plan.toml"));
    let mut reply = bench
        .post("search", &json!({ "search": { "kind": "price", "every": 2 }, "question": { "edits": [] } }));
    while reply["state"] != "found" {
        assert!(reply["error"].is_null(), "{reply}");
        reply = bench.post("search", &json!({ "seen": reply["version"] }));
    }
    assert_says(
        reply["account"].as_str().unwrap(),
        &["The rhythm has no place for Deep Shaft I", "keep their costs"],
    );
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "slow: a thousand edits"]
fn memory_stays_flat_over_a_thousand_edits() {
    let desk = Desk::new();
    let bench = serve(&desk);
    let after = |values: std::ops::Range<u32>| {
        for value in values {
            // One tab makes half of the edits, and the rest come from more tabs than are kept.
            bench.answer(
                &format!("tab {}", if value % 2 == 0 { 0 } else { value }),
                &json!([["money.per_run", value.to_string()]]),
                &["estimate", "settled"],
            );
        }
        let status = std::fs::read_to_string(format!("/proc/{}/status", bench.child.id())).unwrap();
        status.split("VmRSS:").nth(1).unwrap().split_whitespace().next().unwrap().parse::<u64>().unwrap()
    };
    // The tabs that are kept, and the allocator, take the first few hundred to fill up.
    let [early, late] = [after(1..800), after(800..1800)];
    assert!(late < early + 15_000, "{early} kB, and then {late} kB");
}

#[test]
#[ignore = "slow: waits for a minute"]
fn an_idle_connection_is_closed_without_a_word() {
    use std::io::Read;
    let desk = Desk::new();
    let bench = serve(&desk);
    let mut heard = String::new();
    std::net::TcpStream::connect(&bench.host).unwrap().read_to_string(&mut heard).unwrap();
    assert_eq!(heard, "");
}
