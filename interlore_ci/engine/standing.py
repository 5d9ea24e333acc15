"""Drift and reversals in documents as they stand, where dates decide what came first."""

from functools import cached_property

from interlore_ci.detectors.exemptions import exempt
from interlore_ci.detectors.reversals.findings import LIKENESS
from interlore_ci.documents.changes import in_force
from interlore_ci.engine import conflicts
from interlore_ci.engine.dating import Dating
from interlore_ci.engine.library import Library
from interlore_ci.model.document import Facts
from interlore_ci.model.finding import MODERATE, Finding
from interlore_ci.repo.trees import blob_id

# By now a team has marked most of its real reversals, so an old pair of similar records needs a closer likeness.
LIKENESS_IN_HISTORY = 0.7


class StandingConflicts:
    def __init__(self, library: Library) -> None:
        self._library = library
        self.dating = Dating(library.workspace)

    def drift(self, facts: Facts) -> list[Finding]:
        """Before dates and exceptions."""
        library, path = self._library, facts.document.path
        version = f"{library.tree.blob(path)} {library.baseline_version}"
        return library.workspace.index.memo("drift", path, version, lambda: conflicts.drift(in_force(facts), library))

    def find(self, facts: Facts) -> list[Finding]:
        library, facts, document = self._library, in_force(facts), facts.document
        findings = self.drift(facts)
        order = self.dating.order(document) if library.records else None

        def earlier(path: str) -> bool:
            return order is not None and self._orders[path] < order

        if library.records:
            version = f"{library.tree.blob(document.path)} {order} {self._log_version}"
            findings = findings + library.workspace.index.memo(
                "reversals", document.path, version, lambda: conflicts.reversals(facts, library, library, earlier)
            )
        findings = conflicts.judged(facts, findings, library, library, earlier)
        return [self._settle(finding, facts) for finding in findings]

    def _settle(self, finding: Finding, facts: Facts) -> Finding:
        """Apply the dates and the config's exceptions. Reading history is not worth it for a silent finding."""
        if finding.detector == LIKENESS and MODERATE <= finding.confidence < LIKENESS_IN_HISTORY:
            return finding._replace(confidence=MODERATE - 0.01, signals=(*finding.signals, "both records have stood"))
        dated = self.dating.dated(finding, facts.document) if finding.confidence >= MODERATE else finding
        return exempt(dated, self._library.config.exceptions)

    @cached_property
    def _log_version(self) -> str:
        return blob_id(ascii((self._library.record_files, self._orders, self._library.config.standing)).encode())

    @cached_property
    def _orders(self) -> dict[str, tuple[str, int, str]]:
        read = filter(None, map(self._library.profile, self._library.record_files))
        return {profile.document.path: self.dating.order(profile.document) for profile in read}
