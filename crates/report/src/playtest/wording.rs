//! What is said of a playtest, in the terminal and on its page.

use bottomwell_core::counted;
use bottomwell_frontend::grouped;
use bottomwell_results::playtest::{
    Band, LONGEST_PAUSE_MS, MODEL_CAREERS, Pauses, PlayedCareer, PlayedDesign, PlayerHabits, PlaytestOutcome,
    Surprise, SurpriseTopic,
};
use itertools::Itertools;

use crate::{
    review::Table,
    words::{duration, listed, plain},
};

/// The habits that a table has room for, with their headings.
const HABITS: [(&str, &str); 6] = [
    ("pps", "pps"),
    ("gap_spread", "gap spread"),
    ("holds_per_piece", "holds"),
    ("agreement", "agreement"),
    ("seal_rate", "seals"),
    ("tuck_rate", "tucks"),
];

pub(super) fn all_careers(outcome: &PlaytestOutcome) -> impl Iterator<Item = &PlayedCareer> {
    outcome.designs.iter().flat_map(|design| &design.careers)
}

pub(super) fn people(count: u64) -> String {
    if count == 1 { "1 person".into() } else { format!("{} people", grouped(count)) }
}

/// How many careers fall outside the prediction. None if no career could be compared.
pub(super) fn verdict(outcome: &PlaytestOutcome) -> Option<String> {
    let modelled = || outcome.designs.iter().filter(|design| !design.crowd.is_empty());
    let compared = modelled().flat_map(|design| &design.careers).collect_vec();
    let outside = compared.iter().filter(|career| !career.surprises.is_empty()).count();
    let by_chance: f64 = modelled().map(|design| design.surprises_by_chance).sum();
    let which = if compared.len() < all_careers(outcome).count() { " that could be compared" } else { "" };
    Some(match (outside, compared.len()) {
        (_, 0) => return None,
        (0, 1) => format!("The one career{which} lies within what the models predicted."),
        (0, all) => format!("All {all} careers{which} lie within what the models predicted."),
        (_, 1) => format!(
            "The one career{which} falls outside what the models predicted, as {:.0}% of the models’ own would.",
            100.0 * by_chance
        ),
        (_, all) => format!(
            "{outside} of the {all} careers{which} {} outside what the models predicted. By chance, {by_chance:.1} would on average.",
            if outside == 1 { "falls" } else { "fall" }
        ),
    })
}

/// What the ranges in the surprises are of.
pub(super) fn key_to_ranges() -> String {
    format!(
        "The models’ ranges are those of the middle 95% of {MODEL_CAREERS} careers of the built-in crowd."
    )
}

/// All that is surprising in a career, or None if nothing is.
pub(super) fn surprises(career: &PlayedCareer) -> Option<String> {
    let runs = counted(career.surprises.first()?.runs, "run");
    let span =
        if career.surprises[0].runs < career.runs.len() as u64 { format!("the first {runs}") } else { runs };
    Some(format!("In {span}, {} {}.", career.name, career.surprises.iter().map(surprise).join("; ")))
}

fn surprise(&Surprise { ref about, runs, value, band: Band { low, high, .. } }: &Surprise) -> String {
    let range = if low == high { grouped(low) } else { format!("{} to {}", grouped(low), grouped(high)) };
    match about {
        SurpriseTopic::Earned => format!("earned {} (models: {range})", grouped(value)),
        SurpriseTopic::TopOuts => format!("topped out {} (models: {range})", counted(value, "time")),
        SurpriseTopic::Stops => format!("ended {} early (the models never do)", counted(value, "run")),
        SurpriseTopic::Purchases => {
            format!("made {} before the last of them (models: {range})", counted(value, "purchase"))
        }
        SurpriseTopic::Wall(name) if value > runs => format!("never broke {name} (models: by run {high})"),
        SurpriseTopic::Wall(name) if value > high => {
            format!("broke {name} only in run {value} (models: by run {high})")
        }
        SurpriseTopic::Wall(name) if low > runs => {
            format!("broke {name} in run {value} (models: not within those runs)")
        }
        SurpriseTopic::Wall(name) => format!("broke {name} in run {value} (models: from run {low} on)"),
    }
}

