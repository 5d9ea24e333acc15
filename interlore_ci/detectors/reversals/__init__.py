"""New decisions that overturn a standing record."""

import hashlib
from functools import partial
from typing import TYPE_CHECKING

from interlore_ci.model.detector import Snapshot, Subject
from interlore_ci.model.finding import Candidate

if TYPE_CHECKING:
    from interlore_ci.detectors.reversals.log import RecordLog
    from interlore_ci.detectors.reversals.profile import Profile


class Reversals:
    name = "reversals"

    def find(self, subject: Subject, authority: Snapshot) -> list[Candidate]:
        if not subject.facts.decisions or not authority.record_files:
            return []

        def version() -> str:
            return f"{subject.timeline} {authority.once(_log_version)}"

        return subject.cached(self.name, version, partial(_find, subject, authority))


def record_log(snapshot: Snapshot) -> "RecordLog | None":
    """None where no record binds."""
    return snapshot.once(_read_log)


def profile_of(snapshot: Snapshot, path: str) -> "Profile | None":
    from interlore_ci.detectors.reversals.profile import record_profile

    return snapshot.facet("profile", path, lambda parsed: record_profile(parsed, snapshot.facts_of(parsed)), warn=False)


def _find(subject: Subject, authority: Snapshot) -> list[Candidate]:
    log = record_log(authority)
    if not log or not (profile := profile_of(subject.snapshot, subject.path)):
        return []
    return log.reversals(profile, subject.facts.decisions, subject.follows)


def _read_log(snapshot: Snapshot) -> "RecordLog | None":
    if not snapshot.record_files:
        return None
    from interlore_ci.detectors.reversals.log import RecordLog

    profiles = (profile_of(snapshot, path) for path in snapshot.record_files)
    records = [profile for profile in profiles if profile and profile.document.kind == "adr"]
    log = RecordLog(records, snapshot.config.standing)
    return log if log.binding else None


def _log_version(snapshot: Snapshot) -> str:
    return hashlib.sha256(ascii((snapshot.record_files, snapshot.config.standing)).encode()).hexdigest()
