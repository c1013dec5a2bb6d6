//! A metric's name, unit and label.

use bottomwell_results::{Metric, MetricParts, Unit};

/// Each kind of name in `docs/results.md`, with its unit and its label.
const METRICS: [(&str, Unit, &str); 27] = [
    ("money", Unit::Amount, "money a run"),
    ("top_out_rate", Unit::Share, "runs that top out"),
    ("ore_per_min", Unit::Amount, "ore a minute"),
    ("pps", Unit::Amount, "pieces a second"),
    ("holes_per_row", Unit::Amount, "holes a row"),
    ("continuity", Unit::Share, "rows with a hole under a hole"),
    ("career.longest_purchase_gap", Unit::Amount, "the most runs between purchases"),
    ("walls.roots.break_rate", Unit::Share, "runs that break Living Roots"),
    ("walls.roots.break_rate_if_reached", Unit::Share, "runs at Living Roots that break it"),
    ("walls.roots.median_clear_ms", Unit::Millisecond, "the median time at Living Roots before it breaks"),
    ("walls.\"a.b\".healed", Unit::Amount, "the HP that a.b heals"),
    ("milestones.roots.by_run_9", Unit::Share, "careers that break Living Roots by run 9"),
    ("milestones.all_skills.reached_rate", Unit::Share, "careers that buy the whole tree"),
    ("milestones.all_walls.run_p50", Unit::Run, "the median run to break the last wall"),
    ("milestones.first_skill.run_p90", Unit::Run, "the run by which 90% of careers buy the first skill"),
    ("milestones.roots.minutes_p50", Unit::Minute, "the median time to break Living Roots"),
    ("milestones.roots.by_minute_40", Unit::Share, "careers that break Living Roots by minute 40"),
    ("income_per_min", Unit::Amount, "income a minute"),
    ("clock.12.earned_mean", Unit::Amount, "money earned by minute 12"),
    (
        "career.longest_purchase_gap_min.p90",
        Unit::Amount,
        "the 90th percentile of the most minutes between purchases",
    ),
    ("top_out_rate.p10", Unit::Share, "the 10th percentile of runs that top out"),
    ("audit.advantage", Unit::Amount, "the best tactic’s advantage"),
    ("economy.3.wallet_mean", Unit::Amount, "money left after run 3"),
    ("economy.3.bought_rate", Unit::Share, "careers that buy after run 3"),
    ("economy.1..20.income_growth", Unit::Amount, "income’s growth in each run from 1 to 20"),
    ("skills.magnet.gain", Unit::Amount, "the gain from Ore Magnet"),
    ("skills.magnet.payback_runs", Unit::Amount, "the payback of Ore Magnet in runs"),
];

fn read(name: &str) -> Metric {
    name.parse().unwrap()
}

#[test]
fn each_kind_of_metric_has_its_name_its_unit_and_its_label() {
    let mut layers = bottomwell_balance::Layers::default();
    layers.text("tree.toml", "skills = [{ id = 'magnet', name = 'Ore Magnet', cost = 1, effects = [] }]");
    let data = layers.resolve().unwrap();
    for (name, unit, label) in METRICS {
        let metric = read(name);
        assert_eq!(
            (metric.to_string().as_str(), metric.unit(), metric.label(&data).as_str()),
            (name, unit, label)
        );
    }
    Metric::summary().for_each(|metric| assert_eq!(read(&metric.to_string()), metric));
}

#[test]
fn a_name_may_have_any_spelling_but_an_id_is_exact() {
    assert_eq!(read("Walls.roots.breakRate"), Metric::break_rate("roots"));
    assert_ne!(read("walls.Roots.break_rate"), Metric::break_rate("roots"));
    assert_eq!(read("milestones.a.byRun12"), read("milestones.a.by_run_12"));
    assert_eq!(read("top-out-rate"), Metric::TopOutRate);
}

#[test]
fn a_wrong_name_is_refused_with_what_would_be_right() {
    for (name, help) in [
        ("mony", "did you mean `money`?"),
        ("walls.roots.brake_rate", "did you mean `break_rate`?"),
        ("milestones.a.run_p75", "unknown column `run_p75`"),
        ("economy.last.money_mean", "write its number"),
        ("economy.5..5.income_growth", "two different runs"),
        ("economy.0..5.income_growth", "rising from 1"),
    ] {
        let error = name.parse::<Metric>().unwrap_err().to_string();
        assert!(error.contains(help), "{name}: {error}");
    }
}

#[test]
fn only_a_star_or_a_range_of_runs_stands_for_many() {
    let is_pattern = |name| MetricParts::of(name).unwrap().is_pattern();
    assert!(["walls.*.healed", "economy.2..5.wallet_mean"].into_iter().all(is_pattern));
    assert!(
        !["walls.\"*\".healed", "walls.a..b.healed", "economy.2..5.income_growth"]
            .into_iter()
            .any(is_pattern)
    );
}
