//! Move generation, evaluation and whole games, at each level of vector instructions.

use bottomwell_bots::{Driver, Keys, Player, Vectors, View, perft_with, play};
use bottomwell_core::{Board, Game, Noise, Piece};
use criterion::{Criterion, Throughput};

use crate::{bot, setup};

pub(crate) fn moves(c: &mut Criterion) {
    const NODES: u64 = 67_002_200;
    let queue = [Piece::I, Piece::O, Piece::L, Piece::J, Piece::S, Piece::Z];
    let (board, mut group) = (Board::from_text(24, "").unwrap(), c.benchmark_group("perft 6"));
    group.throughput(Throughput::Elements(NODES));
    for vectors in Vectors::available() {
        group.bench_function(vectors.name(), |b| {
            b.iter(|| assert_eq!(perft_with(vectors, &board, &queue), NODES))
        });
    }
}

/// Decisions alone, in every position of a game. An element is one placement evaluated.
pub(crate) fn evaluation(c: &mut Criterion) {
    for name in ["average", "expert"] {
        let (mut game, mut player, mut positions) = (Game::new(setup(false)), bot(name), Vec::new());
        let mut driver = Driver::new(&game);
        while game.end().is_none() {
            positions.push(game.clone());
            driver.step(&mut game, &mut player, &mut ());
        }
        let mut group = c.benchmark_group(format!("placements/{name}"));
        group.throughput(Throughput::Elements(player.evaluated()));
        for vectors in Vectors::available() {
            let (mut player, mut noise, mut keys) =
                (bot(name).with_vectors(vectors), Noise::new(0, 0), Keys::default());
            let mut decide = || {
                positions
                    .iter()
                    .filter_map(View::of)
                    .for_each(|view| player.play(&view, &mut noise, &mut keys))
            };
            group.bench_function(vectors.name(), |b| b.iter(&mut decide));
        }
    }
}

/// An element is one piece.
pub(crate) fn games(c: &mut Criterion) {
    let setup = setup(false);
    for (name, games) in [("regular", 200), ("average", 200), ("skilled", 20), ("expert", 3)] {
        let mut group = c.benchmark_group(format!("games/{name}"));
        for vectors in Vectors::available() {
            let mut player = bot(name).with_vectors(vectors);
            let mut pieces = || {
                (0..games)
                    .map(|seed| play(setup.with_seed(seed), &mut player, &mut ()).unwrap().stats().pieces)
                    .sum()
            };
            group.throughput(Throughput::Elements(pieces()));
            group.bench_function(vectors.name(), |b| b.iter(&mut pieces));
        }
    }
}
