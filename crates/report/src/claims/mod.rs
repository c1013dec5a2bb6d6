//! What a result is said to show.
//!
//! A claim cannot be made from words. It is made from a [`Scope`], which gives its sentence the opening, and a
//! [`Statement`], which is some figures and can spell only those.

mod condition;
mod kind;
mod scope;

use bottomwell_results::rows::Verdict;
use serde::Serialize;
use serde_json::{Map, Value as Json, json};

pub use self::kind::ClaimKind;
pub(crate) use self::{
    condition::{Condition, Instance, worst_case},
    scope::Scope,
};
pub(crate) use crate::words::Named;
use crate::{view::Game, words::grouped};

/// The figures of one kind of claim. They are given as they are in JSON.
pub(crate) trait Statement: Serialize {
    const KIND: ClaimKind;

    /// One or more sentences. Unless it is of the whole result, the first goes on from the opening of a scope.
    fn words(&self) -> String;
}

/// How much a claim asks of a designer, from the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Weight {
    /// An exploit, a dead end, a grind or a harmful reward.
    Flaw,
    Fail,
    Unclear,
    /// What a variant changed.
    Effect,
    Concern,
    LesserConcern,
    Note,
    /// What the old design of a comparison has too.
    Old,
    Pass,
}

impl From<Verdict> for Weight {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Fail => Self::Fail,
            Verdict::Unclear => Self::Unclear,
            Verdict::Pass => Self::Pass,
        }
    }
}

/// Something that a result shows.
#[derive(Clone, Serialize)]
pub(crate) struct Claim {
    kind: ClaimKind,
    text: String,
    #[serde(flatten)]
    scope: Scope,
    figures: Json,
    /// The same figures of the old design, and of other variants.
    #[serde(flatten)]
    beside: Map<String, Json>,
    /// The cases that it sums up, from the worst.
    #[serde(rename = "cases", skip_serializing_if = "Vec::is_empty")]
    pub(crate) details: Vec<Self>,
    #[serde(skip)]
    pub(crate) weight: Weight,
    /// A game that shows it.
    #[serde(skip)]
    pub(crate) game: Option<Game>,
    /// The section that bears it out.
    #[serde(skip)]
    pub(crate) anchor: String,
    /// If it is of the checks of one name, and some do not pass: that name.
    #[serde(skip)]
    pub(crate) unmet_check: Option<String>,
}

impl Claim {
    pub(crate) fn new<S: Statement>(weight: impl Into<Weight>, scope: Scope, statement: &S) -> Self {
        let text = match scope.opening() {
            "" => statement.words(),
            opening => format!("{opening}, {}", statement.words()),
        };
        Self {
            kind: S::KIND,
            text,
            scope,
            figures: json!(statement),
            beside: Map::new(),
            details: Vec::new(),
            weight: weight.into(),
            game: None,
            anchor: String::new(),
            unmet_check: None,
        }
    }

    /// One that is about the whole result.
    pub(crate) fn of_the_result(weight: impl Into<Weight>, statement: &impl Statement) -> Self {
        Self::new(weight, Scope::default(), statement)
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn shown_by(self, game: Option<Game>) -> Self {
        Self { game, ..self }
    }

    pub(crate) fn with_details(self, details: Vec<Self>) -> Self {
        Self { details, ..self }
    }

    pub(crate) fn leading_to(self, anchor: &str) -> Self {
        Self { anchor: anchor.into(), ..self }
    }
}

/// The answer to a command's own question.
#[derive(Clone)]
pub(crate) struct Conclusion {
    /// They are read as one paragraph, which is the heading of its details.
    pub(crate) sentences: Vec<Claim>,
    pub(crate) details: Vec<Claim>,
}

impl Conclusion {
    pub(crate) fn of(sentence: Claim) -> Self {
        Self { sentences: vec![sentence], details: Vec::new() }
    }

    pub(crate) fn text(&self) -> String {
        self.sentences.iter().map(Claim::text).collect::<Vec<_>>().join(" ")
    }

    /// It looks like a pass only if all its sentences do.
    pub(crate) fn weight(&self) -> Weight {
        self.sentences.iter().map(|claim| claim.weight).min().unwrap_or(Weight::Note)
    }
}

/// The cases that are in view, and the rest. Of those that pass, one is enough.
pub(crate) fn split_cases(cases: &[Claim]) -> (&[Claim], &[Claim]) {
    let open = cases.iter().take_while(|case| case.weight != Weight::Pass).count();
    cases.split_at(open.clamp(1, 16).min(cases.len()))
}

#[derive(Serialize)]
struct More<'a> {
    count: u64,
    things: &'a str,
    place: &'a str,
}

impl Statement for More<'_> {
    const KIND: ClaimKind = ClaimKind::More;

    fn words(&self) -> String {
        format!("{} more {} are in {}.", grouped(self.count), self.things, self.place)
    }
}

/// The first `max` of some claims about `things`, and then one that says in what `place` the rest are.
pub(crate) fn at_most(mut claims: Vec<Claim>, max: usize, things: &str, place: &str) -> Vec<Claim> {
    if claims.len() > max + 1 {
        let rest = claims.split_off(max);
        claims.push(Claim::of_the_result(rest[0].weight, &More { count: rest.len() as u64, things, place }));
    }
    claims
}
