//! Recorded play. A career is known by its `file`.

use crate::{
    Columns,
    columns::{row, words},
};

row! {
    /// A row of `careers.csv`: one run of a recorded career.
    CareerRun {
        career: String,
        run: u64,
        money: u64,
        earned: u64,
        wallet: u64,
        bought: String,
        pause_ms: u64,
        crowd_earned_low: Option<u64>,
        crowd_earned_p50: Option<u64>,
        crowd_earned_high: Option<u64>,
        file: String,
    }
}

impl CareerRun {
    /// A longer pause between runs is a break, and not time spent in menus and shopping.
    pub const LONGEST_PAUSE_MS: u64 = 3 * crate::MINUTE_MS;
    /// The crowd plays this many careers of each design.
    pub const CROWD_CAREERS: u64 = 200;
}

row! {
    /// A row of `career_events.csv`: what happened in one run of a recorded career.
    CareerEvents {
        file: String,
        run: u64,
        end: String,
        depth: u64,
        /// The name of the deepest wall that it was the first to break.
        new_wall: String,
        /// The names of the skills that were bought after it.
        new_skills: String,
    }
}

row! {
    /// A row of `career_summary.csv`: where one recorded career stopped.
    CareerSummary {
        file: String,
        /// Its variant's label, with a number if that has several careers.
        name: String,
        /// The time of its runs and pauses, with no break.
        minutes: f64,
        /// The name of the first wall that it never broke.
        next_wall: String,
        /// The name and the price of the cheapest skill that was still on sale.
        next_skill: String,
        next_price: Option<u64>,
        /// The share of the crowd's own careers that would have a surprise in as many runs.
        surprise_rate: f64,
        /// The path in the result of its last run's replay, if that is kept.
        last_run: String,
    }
}

words! {
    /// What is compared between a person's career and the crowd's.
    CareerFigure {
        Earned = "earned",
        /// The run in which a wall first broke. One past the runs that were compared means never.
        Wall = "wall",
        TopOuts = "top_outs",
        /// Runs that were ended on purpose.
        Stops = "stops",
        /// Ranks bought before the last of the runs, after which the player may not have shopped yet.
        Purchases = "purchases",
    }
}

row! {
    /// A row of `surprises.csv`: a figure of a career that lies outside the middle 95% of the crowd's careers.
    Surprise {
        file: String,
        figure: CareerFigure,
        wall: String,
        /// How many runs were compared.
        runs: u64,
        value: u64,
        crowd_low: u64,
        crowd_high: u64,
    }
}

row! {
    /// A row of `remarks.csv`: one line of what a player had to say.
    Remark {
        file: String,
        remark: String,
    }
}

row! {
    /// A row of `designs.csv`. Careers are of one design if they have the same rules, skill tree and head start.
    PlayedDesign {
        /// From 1.
        design: u64,
        /// How it differs from the first design, in words.
        difference: String,
        /// Why the crowd played fewer runs than the longest career has, if it did.
        shortfall: String,
    }
}

row! {
    /// A row of `passed_up.csv`: a skill that a player had the money for and played on, and that nobody bought.
    PassedUp {
        skill: String,
    }
}

row! {
    /// How someone plays. A figure has no value if the games do not show it.
    #[derive(Copy)]
    Habits {
        games: u64,
        pieces: u64,
        pps: f64,
        gap_spread: f64,
        gap_p50: f64,
        gap_p90: f64,
        pace_spread: f64,
        holds_per_piece: f64,
        agreement: f64,
        seal_rate: f64,
        tuck_rate: f64,
        covered_per_piece: f64,
        first_key_ms: f64,
        key_gap_ms: f64,
    }
}

row! {
    /// A row of `habits.csv`, or of `model_habits.csv`.
    PlayerHabits {
        player: String,
        habits: Habits => |columns: &mut Columns<'_>, _, habits: &mut Habits| habits.columns(columns),
        /// The built-in player who is most like them.
        nearest: String,
    }
}
