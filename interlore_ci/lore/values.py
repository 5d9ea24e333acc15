"""What journals and postmortems say, and the lessons that the catalogue keeps. Text is plain, with code spans."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from interlore_ci.model.document import Notice, Place
from interlore_ci.model.errors import BadFileError

DOMAINS = ("INFRA", "APP", "TEST", "DESIGN", "PROCESS", "SECURITY", "PERF", "UX", "META")
TYPES = ("SUCCESS", "FAILURE", "ANTI", "TRADEOFF", "HEURISTIC")
WARNING_TYPES = ("FAILURE", "ANTI")
LEVELS = ("ANECDOTE", "EMERGING", "PATTERN", "ESTABLISHED", "FOUNDATIONAL")
SCOPES = ("AGENT", "CROSS", "ECOSYSTEM")
STATES = ("FRESH", "CURRENT", "AGING", "STALE")
STAGES = (
    *("CANDIDATE", "REGISTERED", "REINFORCED", "PROMOTED", "AGING", "ARCHIVED", "REMOVED"),
    *("CONTESTED", "RESOLVED", "SPLIT", "SUPERSEDED"),
)
RELATIONS = ("reinforces", "contradicts", "specializes", "generalizes")
REVALIDATION = "Revalidation"  # stands for the agent in evidence that a person gave


def short_hash(*texts: str) -> str:
    return hashlib.sha256("\n".join(texts).encode("utf-8", "replace")).hexdigest()[:8]


def skipped(error: BadFileError, effect: str) -> Notice:
    """The warning for a run that goes on without a damaged file."""
    where = f"line {error.line}: " if error.line else ""
    return Notice(error.path, f"{where}{error.cause}; {effect}")


class Incident(NamedTuple):
    """A postmortem's fields. What the document does not state is empty."""

    cause: str = ""
    impact: str = ""
    remedy: str = ""
    cause_category: str = ""
    severity: str = ""
    blast_radius: str = ""
    time_to_resolve: str = ""


# What the reader and the writer of the catalogue's file agree on.
CATALOGUE_VERSION = 2
ANECDOTES_HEADING = "Seen once"
MEMORY_LISTS = ("issued", "seen", "quoted", "read")
MEMORY_START = "<!-- interlore lore "
UNVERIFIED = ", as stated"
ARCHIVE_LABELS = ("reason", "original confidence", "last evidence", "superseded by")
INCIDENT_LABELS = ("Cause", "Impact", "Remedy", "Cause category", "Severity", "Blast radius", "Time to resolve")


class Entry(NamedTuple):
    """One journal entry or one postmortem. It depends on the path and the bytes alone."""

    key: str  # survives moves of the file and edits below the heading
    place: Place
    agent: str
    title: str
    problem: str
    learning: str
    action: str
    stated: str | None  # the date that the text gives
    terms: dict[str, int]
    labels: tuple[str, ...] = ()  # in lower case
    incident: Incident | None = None
    mentions: tuple[str, ...] = ()  # the ids of the incidents that a postmortem refers to

    @property
    def body(self) -> str:
        return f"{self.problem} {self.learning} {self.action}"

    @property
    def full_text(self) -> str:
        return " ".join([self.title, self.body, *(self.incident or ())])

    @property
    def version(self) -> str:
        """A hash that changes with any edit of the entry's text."""
        return short_hash(self.full_text)


class SourceFile(NamedTuple):
    path: str
    kind: str
    agent: str
    entries: tuple[Entry, ...]
    placeholders: int = 0


class DatedEntry(NamedTuple):
    """An entry with the day that it counts for."""

    entry: Entry
    date: str
    unverified: bool = False  # the date is a heading's, because there is no history to ask
    copies: tuple[Entry, ...] = ()

    @property
    def keys(self) -> set[str]:
        return {entry.key for entry in (self.entry, *self.copies)}


class JudgedLesson(NamedTuple):
    """What the judge says that some entries teach."""

    id: str  # not an id of the catalogue
    title: str = ""  # empty, like `sentence`, where the judge's words cannot be used
    sentence: str = ""
    opposes: frozenset[str] = frozenset()


class Harvest(NamedTuple):
    """The entries that a run files."""

    entries: Sequence[DatedEntry]
    paths: frozenset[str] = frozenset()  # the files of which no entry is missing from `entries`
    judged: Mapping[str, JudgedLesson] = {}  # by the version of an entry
    left_out: frozenset[str] = frozenset()  # the keys of the entries that exist, but are not for this run

    @property
    def by_key(self) -> dict[str, DatedEntry]:
        """Each instance under its own key and those of its copies."""
        found: dict[str, DatedEntry] = {}
        for dated in self.entries:
            found |= dict.fromkeys(dated.keys, dated)
        return found


class Interval(NamedTuple):
    start: str
    end: str | None = None


class Citation(NamedTuple):
    """One instance of evidence, as the catalogue lists it."""

    agent: str
    date: str
    text: str
    path: str = ""
    key: str = ""  # empty where a person wrote it
    unverified: bool = False
    incident: Incident | None = None
    ingested: str = ""
    validity: tuple[Interval, ...] = ()  # when the incident's triple held

    @property
    def verified_date(self) -> str:
        return "" if self.unverified else self.date


class Link(NamedTuple):
    relation: str  # one of RELATIONS, or empty
    target: str


class Archived(NamedTuple):
    date: str
    reason: str = ""
    superseded_by: str = ""


