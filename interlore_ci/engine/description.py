"""A pull request's description as one more document. It can go against a rule, but it excuses nothing."""

import re
from collections.abc import Sequence

from interlore_ci.engine.pipeline import detect
from interlore_ci.engine.session import Session
from interlore_ci.engine.subjects import ChangedDocument
from interlore_ci.model.document import DESCRIPTION_PATH, Document
from interlore_ci.model.finding import MODERATE, Candidate, sealed
from interlore_ci.repo.document_store import TreeSettings
from interlore_ci.repo.snapshot import Snapshot
from interlore_ci.repo.trees import OverlayTree

# A template's box that is left empty says what the change does not do.
_EMPTY_BOX = re.compile(r"(?m)^[ \t]{0,12}[-*+] \[ \].*")


class Description:
    def __init__(self, session: Session, base: str, head: str, number: int, text: str) -> None:
        base_tree = session.commit_tree(base)
        self._authority = Snapshot(session, base_tree, TreeSettings(session, base_tree, lenient=True))
        data = _EMPTY_BOX.sub("", text).encode("utf-8", "replace")
        tree = OverlayTree(session.commit_tree(head), DESCRIPTION_PATH, data)
        self.snapshot = Snapshot(session, tree, self._authority.settings)  # the head, with the description
        self._session, self._number = session, number
        self._is_empty = not data.strip()

    def conflicts(self, in_documents: Sequence[Candidate]) -> list[Candidate]:
        """A description retells its change, so a rule that the change's documents go against is not cited again."""
        facts = None if self._is_empty else self.snapshot.facts(DESCRIPTION_PATH)
        if not facts:
            return []
        # What it says of its own status or of other records has no effect.
        facts = facts._replace(document=Document(DESCRIPTION_PATH, "plan", ticket=f"#{self._number}"))
        subject = ChangedDocument(facts, self._authority, self.snapshot, {}, None)
        cited = {_rule(candidate) for candidate in in_documents if candidate.confidence >= MODERATE}
        found = detect(self._session, [subject], self._authority, ())
        return [self._unexcused(candidate) for candidate in found if _rule(candidate) not in cited]

    def _unexcused(self, candidate: Candidate) -> Candidate:
        path = candidate.against.path if candidate.against else ""
        is_edited = self.snapshot.blob(path) != self._authority.blob(path)
        return candidate._replace(exception="", waived_by_change=f"it also edits {path}" if is_edited else "")


def _rule(candidate: Candidate) -> tuple[str, ...]:
    return sealed(candidate).against
