# Builds the command for each platform, and attaches it to a draft release if a version was tagged.
# Start it by hand to try the builds without a release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A binary for glibc would start only on systems as new as the runner. One for musl is static.
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, extension: .exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      TARGET_NAME: ${{ matrix.target }}
      COMMAND: bottomwell${{ matrix.extension }}
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install 1.95 --profile minimal --target "$TARGET_NAME"
      - name: Install the C compiler for musl, which the allocator needs
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq musl-tools
          echo TARGET_CC=musl-gcc >> "$GITHUB_ENV"
      - run: cargo +1.95 build --locked --release --target "$TARGET_NAME"
      - run: cp "target/$TARGET_NAME/release/$COMMAND" .
      - name: Check that the tag is the command's version
        if: github.ref_type == 'tag'
        run: test "$("./$COMMAND" --version)" = "bottomwell ${GITHUB_REF_NAME#v}"
      - name: Check that it needs no library
        if: runner.os == 'Linux'
        run: file "$COMMAND" | grep -E 'static(-pie|ally) linked'
      - run: '"./$COMMAND" replay verify replays tests/vectors/replays --sync-test'
      - run: tar -czf "bottomwell-$TARGET_NAME.tar.gz" "$COMMAND" README.md LICENSE-*
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: bottomwell-*.tar.gz

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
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
