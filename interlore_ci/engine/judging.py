"""The judge's part in a run: starting it, and its verdicts on documents."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from interlore_ci.engine.session import Session
from interlore_ci.judge.naming import Naming, read_naming
from interlore_ci.model.detector import Subject
from interlore_ci.model.document import Notice
from interlore_ci.model.finding import HIGH, MODERATE, Candidate
from interlore_ci.repo.snapshot import Snapshot

if TYPE_CHECKING:
    from interlore_ci.judge.reading import Reader
    from interlore_ci.judge.session import Observer
    from interlore_ci.judge.store import VerdictStore

COMMIT_SECONDS = 45
PAUSE_SECONDS = 3600


def named_judge(session: Session) -> Naming | None:
    return read_naming(os.environ, session.git.settings() if session.git else {})


def start_judge(session: Session, observer: "Observer | None" = None, at_commit: bool = False) -> bool:
    """Let the named judge be asked in this run. False if none is named, or if a commit may not wait for it."""
    naming = named_judge(session)
    if not naming or (at_commit and (not naming.at_commit or _is_paused(session))):
        return False
    from interlore_ci.judge.session import JudgeSession

    limits = naming.limits()
    if at_commit:
        limits = limits._replace(deadline=min(limits.deadline, COMMIT_SECONDS))
    session.judge = JudgeSession(naming.backend(), limits, session.verdicts_dir, session.warn, observer)
    return True


def pause_if_slow(session: Session) -> None:
    """After a commit waited in vain, the next ones do not."""
    if not session.judge or not session.judge.out_of_time:
        return
    with suppress(OSError):
        os.makedirs(session.verdicts_dir, exist_ok=True)
        with open(_pause_file(session), "w", encoding="utf-8"):
            session.warn(Notice("", "commits will not wait for the judge for an hour; `interlore check` still asks it"))


def ask_judge(session: Session, subjects: Sequence[Subject], authority: Snapshot, offline: Sequence[Candidate]) -> None:
    if session.judge:
        reader(session, authority).ask(session.judge, subjects, offline)


def with_verdicts(
    session: Session, subject: Subject, authority: Snapshot, offline: Sequence[Candidate]
) -> list[Candidate]:
    """One document's offline candidates as the judge reviewed them, and those that only the judge saw."""
    from interlore_ci.judge.detector import Judge

    judge = Judge(_store(session))
    # A document could talk the judge round, so a doubt must not turn a failing check green.
    protected_from = {"digest": MODERATE, "issue": HIGH}.get(session.fail_on, float("inf"))
    reviewed = [judge.reviewed(candidate, subject, authority, protected_from) for candidate in offline]
    return reviewed + judge.find(subject, authority)


def reader(session: Session, authority: Snapshot) -> "Reader":
    from interlore_ci.judge.reading import Reader

    return Reader(authority, _store(session), (*authority.config.judge_exclude, *session.also_judge_exclude))


def _store(session: Session) -> "VerdictStore":
    from interlore_ci.judge.store import VerdictStore

    session.verdicts = session.verdicts or VerdictStore(session.verdicts_dir)
    return session.verdicts


def _is_paused(session: Session) -> bool:
    path = _pause_file(session)
    return os.path.exists(path) and 0 <= time.time() - os.path.getmtime(path) < PAUSE_SECONDS


def _pause_file(session: Session) -> str:
    return os.path.join(session.verdicts_dir, "paused")
