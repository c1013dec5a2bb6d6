//! The sentence for each finding. The terminal, Markdown and the page only lay these out.

use bottomwell_results::{
    decimal, entry_name, key_name, milestone_name,
    rows::{Context, Economy, KeyChange, SkillVerdict, Verdict},
};
use itertools::Itertools;
use serde_json::Value as Json;

use super::fact::{Crossing, Fact, Finding, Untold};
use crate::{
    checks::{check_named, detail_of},
    words::{listed, percent, plain},
};

const MOST_GROUPS: usize = 6;
const MOST_MEMBERS: usize = 4;
const MOST_SKILLS: usize = 8;

impl Finding<'_> {
    /// What it says. In a result of several experiments, it begins with the name of its own.
    pub(crate) fn text(&self) -> String {
        let context = match self.experiment {
            Some(data) if data.is_one_of_several && !data.experiment.kind.is_quick_audit() => {
                format!("{}: ", data.experiment.name)
            }
            _ => String::new(),
        };
        let others = match self.others {
            0 => String::new(),
            1 => " One other variant is like it.".into(),
            count => format!(" {count} other variants are like it."),
        };
        format!("{context}{}{others}", self.sentence())
    }

    fn sentence(&self) -> String {
        let name = self.variant.map_or("", |variant| &variant.name);
        let names = self.variant.map_or(&Json::Null, |variant| variant.names());
        let units = self.experiment.map_or("games", |data| data.units());
        let wall_name = |id: &str| entry_name(names, "walls", id);
        let skill_names =
            |ids: &[&str]| listed(ids.iter().map(|id| entry_name(names, "skills", id)), MOST_SKILLS);
        let during = |runs: &[Economy]| {
            format!("from run {} to run {} in “{name}”", runs[0].run, runs[runs.len() - 1].run)
        };
        let counts_minutes = self.experiment.is_some_and(|data| data.counts_minutes());
        match &self.fact {
            Fact::Audit(fact) => fact.sentence(self.experiment, self.variant),
            Fact::OnlyShard(shard) => {
                format!("This is only shard {shard}. Merge all the shards for verdicts and whole figures.")
            }
            Fact::OpenCheck { check, family } => {
                let verdict = if check.verdict == Verdict::Fail { "fails" } else { "is unclear" };
                let detail = detail_of(&check_named(self.variant, check), check);
                let others =
                    if *family > 1 { format!(" That is the worst of {family}.") } else { String::new() };
                format!("The check “{}” {verdict}: {detail}.{others}", check.check)
            }
            Fact::ChecksPass { count, has_new_values } => {
                let with = if *has_new_values { ", with the new values" } else { "" };
                format!("Every check passes ({count} of them){with}.")
            }
            Fact::NewValues { changes, names, is_comparison } => {
                let in_words = |it: &KeyChange| {
                    format!("{} from {}", key_name(names, &it.key), it.values().join(" to "))
                };
                let what = if *is_comparison {
                    "The designs differ in"
                } else {
                    "All here is played with new values:"
                };
                format!("{what} {}.", listed(changes.iter().map(in_words), 3))
            }
            Fact::LostToCap(warning) => {
                format!("An effect is lost to a cap. {}.", warning.lines().next().unwrap_or_default())
            }
            Fact::More(more, Untold::Checks(open)) => {
                format!("{more} more checks do not pass: {open} in all.")
            }
            Fact::More(more, Untold::Caps) => format!("{more} more effects are lost to caps."),
            Fact::More(more, Untold::Nudged) => format!("{more} more variants are in sensitivity.csv."),
            Fact::More(more, Untold::Disagreements) => {
                format!("Members disagree about {more} more variants.")
            }
            Fact::More(more, Untold::Skills) => {
                format!("The skills of {more} more variants are judged only in skills.csv.")
            }
            Fact::Halfway { wall, key, crossings } => {
                halfway(&wall_name(wall), &key_name(names, key), crossings)
            }
            Fact::Changed { baseline, shifts } => {
                let sides = [baseline.figures, self.variant.unwrap_or(baseline).figures];
                let moved = listed(shifts.iter().map(|shift| shift.clause(names, sides)), 3);
                let moved = if shifts.is_empty() { "nothing by more than noise" } else { &moved };
                format!("Against “{}”, “{name}” changes {moved}.", baseline.name)
            }
            Fact::TooFewToTell { baseline, shift } => format!(
                "There are too few {units} to tell whether “{name}” differs from “{}”{}.",
                baseline.name,
                shift.doubt(&shift.metric.label(names))
            ),
            Fact::HowManyChanged { changed, unsettled, compared, told } => {
                let which = if changed > told { "; those above differ most" } else { "" };
                let doubt = match unsettled {
                    0 => String::new(),
                    count => format!(" For {count} of the rest there are too few {units} to tell."),
                };
                format!(
                    "{changed} of {compared} variants differ from their baseline by more than noise{which}.{doubt}"
                )
            }
            Fact::StrongestKeys { metric, keys, is_unsettled } => {
                let metric = self.variant.map(|variant| variant.label_of_named(metric)).unwrap_or_default();
                match listed(keys.iter().map(|key| key_name(names, key)), 3).as_str() {
                    "" if *is_unsettled => {
                        format!("There are too few {units} to tell what moves {metric} for “{name}”.")
                    }
                    "" => format!("No nudge moves {metric} by more than noise for “{name}”."),
                    keys => format!("The numbers that move {metric} most for “{name}” are {keys}."),
                }
            }
            Fact::Unfinished { goal, rate, length } => {
                let goal = milestone_name(names, goal);
                match *rate {
                    0.0 => format!("No career of “{name}” gets to {goal} within {length}."),
                    rate => format!(
                        "Only {} of careers of “{name}” get to {goal} within {length}.",
                        percent(rate)
                    ),
                }
            }
            Fact::FlatIncome { runs, pay } => {
                let pay = pay.map(plain).iter().dedup().join(" to ");
                format!(
                    "Income is flat {}: {pay} a {}.",
                    during(runs),
                    if counts_minutes { "minute" } else { "run" }
                )
            }
            Fact::NothingToBuy(runs) => format!(
                "There is nothing to buy {}: at least 90% of careers own the whole tree.",
                during(runs)
            ),
            Fact::BuyingStops { runs, ranks, some_are_done, needs_walls, follows_list } => {
                let when = during(runs);
                let owned = plain(runs[runs.len() - 1].skills_owned.value);
                let who = if *some_are_done { "those who lack any " } else { "" };
                let wall = if *needs_walls { ", or have yet to break the wall that it needs" } else { "" };
                let list = if *follows_list { ", or have bought all on their list" } else { "" };
                format!(
                    "Buying stops {when}: under 10% of careers buy after any of those runs. By the last they own \
                     {owned} of {ranks} skills, and {who}cannot afford the next{wall}{list}."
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
                format!("The median career of “{name}” {}.", listed(done, 3))
            }
            Fact::TopOuts(rate) => {
                format!("Most runs of “{name}” end by topping out: {}.", rate.spelt(percent))
            }
            Fact::Stall { wall, rate, is_of_careers } => {
                let player = self.variant.map(|variant| variant.player()).unwrap_or_default();
                let place = if name == player { String::new() } else { format!(" in “{name}”") };
                let is_crowd = self.variant.is_some_and(|variant| !variant.members.is_empty());
                let who = if is_crowd { format!("“{player}”") } else { format!("the {player} player") };
                let whose = if *is_of_careers {
                    "of careers ever break it"
                } else {
                    "of the runs that reach it break it"
                };
                format!("{} stalls {who}{place}: {} {whose}.", wall_name(wall), rate.spelt(percent))
            }
            Fact::MeanRun { money, depth, ore, coins } => {
                let [depth, ore, coins] = [*depth, *ore, *coins].map(plain);
                let money = money.spelt(plain);
                format!(
                    "A run of “{name}” pays {money} and reaches depth {depth}, mining {ore} ore and {coins} coins a minute."
                )
            }
            Fact::Disagreement { baseline, shifts, more } => {
                let [rises, falls] = [true, false].map(|is_rise| {
                    let that_way = shifts.iter().filter(|(_, shift)| shift.is_rise() == is_rise);
                    listed(
                        that_way.map(|(member, shift)| format!("{} ({})", member.name, shift.size())),
                        MOST_MEMBERS,
                    )
                });
                let metric = shifts[0].1.metric.label(names);
                let more = listed(more.iter().map(|metric| metric.label(names)), 3);
                let also = if more.is_empty() { more } else { format!(" They also disagree on {more}.") };
                let baseline = &baseline.name;
                format!(
                    "Members disagree about “{name}”: against “{baseline}”, {metric} rises for {rises} but falls for {falls}.{also}"
                )
            }
            Fact::NeverPast { wall, members } => {
                let who = members.iter().map(|(member, row)| {
                    format!(
                        "{} (reached in {} of {} runs)",
                        member.name,
                        plain(row.reached as f64),
                        plain(row.n as f64)
                    )
                });
                let get = if members.len() == 1 { "gets" } else { "get" };
                format!("In “{name}”, {} never {get} past {}.", listed(who, MOST_MEMBERS), wall_name(wall))
            }
            Fact::MemberSpan(ends) => {
                let [least, most] =
                    ends.map(|(member, money)| format!("{} for {}", plain(money), member.name));
                format!(
                    "Within “{name}”, a run pays from {least} to {most}. The members are models, and no interval allows for that."
                )
            }
            Fact::OutOfLine { skills, verdict, context, limits } => {
                let place =
                    if *context == Context::Career { "where careers buy them" } else { "if bought first" };
                let skills = skill_names(skills);
                let income = self.variant.map_or("", |variant| variant.skill_metric().1);
                match verdict {
                    SkillVerdict::Trap => format!("Traps for “{name}”, lowering {income} {place}: {skills}."),
                    SkillVerdict::Dead => {
                        let size = plain(100.0 * limits.dead_below);
                        format!("Dead for “{name}”, adding under {size}% to {income} {place}: {skills}.")
                    }
                    SkillVerdict::Runaway | SkillVerdict::Sound => {
                        let runs = limits.runaway_below;
                        format!(
                            "Runaway for “{name}”, paying back in under the time of {runs} runs {place}: {skills}."
                        )
                    }
                }
            }
            Fact::Unbought(skills) => format!(
                "No career of “{name}” bought {}, so there is no verdict on them.",
                skill_names(skills)
            ),
            Fact::EatenByCap { skills, cap } => {
                format!("{cap} eats some or all of the effect of {} for “{name}”.", skill_names(skills))
            }
        }
    }
}

fn halfway(wall: &str, key: &str, crossings: &[(String, Crossing)]) -> String {
    let (places, shares): (Vec<_>, Vec<_>) = crossings
        .iter()
        .map(|(group, crossing)| match crossing {
            Crossing::Between(left, right) => {
                Ok(format!("between {} and {} for {group}", decimal(*left), decimal(*right)))
            }
            Crossing::Near(at) => {
                Ok(format!("near {} (or past the values played) for {group}", decimal(*at)))
            }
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
            "At every value played, the share that breaks {wall} is {}.",
            listed(shares, MOST_GROUPS)
        ));
    }
    sentences.join(" ")
}
