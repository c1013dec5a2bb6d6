//! What a finding is made of.

use bottomwell_results::{
    Length, Metric, Shard,
    rows::{Checked, Context, Economy, KeyChange, Pick, SkillLimits, SkillVerdict, WallSummary},
};
use serde_json::Value as Json;

use super::audit::AuditFact;
use crate::{
    data::{ExperimentView, Member, VariantView},
    shift::Shift,
    words::Measured,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Weight {
    /// An exploit or a dead end.
    Flaw,
    Failure,
    Change,
    Concern,
    Note,
}

/// Something that a result shows.
pub(crate) struct Finding<'a> {
    pub(crate) fact: Fact<'a>,
    /// The experiment in whose part of the page it is shown, if it is not shown for the whole result.
    pub(crate) experiment: Option<&'a ExperimentView<'a>>,
    /// The variant whose figures it gives.
    pub(crate) variant: Option<&'a VariantView<'a>>,
    /// How many other variants are like that one.
    pub(crate) others: usize,
    /// A game of that variant which shows it.
    pub(crate) game: Option<&'a Pick>,
}

impl<'a> Finding<'a> {
    /// One that is about no single variant.
    pub(super) fn general(fact: Fact<'a>) -> Self {
        Self { fact, experiment: None, variant: None, others: 0, game: None }
    }

    pub(crate) fn is_of_an_audit(&self) -> bool {
        matches!(self.fact, Fact::Audit(_))
    }

    /// The command that shows a game of it, if there is one.
    pub(crate) fn command(&self) -> Option<String> {
        match self.fact {
            Fact::Audit(AuditFact::Exploit { row, .. }) => self.variant?.exploit_command(row),
            _ => Some(self.variant?.watch_command(self.game?)),
        }
    }

    pub(super) fn about(variant: &'a VariantView<'a>, fact: Fact<'a>, game: Option<&'a Pick>) -> Self {
        Self { variant: Some(variant), game, ..Self::general(fact) }
    }
}

/// Where a share crosses a half, along a key.
pub(crate) enum Crossing {
    /// Between these values that were played, at each of which it is surely on another side of a half.
    Between(f64, f64),
    /// Near this value, but no value played is surely on one of the sides.
    Near(f64),
    /// Nowhere, and this is the share that is nearest.
    Never(f64),
}

/// What there were too many of to tell one by one.
pub(crate) enum Untold {
    /// Checks that do not pass, of this many in all.
    Checks(usize),
    Caps,
    Nudged,
    Disagreements,
    Skills,
}

/// What was found, with its figures.
pub(crate) enum Fact<'a> {
    OnlyShard(Shard),
    Audit(AuditFact<'a>),
    /// The worst of a `family` of checks that do not pass.
    OpenCheck {
        check: &'a Checked,
        family: usize,
    },
    ChecksPass {
        count: usize,
        has_new_values: bool,
    },
    NewValues {
        changes: &'a [KeyChange],
        names: &'a Json,
        is_comparison: bool,
    },
    /// The text of a warning.
    LostToCap(String),
    More(usize, Untold),
    /// For each group of variants, where half of its runs break a wall.
    Halfway {
        wall: String,
        key: &'a str,
        crossings: Vec<(String, Crossing)>,
    },
    Changed {
        baseline: &'a VariantView<'a>,
        shifts: Vec<Shift>,
    },
    /// Nothing was seen to change, but this may have, and by much.
    TooFewToTell {
        baseline: &'a VariantView<'a>,
        shift: Shift,
    },
    HowManyChanged {
        changed: usize,
        unsettled: usize,
        compared: usize,
        told: usize,
    },
    StrongestKeys {
        metric: &'a str,
        keys: Vec<&'a str>,
        is_unsettled: bool,
    },
    /// The share of careers that get to a goal.
    Unfinished {
        goal: &'a str,
        rate: f64,
        length: Length,
    },
    FlatIncome {
        runs: &'a [Economy],
        pay: [f64; 2],
    },
    NothingToBuy(&'a [Economy]),
    BuyingStops {
        runs: &'a [Economy],
        ranks: u64,
        some_are_done: bool,
        needs_walls: bool,
        follows_list: bool,
    },
    /// The median minutes, or in an older result the median run, of each of the [goals](crate::headlines::GOALS).
    MedianCareer([Option<f64>; 3]),
    TopOuts(Measured),
    Stall {
        wall: &'a str,
        rate: Measured,
        is_of_careers: bool,
    },
    /// Ore and coins are for a minute.
    MeanRun {
        money: Measured,
        depth: f64,
        ore: f64,
        coins: f64,
    },
    /// A metric that rises for some members and falls for others, and `more` that do so too.
    Disagreement {
        baseline: &'a VariantView<'a>,
        shifts: Vec<(&'a Member, Shift)>,
        more: Vec<Metric>,
    },
    NeverPast {
        wall: &'a str,
        members: Vec<(&'a Member, &'a WallSummary)>,
    },
    /// The members that earn the least and the most, with their mean money.
    MemberSpan([(&'a Member, f64); 2]),
    OutOfLine {
        skills: Vec<&'a str>,
        verdict: SkillVerdict,
        context: Context,
        limits: SkillLimits,
    },
    Unbought(Vec<&'a str>),
    EatenByCap {
        skills: Vec<&'a str>,
        cap: &'a str,
    },
}

impl Fact<'_> {
    /// How much it matters, and the part of the page that shows it.
    pub(crate) fn place(&self) -> (Weight, &'static str) {
        use Weight::{Change, Concern, Failure, Note};
        match self {
            Self::Audit(fact) => fact.place(),
            Self::OpenCheck { .. } | Self::More(_, Untold::Checks(_)) => (Failure, "checks"),
            Self::NewValues { .. } => (Change, "changes"),
            Self::Halfway { .. }
            | Self::Changed { .. }
            | Self::TooFewToTell { .. }
            | Self::HowManyChanged { .. } => (Change, "compare"),
            Self::StrongestKeys { .. } | Self::More(_, Untold::Nudged) => (Change, "sensitivity"),
            Self::OnlyShard(_) | Self::LostToCap(_) | Self::More(_, Untold::Caps) => (Concern, "method"),
            Self::Stall { is_of_careers: false, .. } => (Concern, "walls"),
            Self::Stall { .. } | Self::Unfinished { .. } | Self::FlatIncome { .. } => (Concern, "careers"),
            Self::NothingToBuy(_) | Self::BuyingStops { .. } => (Concern, "careers"),
            Self::TopOuts(_) => (Concern, "runs"),
            Self::Disagreement { .. } | Self::NeverPast { .. } | Self::More(_, Untold::Disagreements) => {
                (Concern, "members")
            }
            Self::OutOfLine { .. }
            | Self::Unbought(_)
            | Self::EatenByCap { .. }
            | Self::More(_, Untold::Skills) => (Concern, "skills"),
            Self::ChecksPass { .. } => (Note, "checks"),
            Self::MedianCareer(_) => (Note, "careers"),
            Self::MeanRun { .. } => (Note, "runs"),
            Self::MemberSpan(_) => (Note, "members"),
        }
    }
}
