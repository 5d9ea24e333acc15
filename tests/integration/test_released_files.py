"""What release 0.1 stored must open whole in every later one. Never regenerate these fixtures."""

import shutil

import pytest
import yaml

from interlore_ci.ladder.ledger import EMPTY_TREE
from tests.support.repo import PROJECT

RELEASE = PROJECT / "tests/fixtures/release-0.1"
PROPOSALS = ".interlore/proposals.yaml"


@pytest.fixture
def released(repo):
    shutil.copytree(RELEASE / "project", repo.root, dirs_exist_ok=True)
    repo.commit()
    repo.git("notes", "--ref", "interlore", "add", "-F", str(RELEASE / "ledger.jsonl"), EMPTY_TREE)
    return repo


def test_every_setting_rule_and_answer_still_holds(released):
    result = released.json("scan")
    findings = {finding["path"] if finding["against"] else "pattern": finding for finding in result["findings"]}
    assert result["warnings"] == []
    assert findings["docs/plans/launch.md"]["detector"] == "rule"
    for path, reason in {
        "docs/plans/kernel.md": "only in the ledger",
        "docs/plans/installer.md": "opt-in",
        "docs/plans/labs.md": "Experiments measure their own use.",
        "pattern": "it depends",
    }.items():
        assert findings[path]["rung"] == "silent" and findings[path]["reason"].endswith(reason)
    status = released.json("status")
    assert (status["ladder"]["raised"], status["ladder"]["issues_per_week"]) == (1, 2)
    assert status["counts"]["unruled_principles"] == 0


def test_a_scan_and_an_answer_keep_what_was_stored(released):
    def kept():
        stored = yaml.safe_load(released.read(PROPOSALS))
        return [(p["id"], p["finding"], p["status"]) for p in stored["proposals"]], stored["rejected_patterns"]

    before = kept()
    released.run("scan")
    assert kept() == before
    released.run("reject", "docs/plans/launch.md:5")
    lines = released.git("notes", "--ref", "interlore", "show", EMPTY_TREE).splitlines()
    assert set((RELEASE / "ledger.jsonl").read_text(encoding="utf-8").splitlines()) < set(lines)
