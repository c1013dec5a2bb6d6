//! Compiles only if nothing that the core needs links `std`, whose panic handler would clash with
//! the one here.

#![no_std]

use bottomwell_core::{Game, Loadout, Rules, Setup};

/// Uses the core, so that it is linked.
pub fn start(seed: u64) -> Option<Game> {
    Some(Game::new(Setup::new(&Rules::default().check().ok()?, Loadout::default(), seed)))
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}
