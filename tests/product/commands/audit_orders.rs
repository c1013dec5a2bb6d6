//! The audit's best and worst order of purchases, against trying every order.

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};

use crate::{
    designs::{bonus, steady_desk},
    harness::*,
};

/// With this pause a run takes a minute, and no tactic is an exploit.
const PAUSE: &str = "--set career.between_runs_ms=55000";

#[derive(Clone, Copy, Debug)]
struct Node {
    cost: u64,
    percent: u64,
    requires: Option<usize>,
}

fn every_order(tree: &[Node]) -> Vec<Vec<usize>> {
    let extended = |order: &Vec<usize>| {
        let is_open =
            |&nth: &usize| !order.contains(&nth) && tree[nth].requires.is_none_or(|it| order.contains(&it));
        (0..tree.len()).filter(is_open).map(|nth| [&order[..], &[nth]].concat()).collect::<Vec<_>>()
    };
    tree.iter().fold(vec![Vec::new()], |orders, _| orders.iter().flat_map(extended).collect())
}

/// For each run of a career that buys in an order: the money earned so far, and the skills owned.
fn career(tree: &[Node], order: &[usize]) -> impl Iterator<Item = (u64, usize)> {
    let (mut wallet, mut earned, mut owned) = (0, 0, 0);
    std::iter::repeat_with(move || {
        let pay = 30 + 30 * order[..owned].iter().map(|&nth| tree[nth].percent).sum::<u64>() / 100;
        (wallet, earned) = (wallet + pay, earned + pay);
        while let Some(cost) = order.get(owned).map(|&nth| tree[nth].cost).filter(|cost| *cost <= wallet) {
            (wallet, owned) = (wallet - cost, owned + 1);
        }
        (earned, owned)
    })
}

fn random_tree(seed: u64) -> Vec<Node> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut below = |bound: u64| rng.next_u64() % bound;
    let node = |nth: u64| Node {
        cost: 20 + below(300),
        percent: [0, 10, 30, 80, 160][below(5) as usize],
        requires: (nth > 0 && below(3) == 0).then(|| below(nth) as usize),
    };
    (0..6).map(node).collect()
}

fn desk_of(tree: &[Node]) -> Desk {
    let skill = |(nth, node): (usize, &Node)| {
        let requires = node.requires.map(|it| format!("'s{it}'")).unwrap_or_default();
        bonus(&format!("s{nth}"), node.cost as u32, &requires, node.percent as u32)
    };
    steady_desk(&tree.iter().enumerate().map(skill).collect::<Vec<_>>())
}

/// Compares the audit with every order of some random trees, for both kinds of goal.
fn assert_exact(seeds: std::ops::Range<u64>) {
    for seed in seeds {
        let tree = random_tree(seed);
        let desk = desk_of(&tree);
        let orders = every_order(&tree);
        let value = |kind: &str| desk.row("out/orders.csv", &[&format!("kind={kind}")]).number("value");
        let ends = |of: &dyn Fn(&[usize]) -> u64| {
            let values = || orders.iter().map(|order| of(order));
            [values().min(), values().max()].map(|it| it.unwrap() as f64)
        };

        desk.ok(&format!("audit --minutes 20 --campaigns 2 --player average {PAUSE}"));
        assert_eq!(
            [value("worst"), value("best")],
            ends(&|order| career(&tree, order).nth(19).unwrap().0),
            "{tree:?}"
        );

        desk.ok(&format!("audit --goal all_skills --runs 1 --campaigns 2 --player average {PAUSE}"));
        let minutes = |order: &[usize]| {
            career(&tree, order).position(|(_, owned)| owned == tree.len()).unwrap() as u64 + 1
        };
        assert_eq!([value("best"), value("worst")], ends(&minutes), "{tree:?}");
    }
}

#[test]
fn the_best_and_the_worst_are_those_of_every_order() {
    assert_exact(0..1);
}

#[test]
#[ignore = "slow: many trees"]
fn the_best_and_the_worst_are_those_of_every_order_in_many_trees() {
    assert_exact(1..40);
}

