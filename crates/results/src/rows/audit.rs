//! How players would break a design.

use serde::{Deserialize, Serialize};

use crate::{
    Estimate,
    columns::{row, words},
};

words! {
    /// A way to play other than honestly. Each but the first four may also leave at the moment that suits it.
    TacticKind {
        Quit = "quit",
        LeaveAtTime = "leave_at_time",
        LeaveAtDepth = "leave_at_depth",
        LeaveAtWall = "leave_at_wall",
        Idle = "idle",
        TopOut = "top_out",
        HardDrops = "hard_drops",
        SoftDrops = "soft_drops",
        SoftDropsInPlay = "soft_drops_in_play",
        StallAtWall = "stall_at_wall",
        Score = "score",
        Lines = "lines",
        BigClears = "big_clears",
        Depth = "depth",
        Ore = "ore",
        Coins = "coins",
        Walls = "walls",
        Charges = "charges",
        SpareWall = "spare_wall",
    }
}

words! {
    /// When a tactic ends a run that is still going.
    LeaveKind {
        Never = "",
        /// After a number of milliseconds.
        Time = "time",
        /// On getting to a depth.
        Depth = "depth",
        /// On meeting the wall with some id.
        WallReached = "wall_reached",
        /// On breaking the wall with some id.
        WallBroken = "wall_broken",
    }
}

words! {
    /// Where the interval of a tactic's advantage lies. The worst comes first.
    TacticVerdict {
        /// Wholly above [`Exploit::LIMIT`].
        Exploit = "exploit",
        /// Across it.
        Unclear = "unclear",
        /// Nowhere above it.
        Fine = "fine",
    }
}

row! {
    /// A row of `exploits.csv`: one tactic at one stage.
    #[derive(Serialize, Deserialize)]
    Exploit {
        run: u64,
        tactic: TacticKind,
        income_per_min: Estimate,
        honest_per_min: f64,
        /// It has no value if honest play earns nothing.
        advantage: Estimate,
        verdict: TacticVerdict,
        replay: String,
        cured_at_ms: Option<u64>,
        leaves: LeaveKind,
        leaves_at: String,
        /// The keys that pay for what it gains, between commas.
        keys: String,
        games: u64,
        skills_owned: u64,
        walls_broken: u64,
        /// The pause between runs at which it does best against honest play. Both incomes are at this pause.
        pause_ms: Option<u64>,
        /// The wall that it leaves standing, if it spares one.
        spared_wall: String,
    }
}

impl Exploit {
    /// A tactic may earn this many times what honest play does.
    pub const LIMIT: f64 = 1.1;

    /// Tactics with the worst verdict come first, and of those the one that does best against honest play.
    pub fn cmp_best_first(&self, other: &Self) -> std::cmp::Ordering {
        let advantage = |row: &Self| row.advantage_or_endless().value;
        self.verdict.cmp(&other.verdict).then(advantage(other).total_cmp(&advantage(self)))
    }

    /// The first of some tactics in that order.
    pub fn best_of(rows: &[Self]) -> Option<&Self> {
        rows.iter().min_by(|a, b| a.cmp_best_first(b))
    }

    /// Its advantage, which is endless if it earns something where honest play earns nothing.
    pub fn advantage_or_endless(&self) -> Estimate {
        match self.verdict {
            _ if !self.advantage.value.is_nan() => self.advantage,
            TacticVerdict::Exploit => Estimate::exactly(f64::INFINITY),
            TacticVerdict::Unclear => Estimate { low: 0.0, ..Estimate::exactly(f64::INFINITY) },
            TacticVerdict::Fine => Estimate::exactly(1.0),
        }
    }
}

row! {
    /// A row of `orders.csv`.
    #[derive(Serialize, Deserialize)]
    Order {
        /// [`Order::BEST`], [`Order::WORST`] or the name of a policy.
        kind: String,
        policy: String,
        value: Estimate,
        advantage: Estimate,
        /// The share of careers that got to the goal, if that is a milestone.
        reached_rate: f64,
        /// How long the careers were followed.
        minutes: f64,
    }
}

impl Order {
    pub const BEST: &str = "best";
    pub const WORST: &str = "worst";
}

row! {
    /// A row of `needed.csv`: a skill that every good order buys.
    #[derive(Serialize, Deserialize)]
    Needed {
        skill: String,
        /// The best order that was found without it.
        policy: String,
        /// That of the best order over that one.
        advantage: Estimate,
    }
}

impl Needed {
    /// An order is good unless the best does this many times better.
    pub const LIMIT: f64 = 1.1;
}

words! {
    /// What cannot be had, or only after a grind.
    DeadEndKind {
        Wall = "wall",
        Skill = "skill",
    }
}

row! {
    /// A row of `dead_ends.csv`.
    #[derive(Serialize, Deserialize)]
    DeadEnd {
        kind: DeadEndKind,
        id: String,
        cause: String,
    }
}

row! {
    /// A row of `rewards.csv`: what a wall's buff does to the next run, at the stage at which it does worst.
    #[derive(Serialize, Deserialize)]
    RewardValue {
        wall: String,
        run: u64,
        income_per_min: f64,
        without_per_min: f64,
        /// The first of those over the second.
        ratio: Estimate,
        trap: Option<bool>,
        games: u64,
    }
}

row! {
    /// A row of `grinds.csv`: a purchase, or the first break of a wall, that comes only after a long lull.
    #[derive(Serialize, Deserialize)]
    Grind {
        kind: DeadEndKind,
        id: String,
        /// The rank of a skill, from 1.
        rank: Option<u64>,
        price: Option<u64>,
        /// How long the median career goes with no purchase and no first break before it.
        minutes: f64,
        /// Whether that career was still waiting when it was stopped.
        at_least: Option<bool>,
    }
}

impl Grind {
    /// A lull is a grind if it lasts more than this many minutes.
    pub const LIMIT_MINUTES: f64 = 30.0;
}
