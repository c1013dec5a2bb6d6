//! What recorded careers show.

use bottomwell_results::rows::{self, CareerFigure, CareerRun};
use itertools::Itertools;
use serde::Serialize;

use super::career::{Career, in_tenths};
use crate::{
    claims::{Claim, ClaimKind, Conclusion, Named, Scope, Statement, Weight, at_most},
    view::ResultView,
    words::{counted, duration, grouped, known, listed, one_or_many, percent, plain},
};

const MAX_SURPRISES: usize = 60;
const MAX_NAMES: usize = 8;

pub(super) fn people(count: usize) -> String {
    if count == 1 { "1 person".into() } else { format!("{} people", grouped(count as u64)) }
}

#[derive(Serialize)]
struct SurpriseTally {
    careers: usize,
    /// Those that could be set beside the crowd, and those of them that lie outside its ranges.
    compared: usize,
    outside: usize,
    /// How many of as many careers of the crowd would, on average.
    by_chance: f64,
    crowd_careers: u64,
    /// The share of those that each range holds.
    middle: f64,
}

impl Statement for SurpriseTally {
    const KIND: ClaimKind = ClaimKind::SurpriseTally;

    fn words(&self) -> String {
        let Self { compared, outside, by_chance, .. } = *self;
        let which = if compared < self.careers { " that could be compared" } else { "" };
        let key = format!(
            "Their ranges are those of the middle {} of {} careers of the crowd.",
            percent(self.middle),
            self.crowd_careers
        );
        match (outside, compared) {
            (0, 1) => format!("The one career{which} lies within what the models predicted."),
            (0, all) => format!("All {all} careers{which} lie within what the models predicted."),
            (_, 1) => format!(
                "The one career{which} falls outside what the models predicted, as {} of the models’ own would. {key}",
                percent(by_chance)
            ),
            (_, all) => format!(
                "{outside} of the {all} careers{which} {} outside what the models predicted. By chance, {} would on average. {key}",
                one_or_many(outside, "falls", "fall"),
                plain(by_chance)
            ),
        }
    }
}

/// How many careers fall outside the prediction. None if no career could be compared.
pub(super) fn conclusion(careers: &[Career<'_>]) -> Option<Conclusion> {
    let rates = careers.iter().filter_map(|career| known(career.summary.surprise_rate)).collect_vec();
    let surprises = careers.iter().filter_map(surprise).collect_vec();
    let tally = SurpriseTally {
        careers: careers.len(),
        compared: rates.len(),
        outside: surprises.len(),
        by_chance: rates.iter().sum(),
        crowd_careers: CareerRun::CROWD_CAREERS,
        middle: 0.95,
    };
    let weight = if surprises.is_empty() { Weight::Note } else { Weight::Unclear };
    let details = at_most(surprises, MAX_SURPRISES, "careers", "surprises.csv");
    (!rates.is_empty()).then(|| Conclusion { sentences: vec![Claim::of_the_result(weight, &tally)], details })
}

#[derive(Serialize)]
struct Deed {
    figure: CareerFigure,
    wall: Named,
    value: u64,
    crowd_low: u64,
    crowd_high: u64,
}

#[derive(Serialize)]
struct Surprise<'a> {
    file: &'a str,
    name: &'a str,
    /// How many of its runs were compared, and whether it has more.
    runs: u64,
    has_more: bool,
    deeds: Vec<Deed>,
}

