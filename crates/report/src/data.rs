//! One experiment of a result, arranged for reading.

use std::collections::HashSet;

use bottomwell_document::{printable, shell_line};
use bottomwell_results::{
    self as results, Estimate, Figures, Kind, Outcome, StoredExperiment,
    rows::{Context, Milestone, MilestoneKind, PickKind, SkillValue},
};

use serde_json::Value as Json;

use crate::{
    names::{entry_name, key_name},
    words::plain,
};

/// The axes that are not keys of the data.
const FIXED_AXES: [&str; 5] = ["player", "skills", "policy", "design", "edits"];

/// A value that is known, with its interval if it has one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Measured {
    pub(crate) value: f64,
    pub(crate) interval: Option<(f64, f64)>,
}

impl Measured {
    pub(crate) fn of(Estimate { value, low, high }: Estimate) -> Option<Self> {
        let interval = (low.is_finite() && high.is_finite()).then_some((low, high));
        value.is_finite().then_some(Self { value, interval })
    }

    pub(crate) fn low(self) -> f64 {
        self.interval.map_or(self.value, |(low, _)| low)
    }

    pub(crate) fn high(self) -> f64 {
        self.interval.map_or(self.value, |(_, high)| high)
    }

    /// `12.3 (11.9 to 12.7)`.
    pub(crate) fn spelt(self, number: impl Fn(f64) -> String) -> String {
        match self.interval {
            Some((low, high)) => format!("{} ({} to {})", number(self.value), number(low), number(high)),
            None => number(self.value),
        }
    }
}

/// A number, if it is known.
pub(crate) fn known(value: f64) -> Option<f64> {
    value.is_finite().then_some(value)
}

/// One member of a crowd.
pub(crate) struct Member {
    /// As the tables spell it.
    pub(crate) name: String,
    pub(crate) share: f64,
    pub(crate) figures: Figures,
}

impl Member {
    /// None for a single player, or where figures are not kept by member.
    fn all(stored: &results::StoredVariant, figures: &Figures) -> Vec<Self> {
        let total: f64 = stored.members.iter().map(|(_, weight)| *weight as f64).sum();
        let member = |(name, weight): &(String, u64)| {
            let name = String::from(printable(name));
            Self { share: *weight as f64 / total, figures: figures.of_member(&name), name }
        };
        stored.members.iter().filter(|_| !figures.members.is_empty()).map(member).collect()
    }
}

pub(crate) struct VariantView<'a> {
    /// As the tables spell it.
    pub(crate) label: String,
    /// The same with names for keys.
    pub(crate) name: String,
    pub(crate) stored: &'a results::StoredVariant,
    pub(crate) figures: &'a Figures,
    pub(crate) members: Vec<Member>,
    experiment: &'a StoredExperiment,
}

impl<'a> VariantView<'a> {
    /// Its value on an axis, as the tables spell it.
    pub(crate) fn value_on(&self, axis: &str) -> String {
        printable(self.experiment.value_on(axis, self.stored).unwrap_or_default()).into()
    }

    pub(crate) fn number_on(&self, axis: &str) -> Option<f64> {
        self.value_on(axis).parse().ok().and_then(known)
    }

    /// Its tree, without `start`.
    pub(crate) fn skills(&self) -> Vec<Json> {
        let data = self.experiment.data_of(self.stored);
        data["skills"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|skill| skill["id"] != "start")
            .cloned()
            .collect()
    }

    pub(crate) fn player(&self) -> String {
        self.value_on("player")
    }

    /// Whether its games start with this wall unbroken, in earth that leads to it.
    pub(crate) fn has_standing(&self, wall: &str) -> bool {
        let has_earth = !self.figures.earth.is_empty();
        has_earth
            && !self.stored.start["broken_walls"]
                .as_array()
                .is_some_and(|ids| ids.iter().any(|id| id == wall))
    }

    /// How many times a career can buy a skill.
    pub(crate) fn ranks_in_tree(&self) -> u64 {
        self.skills().iter().map(|skill| skill["ranks"].as_u64().unwrap_or(1)).sum()
    }

    pub(crate) fn mean(&self, metric: &str) -> Option<Measured> {
        Measured::of(self.figures.metric(metric)?.mean)
    }

    /// Its skills' values in the metric that they are judged on: for each skill, one for each context.
    pub(crate) fn skill_values(&self) -> Vec<&'a SkillValue> {
        self.figures.skills.iter().filter(|row| row.metric == SkillValue::METRIC).collect()
    }

    /// For each skill, the value that it is judged by: where careers buy it or, in a result that has no
    /// careers, where it is bought first.
    pub(crate) fn judged_values(&self) -> Vec<&'a SkillValue> {
        let has_careers = self.figures.skills.iter().any(|row| row.context == Context::Career);
        let context = if has_careers { Context::Career } else { Context::First };
        self.skill_values().into_iter().filter(|row| row.context == context).collect()
    }
}

pub(crate) struct ExperimentView<'a> {
    /// Its position in the result.
    pub(crate) index: usize,
    /// The result's folder, as its command named it.
    folder: &'a str,
    is_one_of_several: bool,
    pub(crate) experiment: &'a StoredExperiment,
    pub(crate) variants: Vec<VariantView<'a>>,
}

impl<'a> ExperimentView<'a> {
    pub(crate) fn all(outcome: &'a Outcome) -> Vec<Self> {
        let mut all = Vec::new();
        for (index, (experiment, figures)) in outcome.experiments().enumerate() {
            let variant = |(stored, figures): (&'a results::StoredVariant, &'a Figures)| VariantView {
                label: printable(&stored.label).into(),
                name: display_name(experiment, &stored.label),
                stored,
                figures,
                members: Member::all(stored, figures),
                experiment,
            };
            all.push(Self {
                index,
                folder: &outcome.manifest.folder,
                is_one_of_several: outcome.manifest.experiments.len() > 1,
                experiment,
                variants: experiment.variants.iter().zip(figures).map(variant).collect(),
            });
        }
        all
    }

