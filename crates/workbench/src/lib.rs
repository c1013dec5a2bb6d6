//! The workbench: a thin front on the lab, for a browser on the same machine.
//!
//! **This crate is internal to Bottomwell: its API is not promised.**
//!
//! Files are the only lasting state. Each tab has its own edits and sends them all with every request,
//! so the server holds only the work in hand for it, and tabs cannot spoil each other's. A copy of each
//! tab's edits is kept on disk, for a later tab to take up.

mod answer;
mod caps;
mod design;
mod drafts;
mod http;
mod page;
mod play;
mod question;
mod rebase;
mod reshape;
mod routes;
mod save;
mod search;
mod task;

pub use design::Project;
pub use http::Server;
