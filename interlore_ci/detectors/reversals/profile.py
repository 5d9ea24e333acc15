"""What is kept of a record to hold documents against it, and the names by which records refer to each other.

The hook loads a profile for every record, so it is small.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from interlore_ci.detectors.reversals.choices import (
    BANNING,
    PASSING_OVER,
    Choice,
    listed,
    read_choice,
    read_choices,
    read_name,
    subject_terms,
    technology_kind,
)
from interlore_ci.documents import EXTENSIONS
from interlore_ci.documents.decisions.statements import DECIDING, role_of, section_of, unnumbered
from interlore_ci.model.document import (
    EXCERPT_LIMIT,
    Block,
    Decision,
    Document,
    ExtractedDocument,
    LogEntry,
    ParsedDocument,
    Place,
)
from interlore_ci.text.words import sentences, stem, stems, terms

_ASKING = ("choose ", "choosing ", "pick ", "picking ", "select ", "selecting ")
_MOST_BANS = 20
_PROPER_NAME = re.compile(r"`[^`]+`|(?<=[\w,:] )[A-Z]\w+|^[A-Z]\w+(?= (?:is|are|must) )|\b[A-Z]\w*[A-Z]\w*")

_FOLDER_PAGES = ("index", "readme")


class Ban(NamedTuple):
    """Something that a record rules out, or an option that it turns down."""

    choice: Choice
    place: Place


class Profile(NamedTuple):
    document: Document  # in a one-file log, the entry's own
    place: Place  # its main decision
    span: tuple[int, int]  # its first and last line
    names: tuple[str, ...]  # by which others refer to it
    amends: tuple[str, ...]  # names of records
    is_entry: bool = False
    # The rest is read only from records.
    choice: Choice = Choice()
    subject: frozenset[str] = frozenset()  # the terms of its title
    built_on: frozenset[str] = frozenset()  # the names in its main decision, but for those that it turns down
    bans: tuple[Ban, ...] = ()
    titled_purpose: tuple[str, ...] = ()  # one that only the decision states is often the whole project

    @property
    def key(self) -> tuple[str, int]:
        return self.document.path, self.span[0]

    def holds(self, place: Place) -> bool:
        return place.path == self.document.path and self.span[0] <= place.line <= self.span[1]


def record_profiles(parsed: ParsedDocument, facts: ExtractedDocument) -> tuple[Profile, ...]:
    """The document's profile, or one for each entry of a one-file log."""
    document = facts.document
    if not document.entries:
        span = 1, max((block.end_line for block in parsed.blocks), default=1)
        return (_profile(parsed, facts.decisions, span, record_names(document.path)),)
    blocks: dict[LogEntry | None, list[Block]] = {}
    for block in parsed.blocks:
        blocks.setdefault(document.entry_at(block.line), []).append(block)
    decisions = by_entry(document, facts.decisions)
    profiles = []
    for entry in document.entries:
        own = ParsedDocument(document.record_at(entry.span[0]), tuple(blocks.get(entry, ())))
        profile = _profile(own, decisions.get(entry, ()), entry.span, entry_names(entry.title))
        profiles.append(profile._replace(is_entry=True))
    return tuple(profiles)


def by_entry(document: Document, decisions: Iterable[Decision]) -> dict[LogEntry | None, list[Decision]]:
    """Those that stand in no entry of a one-file log are under None."""
    found: dict[LogEntry | None, list[Decision]] = {}
    for decision in decisions:
        found.setdefault(document.entry_at(decision.place.line), []).append(decision)
    return found


def record_title(document: Document) -> str:
    """The title without its number. A record that starts with "Context" is named by its file."""
    title = document.title
    if not title or role_of(title) == "context":
        title = record_names(document.path)[0].replace("_", " ").replace("-", " ")
    first, _, rest = unnumbered(title).partition(" ")
    return rest.lstrip("—–-: ") if rest and first[:3].isdigit() else f"{first} {rest}".strip()


def is_proper_name(name: Sequence[str], text: str) -> bool:
    return bool(technology_kind(name)) or _proper_terms(text).issuperset(name)


@lru_cache(maxsize=1)  # one decision's text is asked about for each name in it
def _proper_terms(text: str) -> frozenset[str]:
    """The terms that the text writes as names: with a capital inside a sentence, or as code."""
    return frozenset(terms(" ".join(_PROPER_NAME.findall(text))))


def _profile(
    parsed: ParsedDocument, decisions: Sequence[Decision], span: tuple[int, int], names: tuple[str, ...]
) -> Profile:
    document = parsed.document
    declared = [decision for decision in decisions if section_of(decision.headings).role in DECIDING]
    main = next(iter(declared), None) or max(decisions, key=lambda decision: decision.strength, default=None)
    place = main.place if main else _title_place(parsed, span[0])
    profile = Profile(document, place, span, names, tuple(sorted(amended_names(parsed.blocks))))
    if document.kind != "adr":
        return profile
    title = record_title(document)
    bans = [Ban(choice, place) for choice in read_choices(title) if choice.given_up]
    others = [decision for decision in declared if decision is not main]
    if main:  # in a log, the decision often opens with the entry's heading
        main = main._replace(text=main.text.removeprefix(f"{document.title}. "))
        bans += _bans(main, is_main=True)
    for decision in others:
        bans += _bans(decision, is_main=False)
    titled = read_choice(title)
    return profile._replace(
        choice=_choice(title, titled, main),
        subject=subject_terms(terms(title)),
        built_on=_built_on(main),
        bans=tuple(bans[:_MOST_BANS]),
        titled_purpose=titled.purpose if titled.taken else (),
    )


