//! `rows`.

use crate::harness::*;

#[test]
fn rows_are_timed_against_their_blocks() {
    let desk = Desk::new();
    let bench = "rows --bench --count 1000 --preset frontier --skills all --max-ratio";
    assert_says(&desk.ok(&format!("{bench} 1000000")).out, &["a bare ChaCha8 block", "that is within"]);
    assert_says(&desk.exits(1, &format!("{bench} 0.000001")).out, &["that is above"]);
    desk.refuses("rows --bench --count 5", &["from 1000 to"]);
    desk.refuses("rows --bench --max-ratio NaN", &["a number above 0"]);
    desk.refuses("rows --max-ratio 2", &["--bench"]);
}

#[test]
fn rows_are_those_of_an_independent_implementation() {
    let desk = Desk::new();
    for skills in ["none", "all", "guideRails1"] {
        let expected =
            std::fs::read_to_string(project(&format!("tests/vectors/rows-seed-42-skills-{skills}.txt")))
                .unwrap();
        assert!(
            desk.ok(&format!("rows --seed 42 --count 40 --skills {skills}")).out.lines().eq(expected.lines())
        );
        assert!(
            desk.ok(&format!("rows --seed 42 --from 33 --count 7 --skills {skills}"))
                .out
                .lines()
                .eq(expected.lines().skip(33))
        );
    }
}

#[test]
fn the_statistics_of_rows_match_their_chances() {
    let desk = Desk::new();
    desk.write("stats.csv", desk.ok("rows --stats --csv --from 31 --count 50000 --skills backfill1").out);
    // Half of rows have a second hole, and 35% of those are patched. 15% of other cells are ore.
    for (metric, expected) in
        [("holes_per_row", 1.325), ("patched_rate", 0.175), ("ore_per_row", 8.675 * 0.15)]
    {
        assert!(
            (desk.row("stats.csv", &[&format!("metric={metric}")]).number("mean") - expected).abs() < 0.015,
            "{metric}"
        );
    }
}
