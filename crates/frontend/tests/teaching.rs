//! What a player is taught, and what a payslip says of loot.

use bottomwell_core::{Archetype, Biome, Game, Loadout, Puzzle, Reveal, Rules, Setup, Wall};
use bottomwell_frontend::{Lesson, Payslip};

fn start(puzzle: &Puzzle, edit: impl FnOnce(&mut Rules)) -> Game {
    let mut rules = Rules::default();
    rules.walls.clear();
    edit(&mut rules);
    puzzle.start(Setup::new(&rules.check().unwrap(), Loadout::default(), 1)).unwrap()
}

fn topics(game: &Game) -> Vec<&'static str> {
    Lesson::all_of(game).iter().map(|lesson| lesson.topic).collect()
}

fn lesson(game: &Game, topic: &str) -> String {
    Lesson::all_of(game).into_iter().find(|lesson| lesson.topic == topic).unwrap().text
}

fn poor_then_rich(rules: &mut Rules) {
    let mut sand = Biome::new("Sand", 0);
    (sand.ore_worth, sand.coin_worth) = (25, 25);
    rules.biomes = vec![sand, Biome::new("Clay", 9)];
}

#[test]
fn a_thing_is_taught_only_while_it_is_there() {
    let always = ["digging", "limits", "ore", "coin"];
    let plain = Puzzle::new("####..####");
    let with_far_things = |rules: &mut Rules| {
        rules.biomes = vec![Biome::new("Sand", 0), Biome::new("Fumes", 50)];
        rules.biomes[1].gas_bp = 9000;
        rules.walls.push(Wall::new("Gate", 5, 9, Archetype::combo(6, 0)));
    };
    assert_eq!(topics(&start(&plain, with_far_things)), always);
    assert_eq!(topics(&start(&Puzzle::new("#&##..####"), |_| ()))[4..], ["gas"]);
    assert_eq!(topics(&start(&plain, |rules| rules.tools.drill.charges = 1))[4..], ["drill"]);

    let at_the_wall = start(&plain.depth(5), with_far_things);
    assert_eq!(topics(&at_the_wall)[4..], ["wall", "combo"]);
    assert_eq!(lesson(&at_the_wall, "combo"), "No attack below 6 hurts Gate.");
}

#[test]
fn the_first_lessons_are_of_the_rules_in_force() {
    let puzzle = Puzzle::new("####..####");
    let game = start(&puzzle, |rules| {
        (rules.timing.round_ms, rules.timing.piece_limit) = (30_000, 12);
        rules.earth.reveal = Reveal::EarthClears;
        poor_then_rich(rules);
    });
    assert!(lesson(&game, "digging").starts_with("Only rows of ground dig"));
    assert!(lesson(&game, "limits").starts_with("A run ends after 30 seconds or 12 pieces, or when"));
    let worth = lesson(&game, "worth");
    assert!(worth.starts_with("In Sand") && worth.contains("25%") && worth.ends_with("more further down."));

    let game = start(&puzzle, |rules| rules.timing.round_ms = 0);
    assert!(lesson(&game, "digging").contains("Each row that you clear digs"));
    assert!(lesson(&game, "limits").starts_with("A run ends when the stack"));
}

#[test]
fn ore_whose_pay_rounds_to_nothing_is_not_said_to_have_no_price() {
    let after_one_ore = |price| {
        let mut game = start(&Puzzle::new("#*##..####").pieces("OO"), |rules| {
            rules.money.ore = price;
            poor_then_rich(rules);
        });
        game.play_keys("drop").unwrap();
        game.stop();
        serde_json::to_string(&Payslip::of(&game)).unwrap()
    };
    let priced = after_one_ore(2);
    assert!(priced.contains(r#"["1 ore at 2 each, times 25% for the depth, rounded down","0"]"#), "{priced}");
    assert!(!priced.contains("pays no money"));
    assert!(after_one_ore(0).contains("Ore counts towards the score, and pays no money of its own."));
}
