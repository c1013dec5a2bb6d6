//! What the tables say, in plain sentences.

use std::collections::HashSet;

use bottomwell_core::SkillTree;
use bottomwell_results::{Manifest, Record, Table};

use crate::{
    change::changes_of,
    data::{Data, Figure, distinct},
    words::{check_detail, listed, percent, plain},
};

/// A wall stalls a player who surely breaks it less often than this, having reached it.
const STALL_RATE: f64 = 0.25;
/// With fewer meetings, or fewer pieces in each, runs merely came to the wall late.
const STALL_MEETINGS: f64 = 30.0;
const STALL_PIECES: f64 = 15.0;
/// Nothing is being bought in a run after which fewer careers than this buy, this many runs running.
const IDLE_RATE: f64 = 0.1;
const IDLE_RUNS: usize = 3;
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Weight {
    Failure,
    Concern,
    Change,
    Note,
}

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub(crate) weight: Weight,
    pub(crate) text: String,
    /// The id of the part of the page that shows it.
    pub(crate) anchor: String,
}

/// Every finding, the weightiest first.
pub(crate) fn findings(manifest: &Manifest, all: &[Data<'_>], checks: &Table) -> Vec<Finding> {
    let mut found = Vec::new();
    let mut say = |weight, anchor: &str, text| found.push(Finding { weight, text, anchor: anchor.into() });
    if let Some(shard) = manifest.shard {
        say(
            Weight::Concern,
            "method",
            format!("This is only shard {shard}. Merge all the shards for verdicts and whole figures."),
        );
    }
    let open: Vec<_> = checks.having("verdict", "fail").chain(checks.having("verdict", "unclear")).collect();
    for &row in open.iter().take(10) {
        let verdict = if row.text("verdict") == "fail" { "fails" } else { "is unclear" };
        say(
            Weight::Failure,
            "checks",
            format!("The check “{}” {verdict}: {}.", row.text("check"), check_detail(row)),
        );
    }
    if open.is_empty() && !checks.is_empty() {
        say(Weight::Note, "checks", format!("Every check passes ({} of them).", checks.rows().count()));
    }
    for warning in manifest.warnings.iter().filter(|warning| warning.contains("the cap swallows")).take(5) {
        say(
            Weight::Concern,
            "method",
            format!("An effect is lost to a cap. {}.", warning.lines().next().unwrap_or_default()),
        );
    }
    for data in all {
        let context = if all.len() > 1 { format!("{}: ", data.experiment.name) } else { String::new() };
        let mut say =
            |weight, part: &str, text: String| say(weight, &data.anchor(part), format!("{context}{text}"));
        stalls(data).into_iter().for_each(|text| {
            say(Weight::Concern, if data.is_campaign() { "careers" } else { "walls" }, text)
        });
        top_outs(data).into_iter().for_each(|text| say(Weight::Concern, "runs", text));
        idle_stretch(data).into_iter().for_each(|text| say(Weight::Concern, "careers", text));
        skills(data).into_iter().for_each(|text| say(Weight::Concern, "skills", text));
        changes(data).into_iter().for_each(|text| say(Weight::Change, "compare", text));
        strongest_keys(data).into_iter().for_each(|text| say(Weight::Change, "sensitivity", text));
        overview(data).into_iter().for_each(|(part, text)| say(Weight::Note, part, text));
    }
    found.sort_by_key(|finding| finding.weight);
    found
}

fn also(cases: usize) -> String {
    match cases {
        0 | 1 => String::new(),
        2 => " One other variant is like it.".into(),
        _ => format!(" {} other variants are like it.", cases - 1),
    }
}

fn stalls(data: &Data<'_>) -> Vec<String> {
    let stall = |id: &str| {
        let tried = |row: &Record<'_>| {
            row.number("reached") >= Some(STALL_MEETINGS)
                && row.number("pieces_at_wall") >= Some(STALL_PIECES)
        };
        let tried: HashSet<_> =
            data.walls.having("wall", id).filter(tried).map(|row| row.text("variant")).collect();
        let (rows, column, limit): (Vec<_>, _, _) = match data.is_campaign() {
            true => (
                data.milestones.having("id", id).filter(|row| row.text("kind") == "wall").collect(),
                "reached_rate",
                0.5,
            ),
            false => (data.walls.having("wall", id).collect(), "break_rate_if_reached", STALL_RATE),
        };
        let cases: Vec<_> = rows
            .into_iter()
            .filter(|row| tried.contains(row.text("variant")))
            .filter_map(|row| Some((row, Figure::named(row, column).filter(|it| it.high() < limit)?)))
            .collect();
        let (row, rate) = cases.iter().min_by(|a, b| a.1.value.total_cmp(&b.1.value))?;
        let whose = if data.is_campaign() {
            "of careers ever break it"
        } else {
            "of the runs that reach it break it"
        };
        let (wall, player) = (data.name_of("walls", id), row.text("player"));
        let place = if row.text("variant") == player {
            String::new()
        } else {
            format!(" in “{}”", row.text("variant"))
        };
        Some(format!(
            "{wall} stalls the {player} player{place}: {} {whose}.{}",
            rate.spelt(percent),
            also(cases.len())
        ))
    };
    distinct(data.walls.rows(), "wall").into_iter().filter_map(stall).take(8).collect()
}