#[test]
fn a_worthless_skill_is_needed_if_it_leads_to_a_good_one_and_the_order_plays_as_a_policy() {
    let desk = steady_desk(&[
        bonus("trinket", 25, "", 0),
        bonus("key", 30, "", 0),
        bonus("engine", 60, "'key'", 300),
    ]);
    let said = desk.ok(&format!("audit --player regular --minutes 10 --campaigns 2 {PAUSE}")).out;
    // Three runs of 30 and seven of 120. `cheapest` takes a run longer, for its trinket.
    let best = desk.row("out/orders.csv", &["kind=best"]);
    assert_eq!([best.text("policy"), best.text("value")], ["key+engine+trinket", "930"]);
    assert_close(best.number("advantage"), 930.0 / 840.0);
    assert_eq!(desk.column("out/needed.csv", &[], "skill"), ["key", "engine"]);
    assert_says(
        &said,
        &[
            "key is a toll on the way to engine",
            "every good order of purchases needs engine:",
            "930 ±0    1.11 ±0",
        ],
    );
    desk.ok(&format!("campaign --minutes 10 --campaigns 2 --policy {} {PAUSE}", best.text("policy")));
    assert_eq!(desk.row("out/clock.csv", &["minute=10"]).text("earned_mean"), "930");
}

#[test]
fn an_order_names_the_ranks_that_are_owned_and_no_policy_beats_it() {
    let ranked =
        "{ id = 'a', cost = 30, ranks = 3, effects = [{ type = 'add_money_bonus', percent = 100 }] }";
    let desk = steady_desk(&[ranked.into()]);
    desk.ok(&format!("audit --player regular --minutes 4 --campaigns 2 --skills a {PAUSE}"));
    let best = desk.row("out/orders.csv", &["kind=best"]);
    assert_eq!([best.text("policy"), best.text("value")], ["a+a+a", "420"]);

    // Where every skill is a trap, no order of them all is as good as buying nothing.
    let desk = steady_desk(&[
        "{ id = 'slow', cost = 1, effects = [{ type = 'add_round_time_seconds', seconds = 2 }] }".into(),
    ]);
    let said =
        desk.ok("audit --player regular --minutes 30 --campaigns 2 --set career.between_runs_ms=85000").out;
    assert_says(&said, &["The best is that of `none`", "slow is a trap: it lowers"]);
}

#[test]
#[ignore = "slow: 24 orders of real careers, twice"]
fn in_real_play_the_best_order_is_as_good_as_any() {
    let skill = |id: &str, cost: u32, effect: &str| {
        format!("{{ id = '{id}', cost = {cost}, effects = [{{ type = {effect} }}] }}")
    };
    // The magnet is worth little without the refinery, and the pick only gets a career past its walls.
    let skills = [
        skill("magnet", 60, "'add_ore_weight', points = 6"),
        skill("refinery", 150, "'add_ore_money_value', points = 2"),
        skill("rails", 100, "'add_hole_align_chance_bp', basis_points = 10000"),
        skill("pick", 120, "'add_wall_damage', points = 6"),
    ];
    let desk = Desk::new();
    desk.write("balance/tree.toml", format!("skills = [{}]", skills.join(", ")));
    let named = |order: &Vec<usize>| {
        order.iter().map(|&nth| ["magnet", "refinery", "rails", "pick"][nth]).collect::<Vec<_>>().join("+")
    };
    let orders: Vec<_> =
        every_order(&[Node { cost: 0, percent: 0, requires: None }; 4]).iter().map(named).collect();
    for player in ["casual", "regular"] {
        desk.ok(&format!(
            "campaign --player {player} --minutes 15 --campaigns 400 --policy {} --out all",
            orders.join(",")
        ));
        let earned = |policy: &str| {
            desk.row("all/clock.csv", &["minute=15", &format!("policy={policy}")]).number("earned_mean")
        };
        let all: Vec<_> = orders.iter().map(|order| earned(order)).collect();
        let [least, most] = [f64::min, f64::max].map(|pick| all.iter().copied().reduce(pick).unwrap());
        desk.judges(&format!("audit --player {player} --minutes 15"));
        let found = |kind| desk.row("out/orders.csv", &[kind]).text("policy").to_owned();
        desk.ok(&format!(
            "campaign --player {player} --minutes 15 --campaigns 400 --policy {} --out best",
            found("kind=best")
        ));
        let best = desk.row("best/clock.csv", &["minute=15"]).number("earned_mean");
        println!("{player}: {best} of {least} to {most}");
        assert!(most > 1.05 * least && best > 0.99 * most, "{player}: {best} of {least} to {most}");
    }
}
