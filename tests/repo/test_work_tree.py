"""A long listing takes blob ids from git's index, and must still see what is on disk."""

import pytest

from interlore_ci.repo.git import Git
from interlore_ci.repo.trees import blob_id
from interlore_ci.repo.work_tree import MOST_HASHED, WorkTree

PLAN = "docs/plans/0.md"


@pytest.fixture
def many(repo):
    repo.commit({f"docs/plans/{number}.md": f"# Plan {number}\n" for number in range(MOST_HASHED + 1)})
    return repo


def listed(repo):
    return WorkTree(str(repo.root), Git(repo.root)).documents()


def test_an_unchanged_file_is_not_read(many, monkeypatch):
    monkeypatch.delattr(WorkTree, "_from_disk")
    assert listed(many)[PLAN] == blob_id(b"# Plan 0\n")


@pytest.mark.parametrize("flag", ["--no-assume-unchanged", "--assume-unchanged", "--skip-worktree"])
def test_an_edit_of_the_same_length_is_seen(many, flag):
    many.git("update-index", flag, PLAN)
    many.write({PLAN: "# Plan X\n"})
    assert listed(many)[PLAN] == blob_id(b"# Plan X\n")


def test_deleted_untracked_and_announced_files_are_seen(many):
    (many.root / PLAN).unlink()
    many.write({"docs/plans/new.md": "# New\n", "docs/plans/announced.md": "# Announced\n"})
    many.git("add", "--intent-to-add", "docs/plans/announced.md")
    found = listed(many)
    assert PLAN not in found
    assert found["docs/plans/new.md"] == blob_id(b"# New\n")
    assert found["docs/plans/announced.md"] == blob_id(b"# Announced\n")


def test_a_filtered_file_is_known_by_its_text_on_disk(many):
    many.git("config", "filter.shout.clean", "tr a-z A-Z")
    many.write({".gitattributes": "0.md filter=shout\n"})
    many.git("add", "--renormalize", PLAN)
    assert many.git("show", f":{PLAN}") == "# PLAN 0"
    assert listed(many)[PLAN] == blob_id(b"# Plan 0\n")


def test_a_folder_that_was_moved_out_and_linked_is_not_followed(many, tmp_path_factory):
    outside = (many.root / "docs/plans").rename(tmp_path_factory.mktemp("outside") / "plans")
    (many.root / "docs/plans").symlink_to(outside)
    assert listed(many)[PLAN] == ""
