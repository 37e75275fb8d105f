name: Newest releases

# A failure here is an early warning: a release changed a behaviour, fixed a known bug, or has a new one.
on:
  schedule:
    - cron: "23 5 * * 4"
  workflow_dispatch:

permissions:
  contents: read

env:
  PROFILE: dev
  TFCORNER_SOURCE: official

jobs:
  newest:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/rust
      - run: make newest MARKDOWN="$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: report
          path: target/reports/newest.html
          overwrite: true

  hunt:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      ENGINES: terraform@latest terraform@prerelease tofu@latest tofu@prerelease
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/rust
      # Each week draws other probes, and a repeat of a run draws the same.
      - run: make hunt ARGS="--seed $GITHUB_RUN_NUMBER --time 20m --json target/reports/hunt.json --html target/reports/hunt.html"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: findings
          path: target/reports/hunt*
          overwrite: true
