"""People edit the proposals file, and merge it."""

import subprocess

import pytest
import yaml

from interlore_ci.ladder.proposals_text import plain_text, written_entries
from interlore_ci.ladder.yaml_rewrite import plain_yaml, rewrite_yaml
from tests.support.texts import FAIL_OPEN, PHILOSOPHY, TELEMETRY, plan

FILE = ".interlore/proposals.yaml"
EDITED = """\
# Owned by the platform team
version: 1  # do not change
proposals:
  # wait for legal
  - id: p-001
    ticket: 0123  # in the old tracker
    release: 1.10
    on: yes
    note: |  # from the meeting
      First line
      # no comment
    tags: [a, "é #b", 007]  # sorted
    evidence:
      - path: a.md  # the first
        seen: 12:30
      # after a nested list
    status: pending
    gone: 1  # about a key that goes
# the end
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_comments_and_spellings_outlast_rewrites(newline):
    value, data = yaml.safe_load(EDITED), EDITED.replace("\n", newline).encode()
    del value["proposals"][0]["gone"]
    value["proposals"].insert(0, {"id": "p-002", "text": "two\nlines # here"})
    once = rewrite_yaml(FILE, value, [data])
    assert yaml.safe_load(once) == value and rewrite_yaml(FILE, value, [once]) == once
    text = once.decode().replace(newline, "\n")
    for kept in ("ticket: 0123  # in the old", "release: 1.10", "on: yes", "# sorted", "007", "12:30"):
        assert kept in text
    assert "# wait for legal\n- id: p-001" in text and text.endswith("# the end\n")
    assert text.count("#") == EDITED.count("#") + 1


def diverge(repo, ours, theirs, style="merge"):
    repo.commit({"PHILOSOPHY.md": PHILOSOPHY, **FAIL_OPEN})
    repo.run("scan")
    repo.commit()
    repo.git("branch", "topic")
    for branch, work in (("topic", theirs), ("main", ours)):
        repo.git("checkout", "-q", branch)
        work()
        repo.commit()
    merge = ["git", "-c", f"merge.conflictStyle={style}", "merge", "topic"]
    assert subprocess.run(merge, cwd=repo.root, capture_output=True).returncode == 1


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_a_scan_joins_what_two_branches_found_and_wrote(repo, style):
    def work(name, decision):
        repo.commit({f"docs/plans/{name}.md": plan(decision)}, "2026-03-01")
        repo.run("scan")
        repo.write({FILE: repo.read(FILE).replace("- id: p-002", f"# ask {name}\n- id: p-002\n  {name}: 0123")})

    diverge(repo, lambda: work("cli", TELEMETRY), lambda: work("ads", "Add telemetry to the ad banners."), style)
    assert "New proposals: 0" in repo.run("scan").stdout
    text = repo.read(FILE)
    assert [proposal["id"] for proposal in yaml.safe_load(text)["proposals"]] == ["p-001", "p-002", "p-003"]
    assert "# ask cli\n- id: p-002\n  cli: 0123" in text and "# ask ads\n- id: p-003\n  ads: 0123" in text


def test_two_peoples_values_for_one_key_are_left_to_them(repo):
    def own(name):
        repo.write({FILE: repo.read(FILE).replace("- id: p-001", f"- id: p-001\n  owner: {name}")})

    diverge(repo, lambda: own("search"), lambda: own("billing"))
    before = repo.read(FILE)
    assert "two branches changed 'owner'" in repo.run("scan", code=2).stderr
    assert repo.read(FILE) == before


def test_a_piece_of_evidence_takes_one_line_and_review_quotes_a_principle_once(repo):
    repo.commit({"PHILOSOPHY.md": "# Philosophy\n\n- No telemetry.\n", **FAIL_OPEN})
    repo.commit({"docs/plans/installer.md": plan(TELEMETRY)}, "2026-03-01")
    repo.run("scan")
    assert sum("path:" in line and "excerpt:" in line for line in repo.read(FILE).splitlines()) == 4
    assert repo.run("review", "--dry-run").stdout.count("No telemetry") == 1


def test_writing_only_the_changed_proposals_gives_the_same_text():
    odd = {"id": "p-002", "text": "two\n- lines\n", "proposals": [{"at": "12:30"}], "list": ["a b", []]}
    stored = {"note": "x\nproposals:\n", "proposals": [{"id": "p-001", "n": 1}, odd], "more": [{"id": "p-001"}]}
    text = plain_text(stored, {})
    assert text == plain_yaml(stored)
    changed = stored | {"proposals": [{"id": "p-001", "n": 2}, odd, {"id": "p-003"}]}
    assert plain_text(changed, written_entries(text, stored)) == plain_yaml(changed)
