# The stages of .ci/run that try other platforms and other programs, and the goldens on macOS and Windows themselves.
name: Nightly

on:
  schedule:
    - cron: "23 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  stage:
    strategy:
      fail-fast: false
      matrix:
        stage: [shards, slurm, firefox, arm, windows, install]
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # `install` clones this repository, and Cargo cannot fetch from a shallow one.
      - uses: ./.github/actions/stage
        with:
          name: ${{ matrix.stage }}

  goldens:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - run: cargo run --locked --release -- replay verify replays tests/vectors/replays --sync-test
