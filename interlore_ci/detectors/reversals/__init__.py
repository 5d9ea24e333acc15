"""New decisions that overturn a standing record."""

import hashlib
from functools import partial
from typing import TYPE_CHECKING

from interlore_ci.model.detector import SnapshotView, Subject
from interlore_ci.model.finding import Candidate

if TYPE_CHECKING:
    from interlore_ci.detectors.reversals.log import RecordLog
    from interlore_ci.detectors.reversals.profile import Profile


class Reversals:
    """The detector for decisions that overturn a standing record."""

    name = "reversals"

    def find(self, subject: Subject, authority: SnapshotView) -> list[Candidate]:
        has_nothing_new = subject.before and not subject.facts.decisions and not subject.facts.commitments
        if has_nothing_new or not authority.record_files:
            return []

        def version() -> str:
            return f"{subject.timeline} {authority.once(_log_version)}"

        return subject.cached(self.name, version, partial(_find, subject, authority))


def record_log(snapshot: SnapshotView) -> "RecordLog | None":
    """The snapshot's decision records, or None where it has none."""
    return snapshot.once(_read_log)


def profiles_of(snapshot: SnapshotView, path: str) -> "tuple[Profile, ...]":
    """The document's profile, or one for each entry of a one-file log."""
    from interlore_ci.detectors.reversals.profile import record_profiles

    found = snapshot.cached("profiles", path, lambda read: record_profiles(read, snapshot.facts_of(read)), warn=False)
    return found or ()


def acknowledges(subject: Subject, record: "Profile", line: int) -> str:
    """How the authors have already said that the document supersedes or amends this very record, if they have.

    In a one-file log, only the entry that holds `line` counts.
    """
    log = record_log(subject.snapshot)
    for own in profiles_of(subject.snapshot, subject.path):
        if log and (not own.is_entry or own.span[0] <= line <= own.span[1]):
            return log.acknowledgement(own, record)
    return ""


def _find(subject: Subject, authority: SnapshotView) -> list[Candidate]:
    log = record_log(authority)
    if not log:
        return []
    from interlore_ci.detectors.reversals.log import find_reversals

    profiles = profiles_of(subject.snapshot, subject.path)
    found = []
    for own in profiles:
        found += find_reversals(subject, own, log)
    return found


def _read_log(snapshot: SnapshotView) -> "RecordLog | None":
    if not snapshot.record_files:
        return None
    from interlore_ci.detectors.reversals.log import RecordLog

    records = []
    for path in snapshot.record_files:
        records += [profile for profile in profiles_of(snapshot, path) if profile.document.kind == "adr"]
    return RecordLog(records, snapshot.config.standing) if records else None


def _log_version(snapshot: SnapshotView) -> str:
    return hashlib.sha256(ascii((snapshot.record_files, snapshot.config.standing)).encode()).hexdigest()
