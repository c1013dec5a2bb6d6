//! Bottomwell, the game: falling blocks whose cleared lines dig into seeded earth.
//!
//! A run is a pure function of its [`Setup`] and its timed [`Input`]s. The crate is `no_std` with
//! `alloc`, and has no I/O, clock, floats or threads, so a run is the same on every platform.
//!
//! ```
//! use bottomwell_core::{End, Game, Input, Loadout, Rules, Setup};
//!
//! let rules = Rules::default().check()?;
//! let mut game = Game::new(Setup::new(&rules, Loadout::default(), 42));
//!
//! game.apply(310, Input::Left)?;
//! game.apply(395, Input::HardDrop)?;
//! assert_eq!(game.stats().score, 36); // 18 rows at 2 points each
//!
//! game.advance(1_000)?; // once a frame, or in one jump: it makes no difference
//! game.stop();
//! assert_eq!(game.end(), Some(End::Stopped));
//! # Ok::<(), Box<dyn core::error::Error>>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | draw | [`Game::board`], [`Game::piece`], [`Game::ghost`], [`Game::held`], [`Game::queue`], [`Game::hud`] |
//! | read a keyboard | [`Controls`] |
//! | hear what happens | a [`Listener`] of [`Event`]s, given to [`Game::apply_with`] |
//! | pay out and buy skills | [`Progress`], [`SkillTree`] |
//! | save in mid-run | [`Game::snapshot`], [`Game::restore`] |
//! | roll back | [`Clone`], [`Game::checksum`] |
//! | see what a lock would do | [`Board::after`], [`Board::reach`] |
//! | set up a position, and play it | [`Puzzle`], [`Game::play_keys`] |
//! | look at the earth without playing | [`Earth`] |
#![no_std]

extern crate alloc;

mod bag;
mod board;
mod career;
mod cell;
mod controls;
mod earth;
mod effect;
mod event;
mod game;
mod hud;
mod input;
mod payout;
mod piece;
mod problem;
mod progress;
mod rolls;
mod rules;
mod setup;
mod shelf;
mod skills;
mod wall;
mod wall_turn;

pub use board::{Board, Haul, Resolved};
pub use career::CareerState;
pub use cell::Cell;
pub use controls::{Controls, KeyRepeat};
pub use earth::{Earth, EarthRow};
pub use effect::{ActiveEffect, Effect, Modifier, Modifiers};
pub use event::{Event, EventLog, Granted, Listener};
#[doc(hidden)]
pub use game::StraightDrop;
pub use game::{Game, Puzzle, Snapshot, Stats, TimeError};
pub use hud::{Blow, Cue, Hud, HudLine, Tone, ToolHud, WallHud};
pub use input::{End, Input};
pub use payout::Payout;
pub use piece::{Orientation, Piece, Placement, Turn};
pub use problem::{Invalid, Problem};
pub use progress::{BuyError, Progress};
pub use rolls::Noise;
pub use rules::{
    AttackRules, Band, Biome, BoardRules, BombRules, DeepShaft, DrillRules, EarthRules, HazardRules,
    MoneyRules, Reveal, Rules, Ruleset, ScoreRules, TimingRules, Tool, ToolRules,
};
pub use setup::{Loadout, Setup};
pub use shelf::Shelf;
pub use skills::{Skill, SkillTree};
pub use wall::{Archetype, Clock, FailMode, Reward, Wall, WallState};
pub use wall_turn::{Attack, AttackOutcome, Penalty, WallStatus, WallTurn};
