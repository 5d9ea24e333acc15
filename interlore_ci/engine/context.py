"""`context`: the principles, records and lessons that the writer of a text should know. It claims no conflict."""

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING

from interlore_ci.detectors.reversals import record_log
from interlore_ci.engine.subjects import DraftDocument
from interlore_ci.judge.passages import Passage, distinct, read_passages
from interlore_ci.judge.retrieval import TextIndex, nearest_passages, sections, term_counts
from interlore_ci.judge.rulebook import Rulebook
from interlore_ci.model.config import CATALOG_PATH
from interlore_ci.model.document import Place, shorten
from interlore_ci.model.result import ContextItem, ContextKind
from interlore_ci.text.similarity import Counts
from interlore_ci.text.words import sentences, terms

if TYPE_CHECKING:
    from interlore_ci.detectors.reversals.profile import Profile

CHARACTERS = 9000
MOST_FILES = 25
HEADINGS, LINE_OVERHEAD = 400, 14  # characters that the layout adds in all, and to each item
PRINCIPLE_LENGTH, RECORD_LENGTH = 200, 170
STANDING_RECORDS, REJECTED_RECORDS, LESSONS = 15, 3, 3
RECORDS_IN_DETAIL = 3
LEAST_FOR_A_REJECTED_RECORD = 0.2
# A description of the repository in an agent's instructions has to be much nearer than a rule.
NOT_A_RULE = 0.4


