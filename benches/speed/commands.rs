//! The binary, from its start to its files.

use std::{path::Path, process::Command};

use criterion::{Criterion, SamplingMode};

pub(crate) fn command(folder: &Path, line: &str) -> Command {
    let mut command =
        Command::new(std::env::var_os("BOTTOMWELL").unwrap_or(env!("CARGO_BIN_EXE_bottomwell").into()));
    command.current_dir(folder).args(line.split(' '));
    command
}

pub(crate) fn commands(c: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| assert!(command(folder.path(), line).output().unwrap().status.success());
    run("sweep --player average --games 5000 --keep-replays all --out kept");
    run("sweep --player regular --games 20 --keep-replays all --out few");

    let mut group = c.benchmark_group("commands");
    group.sampling_mode(SamplingMode::Flat);
    for line in [
        "sweep --player average --games 10000 --threads 1",
        "sweep --player average --games 10000 --threads 2",
        "sweep --games 10000 --threads 1 --player crowd",
        "sweep --games 1000 --threads 1 --vary walls.bedrock.hp=20..38:2",
        "sweep --games 10000 --threads 1 --skills all --preset frontier",
        "sweep --player average --games 10000 --threads 1 --skills all",
        "sweep --player average --games 10000 --threads 1 --skills all --preset frontier",
        "fit few/replays --threads 1",
        "replay verify kept/replays --threads 2",
        "run --threads 2",
    ] {
        group.bench_function(line, |b| b.iter(|| run(line)));
    }
}
