# Scans several repositories, and compares them in the job summary: shared choices, shared principles, opposite sides.
# The summary and the artifacts quote their documents, so run this in a repository that is as private as they are.
name: interlore organisation

on:
  schedule:
    - cron: "41 4 * * 1"
  workflow_dispatch:

permissions: {}

concurrency:
  group: interlore-organisation

env:
  # One a line, 256 at most.
  REPOSITORIES: |
    your-organisation/first
    your-organisation/second

jobs:
  list:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    outputs:
      repositories: ${{ steps.list.outputs.repositories }}
    steps:
      - id: list
        name: List the repositories
        run: echo "repositories=$(jq -cn '[env.REPOSITORIES | scan("\\S+")] | unique')" >>"$GITHUB_OUTPUT"

  scan:
    needs: list
    runs-on: ubuntu-latest
    timeout-minutes: 20
    continue-on-error: true # the last job names a repository that left no scan
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        repository: ${{ fromJSON(needs.list.outputs.repositories) }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          repository: ${{ matrix.repository }}
          token: ${{ secrets.INTERLORE_READ_TOKEN || github.token }} # other private repositories need the secret
          fetch-depth: 0 # decisions are dated from history
          persist-credentials: false
      - id: interlore
        uses: OWNER/interlore-ci@COMMIT
        with:
          install-only: true
      - name: Scan
        env:
          PYTHON: ${{ steps.interlore.outputs.python }}
          REPOSITORY: ${{ matrix.repository }}
        run: |
          file=$RUNNER_TEMP/scans/$REPOSITORY.json
          mkdir -p "${file%/*}"
          "$PYTHON" -I -m interlore_ci scan --dry-run --format json >"$file"
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: interlore-scan-${{ strategy.job-index }}
          path: ${{ runner.temp }}/scans
          include-hidden-files: true # a repository may be named .github
          retention-days: 1

  compare:
    needs: scan
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: interlore-scan-*
          merge-multiple: true
      - id: interlore
        uses: OWNER/interlore-ci@COMMIT
        with:
          install-only: true
      - name: Compare
        env:
          PYTHON: ${{ steps.interlore.outputs.python }}
        run: |
          scans=()
          for repository in $REPOSITORIES; do scans+=("$repository.json"); done
          "$PYTHON" -I -m interlore_ci patterns --format markdown "${scans[@]}" >>"$GITHUB_STEP_SUMMARY"
          "$PYTHON" -I -m interlore_ci patterns --format json "${scans[@]}" >"$RUNNER_TEMP/patterns.json"
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: interlore-patterns
          path: ${{ runner.temp }}/patterns.json
