//! Every kind of claim.

use serde::{Deserialize, Serialize};

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident,)*) => {
        /// What a claim is about, which fixes the figures that it has. A test works out each kind again from the tables.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum ClaimKind {
            $($(#[$doc])* $kind,)*
        }

        impl ClaimKind {
            /// Every kind.
            pub const ALL: &[Self] = &[$(Self::$kind),*];
        }
    };
}

kinds! {
    /// The result is one shard of several.
    Shard,
    /// A list goes on elsewhere.
    More,
    /// The values that differ from the old ones.
    Changes,
    /// An edit that a plan's own values hide.
    HiddenEdit,
    /// A warning of effects that add up to more than their cap.
    Cap,

    /// What one check came to for one variant.
    Check,
    /// How many checks, or how many cases of one, have each verdict.
    CheckTally,
    /// How many checks got worse and better.
    ChecksFlipped,

    /// One row of the table of what moved.
    Move,
    /// What a variant moved most.
    Effect,
    /// A variant, or a whole comparison, shows no change.
    NoEffect,
    /// How many variants differ from their baselines.
    EffectTally,
    /// A figure rises for some members of a crowd and falls for others.
    Disagreement,
    /// Where half of all runs break a wall, along a varied key.
    Halfway,
    /// The numbers that move a metric most.
    Levers,

    /// The average run.
    AverageRun,
    /// Most runs top out.
    TopOuts,
    /// The median career.
    MedianCareer,
    /// Most careers do not break a wall.
    Stall,
    /// The policy `best_payback` buys the cheapest skill instead.
    Fallback,
    /// What the designer assumes of how players learn, quit and shop.
    Assumptions,
    /// Who quits, when, and what they wait for.
    Quits,

    /// The range of the headlines under weaker and stronger players.
    ModelRange,
    /// Which checks keep their verdicts under those players.
    ModelVerdicts,

    /// The best and the worst buy.
    Buys,
    /// Skills that are traps, dead or runaways.
    SkillVerdict,
    /// Dead skills that must be bought on the way to one that pays.
    Toll,
    /// Skills that no career buys.
    Unbought,
    /// Skills whose effect is lost to a cap.
    CappedSkills,

    /// How many exploits and dead ends an audit found.
    Flaws,
    /// A tactic that beats honest play, or may.
    Exploit,
    /// No tactic was found to, and how near the best came.
    NoExploit,
    /// Walls and skills that cannot be had.
    DeadEnds,
    /// A purchase, or a wall's first break, that comes after a long lull.
    Grind,
    /// A wall's buff that lowers the income of the next run.
    HarmfulReward,
    /// The best and the worst order of purchases.
    Orders,
    /// The purchases that every good order needs.
    Needed,

    /// What `tune` came to.
    Tuning,
    /// How its search went.
    TuneSearch,
    /// The check that it changed some values for.
    TunePurpose,
    /// Checks that no design of its was seen to pass together.
    TuneConflict,
    /// A check that no number or switch helps.
    BeyondNumbers,
    /// Whether careers buy when `price` meant them to.
    Rhythm,
    /// Most careers of one member of a crowd do not make the last of those purchases.
    FallsBehind,
    /// Purchases that are traps, dead or runaways at their new prices.
    PriceVerdict,
    /// Skills that `price` left as they were.
    Unpriced,

    /// How many recorded careers lie outside what the models predicted.
    SurpriseTally,
    /// How one does.
    Surprise,
    /// Recorded careers that could not be set beside the crowd in full.
    Uncompared,
    /// Some of the files that were sent are left out.
    LeftOut,
    /// How long people pause between runs.
    Pause,
    /// Where recorded careers stopped.
    Stops,
    /// Skills that people could afford and did not buy.
    PassedUp,
}
