//! A career, played in a browser. The page sends keys and clock times, and draws what it is sent back.
//!
//! **This crate is internal to Bottomwell: its API is not promised.**
//!
//! A stock toolchain cannot build WebAssembly, so the built module is committed, as
//! `crates/pages/web/game/core.wasm`. The script `build`, beside this crate's manifest, makes it again.

mod carried;
mod exports;
mod page;
mod request;
mod stored;

pub use request::Engine;
