use bottomwell_core::{AttackOutcome, Clock, FailMode, Progress, SkillTree, WallState};

use super::*;

/// HP and both counters after each of some locks, given as the lines that each clears.
fn turns<const N: usize>(hp: u64, archetype: Archetype, locks: [u8; N]) -> [[u64; 3]; N] {
    let wall = Wall::new("w", 9, hp, archetype);
    let mut state = WallState::fresh(&wall);
    locks.map(|lines| {
        state.take_turn(&wall, lines, [0, 2, 5, 8, 12][usize::from(lines)]);
        [state.hp(), state.counters(&wall)[0], state.counters(&wall)[1]]
    })
}

fn outcome(events: &[Event]) -> AttackOutcome {
    let attack = |event: &Event| {
        if let Event::WallAttacked { attack, .. } = event { Some(attack.outcome) } else { None }
    };
    events.iter().find_map(attack).unwrap()
}

fn hp(game: &Game) -> Option<u64> {
    game.active_wall().map(|(_, state)| state.hp())
}

#[test]
fn an_attack_is_its_lines_its_bonus_and_the_wall_damage() {
    let setup = setup(|_| (), &[Effect::AddWallDamage { points: 3 }]);
    assert_eq!([0, 1, 2, 3, 4].map(|lines| setup.attack(lines)), [0, 5, 8, 11, 15]);
}

#[test]
fn a_wall_breaks_at_zero_and_that_lock_reveals_nothing() {
    for (full, left) in [(6, Some(1)), (5, None), (4, None)] {
        let mut game = at_wall(full, Archetype::Standard, &[]);
        drop_piece(&mut game);
        assert_eq!((hp(&game), game.stats().depth), (left, 5));
        drop_piece(&mut game);
        assert_eq!(game.stats().depth, if left.is_some() { 5 } else { 7 });
    }
}

#[test]
fn a_gate_of_six_blocks_five_and_lets_six_and_seven_through() {
    let attack = |points| {
        outcome(&drop_piece(&mut at_wall(20, Archetype::combo(6, 0), &[Effect::AddWallDamage { points }])))
    };
    assert!(matches!(attack(0), AttackOutcome::BlockedByComboGate { attack: 5, required: 6, .. }));
    assert!(matches!(attack(1), AttackOutcome::Applied { damage: 6, .. }));
    assert!(matches!(attack(2), AttackOutcome::Applied { damage: 7, .. }));
}

#[test]
fn blocked_attacks_add_up_only_with_a_carry() {
    assert_eq!(turns(20, Archetype::combo(6, 0), [2, 2]), [[20, 0, 0], [20, 0, 0]]);
    assert_eq!(
        turns(20, Archetype::combo(6, 2), [1, 0, 1, 1]),
        [[20, 2, 2], [20, 2, 1], [20, 4, 2], [14, 0, 0]]
    );
}

#[test]
fn a_carry_expires_after_its_locks_without_a_clear() {
    assert_eq!(
        turns(20, Archetype::combo(6, 2), [2, 0, 0, 1]),
        [[20, 5, 2], [20, 5, 1], [20, 0, 0], [20, 2, 2]]
    );
}

#[test]
fn regen_heals_each_full_interval_but_never_above_full_hp() {
    assert_eq!(turns(9, Archetype::regen(3, 2, 0), [0, 0]), [[9, 0, 1], [9, 0, 0]]);
    assert_eq!(
        turns(9, Archetype::regen(3, 2, 0), [2, 0, 0, 0]),
        [[4, 0, 1], [7, 0, 0], [7, 0, 1], [9, 0, 0]]
    );
}

#[test]
fn a_wall_at_full_hp_gives_no_heal_event() {
    let events = waste(&mut at_wall(9, Archetype::regen(3, 1, 0), &[]));
    assert!(events.iter().all(|event| event.wall().is_none()));
}

#[test]
fn grace_pauses_regen_after_a_hit() {
    assert_eq!(
        turns(9, Archetype::regen(1, 1, 2), [1, 0, 0, 0]),
        [[7, 2, 0], [7, 1, 0], [7, 0, 0], [8, 0, 0]]
    );
}

