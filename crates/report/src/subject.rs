//! The figures that a designer asks about, and how much an experiment moves each.

use bottomwell_results::{
    Estimate, Figures,
    rows::{Comparison, MilestoneKind},
};

use crate::{
    data::{ExperimentView, Measured, VariantView, distinct, known},
    names::{metric_name, milestone_name},
    words::{number_of, percent, plain, signed},
};

/// Metrics, each with how much a change in it counts. That is by its share of the old value or, for a
/// rate, by its points.
const OF_GAMES: [(&str, f64); 7] = [
    ("money", 2.0),
    ("top_out_rate", 2.0),
    ("depth", 1.0),
    ("ore", 0.5),
    ("coins", 0.5),
    ("lines", 0.5),
    ("score", 0.3),
];
const OF_ROWS: [(&str, f64); 4] =
    [("ore_per_row", 1.0), ("coins_per_row", 1.0), ("holes_per_row", 1.0), ("continuity", 1.0)];
const GOALS: [(&str, f64); 3] = [("all_walls", 2.0), ("all_skills", 2.0), ("first_skill", 0.5)];
const OF_A_WALL: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Subject<'a> {
    Metric(&'a str),
    /// The share of runs that break it.
    Wall(&'a str),
    /// The median run by which a career gets there.
    Goal(&'a str),
}

impl Subject<'_> {
    /// Its name in checks.
    pub(crate) fn metric(self) -> String {
        match self {
            Self::Metric(name) => name.into(),
            Self::Wall(id) => format!("walls.{id}.break_rate"),
            Self::Goal(id) => format!("milestones.{id}.run_p50"),
        }
    }

    pub(crate) fn name(self, data: &ExperimentView<'_>) -> String {
        metric_name(&data.experiment.data, &self.metric())
    }

    pub(crate) fn is_share(self) -> bool {
        self.metric().ends_with("_rate")
    }

    pub(crate) fn spell(self) -> fn(f64) -> String {
        match self {
            Self::Goal(_) => |run| format!("run {}", plain(run)),
            _ => number_of(&self.metric()),
        }
    }

    fn row(self, figures: &Figures) -> Option<(Estimate, Comparison)> {
        match self {
            Self::Metric(name) => figures.metric(name).map(|row| (row.mean, row.against_baseline)),
            Self::Wall(id) => figures.wall(id).map(|row| (row.break_rate, row.against_baseline)),
            Self::Goal(id) => {
                figures.milestone(MilestoneKind::Goal, id).map(|row| (row.run_p50, row.against_baseline))
            }
        }
    }

    pub(crate) fn figure(self, figures: &Figures) -> Option<Measured> {
        Measured::of(self.row(figures)?.0)
    }

    pub(crate) fn comparison(self, figures: &Figures) -> Comparison {
        self.row(figures).map(|(_, comparison)| comparison).unwrap_or_default()
    }

    /// Its value in words, which for a goal may be that the median career never gets there.
    pub(crate) fn in_words(self, figures: &Figures) -> Option<String> {
        let never = matches!(self, Self::Goal(_)).then(|| format!("beyond run {}", figures.economy.len()));
        known(self.row(figures)?.0.value).map(self.spell()).or(never)
    }

    /// How much it matters that it is this in one variant and that in another.
    fn weight(self, old: &Figures, new: &Figures) -> f64 {
        let value = |figures: &Figures| self.figure(figures).map(|it| it.value);
        let (importance, old, new) = match self {
            Self::Wall(_) => (OF_A_WALL, value(old), value(new)),
            Self::Metric(name) => {
                (importance(&[&OF_GAMES[..], &OF_ROWS].concat(), name), value(old), value(new))
            }
            Self::Goal(id) => {
                let never = Some(new.economy.len() as f64 + 1.0);
                (importance(&GOALS, id), value(old).or(never), value(new).or(never))
            }
        };
        let Some((old, new)) = old.zip(new) else { return 0.0 };
        let scale = if self.is_share() { 1.0 } else { old.abs().max(new.abs()).max(f64::MIN_POSITIVE) };
        importance * (new - old).abs() / scale
    }

    /// `money +25%`, or `the last wall from run 5 to run 30`.
    fn shift(self, data: &ExperimentView<'_>, old: &Figures, new: &Figures) -> Option<String> {
        let (before, after) = self.in_words(old).zip(self.in_words(new))?;
        let share = || known(100.0 * self.comparison(new).difference.value / self.figure(old)?.value);
        Some(match (self, share()) {
            (Self::Goal(id), _) if before == after => wait_shift(data, id, self.comparison(new)),
            (Self::Goal(id), _) => {
                format!("{} from {before} to {after}", milestone_name(&data.experiment.data, id))
            }
            (_, Some(by)) if !self.is_share() => format!("{} {}%", self.name(data), signed(by)),
            _ if self.is_share() && before == after => {
                format!(
                    "{} {} points",
                    self.name(data),
                    signed(100.0 * self.comparison(new).difference.value)
                )
            }
            _ => format!("{} from {before} to {after}", self.name(data)),
        })
    }
}

/// `the wait for Hardpan (longer on average)`, of a milestone that has moved.
pub(crate) fn wait_shift(data: &ExperimentView<'_>, id: &str, comparison: Comparison) -> String {
    let way = if comparison.difference.value < 0.0 { "shorter" } else { "longer" };
    format!("the wait for {} ({way} on average)", milestone_name(&data.experiment.data, id))
}

fn importance(table: &[(&str, f64)], name: &str) -> f64 {
    table.iter().find(|(it, _)| *it == name).map_or(0.0, |(_, importance)| *importance)
}

/// Variants that differ only in the varied keys.
pub(crate) struct Group<'a> {
    pub(crate) name: String,
    pub(crate) variants: Vec<&'a VariantView<'a>>,
}

