name: cudalaunch-lint
description: Annotate a pull request with the CUDA launches and lines that waste the GPU.
inputs:
  paths:
    description: Files and folders to lint, one a line.
    default: .
  options:
    description: More options for cudalaunch-lint, and compiler flags after `--`, one a line.
    default: ""
  changed-since:
    description: Report only what changed since this revision. Empty for everything.
    default: ${{ github.event.pull_request.base.sha }}
  sarif-file:
    description: Also write a SARIF report to this file.
    default: ""
  executable:
    description: An installed cudalaunch-lint.
    default: ""
  package:
    description: >-
      The path or URL of a wheel or an archive. With neither this nor `executable`, the action takes
      the cudalaunch-lint on the PATH, or else builds it and caches it.
    default: ""
runs:
  using: composite
  steps:
    - id: built
      shell: bash
      env:
        LINT_EXECUTABLE: ${{ inputs.executable }}
        LINT_PACKAGE: ${{ inputs.package }}
      run: '"$GITHUB_ACTION_PATH/scripts/action-program"'
    - id: sources
      if: steps.built.outputs.path == ''
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find CMakeLists.txt cmake lint rules docs/rules -type f -exec sha256sum {} + | sort |
          cat - /etc/os-release | sha256sum)
        echo "key=cudalaunch-lint-$RUNNER_ARCH-${hash%% *}" >>"$GITHUB_OUTPUT"
    - id: cache
      if: steps.built.outputs.path == ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/cudalaunch-lint
        key: ${{ steps.sources.outputs.key }}
    - if: steps.built.outputs.path == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        "$GITHUB_ACTION_PATH/scripts/setup" cudalaunch-lint
        cp "$GITHUB_ACTION_PATH/build/bin/cudalaunch-lint" "$RUNNER_TEMP"
    # Saved now, since a job that fails on a finding would save nothing at its end.
    - if: steps.built.outputs.path == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/cudalaunch-lint
        key: ${{ steps.sources.outputs.key }}
    - shell: bash
      env:
        LINT_PATHS: ${{ inputs.paths }}
        LINT_OPTIONS: ${{ inputs.options }}
        LINT_CHANGED_SINCE: ${{ inputs.changed-since }}
        LINT_SARIF_FILE: ${{ inputs.sarif-file }}
        LINT_EXECUTABLE: ${{ steps.built.outputs.path }}
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
