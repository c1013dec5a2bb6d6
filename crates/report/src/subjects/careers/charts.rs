//! The economy, minute by minute and run by run, and when things happen in a career.

use bottomwell_results::{
    Estimate, Table, Unit, milestone_name,
    rows::{Economy, Milestone, MilestoneKind, Minute},
};

use crate::{
    blocks::{Block, Chart, keep_first},
    chart::{Dot, Ruler, Shape, columns, dots, lines},
    view::{ExperimentView, VariantView},
    words::{Measured, known, listed, percent},
};

const MAX_MILESTONES: usize = 60;

impl ExperimentView<'_> {
    /// `minute`, or `run`: what its milestones are counted in.
    pub(in crate::subjects) fn clock_unit(&self) -> &'static str {
        if self.variants[0].figures.arrival("").unit() == Unit::Minute { "minute" } else { "run" }
    }
}

/// The charts that lead, and all of them. Pay by run leads if it falls below the first run's, as income a minute
/// leaves out the walls' rewards and may not show that.
pub(super) fn all(experiment: &ExperimentView<'_>) -> (Vec<Chart>, Vec<Block>) {
    let pay_falls = experiment
        .judged()
        .map(|it| it.figures.common_runs())
        .any(|runs| runs.iter().any(|run| run.money.high < runs[0].money.low));
    let log = |title| Ruler { is_log: true, ..Ruler::new(title) };
    let mut curves =
        vec![by_run(experiment, "Pay by run", "money_mean", log("money earned in the run"), |row| row.money)];
    // Careers of a run or two have no minutes to draw.
    let has_clock = experiment.charted().iter().all(|variant| variant.figures.common_minutes().len() > 1);
    if has_clock {
        let income = log("income a minute, without rewards that come once");
        curves.push(by_minute(experiment, "Income by minute", "income_per_min", income, |row| {
            row.income_per_min
        }));
        curves.push(by_minute(
            experiment,
            "Skills owned",
            "skills_owned_mean",
            Ruler::new("skills owned"),
            |row| row.skills_owned_mean,
        ));
    } else {
        let owned = Ruler::new("skills owned after shopping");
        curves.push(by_run(experiment, "Skills owned", "skills_owned_mean", owned, |row| row.skills_owned));
    }
    let mut lead = vec![curves[usize::from(has_clock && !pay_falls)].clone()];
    if has_clock && experiment.stored.has(Table::Quits) {
        let playing = Ruler::share("careers that are still played");
        let playing =
            by_minute(experiment, "Who is still playing", "playing_rate", playing, |row| row.playing_rate);
        lead.insert(0, playing.clone());
        curves.insert(0, playing);
    }
    lead.extend(experiment.chart_each(|variant| Some(timeline(experiment, variant))));
    let mut blocks = vec![Block::Charts(curves)];
    blocks.extend(
        experiment
            .each_alone(|it| vec![Block::Charts(vec![income(experiment, it), timeline(experiment, it)])]),
    );
    (lead, blocks)
}

fn by_minute(
    experiment: &ExperimentView<'_>,
    title: &str,
    column: &str,
    ruler: Ruler<'_>,
    value: fn(&Minute) -> Estimate,
) -> Chart {
    let all =
        experiment.lines(|figures| figures.common_minutes(), |row| Some((row.minute as f64, value(row))));
    let is_cut =
        experiment.charted().iter().any(|it| it.figures.common_minutes().len() < it.figures.clock.len());
    let note = if is_cut { "Up to the end of the shortest career." } else { "" };
    Chart::new(
        title,
        note,
        experiment.source("clock", column, ""),
        lines(Ruler::new("minute"), ruler, Shape::Straight, all),
    )
}

fn by_run(
    experiment: &ExperimentView<'_>,
    title: &str,
    column: &str,
    ruler: Ruler<'_>,
    value: fn(&Economy) -> Estimate,
) -> Chart {
    let all = experiment.lines(|figures| figures.common_runs(), |row| Some((row.run as f64, value(row))));
    Chart::new(
        title,
        "",
        experiment.source("economy", column, ""),
        lines(Ruler::new("run"), ruler, Shape::Straight, all),
    )
}

fn income(experiment: &ExperimentView<'_>, variant: &VariantView<'_>) -> Chart {
    let column = |row: &Economy| (row.run as f64, row.income.iter().map(|mean| mean.value).collect());
    let all: Vec<_> = variant.figures.common_runs().iter().map(column).collect();
    let drawing = columns(Ruler::new("run"), Ruler::new("mean money"), &Economy::SOURCES, &all);
    let spends = variant.figures.economy.iter().any(|row| row.spent.value > 0.0);
    let note = if spends { "Before what is spent on tools, which comes out of ore and coins." } else { "" };
    Chart::new(
        &format!("Income by source: {}", variant.name),
        note,
        experiment.source("economy", "", ""),
        drawing,
    )
}

fn timeline(experiment: &ExperimentView<'_>, variant: &VariantView<'_>) -> Chart {
    let (figures, unit, baseline) =
        (variant.figures, experiment.clock_unit(), experiment.baseline_of(variant));
    let (column, last) = if unit == "minute" {
        ("minutes_p50", figures.clock.len())
    } else {
        ("run_p50", figures.economy.len())
    };
    let name = |row: &Milestone| {
        let falls = if row.kind == MilestoneKind::Wall { " falls" } else { "" };
        let share = if row.reached_rate.value < 1.0 {
            format!(" ({})", percent(row.reached_rate.value))
        } else {
            String::new()
        };
        format!("{}{falls}{share}", milestone_name(variant.design, &row.id))
    };
    let dot = |row: &Milestone| {
        let [low, value, high] = figures.arrivals(row).map(|at| at.value);
        let spread =
            Measured::of(Estimate { value, low, high: known(high).unwrap_or(value.max(last as f64)) })?;
        let before = baseline.and_then(|it| it.figure(&figures.arrival(&row.id))).map(|median| median.value);
        Some(Dot { faint: !high.is_finite(), before, ..variant.dot(&name(row), spread) })
    };
    let rows = || figures.milestones.iter().filter(|row| row.kind != MilestoneKind::Goal && row.n > 0);
    let mut all: Vec<_> = rows().filter_map(dot).collect();
    all.sort_by(|a, b| a.figure.value.total_cmp(&b.figure.value));

    let mut note = format!("The median {unit}, with a line from the 10th to the 90th percentile.");
    if rows().any(|row| row.reached_rate.value < 1.0) {
        note += " In brackets is the share that ever gets there; a hollow dot’s line would run on past the careers’ end.";
    }
    if let Some(baseline) = baseline {
        note += &format!(" A ring is where it is in “{}”.", baseline.name);
    }
    let unreached: Vec<_> = rows().filter(|row| dot(row).is_none()).map(name).collect();
    if !unreached.is_empty() {
        note += &format!(" Most careers never get to {}.", listed(&unreached, 8));
    }
    note += &format!(" {}", keep_first(&mut all, MAX_MILESTONES, "milestones.csv"));
    let title = format!("When skills are bought and walls fall: {}", variant.name);
    Chart::new(&title, &note, experiment.source("milestones", column, ""), dots(Ruler::new(unit), &all))
}
