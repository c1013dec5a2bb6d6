//! The module's requests, answered natively. `tests/pages/game.test.js` plays the built module in a browser.

use bottomwell_core::{Effect, Progress, Rules, Skill};
use bottomwell_replay::Career;
use bottomwell_wasm::Engine;
use serde_json::{Value as Json, json};

/// A run lasts 2 s and pays 30. Two ranks of `bonus` are past its cap.
fn design() -> Json {
    let mut rules = Rules::default();
    (rules.timing.round_ms, rules.money.per_run, rules.caps.money_bonus) = (2000, 30, 60);
    let mut bonus = Skill::new("bonus", 20, &[], &[Effect::AddMoneyBonus { percent: 50 }]);
    bonus.ranks = 2;
    let skills =
        [bonus, Skill::new("later", 5, &["bonus"], &[]), Skill::new("last", 5, &["bonus", "later"], &[])];
    json!({ "rules": rules, "skills": skills, "from": Progress::default() })
}

#[derive(Default)]
struct Page(Engine);

impl Page {
    fn open(career: &Json, run: &Json) -> Self {
        let mut page = Self::default();
        page.ask("open", json!({ "design": design(), "career": career, "run": run }));
        page
    }

    fn fresh() -> Self {
        Self::open(&json!({ "id": "1", "player": "Ann", "seed": u64::MAX.to_string() }), &Json::Null)
    }

    fn reply(&mut self, name: &str, details: Json) -> Json {
        serde_json::from_str(&self.0.answer(json!({ name: details }).to_string().as_bytes())).unwrap()
    }

    #[track_caller]
    fn ask(&mut self, name: &str, details: Json) -> Json {
        let reply = self.reply(name, details);
        reply.get("ok").unwrap_or_else(|| panic!("{reply}")).clone()
    }

    fn get(&mut self, name: &str) -> Json {
        self.ask(name, json!({}))
    }

    /// Starts or resumes a run at a time that is both the page's and the date.
    fn resume(&mut self, now: u64) {
        self.get("prepare");
        self.ask("resume", json!({ "now": now, "date": now, "repeat": [170, 50, 50] }));
    }

    fn frame(&mut self, now: u64) -> Json {
        self.ask("frame", json!({ "now": now, "date": now }))["scene"].clone()
    }

    /// Plays a run with one drop in it, from a time.
    fn play(&mut self, from: u64) {
        self.resume(from);
        self.ask("press", json!({ "now": from + 500, "input": "hard_drop" }));
        self.frame(from + 2000);
    }

    fn file(&mut self) -> String {
        self.get("file").as_str().unwrap().into()
    }

    fn reloaded(&mut self) -> Self {
        Self::open(&self.get("storedCareer"), &self.get("storedRun"))
    }
}

#[test]
fn a_career_is_the_same_after_a_reload_at_any_point_and_its_file_verifies() {
    let mut page = Page::fresh();
    page.resume(1000);
    page.ask("press", json!({ "now": 1100, "input": "left" }));
    page.ask("press", json!({ "now": 1400, "input": "hard_drop" }));
    let scene = page.frame(1410);
    let stale_run = page.get("storedRun");
    page = page.reloaded();
    assert_eq!(page.frame(0), scene);

    page.resume(50_000);
    assert_eq!(page.frame(51_589)["ending"], Json::Null);
    assert_eq!(page.frame(51_590)["ending"]["text"], "Time is up");
    page.ask("buy", json!({ "skill": 0 }));
    let camp = page.get("camp");
    // The tab was closed between the writing of the career and that of its run.
    page = Page::open(&page.get("storedCareer"), &stale_run);
    assert_eq!(page.get("camp"), camp);

    page.resume(60_000);
    page.ask("pause", json!({ "now": 60_100 }));
    page.resume(70_000);
    page.get("stop");
    page.frame(70_000);
    page.ask("remark", json!({ "text": " </script> " }));
    let career = Career::from_json(&page.reloaded().file()).unwrap();
    assert_eq!(career.verify(), Ok(1));
    assert_eq!((career.seed(), career.remark.as_deref()), (u64::MAX, Some("</script>")));
    let runs: Vec<_> =
        career.runs().iter().map(|run| (run.result.money, run.pause_ms, run.bought.len())).collect();
    assert_eq!(runs, [(30, 60_000 - 51_590, 1), (45, 0, 0)]);
}

