//! Each wall: who reaches it, who breaks it, how soon, and what it does to them.

use bottomwell_document::Result;
use bottomwell_results::Record;
use maud::{Markup, html};

use super::{Shown, grid};
use crate::{
    chart::{Axis, Shape, Stack, dots, figure, lines, stacks},
    data::{Figure, distinct},
};

const MOST_WALLS: usize = 12;

pub(super) fn walls(shown: &Shown<'_>) -> Result<Markup> {
    let (data, curves) = (shown.data, shown.data.table_of_shown("wall_curves.csv")?);
    let met = distinct(data.walls.rows().filter(|row| row.number("reached") > Some(0.0)), "wall");
    let wall = |id: &str| {
        let (name, only) = (data.name_of("walls", id), format!("wall={id}"));
        let rows: Vec<_> = data
            .walls
            .having("wall", id)
            .filter(|row| shown.labels.iter().any(|label| label == row.text("variant")))
            .collect();
        let point = |row: Record<'_>| {
            Some((
                row.number("ms")?,
                Figure::of(row, "broken_rate", "ci").filter(|_| row.text("wall") == id)?,
            ))
        };
        let seconds = Axis { factor: 0.001, ..Axis::new("seconds since reaching it") };
        let curve = lines(
            seconds,
            Axis::share("broken, of those who reached it"),
            Shape::Steps,
            shown.lines(&curves, point),
        );

        // In a career a broken wall is never met again, so most of its runs say nothing about it.
        let (whole, rate, title, note) = match data.is_campaign() {
            true => ("reached", "break_rate_if_reached", "share of the runs that reached it", ""),
            false => ("n", "break_rate", "share of all runs", "A whole bar is the runs that reached it."),
        };
        let parts = [("broken", 2), ("ran_out", 0), ("topped_out", 3)];
        let stack = |row: &Record<'_>| {
            let share = |(column, _): (&str, usize)| match column {
                "broken" => Figure::named(*row, rate),
                _ => Some(Figure {
                    value: row.number(column)? / row.number(whole).filter(|&n| n > 0.0)?,
                    interval: None,
                }),
            };
            Some(Stack {
                label: row.text("variant").into(),
                shares: parts.into_iter().map(share).collect::<Option<_>>()?,
            })
        };
        let funnel = stacks(Axis::share(title), &parts, &rows.iter().filter_map(stack).collect::<Vec<_>>());
        let defences = [
            ("blocked_hits", "blocked hits", "attacks blocked"),
            ("healed", "heals", "HP healed"),
            ("timeouts", "timeouts", "timeouts"),
        ];
        let defences = defences
            .into_iter()
            .filter(|(column, ..)| rows.iter().any(|row| row.number(column) > Some(0.0)))
            .map(|(column, title, unit)| {
                let chart = dots(
                    Axis::new(&format!("{unit} in a meeting")),
                    &shown.dots(rows.iter().copied(), |row| Figure::named(row, column)),
                );
                figure(&format!("{name}: {title}"), "", &shown.source("wall_summary", column, &only), chart)
            });
        let figures = [
            figure(
                &format!("{name}: broken over time"),
                "",
                &shown.source("wall_curves", "broken_rate", &only),
                curve,
            ),
            figure(
                &format!("{name}: reached and broken"),
                note,
                &shown.source("wall_summary", "", &only),
                funnel,
            ),
        ];
        html! {
            h4.wall { (name) " " small { (distinct(rows.iter().copied(), "archetype").join(", ")) } }
            (grid(figures.into_iter().chain(defences)))
        }
    };
    Ok(html! {
        @for id in met.iter().take(MOST_WALLS) { (wall(id)) }
        @if met.len() > MOST_WALLS { p.note { (met.len() - MOST_WALLS) " more walls are in wall_summary.csv." } }
    })
}