fn top_outs(data: &Data<'_>) -> Option<String> {
    let rates = data
        .summary
        .having("metric", "top_out_rate")
        .filter_map(|row| Some((row, Figure::mean(row).filter(|it| it.low() > 0.5)?)));
    let (row, rate) = rates.clone().max_by(|a, b| a.1.value.total_cmp(&b.1.value))?;
    Some(format!(
        "Most runs of “{}” end by topping out: {}.{}",
        row.text("variant"),
        rate.spelt(percent),
        also(rates.count())
    ))
}

fn idle_stretch(data: &Data<'_>) -> Option<String> {
    let skills = data.experiment.data["skills"]
        .as_array()
        .map_or(0, |skills| skills.iter().filter(|it| it["id"] != SkillTree::START).count());
    let longest = |label: &String| {
        let rows: Vec<_> =
            data.economy.having("variant", label).filter(|row| row.text("policy") != "none").collect();
        let idle = |row: &Record<'_>| row.number("bought_rate").is_some_and(|rate| rate < IDLE_RATE);
        let stretch = rows
            .chunk_by(|a, b| idle(a) == idle(b))
            .filter(|runs| idle(&runs[0]) && runs.len() >= IDLE_RUNS)
            .max_by_key(|runs| runs.len())?;
        let (first, last) = (stretch[0], stretch[stretch.len() - 1]);
        let owned = first.number("skills_owned_mean")?;
        let why = if owned > skills as f64 - 0.5 {
            "they own the whole tree".into()
        } else {
            format!("they own {} of {skills} skills", plain(owned))
        };
        let (from, to, share) = (first.text("run"), last.text("run"), percent(IDLE_RATE));
        Some((
            stretch.len(),
            format!(
                "There is nothing to buy from run {from} to run {to} in “{label}”: under {share} of careers buy anything, and {why}."
            ),
        ))
    };
    let cases: Vec<_> = data.labels.iter().filter_map(longest).collect();
    cases.iter().max_by_key(|case| case.0).map(|(_, text)| format!("{text}{}", also(cases.len())))
}

