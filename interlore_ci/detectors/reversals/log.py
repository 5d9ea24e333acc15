"""The records of a repository: which of them stand, which bind a document, and which it overturns."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from os.path import dirname

from interlore_ci.detectors import conflict_signature
from interlore_ci.detectors.reversals.outright import (
    ChoiceClaim,
    Clash,
    claim_keys,
    claims,
    clash,
    commitment_claims,
    record_keys,
)
from interlore_ci.detectors.reversals.profile import Profile, declared_names, record_title
from interlore_ci.model.detector import Subject
from interlore_ci.model.document import Decision, Document, Stance, shorten
from interlore_ci.model.finding import Candidate

DECLARED = "reversal-declared"
OUTRIGHT = "reversal-outright"
MOST_FINDINGS = 2  # contradictions, for one record or plan
_STATED = 0.8  # shown, but a status that lags behind is no reason for an issue
_TITLE_LIMIT = 100
_WORDING = {
    DECLARED: ('This replaces the record "{}", which is not marked superseded.', "That the whole record is replaced."),
    OUTRIGHT: ('This goes against the standing record "{}".', "That both decisions cover the same part of the system."),
}


class RecordLog:
    def __init__(self, records: Sequence[Profile], statuses: tuple[str, ...]) -> None:
        """`statuses` are those of the records that bind."""
        self.records = sorted(records, key=lambda record: record.key)
        self._statuses = statuses
        # By key, for each record whose end a later one states. It does not come back when that one ends in turn.
        self.ended_by: dict[tuple[str, int], Profile] = {}
        for record in self.records:
            if record.document.status in (*statuses, "superseded"):
                for old in self.replaced_by(record):
                    self.ended_by[old.key] = record
        self.standing = []
        for record in self.records:
            if record.document.status in statuses and record.key not in self.ended_by:
                self.standing.append(record)

    def binding_on(self, subject: Subject) -> list[Profile]:
        """The standing records that came before the document, in its component.

        In a one-file log these include its own entries, but for the last one that is under check.
        """
        document = subject.facts.document
        statements = (*subject.facts.decisions, *subject.facts.commitments)
        entries = [document.entry_at(statement.place.line) for statement in statements]
        latest = max(filter(None, entries), key=lambda entry: (entry.date or "", entry.span), default=None)
        found = []
        for record in self.standing:
            if record.document.path != subject.path:
                binds = binds_from_outside(record, document, subject)
            else:
                binds = record.is_entry and not (latest and latest.title == record.document.title)
            if binds:
                found.append(record)
        return found

    def standing_with(self, keys: Iterable[str]) -> list[Profile]:
        """The standing records that have one of these `record_keys`."""
        found = {}
        for key in keys:
            for record in self._by_key.get(key, ()):
                found[record.key] = record
        return [found[key] for key in sorted(found)]

    def replaced_by(self, profile: Profile) -> list[Profile]:
        """The records that it says it supersedes whole, and whose own status does not say so."""
        named = self.named(declared_names(profile.document.supersedes), profile)
        return [record for record in named if record.document.status in self._statuses]

    def successor(self, record: Profile) -> Profile | None:
        """The record that replaced this one, whichever of the two says so."""
        named = self.named(declared_names(record.document.superseded_by), record)
        return self.ended_by.get(record.key) or next(iter(named), None)

    def named(self, names: Iterable[str], source: Profile) -> list[Profile]:
        """The records that `source` means. A shared name means the one in its file, or its folder, or else none."""
        path, found = source.document.path, {}
        for name in sorted(names):
            others = [record for record in self._by_name.get(name, ()) if not is_same(record, source)]
            inside = [record for record in others if record.document.path == path]
            beside = [record for record in others if dirname(record.document.path) == dirname(path)]
            meant = inside or beside or others
            if len(meant) == 1:
                found[meant[0].key] = meant[0]
        return list(found.values())

    def acknowledgement(self, profile: Profile, record: Profile) -> str:
        """How the authors have already said that the document changes this very record, if they have."""

        def is_named(names: Iterable[str], source: Profile, wanted: Profile) -> bool:
            return any(is_same(meant, wanted) for meant in self.named(names, source))

        if is_named(declared_names(profile.document.supersedes), profile, record):
            return f"it says that it supersedes {label(record)}"
        if is_named(profile.amends, profile, record):
            return f"it says that it changes {label(record)}"
        if is_named(record.amends, record, profile):
            return f"{label(record)} says that this changes it"
        return ""

    @cached_property
    def _by_name(self) -> dict[str, list[Profile]]:
        found: dict[str, list[Profile]] = {}
        for record in self.records:
            for name in set(record.names):
                found.setdefault(name, []).append(record)
        return found

    @cached_property
    def _by_key(self) -> dict[str, list[Profile]]:
        found: dict[str, list[Profile]] = {}
        for record in self.standing:
            for key in record_keys(record):
                found.setdefault(key, []).append(record)
        return found


def label(record: Profile) -> str:
    if record.is_entry:
        return f"{record.document.path}:{record.span[0]}"
    return record.document.path


def is_same(a: Profile, b: Profile) -> bool:
    """Whether both are the same record, perhaps in two versions between which its lines have moved."""
    if a.document.path != b.document.path:
        return False
    if not a.is_entry or not b.is_entry:
        return True
    return a.names == b.names if a.names else a.document.title == b.document.title


def binds_from_outside(record: Profile, document: Document, subject: Subject) -> bool:
    """Whether a record in another file came before the document, in its component."""
    path, date = record.document.path, record.document.date
    # A log is older than most of its entries.
    if record.is_entry and not subject.before and date and document.date and document.date < date:
        return False
    first, second = _component(path), _component(document.path)
    return (first.startswith(second) or second.startswith(first)) and subject.follows(path)


@lru_cache(maxsize=1 << 13)
def _component(path: str) -> str:
    """The folders above the first `docs` folder. In a monorepo, `api/docs/adr/` does not bind `web/docs/`."""
    folders = path.lower().split("/")[:-1]
    component = ""
    for folder in folders:
        if folder in ("doc", "docs", "documentation"):
            return component
        component += f"{folder}/"
    return ""


def find_reversals(subject: Subject, own: Profile, log: RecordLog) -> list[Candidate]:
    """The records that a document replaces or contradicts. `own` is the subject, or one of its entries."""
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
    """A finding for each replaced record whose status lags behind. The change that replaces it is excused."""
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
    for statement, claim in _claims_of(subject, own):
        for record in log.standing_with(claim_keys(claim)):
            if found := clash(claim, record):
                yield statement, record, found


def _claims_of(subject: Subject, own: Profile) -> Iterator[tuple[Decision, ChoiceClaim]]:
    for decision in subject.facts.decisions:
        if own.holds(decision.place):
            for claim in claims(own, decision):
                yield decision, claim
    if own.document.kind == "adr":  # a record's lists and tables mostly weigh its options
        return
    for commitment in subject.facts.commitments:
        if own.holds(commitment.place):
            for claim in commitment_claims(own, commitment):
                yield commitment, claim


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
