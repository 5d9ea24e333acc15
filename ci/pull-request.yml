# Checks the decisions that a pull request adds or changes, and keeps one digest comment on it.
# fork-comment.yml refers to this workflow by its name.
name: interlore

on:
  pull_request:
    types: [opened, edited, synchronize, reopened] # the description is checked too
  merge_group:

permissions: {}

jobs:
  interlore:
    runs-on: ubuntu-latest
    timeout-minutes: 15 # keep it well above the judge's deadline, 5 minutes by default
    permissions:
      contents: read
      pull-requests: write # the digest comment
      # copilot-requests: write # for judge: copilot
    concurrency:
      group: interlore-${{ github.ref }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        with:
          path: ${{ runner.temp }}/interlore-index
          key: interlore-index-${{ github.run_id }}
          restore-keys: interlore-index-
      - uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        with:
          path: ${{ runner.temp }}/interlore-index/verdicts
          key: interlore-verdicts-${{ github.ref }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: interlore-verdicts-${{ github.ref }}-
      - uses: OWNER/interlore-ci@COMMIT
        id: interlore
        with:
          cache-dir: ${{ runner.temp }}/interlore-index
          # fail-on: issue # fail the job on a high-confidence conflict
          # judge: copilot # a model reads each changed document, and finds far more

      # Only this pull request can restore what it saves. Its next push then pays only for what changed.
      - uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        if: >-
          !cancelled() && steps.interlore.outputs.new-verdicts && github.event_name == 'pull_request'
        with:
          path: ${{ runner.temp }}/interlore-index/verdicts
          key: interlore-verdicts-${{ github.ref }}-${{ github.run_id }}-${{ github.run_attempt }}

      # A fork's token cannot comment, so its findings go to fork-comment.yml.
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        if: >-
          !cancelled() && steps.interlore.outputs.json && github.event_name == 'pull_request'
          && github.event.pull_request.head.repo.full_name != github.repository
        continue-on-error: true # Enterprise Server does not support this version
        with:
          name: interlore-findings
          path: ${{ steps.interlore.outputs.json }}
          retention-days: 1
