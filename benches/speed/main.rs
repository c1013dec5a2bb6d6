//! Benchmarks. Within a group each line does the same amount of work, so that its ratios come from
//! one run. docs/performance.md has the method and today's figures.

mod bots;
mod commands;
mod replays;
mod rows;
mod workbench;

use std::time::Duration;

use bottomwell_balance::Balance;
use bottomwell_bots::Bot;
use bottomwell_core::{Progress, Setup};
use criterion::Criterion;

fn balance() -> Balance {
    bottomwell::layers().resolve().unwrap()
}

/// The default rules with every skill, or with none.
fn setup(skilled: bool) -> Setup {
    let (balance, mut progress) = (balance(), Progress::default());
    progress.unlocked =
        balance.tree().skills().iter().filter(|_| skilled).map(|skill| skill.id.clone()).collect();
    Setup::new(balance.rules(), progress.loadout(balance.tree()), 0)
}

fn bot(name: &str) -> Bot {
    Bot::new(balance().player(name).unwrap()).unwrap()
}

fn main() {
    let times =
        Criterion::default().warm_up_time(Duration::from_secs(1)).measurement_time(Duration::from_secs(3));
    let mut criterion = times.sample_size(10).configure_from_args();
    for group in [
        rows::rows,
        rows::far_row,
        bots::moves,
        bots::evaluation,
        bots::games,
        replays::lock,
        replays::rollback,
        replays::replays,
        replays::careers,
        commands::commands,
        workbench::workbench,
    ] {
        group(&mut criterion);
    }
    criterion.final_summary();
}
