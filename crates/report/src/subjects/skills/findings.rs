//! The skills that are out of line, and the best and the worst buy.

use std::collections::HashMap;

use bottomwell_results::rows::{Context, SkillLimits, SkillValue, SkillVerdict};
use itertools::Itertools;
use serde::Serialize;

use super::{best_first, is_priced};
use crate::{
    claims::{Claim, ClaimKind, Named, Scope, Statement, Weight},
    view::{ExperimentView, VariantView},
    words::{listed, one_or_many, plain},
};

const MAX_NAMES: usize = 8;
const MAX_DOUBTS: usize = 3;

/// Skills that are bought first are valued in games of their own.
fn scope<'a>(experiment: &ExperimentView<'a>, variant: &VariantView<'a>) -> Scope {
    if variant.judged_context() == Context::Career {
        Scope::of(experiment, variant)
    } else {
        Scope::of_search(experiment, variant)
    }
}

fn surely_pays(row: &SkillValue, limits: SkillLimits) -> bool {
    let is_alive =
        matches!(row.verdict, SkillVerdict::Sound | SkillVerdict::Runaway) && !row.may_be_dead(limits);
    is_alive && row.return_on_cost().is_some()
}

/// For each dead skill that has one: the best buy that surely pays and cannot be had without it.
pub(in crate::subjects) fn tolls<'a>(variant: &VariantView<'a>) -> HashMap<&'a str, &'a str> {
    let values = best_first(variant.judged_values());
    let dead = values.iter().filter(|row| row.verdict == SkillVerdict::Dead).collect_vec();
    if dead.is_empty() {
        return HashMap::new();
    }
    let mut tolls = HashMap::new();
    for goal in values.iter().filter(|row| surely_pays(row, variant.skill_limits())) {
        let needs = variant.design.tree().with_prerequisites([goal.skill.as_str()]);
        for toll in dead.iter().filter(|row| needs.iter().any(|it| it.id == row.skill)) {
            tolls.entry(toll.skill.as_str()).or_insert(goal.skill.as_str());
        }
    }
    tolls
}

/// Some skills that have one verdict.
#[derive(Serialize)]
struct Judged {
    verdict: SkillVerdict,
    skills: Vec<Named>,
    context: Context,
    /// What they are judged on.
    income: String,
    #[serde(flatten)]
    limits: SkillLimits,
}

impl Judged {
    /// `it adds under 1% to income a minute`.
    fn reason(&self) -> String {
        let (income, SkillLimits { dead_below, runaway_below }) = (&self.income, self.limits);
        let (verb, what) = match self.verdict {
            SkillVerdict::Trap => ("lower", income.clone()),
            SkillVerdict::Dead if dead_below == 0.0 => ("add", format!("nothing to {income}")),
            SkillVerdict::Dead => ("add", format!("under {}% to {income}", plain(100.0 * dead_below))),
            _ => ("pay", format!("back in under the time of {} runs", plain(runaway_below))),
        };
        let place = if self.context == Context::Career { "" } else { " if bought first" };
        format!("{} {verb}s {what}{place}", one_or_many(self.skills.len(), "it", "each"))
    }
}

impl Statement for Judged {
    const KIND: ClaimKind = ClaimKind::SkillVerdict;

    fn words(&self) -> String {
        let [one, many] = match self.verdict {
            SkillVerdict::Trap => ["is a trap", "are traps"],
            SkillVerdict::Dead => ["is dead", "are dead"],
            _ => ["is a runaway", "are runaways"],
        };
        format!(
            "{} {}: {}.",
            listed(&self.skills, MAX_NAMES),
            one_or_many(self.skills.len(), one, many),
            self.reason()
        )
    }
}

#[derive(Serialize)]
struct Toll {
    #[serde(flatten)]
    dead: Judged,
    on_the_way_to: Named,
}

impl Statement for Toll {
    const KIND: ClaimKind = ClaimKind::Toll;

    fn words(&self) -> String {
        let Self { dead, on_the_way_to } = self;
        let tolls = one_or_many(dead.skills.len(), "is a toll", "are tolls");
        format!(
            "{} {tolls} on the way to {on_the_way_to}: {}.",
            listed(&dead.skills, MAX_NAMES),
            dead.reason()
        )
    }
}

#[derive(Serialize)]
struct Unbought {
    skills: Vec<Named>,
}

impl Statement for Unbought {
    const KIND: ClaimKind = ClaimKind::Unbought;

    fn words(&self) -> String {
        let them = one_or_many(self.skills.len(), "it", "them");
        format!("no career buys {}, so there is no verdict on {them}.", listed(&self.skills, MAX_NAMES))
    }
}

#[derive(Serialize)]
struct Capped {
    skills: Vec<Named>,
    caps: Vec<Named>,
}

impl Statement for Capped {
    const KIND: ClaimKind = ClaimKind::CappedSkills;

    fn words(&self) -> String {
        format!(
            "some or all of the effect of {} is lost to the {}.",
            listed(&self.skills, MAX_NAMES),
            listed(&self.caps, 3)
        )
    }
}

