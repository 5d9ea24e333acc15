# Scans the default branch, records outcomes in the ledger, and keeps the standing digest issue.
name: interlore nightly

on:
  schedule:
    - cron: "23 3 * * *"
  workflow_dispatch:

permissions: {}

jobs:
  interlore:
    runs-on: ubuntu-latest
    timeout-minutes: 20 # keep it well above the judge's deadline, 5 minutes by default
    permissions:
      contents: write # the ledger on refs/notes/interlore, and the branch of a draft
      issues: write # the standing digest and the issues
      pull-requests: read # outcomes given on pull requests; max-rung draft needs write
      # copilot-requests: write # for judge: copilot
    concurrency:
      group: interlore-nightly
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0 # decisions and principles are dated from history
          persist-credentials: false
      - uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        with:
          path: ${{ runner.temp }}/interlore-index
          key: interlore-index-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: interlore-index-
      - uses: OWNER/interlore-ci@COMMIT
        with:
          cache-dir: ${{ runner.temp }}/interlore-index
          max-rung: digest # issue also opens up to 3 issues a week; draft also opens one draft pull request
          # judge: copilot # a model reads the documents, and finds far more

      # Every branch can restore what the default branch saved, so no other branch saves. It holds the judge's verdicts too.
      - uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        if: >-
          !cancelled()
          && (github.event_name == 'schedule' || github.ref == format('refs/heads/{0}', github.event.repository.default_branch))
        with:
          path: ${{ runner.temp }}/interlore-index
          key: interlore-index-${{ github.run_id }}-${{ github.run_attempt }}
