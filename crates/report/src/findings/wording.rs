//! The sentence for each finding. The terminal, Markdown and the page only lay these out.

use bottomwell_results::{
    KeyName, decimal, entry_name, key_name,
    rows::{Context, Economy, SkillVerdict, Verdict},
};
use itertools::Itertools;
use serde_json::Value as Json;

use super::fact::{Crossing, Fact, Finding, InOldDesign, Untold};
use crate::{
    data::{ExperimentView, VariantView},
    words::{capitalised, counted, listed, percent, plain},
};

const MOST_GROUPS: usize = 6;
const MOST_MEMBERS: usize = 4;
const MOST_OTHERS: usize = 3;
const MOST_SKILLS: usize = 8;

impl Fact<'_> {
    /// ` (60%)`: what tells it from the same finding in another variant. It may be empty.
    fn figure(&self) -> String {
        let figure = match self {
            Self::Audit(fact) => fact.figure(),
            Self::Unfinished { rate, .. } | Self::Stall { rate, .. } | Self::TopOuts(rate) => percent(*rate),
            Self::PayFalls { peak, trough, .. } => {
                format!("{} to {}", plain(peak.money.value), plain(trough.money.value))
            }
            Self::FlatIncome { runs, .. } | Self::NothingToBuy(runs) | Self::BuyingStops { runs, .. } => {
                during(runs)
            }
            Self::NeverPast { members, .. } => {
                format!("for {}", listed(members.iter().map(|(member, _)| &member.name), MOST_MEMBERS))
            }
            _ => String::new(),
        };
        if figure.is_empty() { figure } else { format!(" ({figure})") }
    }
}

fn during(runs: &[Economy]) -> String {
    format!("from run {} to run {}", runs[0].run, runs[runs.len() - 1].run)
}

