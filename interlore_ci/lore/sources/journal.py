"""Reads the entries of an agent's journal or a remediation log."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import chain, filterfalse, pairwise

from interlore_ci.documents.dates import date_readings, parse_date
from interlore_ci.lore.grouping.terms import lesson_terms
from interlore_ci.lore.sources.people import full_names, redact_names, redact_title
from interlore_ci.lore.sources.sentences import (
    LABELS,
    is_advice,
    is_blank_form,
    is_empty_title,
    joined,
    leading_label,
    opening,
)
from interlore_ci.lore.values import Entry, short_hash
from interlore_ci.model.document import Block, Place, shorten
from interlore_ci.text.word_lists import word_set
from interlore_ci.text.words import letter_runs, sentences, stop_words, words

LONGEST_LABEL = 40
LEAST_WORDS = 6
LONGEST_PROMPT = 12  # words, of what a blank form asks for
MOST_CHARACTERS = 4000  # of each part of an entry

_ROLES = ("problem", "learning", "action", "skipped")
_DAY = r"\$\(date[^)]{0,30}\)|\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|(?:\d\d? )?[A-Z][a-z]{2,8}(?: \d\d?)?,? \d{4}"
_DATE_IN_TITLE = re.compile(rf"^\W{{0,3}}(?:{_DAY})(?:[ T]\d\d:[\d:Z]{{2,6}})?[\])]?|[(\[](?:{_DAY})[)\]]$")


class _Draft:
    """An entry while it is being read. A label sets the role of the text that follows it."""

    def __init__(self, start: Block, heading: str) -> None:
        self.start = start
        self.heading = heading
        self.end_line = start.end_line
        self.texts: dict[str, list[str]] = {role: [] for role in _ROLES}
        self.role = "learning"
        self.labels: list[str] = []

    def add(self, label: str, text: str) -> None:
        if label:
            self.labels.append(label)
            self.role = _roles().get(label, "learning")
        if text:
            self.texts[self.role].append(text)

    def take(self, block: Block, parts: Sequence[tuple[str, str]]) -> None:
        self.end_line = block.end_line
        for label, text in parts:
            # A bold lead-in inside a list is part of what the list's label introduced.
            if label and label not in _roles() and block.kind == "item" and self.labels:
                self.add("", f"{label}: {text}")
            else:
                self.add(label, text)

    def text(self, role: str) -> str:
        said = joined(map(_without_brackets, self.texts[role]))
        return redact_names(said[:MOST_CHARACTERS], self.names)

    @cached_property
    def names(self) -> frozenset[str]:
        """The parts of the full names in the entry. Ask only once it is read."""
        return full_names(chain.from_iterable(self.texts.values()))

    @property
    def is_dated(self) -> bool:
        return "$(date" in self.heading or bool(date_readings(self.heading))

    def is_entry(self, in_diary: bool) -> bool:
        """False for our own messages, and for the sections of a prompt or a guide, which have bold labels too."""
        if self.heading.startswith("LORE_"):
            return False
        return self.is_dated or len(_telling_roles(self.labels)) > 1 or (in_diary and bool(self.labels))


def read_journal(path: str, blocks: Sequence[Block], agent: str, owner: str) -> tuple[list[Entry], int]:
    """The entries that hold a lesson, and the number of placeholders. Keys are made of `owner` and the heading."""
    drafts = [draft for draft in _drafts(blocks) if any(draft.texts.values())]
    is_diary = any(draft.is_dated for draft in drafts)
    entries = []
    placeholders = 0
    repeats: Counter[str] = Counter()
    for draft in drafts:
        if not draft.is_entry(is_diary):
            continue
        entry = _entry(path, agent, draft)
        if _is_placeholder(entry):
            placeholders += 1
            continue
        heading = short_hash(owner, *words(draft.heading))
        repeats[heading] += 1
        entries.append(entry._replace(key=short_hash(heading, str(repeats[heading]))))
    return entries, placeholders


def _drafts(blocks: Sequence[Block]) -> Iterator[_Draft]:
    draft = None
    for block in blocks:
        if block.kind in ("code", "comment"):
            continue
        row = _row_draft(block)
        if row:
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
    """The entry in one row of a log that is kept as a table: `| Date | Symptom | Fix |`."""
    if row.kind != "row":
        return None
    cells = dict(zip(map(_label, row.columns), row.cells, strict=False))
    if "date" not in cells or len(_telling_roles(list(cells))) < 2:
        return None
    parts = [(label, cell) for label, cell in cells.items() if _telling_roles([label])]
    draft = _Draft(row, f"{cells['date']} - {opening(parts[0][1], 1, 100)}")
    draft.take(row, parts)
    return draft


def _labelled_parts(block: Block) -> list[tuple[str, str]]:
    """The block as (label, text) pairs. The first has no label."""
    labels = _plain_labels(block) | _bold_labels(block)
    spans = [(0, 0), *sorted(labels.items()), (len(block.text), 0)]
    parts = []
    for (start, end), (next_start, _) in pairwise(spans):
        parts.append((_label(block.text[start:end]), _trimmed(block.text[end:next_start])))
    return parts


def _plain_labels(block: Block) -> dict[int, int]:
    """The start and end of each known label that opens a line."""
    if block.kind == "heading" and not block.breaks:
        return {}
    spans = {}
    for start in (0, *block.breaks):
        label, _ = leading_label(block.text[start : start + LONGEST_LABEL])
        if _label(label) in _roles():
            spans[start] = start + len(label) + 1
    return spans


def _bold_labels(block: Block) -> dict[int, int]:
    """The start and end of each bold span that ends in a colon, or that is a known label on a line of its own."""
    text = block.text
    spans = {}
    for start, end in block.bold:
        if text.startswith((":", "："), end):
            end += 1
        bold = text[start:end]
        is_known = _label(bold) in _roles()
        if block.kind == "heading" and start == 0 and not is_known:
            continue  # a bold date or title
        stands_alone = is_known and bold == text and block.kind == "paragraph"
        if stands_alone or (bold.endswith((":", "：")) and len(bold) <= LONGEST_LABEL):
            spans[start] = end
    return spans


def _trimmed(text: str) -> str:
    """Without the literal \\n at either end, which `echo` leaves where it lacks `-e`."""
    text = text.strip()
    for _ in range(3):
        text = text.removesuffix("\\n").removeprefix("\\n").strip()
    return text


def _label(text: str) -> str:
    return " ".join(letter_runs(text))


def _entry(path: str, agent: str, draft: _Draft) -> Entry:
    problem = _without_rating(draft.text("problem"))
    learning = draft.text("learning")
    action = draft.text("action")
    if not action:
        said = sentences(learning)
        action = " ".join(filter(is_advice, said))
        learning = " ".join(filterfalse(is_advice, said))
    title = shorten(redact_title(_title(draft.heading, agent), draft.names), 120)
    if is_empty_title(title):
        title = opening(problem or learning or action, 1, 100).rstrip(".")
    return Entry(
        key="",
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
    """The heading without its date, a rating, or the signature of the agent whose journal it is."""
    title = _trimmed(_DATE_IN_TITLE.sub("", heading[:400]).strip(" -–—:|,"))
    if title.startswith("["):
        title, _, rest = title[1:].partition("]")
        if rest:
            title += f": {rest.strip(' -:')}"
    signature, _, rest = title.partition(": ")
    if rest and words(signature) == words(agent):
        title = rest
    return _without_rating(title)


def _without_rating(text: str) -> str:
    """Turns "High. Sessions can leak." into "Sessions can leak."."""
    lead, _, rest = text.partition(" ")
    if rest and lead.endswith((".", ":")) and _label(lead) in word_set(LABELS, "ratings"):
        return rest
    return text


def _without_brackets(text: str) -> str:
    """The sentences that an agent wrote between the brackets of a template's "[Insight]", else the text itself."""
    inner = text[1:-1]
    is_bracketed = text.startswith("[") and text.endswith("]") and "]" not in inner.partition("[")[0]
    is_filled_in = inner.endswith((".", "。")) or len(inner.split()) > LONGEST_PROMPT
    if is_bracketed and is_filled_in:
        return inner
    return text


def _is_placeholder(entry: Entry) -> bool:
    """True of a form that was never filled in, and of "Initial Setup. Initialized the journal."."""
    texts = list(filter(None, (entry.problem, entry.learning, entry.action)))
    said = words(" ".join(texts))
    if len(said) < LEAST_WORDS or all(map(is_blank_form, texts)):
        return True
    title = set(words(entry.title)) - set(words(entry.agent)) - stop_words()
    if not title or not title <= word_set(LABELS, "opening words"):
        return False
    is_about_journal = not word_set(LABELS, "journal words").isdisjoint(said)
    return is_about_journal or not any(map(is_advice, sentences(entry.action)))


def _telling_roles(labels: Sequence[str]) -> set[str]:
    """The roles that these labels introduce, other than "skipped"."""
    return {_roles().get(label, "skipped") for label in labels} - {"skipped"}


@cache
def _roles() -> dict[str, str]:
    """The role of each known label."""
    roles: dict[str, str] = {}
    for role in _ROLES:
        roles |= dict.fromkeys(word_set(LABELS, role), role)
    return roles
