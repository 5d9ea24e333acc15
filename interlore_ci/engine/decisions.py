"""`decisions`: what was read, and "did we decide this before?"."""

from collections.abc import Sequence

from interlore_ci.detectors.principles import baseline_of
from interlore_ci.detectors.reversals import record_log
from interlore_ci.documents.metadata import join_work_items
from interlore_ci.model.document import Decision, ExtractedDocument, LogEntry
from interlore_ci.model.principle import Principle
from interlore_ci.model.result import Listed
from interlore_ci.repo.dating import Dating
from interlore_ci.repo.snapshot import Snapshot
from interlore_ci.text.similarity import SimilarityIndex, term_counts

LEAST_SIMILARITY = 0.08
TOUCHES = 0.2
TOUCHED_PRINCIPLES = 3


def list_decisions(snapshot: Snapshot, paths: Sequence[str] | None = None) -> list[Listed]:
    """Of these documents, or of all that are found."""
    paths = list(snapshot.sources) if paths is None else paths
    read: list[ExtractedDocument] = list(filter(None, map(snapshot.facts, snapshot.workspace.progress(paths))))
    dating, items = Dating(snapshot.workspace), join_work_items(facts.document for facts in read)
    dated = [
        Listed(facts.document._replace(date=dating.date(facts.document)), items[facts.document.path], facts.decisions)
        for facts in read
    ]
    return with_current_statuses(dated, snapshot)


def with_current_statuses(documents: Sequence[Listed], snapshot: Snapshot) -> list[Listed]:
    """A record that a later one has replaced is superseded, whatever its own status says."""
    log = record_log(snapshot)
    ended = log.ended_by if log else {}
    found = []
    for listed in documents:
        document = listed.document
        entries = []
        for entry in document.entries:
            if (document.path, entry.span[0]) in ended:
                entry = entry._replace(status="superseded")
            entries.append(entry)
        if not entries and (document.path, 1) in ended:
            document = document._replace(status="superseded")
        found.append(listed._replace(document=document._replace(entries=tuple(entries))))
    return found


def by_record(documents: Sequence[Listed]) -> list[Listed]:
    """With each entry of a one-file log as a document of its own. Those with no decision are left out."""
    found = []
    for listed in documents:
        whole = listed.document
        parts: dict[LogEntry | None, list[Decision]] = {}
        for decision in listed.decisions:
            parts.setdefault(whole.entry_at(decision.place.line), []).append(decision)
        for entry, decisions in parts.items():
            document = whole._replace(entries=())
            if entry:
                document = whole.record_at(entry.span[0])._replace(date=entry.date or whole.date)
            found.append(Listed(document, listed.work_item, tuple(decisions), entry.span[0] if entry else 1))
    return found


def below_successors(shown: Sequence[Listed], known: Sequence[Listed], snapshot: Snapshot) -> list[Listed]:
    """The same order, but a replaced record's successor comes before it, taken from `known` if it is not shown."""
    log = record_log(snapshot)
    if not log:
        return list(shown)
    records = {record.key: record for record in log.records}
    by_key = {listed.key: listed for listed in (*known, *shown)}
    ordered: dict[tuple[str, int], Listed] = {}
    for listed in shown:
        key = listed.key
        chain = {key: listed}
        record = records.get(key)
        while record:
            record = log.successor(record)
            if not record or record.key in chain or record.key not in by_key:
                break
            chain[record.key] = by_key[record.key]
        for key in reversed(chain):
            ordered.setdefault(key, chain[key])
    return list(ordered.values())


def search(documents: Sequence[Listed], query: str, limit: int, snapshot: Snapshot) -> list[Listed]:
    """The records and other documents with only their matching decisions, the best match first."""
    records = by_record(documents)
    places = [(at, decision) for at, listed in enumerate(records) for decision in listed.decisions]
    index = SimilarityIndex([term_counts(f"{decision.text} {records[at].document.title}") for at, decision in places])
    matches: dict[int, list[Decision]] = {}
    for position, score in index.nearest(term_counts(query), limit):
        at, decision = places[position]
        if score >= LEAST_SIMILARITY:
            matches.setdefault(at, []).append(decision)
    found = [records[at]._replace(decisions=tuple(decisions)) for at, decisions in matches.items()]
    openings = [listed._replace(decisions=listed.decisions[:1]) for listed in records]
    kept = []
    for listed in below_successors(found, openings, snapshot):
        if limit > 0:
            kept.append(listed._replace(decisions=listed.decisions[:limit]))
        limit -= len(listed.decisions)
    return kept


def touched_principles(snapshot: Snapshot, text: str, path: str | None = None) -> list[Principle]:
    """The principles on the same topic, which says nothing of agreement. With `path`, only those that govern it."""
    principles = [p for p in baseline_of(snapshot).principles if path is None or p.scope.covers(path)]
    index = SimilarityIndex([term_counts(principle.text) for principle in principles])
    return [principles[at] for at, score in index.nearest(term_counts(text), TOUCHED_PRINCIPLES) if score >= TOUCHES]
