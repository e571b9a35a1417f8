name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 40
    steps:
      - run: apt-get update -qq && apt-get install -y -qq bzip2 ca-certificates git
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
      # The examples are slow on purpose, so their findings are no failure.
      - uses: ./
        with:
          executable: build/bin/cudalaunch-lint
          paths: kernels
          options: --fail-on=never
  # The same with nvcc and CUPTI, but no GPU. The replay library must build, and no test that needs
  # a toolkit may skip.
  toolkit:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    env:
      CUDALAUNCH_REQUIRE_TOOLKIT: "1"
    steps:
      - run: apt-get update -qq && apt-get install -y -qq bzip2 ca-certificates git
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
      - name: Install the toolkit
        run: |
          micromamba create -qy -p "$RUNNER_TEMP/cuda" -c conda-forge \
            cuda-version=13.1 cuda-nvcc-impl cuda-cupti-dev
          echo "$RUNNER_TEMP/cuda/bin" >> "$GITHUB_PATH"
      - run: .ci/run
  # Follows what scripts/prerequisites tells a user of Ubuntu.
  ubuntu:
    strategy:
      matrix:
        os: [ubuntu-22.04, ubuntu-24.04]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - run: wget -q https://apt.llvm.org/llvm.sh && sudo bash llvm.sh 22
      - if: matrix.os == 'ubuntu-22.04'
        uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: cudalaunch
          create-args: -c conda-forge cmake nlohmann_json tomlplusplus python
      - run: scripts/lint
        shell: bash -el {0}
