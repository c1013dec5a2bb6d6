//! Claims about what moved.

use serde_json::Value as Json;

use super::claim::{Claim, items, number, text};
use crate::harness::Row;

/// Where a metric stands: its row, and the columns of its value, its difference and its flag.
fn place(claim: &Claim<'_>, metric: &str) -> Option<(Row, [&'static str; 3])> {
    Some(match metric.split('.').collect::<Vec<_>>()[..] {
        ["walls", id, "break_rate"] => {
            (claim.row("wall_summary", "wall", id)?, ["break_rate", "break_rate_diff", "changed"])
        }
        ["milestones", id, column] => {
            let columns = match column {
                "reached_rate" => ["reached_rate", "reached_rate_diff", "reached_rate_changed"],
                "minutes_p50" => ["minutes_p50", "minutes_diff", "minutes_changed"],
                _ => ["run_p50", "run_diff", "changed"],
            };
            (claim.row("milestones", "id", id)?, columns)
        }
        _ => (claim.row("summary", "metric", metric)?, ["mean", "diff", "changed"]),
    })
}

/// A metric's value in the baseline and in the variant, its tested difference, and whether that is sure.
fn measured(claim: &Claim<'_>, metric: &str) -> Option<([f64; 2], f64, bool)> {
    let (row, [value, difference, flag]) = place(claim, metric)?;
    let old = place(&claim.of_the_baseline()?, metric).map_or(f64::NAN, |(row, _)| row.value(value));
    Some(([old, row.value(value)], row.value(difference), row.is(flag, "true")))
}

/// Checks the figures of one shift, and gives its two values.
fn shift(claim: &Claim<'_>, figures: &Json) -> [f64; 2] {
    let (values, difference, is_sure) = measured(claim, text(&figures["metric"])).unwrap();
    let [from, to, by] = ["from", "to", "by"].map(|it| number(&figures[it]));
    if figures["is_mean_wait"] == true {
        claim.agrees(&figures["by"], difference);
    } else {
        claim.agrees(&figures["from"], values[0]);
        claim.agrees(&figures["to"], values[1]);
    }
    claim.holds(figures["is_sure"] == is_sure);
    // What is sure has two values that differ, and differ in the way that was tested.
    claim.holds(!is_sure || (to - from) * difference > 0.0 && by * difference > 0.0);
    [from, to]
}

/// Checks that the words of a sure shift go the way of its figures.
fn told_shift(claim: &Claim<'_>, figures: &Json) {
    let [from, to] = shift(claim, figures);
    let verb = if to > from { "raises" } else { "lowers" };
    let ends =
        ["", "the share of "].map(|article| format!("{verb} {article}{} from ", text(&figures["label"])));
    let rest = ends
        .iter()
        .find_map(|it| claim.text.split_once(it))
        .map(|(_, rest)| rest.split(", and ").next().unwrap());
    let ends = rest.and_then(|rest| rest.trim_end_matches('.').split_once(" to "));
    claim.holds(ends.is_some_and(|(from, to)| from != to));
}

/// How much a change counts, as `docs/results.md` has it.
fn weight(metric: &str, [from, to]: [f64; 2]) -> f64 {
    let importance = match metric {
        _ if metric.starts_with("milestones.first_skill") => 0.5,
        _ if metric.starts_with("walls") || metric.starts_with("milestones") => 2.0,
        "money" | "income_per_min" | "top_out_rate" => 2.0,
        "depth" => 1.0,
        "score" => 0.3,
        _ => 0.5,
    };
    importance * (to - from).abs() / if metric.ends_with("rate") { 1.0 } else { from.abs().max(to.abs()) }
}

/// No sure change in a headline of these variants counts for more than the one that leads.
fn leads(claim: &Claim<'_>, figures: &Json, variants: &[Claim<'_>]) {
    let own = weight(text(&figures["metric"]), ["from", "to"].map(|it| number(&figures[it])));
    for variant in variants {
        let mut metrics =
            ["top_out_rate", "depth", "ore", "coins", "lines", "score"].map(String::from).to_vec();
        if variant.rows("milestones").is_empty() {
            metrics.extend(["money", "walls.crust.break_rate", "walls.iron.break_rate"].map(String::from));
        } else {
            metrics.push("income_per_min".into());
            for id in ["crust", "iron", "all_skills", "first_skill"] {
                metrics.extend(
                    ["reached_rate", "minutes_p50"].map(|column| format!("milestones.{id}.{column}")),
                );
            }
        }
        for metric in metrics {
            if let Some((values @ [from, to], difference, true)) = measured(variant, &metric) {
                claim.holds(
                    (to - from) * difference <= 0.0
                        || (to - from).is_nan()
                        || weight(&metric, values) <= own + 1e-9,
                );
            }
        }
    }
}

pub(super) fn row(claim: &Claim<'_>) {
    let (figures, metric) = (claim.figures, text(&claim.figures["metric"]));
    claim.holds(figures["baseline"] == claim.of_the_baseline().unwrap().variant);
    let [from, to] = shift(claim, figures);
    if figures["is_sure"] == false {
        return claim.holds(figures["is_better"].is_null() && claim.text.ends_with("may be noise."));
    }
    told_shift(claim, figures);
    let is_less_better = metric == "top_out_rate" || metric.ends_with("p50");
    claim.holds(
        figures["is_better"].as_bool().is_none_or(|is_better| is_better == ((to < from) == is_less_better)),
    );
    if claim.summary["moves"][0] == *claim.json {
        let whole = Claim {
            experiment: if claim.is_of_a_comparison() { "" } else { claim.experiment },
            variant: "",
            ..*claim
        };
        leads(claim, figures, &whole.each_variant());
    }
}

