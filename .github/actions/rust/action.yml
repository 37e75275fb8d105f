name: Set up Rust
description: The toolchain and caches that the workflows of this repository share

inputs:
  engines:
    description: A name for the set of engines that the job fetches; with none, no engines are cached
    default: ""

runs:
  using: composite
  steps:
    - shell: bash
      run: |
        version=$(make -s rust-version)
        rustup toolchain install "$version" --profile minimal --component clippy,rustfmt --no-self-update
        rustup default "$version"
        echo "TFCORNER_CACHE_DIR=$RUNNER_TEMP/tfcorner" >> "$GITHUB_ENV"
    - uses: Swatinem/rust-cache@v2
    - id: matrix
      if: inputs.engines != ''
      shell: bash
      run: echo "engines=$(make -s matrix-list | tr ' ' _)" >> "$GITHUB_OUTPUT"
    - if: inputs.engines != ''
      uses: actions/cache@v5
      with:
        path: ${{ runner.temp }}/tfcorner/engines
        key: ${{ inputs.engines }}-${{ runner.os }}-${{ runner.arch }}-${{ steps.matrix.outputs.engines }}