fn skills(data: &Data<'_>) -> Vec<String> {
    let mut texts = Vec::new();
    for label in distinct(data.skills.rows(), "variant").into_iter().take(4) {
        let rows = data.skill_values(label);
        let names = |test: &dyn Fn(&[Record<'_>]) -> bool| {
            let skills =
                rows.chunk_by(|a, b| a.text("skill") == b.text("skill")).filter(|contexts| test(contexts));
            skills.map(|contexts| data.name_of("skills", contexts[0].text("skill"))).collect::<Vec<_>>()
        };
        let dead = names(&|contexts| contexts.iter().all(|row| row.text("verdict") == "dead"));
        let runaway = names(&|contexts| contexts.iter().any(|row| row.text("verdict") == "runaway"));
        if let bottomwell_results::Kind::Skills { dead_below, runaway_below } = data.experiment.kind {
            let size = plain(100.0 * dead_below);
            texts.extend((!dead.is_empty()).then(|| format!("Dead for “{label}”, adding under {size}% to repeat money whether bought first or last: {}.", listed(&dead, 8))));
            texts.extend((!runaway.is_empty()).then(|| {
                format!(
                    "Runaway for “{label}”, paying back in under {runaway_below} runs: {}.",
                    listed(&runaway, 8)
                )
            }));
        }
        for cap in distinct(rows.iter().copied(), "capped_by").into_iter().filter(|cap| !cap.is_empty()) {
            let eaten = names(&|contexts| contexts.iter().any(|row| row.text("capped_by") == cap));
            texts.push(format!(
                "{cap} eats some or all of the effect of {} for “{label}”.",
                listed(&eaten, 8)
            ));
        }
    }
    texts
}

fn changes(data: &Data<'_>) -> Vec<String> {
    const MOST: usize = 6;
    let compared: Vec<_> = data
        .labels
        .iter()
        .filter(|_| !data.summary.is_empty())
        .filter_map(|label| Some((label, data.baseline_of(label)?)))
        .collect();
    if compared.len() > MOST {
        let moved = distinct(
            data.summary.having("changed", "true").chain(data.walls.having("changed", "true")),
            "variant",
        )
        .len();
        let metric = data
            .summary
            .rows()
            .map(|row| row.text("metric"))
            .find(|name| ["money", "ore_per_row"].contains(name))
            .unwrap_or_default();
        let mut means: Vec<_> = data
            .summary
            .having("metric", metric)
            .filter_map(|row| Some((row.number("mean")?, row.text("variant"))))
            .collect();
        means.sort_by(|a, b| a.0.total_cmp(&b.0));
        let span = means.first().zip(means.last()).map(|(low, high)| {
            format!(
                " Mean {metric} runs from {} in “{}” to {} in “{}”.",
                plain(low.0),
                low.1,
                plain(high.0),
                high.1
            )
        });
        return vec![format!(
            "{moved} of {} variants differ from their baseline by more than noise.{}",
            compared.len(),
            span.unwrap_or_default()
        )];
    }
    let sentence = |(label, baseline): (&String, &str)| {
        let moved: Vec<_> = changes_of(data, label)
            .iter()
            .map(|change| format!("{} {}", change.metric, change.size()))
            .collect();
        let moved = if moved.is_empty() { "nothing by more than noise".into() } else { listed(&moved, 4) };
        format!("Against “{baseline}”, “{label}” changes {moved}.")
    };
    compared.into_iter().map(sentence).collect()
}

fn strongest_keys(data: &Data<'_>) -> Vec<String> {
    let sentence = |label: &str| {
        let rows: Vec<_> = data.sensitivity.having("variant", label).collect();
        let keys: Vec<_> = rows
            .iter()
            .filter(|row| row.text("changed") == "true")
            .map(|row| row.text("key"))
            .take(3)
            .collect();
        match (rows[0].text("metric"), keys.len()) {
            (metric, 0) => format!("No nudge moves {metric} by more than noise for “{label}”."),
            (metric, _) => {
                format!("The numbers that move {metric} most for “{label}” are {}.", listed(&keys, 3))
            }
        }
    };
    distinct(data.sensitivity.rows(), "variant").into_iter().take(4).map(sentence).collect()
}

fn overview(data: &Data<'_>) -> Option<(&'static str, String)> {
    let label = data.labels.first()?;
    let goal = |id: &str| {
        data.milestones
            .having("variant", label)
            .find(|row| row.text("id") == id)?
            .number("run_p50")
            .map(plain)
    };
    let goals = [
        ("first_skill", "buys a first skill after run"),
        ("all_walls", "breaks the last wall in run"),
        ("all_skills", "owns the tree after run"),
    ];
    let reached: Vec<_> =
        goals.into_iter().filter_map(|(id, words)| Some(format!("{words} {}", goal(id)?))).collect();
    if !reached.is_empty() {
        return Some(("careers", format!("The median career of “{label}” {}.", listed(&reached, 3))));
    }
    let mean = |metric: &str| {
        data.summary.having("variant", label).find(|row| row.text("metric") == metric).and_then(Figure::mean)
    };
    let [money, depth, ore, coins] = ["money", "depth", "ore_per_min", "coins_per_min"].map(mean);
    let (depth, ore, coins) = (plain(depth?.value), plain(ore?.value), plain(coins?.value));
    Some((
        "runs",
        format!(
            "A run of “{label}” pays {} and reaches depth {depth}, mining {ore} ore and {coins} coins a minute.",
            money?.spelt(plain)
        ),
    ))
}
