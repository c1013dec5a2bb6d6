//! One experiment of a result, arranged for reading.

use std::{cell::OnceCell, mem::discriminant, rc::Rc};

use bottomwell_document::printable;
use bottomwell_results::{
    self as results, Estimate, Figures, KeyName, Kind, Length, Manifest, Metric, Outcome, StoredExperiment,
    Unit, entry_name, key_name,
    rows::{Context, Milestone, MilestoneKind, Sensitivity, SkillValue},
};
use itertools::Itertools;
use serde_json::Value as Json;

use crate::{
    naming::{FIXED_AXES, Naming},
    standing::Standing,
    words::{Measured, known, plain},
};

/// One member of a crowd.
pub(crate) struct Member {
    /// As the tables spell it.
    pub(crate) name: String,
    pub(crate) share: f64,
    pub(crate) figures: Figures,
}

impl Member {
    /// There are none for a single player, or where figures are not kept by member.
    fn all(stored: &results::StoredVariant, figures: &Figures) -> Vec<Self> {
        if figures.members.is_empty() {
            return Vec::new();
        }
        let total: f64 = stored.members.iter().map(|(_, weight)| *weight as f64).sum();
        let member = |(name, weight): &(String, u64)| {
            let name = String::from(printable(name));
            Self { share: *weight as f64 / total, figures: figures.of_member(&name), name }
        };
        stored.members.iter().map(member).collect()
    }
}

pub(crate) struct VariantView<'a> {
    /// As the tables spell it.
    pub(crate) label: String,
    /// Its label as the terminal prints it.
    pub(crate) brief: String,
    /// What tells it apart, in words.
    pub(crate) name: String,
    /// The same for a sentence that has named its player, as [`Naming::setting`] gives it.
    pub(crate) setting: String,
    /// The position of its experiment, and its own.
    pub(crate) place: (usize, usize),
    pub(crate) stored: &'a results::StoredVariant,
    pub(crate) figures: &'a Figures,
    pub(crate) members: Vec<Member>,
    pub(crate) experiment: &'a StoredExperiment,
    pub(crate) manifest: &'a Manifest,
    /// Shared by all the variants of a result, as it is slow to work out.
    result_id: Rc<OnceCell<String>>,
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

    /// `the crowd`, or `the keen player`.
    pub(crate) fn who(&self) -> String {
        match self.player().as_str() {
            "" | "crowd" => "the crowd".into(),
            name if self.stored.members.is_empty() => format!("the {name} player"),
            name => format!("the crowd “{name}”"),
        }
    }

    /// `the crowd with no skills`.
    pub(crate) fn whom(&self) -> String {
        self.who() + &self.setting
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

    pub(crate) fn figure(&self, metric: &Metric) -> Option<Measured> {
        Measured::of(self.figures.compared(metric)?.0)
    }

    /// The balance that has the names of its walls and skills.
    pub(crate) fn names(&self) -> &'a Json {
        &self.experiment.data
    }

    /// The label of the metric with this name, as a check or a table has it.
    pub(crate) fn label_of_named(&self, name: &str) -> String {
        name.parse().map_or(printable(name).into(), |metric: Metric| metric.label(self.names()))
    }

    /// What tells its result from any other.
    pub(crate) fn result_id(&self) -> &str {
        self.result_id.get_or_init(|| self.manifest.id())
    }

    /// Whether it is the old side of a comparison.
    pub(crate) fn is_old_side(&self) -> bool {
        self.manifest.is_comparison && self.stored.baseline.is_none()
    }

    /// How long its careers last.
    pub(crate) fn length(&self) -> Length {
        self.experiment.kind.career_length().unwrap_or(Length::USUAL)
    }

    /// The metric that its skills are judged on, and that in words. Older results have no income a minute.
    pub(crate) fn skill_metric(&self) -> (String, &'static str) {
        let knows_minutes = self.figures.skills.iter().any(|row| row.worth_per_min.value.is_finite());
        let has_no_values = self.figures.skills.iter().all(|row| !row.worth.value.is_finite());
        if knows_minutes || has_no_values && self.manifest.version >= 4 {
            (Metric::Income.to_string(), "income a minute")
        } else {
            (SkillValue::METRIC.into(), "repeat money a run")
        }
    }

    /// Its skills' values in the metric that they are judged on: for each skill, one for each context.
    pub(crate) fn skill_values(&self) -> Vec<&'a SkillValue> {
        let (metric, _) = self.skill_metric();
        self.figures.skills.iter().filter(|row| row.metric == metric).collect()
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
    pub(crate) is_one_of_several: bool,
    /// Whether another experiment is of the same kind, so that a sentence must say which it is about.
    pub(crate) has_a_twin: bool,
    pub(crate) naming: Naming<'a>,
    pub(crate) experiment: &'a StoredExperiment,
    pub(crate) variants: Vec<VariantView<'a>>,
}

