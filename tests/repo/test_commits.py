import pytest

from interlore_ci.model.errors import InterloreError
from interlore_ci.repo.commits import build_commit
from tests.support.ledger import git_of


def test_a_commit_changes_only_the_given_files_and_moves_nothing(repo):
    repo.write({"docs/a.md": "a\n", "docs/b.md": "b\n", "run.sh": "true\n"})
    (repo.root / "run.sh").chmod(0o755)
    parent = repo.commit()
    files = {"docs/a.md": b"new\n", "docs/deep/é.md": b"added\n", "run.sh": b"false\n"}

    commit = build_commit(git_of(repo), parent, files, "Draft\n", ("bot", "bot@example.com"))

    changes = repo.git("-c", "core.quotePath=false", "diff", "--name-status", parent, commit)
    assert changes.split() == ["M", "docs/a.md", "A", "docs/deep/é.md", "M", "run.sh"]
    assert repo.git("ls-tree", commit, "run.sh").startswith("100755")
    assert repo.git("log", "-1", "--format=%P %an %s", commit) == f"{parent} bot Draft"
    assert (repo.git("rev-parse", "HEAD"), repo.git("status", "--porcelain")) == (parent, "")
    repo.git("fsck", "--strict")


@pytest.mark.parametrize("path", ["link.md", "link.md/inner.md", "docs", "../outside.md", ".git/config"])
def test_links_folders_and_paths_that_leave_the_tree_are_refused(repo, path):
    (repo.root / "link.md").symlink_to("docs/a.md")
    parent = repo.commit({"docs/a.md": "a\n"})

    with pytest.raises(InterloreError, match="cannot write a commit"):
        build_commit(git_of(repo), parent, {path: b"text\n"}, "Draft\n")


def test_it_builds_on_a_shallow_partial_clone(repo, tmp_path):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.commit({"a.md": "a\n"})
    parent = repo.commit({"docs/b.md": "b\n"})
    clone = repo.clone(tmp_path / "clone", "--depth=1", "--filter=blob:none", "--no-checkout")

    commit = build_commit(git_of(clone), parent, {"docs/c.md": b"c\n"}, "Draft\n")

    assert clone.git("ls-tree", "-r", "--name-only", commit).split() == ["a.md", "docs/b.md", "docs/c.md"]
