//! Recorded play: each career beside the crowd's, the pauses between runs, and each person's habits.

mod career;

use bottomwell_document::Result;
use bottomwell_results::{
    Outcome,
    rows::{CareerRun, PlayerHabits},
    skill_name,
};
use itertools::Itertools;

use self::career::Career;
use super::games::film_of;
use crate::{
    blocks::{Block, Cell, Chapter, Chart, Claim, Report, Section, Table, Weight, at_most},
    chart,
    view::ResultView,
    words::{counted, duration, grouped, known, listed},
};

const MAX_SURPRISES: usize = 60;

pub(super) fn report<'a>(result: &'a ResultView<'a>) -> Result<Report> {
    let careers =
        result.experiments.iter().flat_map(|it| &it.variants).flat_map(Career::all_of).collect_vec();
    let designs = careers.chunk_by(|a, b| a.design.design == b.design.design).collect_vec();
    let games: u64 = result.outcome.habits.iter().map(|row| row.habits.games).sum();
    let mut report = Report {
        title: format!("A playtest of {} by {}", counted(games, "run"), people(result.outcome.habits.len())),
        caveat: "These are recorded runs. The crowd that they are set beside is made of models, not people.",
        conclusion: verdict(&careers),
        ..Report::default()
    };
    if !result.manifest.warnings.is_empty() {
        let claim = Claim::new(Weight::Fail, "Some of what was sent is left out, as the warnings say.");
        report.findings.push(Claim { anchor: "method".into(), ..claim });
    }
    report.findings.push(if careers.is_empty() {
        Claim::note("This result has no careers, and only careers are set beside the crowd.")
    } else {
        pauses(&careers)
    });

    let mut room = result.experiments.first().map_or(0, |experiment| experiment.room.charted);
    for own in &designs {
        let drawn = &own[..own.len().min(room)];
        room -= drawn.len();
        let (number, is_only) = (own[0].design.design, designs.len() == 1);
        let mut section = cards(own, drawn);
        for claim in about_a_design(own) {
            let text = if is_only { claim.text } else { format!("Design {number}: {}", claim.text) };
            report.findings.push(Claim { text, anchor: format!("design-{number}"), ..claim });
        }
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

fn people(count: usize) -> String {
    if count == 1 { "1 person".into() } else { format!("{} people", grouped(count as u64)) }
}

/// How many careers fall outside the prediction. None if no career could be compared.
fn verdict(careers: &[Career<'_>]) -> Option<Claim> {
    let rates = careers.iter().filter_map(|career| known(career.summary.surprise_rate)).collect_vec();
    let by_chance: f64 = rates.iter().sum();
    let surprises = careers.iter().filter_map(Career::surprises).map(Claim::note).collect_vec();
    let which = if rates.len() < careers.len() { " that could be compared" } else { "" };
    let text = match (surprises.len(), rates.len()) {
        (_, 0) => return None,
        (0, 1) => {
            return Some(Claim::note(format!(
                "The one career{which} lies within what the models predicted."
            )));
        }
        (0, all) => {
            return Some(Claim::note(format!(
                "All {all} careers{which} lie within what the models predicted."
            )));
        }
        (_, 1) => format!(
            "The one career{which} falls outside what the models predicted, as {:.0}% of the models’ own would.",
            100.0 * by_chance
        ),
        (outside, all) => {
            let fall = if outside == 1 { "falls" } else { "fall" };
            format!(
                "{outside} of the {all} careers{which} {fall} outside what the models predicted. By chance, {by_chance:.1} would on average."
            )
        }
    };
    let key = format!(
        "The models’ ranges are those of the middle 95% of {} careers of the crowd.",
        CareerRun::CROWD_CAREERS
    );
    let surprises = at_most(surprises, MAX_SURPRISES, "careers", "surprises.csv");
    Some(Claim::new(Weight::Unclear, text).with_details([Claim::note(key)].into_iter().chain(surprises)))
}

/// The median of each person's mean pause, so that each counts once, however long they played.
fn pauses(careers: &[Career<'_>]) -> Claim {
    let all = careers.iter().flat_map(|career| career.pauses().map(|ms| (career.variant.player(), ms)));
    let (short, breaks): (Vec<_>, Vec<_>) = all.partition(|(_, ms)| *ms <= CareerRun::LONGEST_PAUSE_MS);
    let count = counted(short.len(), "pause");
    let by_person = short.into_iter().into_group_map();
    let means =
        by_person.values().map(|own| own.iter().sum::<u64>() / own.len() as u64).sorted().collect_vec();
    let (Some(&least), Some(&most)) = (means.first(), means.last()) else {
        return Claim::note(
            "No pause between two runs was recorded, apart from any breaks, so nothing is suggested for `career.between_runs_ms`.",
        );
    };
    let median = means[(means.len() - 1) / 2].midpoint(means[means.len() / 2]);
    let suggested = (median + 50) / 100 * 100;
    let mut text = format!(
        "A pause between runs takes about {}. That is from {count} of {}",
        duration(suggested),
        people(means.len())
    );
    if least < most {
        text += &format!(", whose own means run from {} to {}", duration(least), duration(most));
    }
    if !breaks.is_empty() {
        text += &format!(
            ". It leaves out {} of over {}",
            counted(breaks.len(), "break"),
            duration(CareerRun::LONGEST_PAUSE_MS)
        );
    }
    Claim::new(
        Weight::Effect,
        format!(
            "{text}. To give the models that pause, add `--set career.between_runs_ms={suggested}` to a command."
        ),
    )
}

/// Why the crowd fell short, where the careers of one design stopped, and what they did not buy.
fn about_a_design(careers: &[Career<'_>]) -> Vec<Claim> {
    let Career { design, variant, summary, .. } = careers[0];
    let mut claims = Vec::new();
    if !design.shortfall.is_empty() {
        let which =
            if summary.surprise_rate.is_nan() { "These careers are not" } else { "Only the first runs are" };
        claims.push(Claim::new(
            Weight::Concern,
            format!("{which} compared with the crowd: {}.", design.shortfall),
        ));
    }

    let walls = careers.iter().map(|career| career.summary.next_wall.as_str()).sorted().dedup_with_count();
    let stops = walls.sorted_by_key(|(count, _)| std::cmp::Reverse(*count)).map(|(count, wall)| match wall {
        "" => format!("{count} had no wall left to break"),
        wall => format!("{count} stopped before breaking {wall}"),
    });
    let ends = careers.iter().minmax_by(|a, b| a.summary.minutes.total_cmp(&b.summary.minutes)).into_option();
    let minutes = ends.into_iter().flat_map(<[_; 2]>::from).map(Career::minutes).dedup().join(" to ");
    claims.push(Claim::note(format!("The careers lasted {minutes} min. Of them, {}.", listed(stops, 8))));

    let passed_up = &variant.figures.passed_up;
    if !passed_up.is_empty() {
        let names = listed(passed_up.iter().map(|row| skill_name(variant.design, &row.skill)), 8);
        let each = if passed_up.len() == 1 { "it" } else { "each" };
        claims.push(Claim::note(format!(
            "Nobody bought {names}, though someone had the money for {each} and played on."
        )));
    }
    claims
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
