//! What each command does, with a file for each.

mod audit;
mod audit_orders;
mod audit_schemes;
mod balance;
mod balance_apply;
mod campaign;
mod compare;
mod completions;
mod fit;
mod merge;
#[cfg(unix)]
mod play;
mod playtest;
mod price;
mod replay;
mod report;
mod rows;
mod run;
mod sensitivity;
mod serve;
mod skills;
mod sweep;
mod train;
mod tune;
mod tune_spoilt;
