//! Metrics, as a designer would say them.

use bottomwell_balance::Balance;
use bottomwell_document::printable;

use super::{
    AuditMeasure, CareerMeasure, ClockMeasure, Metric, MilestoneMeasure, Number, RowMeasure, SkillMeasure,
    WallMeasure,
};

/// What the HUD calls the wall with this id.
pub fn wall_name(design: &Balance, id: &str) -> String {
    name_or_id(design.rules().walls.iter().find(|wall| wall.id == id).map(|wall| &wall.name), id)
}

/// What the shop calls the skill with this id.
pub fn skill_name(design: &Balance, id: &str) -> String {
    name_or_id(design.tree().get(id).map(|skill| &skill.name), id)
}

fn name_or_id(name: Option<&String>, id: &str) -> String {
    printable(name.filter(|name| !name.is_empty()).map_or(id, String::as_str)).into()
}

/// What a career gets to, for the id of a goal, a wall or a skill.
pub fn milestone_name(design: &Balance, id: &str) -> String {
    let is_wall = design.rules().walls.iter().any(|wall| wall.id == id);
    match id {
        "first_skill" => "the first skill".into(),
        "all_walls" => "the last wall".into(),
        "all_skills" => "the whole tree".into(),
        _ if is_wall => wall_name(design, id),
        _ => skill_name(design, id),
    }
}

impl Metric {
    /// `runs that break Sinkhole`, for `walls.sinkhole.break_rate`. The design has the names.
    pub fn label(&self, design: &Balance) -> String {
        match self {
            Self::Mean(number) => of_a_run(*number),
            Self::TopOutRate => "runs that top out".into(),
            Self::PerMinute(number) => format!("{} a minute", counted(*number)),
            Self::Income => "income a minute".into(),
            Self::Pace => "pieces a second".into(),
            Self::Rows(measure) => of_rows(*measure).into(),
            Self::LongestPurchaseGap => "the most runs between purchases".into(),
            Self::LongestPurchaseGapMinutes => "the most minutes between purchases".into(),
            Self::RunsWithNothingLeft => "the runs with nothing left to buy".into(),
            Self::PurchaseGap => "the minutes between purchases".into(),
            Self::QuitRate => "careers that are given up".into(),
            Self::Tries(id) => format!("the tries at {}", wall_name(design, id)),
            Self::Wall(id, measure) => of_a_wall(&wall_name(design, id), *measure),
            Self::Skill(id, measure) => of_a_skill(&skill_name(design, id), *measure),
            Self::Milestone(id, measure) => of_a_milestone(design, id, *measure),
            Self::Economy(run, measure) => match measure {
                CareerMeasure::Mean(number) => format!("{} in run {run}", counted(*number)),
                CareerMeasure::Income => format!("income a minute in run {run}"),
                CareerMeasure::Wallet => format!("money left after run {run}"),
                CareerMeasure::Earned => format!("money earned by run {run}"),
                CareerMeasure::SkillsOwned => format!("skills owned after run {run}"),
                CareerMeasure::WallsBroken => format!("walls broken by run {run}"),
                CareerMeasure::BoughtRate => format!("careers that buy after run {run}"),
                CareerMeasure::TopOutRate => format!("careers that top out in run {run}"),
            },
            Self::Clock(minute, measure) => match measure {
                ClockMeasure::Income => format!("income in minute {minute}"),
                ClockMeasure::Money => format!("money in minute {minute}"),
                ClockMeasure::Earned => format!("money earned by minute {minute}"),
                ClockMeasure::SkillsOwned => format!("skills owned by minute {minute}"),
                ClockMeasure::WallsBroken => format!("walls broken by minute {minute}"),
                ClockMeasure::Playing => format!("careers still played after minute {minute}"),
            },
            Self::IncomeGrowth(from, to) => format!("income’s growth in each run from {from} to {to}"),
            Self::ClockGrowth(from, to) => format!("income’s growth in each minute from {from} to {to}"),
            Self::Audit(AuditMeasure::Advantage) => "the best tactic’s advantage".into(),
            Self::Audit(AuditMeasure::OrderAdvantage) => "the best order’s advantage".into(),
            Self::Audit(AuditMeasure::DeadEnds) => "the number of dead ends".into(),
            Self::Audit(AuditMeasure::Traps) => "the number of traps".into(),
            Self::Audit(AuditMeasure::DeadSkills) => "the number of dead skills".into(),
            Self::Percentile(inner, percent) => {
                format!("the {percent}th percentile of {}", inner.label(design))
            }
        }
    }

