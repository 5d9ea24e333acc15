"""Builds commits without touching the work tree, the index or any ref."""

from collections.abc import Mapping

import pygit2
from pygit2.enums import FileMode

from interlore_ci.model.errors import InterloreError
from interlore_ci.repo.git import Git

# A runner has no git identity, and who acted is in the event or the pull request anyway.
OUR_IDENTITY = ("interlore", "interlore@noreply.invalid")


class UnsupportedRepositoryError(InterloreError):
    """We can read this repository, but cannot write commits to it."""


def build_commit(
    git: Git, parent: str | None, files: Mapping[str, bytes], message: str, author: tuple[str, str] = OUR_IDENTITY
) -> str:
    """The id of a new commit that is `parent` (a full id) with `files` added or replaced; `author` is (name, email)."""
    if git.object_format != "sha1":
        raise UnsupportedRepositoryError(
            "this repository uses SHA-256, which pygit2 cannot write, so it can have no ledger and no draft commits; "
            "outcomes stay in .interlore/proposals.yaml"
        )
    objects = git.text("rev-parse", "--path-format=absolute", "--git-path", "objects")
    try:
        # Opened on the objects alone: libgit2 refuses a whole repository that uses reftable or a sparse index.
        repository = pygit2.Repository()
        repository.set_odb(pygit2.Odb(objects))
        parents, old_tree = [], None
        if parent:
            parents.append(parent)
            old_tree = repository[parent].peel(pygit2.Tree)
        tree = _with_files(repository, old_tree, files)
        who = pygit2.Signature(*author)
        return str(repository.create_commit(None, who, who, message, tree, parents))
    except (pygit2.GitError, KeyError, OSError, ValueError) as error:
        raise InterloreError(f"cannot write a commit to {objects}: {error}") from error


def _with_files(repository: pygit2.Repository, tree: pygit2.Tree | None, files: Mapping[str, bytes]) -> pygit2.Oid:
    builder = repository.TreeBuilder() if tree is None else repository.TreeBuilder(tree)
    folders: dict[str, dict[str, bytes]] = {}
    for path, data in files.items():
        name, _, rest = path.partition("/")
        if rest:
            folders.setdefault(name, {})[rest] = data
            continue
        old = builder.get(name)
        if old is not None and old.filemode not in (FileMode.BLOB, FileMode.BLOB_EXECUTABLE):
            raise ValueError(f"{name} is not a regular file")
        mode = FileMode.BLOB if old is None else old.filemode
        builder.insert(name, repository.create_blob(data), mode)
    for name, inner in folders.items():
        old = builder.get(name)
        if old is not None and old.filemode != FileMode.TREE:
            raise ValueError(f"{name} is not a folder")
        subtree = None if old is None else repository[old.id].peel(pygit2.Tree)
        builder.insert(name, _with_files(repository, subtree, inner), FileMode.TREE)
    return builder.write()