impl<'a> ExperimentView<'a> {
    pub(crate) fn all(outcome: &'a Outcome) -> Vec<Self> {
        let mut all = Vec::new();
        let result_id = Rc::default();
        for (index, (experiment, figures)) in outcome.experiments().enumerate() {
            let naming = Naming::new(experiment, outcome.manifest.is_comparison);
            let variant =
                |(nth, (stored, figures)): (usize, (&'a results::StoredVariant, &'a Figures))| VariantView {
                    label: printable(&stored.label).into(),
                    brief: naming.brief(stored),
                    name: naming.name(stored, |_| true),
                    setting: naming.setting(stored, |_| true),
                    place: (index, nth),
                    stored,
                    figures,
                    members: Member::all(stored, figures),
                    experiment,
                    manifest: &outcome.manifest,
                    result_id: Rc::clone(&result_id),
                };
            let variants = experiment.variants.iter().zip(figures).enumerate().map(variant).collect();
            let experiments = &outcome.manifest.experiments;
            let is_alike =
                |other: &&StoredExperiment| discriminant(&other.kind) == discriminant(&experiment.kind);
            all.push(Self {
                index,
                is_one_of_several: experiments.len() > 1 && !experiment.name.is_empty(),
                has_a_twin: experiments.iter().filter(is_alike).count() > 1 && !experiment.name.is_empty(),
                naming,
                experiment,
                variants,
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

    pub(crate) fn is_audit(&self) -> bool {
        self.experiment.kind.is_audit()
    }

    pub(crate) fn is_rows(&self) -> bool {
        matches!(self.experiment.kind, Kind::Rows { .. })
    }

    /// What its sample shows of the nudges to one number.
    pub(crate) fn standing_of(&self, row: &Sensitivity) -> Standing {
        let scale = if row.metric.parse().is_ok_and(|it: Metric| it.is_share()) { 1.0 } else { row.base };
        let count = self.experiment.seeds.count();
        let allowed = [row.down, row.up].into_iter().filter(|nudge| !nudge.value.is_nan());
        let mut each =
            allowed.map(|nudge| Standing::of(row.changed == Some(true), nudge.difference, scale, count));
        each.find(|it| *it != Standing::Steady).unwrap_or(Standing::Steady)
    }

    /// Whether it sums up its own variants, rather than probing them.
    pub(crate) fn has_summary(&self) -> bool {
        !matches!(self.experiment.kind, Kind::Skills { .. } | Kind::Sensitivity { .. } | Kind::Audit { .. })
    }

    /// What it repeats: games, campaigns or rows.
    pub(crate) fn units(&self) -> &'static str {
        match self.experiment.kind {
            _ if self.experiment.kind.career_length().is_some() => "campaigns",
            Kind::Rows { .. } => "rows",
            _ => "games",
        }
    }

    /// `2 variants, 1,000 games each`.
    pub(crate) fn size(&self) -> String {
        let count = plain(self.experiment.seeds.count() as f64);
        let units = match self.experiment.kind.career_length() {
            Some(length) => format!("campaigns of {length}"),
            None => self.units().into(),
        };
        match self.variants.len() {
            1 => format!("{count} {units}"),
            variants => format!("{variants} variants, {count} {units} each"),
        }
    }

    /// The first two keys of the data on which its variants differ.
    pub(crate) fn varied_keys(&self) -> Vec<&'a str> {
        if !self.has_summary() {
            return Vec::new();
        }
        self.naming.axes.iter().copied().filter(|axis| !FIXED_AXES.contains(axis)).take(2).collect()
    }

    /// Its variants or, of a comparison, those of the new design.
    pub(crate) fn judged(&self) -> impl Iterator<Item = &VariantView<'a>> {
        self.variants.iter().filter(|variant| !variant.is_old_side())
    }

    /// In a comparison, the variant of the old design that one of the new is set against.
    pub(crate) fn old_side_of(&self, variant: &VariantView<'_>) -> Option<&VariantView<'a>> {
        self.naming.side.and(variant.stored.baseline).map(|index| &self.variants[index])
    }

    /// A variant's name without its side of a comparison.
    pub(crate) fn name_on_both_sides(&self, variant: &VariantView<'a>) -> String {
        self.naming.name(variant.stored, |axis| Some(axis) != self.naming.side)
    }

    /// `For the crowd with no skills, changing Sinkhole HP from 14 to 28`: the step from a baseline to a variant.
    pub(crate) fn step_in_words(&self, old: &VariantView<'a>, new: &VariantView<'a>) -> String {
        let differs = |axis: &str| self.naming.differ(axis, [old.stored, new.stored]);
        let setting = self.naming.setting(new.stored, |axis| !differs(axis));
        match self.naming.axes.iter().copied().filter(|axis| differs(axis)).collect_vec()[..] {
            ["player"] => format!("Going from {} to {}{setting}", old.who(), new.who()),
            [key] if !FIXED_AXES.contains(&key) => {
                let names = &self.experiment.data;
                let to = KeyName::of(names, key).value(&new.value_on(key));
                format!(
                    "For {}{setting}, changing {} from {} to {to}",
                    new.who(),
                    key_name(names, key),
                    old.value_on(key)
                )
            }
            _ => {
                let [from, to] = [old, new].map(|it| self.naming.name(it.stored, differs));
                format!("For {}{setting}, going from “{from}” to “{to}”", new.who())
            }
        }
    }

    /// What the two designs of a comparison are called.
    pub(crate) fn sides(&self) -> [&'static str; 2] {
        if self.naming.side == Some("edits") { ["saved", "edited"] } else { ["old", "new"] }
    }

    pub(crate) fn is_numeric(&self, axis: &str) -> bool {
        self.variants.iter().all(|variant| variant.number_on(axis).is_some())
    }

    /// Each variant that is compared with another, and that other.
    pub(crate) fn compared(&self) -> Vec<(&VariantView<'a>, &VariantView<'a>)> {
        if !self.has_summary() {
            return Vec::new();
        }
        self.variants
            .iter()
            .filter_map(|variant| Some((variant, &self.variants[variant.stored.baseline?])))
            .collect()
    }

    /// The ids of the walls that some run has reached.
    pub(crate) fn walls_met(&self) -> Vec<&'a str> {
        let rows = self.variants.iter().flat_map(|variant| &variant.figures.wall_summary);
        rows.filter(|row| row.reached > 0).map(|row| row.wall.as_str()).unique().collect_vec()
    }

    pub(crate) fn milestone_name(&self, row: &Milestone) -> String {
        match row.kind {
            MilestoneKind::Skill => self.name_of("skills", &row.id),
            MilestoneKind::Wall => format!("{} falls", self.name_of("walls", &row.id)),
            MilestoneKind::Goal => row.id.replace('_', " "),
        }
    }

    /// Whether its figures are in minutes, which those of older results are not.
    pub(crate) fn counts_minutes(&self) -> bool {
        self.variants.iter().any(|variant| counts_minutes(variant.figures))
    }

    pub(crate) fn label_of(&self, metric: &Metric) -> String {
        metric.label(&self.experiment.data)
    }

    /// What the HUD calls the wall or skill with this id.
    pub(crate) fn name_of(&self, list: &str, id: &str) -> String {
        entry_name(&self.experiment.data, list, id)
    }
}

fn counts_minutes(figures: &Figures) -> bool {
    figures.compared(&Metric::Income).is_some()
}

/// When the median career gets to a milestone: in minutes, or in an older result in runs.
pub(crate) fn arrival(id: &str, figures: &Figures) -> Metric {
    if counts_minutes(figures) { Metric::median_minutes(id) } else { Metric::median_run(id) }
}

/// The 10th, 50th and 90th percentile of a milestone's [`arrival`].
pub(crate) fn arrivals(row: &Milestone, figures: &Figures) -> [Estimate; 3] {
    if counts_minutes(figures) {
        [row.minutes_p10, row.minutes_p50, row.minutes_p90]
    } else {
        [row.run_p10, row.run_p50, row.run_p90]
    }
}

/// The last run or minute of an [`arrival`] that every career got to.
pub(crate) fn horizon(metric: &Metric, figures: &Figures) -> f64 {
    if metric.unit() == Unit::Minute {
        figures.common_minutes().len() as f64
    } else {
        figures.common_runs().len() as f64
    }
}
