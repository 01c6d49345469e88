name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        command: [.ci/run, ./dev cross]
    name: ${{ matrix.command }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    container:
      # Its clang-format and clang-tidy are version 14, for which the source is kept clean.
      image: debian:12
      # The sanitizers run with address randomisation off, which the default profile forbids.
      options: --security-opt seccomp=unconfined
    steps:
      - uses: actions/checkout@v4
      - run: ${{ matrix.command }}