    /// Its label as the subject of a sentence, which for a share says that it is one.
    pub fn subject(&self, design: &Balance) -> String {
        let is_a_count = self.is_share() && self == self.inner();
        format!("{}{}", if is_a_count { "the share of " } else { "" }, self.label(design))
    }
}

/// What a number counts.
fn counted(number: Number) -> String {
    let name = number.name().replace('_', " ");
    match number {
        Number::Duration => "milliseconds".into(),
        Number::Spent => "money spent".into(),
        Number::MoneyPerRun => "fixed pay".into(),
        Number::MoneyBonus => "bonus money".into(),
        _ => name.replace("money ", "money from "),
    }
}

fn of_a_run(number: Number) -> String {
    match number {
        Number::Depth => "depth".into(),
        Number::Duration => "the length of a run".into(),
        _ => format!("{} a run", counted(number)),
    }
}

fn of_rows(measure: RowMeasure) -> &'static str {
    match measure {
        RowMeasure::Ore => "ore a row",
        RowMeasure::Coins => "coins a row",
        RowMeasure::Holes => "holes a row",
        RowMeasure::Continuity => "rows with a hole under a hole",
        RowMeasure::Patched => "rows that are patched",
        RowMeasure::Aligned => "rows that are aligned",
        RowMeasure::Rock => "rows with rock",
        RowMeasure::Gas => "rows with gas",
        RowMeasure::Lava => "rows with lava",
    }
}

fn of_a_wall(wall: &str, measure: WallMeasure) -> String {
    match measure {
        WallMeasure::BreakRate => format!("runs that break {wall}"),
        WallMeasure::BreakRateIfReached => format!("runs at {wall} that break it"),
        WallMeasure::ReachedRate => format!("runs that reach {wall}"),
        WallMeasure::BlockedHits => format!("the hits that {wall} blocks"),
        WallMeasure::Healed => format!("the HP that {wall} heals"),
        WallMeasure::Timeouts => format!("the timeouts at {wall}"),
        WallMeasure::Pieces => format!("the pieces spent at {wall}"),
        WallMeasure::MedianMs => format!("the median time at {wall} before it breaks"),
        WallMeasure::MedianPieces => format!("the median pieces to break {wall}"),
    }
}

fn of_a_skill(skill: &str, measure: SkillMeasure) -> String {
    match measure {
        SkillMeasure::Gain => format!("the gain from {skill}"),
        SkillMeasure::Payback => format!("the payback of {skill} in runs"),
        SkillMeasure::WorthPerMinute => format!("the worth of {skill} a minute"),
        SkillMeasure::PaybackMinutes => format!("the payback of {skill} in minutes"),
    }
}

/// `break Bedrock`, or `buy the whole tree`.
pub fn milestone_deed(design: &Balance, id: &str) -> String {
    let is_bought = ["first_skill", "all_skills"].contains(&id) || design.tree().get(id).is_some();
    format!("{} {}", if is_bought { "buy" } else { "break" }, milestone_name(design, id))
}

fn of_a_milestone(design: &Balance, id: &str, measure: MilestoneMeasure) -> String {
    let deed = milestone_deed(design, id);
    match measure {
        MilestoneMeasure::ReachedRate => format!("careers that {deed}"),
        MilestoneMeasure::ByRun(run) => format!("careers that {deed} by run {run}"),
        MilestoneMeasure::ByMinute(minute) => format!("careers that {deed} by minute {minute}"),
        MilestoneMeasure::Run(50) => format!("the median run to {deed}"),
        MilestoneMeasure::Minutes(50) => format!("the median time to {deed}"),
        MilestoneMeasure::Run(percent) => format!("the run by which {percent}% of careers {deed}"),
        MilestoneMeasure::Minutes(percent) => format!("the time by which {percent}% of careers {deed}"),
    }
}
