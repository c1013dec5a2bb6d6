//! Biomes, hazards, tools and the purse, against hand-worked values.

use bottomwell_core::{Biome, BuyError, End, Progress, Reveal, Skill, SkillTree};

use super::*;

fn puzzle(edit: impl FnOnce(&mut Rules), effects: &[Effect], board: &str, pieces: &str) -> Game {
    let dig_only = |rules: &mut Rules| {
        (rules.earth.reveal, rules.earth.floor_rows, rules.score.hard_drop) = (Reveal::EarthClears, 1, 0);
        rules.money.per_run = 7;
        edit(rules);
    };
    Puzzle::new(board).pieces(pieces).start(setup(dig_only, effects)).unwrap()
}

fn hud(game: &Game) -> String {
    game.hud().lines().iter().map(|line| line.text.clone() + "\n").collect()
}

#[test]
fn ground_above_the_floor_holds_the_depth_back() {
    let mut game = puzzle(|_| (), &[], "####..####\n.#########", "O");
    drop_piece(&mut game);
    assert_eq!((game.stats().ground_lines, game.stats().depth), (1, 0));
}

#[test]
fn rubble_with_no_room_buries_the_run_and_the_lock_counts() {
    let mut game = puzzle(|rules| rules.hazards.gas_rubble = 32, &[], "&###..####", "O");
    drop_piece(&mut game);
    // Of 21 rows, one is new earth and one is the rest of the O.
    assert_eq!((game.end(), game.stats().pieces, game.stats().rubble_rows), (Some(End::Buried), 1, 19));
}

#[test]
fn a_bomb_mines_by_the_rows_worth_and_the_purse_buys_another() {
    let edit = |rules: &mut Rules| {
        (rules.tools.bomb.charges, rules.tools.bomb.price, rules.money.ore, rules.score.ore) = (1, 4, 3, 33);
        rules.biomes.push(Biome::new("rich", 0));
        rules.biomes[0].ore_worth = 150;
    };
    let mut game = puzzle(edit, &[Effect::AddMoneyBonus { percent: 50 }], ".#**~J*@*#", "OOO");
    game.play_keys("bomb").unwrap();
    assert!(hud(&game).contains("ARMED: a bomb here would blast 1 cell, defuse 1 hazard, mine 2 ore"));
    drop_piece(&mut game);
    assert_eq!(stack(&game), [".#*%%.%@*#"]);
    // Each cell scores 33 * 150 / 100, rounded down, and the two pay 300 * 3 / 100.
    assert_eq!((game.stats().score, game.purse()), (2 * 49, 9));

    game.play_keys("bomb hold").unwrap();
    assert_eq!((game.armed(), game.stats().spent), (None, 0));
    game.play_keys("bomb drop").unwrap();
    // 7 for the run and 5 in the purse, and half as much again.
    assert_eq!((game.stats().spent, game.purse(), game.payout().total()), (4, 5, 18));
    assert!(hud(&game).starts_with("DEPTH 0 (rich)\nBOMB: costs 4\nPURSE: 5\n"));
}

#[test]
fn ranks_cost_more_each_time_and_may_wait_for_a_wall() {
    let mut skill = Skill::new("bits", 15, &[], &[Effect::AddDrillCharges { charges: 1 }]);
    (skill.ranks, skill.cost_growth_percent, skill.requires_walls) = (3, 50, vec!["gate".into()]);
    let (tree, mut progress) = (SkillTree::new(vec![skill]).unwrap(), Progress::default());
    progress.money = 100;
    assert_eq!(progress.buy(&tree, "bits"), Err(BuyError::RequiresWall("gate".into())));
    assert!(progress.for_sale(&tree).is_empty());
    progress.broken_walls.push("gate".into());
    let left = [(); 3].map(|()| progress.buy(&tree, "bits").map(|()| progress.money).unwrap());
    assert_eq!(left, [100 - 15, 85 - 22, 63 - 33]);
    assert_eq!(progress.buy(&tree, "bits"), Err(BuyError::Owned));
    assert_eq!(progress.loadout(&tree).uncapped().drill_charges, 3);
}

#[test]
fn a_wall_that_returns_is_not_saved_and_pays_every_time() {
    let edit = |rules: &mut Rules| {
        let mut wall = Wall::new("gate", 5, 1, Archetype::Standard);
        (wall.returns, wall.reward.money) = (true, 40);
        rules.walls.push(wall);
    };
    let mut game = Puzzle::new("####..####").pieces("O").depth(5).start(setup(edit, &[])).unwrap();
    drop_piece(&mut game);
    assert_eq!(game.repeat_payout().walls, 40);
    let mut progress = Progress::default();
    progress.settle(Game::restore(game.snapshot()).unwrap());
    assert!(progress.broken_walls.is_empty() && progress.money > 40);
}
