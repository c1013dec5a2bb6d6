//! Findings, from figures that are made up to show them.

use bottomwell_balance::Layers;
use bottomwell_report::{report_html, summary_markdown, summary_text};
use bottomwell_results::{
    Estimate, Figures, Manifest, Outcome, Question,
    rows::{Comparison, Ending, Pick, PickKind, Price, Summary},
};
use serde_json::json;

fn near(value: f64) -> Estimate {
    Estimate { value, low: value - 0.01, high: value + 0.01 }
}

/// A result with one player for each set of figures. They are called `a`, `b` and so on.
fn outcome(unit: serde_json::Value, figures: Vec<Figures>, are_compared: bool) -> Outcome {
    let variant = |(index, name): (usize, char)| {
        let baseline = (are_compared && index > 0).then_some(0);
        json!({ "label": name, "values": [name], "baseline": baseline, "start": {}, "changes": [] })
    };
    let variants: Vec<_> = ('a'..).take(figures.len()).enumerate().map(variant).collect();
    let mut layers = Layers::default();
    layers.path(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/compat/0.1.0/balance"));
    let data = layers.resolve().unwrap().data();
    let experiment = json!({
           "name": "", "kind": { "type": "sweep" }, "unit": unit, "is_length_given": true, "tables": ["summary"],
    "seeds": { "seed": 0, "count": 100 }, "axes": ["player"], "data": data, "variants": variants,
       });
    let manifest: Manifest =
        serde_json::from_value(json!({ "folder": "out", "experiments": [experiment] })).unwrap();
    Outcome { manifest, figures: vec![figures], ..Outcome::default() }
}

fn with_mean(metric: &str, value: f64, difference: Option<f64>) -> Figures {
    let against_baseline = difference.map_or_else(Comparison::default, |by| Comparison {
        difference: near(by),
        p_value: 0.0,
        changed: Some(true),
    });
    let row = Summary {
        metric: metric.parse().unwrap(),
        n: 100,
        mean: near(value),
        against_baseline,
        ..Summary::default()
    };
    Figures { summary: vec![row], ..Figures::default() }
}

/// The item of the page's findings that has some words.
fn item_with(outcome: &Outcome, words: &str) -> String {
    let page = report_html(outcome).unwrap();
    let found =
        page.split("<li>").map(|rest| rest.split("</li>").next().unwrap()).find(|it| it.contains(words));
    found.unwrap_or_else(|| panic!("no finding says {words:?}")).into()
}

#[test]
fn a_finding_is_of_its_worst_variant_has_that_variants_game_and_reads_alike_everywhere() {
    let topping_out = |(rate, seed)| Figures {
        picks: vec![
            Pick { kind: PickKind::Typical, seed: 1, ..Pick::default() },
            Pick { kind: PickKind::TopOut, seed, ..Pick::default() },
        ],
        ..with_mean("top_out_rate", rate, None)
    };
    let result = outcome(json!("game"), [(0.6, 11), (0.8, 22), (0.3, 33)].map(topping_out).into(), false);
    let sentence =
        "In the b player’s single runs with no skills, 80% of runs top out. It also holds for “a” (60%).";
    assert!(item_with(&result, sentence).contains("--label=b --seed=22"));
    assert!(
        summary_text(&result).unwrap().contains(sentence)
            && summary_markdown(&result).unwrap().contains(sentence)
    );
}

/// What is said of purchases that are wanted every 2 minutes and made at these, in careers of some minutes.
fn rhythm(bought: &[f64], minutes: u64) -> String {
    let mut result = outcome(json!({ "career": { "minutes": minutes } }), vec![Figures::default()], false);
    result.manifest.question = Question::Price { every: 2.0, in_minutes: true, unpriced: Vec::new() };
    let price = |(rank, &minutes_p50): (u64, &f64)| Price {
        skill: "x".into(),
        rank,
        minute: 2.0 * rank as f64,
        minutes_p50,
        ..Price::default()
    };
    result.prices = (1..).zip(bought).map(price).collect();
    summary_markdown(&result).unwrap()
}

#[test]
fn a_rhythm_is_kept_only_if_every_purchase_is_made_near_its_time() {
    for (bought, minutes, words) in [
        (
            [2.0, 5.5, 6.0],
            9,
            "the median career keeps the rhythm: it makes every purchase within 1.5 minutes of",
        ),
        (
            [2.0, 4.0, 10.5],
            12,
            "does not keep the rhythm: it buys x (rank 3) at minute 10.5, which was wanted at minute 6.",
        ),
        (
            [2.0, f64::NAN, f64::NAN],
            9,
            "careers of 9 minutes, the median career does not keep the rhythm: it leaves 2 of 3 purchases unmade, from x (rank 2) on.",
        ),
        ([2.0, 4.0, f64::NAN], 5, "so they are too short to show the whole rhythm"),
    ] {
        let said = rhythm(&bought, minutes);
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn a_shift_is_in_percent_for_an_amount_and_in_points_for_a_share() {
    for (metric, old, new, size, clause) in [
        ("money", 80.0, 100.0, "+25%", "raises money a run from 80 to 100"),
        ("money", 0.0, 3.0, "+3", "raises money a run from 0 to 3"),
        ("top_out_rate", 0.1, 0.3, "+20 points", "raises the share of runs that top out from 10% to 30%"),
        (
            "continuity",
            0.4,
            0.2,
            "-20 points",
            "lowers the share of rows with a hole under a hole from 40% to 20%",
        ),
    ] {
        let figures = vec![with_mean(metric, old, None), with_mean(metric, new, Some(new - old))];
        let result = outcome(json!("game"), figures, true);
        let text = summary_text(&result).unwrap();
        assert!(text.lines().any(|line| line.contains(&format!("  {size} ("))), "{text}");
        item_with(&result, &format!("going from the a player to the b player {clause}."));
    }
}

#[test]
fn the_chart_of_endings_has_every_way_to_end() {
    for end in ["buried", "stopped"] {
        let figures = Figures {
            endings: vec![Ending { end: end.into(), runs: 100, rate: near(0.731) }],
            ..Figures::default()
        };
        let page = report_html(&outcome(json!("game"), vec![figures.clone(), figures], false)).unwrap();
        assert!(page.split_once("How runs end").unwrap().1.contains("0.731"), "{end}");
    }
}
