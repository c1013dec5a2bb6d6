//! Every search reports its progress, and is cancelled, in the same way.

use std::{
    path::Path,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
};

use bottomwell_balance::Layers;
use bottomwell_document::{Result, Source};
use bottomwell_lab::{
    BalanceSearch, Harness, Job, Plan, Pricing, Rhythm, RunCache, Steps, Training, TrainingOptions, Tuning,
};
use bottomwell_stack::{BuiltIn, Stack};

static BUILT_IN: LazyLock<BuiltIn> = LazyLock::new(|| {
    let mut layers = Layers::default();
    layers.set("timing.piece_limit=8");
    layers.set("money.per_run=10");
    layers.text("tree.json", r#"{"nodes": [{"id": "a", "cost": 1, "effect": {"type": "none"}}]}"#);
    BuiltIn { layers, files: &[], presets: &[("mode", "money.per_run = 9")] }
});

const TUNABLE: &str = "sweep = [{ games = 30, player = 'average' }]\n\
    check = [{ metric = 'money_per_run', max = 5 }]\ntune = { 'money.per_run' = '0..10:2' }";

fn plan(text: &str) -> Plan {
    Plan::parse(&Source::new("plan.toml", text), Path::new(""), &Stack::new(&BUILT_IN)).unwrap()
}

fn tuning(plan: &Plan) -> Result<Tuning<'_>> {
    Tuning::new(plan, &Job::new(plan, None)?.0, Tuning::USUAL_TRIALS)
}

/// Runs a search, which is cancelled once it has taken `most` steps. Also gives the steps that it took.
fn run<T>(search: impl FnOnce(&Harness<'_>) -> Result<T>, most: u64) -> (Result<T>, u64) {
    let stop = Arc::new(AtomicBool::new(most == 0));
    let taken = AtomicU64::new(0);
    let progress = |Steps { done, total, .. }| {
        let before = taken.swap(done, Ordering::Relaxed);
        assert!((done == 0 || done == before + 1) && done <= total);
        stop.store(done >= most, Ordering::Relaxed);
    };
    let found = search(&Harness::new(RunCache::for_many_jobs(), &progress).stopped_by(stop.clone()));
    (found, taken.into_inner())
}

fn assert_counts_and_stops<T>(search: impl Fn(&Harness<'_>) -> Result<T>) {
    let (found, steps) = run(&search, u64::MAX);
    assert!(found.is_ok() && steps > 0);
    let (found, taken) = run(&search, steps / 2);
    assert_eq!((found.err().unwrap().to_string().as_str(), taken), ("the run was stopped", steps / 2));
}

#[test]
fn each_search_counts_its_steps_and_takes_none_after_it_is_cancelled() {
    let tunable = plan(TUNABLE);
    assert_counts_and_stops(|harness| tuning(&tunable)?.run(harness));

    let careers = plan("campaign = [{ player = 'average' }]");
    assert_counts_and_stops(|harness| {
        Pricing::new(careers.specs[0].clone(), Rhythm::Runs(2.0), None, None)?.run(harness)
    });

    let (experiment, _) = tunable.specs[0].resolve().unwrap();
    let options = TrainingOptions {
        metrics: vec!["lines".into()],
        minimize: false,
        generations: 2,
        population: 4,
        test_games: 4,
        name: "new".into(),
    };
    assert_counts_and_stops(|harness| Training::new(options.clone(), &experiment)?.run(harness));
}

#[test]
fn a_proposal_lies_over_a_preset_and_under_the_plans_own_values() {
    let under_preset = plan(&format!("preset = 'mode'\n{TUNABLE}"));
    let tuned = tuning(&under_preset).unwrap().run(&Harness::default()).unwrap();
    // Of 0, 2 and 4, which are within the bound of 5, the last is nearest to the preset's 9.
    assert!(tuned.toml.ends_with("# Found under the preset: mode\nmoney.per_run = 4\n"));

    let fixed = plan(&TUNABLE.replace("games = 30", "games = 30, set = { 'money.per_run' = 7 }"));
    assert!(tuning(&fixed).err().unwrap().to_string().contains("while the plan's `set` gives its value"));
}
