//! Row generation, beside the random blocks that it is made from.

use std::hint::black_box;

use bottomwell_core::Earth;
use criterion::{Criterion, Throughput};
use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};

use crate::setup;

const ROWS: usize = 10_000;

pub(crate) fn rows(c: &mut Criterion) {
    let mut group = c.benchmark_group("rows");
    group.throughput(Throughput::Elements(ROWS as u64));
    let (mut rng, mut block) = (ChaCha8Rng::from_seed([0; 32]), [0; 64]);
    group.bench_function("bare blocks", |b| {
        b.iter(|| (0..ROWS).for_each(|_| rng.fill_bytes(black_box(&mut block))))
    });
    for (name, setup) in [("no skills", setup(false)), ("all skills", setup(true))] {
        group.bench_function(name, |b| {
            b.iter(|| Earth::new(&setup).take(ROWS).for_each(|row| _ = black_box(row)))
        });
    }
}

pub(crate) fn far_row(c: &mut Criterion) {
    let mut group = c.benchmark_group("far row");
    for (name, setup) in [("no skills", setup(false)), ("all skills", setup(true))] {
        group.bench_function(name, |b| b.iter(|| Earth::from_row(&setup, black_box(1 << 40)).next()));
    }
}
