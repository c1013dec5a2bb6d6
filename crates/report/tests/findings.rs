//! Findings, from figures that are made up to show them.

use bottomwell_report::{report_html, summary_markdown, summary_text};
use bottomwell_results::{
    Estimate, Figures, Manifest, Outcome,
    rows::{Comparison, Economy, Pick, PickKind, Summary},
};
use serde_json::json;

fn near(value: f64) -> Estimate {
    Estimate { value, low: value - 0.01, high: value + 0.01 }
}

/// A result with one variant for each set of figures. They are called `a`, `b` and so on.
fn outcome(kind: serde_json::Value, figures: Vec<Figures>, are_compared: bool) -> Outcome {
    let variant = |(index, name): (usize, char)| {
        let baseline = (are_compared && index > 0).then_some(0);
        json!({ "label": name, "values": [name], "baseline": baseline, "start": {}, "changes": [] })
    };
    let variants: Vec<_> = ('a'..).take(figures.len()).enumerate().map(variant).collect();
    let data = json!({ "skills": [{ "id": "x" }] });
    let experiment = json!({
        "name": "", "kind": kind, "seeds": { "seed": 0, "count": 100 }, "axes": ["design"], "data": data, "variants": variants,
    });
    let manifest: Manifest =
        serde_json::from_value(json!({ "folder": "out", "experiments": [experiment] })).unwrap();
    Outcome::new(manifest, vec![figures], Vec::new())
}

fn with_mean(metric: &str, value: f64, difference: Option<f64>) -> Figures {
    let against_baseline = difference.map_or_else(Comparison::default, |by| Comparison {
        difference: near(by),
        p_value: 0.0,
        changed: Some(true),
    });
    let row =
        Summary { metric: metric.into(), n: 100, mean: near(value), against_baseline, ..Summary::default() };
    Figures { summary: vec![row], ..Figures::default() }
}

/// The item of the page's findings that has some words.
fn item_with(outcome: &Outcome, words: &str) -> String {
    let page = report_html(outcome).unwrap();
    let found = page
        .split("<li class=")
        .map(|rest| rest.split("</li>").next().unwrap())
        .find(|it| it.contains(words));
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
    let result =
        outcome(json!({ "type": "sweep" }), [(0.6, 11), (0.8, 22), (0.3, 33)].map(topping_out).into(), false);
    let sentence = "Most runs of “b” end by topping out: 80% (79% to 81%). One other variant is like it.";
    assert!(item_with(&result, sentence).contains("--label=b --seed=22"));
    assert!(summary_text(&result).contains(sentence) && summary_markdown(&result).contains(sentence));
}

#[test]
fn a_finding_about_some_runs_has_only_a_game_from_among_them() {
    let game_for = |picked_run| {
        let run = |run| {
            let has_all = f64::from(run >= 3);
            Economy {
                run,
                skills_owned: near(has_all),
                bought_rate: near(1.0 - has_all),
                money: near(5.0),
                ..Economy::default()
            }
        };
        let picks = vec![Pick { seed: 7, run: Some(picked_run), ..Pick::default() }];
        let figures = Figures { economy: (1..=6).map(run).collect(), picks, ..Figures::default() };
        let result = outcome(json!({ "type": "campaign", "runs": 6 }), vec![figures], false);
        item_with(&result, "There is nothing to buy from run 3 to run 6").contains("--seed=7")
    };
    assert_eq!([2, 3].map(game_for), [false, true]);
}

#[test]
fn a_shift_is_in_percent_for_an_amount_and_in_points_for_a_share() {
    for (metric, old, new, size, clause) in [
        ("money", 80.0, 100.0, "+25%", "money +25%"),
        ("money", 0.0, 3.0, "+3", "money from 0 to 3"),
        ("top_out_rate", 0.1, 0.3, "+20 points", "top-outs from 10% to 30%"),
        ("continuity", 0.4, 0.2, "-20 points", "continuity from 40% to 20%"),
    ] {
        let figures = vec![with_mean(metric, old, None), with_mean(metric, new, Some(new - old))];
        let result = outcome(json!({ "type": "sweep" }), figures, true);
        let text = summary_text(&result);
        assert!(
            text.lines().any(|line| line.trim().starts_with(metric) && line.contains(&format!(" {size} "))),
            "{text}"
        );
        item_with(&result, &format!("Against “a”, “b” changes {clause}."));
    }
}
