"""Documents, places in them, and the decisions in them."""

from bisect import bisect_right
from typing import Literal, NamedTuple

EXCERPT_LIMIT = 400


class Place(NamedTuple):
    """Lines of a file: repository-relative, 1-based, inclusive, and no wider than what is cited."""

    path: str
    line: int
    end_line: int
    excerpt: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"

    @property
    def lines(self) -> range:
        return range(self.line, self.end_line + 1)


class Notice(NamedTuple):
    """A warning about one file (or about the run, with an empty path)."""

    path: str
    message: str


def shorten(text: str, limit: int = EXCERPT_LIMIT) -> str:
    """One line of at most `limit` characters, cut between words where there are any."""
    text = " ".join(text[: limit * 4].split())
    if len(text) <= limit:
        return text
    cut = text[: limit - 1]
    return (cut.rpartition(" ")[0] or cut).rstrip(",;:") + "…"


BlockKind = Literal["heading", "paragraph", "item", "row", "code", "comment"]
Kind = str  # a key of KINDS
Status = Literal["accepted", "proposed", "rejected", "superseded", "deprecated", "unknown"]

DESCRIPTION_PATH = "(pull request description)"  # stands for a path, in findings about one


class KindTraits(NamedTuple):
    """How the documents of one kind are read."""

    has_decisions: bool = True
    has_commitments: bool = True  # its requirements, tasks and code commit the team
    only_advises: bool = False  # only what it labels as a decision is one
    looks_back: bool = False  # its prose reports what happened, so it is no evidence of a pattern
    stands_alone: bool = False  # it shares no work item with documents of the same name


# A new kind is a row here. In documents/discovery.txt, a section of its name lists its folders, and `[name words]`
# the words of its files' names.
KINDS: dict[Kind, KindTraits] = {
    "adr": KindTraits(stands_alone=True),
    "brainstorm": KindTraits(has_commitments=False),
    "prd": KindTraits(),
    "plan": KindTraits(),
    "design": KindTraits(),
    "spec": KindTraits(),
    "review": KindTraits(has_commitments=False, only_advises=True, looks_back=True, stands_alone=True),
    "journal": KindTraits(has_decisions=False, has_commitments=False, looks_back=True, stands_alone=True),
    "postmortem": KindTraits(has_commitments=False, looks_back=True, stands_alone=True),
    "other": KindTraits(),
}


class Block(NamedTuple):
    """A heading, paragraph, list item (its first paragraph), table row, code block or comment."""

    kind: BlockKind
    line: int
    end_line: int
    text: str  # without markup, on one line; code spans keep their backticks; code blocks and comments are verbatim
    lead: str = ""  # the bold or italic words that the text starts with
    level: int = 0  # a heading's level; otherwise the depth of the list around the block
    headings: tuple[str, ...] = ()  # the headings above it, outermost first
    parent: int = -1  # index of the item that holds it, or of the paragraph just before its list or table
    cells: tuple[str, ...] = ()  # a row's cells
    columns: tuple[str, ...] = ()  # the header of a row's table
    quoted: bool = False
    task: bool = False  # an item with a checkbox
    links: tuple[str, ...] = ()
    breaks: tuple[int, ...] = ()  # offsets in `text` at which each further source line starts
    bold: tuple[tuple[int, int], ...] = ()  # (start, end) offsets in `text` of each bold span
    ticked: bool = False  # its checkbox is


class LogEntry(NamedTuple):
    """One record of a one-file log."""

    span: tuple[int, int]  # its first and last line
    title: str
    status: Status
    date: str | None
    supersedes: tuple[str, ...]
    superseded_by: tuple[str, ...]


class Document(NamedTuple):
    """What a document says about itself."""

    path: str
    kind: Kind
    title: str = ""
    status: Status = "unknown"
    date: str | None = None  # YYYY-MM-DD: the stated date, else the file name's
    ticket: str | None = None  # bead or ticket id, lower case
    slug: str = ""  # the feature's name, from the path
    supersedes: tuple[str, ...] = ()  # the records that it says it replaces, as written: links, file names, numbers
    superseded_by: tuple[str, ...] = ()  # those that it says replace it
    entries: tuple[LogEntry, ...] = ()  # of a one-file log; its own status counts for those that state none

    def entry_at(self, line: int) -> LogEntry | None:
        started = bisect_right(self.entries, line, key=lambda entry: entry.span[0])
        if started and line <= self.entries[started - 1].span[1]:
            return self.entries[started - 1]
        return None

    def record_at(self, line: int) -> "Document":
        """What the entry that holds this line says about itself. Outside an entry, the document as it is."""
        entry = self.entry_at(line)
        if not entry:
            return self
        return self._replace(
            kind="adr",
            title=entry.title,
            status=entry.status,
            date=entry.date,
            supersedes=entry.supersedes,
            superseded_by=entry.superseded_by,
            entries=(),
        )

    @property
    def work_keys(self) -> tuple[str, ...]:
        """Documents that share one of these belong to one work item."""
        return tuple(key for key in (self.ticket, self.slug) if key) or (self.path,)


class ParsedDocument(NamedTuple):
    document: Document
    blocks: tuple[Block, ...]
    warnings: tuple[Notice, ...] = ()


class Stance(NamedTuple):
    """What a text is for and what it is against, as phrases from the text."""

    chosen: tuple[str, ...]
    rejected: tuple[str, ...]


class Decision(NamedTuple):
    place: Place
    text: str  # the whole statement; `place.excerpt` may be cut
    stance: Stance
    headings: tuple[str, ...] = ()
    strength: float = 1.0  # how sure we are that this is a decision, 0 to 1
    signals: tuple[str, ...] = ()  # the named cues that fired
    exception: str = ""  # the author's words, where the document marks this as a deliberate exception


class Remark(NamedTuple):
    """An `Alignment:` or `Conflict/Risk:` line: the author's own evidence for or against a principle."""

    place: Place
    text: str
    conflict: bool


class ExtractedDocument(NamedTuple):
    """What conflict detection needs from one document. It depends on the path and the bytes alone."""

    document: Document
    decisions: tuple[Decision, ...]
    remarks: tuple[Remark, ...] = ()
    warnings: tuple[Notice, ...] = ()
    commitments: tuple[Decision, ...] = ()  # requirements, tasks, list items, plan fields, rows and code blocks
