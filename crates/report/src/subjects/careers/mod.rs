//! How careers go, and where they stall.

mod charts;
mod quits;

use bottomwell_results::{
    Figures, Metric, milestone_deed,
    rows::{MilestoneKind, PickKind},
};
use itertools::Itertools;
use serde::Serialize;

use crate::{
    blocks::Section,
    claims::{Claim, ClaimKind, Condition, Instance, Named, Scope, Statement, Weight, at_most, worst_case},
    moves::as_its_name,
    view::{ExperimentView, VariantView},
    words::{Measured, counted, known, listed, one_or_many, percent, spelt},
};

const MAX_STALLS: usize = 6;
const MAX_FALLBACKS: usize = 3;

pub(super) fn section<'a>(experiment: &'a ExperimentView<'a>) -> Section {
    let section = Section::new("careers", "Careers");
    if !experiment.has_careers() || !experiment.has_summary() {
        return section;
    }
    let fallbacks = experiment.judged().filter_map(|variant| fallback(experiment, variant)).collect();
    let mut findings = at_most(fallbacks, MAX_FALLBACKS, "variants", "fallbacks.csv");
    findings.extend(at_most(stalls(experiment), MAX_STALLS, "stalls", "the tables of milestones"));
    findings.extend(quits::finding(experiment));
    findings.extend(median_career(experiment));
    findings.extend(at_most(
        quits::assumptions(experiment),
        MAX_FALLBACKS,
        "sets of assumptions",
        "manifest.json",
    ));
    let (lead, details) = charts::all(experiment);
    Section {
        findings,
        lead,
        tables: experiment.listed().iter().map(quits::table).collect(),
        details,
        ..section
    }
}

#[derive(Serialize)]
struct Fallback<'a> {
    /// The players who fell back, and whether those are all of the variant's.
    players: Vec<&'a str>,
    is_everyone: bool,
}

impl Statement for Fallback<'_> {
    const KIND: ClaimKind = ClaimKind::Fallback;

    fn words(&self) -> String {
        let players = one_or_many(self.players.len(), "player", "players");
        let whose = if self.is_everyone {
            String::new()
        } else {
            format!(" for the {} {players}", listed(&self.players, 4))
        };
        format!(
            "`best_payback` fell back to `cheapest`{whose}, because its own order did not keep ahead of that."
        )
    }
}

fn fallback<'a>(experiment: &ExperimentView<'a>, variant: &VariantView<'a>) -> Option<Claim> {
    let players = variant.figures.fallbacks.iter().map(|row| row.member.as_str()).collect_vec();
    let fallback = Fallback { is_everyone: players.len() >= variant.stored.members.len(), players };
    (!fallback.players.is_empty())
        .then(|| Claim::new(Weight::Unclear, Scope::of(experiment, variant), &fallback))
}

/// It holds if most careers do not break a wall.
#[derive(Serialize)]
struct Stall {
    wall: Named,
    careers: u64,
    share: Measured,
    /// How many runs of those careers reach it.
    meetings: u64,
}

impl Stall {
    /// Of some careers of a variant: all of them, or one member's.
    fn at(wall: &str, variant: &VariantView<'_>, figures: &Figures) -> Option<Self> {
        let row = figures.milestone(MilestoneKind::Wall, wall).filter(|_| variant.has_standing(wall))?;
        let (share, meetings) = (Measured::of(row.reached_rate)?, figures.wall(wall)?.reached);
        Some(Self { wall: variant.wall(wall), careers: row.n, share, meetings })
    }

    /// The shallowest wall at which some careers surely stall.
    fn first<'a>(variant: &VariantView<'a>, figures: &Figures) -> Option<&'a str> {
        let mut walls = variant.design.rules().walls.iter().map(|wall| wall.id.as_str());
        walls.find(|wall| Self::at(wall, variant, figures).is_some_and(|it| it.is_sure()))
    }
}

impl Statement for Stall {
    const KIND: ClaimKind = ClaimKind::Stall;

    fn words(&self) -> String {
        let Self { wall, careers, .. } = self;
        let breaking = match self.share.value {
            0.0 => format!("none of the {careers} breaks {wall}"),
            share => format!("only {} of the {careers} break {wall}", percent(share)),
        };
        match self.meetings {
            0 => format!("{breaking}, or even reaches it."),
            1 => format!("{breaking}, and only one run reaches it."),
            meetings => format!("{breaking}, and {} reach it in all.", counted(meetings, "run")),
        }
    }
}

impl Condition for Stall {
    fn is_sure(&self) -> bool {
        self.share.interval.is_some_and(|(_, high)| high < 0.5)
    }

