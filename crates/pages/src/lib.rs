//! The replay viewer and the playtest as web pages, and the shell that every page has.
//!
//! **This crate is internal to Bottomwell: its API is not promised.**
//!
//! A page is one file that makes no requests. Its scripts, in `web/`, only draw what the core has made.

mod game;
mod shell;
mod tree;
mod viewer;
mod well;

pub use game::{PlayableDesign, game_html};
pub use shell::{Assets, PAGE_MARK, bundle, shell};
pub use tree::tree_places;
pub use viewer::{Showing, film, player, viewer_html};
pub use well::hex;