#[test]
fn the_shop_says_why_and_the_payslip_adds_up() {
    let mut page = Page::fresh();
    assert!(page.reply("buy", json!({ "skill": 0 }))["error"].is_string());
    page.resume(0);
    page.frame(2000);
    assert_eq!(
        page.get("camp")["offers"][1],
        json!({ "state": "locked", "rank": 0, "price": "5", "remark": "Needs bonus." })
    );
    assert_eq!(page.get("camp")["offers"][2]["remark"], "Needs bonus and later.");
    page.ask("buy", json!({ "skill": 0 }));
    let offer =
        json!({ "state": "dear", "rank": 1, "price": "20", "remark": "A limit would cut its effect." });
    assert_eq!(page.get("camp")["offers"][0], offer);
    assert_eq!(page.reply("buy", json!({ "skill": 0 }))["error"], "that skill needs 10 more money");

    page.resume(3000);
    page.frame(3001);
    assert_eq!(page.reply("buy", json!({ "skill": 1 }))["error"], "nothing can be bought during a run");
    page.frame(5000);
    let payslip = &page.get("camp")["payslip"];
    let items = json!([
        ["A score of 0, at 1 for each 500", "0"],
        ["For the run", "30"],
        ["A bonus of 50% on that", "15"]
    ]);
    assert_eq!((&payslip["items"], &payslip["total"]), (&items, &json!("45")));
}

#[test]
fn purchases_are_undone_from_the_last_until_the_next_run_and_leave_no_trace() {
    let mut page = Page::fresh();
    page.play(0);
    let (camp, file) = (page.get("camp"), page.file());
    page.ask("buy", json!({ "skill": 0 }));
    page.ask("buy", json!({ "skill": 1 }));
    // To lay a run out is not to begin it.
    page.get("prepare");
    page = page.reloaded();
    for (skill, money) in [("later", "5"), ("bonus", "10")] {
        let camp = page.get("camp");
        assert_eq!((&camp["toUndo"], &camp["money"]), (&json!(skill), &json!(money)));
        page.get("undo");
    }
    assert_eq!((page.get("camp"), page.file()), (camp, file));
    assert_eq!(page.reply("undo", json!({}))["error"], "there is no purchase to undo");

    page.ask("buy", json!({ "skill": 0 }));
    page.resume(9000);
    page.frame(9001);
    assert!(page.get("camp")["toUndo"].is_null() && page.reply("undo", json!({}))["error"].is_string());
    page.frame(11_000);
    assert!(page.reply("undo", json!({}))["error"].is_string());
    let runs = json!([
        { "depth": 0, "lines": 0, "money": "30", "bought": ["bonus"] },
        { "depth": 0, "lines": 0, "money": "45", "bought": [] },
    ]);
    assert_eq!(page.get("camp")["runs"], runs);
    assert_eq!(Career::from_json(&page.file()).unwrap().runs()[0].pause_ms, 7000);
}

#[test]
fn a_file_goes_on_elsewhere_unless_it_is_damaged_or_of_another_design() {
    let mut page = Page::fresh();
    page.play(0);
    page.ask("buy", json!({ "skill": 0 }));
    page.play(5000);
    let file = page.file();
    let mut read = |text: &str, seed: Json| {
        page.reply("read", json!({ "design": design(), "seed": seed, "text": text }))
    };

    let on_one_line = serde_json::from_str::<Json>(&file).unwrap().to_string();
    for text in [&file, &file.replace('\n', "\r\n"), &on_one_line] {
        assert_eq!(Page::open(&read(text, Json::Null)["ok"], &Json::Null).file(), file);
    }

    let edited = |pointer: &str, value: Json| {
        let mut json: Json = serde_json::from_str(&file).unwrap();
        *json.pointer_mut(pointer).unwrap() = value;
        json.to_string()
    };
    let refusals = [
        (String::new(), "not a career's file"),
        (file[..file.len() / 2].into(), "only a part of one"),
        ("[1]".into(), "not a career's file"),
        (edited("/version", json!(99)), "a later version"),
        (edited("/rules/money/per_run", json!(31)), "other rules"),
        (edited("/tree/nodes/0/cost", json!(1)), "other skills"),
        (edited("/runs/1/result/money", json!(900)), "run 2 does not play as it says"),
        (edited("/runs/0/inputs", json!([])), "run 1 does not play as it says"),
        (edited("/runs/0/bought", json!(["last"])), "damaged"),
        (edited("/runs", json!(7)), "damaged"),
    ];
    for (text, why) in refusals {
        let reply = read(&text, Json::Null);
        assert!(reply["error"].as_str().is_some_and(|said| said.contains(why)), "{why}: {reply}");
    }
    assert!(read(&file, json!("5"))["error"].as_str().unwrap().contains("another start"));
    assert_eq!(page.file(), file);
}
