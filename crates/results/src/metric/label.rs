//! Keys and metrics, as a designer would say them.

use bottomwell_document::{printable, split_top_level};
use serde_json::Value as Json;

use super::{AuditMeasure, Metric, MilestoneMeasure, WallMeasure};

/// What the HUD calls the entry with this id in one of a balance's lists.
pub fn entry_name(data: &Json, list: &str, id: &str) -> String {
    let found = data[list].as_array().into_iter().flatten().find(|item| item["id"] == id.trim_matches('"'));
    printable(found.and_then(|item| item["name"].as_str()).filter(|name| !name.is_empty()).unwrap_or(id))
        .into()
}

fn spaced(parts: &[&str]) -> String {
    let words = parts.iter().filter(|part| **part != "archetype").flat_map(|part| part.split('_'));
    printable(&words.map(|word| if word == "hp" { "HP" } else { word }).collect::<Vec<_>>().join(" ")).into()
}

/// `Sinkhole HP`, for `walls.sinkhole.hp`.
pub fn key_name(data: &Json, key: &str) -> String {
    match &split_top_level(key, '.')[..] {
        [list @ ("walls" | "skills" | "biomes"), id, rest @ ..] if !rest.is_empty() => {
            format!("{} {}", entry_name(data, list, id), spaced(rest))
        }
        ["players", name, rest @ ..] if !rest.is_empty() => format!("{}’s {}", printable(name), spaced(rest)),
        ["timing", rest @ ..] if !rest.is_empty() => spaced(rest),
        parts => spaced(parts),
    }
}

/// What a career gets to, for the id of a goal, a wall or a skill.
pub fn milestone_name(data: &Json, id: &str) -> String {
    let is_wall = data["walls"].as_array().into_iter().flatten().any(|wall| wall["id"] == id);
    match id {
        "first_skill" => "the first skill".into(),
        "all_walls" => "the last wall".into(),
        "all_skills" => "the whole tree".into(),
        _ => entry_name(data, if is_wall { "walls" } else { "skills" }, id),
    }
}

impl Metric {
    /// `runs that break Sinkhole`, for `walls.sinkhole.break_rate`. `data` is a balance, which has the names.
    pub fn label(&self, data: &Json) -> String {
        let column = spaced(&[self.column().trim_end_matches("_mean")])
            .replace("top out rate", "top-outs")
            .replace("income per min", "income a minute")
            .replace("payback min", "payback in minutes");
        match self {
            Self::Wall(id, WallMeasure::BreakRate) => {
                format!("runs that break {}", entry_name(data, "walls", id))
            }
            Self::Wall(id, _) => format!("{} {column}", entry_name(data, "walls", id)),
            Self::Skill(id, _) => format!("{} {column}", entry_name(data, "skills", id)),
            Self::Milestone(id, measure) => {
                let name = milestone_name(data, id);
                match measure {
                    MilestoneMeasure::Run(50) => format!("the median run for {name}"),
                    MilestoneMeasure::ReachedRate => format!("careers that get to {name}"),
                    MilestoneMeasure::ByRun(run) => format!("careers that get to {name} by run {run}"),
                    MilestoneMeasure::Minutes(50) => format!("the median time to {name}"),
                    MilestoneMeasure::ByMinute(minute) => {
                        format!("careers that get to {name} by minute {minute}")
                    }
                    MilestoneMeasure::Run(_) | MilestoneMeasure::Minutes(_) => format!("{column} for {name}"),
                }
            }
            Self::Economy(run, _) => format!("{column} at run {run}"),
            Self::IncomeGrowth(from, to) => format!("{column} from run {from} to {to}"),
            Self::Clock(minute, _) => format!("{column} at minute {minute}"),
            Self::ClockGrowth(from, to) => format!("{column} from minute {from} to {to}"),
            Self::LongestPurchaseGapMinutes => "the most minutes between purchases".into(),
            Self::Audit(AuditMeasure::Advantage) => "the best tactic’s advantage".into(),
            Self::Audit(AuditMeasure::OrderAdvantage) => "the best order’s advantage".into(),
            Self::Percentile(inner, percent) => {
                format!("the {percent}th percentile of {}", inner.label(data))
            }
            _ => column,
        }
    }
}
