//! Everything that was measured of one variant.

use bottomwell_balance::Balance;
use bottomwell_document::join_key;
use serde::{Deserialize, Serialize};

use crate::{
    Columns, Estimate, Metric, MetricParts, MetricTable, MilestoneMeasure, Row, StoredExperiment,
    WallMeasure,
    columns::{estimate_in, estimates_of, names_of, round, words},
    rows::*,
};

/// The rows of one table, whatever their kind.
pub(crate) trait Rows {
    fn names(&self) -> Vec<String>;
    fn count(&self) -> usize;
    /// Shows a copy of one row.
    fn show(&self, index: usize, columns: &mut Columns<'_>);
    /// Adds a row, for `columns` to fill in.
    fn add(&mut self, columns: &mut Columns<'_>);
    fn edit_each(&mut self, columns: &mut Columns<'_>);
}

impl<R: Row + Default> Rows for Vec<R> {
    fn names(&self) -> Vec<String> {
        names_of(R::default())
    }

    fn count(&self) -> usize {
        self.len()
    }

    fn show(&self, index: usize, columns: &mut Columns<'_>) {
        self[index].clone().columns(columns);
    }

    fn add(&mut self, columns: &mut Columns<'_>) {
        let mut row = R::default();
        row.columns(columns);
        self.push(row);
    }

    fn edit_each(&mut self, columns: &mut Columns<'_>) {
        for row in self {
            row.columns(columns);
        }
    }
}

macro_rules! tables {
    ($($table:ident $field:ident: $row:ty,)*) => {
        /// One variant's rows of each table that sums it up, and some of its games.
        #[derive(Clone, Debug, Default)]
        pub struct Figures {
            $(
                #[doc = concat!("Its rows of `", stringify!($field), ".csv`.")]
                pub $field: Vec<$row>,
            )*
            /// Games for the report to play.
            pub samples: Vec<Sample>,
            /// Its skills rank by rank, for `prices.csv`. They are not read back from a folder.
            pub ranks: Vec<RankValue>,
            /// The games that its rows name, each as its path in the result and its JSON.
            pub replays: Vec<(String, String)>,
        }

        /// A table that sums up variants.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Table {
            $(#[doc = concat!("`", stringify!($field), ".csv`.")] $table,)*
        }

        impl Table {
            pub(crate) const ALL: &[Self] = &[$(Self::$table),*];

            pub(crate) fn name(self) -> &'static str {
                match self {
                    $(Self::$table => stringify!($field),)*
                }
            }
        }

        impl Figures {
            pub(crate) fn rows(&self, table: Table) -> &dyn Rows {
                match table {
                    $(Table::$table => &self.$field,)*
                }
            }

            pub(crate) fn rows_mut(&mut self, table: Table) -> &mut dyn Rows {
                match table {
                    $(Table::$table => &mut self.$field,)*
                }
            }
        }
    };
}

tables! {
    Summary summary: Summary,
    Earth earth: EarthRow,
    WallSummary wall_summary: WallSummary,
    WallCurves wall_curves: CurvePoint,
    Depth depth: Depth,
    Endings endings: Ending,
    Distributions distributions: Bin,
    Milestones milestones: Milestone,
    Economy economy: Economy,
    Clock clock: Minute,
    Fallbacks fallbacks: Fallback,
    Picks picks: Pick,
    Biomes biomes: BiomeSummary,
    Members members: OfMember<Summary>,
    MemberWalls member_walls: OfMember<WallSummary>,
    MemberMilestones member_milestones: OfMember<Milestone>,
    MemberEconomy member_economy: OfMember<Economy>,
    MemberSkills member_skills: OfMember<SkillValue>,
    Skills skills: SkillValue,
    Sensitivity sensitivity: Sensitivity,
    Exploits exploits: Exploit,
    Orders orders: Order,
    Needed needed: Needed,
    DeadEnds dead_ends: DeadEnd,
    Careers careers: CareerRun,
    CareerEvents career_events: CareerEvents,
    CareerSummary career_summary: CareerSummary,
    Surprises surprises: Surprise,
    Remarks remarks: Remark,
    Designs designs: PlayedDesign,
    PassedUp passed_up: PassedUp,
    Quits quits: Quit,
    Rewards rewards: RewardValue,
    Grinds grinds: Grind,
    Robustness robustness: Robustness,
}

impl Table {
    pub(crate) fn file(self, experiment: &StoredExperiment) -> String {
        experiment.file(&format!("{}.csv", self.name()))
    }
}

words! {
    /// Which of a variant's games a sample is, by its money.
    SampleKind {
        /// The median.
        Typical = "typical",
        /// The most.
        Best = "best",
        /// The least.
        Worst = "worst",
    }
}

impl SampleKind {
    /// The name of this sample of the variant with this index.
    pub(crate) fn file(self, experiment: &StoredExperiment, variant: usize) -> String {
        experiment.file(&format!("samples/{}-{}.json", variant + 1, self.name()))
    }
}

/// One game of a variant.
#[derive(Clone, Debug)]
pub struct Sample {
    /// Which.
    pub kind: SampleKind,
    /// Its replay, as JSON.
    pub replay: String,
}

impl Sample {
    /// Only this many of an experiment's variants have samples.
    pub const VARIANTS: usize = 4;
}

impl Figures {
    /// A metric's value, with its comparison against the baseline. Only those of the summary, the break rates
    /// of walls, and the shares and medians of milestones have one. That of a median is of the mean.
    pub fn compared(&self, metric: &Metric) -> Option<(Estimate, Comparison)> {
        let milestone = |id: &str| self.milestones.iter().rfind(|row| row.id == id);
        match metric {
            Metric::Wall(id, WallMeasure::BreakRate) => {
                self.wall(id).map(|row| (row.break_rate, row.against_baseline))
            }
            Metric::Milestone(id, MilestoneMeasure::ReachedRate) => {
                milestone(id).map(|row| (row.reached_rate, row.reached_against_baseline()))
            }
            Metric::Milestone(id, MilestoneMeasure::Run(50)) => {
                milestone(id).map(|row| (row.run_p50, row.against_baseline))
            }
            Metric::Milestone(id, MilestoneMeasure::Minutes(50)) => {
                milestone(id).map(|row| (row.minutes_p50, row.minutes))
            }
            _ => self.in_summary(metric).map(|row| (row.mean, row.against_baseline)),
        }
    }

    /// The number of its games, careers or rows, if it has a summary of them.
    pub fn units(&self) -> u64 {
        self.summary.first().map_or(0, |row| row.n)
    }

    fn in_summary(&self, metric: &Metric) -> Option<&Summary> {
        self.summary.iter().find(|row| row.metric == *metric)
    }

    /// The runs that every one of its careers played.
    pub fn common_runs(&self) -> &[Economy] {
        &self.economy[..self.economy.partition_point(|row| row.n == self.economy[0].n)]
    }

    /// The whole minutes that every one of its careers lasted.
    pub fn common_minutes(&self) -> &[Minute] {
        &self.clock[..self.clock.partition_point(|row| row.n == self.units())]
    }

    /// Whether an audit found no dead end, and every tactic fine.
    pub fn is_sound(&self) -> bool {
        self.dead_ends.is_empty() && self.exploits.iter().all(|row| row.verdict == TacticVerdict::Fine)
    }

    /// The order of an audit that is of this kind.
    pub fn order(&self, kind: &str) -> Option<&Order> {
        self.orders.iter().find(|row| row.kind == kind)
    }

    /// Whether an audit had orders to compare. With nothing to buy, even its worst order is to buy nothing.
    pub fn has_orders(&self) -> bool {
        self.order(Order::WORST).is_some_and(|worst| worst.policy != "none")
    }

    /// The skills that have some verdict where careers buy them.
    pub fn skills_judged(&self, verdict: SkillVerdict) -> impl Iterator<Item = &SkillValue> {
        let is_judged =
            |row: &&SkillValue| row.context == Context::Career && row.metric == SkillValue::METRIC;
        self.skills.iter().filter(is_judged).filter(move |row| row.verdict == verdict)
    }

    /// The walls' rewards that surely lower the income of the next run.
    pub fn harmful_rewards(&self) -> impl Iterator<Item = &RewardValue> {
        self.rewards.iter().filter(|row| row.trap == Some(true))
    }

    /// Its row for the wall with this id.
    pub fn wall(&self, id: &str) -> Option<&WallSummary> {
        self.wall_summary.iter().find(|row| row.wall == id)
    }

    /// Its row for a milestone.
    pub fn milestone(&self, kind: MilestoneKind, id: &str) -> Option<&Milestone> {
        self.milestones.iter().find(|row| row.kind == kind && row.id == id)
    }

    /// A skill's value where careers buy it.
    pub fn skill_in_career(&self, id: &str) -> Option<&SkillValue> {
        self.skills
            .iter()
            .find(|row| row.skill == id && row.context == Context::Career && row.metric == SkillValue::METRIC)
    }

    /// The value of one rank of a skill.
    pub fn rank(&self, id: &str, rank: u64) -> Option<&RankValue> {
        self.ranks.iter().find(|row| row.skill == id && row.rank == rank)
    }

    /// The figures that are kept of one member of its crowd.
    pub fn of_member(&self, name: &str) -> Self {
        fn of<R: Clone>(name: &str, rows: &[OfMember<R>]) -> Vec<R> {
            rows.iter().filter(|it| it.member == name).map(|it| it.row.clone()).collect()
        }
        Self {
            summary: of(name, &self.members),
            wall_summary: of(name, &self.member_walls),
            milestones: of(name, &self.member_milestones),
            economy: of(name, &self.member_economy),
            skills: of(name, &self.member_skills),
            ..Self::default()
        }
    }

    /// A metric of the summary, or `walls.ID.COLUMN`, `milestones.ID.COLUMN`, `economy.RUN.COLUMN` or
    /// `clock.MINUTE.COLUMN`.
    pub fn estimate(&self, name: &str) -> Option<Estimate> {
        let Some(parts) = MetricParts::of(name) else {
            return Some(self.summary.iter().find(|row| row.metric.to_string() == name)?.mean);
        };
        if parts.percentile.is_some() {
            return None;
        }
        let id = parts.id();
        match parts.table {
            MetricTable::Walls => estimate_in(self.wall(&id)?, parts.column),
            MetricTable::Milestones => {
                estimate_in(self.milestones.iter().find(|row| row.id == id)?, parts.column)
            }
            MetricTable::Economy => {
                estimate_in(self.economy.iter().find(|row| id.parse() == Ok(row.run))?, parts.column)
            }
            MetricTable::Clock => {
                estimate_in(self.clock.iter().find(|row| id.parse() == Ok(row.minute))?, parts.column)
            }
            MetricTable::Skills => None,
        }
    }

    /// Every name that [`Figures::estimate`] takes.
    pub fn metrics(&self) -> Vec<String> {
        fn of<R: Row>(table: MetricTable, rows: &[R], id: impl Fn(&R) -> String) -> Vec<String> {
            let of_row = |row: &R| {
                let start = join_key(table.name(), &id(row));
                estimates_of(row).into_iter().map(move |(column, _)| format!("{start}.{column}"))
            };
            rows.iter().flat_map(of_row).collect()
        }
        [
            self.summary.iter().map(|row| row.metric.to_string()).collect(),
            of(MetricTable::Walls, &self.wall_summary, |row| row.wall.clone()),
            of(MetricTable::Milestones, &self.milestones, |row| row.id.clone()),
            of(MetricTable::Economy, &self.economy, |row| row.run.to_string()),
            of(MetricTable::Clock, &self.clock, |row| row.minute.to_string()),
        ]
        .concat()
    }

    /// Keeps only the digits that tables keep, so that it is equal in memory and on disk.
    #[must_use]
    pub fn rounded(mut self) -> Self {
        for &table in Table::ALL {
            self.rows_mut(table).edit_each(&mut Columns(&mut round));
        }
        self
    }

    /// Undoes any sorting that a spreadsheet has done. The design is the variant's.
    pub(crate) fn put_in_order(&mut self, design: &Balance) {
        let wall = |id: &str| design.rules().walls.iter().position(|wall| wall.id == id);
        self.earth.sort_by_key(|row| row.row);
        self.wall_summary.sort_by_cached_key(|row| wall(&row.wall));
        self.wall_curves.sort_by_cached_key(|row| (wall(&row.wall), row.ms));
        self.member_walls.sort_by_cached_key(|it| wall(&it.row.wall));
        self.picks.sort_by_cached_key(|row| (row.kind, wall(&row.wall), row.member.clone()));
        self.biomes.sort_by_key(|row| row.from_row);
        self.depth.sort_by_key(|row| row.row);
        for bins in self.distributions.chunk_by_mut(|a, b| a.metric == b.metric) {
            bins.sort_by_key(|bin| bin.from);
        }
        self.milestones.sort_by_cached_key(|row| match row.kind {
            MilestoneKind::Skill => (row.kind, design.tree().position(&row.id)),
            MilestoneKind::Wall => (row.kind, wall(&row.id)),
            MilestoneKind::Goal => (row.kind, None),
        });
        self.economy.sort_by_key(|row| row.run);
        self.clock.sort_by_key(|row| row.minute);
        self.exploits.sort_by_key(|row| (row.run, row.tactic));
        self.member_economy.sort_by_key(|it| it.row.run);
        self.skills.sort_by_cached_key(|row| (design.tree().position(&row.skill), row.context));
        self.sensitivity.sort_by_key(|row| row.rank);
        self.careers.sort_by_key(|row| row.run);
        self.career_events.sort_by_key(|row| row.run);
    }
}