impl Statement for Surprise<'_> {
    const KIND: ClaimKind = ClaimKind::Surprise;

    fn words(&self) -> String {
        let runs = self.runs;
        let told = |&Deed { figure, ref wall, value, crowd_low: low, crowd_high: high }: &Deed| {
            let range = [low, high].into_iter().dedup().map(grouped).join(" to ");
            match figure {
                CareerFigure::Earned => format!("earned {} (models: {range})", grouped(value)),
                CareerFigure::TopOuts => format!("topped out {} (models: {range})", counted(value, "time")),
                CareerFigure::Stops => format!("ended {} early (the models never do)", counted(value, "run")),
                CareerFigure::Purchases => {
                    format!("made {} before the last of them (models: {range})", counted(value, "purchase"))
                }
                CareerFigure::Wall if value > runs => format!("never broke {wall} (models: by run {high})"),
                CareerFigure::Wall if value > high => {
                    format!("broke {wall} only in run {value} (models: by run {high})")
                }
                CareerFigure::Wall if low > runs => {
                    format!("broke {wall} in run {value} (models: not within those runs)")
                }
                CareerFigure::Wall => format!("broke {wall} in run {value} (models: from run {low} on)"),
            }
        };
        let first = if self.has_more { "the first " } else { "" };
        format!(
            "In {first}{}, {} {}.",
            counted(runs, "run"),
            self.name,
            self.deeds.iter().map(told).join("; ")
        )
    }
}

/// All that is surprising in a career, if anything is.
pub(super) fn surprise(Career { variant, summary, runs, .. }: &Career<'_>) -> Option<Claim> {
    let own = variant.figures.surprises.iter().filter(|row| row.file == summary.file).collect_vec();
    let compared = own.first()?.runs;
    let deed = |&rows::Surprise { figure, ref wall, value, crowd_low, crowd_high, .. }| Deed {
        figure,
        wall: variant.wall(wall),
        value,
        crowd_low,
        crowd_high,
    };
    let surprise = Surprise {
        file: &summary.file,
        name: &summary.name,
        runs: compared,
        has_more: compared < runs.len() as u64,
        deeds: own.into_iter().map(deed).collect(),
    };
    Some(Claim::of_the_result(Weight::Note, &surprise))
}

#[derive(Serialize)]
struct LeftOut {
    warnings: usize,
}

impl Statement for LeftOut {
    const KIND: ClaimKind = ClaimKind::LeftOut;

    fn words(&self) -> String {
        format!(
            "Some of what was sent is left out, as the {}.",
            one_or_many(self.warnings, "warning says", "warnings say")
        )
    }
}

#[derive(Serialize)]
struct Pause {
    careers: usize,
    /// The median of each person's mean pause, so that each counts once, however long they played.
    suggested_ms: Option<u64>,
    pauses: usize,
    people: usize,
    /// The least and the most of those means.
    range_ms: [u64; 2],
    /// The pauses that were left out, for being longer than this.
    breaks: usize,
    longest_ms: u64,
}

impl Pause {
    fn of(careers: &[Career<'_>]) -> Self {
        let all = careers.iter().flat_map(|career| career.pauses().map(|ms| (career.variant.player(), ms)));
        let (short, breaks): (Vec<_>, Vec<_>) = all.partition(|(_, ms)| *ms <= CareerRun::LONGEST_PAUSE_MS);
        let pauses = short.len();
        let by_person = short.into_iter().into_group_map();
        let means =
            by_person.values().map(|own| own.iter().sum::<u64>() / own.len() as u64).sorted().collect_vec();
        let median =
            (!means.is_empty()).then(|| means[(means.len() - 1) / 2].midpoint(means[means.len() / 2]));
        Self {
            careers: careers.len(),
            suggested_ms: median.map(|ms| (ms + 50) / 100 * 100),
            pauses,
            people: means.len(),
            range_ms: [means.first(), means.last()].map(|ms| ms.copied().unwrap_or(0)),
            breaks: breaks.len(),
            longest_ms: CareerRun::LONGEST_PAUSE_MS,
        }
    }
}

impl Statement for Pause {
    const KIND: ClaimKind = ClaimKind::Pause;

