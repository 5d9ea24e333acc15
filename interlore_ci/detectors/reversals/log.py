"""The records of a repository: which of them stand, which bind a document, and which it overturns."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache, partial
from heapq import merge
from itertools import groupby, islice
from operator import attrgetter
from os.path import dirname
from typing import TYPE_CHECKING, NamedTuple

from interlore_ci.detectors import conflict_signature
from interlore_ci.detectors.reversals.outright import (
    CERTAIN,
    LIKELY,
    ChoiceClaim,
    Clash,
    Key,
    claim_keys,
    claims,
    clash,
    commitment_claims,
    may_be_certain,
    record_keys,
)
from interlore_ci.detectors.reversals.profile import Profile, by_entry, declared_names, record_title
from interlore_ci.model.document import Decision, Document, Stance, shorten
from interlore_ci.model.finding import Candidate

if TYPE_CHECKING:
    from interlore_ci.model.detector import Subject

DECLARED = "reversal-declared"
OUTRIGHT = "reversal-outright"
MOST_FINDINGS = 2  # contradictions, for one record or plan
MOST_COMPARED = 100  # records in one list of `_Filed`; more than this are too alike for another to tell anything new
_ALL, _NO_SCOPE = "*", ""  # stand for a term, among the records that are filed under one key
_STATED = 0.8  # shown, but a status that lags behind is no reason for an issue
_TITLE_LIMIT = 100
_WORDING = {
    DECLARED: ('This replaces the record "{}", which is not marked superseded.', "That the whole record is replaced."),
    OUTRIGHT: ('This goes against the standing record "{}".', "That both decisions cover the same part of the system."),
}

_Stated = tuple[Decision, ChoiceClaim]
_Binds = Callable[[Profile], bool]


class _Filed(NamedTuple):
    """The records under one name and term. Any number that make one choice do not hide one that makes another."""

    firsts: dict[tuple[str, ...], Profile]  # by what it takes
    repeats: list[Profile]


class RecordIndex(NamedTuple):
    """What is needed to find some of the records without loading them. The values are paths."""

    statuses: dict[str, int]  # how many records have each
    by_key: dict[str, list[str]]
    by_name: dict[str, list[str]]
    superseding: list[str]


def index_records(records: Iterable[Profile]) -> RecordIndex:
    index = RecordIndex({}, {}, {}, [])
    for record in records:
        document = record.document
        index.statuses[document.status] = index.statuses.get(document.status, 0) + 1
        for name in {key.name for key in record_keys(record)}:
            index.by_key.setdefault(name, []).append(document.path)
        for name in set(record.names):
            index.by_name.setdefault(name, []).append(document.path)
        if document.supersedes:
            index.superseding.append(document.path)
    return index


class RecordLog:
    """It loads only the records that a question concerns, so that a long log costs the hook little."""

    def __init__(
        self,
        paths: Collection[str],
        load: Callable[[str], Sequence[Profile]],
        indexes: Sequence[RecordIndex],
        statuses: tuple[str, ...],
    ) -> None:
        """`load` gives the records in one file. `statuses` are those of the records that bind."""
        self._paths, self._load, self._indexes, self._statuses = paths, cache(load), indexes, statuses
        self._filed_under, self._keys_in = cache(self._file_by_term), cache(self._read_keys)
        self._names_in = cache(self._read_names)

    @cached_property
    def records(self) -> list[Profile]:
        return self._records_in(self._paths)

    @cached_property
    def standing(self) -> list[Profile]:
        return list(filter(self._stands, self.records))

    @property
    def standing_count(self) -> int:
        stated = sum(index.statuses.get(status, 0) for index in self._indexes for status in set(self._statuses))
        return stated - len(self.ended_by)

    @cached_property
    def ended_by(self) -> dict[tuple[str, int], Profile]:
        """By key, for each record whose end a later one states. It does not come back when that one ends in turn."""
        ended = {}
        for record in self._records_in(path for index in self._indexes for path in index.superseding):
            if record.document.status in (*self._statuses, "superseded"):
                for old in self.replaced_by(record):
                    ended[old.key] = record
        return ended

    def in_file(self, path: str) -> Sequence[Profile]:
        return self._load(path) if path in self._paths else ()

    def with_key(self, key: tuple[str, int]) -> Profile | None:
        records = self.in_file(key[0])
        at = bisect_left(records, key, key=attrgetter("key"))
        return records[at] if at < len(records) and records[at].key == key else None

    def shared_names(self) -> dict[str, list[str]]:
        """The names that several records have, each with their paths."""
        paths: dict[str, list[str]] = {}
        for index in self._indexes:
            for name, found in index.by_name.items():
                paths.setdefault(name, []).extend(found)
        return {name: sorted(paths[name]) for name in sorted(paths) if len(paths[name]) > 1}

    def binding_on(self, subject: "Subject") -> list[Profile]:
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

    def standing_with(self, keys: Iterable[Key], binds: Callable[[Profile], bool]) -> Iterator[Profile]:
        """The standing records that meet one of a claim's keys and bind it, in the order of their paths."""
        lists = []
        for name, scope in keys:
            filed = self._filed_under(name)
            terms = (*scope, _NO_SCOPE) if scope else (_ALL,)
            for firsts, repeats in filter(None, map(filed.get, terms)):
                lists += [islice(filter(binds, records), MOST_COMPARED) for records in (firsts.values(), repeats)]
        for _, same in groupby(merge(*lists, key=attrgetter("key")), attrgetter("key")):
            yield next(same)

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
            others = [record for record in self._with_name(name) if not is_same(record, source)]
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

    def _with_name(self, name: str) -> list[Profile]:
        records: list[Profile] = []
        for path in sorted({path for index in self._indexes for path in index.by_name.get(name, ())}):
            records += self._names_in(path).get(name, ())
        return records

    def _read_names(self, path: str) -> dict[str, list[Profile]]:
        named: dict[str, list[Profile]] = {}
        for record in self._load(path):
            for name in set(record.names):
                named.setdefault(name, []).append(record)
        return named

    def _file_by_term(self, name: str) -> dict[str, _Filed]:
        """The standing records that have a key of this name, under each term of its scope."""
        filed: dict[str, _Filed] = {}
        for path in sorted({path for index in self._indexes for path in index.by_key.get(name, ())}):
            for record, scope in self._keys_in(path).get(name, ()):
                for term in (_ALL, *(scope or [_NO_SCOPE])):
                    firsts, repeats = filed.setdefault(term, _Filed({}, []))
                    if record.choice.taken in firsts:
                        repeats.append(record)
                    else:
                        firsts[record.choice.taken] = record
        return filed

    def _read_keys(self, path: str) -> dict[str, list[tuple[Profile, frozenset[str]]]]:
        """By name, the keys of the standing records in one file."""
        keys: dict[str, list[tuple[Profile, frozenset[str]]]] = {}
        for record in filter(self._stands, self._load(path)):
            for name, scope in record_keys(record):
                keys.setdefault(name, []).append((record, scope))
        return keys

    def _records_in(self, paths: Iterable[str]) -> list[Profile]:
        return [record for path in sorted(set(paths)) for record in self._load(path)]

    def _stands(self, record: Profile) -> bool:
        return record.document.status in self._statuses and record.key not in self.ended_by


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


