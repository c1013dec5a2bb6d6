//! One experiment's tables, loaded for reading.

use std::collections::HashSet;

use bottomwell_document::{Result, printable};
use bottomwell_results::{Experiment, Kind, Record, Results, Table};

/// The most variants that charts with a mark for each variant show.
pub(crate) const MOST_SHOWN: usize = 50;

/// A value from a table, with its interval if it has one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Figure {
    pub(crate) value: f64,
    pub(crate) interval: Option<(f64, f64)>,
}

impl Figure {
    /// Reads a column, and the ends from `ENDS_low` and `ENDS_high`.
    pub(crate) fn of(row: Record<'_>, column: &str, ends: &str) -> Option<Self> {
        Some(Self {
            value: row.number(column)?,
            interval: row.number(&format!("{ends}_low")).zip(row.number(&format!("{ends}_high"))),
        })
    }

    /// Reads a column whose ends are `COLUMN_ci_low` and `COLUMN_ci_high`.
    pub(crate) fn named(row: Record<'_>, column: &str) -> Option<Self> {
        Self::of(row, column, &format!("{column}_ci"))
    }

    pub(crate) fn mean(row: Record<'_>) -> Option<Self> {
        Self::of(row, "mean", "ci")
    }

    pub(crate) fn low(self) -> f64 {
        self.interval.map_or(self.value, |it| it.0)
    }

    pub(crate) fn high(self) -> f64 {
        self.interval.map_or(self.value, |it| it.1)
    }
}

pub(crate) struct Data<'a> {
    /// Its position in the result.
    pub(crate) index: usize,
    pub(crate) experiment: &'a Experiment,
    /// Each variant's label as the tables spell it.
    pub(crate) labels: Vec<String>,
    pub(crate) summary: Table,
    pub(crate) walls: Table,
    pub(crate) milestones: Table,
    pub(crate) skills: Table,
    pub(crate) sensitivity: Table,
    /// Only of the variants that can be shown.
    pub(crate) economy: Table,
    results: &'a Results,
}

impl<'a> Data<'a> {
    pub(crate) fn all(results: &'a Results) -> Result<Vec<Self>> {
        let load = |(index, experiment): (usize, &'a Experiment)| {
            let table = |name: &str| results.table(&experiment.file(name));
            let mut data = Self {
                index,
                experiment,
                labels: experiment.variants.iter().map(|variant| printable(&variant.label).into()).collect(),
                summary: table("summary.csv")?,
                walls: table("wall_summary.csv")?,
                milestones: table("milestones.csv")?,
                skills: table("skills.csv")?,
                sensitivity: table("sensitivity.csv")?,
                economy: Table::default(),
                results,
            };
            data.economy = data.table_of_shown("economy.csv")?;
            Ok(data)
        };
        results.manifest.experiments.iter().enumerate().map(load).collect()
    }

    /// The rows of a large table that belong to variants which can be shown.
    pub(crate) fn table_of_shown(&self, name: &str) -> Result<Table> {
        let shown: HashSet<_> = self.labels.iter().take(MOST_SHOWN).map(String::as_str).collect();
        self.results.table_where(&self.experiment.file(name), |row| shown.contains(row.text("variant")))
    }

    /// The path of one of its files, if it has that file.
    pub(crate) fn path(&self, name: &str) -> Option<std::path::PathBuf> {
        self.results.path(&self.experiment.file(name))
    }

    /// The id of one of its parts of the page.
    pub(crate) fn anchor(&self, part: &str) -> String {
        format!("e{}-{part}", self.index + 1)
    }

    pub(crate) fn is_campaign(&self) -> bool {
        matches!(self.experiment.kind, Kind::Campaign { .. })
    }

    /// `2 variants, 1,000 games each`.
    pub(crate) fn size(&self) -> String {
        let count = self.experiment.seeds.count() as f64;
        let units = match self.experiment.kind {
            Kind::Campaign { runs } | Kind::Sensitivity { runs: Some(runs), .. } => {
                format!("campaigns of {runs} runs")
            }
            Kind::Rows { .. } => "rows".into(),
            _ => "games".into(),
        };
        match self.labels.len() {
            1 => format!("{} {units}", crate::plain(count)),
            variants => format!("{variants} variants, {} {units} each", crate::plain(count)),
        }
    }

    /// The label of the variant that this one is compared with.
    pub(crate) fn baseline_of(&self, label: &str) -> Option<&str> {
        let index = self.experiment.variants[self.labels.iter().position(|it| it == label)?].baseline?;
        self.labels.get(index).map(String::as_str)
    }

    /// A variant's rows of `skills.csv` for the metric that skills are valued on.
    pub(crate) fn skill_values<'s>(&'s self, label: &'s str) -> Vec<Record<'s>> {
        self.skills.having("variant", label).filter(|row| row.text("metric") == "repeat_money").collect()
    }

    /// What the HUD calls the wall or skill with this id.
    pub(crate) fn name_of(&self, list: &str, id: &str) -> String {
        let found = self.experiment.data[list].as_array().into_iter().flatten().find(|item| item["id"] == id);
        printable(found.and_then(|item| item["name"].as_str()).unwrap_or(id)).into()
    }
}

/// The texts of a column, each once, in order.
pub(crate) fn distinct<'a>(rows: impl Iterator<Item = Record<'a>>, column: &str) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    rows.map(|row| row.text(column)).filter(|text| seen.insert(*text)).collect()
}
