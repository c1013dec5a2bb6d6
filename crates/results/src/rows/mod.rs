//! The rows of each table. `docs/results.md` says what every column means.

#![expect(missing_docs, reason = "each field is the column that it is named for")]

mod audit;
mod careers;
mod changes;
mod checks;
mod earth;
mod members;
mod people;
mod picks;
mod probes;
mod runs;
mod summary;
mod walls;

pub use audit::{
    DeadEnd, DeadEndKind, Exploit, Grind, LeaveKind, Needed, Order, RewardValue, TacticKind, TacticVerdict,
};
pub use careers::{Economy, Fallback, Milestone, MilestoneKind, Minute, Quit};
pub use changes::{KeyChange, Lever, Price};
pub use checks::{Checked, Robustness, Verdict};
pub use earth::{BiomeSummary, Depth, EarthRow, RowFigure, ShaftRow};
pub use members::OfMember;
pub use people::{
    CareerEvents, CareerFigure, CareerRun, CareerSummary, Habits, PassedUp, PlayedDesign, PlayerHabits,
    Remark, Surprise,
};
pub use picks::{Pick, PickKind};
pub use probes::{Context, Nudge, RankValue, Sensitivity, SkillLimits, SkillValue, SkillVerdict};
pub use runs::{Encounter, Game, GameRef, Place};
pub use summary::{Bin, Comparison, Ending, Summary};
pub use walls::{CurvePoint, WallSummary};
