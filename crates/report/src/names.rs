//! Keys and metrics, as a designer would say them.

use bottomwell_document::{printable, split_top_level};
use serde_json::Value as Json;

/// What the HUD calls the entry with this id in one of a balance's lists.
pub(crate) fn entry_name(data: &Json, list: &str, id: &str) -> String {
    let found = data[list].as_array().into_iter().flatten().find(|item| item["id"] == id.trim_matches('"'));
    printable(found.and_then(|item| item["name"].as_str()).filter(|name| !name.is_empty()).unwrap_or(id))
        .into()
}

fn spaced(parts: &[&str]) -> String {
    let words = parts.iter().filter(|part| **part != "archetype").flat_map(|part| part.split('_'));
    printable(&words.map(|word| if word == "hp" { "HP" } else { word }).collect::<Vec<_>>().join(" ")).into()
}

/// `Sinkhole HP`, for `walls.sinkhole.hp`.
pub(crate) fn key_name(data: &Json, key: &str) -> String {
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
pub(crate) fn milestone_name(data: &Json, id: &str) -> String {
    let is_wall = data["walls"].as_array().into_iter().flatten().any(|wall| wall["id"] == id);
    match id {
        "first_skill" => "the first skill".into(),
        "all_walls" => "the last wall".into(),
        "all_skills" => "the whole tree".into(),
        _ => entry_name(data, if is_wall { "walls" } else { "skills" }, id),
    }
}

/// `runs that break Sinkhole`, for `walls.sinkhole.break_rate`.
pub(crate) fn metric_name(data: &Json, metric: &str) -> String {
    let column = |name: &str| spaced(&[name.trim_end_matches("_mean")]).replace("top out rate", "top-outs");
    let Some((table, (id, last))) =
        metric.split_once('.').and_then(|(table, rest)| Some((table, rest.rsplit_once('.')?)))
    else {
        return column(metric.trim_start_matches("career."));
    };
    match (table, last) {
        ("walls", "break_rate") => format!("runs that break {}", entry_name(data, table, id)),
        ("walls" | "skills", _) => format!("{} {}", entry_name(data, table, id), column(last)),
        ("milestones", "run_p50") => format!("the median run for {}", milestone_name(data, id)),
        ("milestones", "reached_rate") => format!("careers that get to {}", milestone_name(data, id)),
        ("milestones", _) if last.starts_with("by_run_") => {
            format!("careers that get to {} {}", milestone_name(data, id), column(last))
        }
        ("milestones", _) => format!("{} for {}", column(last), milestone_name(data, id)),
        ("economy", _) if id.contains("..") => {
            format!("{} from run {}", column(last), id.replace("..", " to "))
        }
        ("economy", _) => format!("{} at run {id}", column(last)),
        _ => printable(metric).into(),
    }
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_become_names() {
        let data = serde_json::json!({ "walls": [{ "id": "roots", "name": "Living Roots" }] });
        assert_eq!(key_name(&data, "walls.roots.archetype.regen_per_tick"), "Living Roots regen per tick");
        assert_eq!(
            [
                "walls.roots.break_rate",
                "milestones.roots.by_run_9",
                "economy.1..20.income_growth",
                "top_out_rate"
            ]
            .map(|metric| metric_name(&data, metric)),
            [
                "runs that break Living Roots",
                "careers that get to Living Roots by run 9",
                "income growth from run 1 to 20",
                "top-outs"
            ]
        );
    }
}
