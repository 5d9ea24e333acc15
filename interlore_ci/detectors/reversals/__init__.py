"""New decisions that overturn a standing record."""

from __future__ import annotations

import os
import zlib
from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from interlore_ci.model.finding import Candidate

if TYPE_CHECKING:
    from interlore_ci.detectors.reversals.log import RecordIndex, RecordLog
    from interlore_ci.detectors.reversals.profile import Profile
    from interlore_ci.model.detector import SnapshotView, Subject

_SHARDS = 32
_PROFILES = "profiles"
_MANY_RECORDS = 100


class Reversals:
    """The detector for decisions that overturn a standing record."""

    name = "reversals"

    def find(self, subject: Subject, authority: SnapshotView) -> list[Candidate]:
        has_nothing_new = subject.before and not subject.facts.decisions and not subject.facts.commitments
        if has_nothing_new or not authority.record_files:
            return []

        def version() -> str:
            return f"{subject.timeline} {authority.once(_version_of_references)}"

        return subject.cached(self.name, version, partial(_find, subject, authority))


def record_log(snapshot: SnapshotView) -> RecordLog | None:
    """The snapshot's decision records, or None where it has none."""
    return snapshot.once(_read_log)


def profiles_of(snapshot: SnapshotView, path: str) -> tuple[Profile, ...]:
    """The document's profile, or one for each entry of a one-file log."""
    from interlore_ci.detectors.reversals.profile import record_profiles

    found = snapshot.cached(_PROFILES, path, lambda read: record_profiles(read, snapshot.facts_of(read)), warn=False)
    return found or ()


def acknowledges(subject: Subject, record: Profile, line: int) -> str:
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

    return find_reversals(subject, profiles_of(subject.snapshot, subject.path), log)


def _read_log(snapshot: SnapshotView) -> RecordLog | None:
    if not snapshot.record_files:
        return None
    from interlore_ci.detectors.reversals.log import RecordLog

    def load(path: str) -> list[Profile]:
        return _records_among(profiles_of(snapshot, path))

    indexes = [_index(snapshot, number, files) for number, files in _shards(snapshot.record_files).items()]
    if not any(index.statuses for index in indexes):
        return None
    return RecordLog(snapshot.record_files, load, indexes, snapshot.config.standing)


def _records_among(profiles: Iterable[Profile]) -> list[Profile]:
    return [profile for profile in profiles if profile.document.kind == "adr"]


def _shards(files: Mapping[str, str]) -> dict[int, dict[str, str]]:
    """The files in groups, so that a changed record has only its own group indexed again."""
    if len(files) <= _SHARDS:
        return {0: dict(files)}
    shards: dict[int, dict[str, str]] = {}
    for path, blob in files.items():
        shards.setdefault(zlib.crc32(os.fsencode(path)) % _SHARDS, {})[path] = blob
    return shards


def _index(snapshot: SnapshotView, number: int, files: Mapping[str, str]) -> RecordIndex:
    from interlore_ci.detectors.reversals.log import index_records

    profiles: dict[str, tuple[Profile, ...]] = {}

    def compute() -> RecordIndex:
        if len(snapshot.record_files) >= _MANY_RECORDS and not any(
            snapshot.is_cached(_PROFILES, path) for path in files
        ):
            snapshot.once(_read_new_records)  # a whole group is new, so the others are likely to be
        profiles.update({path: profiles_of(snapshot, path) for path in files})
        return index_records(record for own in profiles.values() for record in _records_among(own))

    def is_whole(index: RecordIndex) -> bool:
        """A partial clone may fetch a missing record later."""
        return all(profiles.values())

    version = _checksum(snapshot.record_settings, "".join(files), "".join(files.values()))
    return snapshot.memo(f"record index {number}", "", version, compute, is_whole)


def _read_new_records(snapshot: SnapshotView) -> None:
    new = [path for path in snapshot.record_files if not snapshot.is_cached(_PROFILES, path)]
    if len(new) >= _MANY_RECORDS:
        snapshot.read_all(new, partial(profiles_of, snapshot))


def _version_of_references(snapshot: SnapshotView) -> str:
    """Changes with all that a later record can do to an earlier document: end a record, or share its name."""
    log = record_log(snapshot)
    if not log:
        return ""
    ended = [(key, snapshot.blob(key[0]), successor) for key, successor in log.ended_by.items()]
    places = [(key, blob, successor.key, successor.names, successor.document.title) for key, blob, successor in ended]
    return _checksum(snapshot.record_settings, ascii((snapshot.config.standing, places, log.shared_names())))


def _checksum(*parts: str) -> str:
    import hashlib

    return hashlib.sha256(os.fsencode("\0".join(parts))).hexdigest()
