//! An option that is accepted has its effect.

use crate::harness::*;

#[test]
fn a_plan_is_refused_for_what_flags_are() {
    let desk = Desk::new();
    desk.refuses("sweep --seeds 1..9 --precision money=2%", &["seeds", "precision"]);
    desk.write("plan.toml", "[[sweep]]\nseeds = '1..9'\nprecision = 'money=2%'");
    desk.refuses("run plan.toml", &["plan.toml", "seeds", "precision"]);

    desk.refuses("rows --set earth.enabled=false", &["there are no rows"]);
    desk.write("plan.toml", "[[rows]]\nset = { 'earth.enabled' = false }");
    desk.refuses("run plan.toml", &["there are no rows"]);
}

#[test]
fn a_precision_is_read_through_spaces_and_met_or_its_miss_is_said() {
    let desk = Desk::new();
    let planned = |width: &str| desk.ok(&format!("sweep --dry-run --precision '{width}'")).out;
    let games = |text: String| {
        text.lines().find(|line| line.contains(" games")).unwrap().split(',').next().unwrap().to_owned()
    };
    assert_eq!(games(planned("ore=3% ")), games(planned("ore=3%")));
    assert_ne!(games(planned("ore=3% ")), games(planned("ore=3")));

    for seed in 5..9 {
        let said = desk.ok(&format!("sweep --precision money=2% --seed {seed}"));
        let money = desk.row("out/summary.csv", &["metric=money"]);
        let is_met = money.number("ci_high") / money.number("mean") - 1.0 <= 0.02;
        assert_eq!(is_met, !said.err.contains("the precision was missed"), "{money:?}\n{}", said.err);
    }
}

#[test]
fn valuing_skills_refuses_a_save_that_owns_some() {
    let desk = Desk::new();
    desk.write("save.json", r#"{"unlocked": ["oreMagnet1"]}"#);
    desk.refuses("skills --games 2 --save save.json", &["cannot start from the skills in save.json"]);
}

#[test]
fn a_varied_table_does_not_repeat_a_column() {
    let desk = Desk::new();
    desk.ok("sweep --games 2 --vary 'money={per_line=1},{per_line=2}'");
    let table = desk.read("out/games.csv");
    let header: Vec<_> = table.lines().next().unwrap().split(',').collect();
    assert_eq!(header.iter().collect::<std::collections::BTreeSet<_>>().len(), header.len());
    assert!(header.contains(&"vary_money") && header.contains(&"money"));
    desk.ok("report out");
}

#[test]
fn any_valid_skill_and_any_label_in_a_table_can_be_named() {
    let desk = Desk::new();
    desk.write(
        "odd.json",
        r#"{"nodes": [{"id": "start"}, {"id": "ore+1", "cost": 1, "requires": ["start"]},
            {"id": "a,b", "cost": 1, "requires": ["start"]}]}"#,
    );
    for id in ["ore+1", "a,b"] {
        desk.ok(&format!("campaign --balance odd.json --campaigns 1 --runs 1 --policy {id}"));
        assert!(desk.column("out/games.csv", &[], "bought")[0].starts_with(id));
        desk.ok(&format!("sweep --balance odd.json --games 1 --skills {id}"));
    }

    desk.write("plan.toml", "[[sweep]]\ngames = 1\nvariant = [{ name = '+20% hp' }, { name = 'b' }]");
    desk.ok("run plan.toml");
    let label = &desk.column("out/sweep/games.csv", &[], "variant")[0];
    assert_eq!(label, "'+20% hp");
    desk.ok(&format!("replay record --from-result out/sweep --label \"{label}\" --seed 0 --out a.json"));
}

#[test]
fn an_effect_that_no_skill_gives_is_listed_by_verify_and_kept_by_rerun() {
    use bottomwell_core::{Effect, Loadout, Setup};
    let (desk, balance) = (Desk::new(), bottomwell::layers().resolve().unwrap());
    let mut loadout = Loadout::default();
    loadout.effects.push(Effect::AddRoundTimeSeconds { seconds: 7 });
    let mut tape = bottomwell_replay::Tape::new();
    let mut bot = bottomwell_bots::Bot::new(balance.player("average").unwrap()).unwrap();
    let game = bottomwell_bots::play(Setup::new(balance.rules(), loadout, 1), &mut bot, &mut tape).unwrap();
    tape.finish(game).save(desk.path("a.json")).unwrap();

    assert_says(&desk.exits(1, "replay verify --current a.json").out, &["effects.round_seconds: 7 -> 0"]);
    desk.ok("replay rerun --current a.json --out b.json");
    desk.ok("replay diff a.json b.json");
}
