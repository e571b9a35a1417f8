# A tag vX.Y.Z builds, tests and publishes the packages. A run by hand publishes nothing.
name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # The packages' tests enter an older system's libraries with unshare and chroot.
      options: --privileged
    timeout-minutes: 90
    steps:
      - run: apt-get update -qq && apt-get install -y -qq bzip2 ca-certificates git
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - name: The tag is the project's version
        if: github.event_name == 'push'
        run: grep -F "project(cudalaunch-lint VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/test
      - run: scripts/package
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist
          if-no-files-found: error
  try:
    needs: build
    strategy:
      matrix:
        include:
          - image: almalinux:8
            prepare: dnf install -y gcc-c++ gzip python3.12-pip tar
            python: python3.12
          - image: ubuntu:22.04
            prepare: apt-get update -qq && apt-get install -y -qq g++ python3-venv
            python: python3
    runs-on: ubuntu-latest
    container: ${{ matrix.image }}
    steps:
      - run: ${{ matrix.prepare }}
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - name: The wheel
        run: |
          ${{ matrix.python }} -m venv /opt/venv
          /opt/venv/bin/pip install --no-index dist/*.whl
          /opt/venv/bin/cudalaunch-check --help
          /opt/venv/bin/cudalaunch-lint kernels/copy_narrow_slow.cu | grep -F '[narrow-block]'
          mv dist/*.tar.gz package.tar.gz
      - name: The archive, through the action
        uses: ./
        with:
          package: package.tar.gz
          paths: kernels
          options: --fail-on=never
  github:
    if: github.event_name == 'push'
    needs: try
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
      - run: |
          sha256sum -- *.whl *.tar.gz >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes -- *
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
  # PyPI must know this workflow as a trusted publisher, so a repository opts in.
  pypi:
    if: github.event_name == 'push' && vars.PUBLISH_TO_PYPI == 'true'
    needs: try
    runs-on: ubuntu-latest
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      # PyPI would take the archive for a source distribution.
      - run: rm dist/*.tar.gz
      - uses: pypa/gh-action-pypi-publish@release/v1
