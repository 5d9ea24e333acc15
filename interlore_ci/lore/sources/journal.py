"""The entries of an agent's journal or a remediation log."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from interlore_ci.documents.dates import date_readings, parse_date
from interlore_ci.lore.grouping.terms import lesson_terms
from interlore_ci.lore.sources.agents import short_hash
from interlore_ci.lore.sources.people import redact_names
from interlore_ci.lore.sources.sentences import is_advice, is_blank_form, joined, opening
from interlore_ci.lore.values import Entry
from interlore_ci.model.document import Block, Place, shorten
from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import sentences, stop_words, words

LONGEST_LABEL = 40
LEAST_WORDS = 6
LONGEST_PROMPT = 12  # words, of what a blank form asks for
MOST_CHARACTERS = 4000  # of each part of an entry

_DAY = r"\$\(date[^)]{0,30}\)|\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|(?:\d\d? )?[A-Z][a-z]{2,8}(?: \d\d?)?,? \d{4}"
_DATE_IN_TITLE = re.compile(rf"^\W{{0,3}}(?:{_DAY})(?:[ T]\d\d:[\d:Z]{{2,6}})?[\])]?|[(\[](?:{_DAY})[)\]]$")


class _Draft:
    """An entry while it is being read."""

    def __init__(self, start: Block, heading: str) -> None:
        self.start, self.heading, self.end_line = start, heading, start.end_line
        self.texts: dict[str, list[str]] = {"problem": [], "learning": [], "action": [], "skipped": []}
        self.role = "learning"
        self.labels: list[str] = []

    def add(self, label: str, text: str) -> None:
        if label:
            self.labels.append(label)
            self.role = _roles().get(label, "learning")
        self.texts[self.role].append(text)

    def take(self, block: Block, parts: Sequence[tuple[str, str]]) -> None:
        self.end_line = block.end_line
        for label, text in parts:
            # A bold lead-in inside a list is part of what the list's label introduced.
            inner = label and label not in _roles() and block.kind == "item" and self.labels
            self.add(*(("", f"{label}: {text}") if inner else (label, text)))

    @property
    def dated(self) -> bool:
        return "$(date" in self.heading or bool(date_readings(self.heading))


def read_journal(path: str, blocks: Sequence[Block], agent: str) -> tuple[list[Entry], int]:
    """The entries that hold a lesson, and the number of placeholders."""
    drafts = [draft for draft in _drafts(blocks) if any(map(any, draft.texts.values()))]
    is_diary = any(draft.dated for draft in drafts)
    entries, placeholders = [], 0
    repeats: Counter[str] = Counter()
    for draft in drafts:
        known = {_roles()[label] for label in draft.labels if label in _roles()} - {"skipped"}
        # The same folders hold prompts and guides, whose sections have bold labels too.
        if draft.heading.startswith("LORE_") or not (draft.dated or len(known) > 1 or (is_diary and draft.labels)):
            continue
        entry = _entry(path, agent, draft)
        if _is_placeholder(entry):
            placeholders += 1
            continue
        repeats[entry.key] += 1
        entries.append(entry._replace(key=short_hash(entry.key, str(repeats[entry.key]))))
    return entries, placeholders


def _drafts(blocks: Sequence[Block]) -> Iterator[_Draft]:
    draft = None
    for block in blocks:
        if block.kind in ("code", "comment"):
            continue
        if block.kind == "row" and (row := _row_draft(block)):
            yield row
            continue
        parts = _labelled_parts(block)
        title = parts[0][1]
        # A rule right under an entry turns its last paragraph into a heading, which starts with a label.
        if block.kind != "heading" or (draft and not title):
            if draft:
                draft.take(block, parts)
        elif draft and block.level > draft.start.level and _label(title) in _roles():
            draft.add(_label(title), "")
        else:
            if draft:
                yield draft
            draft = _Draft(block, title)
            draft.take(block, parts[1:])
    if draft:
        yield draft


def _row_draft(row: Block) -> _Draft | None:
    """A log kept as a table: `| Date | Symptom | Fix |`."""
    cells = {_label(column): cell for column, cell in zip(row.columns, row.cells, strict=False)}
    said = {label: cell for label, cell in cells.items() if _roles().get(label, "skipped") != "skipped"}
    if "date" not in cells or len({_roles()[label] for label in said}) < 2:
        return None
    draft = _Draft(row, f"{cells['date']} - {opening(next(iter(said.values())), 1, 100)}")
    draft.take(row, list(said.items()))
    return draft


def _labelled_parts(block: Block) -> list[tuple[str, str]]:
    """(label, text) pairs; the first has no label."""
    text = block.text
    marks = {}
    for start in (0, *block.breaks) if block.kind != "heading" or block.breaks else ():
        label, colon, _ = text[start : start + LONGEST_LABEL].replace("：", ":").partition(":")
        if colon and _label(label) in _roles():
            marks[start] = start + len(label) + 1
    for start, end in block.bold:
        end += text[end : end + 1] in (":", "：")
        alone = not start and end == len(text) and block.kind == "paragraph" and _label(text) in _roles()
        # A heading may start with a bold date or title, which is no label.
        is_label = block.kind != "heading" or start or _label(text[:end]) in _roles()
        if alone or (is_label and text[start:end].endswith((":", "：")) and end - start <= LONGEST_LABEL):
            marks[start] = end
    spans = [(0, 0), *sorted(marks.items()), (len(text), 0)]
    return [(_label(text[start:end]), _tidy(text[end:stop])) for (start, end), (stop, _) in pairwise(spans)]


def _tidy(text: str) -> str:
    """`echo` without `-e` leaves a literal \\n where a line should end."""
    text = text.strip()
    for _ in range(3):
        text = text.removesuffix("\\n").removeprefix("\\n").strip()
    return text


def _label(text: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", text.lower()))


def _entry(path: str, agent: str, draft: _Draft) -> Entry:
    problem, learning, action = (
        redact_names(joined(map(_filled_in, draft.texts[role]))[:MOST_CHARACTERS])
        for role in ("problem", "learning", "action")
    )
    problem = _unrated(problem)
    if not action:
        said = sentences(learning)
        action = " ".join(filter(is_advice, said))
        learning = " ".join(sentence for sentence in said if not is_advice(sentence))
    title = shorten(redact_names(_title(draft.heading, agent)), 120)
    title = title or opening(problem or learning or action, 1, 100).rstrip(".")
    return Entry(
        key=short_hash(agent, *words(draft.heading)),
        place=Place(path, draft.start.line, draft.end_line, shorten(f"{title}: {action or learning or problem}")),
        agent=agent,
        title=title,
        problem=problem,
        learning=learning,
        action=action,
        stated=parse_date(draft.heading),
        terms=lesson_terms(title, problem, learning, action),
        labels=tuple(draft.labels),
    )


def _title(heading: str, agent: str) -> str:
    """Without the date, a rating, or the signature of the agent whose journal it is."""
    title = _tidy(_DATE_IN_TITLE.sub("", heading[:400]).strip(" -–—:|,"))
    if title.startswith("["):
        tag, _, rest = title[1:].partition("]")
        title = f"{tag}: {rest.strip(' -:')}" if rest else tag
    tag, _, rest = title.partition(": ")
    return _unrated(rest if rest and words(tag) == words(agent) else title)


def _unrated(text: str) -> str:
    """ "High. Sessions can leak." is about the sessions."""
    lead, _, rest = text.partition(" ")
    return (
        rest
        if rest and lead.endswith((".", ":")) and _label(lead) in word_lists("lore/sources/labels")["ratings"]
        else text
    )


def _filled_in(text: str) -> str:
    """An agent may write its sentences between the brackets of the template's "[Insight]"."""
    inner = text[1:-1]
    bracketed = text.startswith("[") and text.endswith("]") and "]" not in inner.partition("[")[0]
    written = inner.endswith((".", "。")) or len(inner.split()) > LONGEST_PROMPT
    return inner if bracketed and written else text


def _is_placeholder(entry: Entry) -> bool:
    """A form that was never filled in, or "Initial Setup. Initialized the journal."."""
    lists = word_lists("lore/sources/labels")
    texts = [text for text in (entry.problem, entry.learning, entry.action) if text]
    said = words(" ".join(texts))
    if len(said) < LEAST_WORDS or all(map(is_blank_form, texts)):
        return True
    title = set(words(entry.title)) - set(words(entry.agent)) - stop_words()
    if title and title <= set(lists["opening words"]):
        return any(word in lists["journal words"] for word in said) or not any(map(is_advice, sentences(entry.action)))
    return False


@cache
def _roles() -> dict[str, str]:
    lists = word_lists("lore/sources/labels")
    return {label: role for role in ("problem", "learning", "action", "skipped") for label in lists[role]}
