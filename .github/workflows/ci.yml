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
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo test --workspace --locked
      - run: scripts/archive
      - run: target/release/andon demo
      - uses: actions/upload-artifact@v4
        with:
          name: andon-${{ matrix.os }}
          path: target/dist/*

  release:
    name: Publish the release tree
    if: github.ref_type == 'tag'
    needs: [everything, workflow, archive]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: ${{ runner.temp }}/archives
          merge-multiple: true
      - name: Check that the tag is this version's
        run: test "v$(jq -r .version .claude-plugin/plugin.json)" = "$GITHUB_REF_NAME"
      - run: scripts/release-tree "$RUNNER_TEMP/tree" "$RUNNER_TEMP"/archives/*.tar.gz
      # The branch has one commit, so that an install fetches one release's binaries.
      - run: git fetch "$RUNNER_TEMP/tree" release && git push --force origin FETCH_HEAD:refs/heads/release
