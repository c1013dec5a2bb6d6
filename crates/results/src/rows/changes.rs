//! Values of the balance that were changed.

use bottomwell_document::{differences, toml_text};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::columns::row;

row! {
    /// A row of `changes.csv`. Each value is TOML, or empty where the key is absent.
    #[derive(PartialEq, Eq, Serialize, Deserialize)]
    KeyChange {
        key: String,
        old: String,
        new: String,
    }
}

impl KeyChange {
    /// Each plain value that differs between two balances' data: those that the new one has, then those
    /// that it has dropped, and then each list whose entries have changed places.
    pub fn between(old: &Json, new: &Json) -> Vec<Self> {
        let text = |value: Option<&Json>| value.map(toml_text).unwrap_or_default();
        // A list that is empty on one side shows by its entries on the other.
        let is_value = |value: Option<&Json>| value.is_some_and(|value| !value.is_array());
        let forwards = differences(old, new);
        let mut changes = Vec::new();
        for it in forwards.iter().filter(|it| is_value(it.new)) {
            changes.push(Self { key: it.key(), old: text(it.old), new: text(it.new) });
        }
        for it in differences(new, old).iter().filter(|it| it.old.is_none() && is_value(it.new)) {
            changes.push(Self { key: it.key(), old: text(it.new), new: String::new() });
        }
        for it in forwards.iter().filter(|it| it.is_of_order()) {
            let key = format!("the order of {}", it.key());
            changes.push(Self { key, old: shared_ids(it.old, it.new), new: shared_ids(it.new, it.old) });
        }
        changes
    }
    /// Its old value and its new one, as people read them.
    pub fn values(&self) -> [&str; 2] {
        [&self.old, &self.new].map(|value| if value.is_empty() { "(absent)" } else { value })
    }
}

/// The ids of a list's entries that another list has too, in the first one's order.
fn shared_ids(list: Option<&Json>, other: Option<&Json>) -> String {
    let [mut ids, others] = [list, other].map(|list| -> Vec<_> {
        list.and_then(Json::as_array).into_iter().flatten().filter_map(|item| item["id"].as_str()).collect()
    });
    ids.retain(|id| others.contains(id));
    ids.join(" ")
}

row! {
    /// A row of `prices.csv`: one rank of one skill.
    Price {
        skill: String,
        run: f64,
        income: f64,
        cost: u64,
        payback_runs: f64,
        rank: u64,
        old_cost: u64,
        run_p50: f64,
        verdict: super::SkillVerdict,
        minute: f64,
        income_per_min: f64,
        minutes_p50: f64,
        payback_min: f64,
        /// Whether any career bought it.
        bought: Option<bool>,
    }
}

row! {
    /// A row of `levers.csv`: one change that helps a check which does not pass.
    Lever {
        /// The check's name, with whatever tells it from others of that name.
        check: String,
        /// A key, a few keys, or a pattern such as `skills.*.cost`.
        key: String,
        /// For a pattern, these two are factors, such as `x1` and `x1.5`.
        from: String,
        to: String,
        /// What the check comes to with the change.
        value: crate::Estimate,
        verdict: super::Verdict,
        /// The names of the checks that would stop passing, joined by `; `.
        breaks: String,
    }
}