#[test]
fn a_clock_counts_locks_clears_or_rows() {
    let timers = |clock| {
        turns(99, Archetype::timed(9, FailMode::ResetHp).with_clock(clock), [0, 3, 1]).map(|it| it[1])
    };
    assert_eq!([Clock::Locks, Clock::Clears, Clock::Rows].map(timers), [[8, 7, 6], [9, 8, 7], [9, 6, 5]]);
    // Four rows are two whole intervals.
    assert_eq!(turns(20, Archetype::regen(1, 2, 0).with_clock(Clock::Rows), [4]), [[10, 0, 0]]);
}

#[test]
fn reset_hp_undoes_all_damage_unless_the_last_tick_breaks_the_wall() {
    assert_eq!(turns(8, Archetype::timed(2, FailMode::ResetHp), [2, 1]), [[3, 1, 0], [8, 2, 0]]);
    assert_eq!(turns(7, Archetype::timed(2, FailMode::ResetHp), [2, 1])[1][0], 0);
}

#[test]
fn partial_reset_heals_a_share_of_full_hp_rounded_down() {
    let timed = Archetype::timed(1, FailMode::PartialReset { percent: 25 });
    assert_eq!(turns(15, timed, [2, 0]), [[13, 1, 0], [15, 1, 0]]);
}

#[test]
fn extend_lock_seals_the_wall_and_stops_its_timer() {
    let timed = Archetype::timed(2, FailMode::ExtendLock { events: 2 });
    assert_eq!(
        turns(20, timed, [0, 1, 4, 4, 1]),
        [[20, 1, 0], [18, 2, 2], [18, 2, 1], [18, 2, 0], [16, 1, 0]]
    );
}

#[test]
fn a_rollback_stops_at_the_surface() {
    let mut game = at_wall(20, Archetype::timed(1, FailMode::DepthRollback { rows: 99 }), &[]);
    waste(&mut game);
    assert_eq!(game.stats().depth, 0);
}

#[test]
fn a_reward_is_paid_once_and_its_buff_lasts_one_run() {
    let (mut rules, mut wall, tree) =
        (rules(), Wall::new("w", 5, 1, Archetype::Standard), SkillTree::new(vec![]).unwrap());
    (wall.reward.score, wall.reward.money, wall.reward.ore, wall.reward.coins) = (1000, 30, 5, 2);
    wall.reward.buff = vec![Effect::AddRoundTimeSeconds { seconds: 10 }];
    (rules.walls, rules.money.ore, rules.money.coin) = (vec![wall], 1, 4);
    let (rules, mut progress) = (rules.check().unwrap(), Progress::default());

    let mut run = || {
        let setup = Setup::new(&rules, progress.loadout(&tree), 0);
        let mut game = Puzzle::new(&"####..#### ".repeat(6)).pieces("O").depth(5).start(setup).unwrap();
        drop_piece(&mut game);
        let (deadline, score, repeat) =
            (game.setup().deadline().unwrap(), game.stats().score, game.repeat_payout().total());
        (deadline, score, progress.settle(game).total(), repeat)
    };
    // 21 rows of drop and a double score 342. The reward adds 10 for score, 5 ore, 8 for coins and 30.
    assert_eq!([run(), run(), run()], [(60_000, 1342, 58, 5), (70_000, 342, 5, 5), (60_000, 342, 5, 5)]);
    assert_eq!((progress.money, progress.broken_walls), (68, vec!["w".to_owned()]));
}

#[test]
fn a_wall_that_is_already_broken_pays_nothing() {
    let (mut rules, mut wall) = (rules(), Wall::new("w", 5, 1, Archetype::Standard));
    wall.reward.money = 30;
    rules.walls = vec![wall];
    let (tree, mut progress) = (SkillTree::new(vec![]).unwrap(), Progress::default());
    let setup = Setup::new(&rules.check().unwrap(), progress.loadout(&tree), 0);
    let mut game = Puzzle::new(&"####..#### ".repeat(6)).pieces("O").depth(5).start(setup).unwrap();
    drop_piece(&mut game);
    // A score of 342 and two lines pay 5.
    assert_eq!([progress.settle(game.clone()).total(), progress.settle(game).total()], [35, 5]);
    assert_eq!((progress.money, progress.broken_walls), (40, vec!["w".to_owned()]));
}
