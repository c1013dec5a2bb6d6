//! A result: as a value in memory, and as a folder of tidy tables.
//!
//! **This crate is internal to Bottomwell: its API is not promised.** The files that it writes are.
//!
//! An [`Outcome`] is a [`Manifest`] and the [`Figures`] of each variant. Each kind of [`Row`] names
//! its columns once, and that list serves to write it, read it back and print it as JSON. Only the
//! `csv` module knows CSV, only `folder` knows how a result replaces another, and only `compat`
//! knows that older versions exist.

mod brief;
mod columns;
mod compat;
mod csv;
mod estimate;
mod figures;
mod folder;
mod json;
mod key_names;

mod manifest;
mod metric;
mod outcome;

pub mod rows;
pub mod runs;

pub use brief::brief_label;
pub use columns::{Columns, Row, decimal};
pub use estimate::Estimate;
pub use figures::{Figures, Sample, SampleKind, Table};
pub use folder::{Draft, Folder, Scan, abandon_drafts, file_name};
pub use key_names::{KeyName, choice_name, entry_name, key_name};

pub use manifest::{
    AuditOptions, Axis, Bounds, Check, Dealing, Kind, Length, MINUTE_MS, Manifest, Objection, Purpose,
    Question, Reading, Reason, Refusal, Relation, SampleUnit, Seeds, SensitivityOptions, Shard,
    SkillsOptions, StoredExperiment, StoredVariant, Topic, TuneSearch, UnmetCheck, Warning, file_in,
    in_minutes,
};
pub use metric::{
    AuditMeasure, CareerMeasure, ClockMeasure, Metric, MetricParts, MetricTable, MilestoneMeasure,
    NamedMetric, Number, Numbers, RowMeasure, SkillMeasure, Unit, WallMeasure, milestone_deed,
    milestone_name, skill_name, wall_name,
};
pub use outcome::Outcome;

pub use crate::csv::{Csv, unguard};