def binds_from_outside(record: Profile, document: Document, subject: "Subject") -> bool:
    """Whether a record in another file came before the document, in its component."""
    path, date = record.document.path, record.document.date
    # A log is older than most of its entries.
    if record.is_entry and not subject.before and date and document.date and document.date < date:
        return False
    first, second = component_of(path), component_of(document.path)
    return (first.startswith(second) or second.startswith(first)) and subject.follows(path)


@lru_cache(maxsize=1 << 13)
def component_of(path: str) -> str:
    """The folders above the first `docs` folder. In a monorepo, `api/docs/adr/` does not bind `web/docs/`."""
    folders = path.lower().split("/")[:-1]
    component = ""
    for folder in folders:
        if folder in ("doc", "docs", "documentation"):
            return component
        component += f"{folder}/"
    return ""


def find_reversals(subject: "Subject", profiles: Iterable[Profile], log: RecordLog) -> list[Candidate]:
    """The records that a document replaces or contradicts. `profiles` are its own, or those of its entries."""
    document = subject.facts.document
    decisions = by_entry(document, subject.facts.decisions)
    earlier_titles = cache(partial(_titles_before, subject))
    found: list[Candidate] = []
    for own in profiles:
        statements = [one for one in decisions.get(document.entry_at(own.span[0]), ()) if own.holds(one.place)]
        binds = partial(_binds, own, subject, earlier_titles)
        found += _declared(subject, own, statements, log, binds)
        found += _contradicted(own, _claims_of(subject, own, statements), log, binds)
    return found


