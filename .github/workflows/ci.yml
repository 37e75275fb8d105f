name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  PROFILE: dev

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    env:
      # With `micromamba` on PATH, the Makefile would take engines from conda-forge, and no download would be tried.
      TFCORNER_SOURCE: official
    steps:
      - uses: actions/checkout@v6
      # The tests get real providers through it.
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - uses: ./.github/actions/rust
        with:
          engines: test
      # The test of a full disk mounts a small one, in a user namespace.
      - if: runner.os == 'Linux'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: make lint
      - if: runner.os == 'Linux'
        run: make test
      # Without CI, the tests that need `micromamba` are skipped.
      - if: runner.os != 'Linux'
        run: env -u CI make test
      - run: make acceptance
      - if: runner.os == 'Linux'
        run: make test-browser CHROMIUM=google-chrome

  workflows:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v6
      - uses: mamba-org/setup-micromamba@v3
        with:
          environment-name: lint
          create-args: actionlint shellcheck
      - run: micromamba run -n lint make lint-workflows

  # Uses the composite action as another repository would.
  action:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/run
        env:
          # A caller's own variables must not steer the build.
          PROFILE: staging
        with:
          path: scenarios/upstream/defaults-31978
          engines: terraform@latest tofu@latest
