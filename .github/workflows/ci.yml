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
            cuda-version=13.1 cuda-nvcc-impl cuda-cupti-dev cuda-driver-dev
          echo "$RUNNER_TEMP/cuda/bin" >> "$GITHUB_PATH"
      - run: .ci/run
