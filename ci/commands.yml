# Records "/interlore VERB ID reason" comments from people with write permission, and refreshes the digest.
# Give the action the same config and judge inputs here as in the nightly run.
name: interlore commands

# Anyone can comment, so the job runs only the default branch's files, and never puts a comment's text in a shell.
# interlore asks GitHub for the author's permission before it obeys.
on: # zizmor: ignore[dangerous-triggers]
  issue_comment:
    types: [created]

permissions: {}

jobs:
  interlore:
    if: contains(github.event.comment.body, '/interlore') && github.event.comment.user.type != 'Bot'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write # the ledger on refs/notes/interlore
      issues: write # answers and digests on issues
      pull-requests: write # answers and digests on pull requests
    concurrency:
      group: interlore-commands-${{ github.event.issue.number }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        with:
          path: ${{ runner.temp }}/interlore-index
          key: interlore-index-${{ github.run_id }}
          restore-keys: interlore-index-
      - uses: OWNER/interlore-ci@COMMIT
        with:
          cache-dir: ${{ runner.temp }}/interlore-index
