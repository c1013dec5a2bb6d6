//! Tables with a row for each variant.

use bottomwell_results::{Figures, Metric, rows::MilestoneKind};

use super::{
    MOST_ROWS, left_out,
    table::{captioned, or_dash, text_table, with_margin},
};
use crate::{
    data::{ExperimentView, arrivals},
    headlines::{GOALS, OF_CAREERS, OF_DIGGING, OF_GAMES, OF_ROWS},
    words::{Measured, known, percent, plain},
};

const MOST_WALLS: usize = 6;
/// A tool or a hazard is left to the tables if a run sees fewer than this.
const RARE: f64 = 0.05;

/// `columns` has each heading with what it stands for.
fn by_variant<T>(
    data: &ExperimentView<'_>,
    columns: &[(impl AsRef<str>, T)],
    cell: impl Fn(&Figures, &T) -> Option<String>,
) -> String {
    if columns.is_empty() || !data.has_summary() {
        return String::new();
    }
    let row = |name: &str, figures: &Figures| {
        let cells = columns.iter().map(|(_, wanted)| or_dash(cell(figures, wanted)));
        [name.to_owned()].into_iter().chain(cells).collect()
    };
    let mut rows = Vec::new();
    for variant in data.variants.iter().take(MOST_ROWS) {
        rows.push(row(&variant.brief, variant.figures));
        rows.extend(variant.members.iter().map(|member| row(&format!("  {}", member.name), &member.figures)));
    }
    let header: Vec<_> =
        ["variant"].into_iter().chain(columns.iter().map(|(heading, _)| heading.as_ref())).collect();
    text_table(&header, &rows) + &left_out(data.variants.len(), MOST_ROWS)
}

fn mean(figures: &Figures, metric: &Metric) -> Option<String> {
    let mean = Measured::of(figures.compared(metric)?.0)?;
    Some(if *metric == Metric::TopOutRate { percent(mean.value) } else { with_margin(mean) })
}

pub(super) fn means(data: &ExperimentView<'_>) -> String {
    let of_play = if data.is_campaign() && data.counts_minutes() { OF_CAREERS } else { OF_GAMES };
    by_variant(data, if data.is_rows() { OF_ROWS } else { of_play }, mean)
}

pub(super) fn walls(data: &ExperimentView<'_>) -> String {
    if data.is_campaign() {
        return String::new();
    }
    let met = data.walls_met();
    let columns: Vec<_> = met.iter().take(MOST_WALLS).map(|&id| (id, id)).collect();
    let table = by_variant(data, &columns, |figures, id| {
        let row = figures.wall(id).filter(|row| row.reached > 0)?;
        // With no upper end, a median rests on the last few runs that were still at the wall.
        let median = known(row.median_clear_ms.high)
            .and(known(row.median_clear_ms.value))
            .map(|ms| format!(", {:.1} s", ms / 1000.0));
        Some(percent(row.break_rate.value) + &median.unwrap_or_default())
    });
    let which = if met.len() > MOST_WALLS {
        format!(" (the first {MOST_WALLS} of {})", met.len())
    } else {
        String::new()
    };
    captioned(
        &format!("Walls{which}: the share of all runs that broke each, and the median time to break it"),
        table,
    )
}

/// The tools and hazards that are at all common.
pub(super) fn digging(data: &ExperimentView<'_>) -> String {
    let is_seen = |metric: &Metric| {
        data.variants.iter().any(|it| it.figure(metric).is_some_and(|mean| mean.value >= RARE))
    };
    let columns: Vec<_> = OF_DIGGING.iter().filter(|(_, metric)| is_seen(metric)).cloned().collect();
    captioned("Tools and hazards: means for a run", by_variant(data, &columns, mean))
}

pub(super) fn milestones(data: &ExperimentView<'_>) -> String {
    if data.variants.iter().all(|variant| variant.figures.milestones.is_empty()) {
        return String::new();
    }
    let table = by_variant(data, &GOALS.map(|id| (id.replace('_', " "), id)), |figures, id| {
        let row = figures.milestone(MilestoneKind::Goal, id)?;
        let [early, median, late] = arrivals(row, figures).map(|at| known(at.value).map(plain));
        Some(match median {
            Some(median) => {
                format!("{median} ({} to {})", or_dash(early), late.unwrap_or_else(|| "later".into()))
            }
            None => format!("{} get there", percent(known(row.reached_rate.value)?)),
        })
    });
    let unit = if data.counts_minutes() { "minutes" } else { "run" };
    captioned(&format!("Milestones: the median {unit} (10th to 90th percentile)"), table)
}