impl Finding<'_> {
    /// What it says. If that might be of more than one experiment, it begins with the name of its own.
    pub(crate) fn text(&self) -> String {
        let mut text = self.sentence();
        let Some(data) = self.experiment else { return text };
        let [old, _] = data.sides();
        match &self.in_old_design {
            InOldDesign::NotAsked => {}
            InOldDesign::Absent => text += &format!(" This was not found in the {old} design."),
            InOldDesign::Present(fact) => {
                text += &format!(" The {old} design has this too{}.", fact.figure())
            }
        }
        let named = |other: &Self| {
            let both = [self.variant?.stored, other.variant?.stored];
            let name = data.naming.name(both[1], |axis| data.naming.differ(axis, both));
            Some(format!("“{name}”{}", other.fact.figure()))
        };
        if !self.others.is_empty() {
            text +=
                &format!(" It also holds for {}.", listed(self.others.iter().filter_map(named), MOST_OTHERS));
        }
        if data.has_a_twin { format!("{}: {text}", data.experiment.name) } else { text }
    }

    fn sentence(&self) -> String {
        let name = self.variant.map_or("", |variant| &variant.name);
        let setting = self.variant.map_or("", |variant| &variant.setting);
        let who = self.variant.map(VariantView::who).unwrap_or_default();
        let whom = self.variant.map(VariantView::whom).unwrap_or_default();
        let names = self.variant.map_or(&Json::Null, |variant| variant.names());
        let units = self.experiment.map_or("games", ExperimentView::units);
        let wall_name = |id: &str| entry_name(names, "walls", id);
        let skill_names =
            |ids: &[&str]| listed(ids.iter().map(|id| entry_name(names, "skills", id)), MOST_SKILLS);
        let step_from = |baseline| {
            self.experiment
                .zip(self.variant)
                .map(|(data, variant)| data.step_in_words(baseline, variant))
                .unwrap_or_default()
        };
        let counts_minutes = self.experiment.is_some_and(ExperimentView::counts_minutes);
        let in_careers = self.experiment.is_some_and(ExperimentView::is_campaign);
        match &self.fact {
            Fact::Audit(fact) => fact.sentence(self.experiment, self.variant),
            Fact::OpenChecks(group) => {
                let verdict = if group.verdict() == Verdict::Fail { "fails" } else { "is unclear" };
                let others = match group.open() {
                    1 => String::new(),
                    open => format!(" That is the worst of {open} cases that do not pass."),
                };
                format!("The check “{}” {verdict}: {}.{others}", group.name(), group.worst().sentence())
            }
            Fact::NewValues(changes) => format!("All here is played with new values: {changes}."),
            Fact::LostToCap(warning) => {
                format!("An effect is lost to a cap. {}.", warning.lines().next().unwrap_or_default())
            }
            Fact::More(more, Untold::Caps) => format!("{more} more effects are lost to caps."),
            Fact::More(more, Untold::Nudged) => format!("{more} more variants are in sensitivity.csv."),
            Fact::More(more, Untold::Disagreements) => {
                format!("Members disagree about {more} more variants.")
            }
            Fact::More(more, Untold::Skills) => {
                format!("The skills of {} are judged only in skills.csv.", counted(*more, "more variant"))
            }
            Fact::Halfway { wall, key, crossings } => halfway(&wall_name(wall), names, key, crossings),
            Fact::Changed { baseline, shifts } => {
                let sides = [baseline.figures, self.variant.unwrap_or(baseline).figures];
                let moved = shifts.iter().take(2).map(|shift| shift.clause(names, sides)).join(", and ");
                let moved = if shifts.is_empty() { "moves nothing by more than noise" } else { &moved };
                format!("{} {moved}.", step_from(baseline))
            }
            Fact::TooFewToTell { baseline, shift } => format!(
                "There are too few {units} to tell whether “{name}” differs from “{}”{}.",
                baseline.name,
                shift.doubt(&shift.metric.subject(names))
            ),
            Fact::HowManyChanged { changed, unsettled, compared } => {
                let doubt = match unsettled {
                    0 => String::new(),
                    count => format!(" For {count} of the rest there are too few {units} to tell."),
                };
                let differ = if *changed == 1 { "differs" } else { "differ" };
                format!(
                    "{changed} of {compared} variants {differ} from the baseline by more than noise.{doubt}"
                )
            }
            Fact::StrongestKeys { metric, keys, is_unsettled } => {
                let metric = self.variant.map(|variant| variant.label_of_named(metric)).unwrap_or_default();
                match listed(keys.iter().map(|key| key_name(names, key)), 3).as_str() {
                    "" if *is_unsettled => {
                        format!("There are too few {units} to tell what moves {metric} for {whom}.")
                    }
                    "" => format!("No nudge moves {metric} by more than noise for {whom}."),
                    keys => format!("For {whom}, {metric} is moved most by {keys}."),
                }
            }
            Fact::Unfinished { goal, rate, length } => {
                let deed = if *goal == "all_walls" { "break the last wall" } else { "buy the whole tree" };
                let share = if *rate == 0.0 { "None".into() } else { format!("Only {}", percent(*rate)) };
                format!("{share} of {who}’s careers {deed} within {length}{setting}.")
            }
            Fact::PayFalls { peak, trough, back, is_from_walls } => {
                let why = if *is_from_walls { ", mostly as walls pay less" } else { "" };
                let last = self.variant.map_or(0, |variant| variant.figures.common_runs().len() as u64);
                let back = match back {
                    Some(run) => format!(" It does not come near that again until run {run}."),
                    None if trough.run < last => format!(" It does not come near that again by run {last}."),
                    None => String::new(),
                };
                let [most, least] =
                    [peak, trough].map(|run| format!("{} in run {}", plain(run.money.value), run.run));
                format!("For {whom}, a run’s pay falls from {most} to {least}{why}.{back}")
            }
            Fact::FlatIncome { runs, pay } => {
                let level = match pay.map(plain) {
                    [least, most] if least == most => format!("at {least}"),
                    [least, most] => format!("between {least} and {most}"),
                };
                let each = if counts_minutes { "minute" } else { "run" };
                format!("For {whom}, income hardly moves {}: it stays {level} a {each}.", during(runs))
            }
            Fact::NothingToBuy(runs) => format!(
                "For {whom}, there is nothing to buy {}: at least 90% of careers own the whole tree.",
                during(runs)
            ),
            Fact::BuyingStops { runs, ranks, some_are_done, needs_walls, follows_list } => {
                let owned = plain(runs[runs.len() - 1].skills_owned.value);
                let those = if *some_are_done { "those that lack any" } else { "they" };
                let wall = if *needs_walls { ", or have yet to break the wall that it needs" } else { "" };
                let list = if *follows_list { ", or have bought all on their list" } else { "" };
                format!(
                    "{} all but stops buying {}{setting}. By then its careers own {owned} of {ranks} skills on \
                     average, and {those} cannot afford the next{wall}{list}.",
                    capitalised(&who),
                    during(runs)
                )
            }
            Fact::MedianCareer(medians) => {
                let when = |median: f64| match plain(median) {
                    minutes if counts_minutes => format!("after {minutes} min"),
                    run => format!("by run {run}"),
                };
                let deeds = ["buys a first skill", "breaks the last wall", "owns the tree"];
                let done = deeds
                    .iter()
                    .zip(medians)
                    .filter_map(|(deed, median)| Some(format!("{deed} {}", when((*median)?))));
                format!("For {whom}, the median career {}.", listed(done, 3))
            }
            Fact::TopOuts(rate) => {
                let runs = if in_careers { "the runs of its careers" } else { "its runs" };
                format!("{} tops out in {} of {runs}{setting}.", capitalised(&who), percent(*rate))
            }
            Fact::Stall { wall, rate, is_of_careers } => {
                let share = if *rate == 0.0 { "none".into() } else { format!("only {}", percent(*rate)) };
                let whose = if *is_of_careers {
                    "its careers ever break it"
                } else {
                    "the runs that reach it break it"
                };
                format!("{} stalls {whom}: {share} of {whose}.", wall_name(wall))
            }
            Fact::MeanRun { money, depth, ore, coins } => {
                let [money, depth, ore, coins] = [*money, *depth, *ore, *coins].map(plain);
                format!(
                    "For {whom}, an average run pays {money} and digs {depth} rows, mining {ore} ore and {coins} coins a minute."
                )
            }
            Fact::Disagreement { baseline, shifts } => {
                let [rises, falls] = [true, false].map(|is_rise| {
                    let that_way = shifts.iter().filter(|(_, shift)| shift.is_rise() == is_rise);
                    listed(
                        that_way.map(|(member, shift)| format!("{} ({})", member.name, shift.size())),
                        MOST_MEMBERS,
                    )
                });
                let metric = shifts[0].1.metric.subject(names);
                format!(
                    "Members disagree. {} raises {metric} for {rises}, but lowers it for {falls}.",
                    step_from(baseline)
                )
            }
            Fact::NeverPast { wall, members } => {
                let named = listed(members.iter().map(|(member, _)| &member.name), MOST_MEMBERS);
                let (never, their) = if members.len() == 1 {
                    ("player never breaks", "its")
                } else {
                    ("players never break", "their")
                };
                let runs = plain(members.iter().map(|(_, row)| row.n as f64).sum());
                let reached = match members.iter().map(|(_, row)| row.reached).sum() {
                    0 => format!("none of {their} {runs} runs even reaches it"),
                    1 => format!("only one of {their} {runs} runs reaches it"),
                    count => format!("{} of {their} {runs} runs reach it", plain(count as f64)),
                };
                format!("The {named} {never} {}{setting}: {reached}.", wall_name(wall))
            }
            Fact::MemberSpan(ends) => {
                let [least, most] =
                    ends.map(|(member, money)| format!("{} for the {} player", plain(money), member.name));
                let over = if in_careers { "Over a career" } else { "On average" };
                format!(
                    "{over}, a run{setting} pays from {least} to {most}. These are models, and no interval allows for that."
                )
            }
            Fact::OutOfLine { skills, verdict, context, limits } => {
                let is_one = skills.len() == 1;
                let s = if is_one { "s" } else { "" };
                let place = match (context, is_one) {
                    (Context::Career, true) => "where careers buy it",
                    (Context::Career, false) => "where careers buy them",
                    _ => "if bought first",
                };
                let income = self.variant.map_or("", |variant| variant.skill_metric().1);
                let (kind, deed) = match verdict {
                    SkillVerdict::Trap => {
                        (if is_one { "a trap" } else { "traps" }, format!("lower{s} {income}"))
                    }
                    SkillVerdict::Dead => {
                        ("dead", format!("add{s} under {}% to {income}", plain(100.0 * limits.dead_below)))
                    }
                    SkillVerdict::Runaway | SkillVerdict::Sound => (
                        if is_one { "a runaway" } else { "runaways" },
                        format!("pay{s} back in under the time of {} runs", limits.runaway_below),
                    ),
                };
                let [are, they] = if is_one { ["is", "it"] } else { ["are", "they"] };
                format!("{} {are} {kind} for {whom}: {they} {deed} {place}.", skill_names(skills))
            }
            Fact::Unbought(skills) => {
                let them = if skills.len() == 1 { "it" } else { "them" };
                format!(
                    "{} never buys {}{setting}, so there is no verdict on {them}.",
                    capitalised(&who),
                    skill_names(skills)
                )
            }
            Fact::EatenByCap { skills, cap } => {
                let caps = listed(
                    cap.split([' ', ',', '+']).filter(|key| !key.is_empty()).map(|key| key_name(names, key)),
                    3,
                );
                format!(
                    "For {whom}, some or all of the effect of {} is lost to the {caps}.",
                    skill_names(skills)
                )
            }
        }
    }
}

fn halfway(wall: &str, names: &Json, key: &str, crossings: &[(String, Crossing)]) -> String {
    let with_unit = |value: f64| KeyName::of(names, key).value(&decimal(value));
    let key = key_name(names, key);
    let (places, shares): (Vec<_>, Vec<_>) = crossings
        .iter()
        .map(|(group, crossing)| match crossing {
            Crossing::Between(left, right) => {
                Ok(format!("between {} and {} for {group}", decimal(*left), with_unit(*right)))
            }
            Crossing::Near(at) => Ok(format!("about {} for {group}", with_unit(*at))),
            Crossing::Never(share) => Err(format!(
                "at {} {} for {group}",
                if *share < 0.5 { "most" } else { "least" },
                percent(*share)
            )),
        })
        .partition_result();
    let mut sentences = Vec::new();
    if !places.is_empty() {
        sentences
            .push(format!("Half of all runs break {wall} when {key} is {}.", listed(places, MOST_GROUPS)));
    }
    if !shares.is_empty() {
        sentences.push(format!(
            "At every value played, the share of runs that break {wall} is {}.",
            listed(shares, MOST_GROUPS)
        ));
    }
    sentences.join(" ")
}