impl Group<'_> {
    /// A subject against a key whose values are numbers, in their order.
    pub(crate) fn points(&self, key: &str, subject: Subject<'_>) -> Vec<(f64, Measured)> {
        let point = |variant: &&VariantView<'_>| variant.number_on(key).zip(subject.figure(variant.figures));
        let mut points: Vec<_> = self.variants.iter().filter_map(point).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        points
    }

    /// Where a share first crosses a half, on straight lines between the values that were played; or else
    /// how near it comes.
    pub(crate) fn halfway(&self, key: &str, subject: Subject<'_>) -> Result<String, String> {
        let points = self.points(key, subject);
        let crossing = |edge: fn(Measured) -> f64| {
            points.windows(2).find_map(|pair| {
                let [(left, from), (right, to)] =
                    [pair[0], pair[1]].map(|(x, figure)| (x, edge(figure) - 0.5));
                (from * to <= 0.0 && from != to).then(|| left + (right - left) * from / (from - to))
            })
        };
        let values = || points.iter().map(|(_, figure)| figure.value);
        let [least, most] = [f64::min, f64::max].map(|pick| values().reduce(pick).unwrap_or(f64::NAN));
        match (crossing(|figure| figure.value), crossing(Measured::low).zip(crossing(Measured::high))) {
            (Some(at), Some((a, b))) => {
                Ok(format!("{} ({} to {})", plain(at), plain(a.min(b)), plain(a.max(b))))
            }
            (Some(at), None) => Ok(format!("{} (its interval reaches past the values played)", plain(at))),
            (None, _) if most < 0.5 => Err(format!("at most {}", percent(most))),
            (None, _) => Err(format!("at least {}", percent(least))),
        }
    }
}

