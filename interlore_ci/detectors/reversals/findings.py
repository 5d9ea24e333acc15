"""Holds one document against the log, and puts what it overturns into words."""

from collections.abc import Iterator, Sequence

from interlore_ci.detectors.reversals.log import RecordLog, binds_from_outside, is_same
from interlore_ci.detectors.reversals.outright import Clash, claim_keys, claims, clash, commitment_claims
from interlore_ci.detectors.reversals.profile import Profile, record_title
from interlore_ci.detectors.signature import conflict_signature
from interlore_ci.model.detector import Subject
from interlore_ci.model.document import Decision, Stance
from interlore_ci.model.finding import Candidate
from interlore_ci.model.place import shorten

DECLARED = "reversal-declared"
OUTRIGHT = "reversal-outright"
MOST_FINDINGS = 2  # contradictions, for one record or plan
_STATED = 0.8  # shown, but a status that lags behind is no reason for an issue
_TITLE_LIMIT = 100
_WORDING = {
    DECLARED: ('This replaces the record "{}", which is not marked superseded.', "That the whole record is replaced."),
    OUTRIGHT: ('This goes against the standing record "{}".', "That both decisions cover the same part of the system."),
}


def find_reversals(subject: Subject, own: Profile, log: RecordLog) -> list[Candidate]:
    """`own` is the subject, or one of its entries."""
    statements = [statement for statement in subject.facts.decisions if own.holds(statement.place)]
    replaced = log.replaced_by(own)
    declared = list(_declared(subject, own, statements, replaced, log))
    found: dict[tuple[str, int], Candidate] = {}
    for statement, record, how in sorted(_clashes(subject, own, log), key=lambda each: -each[2].confidence):
        if record.key not in found and record not in replaced and _binds(record, own, subject):
            exception = log.acknowledgement(own, record) or statement.exception
            found[record.key] = _finding(OUTRIGHT, own, statement, record, how)._replace(exception=exception)
    unacknowledged_first = sorted(found.values(), key=lambda candidate: bool(candidate.exception))
    return declared + unacknowledged_first[:MOST_FINDINGS]


def _declared(
    subject: Subject, own: Profile, statements: Sequence[Decision], replaced: Sequence[Profile], log: RecordLog
) -> Iterator[Candidate]:
    """The change that replaces a record excuses itself. Afterwards, the old record's status is stale."""
    main = next((statement for statement in statements if statement.place == own.place), None)
    for record in replaced:
        successor = log.ended_by.get(record.key)
        how = Clash(record.place, _STATED, "says so")
        if not subject.before and successor and is_same(successor, own):
            titled = Decision(own.place, own.place.excerpt, Stance((own.place.excerpt,), ()))
            yield _finding(DECLARED, own, main or titled, record, how)
        elif main and _binds(record, own, subject):
            yield _finding(DECLARED, own, main, record, how)._replace(exception=log.acknowledgement(own, record))


def _clashes(subject: Subject, own: Profile, log: RecordLog) -> Iterator[tuple[Decision, Profile, Clash]]:
    said = [(one, claims) for one in subject.facts.decisions]
    if own.document.kind != "adr":  # a record's lists and tables mostly weigh its options
        said += [(one, commitment_claims) for one in subject.facts.commitments]
    for statement, read in said:
        for claim in read(own, statement) if own.holds(statement.place) else ():
            for record in log.standing_with(claim_keys(claim)):
                if found := clash(claim, record):
                    yield statement, record, found


def _binds(record: Profile, own: Profile, subject: Subject) -> bool:
    if record.document.path != subject.path:
        return binds_from_outside(record, own.document, subject)
    if is_same(record, own):
        return False
    before = subject.before.parse(subject.path, warn=False) if subject.before else None
    titles = [entry.title for entry in before.document.entries] if before else []
    if record.document.title in titles and own.document.title not in titles:
        return True
    return _entry_precedes(record, own)


def _entry_precedes(first: Profile, second: Profile) -> bool:
    """By number or date where they have one, since some logs put the newest entry on top."""
    if first.names and second.names:
        return int(first.names[-1]) < int(second.names[-1])
    dates = first.document.date, second.document.date
    if dates[0] and dates[1] and dates[0] != dates[1]:
        return dates[0] < dates[1]
    return first.span < second.span


def _finding(detector: str, own: Profile, statement: Decision, record: Profile, how: Clash) -> Candidate:
    summary, missing_proof = _WORDING[detector]
    title = record_title(record.document)
    return Candidate(
        "reversal",
        detector,
        statement.place,
        how.against,
        how.confidence,
        conflict_signature("reversal", statement.stance, f"{title}. {record.place.excerpt}"),
        summary.format(shorten(title, _TITLE_LIMIT)),
        missing_proof,
        (how.signal,),
        own.document.work_keys,
    )
