"""The ledger: one git note of JSON lines, merged by union.

A commit is complete before a ref moves to it, and a ref moves only from the value that we read, so neither a kill nor
another writer can lose an event.
"""

import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from interlore_ci.model.errors import InterloreError
from interlore_ci.model.finding import Event
from interlore_ci.repo.git import Git, GitError

LEDGER_REF = "refs/notes/interlore"
FETCHED_REF = "refs/notes/remote/interlore"
# The glob lets a fetch succeed before the ledger exists, and the second name keeps it off events not yet pushed.
FETCH_REFSPEC = f"+{LEDGER_REF}*:{FETCHED_REF}*"
EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"  # the one object that no rewrite or prune removes
MAX_LEDGER_BYTES = 5_000_000
ATTEMPTS = 20
REFUSALS = 3  # failed pushes onto an unchanged remote that we take for a refusal, not a race
LONGEST_PAUSE = 8.0  # seconds


class LedgerFetchError(InterloreError):
    """The remote's ledger could not be read."""


class PushRefusedError(InterloreError):
    """The remote did not take the ledger. The events are still on the local ref."""


class Synced(NamedTuple):
    received: int
    sent: int
    unsent: int
    total: int


class _Copy(NamedTuple):
    """The ledger as one ref has it."""

    commit: str | None
    path: str  # git spreads a notes tree over folders once it holds many notes
    lines: frozenset[bytes]


_NO_COPY = _Copy(None, EMPTY_TREE, frozenset())


def read_events(git: Git) -> list[Event]:
    """What this clone recorded and what it last fetched, oldest first. Never uses the network."""
    blobs, _ = _list_notes(git, LEDGER_REF, FETCHED_REF)
    if not blobs:
        return []
    from interlore_ci.ladder.event_format import decode_event

    events = map(decode_event, sorted(_lines(git, blobs)))
    return list(dict.fromkeys(filter(None, events)))


def ledger_version(git: Git) -> str:
    """Changes whenever `read_events` would give something else. Empty where there is no ledger."""
    return " ".join(sorted(_list_notes(git, LEDGER_REF, FETCHED_REF)[0]))


def append_events(git: Git, events: Iterable[Event]) -> int:
    """Record the events on the local ref, and count the new ones. A full ledger takes only outcomes."""
    from interlore_ci.ladder.event_format import encode_event

    known = _known_lines(git)
    full = _is_full(known)
    new = {encode_event(event) for event in events if event.kind == "outcome" or not full} - known
    if new:
        _merge(git, new, with_fetched=False)
    return len(new)


def size_warning(git: Git) -> str | None:
    if not _is_full(_known_lines(git)):
        return None
    return f"the ledger is over its limit of {MAX_LEDGER_BYTES:,} bytes: it is still read, but records only outcomes"


def fetch(git: Git, remote: str = "origin") -> None:
    """Update the fetched copy. Makes no commit."""
    _fetch(git, remote, "--no-prune")


def sync(git: Git, remote: str = "origin", push: bool = True) -> Synced:
    """Fetch, merge and push, until both sides hold every event."""
    before = _known_lines(git)
    # Pruning shows that the remote lost its ledger. Our copy of it must be safe on the local ref by then.
    if not _list_notes(git, FETCHED_REF)[1]:
        _merge(git)
    failed_on: list[str | None] = []
    for _ in _attempts(ATTEMPTS):
        _fetch(git, remote, "--prune")
        ours, theirs = _merge(git)
        received, ahead = len(ours.lines - before), len(ours.lines - theirs.lines)
        if not (push and ahead):
            return Synced(received, 0, ahead, len(ours.lines))
        try:
            # A pre-push hook is written for code, and often runs the whole test suite.
            flags = ("--quiet", "--no-verify", "--no-follow-tags", "--recurse-submodules=no")
            git.run("push", *flags, "--", remote, f"{ours.commit}:{LEDGER_REF}")
        except GitError as error:
            failed_on.append(theirs.commit)
            if failed_on.count(theirs.commit) == REFUSALS:
                raise PushRefusedError(
                    f"the push of {LEDGER_REF} was refused ({_cause(error)}); the events stay in this clone. "
                    "Pushing needs write access (in a workflow, `contents: write`)"
                ) from error
        else:
            git.maybe("update-ref", FETCHED_REF, str(ours.commit))
            return Synced(received, ahead, 0, len(ours.lines))
    raise PushRefusedError(f"other writers moved {LEDGER_REF} {ATTEMPTS} times in a row; the events stay in this clone")


