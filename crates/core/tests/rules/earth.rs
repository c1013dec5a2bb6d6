use bottomwell_core::{Band, Cell, Earth, EarthRow};

use super::*;

fn rows(edit: impl FnOnce(&mut Rules), effects: &[Effect]) -> Vec<EarthRow> {
    Earth::new(&setup(edit, effects)).take(2000).collect()
}

#[test]
fn a_second_hole_comes_never_or_always_at_the_ends_of_its_chance() {
    assert!(rows(|rules| rules.earth.two_hole_bp = 0, &[]).iter().all(|row| row.holes() == 1));
    assert!(rows(|rules| rules.earth.two_hole_bp = 10_000, &[]).iter().all(|row| row.holes() == 2));
}

#[test]
fn a_certain_patch_leaves_one_hole_and_counts_only_rows_that_had_two() {
    let patched = rows(|_| (), &[Effect::AddHolePatchChanceBp { basis_points: 10_000 }]);
    for (before, after) in rows(|_| (), &[]).into_iter().zip(patched) {
        assert_eq!((after.holes(), after.patched()), (1, before.holes() == 2));
    }
}

#[test]
fn certain_alignment_makes_one_shaft_and_keeps_the_number_of_holes() {
    let aligned = rows(|_| (), &[Effect::AddHoleAlignChanceBp { basis_points: 10_000 }]);
    for (i, (before, after)) in rows(|_| (), &[]).into_iter().zip(aligned).enumerate() {
        // Row 0 of this seed is #%##*##.##.
        assert_eq!((after.cells()[7], after.holes(), after.aligned()), (Cell::Empty, before.holes(), i > 0));
    }
}

#[test]
fn a_far_row_is_reached_at_once_even_at_certain_alignment() {
    let setup = setup(|_| (), &[Effect::AddHoleAlignChanceBp { basis_points: 10_000 }]);
    assert_eq!(Earth::from_row(&setup, 1 << 60).next().unwrap().cells()[7], Cell::Empty);
}

#[test]
fn the_game_counts_the_rows_that_were_patched_and_aligned() {
    let effects = [
        Effect::AddHolePatchChanceBp { basis_points: 10_000 },
        Effect::AddHoleAlignChanceBp { basis_points: 10_000 },
    ];
    let game = Game::new(setup(|rules| rules.earth.two_hole_bp = 10_000, &effects));
    assert_eq!((game.stats().rows_patched, game.stats().rows_aligned), (3, 2));
}

#[test]
fn a_band_starts_at_exactly_its_row() {
    let bands = |rules: &mut Rules| {
        (rules.earth.stone, rules.earth.max_ore, rules.earth.max_coin) = (1, 98, 0);
        rules.earth.bands = vec![Band::new(0, 0, 0), Band::new(4, 98, 0), Band::new(6, 0, 0)];
    };
    let rich: Vec<_> = rows(bands, &[]).iter().take(8).map(|row| row.ore() > 0).collect();
    assert_eq!(rich, [false, false, false, false, true, true, false, false]);
}

#[test]
fn more_ore_never_takes_a_coin_and_the_maximum_holds() {
    let magnet = [Effect::AddOreWeight { points: 6 }];
    let (bare, rich) = (rows(|_| (), &[]), rows(|_| (), &magnet));
    assert!(
        bare.iter().zip(&rich).all(|(bare, rich)| rich.coins() == bare.coins() && rich.ore() >= bare.ore())
    );
    assert_ne!(bare, rich);
    assert_eq!(rows(|rules| rules.earth.max_ore = 5, &magnet), rows(|rules| rules.earth.max_ore = 5, &[]));
}
