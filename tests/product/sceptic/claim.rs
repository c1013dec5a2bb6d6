//! One claim, and the tables that it is about.

use bottomwell_report::ClaimKind;
use serde_json::Value as Json;

use crate::harness::*;

#[derive(Clone, Copy)]
pub(super) struct Claim<'a> {
    pub(super) kind: ClaimKind,
    pub(super) text: &'a str,
    pub(super) json: &'a Json,
    pub(super) figures: &'a Json,
    /// Its scope. Each is empty if the claim is about more.
    pub(super) experiment: &'a str,
    pub(super) variant: &'a str,
    pub(super) member: &'a str,
    pub(super) desk: &'a Desk,
    pub(super) manifest: &'a Json,
    /// All that `--format json` printed.
    pub(super) summary: &'a Json,
    pub(super) origin: &'a str,
}

pub(super) fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_default()
}

/// NaN if it is `null`.
pub(super) fn number(json: &Json) -> f64 {
    json.as_f64().unwrap_or(f64::NAN)
}

pub(super) fn items(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

/// Those of a list of walls, skills or keys.
pub(super) fn ids(json: &Json) -> Vec<&str> {
    items(json).iter().map(|it| text(&it["id"])).collect()
}

impl Row {
    /// NaN if its cell is empty.
    pub(super) fn value(&self, column: &str) -> f64 {
        self.text(column).parse().unwrap_or(f64::NAN)
    }

    pub(super) fn is(&self, column: &str, wanted: &str) -> bool {
        self.0.get(column).is_some_and(|cell| cell == wanted)
    }
}

impl<'a> Claim<'a> {
    pub(super) fn new(
        json: &'a Json,
        desk: &'a Desk,
        manifest: &'a Json,
        summary: &'a Json,
        origin: &'a str,
    ) -> Self {
        let [words, experiment, variant, member] =
            ["text", "experiment", "variant", "member"].map(|key| text(&json[key]));
        let kind = serde_json::from_value(json["kind"].clone()).unwrap();
        Self {
            kind,
            text: words,
            json,
            figures: &json["figures"],
            experiment,
            variant,
            member,
            desk,
            manifest,
            summary,
            origin,
        }
    }

    #[track_caller]
    pub(super) fn holds(&self, is_true: bool) {
        assert!(is_true, "{}\n{}\n{}", self.origin, self.text, self.json);
    }

    /// Its words have a phrase just when they should.
    #[track_caller]
    pub(super) fn says_if(&self, should: bool, phrase: &str) {
        self.holds(self.text.contains(phrase) == should);
    }

    /// One of its figures is what the tables give, or both are unknown.
    #[track_caller]
    pub(super) fn agrees(&self, figure: &Json, expected: f64) {
        let found = number(figure);
        let is_near = (found - expected).abs() <= 2e-5 * expected.abs().max(1.0)
            || found.is_nan() && !expected.is_finite();
        assert!(is_near, "{found} is not {expected} in {}\n{}\n{}", self.origin, self.text, self.json);
    }

    #[track_caller]
    pub(super) fn counts(&self, figure: &str, expected: usize) {
        self.agrees(&self.figures[figure], expected as f64);
    }

    /// The rows of a file at the top of the result. There are none if it has no such file.
    pub(super) fn file(&self, name: &str) -> Vec<Row> {
        let path = format!("out/{name}");
        if self.desk.path(&path).exists() { self.desk.rows(&path, &[]) } else { Vec::new() }
    }

    /// The rows of one of its experiment's tables that are of its variant, and of its member.
    pub(super) fn rows(&self, table: &str) -> Vec<Row> {
        let table = match (table, self.member) {
            (_, "") | ("games" | "walls", _) => table.into(),
            ("summary", _) => "members".into(),
            ("wall_summary", _) => "member_walls".into(),
            _ => format!("member_{table}"),
        };
        let mut rows = self.file(&format!("{}/{table}.csv", self.experiment));
        rows.retain(|row| self.variant.is_empty() || row.is("variant", self.variant));
        rows.retain(|row| self.member.is_empty() || row.0.get("member").is_none_or(|it| it == self.member));
        rows
    }

    pub(super) fn row(&self, table: &str, column: &str, wanted: &str) -> Option<Row> {
        self.rows(table).into_iter().rfind(|row| row.is(column, wanted))
    }

    /// The manifest's entries for its experiment. A quick audit may share the name of another.
    pub(super) fn stored(&self) -> impl Iterator<Item = &'a Json> {
        items(&self.manifest["experiments"]).iter().filter(|it| it["name"] == self.experiment)
    }

    /// The same claim, as if it were about each variant of its scope.
    pub(super) fn each_variant(&self) -> Vec<Self> {
        let is_whole = self.experiment.is_empty();
        let experiments = items(&self.manifest["experiments"])
            .iter()
            .filter(|it| is_whole || it["name"] == self.experiment);
        let mut all = Vec::new();
        for stored in experiments {
            let labels = items(&stored["variants"]).iter().map(|it| text(&it["label"]));
            let own = labels.filter(|label| self.variant.is_empty() || *label == self.variant);
            all.extend(own.map(|variant| Self { experiment: text(&stored["name"]), variant, ..*self }));
        }
        all.sort_by_key(|it| (it.experiment, it.variant));
        all.dedup_by_key(|it| (it.experiment, it.variant));
        all
    }

    /// The same claim, as if it were about its variant's baseline.
    pub(super) fn of_the_baseline(&self) -> Option<Self> {
        let variants = self
            .stored()
            .map(|it| items(&it["variants"]))
            .find(|all| all.iter().any(|it| it["label"] == self.variant))?;
        let index = variants.iter().find(|it| it["label"] == self.variant)?["baseline"].as_u64()?;
        Some(Self { variant: text(&variants[index as usize]["label"]), ..*self })
    }

    pub(super) fn is_of_a_comparison(&self) -> bool {
        self.manifest["question"]["type"] == "comparison"
    }

    /// Whether its variant is of the design that is judged.
    pub(super) fn is_judged(&self) -> bool {
        !self.is_of_a_comparison() || self.of_the_baseline().is_some()
    }

    /// Checks a condition for its variant, for each that it also holds for, and for the old design. `measure` checks the
    /// figures of the claim that it is given, and says whether the condition surely holds, and whether it seems to.
    #[track_caller]
    pub(super) fn holds_wherever_it_says(&self, measure: impl Fn(&Self) -> [bool; 2]) {
        self.holds(self.is_judged() && measure(self)[0]);
        for other in items(&self.json["also"]) {
            self.holds(
                measure(&Self { variant: text(&other["variant"]), figures: &other["figures"], ..*self })[0],
            );
        }
        let old = self.of_the_baseline().filter(|_| self.is_of_a_comparison());
        let [is_sure, is_likely] = match old {
            Some(old) if !self.json["old"].is_null() => measure(&Self { figures: &self.json["old"], ..old }),
            _ => [false; 2],
        };
        self.says_if(old.is_some() && !is_likely, "This is new");
        self.says_if(is_sure, "design has this too");
    }
}
