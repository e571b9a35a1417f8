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
    description: An installed cudalaunch-lint. Without one, the action builds it and caches it.
    default: ""
runs:
  using: composite
  steps:
    - id: sources
      if: inputs.executable == ''
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find CMakeLists.txt cmake lint rules docs/rules -type f -exec sha256sum {} + | sort |
          cat - /etc/os-release | sha256sum)
        echo "key=cudalaunch-lint-$RUNNER_ARCH-${hash%% *}" >>"$GITHUB_OUTPUT"
    - id: cache
      if: inputs.executable == ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/cudalaunch-lint
        key: ${{ steps.sources.outputs.key }}
    - if: inputs.executable == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        "$GITHUB_ACTION_PATH/scripts/setup" cudalaunch-lint
        cp "$GITHUB_ACTION_PATH/build/bin/cudalaunch-lint" "$RUNNER_TEMP"
    # Saved now, since a job that fails on a finding would save nothing at its end.
    - if: inputs.executable == '' && steps.cache.outputs.cache-hit != 'true'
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
        LINT_EXECUTABLE: ${{ inputs.executable }}
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