    fn words(&self) -> String {
        let suggested = match self.suggested_ms {
            Some(ms) => ms,
            None if self.careers == 0 => return "This result has no careers, and only careers are set beside the crowd.".into(),
            None => return "No pause between two runs was recorded, apart from any breaks, so nothing is suggested for `career.between_runs_ms`.".into(),
        };
        let mut words = format!(
            "A pause between runs takes about {}. That is from {} of {}",
            duration(suggested),
            counted(self.pauses, "pause"),
            people(self.people)
        );
        let [least, most] = self.range_ms.map(duration);
        if least != most {
            words += &format!(", whose own means run from {least} to {most}");
        }
        if self.breaks > 0 {
            words += &format!(
                ". It leaves out {} of over {}",
                counted(self.breaks, "break"),
                duration(self.longest_ms)
            );
        }
        format!(
            "{words}. To give the models that pause, add `--set career.between_runs_ms={suggested}` to a command."
        )
    }
}

/// What was left out, and how long people pause.
pub(super) fn of_all(result: &ResultView<'_>, careers: &[Career<'_>]) -> Vec<Claim> {
    let (pause, warnings) = (Pause::of(careers), result.manifest.warnings.len());
    let left_out = (warnings > 0)
        .then(|| Claim::of_the_result(Weight::Fail, &LeftOut { warnings }).leading_to("method"));
    let weight = if pause.suggested_ms.is_some() { Weight::Effect } else { Weight::Note };
    left_out.into_iter().chain([Claim::of_the_result(weight, &pause)]).collect()
}

#[derive(Serialize)]
struct Uncompared<'a> {
    design: u64,
    /// Whether their first runs were compared.
    is_partly_compared: bool,
    cause: &'a str,
}

impl Statement for Uncompared<'_> {
    const KIND: ClaimKind = ClaimKind::Uncompared;

    fn words(&self) -> String {
        let which = if self.is_partly_compared { "only the first runs are" } else { "the careers are not" };
        format!("{which} compared with the crowd: {}.", self.cause)
    }
}

#[derive(Serialize)]
struct Stops<'a> {
    design: u64,
    /// Those of the shortest and of the longest career.
    minutes: [f64; 2],
    /// How many stopped before each wall, from the most. The name is empty for those that had none left.
    walls: Vec<(usize, &'a str)>,
}

impl Statement for Stops<'_> {
    const KIND: ClaimKind = ClaimKind::Stops;

    fn words(&self) -> String {
        let stops = self.walls.iter().map(|(count, wall)| match *wall {
            "" => format!("{count} had no wall left to break"),
            wall => format!("{count} stopped before breaking {wall}"),
        });
        let minutes = self.minutes.map(in_tenths).into_iter().dedup().join(" to ");
        format!("the careers lasted {minutes} min. Of them, {}.", listed(stops, MAX_NAMES))
    }
}

#[derive(Serialize)]
struct PassedUp {
    design: u64,
    skills: Vec<Named>,
}

impl Statement for PassedUp {
    const KIND: ClaimKind = ClaimKind::PassedUp;

    fn words(&self) -> String {
        let each = one_or_many(self.skills.len(), "it", "each");
        format!(
            "nobody bought {}, though someone had the money for {each} and played on.",
            listed(&self.skills, MAX_NAMES)
        )
    }
}

/// Why the crowd fell short, where the careers of one design stopped, and what they did not buy.
pub(super) fn of_a_design(careers: &[Career<'_>], scope: &Scope) -> Vec<Claim> {
    let Career { design: played, variant, summary, .. } = careers[0];
    let (design, mut claims) = (played.design, Vec::new());
    if !played.shortfall.is_empty() {
        let uncompared = Uncompared {
            design,
            is_partly_compared: !summary.surprise_rate.is_nan(),
            cause: &played.shortfall,
        };
        claims.push(Claim::new(Weight::Concern, scope.clone(), &uncompared));
    }
    let walls = careers.iter().map(|career| career.summary.next_wall.as_str()).sorted().dedup_with_count();
    let minutes =
        [f64::min, f64::max].map(|pick| careers.iter().map(|it| it.summary.minutes).fold(f64::NAN, pick));
    let stops = Stops {
        design,
        minutes,
        walls: walls.sorted_by_key(|(count, _)| std::cmp::Reverse(*count)).collect(),
    };
    claims.push(Claim::new(Weight::Note, scope.clone(), &stops));

    let skills = variant.figures.passed_up.iter().map(|row| variant.skill(&row.skill)).collect_vec();
    if !skills.is_empty() {
        claims.push(Claim::new(Weight::Note, scope.clone(), &PassedUp { design, skills }));
    }
    claims
}
