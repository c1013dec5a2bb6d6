//! What a reviewer of a change needs, as tables that text, Markdown and the page all draw.

use bottomwell_results::{
    Figures, Metric, Outcome,
    rows::{MilestoneKind, SkillValue, SkillVerdict, Verdict},
};

use crate::{
    changes::NamedChange,
    checks::{CheckGroup, CheckView},
    data::{ExperimentView, VariantView, arrival, arrivals},
    headlines::{OF_INCOME, OF_YIELD},
    shift::{Shift, marked},
    standing::Standing,
    words::{counted, known, percent, plain, spelling_of},
};

/// No table has more rows; the files have the rest.
const MOST_ROWS: usize = 60;

pub(crate) struct Table {
    pub(crate) title: String,
    pub(crate) header: Vec<String>,
    pub(crate) rows: Vec<Vec<String>>,
    /// What is to be said under it, or in its place.
    pub(crate) note: String,
}

impl Table {
    fn new(title: impl Into<String>, header: &[&str], mut rows: Vec<Vec<String>>, if_empty: &str) -> Self {
        let note = match rows.len() {
            0 => if_empty.into(),
            count if count > MOST_ROWS => {
                format!("These are the first {MOST_ROWS} of {count}; the CSV files have all.")
            }
            _ => String::new(),
        };
        rows.truncate(MOST_ROWS);
        Self { title: title.into(), header: header.iter().map(|&it| it.into()).collect(), rows, note }
    }
}

/// The values that were changed, if the result is about any.
pub(crate) fn changed_keys(outcome: &Outcome) -> Option<Table> {
    let changes = NamedChange::all(outcome);
    let rows = changes.iter().map(|it| it.cells().into_iter().chain([it.key.clone()]).collect());
    let table =
        Table::new("Values that changed", &["name", "old", "new", "key"], rows.collect(), "No key differs.");
    (outcome.manifest.is_comparison || !changes.is_empty()).then_some(table)
}

/// For a comparison, the checks whose verdicts differ; otherwise those that do not pass.
pub(crate) fn checks<'a>(outcome: &'a Outcome, all: &'a [ExperimentView<'a>]) -> Option<Table> {
    let groups = CheckGroup::all(outcome, all);
    let checks = || groups.iter().flat_map(|group| &group.0);
    let is_comparison = outcome.manifest.is_comparison;
    let row = |check: &CheckView<'_>| {
        let now = format!("{}: {}", check.row.verdict.name(), check.reading().replacen("is ", "", 1));
        let before = is_comparison.then(|| check.before_in_words());
        let subject = check.subject().trim_end_matches(',').into();
        [check.row.check.clone(), subject, check.bounds()].into_iter().chain(before).chain([now]).collect()
    };
    let rows: Vec<_> = checks()
        .filter(|check| if is_comparison { check.has_flipped() } else { check.row.verdict != Verdict::Pass })
        .map(row)
        .collect();
    let (title, header): (_, &[_]) = if is_comparison {
        ("Checks that flipped", &["check", "of", "must be", "old", "new"])
    } else {
        ("Checks that do not pass", &["check", "of", "must be", "verdict"])
    };
    (!rows.is_empty()).then(|| Table::new(title, header, rows, ""))
}

/// A player's figures in the baseline and in the variant.
struct Pair<'a> {
    name: String,
    old: &'a Figures,
    new: &'a Figures,
}

fn pairs<'a>(variant: &'a VariantView<'_>, baseline: &'a VariantView<'_>) -> Vec<Pair<'a>> {
    let whole = Pair { name: variant.player(), old: baseline.figures, new: variant.figures };
    let members = variant.members.iter().filter_map(|new| {
        let old = baseline.members.iter().find(|old| old.name == new.name)?;
        Some(Pair { name: new.name.clone(), old: &old.figures, new: &new.figures })
    });
    [whole].into_iter().chain(members).collect()
}

fn metric_shift(pair: &Pair<'_>, metric: &Metric) -> Option<String> {
    Some(Shift::of(metric, pair.new)?.cell(pair.old.compared(metric).map(|(old, _)| old.value)))
}

fn milestone_shift(pair: &Pair<'_>, kind: MilestoneKind, id: &str) -> Option<String> {
    let when = |figures: &Figures| match figures.milestone(kind, id) {
        Some(row) if arrivals(row, figures)[1].value.is_finite() => {
            spelling_of(&arrival(id, figures))(arrivals(row, figures)[1].value)
        }
        Some(row) if row.n > 0 => format!("{} get there", percent(row.reached_rate.value)),
        _ => "-".into(),
    };
    let [old, new] = [pair.old, pair.new].map(when);
    let Shift { comparison, standing, .. } = Shift::of_milestone(pair.new.milestone(kind, id)?, pair.new);
    if old == new && comparison.is_change() {
        let way = if comparison.difference.value < 0.0 { "sooner" } else { "later" };
        return Some(format!("{new}, but {way} on average *"));
    }
    Some(marked(&old, &new, standing))
}

/// A skill's payback, or why it has none.
pub(crate) fn payback(value: Option<&SkillValue>) -> String {
    let Some(value) = value else { return "-".into() };
    let (time, unit) = payback_of(value);
    payback_in_words(value.purchases != Some(0), value.verdict, time, unit)
}