pub(super) fn effect(claim: &Claim<'_>) {
    let shifts = items(&claim.figures["shifts"]);
    shifts.iter().for_each(|figures| told_shift(claim, figures));
    claim.holds(shifts.iter().all(|figures| figures["is_sure"] == true));
    leads(claim, &shifts[0], &[*claim]);
}

fn has_a_change(variant: &Claim<'_>, table: &str) -> bool {
    variant
        .rows(table)
        .iter()
        .any(|row| row.0.iter().any(|(column, cell)| column.ends_with("changed") && cell == "true"))
}

fn has_moved(variant: &Claim<'_>) -> bool {
    ["summary", "wall_summary", "milestones"].iter().any(|table| has_a_change(variant, table))
}

pub(super) fn no_effect(claim: &Claim<'_>) {
    let variants = claim.each_variant();
    claim.holds(!variants.iter().any(has_moved));
    for table in ["skills", "members", "member_walls", "member_milestones", "member_skills"] {
        let is_named = items(&claim.figures["elsewhere"]).contains(&format!("{table}.csv").into());
        claim.holds(is_named == variants.iter().any(|it| has_a_change(it, table)));
    }
    // A sample that is said to show no change could have shown one of a tenth in pay.
    for variant in
        variants.iter().filter(|it| claim.figures["unsettled"].is_null() && it.of_the_baseline().is_some())
    {
        let metric = if variant.rows("milestones").is_empty() { "money" } else { "income_per_min" };
        let Some(row) = variant.row("summary", "metric", metric) else { continue };
        let most = 0.1001 * (row.value("mean") - row.value("diff"));
        claim.holds(row.value("diff_ci_low") >= -most && row.value("diff_ci_high") <= most);
    }
}

pub(super) fn tally(claim: &Claim<'_>) {
    let compared: Vec<_> =
        claim.each_variant().into_iter().filter(|it| it.of_the_baseline().is_some()).collect();
    let changed = compared.iter().filter(|it| has_moved(it)).count();
    claim.counts("compared", compared.len());
    claim.counts("changed", changed);
    claim.holds(number(&claim.figures["unsettled"]) <= (compared.len() - changed) as f64);
}

pub(super) fn disagreement(claim: &Claim<'_>) {
    for (list, is_rise) in [("rises", true), ("falls", false)] {
        claim.holds(!items(&claim.figures[list]).is_empty());
        for figures in items(&claim.figures[list]) {
            let [from, to] = shift(&Claim { member: text(&figures["member"]), ..*claim }, figures);
            claim.holds(figures["is_sure"] == true && (to > from) == is_rise);
        }
    }
}

pub(super) fn halfway(claim: &Claim<'_>) {
    let [wall, key] = ["wall", "key"].map(|it| text(&claim.figures[it]["id"]));
    for group in items(&claim.figures["groups"]) {
        let row = |label| Claim { variant: text(label), ..*claim }.row("wall_summary", "wall", wall).unwrap();
        let rows: Vec<_> = items(&group["variants"]).iter().map(row).collect();
        // 1 is surely over a half, and -1 surely under.
        let side = |row: &Row| {
            i8::from(row.value("break_rate_ci_low") > 0.5) - i8::from(row.value("break_rate_ci_high") < 0.5)
        };
        let side_at = |value: &Json| side(rows.iter().find(|row| row.value(key) == number(value)).unwrap());
        let crossing = &group["crossing"];
        if let [left, right] = items(&crossing["between"]) {
            claim.holds(side_at(left) * side_at(right) == -1);
        } else if crossing["near"].is_number() {
            claim.holds(side_at(&crossing["near"]) == 0);
        } else {
            let (nearest, shares) =
                (number(&crossing["never"]), rows.iter().map(|row| row.value("break_rate")));
            claim.agrees(
                &crossing["never"],
                shares.fold(nearest, if nearest < 0.5 { f64::max } else { f64::min }),
            );
        }
    }
}

pub(super) fn levers(claim: &Claim<'_>) {
    let mut rows = claim.rows("sensitivity");
    rows.sort_by(|a, b| b.value("effect").total_cmp(&a.value("effect")));
    let sure: Vec<_> = rows.iter().filter(|row| row.is("changed", "true")).take(3).collect();
    let told = items(&claim.figures["sure"]);
    claim.holds(told.len() == sure.len());
    for (lever, row) in told.iter().zip(&sure) {
        claim.agrees(&lever["effect"], row.value("effect"));
        // An effect that is only rounding is none.
        claim.holds(
            row.value("effect") > 1e-7
                || row.value("base").is_nan()
                || row.value("up_diff").is_nan()
                || row.value("down_diff").is_nan(),
        );
    }
    if claim.text.contains("is moved most by") {
        claim.agrees(&told[0]["effect"], rows[0].value("effect"));
    }
}