def _fetch(git: Git, remote: str, prune: str) -> None:
    flags = ("--quiet", "--no-tags", "--no-prune-tags", "--no-filter", "--no-recurse-submodules", "--refmap=", prune)
    for _ in _attempts(REFUSALS):
        try:
            git.run("fetch", *flags, "--no-write-fetch-head", "--no-auto-gc", "--", remote, FETCH_REFSPEC)
            # In a partial clone, an earlier plain `git fetch` brings the commit without its tree or its note.
            if _list_notes(git, FETCHED_REF)[1]:
                git.run("ls-tree", "-r", "--long", FETCHED_REF)
            return
        except GitError as error:
            cause = _cause(error)
    raise LedgerFetchError(f"cannot fetch {LEDGER_REF} ({cause})")


def _merge(git: Git, new: Iterable[bytes] = (), with_fetched: bool = True) -> tuple[_Copy, _Copy]:
    """Move the local ref to the union of both copies and `new`. Returns the local and the fetched copy."""
    for _ in _attempts(ATTEMPTS):
        ours = _read_copy(git, LEDGER_REF)
        theirs = _read_copy(git, FETCHED_REF) if with_fetched else _NO_COPY
        lines = ours.lines.union(theirs.lines, new)
        # Building on their commit keeps the history linear, and makes every push a fast-forward.
        merged = ours
        if theirs.commit and not _descends(git, ours.commit, theirs.commit):
            merged = theirs
        if lines != merged.lines:
            from interlore_ci.repo.commits import build_commit

            note = b"".join(line + b"\n" for line in sorted(lines))
            commit = build_commit(git, merged.commit, {merged.path: note}, "Record interlore events\n")
            merged = _Copy(commit, merged.path, lines)
        try:
            if merged.commit != ours.commit:
                git.run("update-ref", LEDGER_REF, str(merged.commit), ours.commit or "")
            return merged, theirs
        except GitError as error:
            cause = _cause(error)
    raise InterloreError(f"cannot update {LEDGER_REF} ({cause})")


def _read_copy(git: Git, ref: str) -> _Copy:
    commit = git.maybe("rev-parse", "--quiet", "--verify", ref)
    if not commit:
        return _NO_COPY
    blobs, incomplete = _list_notes(git, commit)
    if incomplete:
        raise InterloreError(f"objects of {ref} are missing from this clone, so merging it would lose events")
    return _Copy(commit, next(iter(blobs.values()), EMPTY_TREE), _lines(git, blobs))


def _list_notes(git: Git, *revisions: str) -> tuple[dict[str, str], bool]:
    """The notes that are present (blob id -> path), and whether a partial clone lacks some object.

    Unlike cat-file, rev-list can be told not to fetch what is missing, in every version of git.
    """
    listing = git.text("rev-list", "--objects", "--no-walk", "--missing=print", "--ignore-missing", *revisions, "--")
    blobs, incomplete = {}, False
    for row in listing.splitlines():
        blob, _, path = row.partition(" ")
        if path.replace("/", "") == EMPTY_TREE:
            blobs[blob] = path
        if blob.startswith("?"):
            incomplete = True
    return blobs, incomplete


def _known_lines(git: Git) -> frozenset[bytes]:
    return _lines(git, _list_notes(git, LEDGER_REF, FETCHED_REF)[0])


def _lines(git: Git, blobs: Iterable[str]) -> frozenset[bytes]:
    lines: set[bytes] = set()
    for blob in blobs:
        note = git.run("cat-file", "blob", blob)
        lines.update(map(bytes.strip, note.split(b"\n")))
    return frozenset(lines - {b""})


def _is_full(lines: frozenset[bytes]) -> bool:
    return sum(map(len, lines)) + len(lines) > MAX_LEDGER_BYTES


def _descends(git: Git, commit: str | None, ancestor: str) -> bool:
    return commit is not None and git.maybe("merge-base", commit, ancestor) == ancestor


def _cause(error: GitError) -> str:
    return " ".join(error.stderr.split())[:400]


def _attempts(most: int) -> Iterator[None]:
    """Yield once for each try. The pauses grow with the time that a try takes, so rivals spread out on a slow link."""
    import random

    for number in range(1, most + 1):
        started = time.monotonic()
        yield
        if number < most:
            window = (time.monotonic() - started) * 2 ** min(number, 4)
            time.sleep(random.uniform(0, min(window, LONGEST_PAUSE)))
