"""`context`: the principles, records and lessons that the writer of a text should know. It claims no conflict."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from interlore_ci.detectors.reversals import profiles_of, record_log
from interlore_ci.engine.subjects import DraftDocument
from interlore_ci.judge.passages import Passage, digest, distinct, read_passages
from interlore_ci.judge.retrieval import TextIndex, index_texts, nearest_passages, sections
from interlore_ci.judge.rulebook import RecordTexts, Rulebook
from interlore_ci.model.config import CATALOG_PATH
from interlore_ci.model.document import Place, shorten
from interlore_ci.model.result import ContextItem, ContextKind
from interlore_ci.repo.snapshot import Snapshot
from interlore_ci.text.similarity import Counts, term_counts
from interlore_ci.text.words import sentences, terms

if TYPE_CHECKING:
    from interlore_ci.detectors.reversals.log import RecordLog
    from interlore_ci.detectors.reversals.profile import Profile

T = TypeVar("T")
CHARACTERS = 9000
MOST_FILES = 25
HEADINGS, LINE_OVERHEAD = 400, 14  # characters that the layout adds in all, and to each item
PRINCIPLE_LENGTH, RECORD_LENGTH = 200, 170
STANDING_RECORDS, REJECTED_RECORDS, LESSONS = 15, 3, 3
RECORDS_IN_DETAIL = 3
LEAST_FOR_A_REJECTED_RECORD = 0.2
# A description of the repository in an agent's instructions has to be much nearer than a rule.
NOT_A_RULE = 0.4


class _PrincipleTexts(NamedTuple):
    """What does not depend on the draft, and so is kept in the cache."""

    files: dict[str, list[Passage]]
    firm: set[Passage]
    passages: list[Passage]  # those that may be shown
    indexed: TextIndex


def context_of(subject: DraftDocument, characters: int = CHARACTERS) -> list[ContextItem]:
    """The best first, and as many as fit."""
    snapshot = subject.snapshot
    rulebook = snapshot.once(Rulebook)
    queries = sections(read_passages(snapshot, subject.path))
    room = characters - HEADINGS
    log = record_log(snapshot)
    records = _standing(log, subject, queries) if log else []
    extras = _rejected(log, subject, queries) if log else []
    extras += _lessons(subject)
    extras = _fitting(extras, room // 6)
    records = _fitting(records, room * 2 // 5)
    files = {item.place.path for item in records + extras}
    principles = _principles(rulebook, subject, queries, room - _size(records + extras), files)
    return _in_turn(principles, records, extras)


def _principles(
    rulebook: Rulebook, subject: DraftDocument, queries: Sequence[Counts], room: int, files: set[str]
) -> list[ContextItem]:
    """The nearest first. Rules that share no word with the text follow, since a conflict may share none."""
    snapshot, paths = subject.snapshot, rulebook.principle_files(subject)
    version = digest(snapshot.baseline_version, *paths)
    build = partial(_principle_texts, rulebook, paths)
    texts = snapshot.memo("principle texts", "", version, build, keep=lambda _: all(map(snapshot.text, paths)))
    scored = []
    for passage, score in zip(texts.passages, texts.indexed.best_scores(queries), strict=True):
        if passage in texts.firm:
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
        item = ContextItem("principle", _principle_place(passage, texts.files[passage.path], queries[0]))
        if _size([item]) <= room:
            items.append(item)
            files.add(passage.path)
            room -= _size([item])
    return items


def _principle_texts(rulebook: Rulebook, paths: Sequence[str]) -> _PrincipleTexts:
    files = {path: rulebook.principles(path) for path in paths}
    firm = [passage for path in paths for passage in rulebook.firm_passages(path)]
    passages, counts = [], []
    for passage in distinct(chain(firm, *files.values())):
        block = passage.block
        if block.kind not in ("heading", "code"):
            passages.append(passage)
            counts.append(term_counts(" ".join([block.text, *block.headings[-1:]])))
    return _PrincipleTexts(files, set(firm), passages, index_texts(counts))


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


def _standing(log: "RecordLog", subject: DraftDocument, queries: Sequence[Counts]) -> list[ContextItem]:
    from interlore_ci.detectors.reversals.log import component_of

    snapshot, rulebook = subject.snapshot, subject.snapshot.once(Rulebook)
    # Which records bind a draft depends on its component, and on its date only where there is a one-file log.
    has_entries = _of_log(snapshot, "has entries", "", lambda: any(record.is_entry for record in log.standing))
    draft = f"{component_of(subject.path)} {subject.facts.document.date if has_entries else ''}"
    texts = _of_log(snapshot, "standing texts", draft, lambda: rulebook.record_texts(log.binding_on(subject)))
    nearest = _nearest(log, texts, queries, STANDING_RECORDS, least=0.0)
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


def _rejected(log: "RecordLog", subject: DraftDocument, queries: Sequence[Counts]) -> list[ContextItem]:
    def index() -> RecordTexts:
        rejected = [record for record in log.records if record.document.status == "rejected"]
        return subject.snapshot.once(Rulebook).record_texts(rejected)

    texts = _of_log(subject.snapshot, "rejected texts", "", index)
    nearest = _nearest(log, texts, queries, REJECTED_RECORDS, LEAST_FOR_A_REJECTED_RECORD)
    return [_record_item("rejected", record) for record in nearest]


def _of_log(snapshot: Snapshot, name: str, version: str, compute: Callable[[], T]) -> T:
    """`compute()`, from the cache while the records stay the same. So only the nearest records are loaded."""

    def is_whole(_: T) -> bool:
        """A partial clone may fetch a missing record later."""
        return all(profiles_of(snapshot, path) for path in snapshot.record_files)

    return snapshot.memo(name, "", digest(snapshot.once(_log_version), version), compute, is_whole)


def _log_version(snapshot: Snapshot) -> str:
    files = snapshot.record_files
    return digest(snapshot.record_settings, *snapshot.config.standing, *files, *files.values())


def _nearest(
    log: "RecordLog", texts: RecordTexts, queries: Sequence[Counts], most: int, least: float
) -> "list[Profile]":
    scored = list(zip(texts.scores(queries), texts.keys, strict=True))
    scored.sort(key=lambda pair: -round(pair[0], 9))
    keys = [key for score, key in scored if score > least]
    return list(filter(None, map(log.with_key, keys[:most])))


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
