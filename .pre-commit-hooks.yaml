- id: interlore
  name: interlore
  description: Names new decisions that go against a principle or a standing decision. Never blocks a commit.
  entry: interlore check --hook
  language: python
  files: &documents (?i)\.(md|markdown|mdx|rst|adoc|asciidoc)$|(^|/)(prd|\.taskmaster/(docs|tasks)/.*)\.txt$
  types: [] # the default, [file], would leave out symbolic links
  stages: [pre-commit]
  require_serial: true
  verbose: true # pre-commit hides the output of a hook that passes
  minimum_pre_commit_version: "3.2.0"

- id: interlore-strict
  name: interlore (strict)
  description: As interlore, but fails on high-confidence drift or reversal.
  entry: interlore check --hook --fail-on issue
  language: python
  files: *documents
  types: []
  stages: [pre-commit]
  require_serial: true
  verbose: true
  minimum_pre_commit_version: "3.2.0"
