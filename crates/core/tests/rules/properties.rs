use bottomwell_core::{
    Biome, Board, Cell, Clock, DeepShaft, Earth, FailMode, Listener, Placement, Reveal, Tool,
};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};

use super::{reference::PlainBoard, *};

fn archetypes() -> impl Strategy<Value = Archetype> {
    let modes = vec![
        FailMode::ResetHp,
        FailMode::PartialReset { percent: 40 },
        FailMode::DepthRollback { rows: 2 },
        FailMode::ExtendLock { events: 3 },
    ];
    let any = prop_oneof![
        Just(Archetype::Standard),
        (0..3u64, 1..4u64, 0..3u64)
            .prop_map(|(heal, interval, grace)| Archetype::regen(heal, interval, grace)),
        (1..12u64, select(modes)).prop_map(|(timer, mode)| Archetype::timed(timer, mode)),
        (0..7u64, 0..5u64).prop_map(|(gate, carry)| Archetype::combo(gate, carry)),
    ];
    (any, select(vec![Clock::Locks, Clock::Clears, Clock::Rows])).prop_map(|(it, clock)| it.with_clock(clock))
}

prop_compose! {
    fn setups()(
        seed: u64,
        (open_rows, floor_rows, shaft) in (8..=24u64, 1..=5u64, 0..=3u64),
        (gravity, lock_delay, line_clear) in (select(vec![0, 60, 500]), select(vec![0, 200, 500]), select(vec![0, 180])),
        (reveal, deep_shaft) in (select(vec![Reveal::EveryClear, Reveal::EarthClears]), select(vec![DeepShaft::Headroom, DeepShaft::Earth])),
        [two, patch, align] in [select(vec![0, 3500, 10_000]), select(vec![0, 3500, 10_000]), select(vec![0, 7500, 10_000])],
        (stone, points) in (1..=44u64, 0..=6u64),
        walls in prop::collection::vec((1..9u64, archetypes()), 0..5),
        biomes in prop::collection::vec((0..300u64, prop::option::of(0..=10_000u64), [0..3000u64, 0..6000, 0..6000]), 0..3),
        (charges, price, reach, radius, gas_rubble, ward) in (0..3u64, 0..3u64, 0..5u64, 0..4u64, 0..12u64, select(vec![0, 0, 3333])),
    ) -> Setup {
        let effects = [
            Effect::AddDeepShaftRows { rows: shaft },
            Effect::AddHolePatchChanceBp { basis_points: patch },
            Effect::AddHoleAlignChanceBp { basis_points: align },
            Effect::AddOreWeight { points },
            Effect::AddCoinWeight { points },
            Effect::AddHazardWardBp { basis_points: ward },
        ];
        let edit = |rules: &mut Rules| {
            let (earth, timing) = (&mut rules.earth, &mut rules.timing);
            (earth.floor_rows, earth.reveal, earth.deep_shaft, earth.two_hole_bp, earth.stone) = (floor_rows, reveal, deep_shaft, two, stone);
            (timing.gravity_ms, timing.lock_delay_ms, timing.line_clear_ms) = (gravity, lock_delay, line_clear);
            rules.board.open_rows = open_rows;
            let (drill, bomb) = (&mut rules.tools.drill, &mut rules.tools.bomb);
            (drill.charges, drill.price, drill.reach, bomb.charges, bomb.radius) = (charges, price, reach, charges, radius);
            (rules.hazards.gas_rubble, rules.money.ore) = (gas_rubble, 1);
            for (i, (worth, two_hole_bp, chances)) in (0..).zip(biomes) {
                let mut biome = Biome::new(&format!("b{i}"), 1 + 4 * i);
                (biome.ore_worth, biome.coin_worth, biome.two_hole_bp) = (worth, 300 - worth, two_hole_bp);
                [biome.rock_bp, biome.gas_bp, biome.lava_bp] = chances;
                rules.biomes.push(biome);
            }
            for (i, (hp, archetype)) in (0..).zip(walls) {
                rules.walls.push(Wall::new(&format!("w{i}"), 1 + 2 * i, hp, archetype));
                rules.walls[i as usize].reward.money = 1 << i;
            }
        };
        setup(edit, &effects).with_seed(seed)
    }
}

/// For each piece: a wait, and a stray key now and then.
fn habits() -> impl Strategy<Value = Vec<(u64, Option<Input>)>> {
    prop::collection::vec((0..600u64, prop::option::weighted(0.15, select(Input::ALL))), 80)
}

/// Keys that put the piece low and leave few gaps. Random keys alone would never clear a line.
fn tidy_keys(game: &Game) -> Vec<Input> {
    let cost = |board: &Board, at: Placement| {
        let gap = |&(x, y): &(i8, i8)| {
            y > 0
                && board.cell(x as usize, y as usize - 1) == Cell::Empty
                && !at.cells().contains(&(x, y - 1))
        };
        at.cells().iter().map(|cell| i32::from(cell.1) + 9 * i32::from(gap(cell))).sum::<i32>()
    };
    let keys = |i: usize| {
        [
            vec![Input::Cw; i / 11],
            vec![if i % 11 < 5 { Input::Left } else { Input::Right }; (i % 11).abs_diff(5)],
        ]
        .concat()
    };
    let tried = |keys: &Vec<Input>| {
        let mut game = game.clone();
        press(&mut game, keys);
        game.ghost().map_or(i32::MAX, |at| cost(game.board(), at))
    };
    [(0..44).map(keys).min_by_key(tried).unwrap(), vec![Input::HardDrop]].concat()
}

