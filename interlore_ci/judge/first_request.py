"""The request that asks a model to find the conflicts in one document."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from interlore_ci.judge.passages import Passage, distinct, passage_at, read_passages
from interlore_ci.judge.prompts import fill, quoted_passages, title
from interlore_ci.judge.retrieval import in_order, nearest_passages, sections, with_introductions, within
from interlore_ci.judge.rulebook import Rulebook
from interlore_ci.model.detector import Subject
from interlore_ci.text.similarity import Counts

if TYPE_CHECKING:
    from interlore_ci.detectors.reversals.profile import Profile

# In characters. Every rule is given. So is the rest of the binding files, up to USUAL_PRINCIPLES in all.
USUAL_PRINCIPLES, LEAST_OF_THE_REST = 24_000, 4_000
# Records get what the document and the principles leave of a usual request, within these bounds.
USUAL_REQUEST = 46_000
LEAST_FOR_RECORDS, MOST_FOR_RECORDS = 18_000, 32_000
LINE_OF_A_RECORD = 200
# The share of that for each of the nearest records, by rank. What one leaves goes to the next.
SHARES = (0.16, 0.13, 0.11, 0.09, 0.07, 0.06, *[0.04] * 7)


class Request(NamedTuple):
    prompt: str
    changed: list[Passage]  # a verdict must quote one of these
    rules: list[Passage]  # and one of these


class Extract(NamedTuple):
    """Passages of one file, under the line that introduces them."""

    title: str
    passages: list[Passage]


def first_requests(
    subject: Subject, changed: Sequence[Passage], rulebook: Rulebook, may_send: Callable[[str], bool], characters: int
) -> list[Request]:
    """Usually one. A request holds up to `characters` of rules and twice that in all, and the rest go in others."""
    document = read_passages(subject.snapshot, subject.path)
    queries = sections(changed)
    principles = _principles(rulebook, list(filter(may_send, rulebook.principle_files(subject))), queries)
    room = USUAL_REQUEST - _size(document) - sum(_size(extract.passages) for extract in principles)
    room = min(max(room, LEAST_FOR_RECORDS), MOST_FOR_RECORDS, characters)
    records = [record for record in rulebook.records(subject) if may_send(record.document.path)]
    extracts = principles + _records(rulebook, records, queries, room)
    is_changed = set(changed)
    requests = []
    for group in _grouped(extracts, characters):
        rules = [passage for extract in group for passage in extract.passages]
        rules_text = "\n\n".join("\n".join([extract.title, *quoted_passages(extract.passages)]) for extract in group)
        parts = _split(document, max(2 * characters - _size(rules), characters))
        for number, part in enumerate(parts, 1):
            if marked := [passage for passage in part if passage in is_changed]:
                note = f"(part {number} of {len(parts)})" if len(parts) > 1 else ""
                text = "\n".join([_document_title(subject, note), *quoted_passages(part, is_changed)])
                requests.append(Request(fill("judge/prompts/first", rules=rules_text, document=text), marked, rules))
    return requests


def _document_title(subject: Subject, note: str) -> str:
    """Front matter is not among the passages, so what it says of the document is given here."""
    document = subject.facts.document
    status = "" if document.status == "unknown" else f"(status: {document.status})"
    return title("The document", subject.path, f'{status} {note} - lines marked "+" are new or changed')


def _principles(rulebook: Rulebook, files: Sequence[str], queries: Sequence[Counts]) -> list[Extract]:
    """Every rule, once, and the nearest of the other passages."""
    firm = distinct(passage for path in files for passage in rulebook.firm_passages(path))
    everything = distinct([*firm, *(passage for path in files for passage in rulebook.principles(path))])
    others = everything[len(firm) :]
    room = max(USUAL_PRINCIPLES - _size(firm), LEAST_OF_THE_REST)
    if _size(others) > room:
        others = within(room, nearest_passages(others, queries))
    chosen = {*firm, *others}
    extracts = []
    for path in files:
        passages = rulebook.principles(path)
        scope = rulebook.authority.principle_scopes[path]
        note = "" if scope.is_everywhere else f"(only for work on {', '.join(scope.paths)})"
        if kept := [passage for passage in passages if passage in chosen]:
            extracts.append(Extract(title("Principles", path, note), with_introductions(kept, passages)))
    return extracts


def _records(rulebook: Rulebook, records: "Sequence[Profile]", queries: Sequence[Counts], room: int) -> list[Extract]:
    """The nearest in full where they fit, else by their decision and nearest passages; further ones in a line each."""
    ranked = rulebook.nearest_records(records, queries)
    shares = SHARES[: len(ranked)]
    extracts = []
    allowed = room * (sum(SHARES) - sum(shares))
    used = 0
    for rank, record in enumerate(ranked):
        if used >= room:
            break
        whole = rulebook.record_passages(record)
        decision = passage_at(whole, record.place.line)
        opening = [_opening(decision)] if decision else []
        if rank >= len(shares):
            passages, note = opening, "(the start of its decision)"
        else:
            allowed += room * shares[rank]
            passages, note = whole, ""
            if _size(whole) > allowed - used:
                passages = within(int(allowed - used), _most_telling(whole, decision, queries))
                passages, note = in_order(passages if decision in passages else passages + opening), "(in part)"
        heading = title("Standing record", record.document.path, f'"{record.document.title}" {note}')
        extracts.append(Extract(heading, passages))
        used += len(heading) + _size(passages)
    return extracts


def _most_telling(record: list[Passage], decision: Passage | None, queries: Sequence[Counts]) -> list[Passage]:
    """Its main decision, then the rest of that section, the nearest first, then its other passages."""
    nearest = nearest_passages(record, queries, least=-1)
    if not decision:
        return nearest
    section = decision.block.headings[:2]
    return [decision, *(passage for passage in nearest if passage.block.headings[:2] == section), *nearest]


def _opening(passage: Passage) -> Passage:
    return passage._replace(source=passage.source[:LINE_OF_A_RECORD])


def _grouped(extracts: Sequence[Extract], characters: int) -> list[list[Extract]]:
    groups: list[list[Extract]] = []
    room = 0
    for extract in extracts:
        for passages in _split(extract.passages, characters):
            if not groups or _size(passages) > room:
                groups.append([])
                room = characters
            groups[-1].append(Extract(extract.title, passages))
            room -= _size(passages)
    return groups


def _split(passages: Sequence[Passage], characters: int) -> list[list[Passage]]:
    """Parts of up to that size, unless one passage is longer. A later part starts with the heading that it is under."""
    parts: list[list[Passage]] = []
    heading: list[Passage] = []
    room = 0
    for passage in passages:
        is_heading = passage.block.kind == "heading"
        if not parts or len(passage.source) > room:
            parts.append([] if is_heading else list(heading))
            room = characters
        parts[-1].append(passage)
        room -= len(passage.source)
        if is_heading:
            heading = [passage]
    return parts


def _size(passages: Iterable[Passage]) -> int:
    return sum(len(passage.source) for passage in passages)
