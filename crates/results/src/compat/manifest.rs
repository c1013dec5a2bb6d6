//! Bringing the JSON of an older manifest to today's layout.

use bottomwell_document::flag_values;
use serde_json::{Value as Json, json};

use crate::{Length, SampleUnit, Table, Topic, file_in};

fn texts(list: &Json) -> Vec<String> {
    serde_json::from_value(list.clone()).unwrap_or_default()
}

/// The objects of a list. Whatever else a damaged manifest has there is refused when it is parsed.
fn objects_in(list: &mut Json) -> impl Iterator<Item = &mut Json> {
    list.as_array_mut().into_iter().flatten().filter(|item| item.is_object())
}

/// Fills in what an older manifest left out. Its `version` then says what the layout of its files really is.
pub(crate) fn upgrade_manifest(manifest: &mut Json) {
    if manifest["version"] == 1 && manifest["program_version"] != "0.1.0" {
        manifest["version"] = json!(2);
    }
    let version = manifest["version"].as_u64().unwrap_or(0);
    let (command, files) = (texts(&manifest["command"]), texts(&manifest["files"]));
    if version < 3 {
        manifest["folder"] = json!(flag_values(&command, "--out").next_back().unwrap_or("out"));
        let proposals = files.iter().filter(|name| name.ends_with(".toml"));
        manifest["proposals"] = Json::Object(proposals.map(|name| (name.clone(), Json::Null)).collect());
    }
    if version < 5 {
        manifest["question"] = question(manifest, &files);
        manifest["warnings"] = warnings(manifest);
        // How tuning went was kept only in words.
        manifest["notes"] =
            json!([texts(&manifest["notes"]), texts(&manifest["search"]["account"])].concat());
        let mut outside: Vec<_> = flag_values(&command, "--outside").collect();
        outside.sort_unstable();
        outside.extend(flag_values(&command, "--think-ms").next_back().filter(|&ms| ms != "0"));
        manifest["outside_players"] = json!(outside);
        if let Some(purchases) = manifest["search"].get("purchases").cloned()
            && manifest["row_counts"].is_object()
        {
            manifest["row_counts"]["prices.csv"] = purchases;
        }
        for experiment in manifest.get_mut("experiments").into_iter().flat_map(objects_in) {
            add_unit_and_tables(experiment, &files);
            if version < 4 {
                add_pause_of_nothing(experiment);
            }
        }
    }
}

fn question(manifest: &Json, files: &[String]) -> Json {
    let first = &manifest["experiments"][0];
    if manifest["search"].is_object() {
        manifest["search"].clone()
    } else if manifest["is_comparison"] == true {
        json!({ "type": "comparison" })
    } else if first["name"] == "" && first["kind"]["type"] == "audit" {
        json!({ "type": "audit" })
    } else if files.iter().any(|name| name == "habits.csv") {
        json!({ "type": "playtest" })
    } else {
        json!({ "type": "measure" })
    }
}

/// Their topics were in a list of their own, which release 0.1.0 lacked.
fn warnings(manifest: &Json) -> Json {
    let warning = |(index, text): (usize, String)| {
        let guessed = if text.contains("the cap swallows") { Topic::CapSwallows } else { Topic::Other };
        json!({ "topic": manifest["warning_topics"].get(index).unwrap_or(&json!(guessed)), "text": text })
    };
    texts(&manifest["warnings"]).into_iter().enumerate().map(warning).collect()
}

fn add_unit_and_tables(experiment: &mut Json, files: &[String]) {
    let kind = experiment["kind"].clone();
    let length = kind["runs"].as_u64().map(Length::Runs).or(kind["minutes"].as_u64().map(Length::Minutes));
    let is_audit = kind["type"] == "audit";
    experiment["is_length_given"] = json!(length.is_some());
    experiment["unit"] = json!(match (kind["from"].as_u64(), length) {
        (Some(from), _) => SampleUnit::Row { from },
        (_, Some(length)) if kind["type"] != "skills" => SampleUnit::Career(length),
        _ if is_audit => SampleUnit::CAREER,
        _ => SampleUnit::Game,
    });

    let name = experiment["name"].as_str().unwrap_or_default();
    let is_listed = |table: &Table| files.contains(&file_in(name, &format!("{}.csv", table.name())));
    // The quick audit of `price` shares its folder with a campaign.
    let is_its_own = |table: &Table| if *table == Table::Exploits { is_audit } else { kind["quick"] != true };
    experiment["tables"] =
        json!(Table::ALL.iter().filter(|table| is_listed(table) && is_its_own(table)).collect::<Vec<_>>());
}

/// The data of a variant may replace the experiment's as a whole, at the pointer that is empty.
fn add_pause_of_nothing(experiment: &mut Json) {
    let add = |data: &mut Json| {
        if let Some(data) = data.as_object_mut() {
            data.entry("career").or_insert(json!({ "between_runs_ms": 0 }));
        }
    };
    add(&mut experiment["data"]);
    for variant in objects_in(&mut experiment["variants"]) {
        let changes = variant["changes"].as_array_mut().into_iter().flatten();
        changes.filter(|change| change[0] == "").filter_map(|change| change.get_mut(1)).for_each(add);
    }
}
