//! From an edit to the workbench's first estimate of the overview.

#[path = "../../tests/product/client.rs"]
mod client;

use criterion::{Criterion, SamplingMode};
use serde_json::json;

pub(crate) fn workbench(c: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let bench = client::Workbench::start(crate::commands::command(folder.path(), "serve --threads 2"));
    let mut hp = 14;
    let mut group = c.benchmark_group("workbench");
    group.sampling_mode(SamplingMode::Flat);
    group.bench_function("first estimate", |b| {
        b.iter(|| {
            hp = 15 + (hp + 1) % 30;
            let answer = bench.answer("bench", &json!([["walls.roots.hp", hp.to_string()]]), &["estimate"]);
            assert!(answer["html"].as_str().unwrap().contains("Income by minute"));
        })
    });
}
