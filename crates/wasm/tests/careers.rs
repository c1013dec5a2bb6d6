//! The module's requests, answered natively. `tests/pages/game.test.js` plays the built module in a browser.

use bottomwell_core::{Effect, Progress, Rules, Skill};
use bottomwell_replay::Career;
use bottomwell_wasm::Engine;
use serde_json::{Value as Json, json};

#[derive(Default)]
struct Page(Engine);

impl Page {
    /// A run lasts 2 s and pays 30. Two ranks of `bonus` are past its cap.
    fn open(career: &Json, run: &Json) -> Self {
        let mut rules = Rules::default();
        (rules.timing.round_ms, rules.money.per_run, rules.caps.money_bonus) = (2000, 30, 60);
        let mut bonus = Skill::new("bonus", 20, &[], &[Effect::AddMoneyBonus { percent: 50 }]);
        bonus.ranks = 2;
        let skills = [bonus, Skill::new("later", 5, &["bonus"], &[])];
        let mut page = Self::default();
        let design = json!({ "rules": rules, "skills": skills, "from": Progress::default() });
        page.ask("open", json!({ "design": design, "career": career, "run": run }));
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
        self.ask("resume", json!({ "now": now, "date": now }));
    }

    fn frame(&mut self, now: u64) -> Json {
        self.ask("frame", json!({ "now": now, "date": now }))["scene"].clone()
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
    let career = Career::from_json(page.reloaded().get("file").as_str().unwrap()).unwrap();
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
    page.ask("buy", json!({ "skill": 0 }));
    let offer =
        json!({ "state": "dear", "rank": 1, "price": "20", "remark": "A limit would cut its effect." });
    assert_eq!(page.get("camp")["offers"][0], offer);
    assert_eq!(page.reply("buy", json!({ "skill": 0 }))["error"], "that skill needs 10 more money");

    page.resume(3000);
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
