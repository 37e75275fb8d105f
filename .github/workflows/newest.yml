name: Newest releases

# A failure here is an early warning: a release changed a behaviour, or fixed a known bug.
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
      - uses: actions/checkout@v5
      - uses: ./.github/actions/rust
      - run: make newest MARKDOWN="$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: target/reports/newest.html
