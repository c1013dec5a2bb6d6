# Builds the command for each platform when a version is tagged, and attaches it to a draft release.
# This workflow has been linted, but never run.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, name: linux-x86_64 }
          - { os: ubuntu-24.04-arm, name: linux-aarch64 }
          - { os: macos-latest, name: macos-aarch64 }
          - { os: windows-latest, name: windows-x86_64, extension: .exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install 1.95 --profile minimal
      - run: cargo +1.95 build --locked --release
      - run: target/release/bottomwell replay verify replays tests/vectors/replays --sync-test
      - run: |
          cp "target/release/bottomwell${{ matrix.extension }}" .
          tar -czf "bottomwell-$GITHUB_REF_NAME-${{ matrix.name }}.tar.gz" "bottomwell${{ matrix.extension }}" README.md LICENSE-*
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: bottomwell-*.tar.gz

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum -- *.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --title "$GITHUB_REF_NAME" -- *.tar.gz SHA256SUMS
