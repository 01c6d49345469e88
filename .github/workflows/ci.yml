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
    timeout-minutes: 90
    container:
      # Its clang-format and clang-tidy are version 14, for which the source is kept clean.
      image: debian:12
      # The sanitizers run with address randomisation off, which the default profile forbids.
      options: --security-opt seccomp=unconfined
    steps:
      - uses: actions/checkout@v4
      - run: ${{ matrix.command }}

  # Neither of these jobs has ever been run; see docs/building.md.
  macos:
    runs-on: macos-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: brew install cmocka pkgconf
      - run: cmake -S . -B build -DTICKWORK_TESTS=ON -DTICKWORK_MODULES=OFF -DCMAKE_PREFIX_PATH="$(brew --prefix)"
      - run: cmake --build build --parallel 3
      - run: ctest --test-dir build --output-on-failure --parallel 3

  # The core's tests need GCC's extensions, so this builds both libraries and the examples, and runs
  # the golden run.
  msvc:
    runs-on: windows-latest
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: cmake -S . -B build/all -DTICKWORK_TESTS=OFF -DTICKWORK_MODULES=OFF
      - run: cmake --build build/all --config Release --parallel
      - run: cmake -S tests/cross -B build/cross -DTWO_FILES=OFF
      - run: cmake --build build/cross --config Release --parallel
      - run: build/cross/Release/golden.exe 8 | diff --strip-trailing-cr - tests/golden/golden.expected
