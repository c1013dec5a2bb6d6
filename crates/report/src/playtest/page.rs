//! The report of a playtest.

use bottomwell_core::counted;
use bottomwell_document::{Result, shell_line};
use bottomwell_frontend::{ending, grouped};
use bottomwell_replay::Replay;
use bottomwell_results::playtest::{
    Band, LONGEST_PAUSE_MS, PlayedCareer, PlayedDesign, PlayedRun, PlaytestOutcome,
};
use itertools::Itertools;
use maud::{Markup, html};

use super::wording;
use crate::{
    chart::{self, figure},
    review::Table,
    sections::{command, fold, table},
    shell::shell,
    viewer::{Showing, film, player},
    words::duration,
};

/// To keep the page small, no more than these are drawn, listed and played.
const MOST_CAREERS: usize = 60;
const MOST_RUNS: usize = 200;
const MOST_FILMS: usize = 12;
const MOST_LOCKS: u64 = 200;

/// Draws the report of a playtest.
pub fn playtest_html(outcome: &PlaytestOutcome) -> Result<String> {
    let games: u64 = outcome.players.iter().map(|player| player.games).sum();
    let title = format!(
        "A playtest of {} by {}",
        counted(games, "run"),
        wording::people(outcome.players.len() as u64)
    );
    let mut room = MOST_CAREERS;
    let mut designs = Vec::new();
    for (nth, design) in (1..).zip(&outcome.designs) {
        let drawn = design.careers.len().min(room);
        room -= drawn;
        designs.push(design_section(design, nth, outcome.designs.len(), drawn));
    }
    let body = html! {
        header {
            p.brand { "Bottomwell report" }
            h1 { (title) }
            p.note { "These are recorded runs. The crowd that they are set beside is made of models, not people." }
        }
        main.playtest {
            (answer(outcome))
            @for design in designs { (design) }
            (last_runs(outcome)?)
            section #habits { (table(&wording::habits(&outcome.players))) p.note { (KEY_TO_HABITS) } }
            (method(outcome))
        }
    };
    Ok(shell(&title, &body))
}

const KEY_TO_HABITS: &str = "Pps is pieces a second, and gap spread is how uneven that pace is. The rest count for each \
    piece: holds, placements that a steady model would also choose, holes sealed in, and slides under an overhang.";

fn answer(outcome: &PlaytestOutcome) -> Markup {
    if outcome.designs.is_empty() {
        return html! { p { "These files are replays of single runs. Only careers are drawn beside the crowd." } };
    }
    let finding = |class: &str, tag: &str, text: Markup| html! { li class=(class) { span.tag { (tag) } div { (text) } } };
    let surprising = wording::all_careers(outcome).filter_map(wording::surprises).collect_vec();
    let verdict = |verdict: String| {
        let class = if surprising.is_empty() { "" } else { "concern" };
        finding(
            class,
            "Models",
            html! { (verdict) ul { @for sentence in &surprising { li { (sentence) } } } },
        )
    };
    let pauses = match &outcome.pauses {
        Some(pauses) => html! {
            (wording::pauses(pauses)) " To give the models that pause, add this to a command:"
            (command(&wording::pause_setting(pauses)))
        },
        None => html! { (wording::NO_PAUSES) },
    };
    let only = outcome.designs.iter().exactly_one().ok();
    html! {
        section #findings { div.answer {
            div.lead { @if let Some(design) = only { (overview(design)) } }
            ul.findings {
                @if !outcome.left_out.is_empty() {
                    (finding("failure", "Left out", html! { a href="#method" { "Some of what was sent is not in this report." } }))
                }
                @if let Some(sentence) = wording::verdict(outcome) { (verdict(sentence)) }
                @for sentence in only.into_iter().flat_map(about_design) { (finding("", "Careers", html! { (sentence) })) }
                (finding("change", "Pauses", pauses))
            }
        } }
    }
}

fn about_design(design: &PlayedDesign) -> impl Iterator<Item = String> {
    [wording::shortfall(design), Some(wording::stops(design)), wording::passed_up(design)]
        .into_iter()
        .flatten()
}