fn timeline(setup: &Setup, habits: &[(u64, Option<Input>)]) -> Vec<(u64, Input)> {
    let (mut game, mut inputs, mut now) = (Game::new(setup.clone()), Vec::new(), 0);
    for &(wait, stray) in habits {
        now += 180 + wait;
        game.advance(now).unwrap();
        for key in stray.map_or_else(|| tidy_keys(&game), |key| vec![key]) {
            game.apply(now, key).unwrap();
            inputs.push((now, key));
        }
    }
    inputs
}

struct Invariants {
    board: PlainBoard,
    broken: Vec<usize>,
    armed: Option<Tool>,
}

impl Listener for Invariants {
    fn event(&mut self, _: u64, event: Event) {
        match event {
            Event::Spawned { .. } => self.armed = None,
            Event::Armed { tool, .. } => self.armed = tool,
            Event::Locked { at, .. } => self.board.lock(at, self.armed),
            Event::RowInserted { row, index, .. } => {
                assert!(matches!(row.holes(), 1 | 2), "every row is playable");
                self.board.insert(index);
            }
            Event::WallBroken { wall, .. } => {
                assert!(!self.broken.contains(&wall), "a wall breaks once");
                self.broken.push(wall);
            }
            _ => {}
        }
    }

    fn settled(&mut self, game: &Game) {
        let (setup, stats) = (game.setup(), game.stats());
        self.board.assert_is(game.board());
        assert_eq!([stats.ore_worth, stats.coin_worth], self.board.mined);
        assert_eq!(game.board().height(), setup.height());
        assert!(game.board().ground_rows() >= setup.floor(), "the floor is always present");
        let mut unbroken = setup.rules().walls.iter().enumerate().filter(|(i, _)| !self.broken.contains(i));
        assert!(
            unbroken.all(|(_, wall)| stats.max_depth <= wall.depth),
            "depth never passes an unbroken wall"
        );
        assert_eq!(
            stats.wall_money,
            self.broken.iter().map(|i| 1 << i).sum::<u64>(),
            "each reward is paid once"
        );
    }
}

pub(super) fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

#[test]
fn invariants_hold_and_the_board_equals_the_plain_one_at_every_lock() {
    let (walls_broken, dug) = (std::cell::Cell::new(0), std::cell::Cell::new([0; 5]));
    proptest!(config(150), |(setup in setups(), habits in habits())| {
        let mut invariants = Invariants { board: PlainBoard::new(&setup), broken: Vec::new(), armed: None };
        let mut game = Game::new_with(setup.clone(), &mut invariants);
        for (at, key) in timeline(&setup, &habits) {
            game.apply_with(at, key, &mut invariants).unwrap();
            prop_assert_eq!(game.ghost(), game.piece().map(|at| invariants.board.dropped(at)));
        }
        walls_broken.set(walls_broken.get() + invariants.broken.len());
        let it = game.stats();
        let counts = [it.drills, it.bombs, it.rocks_cracked, it.explosions, it.ore_burnt];
        dug.set(std::array::from_fn(|i| dug.get()[i] + counts[i]));
    });
    assert!(dug.get().iter().all(|&count| count > 10), "{:?}", dug.get());
    assert!(walls_broken.get() > 50, "these games broke only {} walls", walls_broken.get());
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn slicing_time_or_restoring_a_snapshot_changes_nothing(setup in setups(), habits in habits(), frame in 1..50u64) {
        let (mut jumped, mut sliced) = ((Game::new(setup.clone()), Vec::new()), (Game::new(setup.clone()), Vec::new()));
        for (at, key) in timeline(&setup, &habits) {
            for now in (sliced.0.now()..at).step_by(frame as usize) {
                sliced.0.advance_with(now, &mut sliced.1).unwrap();
            }
            sliced.0 = Game::restore(sliced.0.snapshot()).unwrap();
            for (game, events) in [&mut jumped, &mut sliced] {
                game.apply_with(at, key, events).unwrap();
            }
        }
        prop_assert_eq!(jumped.1, sliced.1);
        prop_assert_eq!(jumped.0.snapshot(), sliced.0.snapshot());
    }

    /// The plain reference is a snapshot, which has all of the state.
    #[test]
    fn two_states_have_one_checksum_just_if_they_have_one_snapshot(setup in setups(), habits in habits()) {
        let mut game = Game::new(setup.clone());
        let mut seen = std::collections::BTreeMap::new();
        for (at, key) in timeline(&setup, &habits) {
            game.apply(at, key).unwrap();
            prop_assert_eq!(Game::restore(game.snapshot()).unwrap().checksum(), game.checksum());
            let earlier = seen.insert(game.checksum(), game.snapshot());
            prop_assert!(earlier.is_none_or(|it| it == game.snapshot()));
        }
    }

    #[test]
    fn a_puzzle_of_a_game_plays_on_as_the_game_does(setup in setups(), habits in habits(), from in 0..40usize) {
        let mut game = Game::new(setup.clone());
        for _ in 0..from {
            let keys = tidy_keys(&game);
            press(&mut game, &keys);
        }
        press(&mut game, &[]);
        if game.end().is_none() {
            let mut drawn = Puzzle::from_game(&game).start(setup).unwrap();
            for (_, stray) in habits {
                let keys = stray.map_or_else(|| tidy_keys(&game), |key| vec![key]);
                prop_assert_eq!(press(&mut drawn, &keys), press(&mut game, &keys));
                prop_assert_eq!((drawn.board(), drawn.purse()), (game.board(), game.purse()));
            }
        }
    }

    #[test]
    fn rows_equal_the_plain_ones_from_the_top_or_from_any_index(setup in setups()) {
        let mut above = None;
        for (index, row) in (0..200).zip(Earth::new(&setup)) {
            let (cells, hole) = reference::row(&setup, false, index, above);
            prop_assert_eq!(row.cells(), cells);
            prop_assert_eq!(Earth::from_row(&setup, index).next(), Some(row));
            above = Some(hole);
        }
    }
}