def _title_place(parsed: ParsedDocument, first_line: int) -> Place:
    line = first_line
    for block in parsed.blocks:
        if block.kind == "heading":
            line = block.line
            break
    return Place(parsed.document.path, line, line, parsed.document.title)


def _choice(title: str, titled: Choice, main: Decision | None) -> Choice:
    """The title's choice, with what it leaves out taken from the main decision."""
    opening = next(iter(sentences(main.text)), "") if main else ""
    stated = read_choice(opening)
    if title.lower().startswith(_ASKING) and stated.taken and set(titled.taken).isdisjoint(terms(opening)):
        titled = Choice()  # "Choose a queue" names the question, and the decision answers it
    against = titled if titled.given_up else stated
    return against._replace(taken=titled.taken or stated.taken, purpose=titled.purpose or stated.purpose)


def _built_on(main: Decision | None) -> frozenset[str]:
    """The proper names in the main decision. Code is left out: much of it is only an example."""
    if not main:
        return frozenset()
    prose = re.sub(r"`[^`]*`", "", main.text[:EXCERPT_LIMIT])
    return _proper_terms(prose).difference(terms(" ".join(main.stance.rejected)))


def _bans(decision: Decision, is_main: bool) -> Iterator[Ban]:
    """Further down in a record, "No migration." speaks only of the work at hand. There a ban needs a proper name."""
    said = sentences(decision.text)
    opening = read_choices(said[0]) if is_main and said else []
    choices = []
    for sentence in said:
        choices += [choice for choice in read_choices(sentence) if choice.given_up]
    stated = {choice.given_up for choice in choices}
    for name in map(read_name, decision.stance.rejected):
        if name and name not in stated:
            choices.append(Choice(given_up=name, manner=PASSING_OVER))
    for choice in choices:
        if is_proper_name(choice.given_up, decision.text) or (choice in opening and choice.manner == BANNING):
            yield Ban(choice, decision.place)


@lru_cache(maxsize=1 << 13)
def record_names(path: str) -> tuple[str, ...]:
    """`adr/0012-use-redis.md` is "0012-use-redis" and "12". A record kept as `adr/12/index.md` is "12"."""
    name = _file_name(path)
    digits = name.removeprefix("adr").lstrip("-_ ")
    number = digits[: len(digits) - len(digits.lstrip("0123456789"))]
    after = digits[len(number) :]
    is_date = len(number) > 5 or (len(number) == 4 and after[1:3].isdigit() and number[0] != "0")
    return (name, str(int(number))) if number and not is_date else (name,)


def entry_names(title: str) -> tuple[str, ...]:
    """The entry "DEC-012: Use Redis" is "dec12" and "12"."""
    found = re.match(r"\W{0,3}([A-Za-z]{0,8})[ #-]{0,2}(\d{1,5})\b(?![-./]\d)", title)
    if not found:
        return ()
    number = str(int(found[2]))
    return f"{found[1].lower()}{number}", number


def names_in(text: str, links: Iterable[str] = ()) -> set[str]:
    """The records that a passage may mean: "ADR-12", "0012", a file name, or a link."""
    found = {_file_name(link.partition("#")[0]) for link in links}
    for number, prefix, numbered, padded, file in _reference().findall(text):
        if file:
            found.add(_file_name(file))
        else:
            found.add(f"{prefix.lower()}{int(number or numbered or padded)}")
    return found - {""}


def declared_names(supersedes: Iterable[str]) -> set[str]:
    """The records that a "Supersedes:" field names. There a bare number or a bare name is a reference too."""
    names = set()
    for text in supersedes:
        if text.isdecimal() and len(text) < 6:
            names.add(str(int(text)))
        else:
            names.add(_file_name(text))
        names |= names_in(text)
    return names


def amended_names(blocks: Iterable[Block]) -> set[str]:
    """The records that a document says it changes. One that it mentions in an aside is not among them."""
    amended: set[str] = set()
    for block in blocks:
        if block.kind == "code" or not names_in(block.text, block.links):
            continue
        parts = sentences(block.text)
        links = block.links if len(parts) == 1 else ()
        for sentence in parts:
            for clause in _clauses(sentence):
                if not _amending().isdisjoint(stems(clause)):
                    amended |= names_in(clause) or names_in("", links)
    return amended


def _clauses(sentence: str) -> list[str]:
    """Brackets that hold only a number belong to their clause: "This replaces the queue (ADR 4)"."""
    aside = r"\(([^()]{13,})\)"
    return [*re.sub(aside, "", sentence).split("; "), *re.findall(aside, sentence)]


@cache
def _amending() -> frozenset[str]:
    return frozenset(map(stem, listed("amending")))


def _file_name(path: str) -> str:
    folder, _, file = path.lower().rstrip("/").rpartition("/")
    name = file.rpartition(".")[0] if file.endswith((*EXTENSIONS, ".html")) else file
    return folder.rpartition("/")[2] if name in _FOLDER_PAGES else name


@cache
def _reference() -> re.Pattern[str]:
    number = r"\b(?i:adrs?|decision|record)[-_ #]{0,2}(\d{1,5})\b"
    entry = r"\b([A-Z]{1,4})-?(\d{1,5})\b"
    padded = r"(?<![\w.:-])(0\d{2,4})\b(?![-:]\w|\.\d)"
    file = r"(?<![\w-])(\d{3,8}-[\d-]{0,12}[A-Za-z][\w-]{0,120})"
    return re.compile(f"{number}|{entry}|{padded}|{file}", re.ASCII)
