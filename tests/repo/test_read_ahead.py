"""Workers fill the cache with just what the run itself would have put there."""

import pytest

from interlore_ci.repo import read_ahead
from interlore_ci.repo.document_store import DocumentStore
from tests.support.texts import FAIL_OPEN, HARMLESS, PHILOSOPHY, TELEMETRY, plan


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_do_the_reading_and_change_no_result(repo, tmp_path, monkeypatch, method):
    record = "# Use Redis for sessions\n\nStatus: accepted\n\n## Decision\n\nWe will use Redis for sessions.\n"
    documents = {**FAIL_OPEN, "docs/plans/usage.md": plan(TELEMETRY), "docs/adr/0001-redis.md": record}
    repo.commit({"PHILOSOPHY.md": PHILOSOPHY, **documents})
    alone = repo.json("scan", "--dry-run", "--cache-dir", tmp_path / "alone")
    parsed_here, parse = set(), DocumentStore.parse

    def noted(self, path, warn=True):
        parsed_here.add(path)
        return parse(self, path, warn)

    monkeypatch.setattr(DocumentStore, "parse", noted)
    monkeypatch.setattr(read_ahead, "_workers_for", lambda paths: 2 if paths else 0)
    monkeypatch.setattr(read_ahead, "_start_method", lambda: method)
    assert alone["findings"] and repo.json("scan", "--dry-run") == alone
    assert parsed_here.isdisjoint(documents)


@pytest.mark.parametrize("workers", [0, 2])
def test_a_document_saved_during_a_run_is_not_remembered_as_its_earlier_version(repo, monkeypatch, workers):
    committed = {"docs/plans/usage.md": plan(HARMLESS)}
    repo.commit({"PHILOSOPHY.md": PHILOSOPHY, **FAIL_OPEN, **committed})

    def save_after_the_listing(paths):
        repo.write({"docs/plans/usage.md": plan(TELEMETRY)})
        return workers if paths else 0

    with monkeypatch.context() as patched:
        patched.setattr(read_ahead, "_workers_for", save_after_the_listing)
        assert "drift" in [finding["type"] for finding in repo.shown("scan", "--dry-run")]
    repo.write(committed)
    assert "drift" not in [finding["type"] for finding in repo.shown("scan", "--dry-run")]
