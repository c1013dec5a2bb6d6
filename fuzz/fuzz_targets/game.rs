//! The game under arbitrary valid rules, played by an arbitrary bot with stray keys in between.

#![no_main]

use bottomwell_bots::{Bot, Driver, Profile};
use bottomwell_core::{
    Archetype, Biome, Clock, DeepShaft, Effect, FailMode, Game, Input, Loadout, Reveal, Rules, Setup, Wall,
};
use bottomwell_replay::{Replay, Tape};
use libfuzzer_sys::arbitrary::{Result, Unstructured};

/// Mostly small, and sometimes at or near the limit.
fn number(bytes: &mut Unstructured<'_>) -> Result<u64> {
    Ok(match bytes.arbitrary::<u8>()? {
        small @ ..200 => u64::from(small % 20),
        large @ ..250 => 20 * u64::from(large - 199),
        huge => Rules::MAX_NUMBER - u64::from(255 - huge),
    })
}

fn wall(bytes: &mut Unstructured<'_>, depth: u64) -> Result<Wall> {
    let [hp, a, b, c] = [number(bytes)?.max(1), number(bytes)?, number(bytes)?.max(1), number(bytes)?];
    let modes = [
        FailMode::ResetHp,
        FailMode::PartialReset { percent: a % 101 },
        FailMode::DepthRollback { rows: a.max(1) },
        FailMode::ExtendLock { events: a },
    ];
    let archetypes = [
        Archetype::Standard,
        Archetype::regen(a, b, c),
        Archetype::timed(b, *bytes.choose(&modes)?),
        Archetype::combo(a, c),
    ];
    let archetype =
        bytes.choose(&archetypes)?.with_clock(*bytes.choose(&[Clock::Locks, Clock::Clears, Clock::Rows])?);
    let mut wall = Wall::new(&depth.to_string(), depth, hp, archetype);
    (wall.reward.score, wall.reward.ore) = (a, c);
    Ok(wall)
}

fn biome(bytes: &mut Unstructured<'_>, from_row: u64) -> Result<Biome> {
    let mut biome = Biome::new(&from_row.to_string(), from_row);
    (biome.ore_worth, biome.coin_worth) = (number(bytes)?, number(bytes)?);
    for chance in [&mut biome.rock_bp, &mut biome.gas_bp, &mut biome.lava_bp] {
        *chance = bytes.int_in_range(0..=10_000)?;
    }
    Ok(biome)
}

fn rules(bytes: &mut Unstructured<'_>) -> Result<Rules> {
    let mut r = Rules::default();
    (r.board.open_rows, r.earth.floor_rows, r.board.next_queue) =
        (bytes.int_in_range(4..=28)?, bytes.int_in_range(1..=12)?, bytes.int_in_range(0..=14)?);
    (r.earth.enabled, r.board.hold, r.earth.two_hole_bp) =
        (!bytes.ratio(1, 8)?, bytes.arbitrary()?, bytes.int_in_range(0..=10_000)?);
    r.earth.reveal = *bytes.choose(&[Reveal::EveryClear, Reveal::EarthClears])?;
    r.earth.deep_shaft = *bytes.choose(&[DeepShaft::Headroom, DeepShaft::Earth])?;
    let (t, s) = (&mut r.timing, &mut r.score);
    let times = [
        &mut t.gravity_ms,
        &mut t.min_gravity_ms,
        &mut t.lock_delay_ms,
        &mut t.max_lock_delay_ms,
        &mut t.line_clear_ms,
        &mut t.round_ms,
    ];
    let others = [
        &mut s.hard_drop,
        &mut s.ore,
        &mut s.coin,
        &mut r.money.score_divisor,
        &mut r.money.per_line,
        &mut r.money.ore,
        &mut r.attack.per_line,
    ];
    for value in times.into_iter().chain(others).chain(&mut s.lines).chain(&mut r.attack.multi_clear_bonus) {
        if bytes.arbitrary()? {
            *value = number(bytes)?;
        }
    }
    let (drill, bomb) = (&mut r.tools.drill, &mut r.tools.bomb);
    let digging =
        [&mut drill.charges, &mut drill.price, &mut drill.reach, &mut bomb.charges, &mut bomb.price];
    for value in digging.into_iter().chain([&mut r.hazards.gas_safe_lines, &mut r.money.per_run]) {
        if bytes.arbitrary()? {
            *value = number(bytes)?;
        }
    }
    (r.tools.bomb.radius, r.hazards.gas_rubble) = (bytes.int_in_range(0..=9)?, bytes.int_in_range(0..=32)?);
    r.biomes = (0..bytes.int_in_range(0..=3)?).map(|nth| biome(bytes, 3 * nth)).collect::<Result<_>>()?;
    r.walls = (1..=3).map(|depth| wall(bytes, depth)).collect::<Result<_>>()?;
    Ok(r)
}

/// A restored game shows the same HUD, except that it cannot tell apart sizes of clear that attack alike.
fn assert_restores(game: &Game) {
    let (restored, mut expected) = (Game::restore(game.snapshot()).unwrap(), game.hud());
    if let Some(blow) = &mut expected.blow
        && (1..=4).filter(|&lines| game.setup().attack(lines) == blow.attack.strength).count() > 1
    {
        blow.lines = None;
    }
    assert_eq!(restored.hud(), expected);
}

fn play(mut bytes: Unstructured<'_>) -> Result<()> {
    let Ok(rules) = rules(&mut bytes)?.check() else { return Ok(()) };
    let (mut loadout, mut profile) = (Loadout::default(), Profile::default());
    loadout.effects = vec![
        Effect::AddDeepShaftRows { rows: number(&mut bytes)? },
        Effect::AddHoleAlignChanceBp { basis_points: 10 * number(&mut bytes)? },
        Effect::AddMoneyBonus { percent: number(&mut bytes)? },
        Effect::AddWallDamage { points: number(&mut bytes)? },
    ];
    (profile.tucks, profile.lookahead, profile.beam) =
        (bytes.arbitrary()?, bytes.int_in_range(0..=14)?, bytes.int_in_range(1..=3)?);
    (profile.react_ms, profile.key_ms) = (number(&mut bytes)?.min(60_000), number(&mut bytes)?.min(60_000));
    (profile.waver, profile.seal_cost) =
        (number(&mut bytes)?.min(1_000_000), number(&mut bytes)?.min(1_000_000));
    for (_, weight) in profile.weights.each_mut() {
        *weight = *bytes.choose(&[*weight, *weight, -10_000, 10_000])?;
    }

    let (mut tape, mut bot) = (Tape::new(), Bot::new(&profile).unwrap());
    let mut game = Game::new_with(Setup::new(&rules, loadout, bytes.arbitrary()?), &mut tape);
    let mut driver = Driver::new(&game);
    for step in bytes.take_rest().iter().take(200) {
        match Input::ALL.get(usize::from(step % 32)) {
            Some(&key) => {
                _ = game.apply_with(game.now() + u64::from(step / 32) * 90, key, &mut tape).unwrap()
            }
            None => driver.step(&mut game, &mut bot, &mut tape),
        }
        assert!(game.board().ground_rows() >= game.setup().floor());
        assert!(game.next_wall().is_none_or(|wall| game.stats().max_depth <= wall.depth));
        assert_restores(&game);
    }
    Replay::from_json(&tape.finish(game).to_json()).unwrap().verify().unwrap();
    Ok(())
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let _ = play(Unstructured::new(data));
});
