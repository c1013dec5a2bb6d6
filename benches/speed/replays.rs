//! The game without a bot: one lock, whole replays, and careers.

use std::hint::black_box;

use bottomwell_bots::play;
use bottomwell_core::{Input, Progress, Puzzle};
use bottomwell_replay::{Career, CareerRecorder, Replay, Tape};
use criterion::{BatchSize, Criterion, Throughput};

use crate::{bot, setup};

pub(crate) fn lock(c: &mut Criterion) {
    let mut group = c.benchmark_group("lock");
    for (name, piece, lines) in [("no clear", "T", 0), ("a double and its reveals", "O", 2)] {
        let game = Puzzle::new("##*#..#$## ####..#### .#########").pieces(piece).start(setup(false)).unwrap();
        group.bench_function(name, |b| {
            let lock = |game: &mut bottomwell_core::Game| {
                assert!(game.apply(0, Input::HardDrop).is_ok() && game.stats().lines == lines)
            };
            b.iter_batched_ref(|| game.clone(), lock, BatchSize::NumIterations(16));
        });
    }
}

/// What rollback does at every frame, beside the checksum that it would take from a snapshot.
pub(crate) fn rollback(c: &mut Criterion) {
    let mut tape = Tape::new();
    let ended = play(setup(false), &mut bot("average"), &mut tape).unwrap();
    let game = tape.finish(ended).game_after_lock(40).unwrap();
    let mut group = c.benchmark_group("rollback");
    group.bench_function("clone", |b| b.iter(|| black_box(&game).clone()));
    group.bench_function("checksum", |b| b.iter(|| black_box(&game).checksum()));
    group.bench_function("snapshot as JSON", |b| {
        b.iter(|| serde_json::to_string(&black_box(&game).snapshot()))
    });
}

/// An element is one piece.
pub(crate) fn replays(c: &mut Criterion) {
    let (setup, mut player) = (setup(false), bot("average"));
    let record = |seed| {
        let mut tape = Tape::new();
        let game = play(setup.with_seed(seed), &mut player, &mut tape).unwrap();
        tape.finish(game)
    };
    let replays: Vec<_> = (0..200).map(record).collect();
    let texts: Vec<_> = replays.iter().map(Replay::to_json).collect();
    let pieces = replays.iter().map(|replay| replay.result().unwrap().pieces).sum();

    let mut group = c.benchmark_group("replays");
    group.throughput(Throughput::Elements(pieces));
    let mut bench = |name, locks: &dyn Fn(usize) -> u64| {
        group.bench_function(name, |b| {
            b.iter(|| assert_eq!((0..replays.len()).map(locks).sum::<u64>(), pieces))
        });
    };
    bench("play decoded inputs", &|i| replays[i].play(&mut ()).stats().pieces);
    bench("verify", &|i| replays[i].verify().unwrap());
    bench("parse and verify", &|i| Replay::from_json(&texts[i]).unwrap().verify().unwrap());
}

/// An element is one run.
pub(crate) fn careers(c: &mut Criterion) {
    const RUNS: u64 = 200;
    let balance = bottomwell::layers().resolve().unwrap();
    let career = Career::new(balance.rules(), balance.tree(), Progress::default(), 0);
    let (mut career, mut player) = (CareerRecorder::new(career).unwrap(), bot("regular"));
    for _ in 0..RUNS {
        let mut tape = Tape::new();
        let game = play(career.next_setup(), &mut player, &mut tape).unwrap();
        career.add_run(&tape.finish(game)).unwrap();
    }
    let text = career.career().to_json().unwrap();

    let mut group = c.benchmark_group("careers");
    group.throughput(Throughput::Elements(RUNS));
    group.bench_function("verify", |b| b.iter(|| career.career().verify().unwrap()));
    group.bench_function("parse and verify", |b| {
        b.iter(|| Career::from_json(&text).unwrap().verify().unwrap())
    });
}
