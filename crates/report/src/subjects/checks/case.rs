//! What one check came to for one variant.

use bottomwell_results::{Metric, Reading, Relation, Unit, decimal, rows::Verdict};
use serde::Serialize;

use crate::{
    claims::{ClaimKind, Statement},
    moves::as_its_name,
    words::{capitalised, known, one_or_many, percent, plain},
};

#[derive(Serialize)]
pub(super) struct Case<'a> {
    pub(super) name: &'a str,
    /// Whether its sentence begins with its name and its verdict, for want of a heading that has them.
    #[serde(skip)]
    pub(super) is_named: bool,
    #[serde(serialize_with = "as_its_name")]
    pub(super) metric: Metric,
    /// What it measures, and against which other variant.
    pub(super) measure: String,
    pub(super) relation: Option<Relation>,
    /// Whether it must hold in every game, so that its value is the worst.
    pub(super) every: bool,
    pub(super) value: f64,
    pub(super) low: f64,
    pub(super) high: f64,
    /// If it is of a wait that has no known value: the share of careers that got there.
    pub(super) reached_rate: Option<f64>,
    pub(super) min: f64,
    pub(super) max: f64,
    pub(super) verdict: Verdict,
    pub(super) note: &'a str,
    /// What it came to in the old design of a comparison, or before tuning.
    pub(super) before: Option<Reading>,
}

/// `fails`, or of several checks `fail`.
pub(super) fn verb(verdict: Verdict, count: usize) -> &'static str {
    let [one, many] = match verdict {
        Verdict::Fail => ["fails", "fail"],
        Verdict::Unclear => ["is unclear", "are unclear"],
        Verdict::Pass => ["passes", "pass"],
    };
    one_or_many(count, one, many)
}

impl Case<'_> {
    pub(super) fn unit(&self) -> Unit {
        if self.relation == Some(Relation::Ratio) { Unit::Amount } else { self.metric.unit() }
    }

    pub(super) fn has_flipped(&self) -> bool {
        self.before.is_some_and(|before| before.verdict != self.verdict)
    }

    /// A value or a bound, with its unit. `number` spells the number.
    fn spell(&self, value: f64, number: fn(f64) -> String) -> String {
        let is_a_difference = self.relation == Some(Relation::Difference);
        let sign = if is_a_difference && value > 0.0 { "+" } else { "" };
        match self.unit() {
            _ if self.relation == Some(Relation::Ratio) => format!("{}×", number(value)),
            Unit::Share if is_a_difference => format!("{sign}{} points", number(100.0 * value)),
            Unit::Share => format!("{}%", number(100.0 * value)),
            Unit::Minute => format!("{sign}{} min", number(value)),
            Unit::Millisecond => format!("{sign}{} s", number(value / 1000.0)),
            Unit::Run | Unit::Amount => format!("{sign}{}", number(value)),
        }
    }

    /// A value, with as many digits as it takes to tell it from the bounds.
    fn value_in_words(&self, value: f64) -> String {
        let short = self.spell(value, plain);
        let is_like_a_bound =
            [self.min, self.max].iter().any(|&it| it != value && self.spell(it, plain) == short);
        if is_like_a_bound { self.spell(value, decimal) } else { short }
    }

    /// `at least 80%`.
    pub(super) fn bounds(&self) -> String {
        match [self.min, self.max].map(|bound| known(bound).map(|bound| self.spell(bound, decimal))) {
            [Some(min), Some(max)] => format!("{min} to {max}"),
            [Some(min), None] => format!("at least {min}"),
            [None, Some(_)] if self.max == 0.0 && self.relation.is_none() && self.metric.is_share() => {
                "0%".into()
            }
            [None, Some(max)] => format!("at most {max}"),
            [None, None] => "anything".into(),
        }
    }

    /// `is 67% (62% to 72%)`, with as much of that as is known.
    fn reading(&self) -> String {
        let reading =
            match [self.value, self.low, self.high].map(|it| known(it).map(|it| self.value_in_words(it))) {
                [Some(value), Some(low), Some(high)] if low != high => {
                    format!("is {value} ({low} to {high})")
                }
                [Some(value), Some(low), None] => format!("is {value} ({low} or more)"),
                [Some(value), ..] => format!("is {value}"),
                [None, Some(low), _] => format!("is {low} or more"),
                [None, _, Some(high)] => format!("is {high} or less"),
                [None, None, None] => "is not known".into(),
            };
        match self.reached_rate {
            Some(share) => format!("{reading}, since {} of careers get there", percent(share)),
            None if self.every && self.value.is_finite() => format!("{reading} at worst"),
            None => reading,
        }
    }
}

impl Statement for Case<'_> {
    const KIND: ClaimKind = ClaimKind::Check;

    fn words(&self) -> String {
        let name = match (self.is_named, self.has_flipped(), self.verdict) {
            (false, ..) => String::new(),
            (_, true, Verdict::Unclear) => format!("“{}” is now unclear: ", self.name),
            (_, true, verdict) => format!("“{}” now {}: ", self.name, verb(verdict, 1)),
            (_, false, verdict) => format!("“{}” {}: ", self.name, verb(verdict, 1)),
        };
        let mut words = format!("{name}{} {}, and must be {}.", self.measure, self.reading(), self.bounds());
        if !self.note.is_empty() {
            words += &format!(" {}.", capitalised(self.note));
        }
        if let Some(Reading { value, verdict }) = self.before {
            let value = value.map_or("not known".into(), |value| self.value_in_words(value));
            words += &format!(" Before, {}: {value}.", verdict.name());
        }
        words
    }
}