/// A skill's payback in minutes or, in an older result, in runs.
pub(crate) fn payback_of(value: &SkillValue) -> (f64, &'static str) {
    match known(value.worth_per_min.value) {
        Some(_) => (value.payback_min.value, "min"),
        None => (value.payback_runs.value, "runs"),
    }
}

/// A payback of so much time, or why there is none.
pub(crate) fn payback_in_words(is_bought: bool, verdict: SkillVerdict, time: f64, unit: &str) -> String {
    match verdict {
        _ if !is_bought => "not bought".into(),
        SkillVerdict::Dead | SkillVerdict::Trap => verdict.name().into(),
        SkillVerdict::Runaway => format!("{} {unit}, runaway", plain(time)),
        SkillVerdict::Sound => {
            known(time).map_or("no gain seen".into(), |time| format!("{} {unit}", plain(time)))
        }
    }
}

fn payback_shift(pair: &Pair<'_>, id: &str) -> Option<String> {
    let new = pair.new.skill_in_career(id)?;
    let old = pair.old.skill_in_career(id);
    // What is compared is the share of its cost that a skill gives back in a minute.
    let returned = old.map_or(f64::NAN, |old| 1.0 / payback_of(old).0);
    let [old_words, new_words] = [payback(old), payback(Some(new))];
    let standing = match Standing::of(
        new.against_baseline.is_change(),
        new.against_baseline.difference,
        returned,
        pair.new.units(),
    ) {
        Standing::Unsettled if returned.is_nan() && old_words == new_words => Standing::Steady,
        standing => standing,
    };
    Some(marked(&old_words, &new_words, standing))
}

/// For each comparison in an experiment: its shifts, with a column for each player.
pub(crate) fn shifts(data: &ExperimentView<'_>) -> Vec<Table> {
    let mut tables = Vec::new();
    for (variant, baseline) in data.compared() {
        let pairs = pairs(variant, baseline);
        let row = |name: String, cell: &dyn Fn(&Pair<'_>) -> Option<String>| {
            let cells: Vec<_> = pairs.iter().map(cell).collect();
            cells[0]
                .is_some()
                .then(|| [name].into_iter().chain(cells.into_iter().map(Option::unwrap_or_default)).collect())
        };
        let metrics = if data.is_rows() { OF_YIELD } else { OF_INCOME };
        let mut rows: Vec<_> = metrics
            .iter()
            .filter_map(|(name, metric)| row((*name).into(), &|pair| metric_shift(pair, metric)))
            .collect();
        for metric in data.headlines() {
            let Metric::Wall(id, _) = &metric else { continue };
            rows.extend(row(format!("break {}", data.name_of("walls", id)), &|pair| {
                metric_shift(pair, &metric)
            }));
        }
        for it in variant.figures.milestones.iter().filter(|it| it.kind != MilestoneKind::Skill) {
            rows.extend(row(data.milestone_name(it), &|pair| milestone_shift(pair, it.kind, &it.id)));
        }
        let mut paybacks = Vec::new();
        let has_moved = |id: &str| {
            let moved = |pair: &Pair<'_>| {
                let [old, new] = [pair.old, pair.new].map(|figures| figures.skill_in_career(id));
                new.is_some_and(|new| new.against_baseline.is_change() || old.is_none())
            };
            pairs.iter().any(moved)
        };
        let (moved, unmoved): (Vec<_>, Vec<_>) =
            variant.judged_values().into_iter().partition(|it| has_moved(&it.skill));
        for it in moved {
            paybacks.extend(row(data.name_of("skills", &it.skill), &|pair| payback_shift(pair, &it.skill)));
        }

        let header: Vec<_> = [""].into_iter().chain(pairs.iter().map(|pair| pair.name.as_str())).collect();
        let name = if data.experiment.name.is_empty() {
            String::new()
        } else {
            format!("{}: ", data.experiment.name)
        };
        let whose = match data.sides() {
            [old, new] if data.naming.side.is_some() && data.naming.axes.len() > 1 => {
                format!("{}, {new} against {old}", data.name_on_both_sides(variant))
            }
            _ => format!("{} against {}", variant.name, baseline.name),
        };
        tables.push(Table::new(format!("{name}{whose}"), &header, rows, ""));
        if !paybacks.is_empty() || !unmoved.is_empty() {
            let mut table = Table::new(format!("{name}payback, for {}", variant.name), &header, paybacks, "");
            if !unmoved.is_empty() {
                let skills =
                    counted(unmoved.len(), if table.rows.is_empty() { "skill" } else { "other skill" });
                table.note = format!("{} No change was seen for {skills}; skills.csv has all.", table.note)
                    .trim()
                    .into();
            }
            tables.push(table);
        }
    }
    tables
}

/// What is said under a table of skills that leaves out so many, which no career bought.
pub(crate) fn unbought_note(count: usize) -> String {
    match count {
        0 => String::new(),
        1 => "One skill that no career bought is left out.".into(),
        _ => format!("{count} skills that no career bought are left out."),
    }
}

/// What the marks in [`shifts`] mean.
pub(crate) const KEY_TO_SHIFTS: &str = "A star marks a shift that is more than noise, and a question mark one that the sample is too small to judge. Both designs played the same seeds. The players are models, not people.";
