//! What a drill or a bomb scores, beside the score of the board that the core's own lock leaves.

use bottomwell_core::{Biome, Game, Loadout, Rules, Setup, Tool};
use fearless_simd::Simd;

use super::scores::any_weights;
use crate::{
    Bot, Driver, Profile, Vectors, View,
    outlook::{Outlook, Position, Prices},
    shapes::Spot,
    tool_drops::{Blasts, Tries, score_of_drill},
    trials::Trials,
    vectors::at_level,
};

fn hazardous_game(seed: u64) -> Game {
    let mut rules = Rules::default();
    let biome = |id, from_row, worth| {
        let mut biome = Biome::new(id, from_row);
        (biome.ore_worth, biome.coin_worth) = (worth, 400 - worth);
        (biome.rock_bp, biome.gas_bp, biome.lava_bp) = (3000, 2000, 2000);
        biome
    };
    rules.biomes = vec![biome("upper", 1, 30), biome("lower", 4, 250)];
    rules.earth.bands.iter_mut().for_each(|band| band.coin = band.ore);
    (rules.tools.drill.reach, rules.tools.bomb.radius) = (1 + seed % 5, 1 + seed % 3);
    rules.earth.floor_rows = [3, 7][seed as usize % 2];
    rules.caps.deep_shaft_rows = 0;
    rules.walls.iter_mut().zip(2..).for_each(|(wall, depth)| wall.depth = depth);
    Game::new(Setup::new(&rules.check().unwrap(), Loadout::default(), seed))
}

#[test]
fn every_try_of_a_tool_scores_what_the_cores_own_lock_does() {
    let (mut tries, mut cracks, mut high) = (0, 0, 0);
    for (seed, vectors) in (0..30).zip(Vectors::available().into_iter().cycle()) {
        let (mut game, weights) = (hazardous_game(seed), any_weights(seed));
        let profile = Profile { mistake_bp: 3000, misdrop_bp: 2000, ..Profile::default() };
        let (mut driver, mut bot) = (Driver::new(&game), Bot::new(&profile).unwrap());
        while let Some(view) = View::of(&game) {
            let wall = view.wall().map(|(wall, _)| wall);
            let outlook =
                Outlook { view: &view, weights: &weights, prices: &Prices::of(&view), wall, called_for: 2 };
            for tool in [Tool::Drill, Tool::Bomb] {
                at_level!(vectors, simd => {
                    let position = Position::of(simd, &view);
                    let mut root = Trials::new(simd, &outlook, &position);
                    let of_tool = Tries::of(&root, tool);
                    for above in of_tool.bits().map(|bit| of_tool.spot(bit)) {
                        let at = view.board().dropped(Spot { y: view.board().height(), ..above }.placement());
                        let spot = position.field.dropped(above);
                        assert_eq!(spot, Spot::of(at));
                        let fast = match tool {
                            Tool::Drill => score_of_drill(&mut root, spot),
                            _ => Blasts::new(&root).score(&root, spot),
                        };
                        assert_eq!(fast, root.score_by_the_core(spot, Some(tool)), "{tool} {spot:?} on {:?}", view.board());
                        tries += 1;
                        cracks += view.after(at, Some(tool)).map_or(0, |(_, resolved)| u32::from(resolved.cracked));
                        high += u32::from(spot.top() > 15);
                    }
                });
            }
            driver.step(&mut game, &mut bot, &mut ());
        }
    }
    assert!(tries > 10_000 && cracks > 50 && high > 500, "{tries} tries, {cracks} cracks, {high} high up");
}
