//! What the pages draw and say, held to the game itself over whole runs.

use std::ops::ControlFlow;

use bottomwell_core::{AttackOutcome, Event, Game, KeyRepeat, Skill, SkillTree};
use bottomwell_frontend::{LiveRun, Narrator, Scene, Topic};
use bottomwell_replay::{Replay, describe};

use crate::harness::*;

fn replays() -> Vec<Replay> {
    let desk = Desk::new();
    let goldens = files(&project("replays")).into_values().map(|bytes| String::from_utf8(bytes).unwrap());
    let record = |seed| {
        desk.ok(&format!("replay record --preset frontier --skills all --player average --seed {seed}")).out
    };
    goldens.chain((0..4).map(record)).map(|text| Replay::from_json(&text).unwrap()).collect()
}

#[test]
fn each_event_of_a_timeline_is_told_and_each_forecast_comes_true() {
    let [mut events_told, mut attacks, mut drills] = [0; 3];
    for replay in replays() {
        let mut before: Option<Scene> = None;
        let mut since_last_lock = Vec::new();
        let _ = replay.watch_with(&mut (Narrator::default(), Vec::new()), |game, (narrator, events)| {
            // The floor is laid before the first look.
            since_last_lock.extend(events.drain(..).filter(|_| before.is_some()));
            for story in narrator.take_stories() {
                let before = before.as_ref().unwrap();
                let events = std::mem::take(&mut since_last_lock);
                let is_row = |event: &&Event| matches!(event, Event::RowInserted { .. });
                let others =
                    events.iter().filter(|it| !is_row(it) && describe(it, game.setup().rules()).is_some());
                let expected = others.count() + usize::from(events.iter().any(|it| is_row(&it)));
                let of_events =
                    story.told.iter().filter(|it| it.topic != Topic::Biome && !it.text.starts_with("New in"));
                assert_eq!(of_events.count(), expected, "{story:?}");
                events_told += expected;

                let full_rows = story
                    .instant
                    .iter()
                    .flat_map(|it| it.rows.iter().map(|&(row, _)| (&it.board, usize::from(row))));
                assert!(full_rows.clone().all(|(board, row)| !board[10 * row..10 * row + 10].contains('.')));
                if let Some(instant) = story.instant.as_ref().filter(|_| before.armed.is_some()) {
                    assert_eq!(
                        &before.landing,
                        if instant.blast.is_empty() { &instant.cells } else { &instant.blast }
                    );
                    drills += usize::from(instant.blast.is_empty());
                }
                let lines = events
                    .iter()
                    .find_map(|it| if let Event::Cleared { lines, .. } = it { Some(*lines) } else { None });
                for event in &events {
                    let Event::WallAttacked { attack, .. } = event else { continue };
                    let forecast = &before.slab.blows[usize::from(lines.unwrap()) - 1];
                    let damage =
                        if let AttackOutcome::Applied { damage, .. } = attack.outcome { damage } else { 0 };
                    assert_eq!(forecast.hurts, damage > 0);
                    let text = if damage == before.slab.hp.unwrap()[0] {
                        "breaks it".into()
                    } else {
                        format!("{damage} HP")
                    };
                    assert!(damage == 0 || forecast.text == text, "{forecast:?}");
                    attacks += 1;
                }
            }
            before = Some(Scene::of(game));
            ControlFlow::<()>::Continue(())
        });
    }
    assert!(events_told > 1000 && attacks > 100 && drills > 20, "{events_told} {attacks} {drills}");
}

#[test]
fn a_skill_is_credited_with_what_it_changed_and_with_nothing_else() {
    let desk = Desk::new();
    let played = |two_hole_bp: u64| {
        desk.write(
            "patch.toml",
            format!(
                "earth.two_hole_bp = {two_hole_bp}\ncaps.hole_patch_bp = 10000\n\
                 skills.backfill1.effects = [{{ type = 'add_hole_patch_chance_bp', basis_points = 10000 }}]"
            ),
        );
        let text = desk.ok("replay record --balance patch.toml --skills backfill1 --player skilled").out;
        let replay = Replay::from_json(&text).unwrap();
        let skill = Skill::new("backfill1", 1, &[], &replay.setup().loadout().effects);
        let mut run = LiveRun::new(replay.setup().clone(), &SkillTree::new(vec![skill]).unwrap());
        let (mut game, mut rows, mut said, mut marks) = (Game::new(replay.setup().clone()), 0, 0, 0);
        for &(at, input) in replay.inputs() {
            let mut events = Vec::new();
            game.apply_with(at, input, &mut events).unwrap();
            rows +=
                events.iter().filter(|it| matches!(it, Event::RowInserted { index: Some(_), .. })).count();
            run = run.restored(&[], at).unwrap();
            run.resume(at, KeyRepeat::default());
            run.controls.press(at, input);
            let frame = serde_json::to_value(run.play_to(at)).unwrap();
            for story in frame["stories"].as_array().unwrap() {
                marks += story["marks"].as_array().map_or(0, Vec::len);
                let texts =
                    story["told"].as_array().unwrap().iter().map(|told| told["text"].as_str().unwrap());
                let counts =
                    texts.filter_map(|text| text.strip_prefix("Backfill1 patched ")?.split(' ').next());
                said += counts.map(|count| count.parse::<usize>().unwrap()).sum::<usize>();
            }
        }
        [rows, said, marks]
    };
    // Every row would have had two holes, or none would.
    let [rows, said, marks] = played(10_000);
    assert!(rows > 5 && said == rows && marks == rows, "{rows} {said} {marks}");
    assert_eq!(played(0)[1..], [0, 0]);
}