pub(super) fn pauses(pauses: &Pauses) -> String {
    let &Pauses { suggested_ms, range_ms: [least, most], people: count, counted: pauses, breaks } = pauses;
    let spread = if least == most {
        String::new()
    } else {
        format!(", whose own means run from {} to {}", duration(least), duration(most))
    };
    let mut text = format!(
        "A pause between runs takes about {}. That is from {} of {}{spread}.",
        duration(suggested_ms),
        counted(pauses, "pause"),
        people(count)
    );
    if breaks > 0 {
        text +=
            &format!(" It leaves out {} of over {}.", counted(breaks, "break"), duration(LONGEST_PAUSE_MS));
    }
    text
}

pub(super) fn pause_setting(pauses: &Pauses) -> String {
    format!("--set career.between_runs_ms={}", pauses.suggested_ms)
}

pub(super) const NO_PAUSES: &str = "No pause between two runs was recorded, apart from any breaks, so nothing is suggested for career.between_runs_ms.";

/// Where the careers of a design stopped.
pub(super) fn stops(design: &PlayedDesign) -> String {
    let count = |(count, wall): (usize, &Option<String>)| match wall {
        Some(wall) => format!("{count} stopped before breaking {wall}"),
        None => format!("{count} had no wall left to break"),
    };
    let places = design.careers.iter().map(|career| &career.next_wall).sorted().dedup_with_count();
    let places = places.sorted_by_key(|(count, _)| std::cmp::Reverse(*count)).map(count);
    let minutes =
        design.careers.iter().map(|career| career.minutes).minmax().into_option().unwrap_or_default();
    let [least, most] = [minutes.0, minutes.1].map(|it| plain((it * 10.0).round() / 10.0));
    let minutes = if least == most { least } else { format!("{least} to {most}") };
    format!("The careers lasted {minutes} min. Of them, {}.", listed(places, 8))
}

pub(super) fn passed_up(design: &PlayedDesign) -> Option<String> {
    let names = listed(&design.passed_up, 8);
    let pronoun = if design.passed_up.len() == 1 { "it" } else { "each" };
    (!names.is_empty())
        .then(|| format!("Nobody bought {names}, though someone had the money for {pronoun} and played on."))
}

pub(super) fn shortfall(design: &PlayedDesign) -> Option<String> {
    let why = design.shortfall.as_ref()?;
    Some(match design.crowd.len() {
        0 => format!("These careers are not compared with the crowd: {why}."),
        _ => format!("Only the first runs are compared with the crowd: {why}."),
    })
}

/// Where one career stopped.
pub(super) fn stop(career: &PlayedCareer) -> String {
    let wall = career.next_wall.as_ref().map(|wall| format!(", before breaking {wall}")).unwrap_or_default();
    let shop = match &career.next_skill {
        Some((skill, price)) => {
            format!(
                "{} money was left, and the cheapest skill was {skill} at {}.",
                grouped(career.wallet),
                grouped(*price)
            )
        }
        None => "No skill was on sale.".into(),
    };
    let minutes = plain((career.minutes * 10.0).round() / 10.0);
    format!("Stopped after {} and {minutes} min{wall}. {shop}", counted(career.runs.len() as u64, "run"))
}

/// Each player over the built-in one that is nearest.
pub(super) fn habits(players: &[PlayerHabits]) -> Table {
    let row = |name: String, counts: [String; 2], habits: &[(&str, f64)]| {
        let cell = |(wanted, _): (&str, &str)| {
            let found = habits.iter().find(|(name, value)| *name == wanted && value.is_finite());
            found.map_or("-".into(), |(_, value)| format!("{value:.3}"))
        };
        [name].into_iter().chain(counts).chain(HABITS.map(cell)).collect()
    };
    let mut rows = Vec::new();
    for PlayerHabits { player, games, pieces, habits, nearest } in players {
        rows.push(row(player.clone(), [*games, *pieces].map(grouped), habits));
        rows.extend(
            nearest
                .iter()
                .map(|(name, habits)| row(format!("  nearest: {name}"), Default::default(), habits)),
        );
    }
    let header = ["player", "games", "pieces"].into_iter().chain(HABITS.map(|(_, heading)| heading));
    Table {
        title: "Habits".into(),
        header: header.map(String::from).collect(),
        rows,
        note: "The nearest built-in player is a model; its habits are those on the default rules.".into(),
    }
}
