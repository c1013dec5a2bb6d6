//! Biomes, hazards, tools and the purse, against hand-worked values.

use bottomwell_core::{Biome, BuyError, End, Progress, Reveal, Skill, SkillTree, Tool};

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
fn a_rock_row_cracks_and_must_be_filled_again() {
    let mut game = puzzle(|_| (), &[], "@*#J..####", "O");
    drop_piece(&mut game);
    assert_eq!(stack(&game), ["....OO....", "%*#...####"]);
    assert_eq!((game.stats().lines, game.stats().rocks_cracked, game.stats().score), (0, 1, 0));
    assert!(hud(&game).contains("CRACKED: rock held 1 full row back"));
}

#[test]
fn lava_burns_only_its_own_row() {
    let mut game = puzzle(|_| (), &[], "~**$..####\n#*##..####", "O");
    drop_piece(&mut game);
    let it = game.stats();
    assert_eq!((it.ore, it.coins, it.ore_burnt, it.coins_burnt, it.score), (1, 0, 2, 1, 300 + 50));
    assert!(hud(&game).contains("BURNT: lava took 2 ore and 1 coin"));
}

#[test]
fn gas_explodes_under_a_single_and_its_rubble_holds_the_depth_back() {
    let mut vented = puzzle(|_| (), &[], "&###..####\n####..####", "O");
    drop_piece(&mut vented);
    assert_eq!((vented.stats().explosions, vented.board().ground_rows()), (0, 1));

    let mut game = puzzle(|rules| rules.hazards.gas_rubble = 2, &[], "&###..####", "O");
    drop_piece(&mut game);
    assert_eq!((game.stats().explosions, game.stats().depth, game.board().ground_rows()), (1, 1, 3));

    let mut extra = puzzle(|_| (), &[], "####..####\n.#########", "O");
    drop_piece(&mut extra);
    assert_eq!((extra.stats().ground_lines, extra.stats().depth), (1, 0));
}

#[test]
fn rubble_with_no_room_buries_the_run_and_the_lock_counts() {
    let mut game = puzzle(|rules| rules.hazards.gas_rubble = 32, &[], "&###..####", "O");
    drop_piece(&mut game);
    // Of 21 rows, one is new earth and one is the rest of the O.
    assert_eq!((game.end(), game.stats().pieces, game.stats().rubble_rows), (Some(End::Buried), 1, 19));
}

#[test]
fn a_drill_sinks_each_cell_as_far_as_it_reaches() {
    let board = "....JJ....\n....J.....\n.###.#####";
    let mut game =
        puzzle(|rules| rules.tools.drill.reach = 2, &[Effect::AddDrillCharges { charges: 1 }], board, "OO");
    press(&mut game, &[Input::Drill, Input::HardDrop]);
    assert_eq!(stack(&game), ["....O.....", "....OO....", "....JJ....", "....JO....", ".###.#####"]);
    assert_eq!((game.charges(Tool::Drill), game.apply(0, Input::Drill)), (0, Ok(false)));
}

#[test]
fn a_bomb_mines_by_the_rows_worth_and_the_purse_buys_another() {
    let edit = |rules: &mut Rules| {
        (rules.tools.bomb.charges, rules.tools.bomb.price, rules.money.ore, rules.score.ore) = (1, 4, 3, 33);
        rules.biomes.push(Biome::new("rich", 0));
        rules.biomes[0].ore_worth = 150;
    };
    let mut game = puzzle(edit, &[Effect::AddMoneyBonus { percent: 50 }], ".#**~J*@*#", "OOO");
    press(&mut game, &[Input::Bomb]);
    assert!(hud(&game).contains("ARMED: a bomb here would blast 1 cell, defuse 1 hazard, mine 2 ore"));
    drop_piece(&mut game);
    assert_eq!(stack(&game), [".#*%%.%@*#"]);
    // Each cell scores 33 * 150 / 100, rounded down, and the two pay 300 * 3 / 100.
    assert_eq!((game.stats().score, game.purse()), (2 * 49, 9));

    press(&mut game, &[Input::Bomb, Input::Hold]);
    assert_eq!((game.armed(), game.stats().spent), (None, 0));
    press(&mut game, &[Input::Bomb, Input::HardDrop]);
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