def _contradicted(own: Profile, stated: Sequence[_Stated], log: RecordLog, binds: _Binds) -> list[Candidate]:
    """The surest contradictions, and of those first the ones that nobody has acknowledged."""
    seen = {record.key for record in log.replaced_by(own)}
    unacknowledged: list[Candidate] = []
    excused: list[Candidate] = []
    for statement, record, how in _clashes(stated, log, binds):
        if record.key in seen:
            continue
        seen.add(record.key)
        exception = log.acknowledgement(own, record) or statement.exception
        if not exception:
            unacknowledged.append(_finding(OUTRIGHT, own, statement, record, how))
        elif len(excused) < MOST_FINDINGS:
            excused.append(_finding(OUTRIGHT, own, statement, record, how)._replace(exception=exception))
        if len(unacknowledged) == MOST_FINDINGS:
            break
    return (unacknowledged + excused)[:MOST_FINDINGS]


def _declared(
    subject: "Subject", own: Profile, statements: Sequence[Decision], log: RecordLog, binds: _Binds
) -> Iterator[Candidate]:
    """A finding for each replaced record whose status lags behind. The change that replaces it is excused."""
    main = next((statement for statement in statements if statement.place == own.place), None)
    for record in log.replaced_by(own):
        successor = log.ended_by.get(record.key)
        how = Clash(record.place, _STATED, "says so")
        if not subject.before and successor and is_same(successor, own):
            titled = Decision(own.place, own.place.excerpt, Stance((own.place.excerpt,), ()))
            yield _finding(DECLARED, own, main or titled, record, how)
        elif main and binds(record):
            yield _finding(DECLARED, own, main, record, how)._replace(exception=log.acknowledgement(own, record))


def _clashes(stated: Sequence[_Stated], log: RecordLog, binds: _Binds) -> Iterator[tuple[Decision, Profile, Clash]]:
    """The surest first. Each is looked for only when it is asked for, since a few are enough."""
    strong = [(statement, claim) for statement, claim in stated if may_be_certain(claim)]
    for confidence, tried in ((CERTAIN, strong), (LIKELY, stated)):
        for statement, claim in tried:
            for record in log.standing_with(claim_keys(claim), binds):
                how = clash(claim, record)
                if how and how.confidence == confidence:
                    yield statement, record, how


def _claims_of(subject: "Subject", own: Profile, decisions: Iterable[Decision]) -> list[_Stated]:
    """Each once: a record's title and its decision mostly say the same."""
    stated = []
    for decision in decisions:
        stated += [(decision, claim) for claim in claims(own, decision)]
    if own.document.kind != "adr":  # a record's lists and tables mostly weigh its options
        for commitment in subject.facts.commitments:
            if own.holds(commitment.place):
                stated += [(commitment, claim) for claim in commitment_claims(own, commitment)]
    return list(dict.fromkeys(stated))


def _titles_before(subject: "Subject") -> set[str]:
    """Of the entries that a one-file log had before the change."""
    before = subject.before.parse(subject.path, warn=False) if subject.before else None
    return {entry.title for entry in before.document.entries} if before else set()


def _binds(own: Profile, subject: "Subject", earlier_titles: Callable[[], set[str]], record: Profile) -> bool:
    if record.document.path != subject.path:
        return binds_from_outside(record, own.document, subject)
    if is_same(record, own):
        return False
    if record.document.title in earlier_titles() and own.document.title not in earlier_titles():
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
