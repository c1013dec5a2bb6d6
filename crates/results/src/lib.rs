//! A result: as a value in memory, and as a folder of tidy tables.
//!
//! **This crate is internal to Bottomwell: its API is not promised.** The files that it writes are.
//!
//! An [`Outcome`] is a [`Manifest`] and the [`Figures`] of each variant. Each kind of [`Row`] names
//! its columns once, and that list serves to write it, read it back and print it as JSON. Only the
//! `csv` module knows CSV, and only `folder` knows how a result replaces another.

mod brief;
mod columns;
mod csv;
mod estimate;
mod figures;
mod folder;
mod json;
mod key_names;
mod length;
mod manifest;
mod metric;
mod outcome;
pub mod playtest;
pub mod rows;
mod search;
mod versions;

pub use brief::brief_label;
pub use columns::{Columns, Row, decimal};
pub use estimate::Estimate;
pub use figures::{Figures, Sample, SampleKind};
pub use folder::{Draft, Folder, Scan, abandon_drafts, file_name};
pub use key_names::{KeyName, choice_name, entry_name, key_name};
pub use length::{Length, MINUTE_MS};
pub use manifest::{
    Bounds, Check, Kind, Manifest, Relation, Seeds, Shard, StoredExperiment, StoredVariant, Topic, Warning,
    file_in,
};
pub use metric::{
    AuditMeasure, CareerMeasure, ClockMeasure, Metric, MetricParts, MetricTable, MilestoneMeasure, Number,
    Numbers, RowMeasure, SkillMeasure, Unit, WallMeasure, milestone_name,
};
pub use outcome::Outcome;
pub use search::{Reading, Search};

pub use crate::csv::{Csv, unguard};
