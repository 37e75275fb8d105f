name: Run tfcorner scenarios
description: Runs scenarios on Terraform and OpenTofu releases, with annotations and a job summary

inputs:
  path:
    description: The directory of scenarios
    default: scenarios
  engines:
    description: Engines in the forms of `-e`, separated by white space, such as `terraform@>=1.9 tofu@latest`
    default: terraform@latest tofu@latest
  args:
    description: More options for `tfcorner run`, separated by white space
    default: ""

outputs:
  reports:
    description: A directory with `results.json`, `junit.xml` and `report.html`
    value: ${{ steps.run.outputs.reports }}

runs:
  using: composite
  steps:
    # The action installs the tfcorner of its own revision, once for each revision and platform.
    - id: source
      shell: bash
      run: echo "digest=$(make -s -C "$GITHUB_ACTION_PATH/../../.." source-digest)" >> "$GITHUB_OUTPUT"
    - id: binaries
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/tfcorner/bin
        key: tfcorner-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - if: steps.binaries.outputs.cache-hit != 'true'
      shell: bash
      env:
        # Empty when the action is used from a checkout.
        REPOSITORY: ${{ github.action_repository }}
      run: bash "$GITHUB_ACTION_PATH/install.sh" "$RUNNER_TEMP/tfcorner" "${REPOSITORY:+$GITHUB_SERVER_URL/$REPOSITORY}"
    - if: steps.binaries.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/tfcorner/bin
        key: ${{ steps.binaries.outputs.cache-primary-key }}
    # Keyed by what the engines resolve to today, so that `latest` does not leave the cache stale.
    - id: releases
      shell: bash
      env:
        ENGINES: ${{ inputs.engines }}
        TFCORNER_CACHE_DIR: ${{ runner.temp }}/tfcorner
      run: |
        set -f
        # shellcheck disable=SC2086 # split into words on purpose
        digest=$("$RUNNER_TEMP/tfcorner/bin/tfcorner" engines list $ENGINES | cut -d ' ' -f 1 | shasum -a 256)
        echo "digest=${digest%% *}" >> "$GITHUB_OUTPUT"
    - uses: actions/cache@v5
      with:
        path: ${{ runner.temp }}/tfcorner/engines
        key: tfcorner-engines-${{ runner.os }}-${{ runner.arch }}-${{ steps.releases.outputs.digest }}
    - id: run
      shell: bash
      env:
        SCENARIOS: ${{ inputs.path }}
        ENGINES: ${{ inputs.engines }}
        ARGS: ${{ inputs.args }}
        TFCORNER_CACHE_DIR: ${{ runner.temp }}/tfcorner
      run: |
        set -f
        reports=$(mktemp -d "$RUNNER_TEMP/tfcorner-reports.XXXXXX")
        echo "reports=$reports" >> "$GITHUB_OUTPUT"
        options=()
        for engine in $ENGINES; do options+=(-e "$engine"); done
        # shellcheck disable=SC2086 # split into words on purpose
        "$RUNNER_TEMP/tfcorner/bin/tfcorner" run "$SCENARIOS" "${options[@]}" $ARGS \
          --markdown "$GITHUB_STEP_SUMMARY" --json "$reports/results.json" \
          --junit "$reports/junit.xml" --html "$reports/report.html"