/// The skills that are traps, are dead, run away, are not bought, or are eaten by a cap. Of a comparison, only those
/// are told that surely were otherwise in the old design.
pub(super) fn all<'a>(experiment: &ExperimentView<'a>, variant: &VariantView<'a>) -> Vec<Claim> {
    let old = experiment.old_side_of(variant).map(VariantView::judged_values).unwrap_or_default();
    let is_as_before = |row: &SkillValue, old: &SkillValue| {
        let was_so = old.verdict == row.verdict
            || row.verdict == SkillVerdict::Dead && old.may_be_dead(variant.skill_limits());
        was_so
            && old.skill == row.skill
            && old.capped_by == row.capped_by
            && (old.purchases == Some(0)) == (row.purchases == Some(0))
    };
    let mut rows = variant.judged_values();
    rows.retain(|row| !old.iter().any(|old| is_as_before(row, old)));
    let those = |is_it: &dyn Fn(&SkillValue) -> bool| {
        let skills = rows.iter().filter(|row| is_it(row)).map(|row| variant.skill(&row.skill)).collect_vec();
        (!skills.is_empty()).then_some(skills)
    };
    let tolls = tolls(variant);
    let toll_to = |row: &SkillValue| tolls.get(row.skill.as_str()).copied();
    let judged = |verdict, toll: Option<&str>| {
        let skills = those(&|row| row.verdict == verdict && toll_to(row) == toll && !is_priced(experiment))?;
        let (context, income, limits) =
            (variant.judged_context(), variant.skill_metric_name(), variant.skill_limits());
        Some(Judged { verdict, skills, context, income, limits })
    };
    let scope = || scope(experiment, variant);

    let verdicts = [SkillVerdict::Trap, SkillVerdict::Dead, SkillVerdict::Runaway].into_iter();
    let mut claims = verdicts
        .filter_map(|it| judged(it, None))
        .map(|it| Claim::new(Weight::Concern, scope(), &it))
        .collect_vec();
    for goal in rows.iter().filter_map(|row| toll_to(row)).unique() {
        let toll = judged(SkillVerdict::Dead, Some(goal))
            .map(|dead| Toll { dead, on_the_way_to: variant.skill(goal) });
        claims.extend(toll.map(|toll| Claim::new(Weight::Concern, scope(), &toll)));
    }
    let unbought = those(&|row| row.purchases == Some(0) && !variant.stored.start.owns(&row.skill));
    claims.extend(unbought.map(|skills| Claim::new(Weight::LesserConcern, scope(), &Unbought { skills })));

    let all = &variant.figures.skills;
    for cap in all.iter().map(|row| &row.capped_by).filter(|cap| !cap.is_empty()).unique() {
        let keys = cap.split([' ', ',', '+']).filter(|key| !key.is_empty());
        let caps = keys.map(|key| experiment.naming.named_key(key)).collect();
        let skills = those(&|row| all.iter().any(|it| it.skill == row.skill && it.capped_by == *cap));
        claims.extend(skills.map(|skills| {
            Claim::new(Weight::Concern, Scope::of_search(experiment, variant), &Capped { skills, caps })
        }));
    }
    claims
}

#[derive(Serialize)]
struct Buy {
    skill: Named,
    cost: u64,
    verdict: SkillVerdict,
    payback: f64,
    /// `min`, or `runs`.
    unit: &'static str,
}

impl Buy {
    fn words(&self) -> String {
        let worth = match self.verdict {
            SkillVerdict::Trap => "lowers income".into(),
            SkillVerdict::Dead => "adds next to nothing".into(),
            _ => format!("pays back in {} {}", plain(self.payback), self.unit),
        };
        format!("{}, which costs {} and {worth}", self.skill, plain(self.cost as f64))
    }
}

#[derive(Serialize)]
struct Buys {
    /// Of those that surely pay, the quickest to pay back.
    best: Option<Buy>,
    /// Of those that are surely traps, or else surely dead, the one that gives least for its cost.
    worst: Option<Buy>,
    may_be_dead: Vec<Named>,
}

impl Statement for Buys {
    const KIND: ClaimKind = ClaimKind::Buys;

    fn words(&self) -> String {
        let among = if self.may_be_dead.is_empty() { "" } else { "of the skills whose worth is sure, " };
        let mut words = match &self.best {
            Some(best) => format!("{among}the best buy is {}.", best.words()),
            None => "no skill surely pays.".into(),
        };
        if let Some(worst) = &self.worst {
            words += &format!(" The worst is {}.", worst.words());
        }
        if !self.may_be_dead.is_empty() {
            words += &format!(
                " Too few were played to rule out that {} {} dead.",
                listed(&self.may_be_dead, MAX_DOUBTS),
                one_or_many(self.may_be_dead.len(), "is", "are")
            );
        }
        words
    }
}

/// None if no skill that costs anything was valued.
pub(super) fn buys<'a>(experiment: &ExperimentView<'a>, variant: &VariantView<'a>) -> Option<Claim> {
    let (mut ranked, limits) = (best_first(variant.judged_values()), variant.skill_limits());
    ranked.retain(|row| row.return_on_cost().is_some());
    let buy = |row: &&SkillValue| {
        let (payback, unit) = row.payback();
        Buy { skill: variant.skill(&row.skill), cost: row.cost, verdict: row.verdict, payback, unit }
    };
    let worst = |verdict| ranked.iter().rfind(|row| row.verdict == verdict);
    let buys = Buys {
        best: ranked.iter().find(|row| surely_pays(row, limits)).map(buy),
        worst: worst(SkillVerdict::Trap).or_else(|| worst(SkillVerdict::Dead)).map(buy),
        may_be_dead: ranked
            .iter()
            .rev()
            .filter(|row| row.may_be_dead(limits))
            .map(|row| variant.skill(&row.skill))
            .collect(),
    };
    (!ranked.is_empty()).then(|| Claim::new(Weight::Note, scope(experiment, variant), &buys))
}
