name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  everything:
    name: Every check, with the real client
    runs-on: ubuntu-latest
    container:
      image: rust:1.95-bookworm
      # The client runs in a network namespace of its own.
      options: --privileged
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: git config --global --add safe.directory "$PWD"
      - run: bash .ci/run

  workflow:
    name: This workflow
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: docker://rhysd/actionlint:latest

  archive:
    name: Test and archive on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo test --workspace --locked
      - run: scripts/archive
      - run: target/release/andon demo
      - uses: actions/upload-artifact@v4
        with:
          name: andon-${{ matrix.os }}
          path: target/dist/*
