//! Recorded play: each career beside the crowd's, the pauses between runs, and each person's habits.

mod career;
mod findings;

use bottomwell_document::Result;
use bottomwell_results::{
    Outcome,
    rows::{CareerRun, PlayerHabits},
};
use itertools::Itertools;

use self::{career::Career, findings::people};
use super::games::film_of;
use crate::{
    blocks::{Block, Cell, Chapter, Chart, Report, Section, Table},
    chart,
    claims::Scope,
    view::ResultView,
    words::{counted, duration, grouped, known},
};

pub(super) fn report<'a>(result: &'a ResultView<'a>) -> Result<Report> {
    let careers =
        result.experiments.iter().flat_map(|it| &it.variants).flat_map(Career::all_of).collect_vec();
    let designs = careers.chunk_by(|a, b| a.design.design == b.design.design).collect_vec();
    let games: u64 = result.outcome.habits.iter().map(|row| row.habits.games).sum();
    let mut report = Report {
        title: format!("A playtest of {} by {}", counted(games, "run"), people(result.outcome.habits.len())),
        caveat: "These are recorded runs. The crowd that they are set beside is made of models, not people.",
        conclusion: findings::conclusion(&careers),
        findings: findings::of_all(result, &careers),
        ..Report::default()
    };

    let mut room = result.experiments.first().map_or(0, |experiment| experiment.room.charted);
    for own in &designs {
        let drawn = &own[..own.len().min(room)];
        room -= drawn.len();
        let (number, is_only) = (own[0].design.design, designs.len() == 1);
        let mut section = cards(own, drawn);
        let claims = findings::of_a_design(own, &Scope::of_played_design((!is_only).then_some(number)));
        report.findings.extend(claims.into_iter().map(|claim| claim.leading_to(&format!("design-{number}"))));
        if is_only {
            report.charts.push(overview(own, drawn));
        } else {
            section.details.insert(0, Block::Charts(vec![overview(own, drawn)]));
            section.details.insert(
                0,
                Block::note_if(
                    number > 1,
                    format!("It differs from the first in {}.", own[0].design.difference),
                ),
            );
        }
        let title =
            if is_only { "Each career".into() } else { format!("Design {number} of {}", designs.len()) };
        report.chapters.push(Chapter::of(&format!("design-{number}"), &title, section));
    }
    report.findings.sort_by_key(|claim| claim.weight);
    if result.experiments.iter().any(|experiment| experiment.room.sampled > 0) {
        report.chapters.push(last_runs(&careers)?);
    }
    report.chapters.push(Chapter::of(
        "habits",
        "Habits",
        Section { tables: vec![habits(result.outcome)], ..Section::default() },
    ));
    Ok(report)
}

fn overview(careers: &[Career<'_>], drawn: &[Career<'_>]) -> Chart {
    let note = if drawn.len() < careers.len() {
        format!("These are the first {}.", drawn.len())
    } else {
        String::new()
    };
    let lines = drawn.iter().map(|career| (career.summary.name.as_str(), &career.runs[..])).collect_vec();
    Chart::new(
        "Each career, over the crowd’s band",
        &note,
        "careers.csv:earned".into(),
        chart::careers(&lines),
    )
}

fn cards(careers: &[Career<'_>], drawn: &[Career<'_>]) -> Section {
    let marks =
        "A diamond marks a run that broke new walls, and names the deepest. A square marks the last run.";
    let method = "The crowd played under these rules for as many runs as the person did, and bought the cheapest skill whenever it \
        could. What is compared is the money earned, the run in which each wall first broke, top-outs, runs that were ended early, and \
        the number of purchases. A break counts in a career’s minutes as its usual pause.";
    let details = vec![
        Block::note_if(
            drawn.len() < careers.len(),
            format!("These are the first {} of {}; the rest are in careers.csv.", drawn.len(), careers.len()),
        ),
        Block::note_if(
            !drawn.is_empty(),
            format!("{marks} A hollow bar is a break of over {}.", duration(CareerRun::LONGEST_PAUSE_MS)),
        ),
        Block::Cards(drawn.iter().enumerate().map(|(slot, career)| career.card(slot)).collect()),
        Block::note_if(careers[0].summary.surprise_rate.is_finite(), method),
    ];
    Section { details, ..Section::default() }
}

fn last_runs(careers: &[Career<'_>]) -> Result<Chapter> {
    let mut films = Vec::new();
    for Career { variant, summary, runs, .. } in careers {
        if let Some((path, replay)) =
            variant.figures.replays.iter().find(|(path, _)| *path == summary.last_run)
        {
            films.push(film_of(
                replay,
                &format!("{}, run {}", summary.name, runs.len()),
                &format!("in {path}"),
            )?);
        }
    }
    let whose =
        if films.len() == careers.len() { "each career".into() } else { counted(films.len(), "career") };
    let note =
        Block::note_if(!films.is_empty(), "To watch any other: `bottomwell replay view FILE --run N --open`");
    let details = vec![note, Block::Films("viewer".into(), films)];
    Ok(Chapter::of(
        "last-runs",
        &format!("The last run of {whose}"),
        Section { details, ..Section::default() },
    ))
}

/// Each player over the built-in one that is nearest.
fn habits(outcome: &Outcome) -> Table {
    let row = |name: String, counts: [String; 2], PlayerHabits { habits, .. }: &PlayerHabits| {
        let figures = [
            habits.pps,
            habits.gap_spread,
            habits.holds_per_piece,
            habits.agreement,
            habits.seal_rate,
            habits.tuck_rate,
        ];
        let figures = figures.map(|value| known(value).map_or("-".into(), |value| format!("{value:.3}")));
        [name].into_iter().chain(counts).chain(figures).map(Cell::Text).collect()
    };
    let mut rows = Vec::new();
    for own in &outcome.habits {
        rows.push(row(own.player.clone(), [own.habits.games, own.habits.pieces].map(grouped), own));
        let nearest = outcome.model_habits.iter().find(|model| model.player == own.nearest);
        rows.extend(
            nearest.map(|model| row(format!("  nearest: {}", model.player), Default::default(), model)),
        );
    }
    let header = ["player", "games", "pieces", "pps", "gap spread", "holds", "agreement", "seals", "tucks"];
    Table::new("", &header, rows).first(400, Outcome::HABITS).with_note(
        "Pps is pieces a second, and gap spread is how uneven that pace is. The rest count for each piece: holds, placements that \
         a steady model would also choose, holes sealed in, and slides under an overhang. The nearest built-in player is a model; \
         its habits are those on the default rules.",
    )
}
