//! Holds the cache to plain play.

use bottomwell_bots::Bot;
use bottomwell_core::{Band, Biome, Effect, Loadout, Noise};
use serde_json::{Value, json};

use super::*;
use crate::play::player::run_of_bot;

/// Rules in which walls, bands and biomes lie about as deep as runs get.
fn rules() -> Rules {
    let mut rules = Rules::default();
    rules.timing.piece_limit = 22;
    rules
        .walls
        .iter_mut()
        .zip([3, 6, 9, 12, 15])
        .for_each(|(wall, depth)| (wall.depth, wall.hp) = (depth, 4));
    rules.earth.bands = [0, 7, 10, 13].map(|row| Band::new(row, 5 + row, 3)).into();
    let biome = |row: u64| json!({ "id": format!("b{row}"), "name": "B", "from_row": row, "gas_bp": 1500 });
    rules.biomes = [8, 12].map(|row| serde_json::from_value::<Biome>(biome(row)).unwrap()).into();
    rules.tools.bomb.charges = 1;
    rules
}

/// Every number and flag in some data.
fn leaves(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(leaves).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(leaves).collect(),
        Value::Number(_) | Value::Bool(_) => vec![value],
        _ => Vec::new(),
    }
}

/// Each valid change of one key of the rules or the profile, up or down, and some changes of the lists.
fn neighbours() -> Vec<(Ruleset, Profile)> {
    let base = json!([rules(), Profile::default()]);
    let mut all = Vec::new();
    for nth in 0..leaves(&mut base.clone()).len() {
        for step in [-1, 1, 40] {
            let mut data = base.clone();
            let leaf = leaves(&mut data).swap_remove(nth);
            *leaf = match (leaf.as_bool(), leaf.as_i64(), leaf.as_f64()) {
                (Some(flag), ..) => json!(!flag),
                (_, Some(whole), _) => json!(whole + step),
                (.., number) => json!(number.unwrap() + step as f64 / 10.0),
            };
            all.extend(serde_json::from_value::<(Rules, Profile)>(data));
        }
    }
    let edits: [fn(&mut Rules); 5] = [
        |rules| rules.walls.reverse(),
        |rules| drop(rules.walls.pop()),
        |rules| drop(rules.walls.remove(0)),
        |rules| drop(rules.biomes.pop()),
        |rules| rules.biomes.clear(),
    ];
    for edit in edits {
        let mut rules = rules();
        edit(&mut rules);
        all.push((rules, Profile::default()));
    }
    let valid = all.into_iter().filter(|(_, profile)| Bot::new(profile).is_ok());
    valid.filter_map(|(rules, profile)| Some((rules.check().ok()?, profile))).collect()
}

/// The run that the cache gives, and whether it had to be played.
fn through(cache: &RunCache, setup: &Setup, profile: &Profile) -> (Run, bool) {
    let mut was_played = false;
    let runs = cache.part_for(|| Scope::of(profile, setup.rules())).unwrap();
    let run = runs.get_or_play(setup.clone(), |setup| {
        was_played = true;
        run_of_bot(setup, &mut Bot::new(profile).unwrap())
    });
    (run, was_played)
}

#[test]
fn after_any_change_to_the_rules_the_player_or_the_loadout_a_cached_run_is_the_plain_one() {
    let (base, cache) = (rules().check().unwrap(), RunCache::for_many_jobs());
    let (mut noise, mut counts) = (Noise::new(7, 0), [0; 2]);
    for (nth, (rules, profile)) in (0..).zip(neighbours()) {
        for round in 0..6 {
            let [seed, effect, broken, _] = noise.rolls(6 * nth + round, [40, 8, 12, 1]);
            through(&cache, &Setup::new(&base, Loadout::default(), seed.into()), &Profile::default());
            let mut loadout = Loadout::default();
            loadout.effects.extend((effect == 0).then_some(Effect::AddOreWeight { points: 2 }));
            loadout.broken_walls.extend(rules.walls.get(broken as usize).map(|wall| wall.id.clone()));
            let setup = Setup::new(&rules, loadout, seed.into());
            let (run, was_played) = through(&cache, &setup, &profile);
            assert_eq!(run, run_of_bot(setup.clone(), &mut Bot::new(&profile).unwrap()), "{setup:?}");
            counts[usize::from(was_played)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 400), "found and played: {counts:?}");
}

#[test]
fn a_run_is_played_again_only_if_it_got_to_the_wall_that_has_changed() {
    let (cache, profile) = (RunCache::for_one_job(), Profile::default());
    let mut harder = rules();
    harder.walls[2].hp += 1;
    let [usual, harder] = [rules(), harder].map(|it| Setup::new(&it.check().unwrap(), Loadout::default(), 0));
    let mut counts = [0; 2];
    for seed in 0..60 {
        let (run, _) = through(&cache, &usual.with_seed(seed), &profile);
        let (_, was_played) = through(&cache, &harder.with_seed(seed), &profile);
        assert_eq!(was_played, run.numbers[Number::Depth] >= 9);
        assert!(!through(&cache, &usual.with_seed(seed), &profile).1);
        counts[usize::from(was_played)] += 1;
    }
    assert!(counts.iter().all(|&count| count > 5), "{counts:?}");
}

#[test]
fn a_full_cache_keeps_to_its_size_and_still_holds_the_latest_run() {
    let (cache, profile) = (RunCache::of_size(200_000), Profile::default());
    let setup = Setup::new(&rules().check().unwrap(), Loadout::default(), 0);
    for seed in 0..1000 {
        assert!(through(&cache, &setup.with_seed(seed), &profile).1);
        assert!(!through(&cache, &setup.with_seed(seed), &profile).1);
    }
    assert!(cache.runs.unwrap().len() <= 200_000 / size_of::<Run>());
}