def context_of(subject: DraftDocument, characters: int = CHARACTERS) -> list[ContextItem]:
    """The best first, and as many as fit."""
    snapshot = subject.snapshot
    rulebook = snapshot.once(Rulebook)
    queries = sections(read_passages(snapshot, subject.path))
    room = characters - HEADINGS
    records = _standing(rulebook, subject, queries)
    extras = _rejected(rulebook, subject, queries) + _lessons(subject)
    extras = _fitting(extras, room // 6)
    records = _fitting(records, room * 2 // 5)
    files = {item.place.path for item in records + extras}
    principles = _principles(rulebook, subject, queries, room - _size(records + extras), files)
    return _in_turn(principles, records, extras)


def _principles(
    rulebook: Rulebook, subject: DraftDocument, queries: Sequence[Counts], room: int, files: set[str]
) -> list[ContextItem]:
    """The nearest first. Rules that share no word with the text follow, since a conflict may share none."""
    paths = rulebook.principle_files(subject)
    firm = [passage for path in paths for passage in rulebook.firm_passages(path)]
    everything = [passage for path in paths for passage in rulebook.principles(path)]
    is_firm = set(firm)
    passages = [passage for passage in distinct(firm + everything) if passage.block.kind not in ("heading", "code")]
    nearness = TextIndex([_terms_with_heading(passage) for passage in passages]).best_scores(queries)
    scored = []
    for passage, score in zip(passages, nearness, strict=True):
        if passage in is_firm:
            scored.append((score, passage))
        elif score:
            scored.append((score * NOT_A_RULE, passage))
    scored.sort(key=lambda pair: -round(pair[0], 9))
    items = []
    for _, passage in scored:
        if room < PRINCIPLE_LENGTH // 2:
            break
        if passage.block.text.endswith(":") or len(files | {passage.path}) > MOST_FILES:
            continue
        item = ContextItem("principle", _principle_place(passage, rulebook.principles(passage.path), queries[0]))
        if _size([item]) <= room:
            items.append(item)
            files.add(passage.path)
            room -= _size([item])
    return items


def _terms_with_heading(passage: Passage) -> Counts:
    counts = term_counts([passage])
    counts.update(terms("".join(passage.block.headings[-1:])))
    return counts


def _principle_place(passage: Passage, file: Sequence[Passage], query: Counts) -> Place:
    """An item of a list is given with what introduces it: without "Never:", it would say the opposite."""
    block = passage.block
    excerpt = _nearest_sentences(block.text, query, PRINCIPLE_LENGTH)
    lead = _introduction(passage, file)
    return Place(passage.path, block.line, block.end_line, f"{lead} {excerpt}".strip())


def _introduction(passage: Passage, file: Sequence[Passage]) -> str:
    block = passage.block
    if block.kind == "paragraph":
        return ""
    for earlier in reversed(file[: file.index(passage)]):
        if earlier.block.kind == "heading":
            break
        if earlier.block.text.endswith(":") or earlier.block.lead == earlier.block.text:
            return shorten(sentences(earlier.block.text)[-1], 50).rstrip(":") + ":"
        if earlier.block.kind == "paragraph":
            break
    heading = "".join(block.headings[-1:])
    return f"{shorten(heading, 40)}:" if heading else ""


def _nearest_sentences(text: str, query: Counts, length: int) -> str:
    """The whole text if it fits. Else its first sentence, and of the others the one that shares most with the query."""
    parts = sentences(text)
    if len(text) <= length or len(parts) < 3:
        return shorten(text, length)
    nearest = max(parts[1:], key=lambda part: len(query.keys() & terms(part)))
    gap = " " if nearest is parts[1] else " … "
    return shorten(shorten(parts[0], length // 2) + gap + nearest, length)


def _standing(rulebook: Rulebook, subject: DraftDocument, queries: Sequence[Counts]) -> list[ContextItem]:
    nearest = _nearest(rulebook, rulebook.records(subject), queries, least=0.0)[:STANDING_RECORDS]
    items = []
    for rank, record in enumerate(nearest):
        item = _record_item("standing", record)
        if rank < RECORDS_IN_DETAIL:
            item = _with_nearest_passage(item, rulebook.record_passages(record), queries)
        items.append(item)
    return items


def _with_nearest_passage(item: ContextItem, record: Sequence[Passage], queries: Sequence[Counts]) -> ContextItem:
    """Adds the nearest other passage of the record's decision. Its context and its rejected options bind nobody."""
    main = [passage for passage in record if passage.holds(item.place.line)]
    section = [passage for passage in record if main and passage.block.headings == main[0].block.headings]
    others = [passage for passage in nearest_passages(section, queries) if passage not in main]
    if not others:
        return item
    more = _nearest_sentences(others[0].block.text, queries[0], RECORD_LENGTH)
    return item._replace(place=item.place._replace(excerpt=f"{item.place.excerpt} … {more}"))


def _rejected(rulebook: Rulebook, subject: DraftDocument, queries: Sequence[Counts]) -> list[ContextItem]:
    log = record_log(subject.snapshot)
    rejected = [record for record in log.records if record.document.status == "rejected"] if log else []
    nearest = _nearest(rulebook, rejected, queries, LEAST_FOR_A_REJECTED_RECORD)
    return [_record_item("rejected", record) for record in nearest[:REJECTED_RECORDS]]


def _nearest(
    rulebook: Rulebook, records: "Sequence[Profile]", queries: Sequence[Counts], least: float
) -> "list[Profile]":
    scored = list(zip(rulebook.record_scores(records, queries), records, strict=True))
    scored.sort(key=lambda pair: -round(pair[0], 9))
    return [record for score, record in scored if score > least]


def _record_item(kind: ContextKind, record: "Profile") -> ContextItem:
    title, decision = record.document.title, record.place.excerpt
    text = decision if decision.startswith(title) else f"{shorten(title, RECORD_LENGTH // 2)}: {decision}"
    return ContextItem(kind, record.place._replace(excerpt=shorten(text, RECORD_LENGTH)))


def _lessons(subject: DraftDocument) -> list[ContextItem]:
    snapshot = subject.snapshot
    if snapshot.blob(snapshot.config.lore.get("catalog", CATALOG_PATH)) is None:
        return []
    from interlore_ci.lore.query import lessons_about

    return [ContextItem("lesson", place) for place in lessons_about(snapshot, snapshot.text(subject.path), LESSONS)]


def _fitting(items: Sequence[ContextItem], room: int) -> list[ContextItem]:
    kept: list[ContextItem] = []
    for item in items:
        if _size([*kept, item]) <= room:
            kept.append(item)
    return kept


def _size(items: Sequence[ContextItem]) -> int:
    return sum(len(item.place.path) + len(item.place.excerpt) + LINE_OVERHEAD for item in items)


def _in_turn(principles: list[ContextItem], records: list[ContextItem], extras: list[ContextItem]) -> list[ContextItem]:
    """Scores of different kinds cannot be compared, so the best of each come first."""
    sources = [(iter(principles), 2), (iter(records), 1), (iter(extras), 1)]
    items: list[ContextItem] = []
    while len(items) < len(principles) + len(records) + len(extras):
        for source, count in sources:
            items += islice(source, count)
    return items
