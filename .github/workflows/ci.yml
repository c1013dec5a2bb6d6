# The stages of .ci/run that each change must pass, side by side. nightly.yml has the others.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  stage:
    strategy:
      fail-fast: false
      matrix:
        stage: [test, lint, release, plans, wasm, pages]
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/stage
        with:
          name: ${{ matrix.stage }}