    /// The id of one of its parts of the page.
    pub(crate) fn anchor(&self, part: &str) -> String {
        format!("e{}-{part}", self.index + 1)
    }

    pub(crate) fn is_campaign(&self) -> bool {
        matches!(self.experiment.kind, Kind::Campaign { .. })
    }

    pub(crate) fn is_rows(&self) -> bool {
        matches!(self.experiment.kind, Kind::Rows { .. })
    }

    /// Whether it sums up its own variants, rather than probing them.
    pub(crate) fn has_summary(&self) -> bool {
        !matches!(self.experiment.kind, Kind::Skills { .. } | Kind::Sensitivity { .. })
    }

    /// `2 variants, 1,000 games each`.
    pub(crate) fn size(&self) -> String {
        let count = plain(self.experiment.seeds.count() as f64);
        let units = match self.experiment.kind {
            Kind::Campaign { runs } | Kind::Sensitivity { runs: Some(runs), .. } => {
                format!("campaigns of {runs} runs")
            }
            Kind::Rows { .. } => "rows".into(),
            _ => "games".into(),
        };
        match self.variants.len() {
            1 => format!("{count} {units}"),
            variants => format!("{variants} variants, {count} {units} each"),
        }
    }

    /// The axes on which its variants differ.
    pub(crate) fn changing_axes(&self) -> Vec<&'a str> {
        let all = &self.experiment.variants;
        let changes = |(nth, _): &(usize, &String)| {
            all.iter().any(|variant| variant.values[*nth] != all[0].values[*nth])
        };
        self.experiment.axes.iter().enumerate().filter(changes).map(|(_, axis)| axis.as_str()).collect()
    }

    /// The first two of those that are keys of the data.
    pub(crate) fn varied_keys(&self) -> Vec<&'a str> {
        let keys = self.changing_axes().into_iter().filter(|axis| !FIXED_AXES.contains(axis));
        keys.filter(|_| self.has_summary()).take(2).collect()
    }

    pub(crate) fn is_numeric(&self, axis: &str) -> bool {
        self.variants.iter().all(|variant| variant.number_on(axis).is_some())
    }

    /// The commands that make one of a variant's picks, and show it.
    pub(crate) fn watch_command(
        &self,
        variant: &VariantView<'_>,
        kind: PickKind,
        wall: &str,
    ) -> Option<String> {
        let pick = variant.figures.picks.iter().find(|pick| pick.kind == kind && pick.wall == wall)?;
        let mut words = vec![
            "bottomwell".into(),
            "replay".into(),
            "record".into(),
            format!("--from-result={}", self.folder),
        ];
        words.extend(self.is_one_of_several.then(|| format!("--experiment={}", self.experiment.name)));
        words.extend([
            format!("--label={}", variant.label),
            format!("--seed={}", pick.seed),
            "--out=game.json".into(),
        ]);
        let at = if matches!(kind, PickKind::TopOut | PickKind::Stall) { " --at end" } else { "" };
        Some(format!("{} && bottomwell replay view game.json{at} --open", shell_line(&words)))
    }

    /// Each variant that is compared with another, and that other.
    pub(crate) fn compared(&self) -> Vec<(&VariantView<'a>, &VariantView<'a>)> {
        let with_baseline =
            |variant: &'_ VariantView<'a>| variant.stored.baseline.filter(|_| self.has_summary());
        self.variants
            .iter()
            .filter_map(|variant| Some((variant, &self.variants[with_baseline(variant)?])))
            .collect()
    }

    /// The ids of the walls that some run has reached.
    pub(crate) fn walls_met(&self) -> Vec<&'a str> {
        let rows = self.variants.iter().flat_map(|variant| &variant.figures.wall_summary);
        distinct(rows.filter(|row| row.reached > 0).map(|row| row.wall.as_str()))
    }

    pub(crate) fn milestone_name(&self, row: &Milestone) -> String {
        match row.kind {
            MilestoneKind::Skill => self.name_of("skills", &row.id),
            MilestoneKind::Wall => format!("{} falls", self.name_of("walls", &row.id)),
            MilestoneKind::Goal => row.id.replace('_', " "),
        }
    }

    /// What the HUD calls the wall or skill with this id.
    pub(crate) fn name_of(&self, list: &str, id: &str) -> String {
        entry_name(&self.experiment.data, list, id)
    }
}

fn display_name(experiment: &StoredExperiment, label: &str) -> String {
    let keys = experiment.axes.iter().filter(|axis| !FIXED_AXES.contains(&axis.as_str()));
    let named = keys.fold(format!(" {label} "), |label, key| {
        label.replacen(&format!(" {key}="), &format!(", {} ", key_name(&experiment.data, key)), 1)
    });
    let named = [("none", "no"), ("all", "all")].iter().fold(named, |label, (value, words)| {
        [' ', ','].iter().fold(label, |label, end| {
            label.replace(&format!(" skills={value}{end}"), &format!(", {words} skills{end}"))
        })
    });
    let has_edits = experiment.axes.last().is_some_and(|axis| axis == "edits");
    let named = match named.trim_end().rsplit_once(' ').filter(|_| has_edits) {
        Some((rest, side)) => format!("{rest}, {side}"),
        None => named,
    };
    printable(named.strip_prefix(',').unwrap_or(&named).trim()).into()
}

/// Each value once, in order.
pub(crate) fn distinct<T: Clone + Eq + std::hash::Hash>(values: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    values.filter(|value| seen.insert(value.clone())).collect()
}