class Lesson(NamedTuple):
    id: str
    title: str
    domains: tuple[str, ...]
    type: str
    pattern: str
    evidence: tuple[Citation, ...]
    implication: str = ""
    anti_pattern: str = ""
    went_wrong: str = ""
    level: str = "ANECDOTE"
    scope: str = "AGENT"
    consumers: tuple[str, ...] = ()
    created: str = ""
    validated: str = ""  # empty: never
    freshness: str = "FRESH"
    held: bool = False  # revalidated without new evidence, so no fresher than AGING
    stage: str = "CANDIDATE"
    tags: tuple[str, ...] = ()
    validity_days: float | None = None  # None: it never expires
    review_by: str = ""
    question: str = ""  # what a revalidation left for a person to decide
    related: tuple[Link, ...] = ()
    notes: tuple[tuple[str, str], ...] = ()  # further sections, as (label, text)
    archived: Archived | None = None
    brief: bool = False  # it is one line of the file, or will be

    @property
    def fits_a_line(self) -> bool:
        """Whether a line and its entry together hold all that there is to say of it."""
        if len(self.evidence) != 1 or self.validated != self.evidence[0].verified_date:
            return False
        has_history = self.archived or self.held or self.question or self.notes
        return not has_history and not any(link.relation for link in self.related)

    @property
    def agents(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(citation.agent for citation in self.evidence if citation.agent != REVALIDATION))

    @property
    def only_source(self) -> str:
        """The one agent or postmortem that holds this knowledge; empty if there are several."""
        holders = {citation.path if citation.incident else citation.agent for citation in self.evidence}
        return holders.pop() if len(holders) == 1 else ""

    @property
    def cases(self) -> list[str]:
        """A conditional lesson's advice, which stands in for its implication."""
        return [f"{label}: {text}" for label, text in self.notes if label.startswith("When ")]

    @property
    def advice(self) -> str:
        return self.implication or self.pattern

    @property
    def last_evidence(self) -> str:
        return max((citation.date for citation in self.evidence), default="")

    @property
    def last_verified(self) -> str:
        """The day of the last evidence that git or an incident dates, or ""."""
        return max((citation.verified_date for citation in self.evidence), default="")

    @property
    def opponents(self) -> list[str]:
        """The ids of the lessons that it says it contradicts."""
        return [link.target for link in self.related if link.relation == "contradicts"]

    @property
    def security(self) -> bool:
        return "SECURITY" in self.domains


class Catalogue(NamedTuple):
    lessons: tuple[Lesson, ...] = ()
    # These two outlive what a person deletes, so that no id is used twice and no deleted evidence comes back.
    issued: frozenset[str] = frozenset()
    seen: frozenset[str] = frozenset()
    # These two tell lore's text from people's; see curation/quotes.py.
    quoted: frozenset[str] = frozenset()  # a hash of each sentence that lore wrote
    read: frozenset[str] = frozenset()  # the version of each entry that it was written from

    @property
    def active(self) -> list[Lesson]:
        return [lesson for lesson in self.lessons if not lesson.archived]

    @property
    def by_id(self) -> dict[str, Lesson]:
        return {lesson.id: lesson for lesson in self.lessons}

    def changed(self, *lessons: Lesson) -> "Catalogue":
        by_id = {lesson.id: lesson for lesson in (*self.lessons, *lessons)}
        return self._replace(lessons=tuple(by_id.values()))


class Curation(NamedTuple):
    catalogue: Catalogue
    registered: tuple[str, ...]
    reinforced: tuple[str, ...]
    held_back: dict[str, str]  # why a reinforced lesson was not promoted
    variants: dict[str, list[tuple[str, float]]]  # for a new lesson: (related lesson, similarity)
    withdrawn: tuple[str, ...]  # the lessons whose entries were all taken out of their sources


class Part(NamedTuple):
    """A stretch of the catalogue's file from one heading to the next. Offsets count from its first line."""

    role: str  # "header", "lesson", "anecdotes" (their heading), "anecdote", "index", "archive" or "other"
    line: int
    lines: tuple[str, ...]
    lesson: Lesson | None = None
    rows: Mapping[str, int] = {}  # by field name in lower case
    sections: Mapping[str, range] = {}  # by label in lower case
    citations: tuple[range, ...] = ()
    notes: tuple[str, ...] = ()  # the lines that people wrote under an anecdote

    def place(self, path: str, excerpt: str) -> Place:
        return Place(path, self.line, self.line + len(self.lines) - 1, excerpt)

    @property
    def memory_lines(self) -> list[int]:
        """The offsets of the comment that remembers what was filed."""
        offsets, inside = [], False
        for offset, line in enumerate(map(str.strip, self.lines)):
            if line.startswith(MEMORY_START) or (inside and line.startswith((*MEMORY_LISTS, "-->"))):
                offsets.append(offset)
                inside = not line.endswith("-->")
        return offsets


class CatalogueFile(NamedTuple):
    """The catalogue with the text that it was read from, so that a rewrite touches only what changed."""

    path: str
    catalogue: Catalogue = Catalogue()
    parts: tuple[Part, ...] = ()
    updated: str = ""

    def place(self, lesson_id: str) -> Place:
        for part in self.parts:
            if part.lesson and part.lesson.id == lesson_id:
                return part.place(self.path, part.lesson.title)
        raise KeyError(lesson_id)


class LoreSettings(NamedTuple):
    """The `lore` key of the config, with its defaults filled in."""

    multipliers: Mapping[str, float]  # by domain or tag
    routing: Mapping[str, tuple[str, ...]]  # what each consumer that exists receives
    configured: frozenset[str]  # the consumers that the config names
