"""A listing remembers the ids of unchanged files, and must still see what is on disk."""

import os

import pytest

from interlore_ci.repo import work_tree
from interlore_ci.repo.trees import blob_id
from interlore_ci.repo.workspace import Workspace

PLAN = "docs/plans/0.md"


def listed(repo):
    with Workspace.open(str(repo.root)) as workspace:
        return workspace.work_tree.documents(key="documents")


@pytest.fixture
def known(repo, monkeypatch):
    """Its files count as settled, and were listed once."""
    monkeypatch.setattr(work_tree, "SETTLED_SECONDS", -1000)
    repo.commit({PLAN: "# Plan 0\n", "docs/plans/1.md": "# Plan 1\n"})
    os.utime(repo.root / PLAN, (1000, 1000))
    listed(repo)
    return repo


def test_an_unchanged_file_is_not_read(known, monkeypatch):
    monkeypatch.delattr(work_tree.WorkTree, "_from_disk")
    assert listed(known)[PLAN] == blob_id(b"# Plan 0\n")


def test_a_file_that_has_just_changed_is_read_each_time(repo, monkeypatch):
    monkeypatch.setattr(work_tree, "SETTLED_SECONDS", 1000)
    repo.commit({PLAN: "# Plan 0\n"})
    listed(repo)
    monkeypatch.setattr(work_tree.WorkTree, "_from_disk", lambda self, path: b"read")
    assert listed(repo)[PLAN] == blob_id(b"read")


def test_an_edit_of_the_same_length_is_seen(known):
    known.write({PLAN: "# Plan X\n"})
    assert listed(known)[PLAN] == blob_id(b"# Plan X\n")


def test_deleted_and_untracked_files_are_seen(known):
    (known.root / PLAN).unlink()
    known.write({"docs/plans/new.md": "# New\n"})
    assert list(listed(known)) == ["docs/plans/1.md", "docs/plans/new.md"]


def test_a_folder_that_was_moved_out_and_linked_is_not_followed(known, tmp_path_factory):
    outside = (known.root / "docs/plans").rename(tmp_path_factory.mktemp("outside") / "plans")
    (known.root / "docs/plans").symlink_to(outside)
    assert listed(known)[PLAN] == ""
