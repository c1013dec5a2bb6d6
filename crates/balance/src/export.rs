//! A balance as text that reads back equal.

use bottomwell_bots::Profile;
use bottomwell_core::Rules;
use bottomwell_document::{EXTRA, Extra, join_key, key_of, leaves, pointer_of, toml_file, toml_text};
use serde_json::{Value as Json, json};

use crate::{Balance, habits_turned_off};

impl Balance {
    /// All that bears on play, which is all of it but its `extra`.
    #[doc(hidden)]
    pub fn data(&self) -> Json {
        let mut data = json!(Rules::clone(self.rules()));
        data["career"] = json!(self.career);
        data["skills"] = json!(self.tree().skills());
        // A habit that is off is left out, unless the player would then take it over from `average`.
        let average = json!(self.players().next().map(|(_, profile)| profile));
        let off = habits_turned_off();
        let whole = |profile: &Profile| {
            let mut profile = json!(profile);
            for key in average.as_object().into_iter().flat_map(|habits| habits.keys()) {
                if profile[key].is_null() {
                    profile[key] = off[key].clone();
                }
            }
            profile
        };
        data["players"] = self.players().map(|(name, profile)| (name, whole(profile))).collect();
        if self.crowds().next().is_some() {
            data["crowds"] = self.crowds().map(|(name, crowd)| (name, crowd.to_data())).collect();
        }
        data
    }

    /// All of it.
    #[doc(hidden)]
    pub fn data_with_extras(&self) -> Json {
        let mut data = self.data();
        for extra in self.extras() {
            if let Some(owner) = data.pointer_mut(&pointer_of(&extra.owner)) {
                owner[EXTRA] = extra.table.clone();
            }
        }
        data
    }

    /// All of it as a JSON balance file.
    pub fn to_json(&self) -> String {
        format!("{:#}\n", self.data_with_extras())
    }

    /// All of it as a TOML balance file.
    pub fn to_toml(&self) -> String {
        toml_file(&self.data_with_extras())
    }

    /// All of it as a sheet of `key,value` rows.
    ///
    /// Each list of tables starts with a row that gives the whole set, so that reading it back over
    /// other data leaves none of theirs behind.
    pub fn to_csv(&self) -> String {
        let data = self.data();
        let mut rows = vec![("key".to_owned(), "value".to_owned())];
        sheet_rows(String::new(), &data, &mut rows);
        let row_of = |extra: &Extra| (join_key(&key_of(&extra.owner), EXTRA), toml_text(&extra.table));
        rows.extend(self.extras().iter().map(row_of));
        let mut sheet = csv::Writer::from_writer(Vec::new());
        // Writing to memory cannot fail.
        rows.iter().for_each(|(key, value)| drop(sheet.write_record([key, value])));
        String::from_utf8_lossy(&sheet.into_inner().unwrap_or_default()).into()
    }

    /// Each plain value as TOML, with its dotted key.
    pub fn values(&self) -> Vec<(String, String)> {
        leaves(&self.data_with_extras()).into_iter().map(|leaf| (leaf.key, toml_text(leaf.value))).collect()
    }
}

fn sheet_rows(key: String, data: &Json, rows: &mut Vec<(String, String)>) {
    match data {
        Json::Object(map) => {
            for (name, value) in
                map.iter().filter(|(name, _)| *name != "id" || key == "players" || key.starts_with("crowds"))
            {
                sheet_rows(join_key(&key, name), value, rows);
            }
        }
        Json::Array(items) if items.iter().any(Json::is_object) => {
            let stub = |item: &Json| {
                ["id", "type"]
                    .into_iter()
                    .filter_map(|key| Some((key, item.get(key)?.clone())))
                    .collect::<Json>()
            };
            rows.push((key.clone(), toml_text(&items.iter().map(stub).collect())));
            for (i, item) in items.iter().enumerate() {
                sheet_rows(join_key(&key, item["id"].as_str().unwrap_or(&i.to_string())), item, rows);
            }
        }
        // Anything but plain words is quoted, so that no spreadsheet takes it for a formula or a date.
        Json::String(text)
            if text.starts_with(char::is_alphabetic)
                && text.trim() == text
                && !text.contains(char::is_control) =>
        {
            rows.push((key, text.clone()));
        }
        // Three decimals would read as a thousands separator.
        Json::Number(number) if number.to_string().split('.').nth(1).is_some_and(|it| it.len() == 3) => {
            rows.push((key, format!("{number}0")))
        }
        other => rows.push((key, toml_text(other))),
    }
}
