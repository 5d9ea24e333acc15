"""Whether a document that is gone lives on under another name, which decides if its waiver goes along."""

from collections.abc import Callable
from functools import cache

from interlore_ci.repo.history import History
from interlore_ci.repo.workspace import Workspace


def renames_since(workspace: Workspace, base: str = "HEAD") -> Callable[[str, str], bool]:
    """By the history, or by a change on top of `base`. Git is asked only once a waiver's document is missing.

    Being absent is no evidence: the document may be on a branch that was never merged.
    """
    history = History(workspace.git)

    @cache
    def renamed(old: str, new: str) -> bool:
        if not workspace.git:
            return False
        before = workspace.commit_tree(base)
        if before.blob(old) is not None:
            return before.blob(new) is None
        return any(first in history.versions(new) for first in history.versions(old)[:1])

    return renamed