fn overview(design: &PlayedDesign) -> Markup {
    let shown = &design.careers[..design.careers.len().min(MOST_CAREERS)];
    let note = if shown.len() < design.careers.len() {
        format!("These are the first {MOST_CAREERS}.")
    } else {
        String::new()
    };
    figure(
        "Each career, over the crowd’s band",
        &note,
        "careers.csv:earned",
        chart::careers(shown, &design.crowd),
    )
}

fn design_section(design: &PlayedDesign, nth: usize, designs: usize, drawn: usize) -> Markup {
    html! {
        section id={ "design-" (nth) } {
            @if designs == 1 {
                h2 { "Each career" }
            } @else {
                h2 { "Design " (nth) " of " (designs) }
                @if nth > 1 { p.note { "It differs from the first in " (design.difference) "." } }
                @if drawn > 0 { div.answer {
                    div { (overview(design)) }
                    ul.findings { @for sentence in about_design(design) { li { (sentence) } } }
                } }
            }
            @if drawn < design.careers.len() {
                p.note { "To keep this page small, " (design.careers.len() - drawn) " careers are only in careers.csv." }
            }
            @if drawn > 0 {
                p.note { "A diamond marks a run that broke new walls, and names the deepest. A square marks the last run. A hollow bar is a break of over " (duration(LONGEST_PAUSE_MS)) "." }
            }
            div.careers { @for (slot, career) in design.careers[..drawn].iter().enumerate() { (card(career, slot, &design.crowd)) } }
        }
    }
}

fn card(career: &PlayedCareer, slot: usize, crowd: &[Band]) -> Markup {
    html! {
        article {
            (figure(&career.name, &wording::stop(career), "careers.csv:earned", chart::career(career, slot, crowd)))
            @if let Some(sentence) = wording::surprises(career) { p.surprise { (sentence) } }
            @for remark in &career.remarks { blockquote { (remark) } }
            (fold("Run by run", false, &html! { (table(&runs(career))) p.note { "From " (career.file) } }))
        }
    }
}

fn runs(career: &PlayedCareer) -> Table {
    let row = |(number, run): (u64, &PlayedRun)| {
        vec![
            number.to_string(),
            grouped(run.money),
            run.depth.to_string(),
            if run.end.is_top_out() { "Topped out" } else { ending(run.end) }.into(),
            run.pause_ms.map(duration).unwrap_or_default(),
            run.bought.join(", "),
        ]
    };
    let is_cut = career.runs.len() > MOST_RUNS;
    Table {
        title: String::new(),
        header: ["run", "paid", "depth", "ending", "paused", "bought"].map(String::from).into(),
        rows: (1..).zip(&career.runs).take(MOST_RUNS).map(row).collect(),
        note: if is_cut {
            format!("These are the first {MOST_RUNS} runs; careers.csv has all.")
        } else {
            String::new()
        },
    }
}

fn last_runs(outcome: &PlaytestOutcome) -> Result<Markup> {
    let mut films = Vec::new();
    for career in wording::all_careers(outcome).take(MOST_FILMS) {
        let title = format!("{}, run {}", career.name, career.runs.len());
        films.push(film(
            &Replay::from_json(&career.last_run)?,
            &title,
            &Showing { locks: 1..=MOST_LOCKS, at: None },
        ));
    }
    let has_all = films.len() == wording::all_careers(outcome).count();
    Ok(html! { @if !films.is_empty() { section.game #last-runs {
        h2 { "The last run of " @if has_all { "each career" } @else { "the first " (MOST_FILMS) " careers" } }
        p.note { "To watch any other: " code { "bottomwell replay view FILE --run N --open" } }
        (player("viewer", &films))
    } } })
}

fn method(outcome: &PlaytestOutcome) -> Markup {
    html! {
        section #method {
            h2 { "How this was made" }
            (command(&shell_line(&outcome.command)))
            @for warning in &outcome.left_out { pre.warning { (warning) } }
            @for note in &outcome.notes { p.note { "Note: " (note) "." } }
            @if outcome.designs.iter().any(|design| !design.crowd.is_empty()) {
                p {
                    (wording::key_to_ranges()) " It played under each design’s own rules for as many runs as the person did, and "
                    "bought the cheapest skill whenever it could. What is compared is the money earned, the run in which each wall "
                    "first broke, top-outs, runs that were ended early, and the number of purchases. "
                    "A break counts in a career’s minutes as its usual pause."
                }
            }
        }
    }
}
