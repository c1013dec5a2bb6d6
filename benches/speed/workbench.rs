//! From an edit to the workbench's first estimate of the overview.

#[path = "../../tests/product/client.rs"]
mod client;

use criterion::{Criterion, SamplingMode};
use serde_json::json;

pub(crate) fn workbench(c: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let bench = client::Workbench::start(crate::commands::command(folder.path(), "serve --threads 2"));
    let mut score = 50;
    let mut group = c.benchmark_group("workbench");
    group.sampling_mode(SamplingMode::Flat);
    group.bench_function("first estimate", |b| {
        b.iter(|| {
            // Every run reads this key, and no value comes twice, so none of the edited runs is in the cache.
            score += 1;
            let answer = bench.answer("bench", &json!([["score.ore", score.to_string()]]), &["estimate"]);
            assert!(answer["html"].as_str().unwrap().contains("Income by minute"));
        })
    });
}