    fn is_likely(&self) -> bool {
        self.share.value <= 0.5
    }

    fn severity(&self) -> f64 {
        -self.share.value
    }

    fn gist(&self) -> String {
        percent(self.share.value)
    }
}

/// The first wall that stalls each variant, and each member of a crowd that stalls sooner than its crowd.
fn stalls<'a>(experiment: &'a ExperimentView<'a>) -> Vec<Claim> {
    let mut places = Vec::new();
    for variant in experiment.judged() {
        let of_all = Stall::first(variant, variant.figures);
        places.extend(of_all.map(|wall| (wall, None)));
        for member in &variant.members {
            let own = Stall::first(variant, &member.figures);
            let is_sooner =
                |wall: &&str| Stall::at(wall, variant, variant.figures).is_some_and(|it| !it.is_sure());
            places.extend(own.filter(is_sooner).map(|wall| (wall, Some(member.name.as_str()))));
        }
    }
    let claim = |(wall, member): (&str, Option<&str>)| {
        let weight = if member.is_some() { Weight::LesserConcern } else { Weight::Concern };
        worst_case(experiment, weight, |variant| stall(experiment, variant, wall, member))
    };
    places.into_iter().unique().filter_map(claim).collect()
}

fn stall<'a>(
    experiment: &ExperimentView<'a>,
    variant: &VariantView<'a>,
    wall: &str,
    member: Option<&str>,
) -> Option<Instance<Stall>> {
    // A wall that was given another id is still the wall at its depth.
    let depth = experiment.design().rules().walls.iter().find(|it| it.id == wall).map(|it| it.depth);
    let walls = || variant.design.rules().walls.iter();
    let wall = &walls().find(|it| it.id == wall).or_else(|| walls().find(|it| Some(it.depth) == depth))?.id;
    let (scope, figures) = match member {
        None => (Scope::of(experiment, variant), variant.figures),
        Some(name) => {
            let member = variant.members.iter().find(|it| it.name == name)?;
            (Scope::of_member(experiment, variant, member), &member.figures)
        }
    };
    let game = variant.game_where(|pick| {
        pick.kind == PickKind::Stall && pick.wall == *wall && member.is_none_or(|name| name == pick.member)
    });
    Some(Instance { scope, condition: Stall::at(wall, variant, figures)?, game })
}

#[derive(Serialize)]
struct Goal {
    /// That of its median.
    #[serde(serialize_with = "as_its_name")]
    metric: Metric,
    deed: String,
    median: Option<f64>,
    reached_rate: f64,
}

#[derive(Serialize)]
struct MedianCareer {
    goals: Vec<Goal>,
}

impl Statement for MedianCareer {
    const KIND: ClaimKind = ClaimKind::MedianCareer;

    fn words(&self) -> String {
        let done = |goal: &Goal| {
            Some(format!("{} after {}", goal.deed.replacen(' ', "s ", 1), spelt(&goal.metric, goal.median?)))
        };
        let deeds = listed(self.goals.iter().filter_map(done), 3);
        let missed = self.goals.iter().filter(|goal| goal.reached_rate < 1.0);
        let shares = listed(missed.map(|goal| format!("{} {}", percent(goal.reached_rate), goal.deed)), 3);
        match (deeds.is_empty(), shares.is_empty()) {
            (true, _) => format!("{shares}."),
            (_, true) => format!("the median career {deeds}."),
            _ => format!("the median career {deeds}. In all, {shares}."),
        }
    }
}

/// That of the first variant. A comparison has its table instead.
fn median_career(experiment: &ExperimentView<'_>) -> Option<Claim> {
    let variant = experiment.variants.first().filter(|_| experiment.naming.side.is_none())?;
    let goal = |id: &str| {
        let (metric, row) =
            (variant.figures.arrival(id), variant.figures.milestone(MilestoneKind::Goal, id)?);
        let median = variant.figure(&metric).map(|it| it.value);
        Some(Goal {
            metric,
            deed: milestone_deed(variant.design, id),
            median,
            reached_rate: known(row.reached_rate.value)?,
        })
    };
    // What a career starts with is no goal, and one that starts with every skill has no first to buy.
    let is_owned = |id: &str| goal(id).is_some_and(|goal| goal.median == Some(0.0));
    let ids = [("first_skill", "all_skills"), ("all_walls", "all_walls"), ("all_skills", "all_skills")];
    let goals =
        ids.into_iter().filter(|(_, unless)| !is_owned(unless)).filter_map(|(id, _)| goal(id)).collect_vec();
    (!goals.is_empty())
        .then(|| Claim::new(Weight::Note, Scope::of(experiment, variant), &MedianCareer { goals }))
}
