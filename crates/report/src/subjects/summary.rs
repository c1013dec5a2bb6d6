//! The tables with a row for each variant, and under a crowd one for each of its members.

use bottomwell_results::{
    Figures,
    Metric::{self, Income, LongestPurchaseGapMinutes, Mean, PerMinute, Rows, TopOutRate},
    Number::{self, Coins, Depth, Lines, Money, Ore},
    RowMeasure,
    rows::MilestoneKind,
    wall_name,
};
use itertools::Itertools;

use super::games;
use crate::{
    blocks::{Cell, Section, Table},
    view::ExperimentView,
    words::{Measured, known, percent, plain},
};

/// The columns of a table, each with its heading.
type Columns = [(&'static str, Metric)];

const OF_GAMES: &Columns = &[
    ("money", Mean(Money)),
    ("lines", Mean(Lines)),
    ("depth", Mean(Depth)),
    ("ore/min", PerMinute(Ore)),
    ("coins/min", PerMinute(Coins)),
    ("top-outs", TopOutRate),
];
const OF_CAREERS: &Columns = &[
    ("income/min", Income),
    ("money/run", Mean(Money)),
    ("depth", Mean(Depth)),
    ("top-outs", TopOutRate),
    ("most min between purchases", LongestPurchaseGapMinutes),
];
const OF_ROWS: &Columns = &[
    ("ore/row", Rows(RowMeasure::Ore)),
    ("coins/row", Rows(RowMeasure::Coins)),
    ("holes/row", Rows(RowMeasure::Holes)),
    ("continuity", Rows(RowMeasure::Continuity)),
];
const OF_DIGGING: &Columns = &[
    ("drills", Mean(Number::Drills)),
    ("bombs", Mean(Number::Bombs)),
    ("spent", Mean(Number::Spent)),
    ("cracks", Mean(Number::RocksCracked)),
    ("explosions", Mean(Number::Explosions)),
    ("ore burnt", Mean(Number::OreBurnt)),
];
/// A career's goals, in the order in which it usually gets to them.
const GOALS: [(&str, &str); 3] =
    [("first skill", "first_skill"), ("all walls", "all_walls"), ("all skills", "all_skills")];

const MAX_WALLS: usize = 6;
/// A tool or a hazard is left to the CSV files if a run sees fewer than this.
const RARE: f64 = 0.05;

pub(super) fn section(experiment: &ExperimentView<'_>) -> Section {
    let section = Section::new("summary", "Summary");
    if !experiment.has_summary() {
        return section;
    }
    let of_progress = if experiment.has_careers() { milestones(experiment) } else { walls(experiment) };
    Section { tables: vec![means(experiment), of_progress, digging(experiment)], ..section }
}

/// Each of the `columns` is a heading and what it stands for. The table is empty if none has a value.
fn by_variant<T>(
    experiment: &ExperimentView<'_>,
    title: &str,
    columns: &[(impl AsRef<str>, T)],
    cell: impl Fn(&Figures, &T) -> Option<Cell>,
) -> Table {
    let row = |name: Cell, figures: &Figures| {
        let cells = columns.iter().map(|(_, wanted)| cell(figures, wanted).unwrap_or(Cell::Missing));
        [name].into_iter().chain(cells).collect()
    };
    let mut rows = Vec::new();
    for variant in experiment.listed() {
        let name = Cell::Variant {
            id: variant.brief.clone(),
            name: variant.name.clone(),
            class: variant.class.clone(),
        };
        rows.push(row(name, variant.figures));
        rows.extend(
            variant
                .members
                .iter()
                .map(|it| row(Cell::Member { name: it.name.clone(), share: it.share }, &it.figures)),
        );
    }
    let header =
        ["variant"].into_iter().chain(columns.iter().map(|(heading, _)| heading.as_ref())).collect_vec();
    let table = Table::new(title, &header, rows);
    if table.header.len() > 1 { table } else { Table::default() }
}

fn mean(figures: &Figures, metric: &Metric) -> Option<Cell> {
    let mean = Measured::of(figures.compared(metric)?.0)?;
    Some(if metric.is_share() { Cell::Share(mean) } else { Cell::Amount(mean) })
}

fn means(experiment: &ExperimentView<'_>) -> Table {
    let of_play = if experiment.has_careers() { OF_CAREERS } else { OF_GAMES };
    let columns = if experiment.stored.unit.is_played() { of_play } else { OF_ROWS };
    let mut table = by_variant(experiment, "", columns, mean);
    if !games::samples(experiment).is_empty() && !table.is_empty() {
        table.header.push("watch a game".into());
        let mut variants = experiment.listed().iter();
        for row in &mut table.rows {
            let variant = if matches!(row[0], Cell::Member { .. }) { None } else { variants.next() };
            row.push(variant.map_or(Cell::Missing, |variant| games::links(experiment, variant)));
        }
    }
    table
}

fn walls(experiment: &ExperimentView<'_>) -> Table {
    let met = experiment.walls_met();
    let columns =
        met.iter().take(MAX_WALLS).map(|&id| (wall_name(experiment.design(), id), id)).collect_vec();
    let which = if met.len() > MAX_WALLS {
        format!(" (the first {MAX_WALLS} of {})", met.len())
    } else {
        String::new()
    };
    let title =
        format!("Walls{which}: the share of all runs that broke each, and the median time to break it");
    by_variant(experiment, &title, &columns, |figures, id| {
        let row = figures.wall(id).filter(|row| row.reached > 0)?;
        let share = percent(row.break_rate.value);
        // With no upper end, a median rests on the last few runs that were still at the wall.
        Some(match known(row.median_clear_ms.high).and(known(row.median_clear_ms.value)) {
            Some(ms) => Cell::Remarked(share, format!("{:.1} s", ms / 1000.0)),
            None => Cell::Text(share),
        })
    })
}

/// The tools and hazards that are at all common.
fn digging(experiment: &ExperimentView<'_>) -> Table {
    let is_seen = |metric| {
        experiment.variants.iter().any(|it| it.figure(metric).is_some_and(|mean| mean.value >= RARE))
    };
    let columns = OF_DIGGING.iter().filter(|(_, metric)| is_seen(metric)).cloned().collect_vec();
    by_variant(experiment, "Tools and hazards: means for a run", &columns, mean)
}

fn milestones(experiment: &ExperimentView<'_>) -> Table {
    let title = format!("Milestones: the median {} (10th to 90th percentile)", experiment.clock_unit());
    by_variant(experiment, &title, &GOALS, |figures, id| {
        let row = figures.milestone(MilestoneKind::Goal, id)?;
        Some(match figures.arrivals(row).map(|at| known(at.value).map(plain)) {
            [Some(early), Some(median), late] => {
                Cell::Remarked(median, format!("{early} to {}", late.as_deref().unwrap_or("later")))
            }
            _ => Cell::Text(format!("{} get there", percent(known(row.reached_rate.value)?))),
        })
    })
}
