"""`check --prompt` and `--reply`: a model that is already running reads the judge's request."""

from collections.abc import Sequence
from typing import NamedTuple

from interlore_ci.engine.check import whole_documents
from interlore_ci.engine.drafts import Draft, read_draft
from interlore_ci.engine.judging import reader
from interlore_ci.engine.session import Session
from interlore_ci.engine.subjects import CheckedDocument
from interlore_ci.judge.backend import JudgeError
from interlore_ci.judge.verdicts import read_entries
from interlore_ci.model.document import Notice
from interlore_ci.model.errors import BadFileError
from interlore_ci.repo.snapshot import Snapshot

# Whoever asks for the request has one reply to give, so the request is split only where no model could take it.
CHARACTERS = 400_000


class Prompt(NamedTuple):
    path: str
    text: str


def prompts(session: Session, wanted: Sequence[str] | Draft) -> list[Prompt]:
    """The requests for these documents, or for a draft."""
    snapshot, subjects = _subjects(session, wanted)
    judge_reader = reader(session, snapshot)
    found = []
    for subject in subjects:
        requests = judge_reader.requests(subject, CHARACTERS)
        found += [Prompt(subject.path, request.prompt) for request in requests]
        if not judge_reader.may_send(subject.path):
            snapshot.warn(Notice(subject.path, "there is no request for it: the config has it under judge_exclude"))
        elif not requests:
            snapshot.warn(Notice(subject.path, "there is no request for it: it decides nothing, or nothing binds it"))
    return found


def hand_in(session: Session, wanted: Sequence[str] | Draft, name: str, reply: str) -> None:
    """Store the conflicts whose quotes are true. `name` says where the reply came from."""
    try:
        entries = read_entries(reply)
    except JudgeError as error:
        raise BadFileError(name, None, str(error)) from None
    snapshot, subjects = _subjects(session, wanted)
    judge_reader = reader(session, snapshot)
    for number, entry in enumerate(entries, 1):
        counted = [judge_reader.hand_in(subject, entry, CHARACTERS) for subject in subjects]
        if not any(counted):
            cause = "it needs `conflict`, and two quotes that stand word for word in the document and in a rule"
            snapshot.warn(Notice(name, f"verdict {number} does not count: {cause}"))


def _subjects(session: Session, wanted: Sequence[str] | Draft) -> tuple[Snapshot, Sequence[CheckedDocument]]:
    if isinstance(wanted, Draft):
        subject = read_draft(session, wanted)
        return subject.snapshot, [subject]
    snapshot = Snapshot(session, session.work_tree)
    return snapshot, whole_documents(snapshot, wanted)
