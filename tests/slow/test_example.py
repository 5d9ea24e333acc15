"""examples/notebook shows what the documentation says it shows."""

import pytest

from tests.support.scans import example_project


@pytest.mark.parametrize("folder", [None, "", "examples/notebook/"], ids=["outside git", "at the root", "in a folder"])
def test_a_scan_finds_one_drift_one_reversal_and_three_proposals(repo, tmp_path, folder):
    if folder is None:
        repo = example_project(tmp_path / "plain")
    else:
        repo.commit({"README.md": "An earlier commit."})
        example_project(repo.root / folder)
        repo.commit(day="2027-01-01")
    shown = repo.shown("scan", "--dry-run", cwd=folder or ".")

    assert sorted(finding["type"] for finding in shown) == ["drift", "emerging", "emerging", "emerging", "reversal"]
    conflicts = [finding for finding in shown if finding["against"]]
    assert {tuple(place["path"].removeprefix(folder or "") for place in (f, f["against"])) for f in conflicts} == {
        ("docs/plans/usage-insights.md", "PHILOSOPHY.md"),
        ("docs/adr/0004-use-tantivy-for-search.md", "docs/adr/0002-use-sqlite-for-search.md"),
    }