impl<'a> ExperimentView<'a> {
    pub(crate) fn subjects(&self) -> Vec<Subject<'a>> {
        let metrics = if self.is_rows() { &OF_ROWS[..] } else { &OF_GAMES };
        let mut subjects: Vec<_> = metrics.iter().map(|(name, _)| Subject::Metric(name)).collect();
        if self.is_campaign() {
            subjects.extend(GOALS.map(|(id, _)| Subject::Goal(id)));
        } else {
            subjects.extend(self.walls_met().into_iter().map(Subject::Wall));
        }
        subjects
    }

    /// What surely differs between a variant and its baseline, in words, each with its weight. The
    /// weightiest is first.
    pub(crate) fn shifts(&self, variant: &VariantView<'_>, baseline: &VariantView<'_>) -> Vec<(f64, String)> {
        let [old, new] = [baseline.figures, variant.figures];
        let shift = |subject: Subject<'_>| {
            let weight = subject.weight(old, new);
            // A goal's weight is by its median run, which may stay while its mean moves.
            let has_moved = weight > 0.0 || matches!(subject, Subject::Goal(_));
            let is_sure = subject.comparison(new).is_change() && has_moved;
            Some((weight, subject.shift(self, old, new).filter(|_| is_sure)?))
        };
        let mut shifts: Vec<_> = self.subjects().into_iter().filter_map(shift).collect();
        shifts.sort_by(|a, b| b.0.total_cmp(&a.0));
        shifts
    }

    /// The variants, by their values on every axis but the varied keys.
    pub(crate) fn groups(&'a self) -> Vec<Group<'a>> {
        let keys = self.varied_keys();
        let others: Vec<_> = self.changing_axes().into_iter().filter(|axis| !keys.contains(axis)).collect();
        let name = |variant: &VariantView<'_>| match &others[..] {
            [] | ["player"] => variant.player(),
            _ => others
                .iter()
                .map(|axis| format!("{axis}={}", variant.value_on(axis)))
                .collect::<Vec<_>>()
                .join(" "),
        };
        let names: Vec<_> = self.variants.iter().map(name).collect();
        let group = |name: &String| Group {
            variants: self.variants.iter().zip(&names).filter(|(_, it)| *it == name).map(|it| it.0).collect(),
            name: name.clone(),
        };
        distinct(names.iter()).into_iter().map(group).collect()
    }

    /// The subjects that the varied keys, or else the variants, surely move: the most moved first. A
    /// wall's own key is about that wall above all.
    pub(crate) fn moved(&'a self) -> Vec<Subject<'a>> {
        let keys = self.varied_keys();
        let groups = self.groups();
        let is_along_keys = |(variant, baseline): &(&VariantView<'_>, &VariantView<'_>)| {
            keys.is_empty() || keys.iter().any(|key| variant.value_on(key) != baseline.value_on(key))
        };
        let paired: Vec<_> = self.compared().into_iter().filter(is_along_keys).collect();
        let weight = |subject: Subject<'_>| {
            let sure =
                paired.iter().filter(|(variant, _)| subject.comparison(variant.figures).is_change()).copied();
            let apart =
                groups.iter().filter(|_| !keys.is_empty()).filter_map(|group| furthest_apart(group, subject));
            let most =
                sure.chain(apart).map(|(a, b)| subject.weight(a.figures, b.figures)).fold(0.0, f64::max);
            let is_own = |id| keys.iter().any(|key| key.starts_with(&format!("walls.{id}.")));
            if matches!(subject, Subject::Wall(id) if is_own(id)) && most > 0.0 {
                f64::INFINITY
            } else {
                most
            }
        };
        let mut moved: Vec<_> =
            self.subjects().into_iter().map(|subject| (weight(subject), subject)).collect();
        moved.retain(|(weight, _)| *weight > 0.0);
        moved.sort_by(|a, b| b.0.total_cmp(&a.0));
        moved.into_iter().map(|(_, subject)| subject).collect()
    }
}

/// Two of a group whose intervals do not meet, if there are any.
fn furthest_apart<'a>(
    group: &Group<'a>,
    subject: Subject<'_>,
) -> Option<(&'a VariantView<'a>, &'a VariantView<'a>)> {
    let known = || {
        let all =
            group.variants.iter().filter_map(|&variant| Some((variant, subject.figure(variant.figures)?)));
        all.filter(|(_, figure)| figure.interval.is_some())
    };
    let lowest = known().min_by(|a, b| a.1.high().total_cmp(&b.1.high()))?;
    let highest = known().max_by(|a, b| a.1.low().total_cmp(&b.1.low()))?;
    (lowest.1.high() < highest.1.low()).then_some((lowest.0, highest.0))
}
