"""Which came first, for documents that are not part of a change."""

import re
from functools import cache, lru_cache
from itertools import pairwise

from interlore_ci.documents.encoding import decode
from interlore_ci.documents.reader import MAX_DOCUMENT_BYTES
from interlore_ci.model.document import Document, Place
from interlore_ci.model.errors import UnreadableDocumentError
from interlore_ci.model.finding import Candidate
from interlore_ci.repo.history import GitHistory, Version
from interlore_ci.repo.workspace import Workspace
from interlore_ci.text.words import words

SAME_TEXT = 0.8  # of a quote's word pairs, so that markup and a mended typo do not make a statement new
_UNCOMMITTED = 1 << 60  # after the order of any commit
_LINK_TARGET = re.compile(r"\]\([^()\s]{0,500}\)")


class Dating:
    def __init__(self, workspace: Workspace) -> None:
        self._git = workspace.git
        self._history = GitHistory(workspace.git, workspace.cache)
        self._first_holding = cache(self._find_first)
        self._pairs_of = lru_cache(maxsize=16)(self._read_pairs)

    def date(self, document: Document) -> str | None:
        return document.date or self._history.first_date(document.path)

    def order(self, document: Document) -> tuple[str, int, str]:
        """Sorts documents from old to new. One that is neither dated nor committed is the newest."""
        versions = self._history.versions(document.path)
        first_commit = versions[0].order if versions else _UNCOMMITTED
        return self.date(document) or "9999", first_commit, document.path

    def dated(self, finding: Candidate, document: Document) -> Candidate:
        """A drift finding, marked if its decision is older than its principle, or if nobody can tell."""
        if finding.type != "drift" or not finding.against or not self._git:
            return finding
        if self._git.shallow:
            return finding._replace(undated=True)
        return finding._replace(predates=self._predates(finding.place, finding.against, document))

    def _predates(self, decision: Place, principle: Place, document: Document) -> bool:
        if not self._history.versions(principle.path):
            return False
        decided = self._first_holding(decision)
        if not decided:
            return False
        stated = self._first_holding(principle)
        if not stated:  # the principle is not committed yet
            return True
        if decided.order != stated.order:
            return decided.order < stated.order and decided.date <= stated.date
        # One commit brought both. If it began the history, the principle's own age is unknown.
        return stated.order > 0 and (document.date or stated.date) < stated.date

    def _find_first(self, place: Place) -> Version | None:
        quote = set(pairwise(words(place.excerpt)))
        for version in self._history.versions(place.path):
            if len(quote & self._pairs_of(version.blob)) >= SAME_TEXT * len(quote):
                return version
        return None

    def _read_pairs(self, blob: str) -> set[tuple[str, str]]:
        if not self._git:
            return set()
        data = self._git.blob(blob, MAX_DOCUMENT_BYTES)
        try:
            return set(pairwise(words(_LINK_TARGET.sub(" ", decode(data or b"")))))
        except UnreadableDocumentError:
            return set()
