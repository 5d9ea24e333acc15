"""The ledger in one clone."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from interlore_ci.ladder import ledger
from interlore_ci.ladder.event_format import encode_event
from interlore_ci.model.errors import InterloreError
from interlore_ci.repo.commits import UnsupportedRepositoryError, build_commit
from tests.support.ledger import add_raw_line, git_of, note, outcome, record, recorded
from tests.support.repo import Repo
from tests.support.tools import use_recent_git


def test_plain_git_reads_it_and_it_needs_no_commit_or_identity(repo, monkeypatch):
    for name in ("AUTHOR_NAME", "AUTHOR_EMAIL", "COMMITTER_NAME", "COMMITTER_EMAIL"):
        monkeypatch.delenv(f"GIT_{name}")
    assert recorded(repo) == []

    assert record(repo, "a", "b", "a") == 2

    assert [json.loads(line)["finding"] for line in note(repo).splitlines()] == recorded(repo) == ["a", "b"]


def test_nothing_is_written_when_nothing_is_new(repo):
    assert record(repo) == 0
    assert repo.git("for-each-ref") == ""
    record(repo, "a")
    before = repo.git("for-each-ref"), repo.git("count-objects")

    assert record(repo, "a") == 0

    assert (repo.git("for-each-ref"), repo.git("count-objects")) == before


def test_unknown_kinds_later_formats_and_damaged_lines_are_kept(repo):
    foreign = ['{"v":1,"time":"2026-01-01T00:00:00Z","kind":"vote","stars":3}', '{"v":9,"what":[]}', '{"v":1,"ti']
    for line in foreign:
        add_raw_line(repo, line)

    record(repo, "a")

    assert set(foreign) < set(note(repo).splitlines())
    assert [event.kind for event in ledger.read_events(git_of(repo))] == ["vote", "outcome"]


def test_it_outlives_rewritten_history_and_pruning(repo):
    repo.commit({"a.md": "a\n"})
    record(repo, "a")

    repo.git("commit", "--amend", "-m", "Rewritten")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "--prune=now")
    repo.git("notes", "--ref", "interlore", "prune")

    assert recorded(repo) == ["a"]


def test_a_notes_tree_spread_over_folders_keeps_one_ledger_and_its_other_notes(repo):
    files = {f"4b/{ledger.EMPTY_TREE[2:]}": encode_event(outcome("a")), f"ab/{'c' * 38}": b"another note\n"}
    repo.git("update-ref", ledger.LEDGER_REF, build_commit(git_of(repo), None, files, "Notes\n"))

    record(repo, "b")

    assert recorded(repo) == ["a", "b"]
    assert repo.git("ls-tree", "-r", "--name-only", ledger.LEDGER_REF).split() == list(files)


def test_eight_writers_in_one_clone_lose_nothing(repo):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: record(repo, name), "abcdefgh"))

    assert recorded(repo) == list("abcdefgh")


def test_a_ledger_past_its_limit_is_read_and_takes_only_outcomes(repo):
    git = git_of(repo)
    record(repo, "a")
    assert ledger.size_warning(git) is None
    ledger.append_events(git, [outcome("big", reason="x" * ledger.MAX_LEDGER_BYTES)])

    assert ledger.append_events(git, [outcome("b"), outcome("c", kind="intervention")]) == 1

    assert recorded(repo) == ["a", "b", "big"]
    assert "5,000,000 bytes" in ledger.size_warning(git)


def test_a_lock_left_by_a_killed_git_is_named_and_nothing_is_lost(repo, monkeypatch):
    monkeypatch.setattr(ledger, "ATTEMPTS", 2)
    record(repo, "a")
    repo.write({".git/refs/notes/interlore.lock": ""})

    with pytest.raises(InterloreError, match=r"interlore\.lock"):
        record(repo, "b")

    assert recorded(repo) == ["a"]


def test_worktrees_share_it(repo, tmp_path):
    repo.commit()
    repo.git("worktree", "add", str(tmp_path / "other"))

    record(Repo(tmp_path / "other"), "a")

    assert recorded(repo) == ["a"]


def test_reftable(tmp_path, monkeypatch):
    use_recent_git(monkeypatch, tmp_path)
    repo = Repo.create(tmp_path / "repo", "--ref-format=reftable")
    remote = Repo.create(tmp_path / "remote", "--ref-format=reftable", "--bare")

    record(repo, "a")
    record(repo, "b")
    ledger.sync(git_of(repo), str(remote.root))

    assert recorded(repo) == recorded(remote) == ["a", "b"]


def test_sha256_reads_as_empty_and_says_why_it_cannot_write(tmp_path):
    repo = Repo.create(tmp_path / "repo", "--object-format=sha256")

    assert recorded(repo) == []
    with pytest.raises(UnsupportedRepositoryError, match=r"SHA-256.*proposals\.yaml"):
        record(repo, "a")
