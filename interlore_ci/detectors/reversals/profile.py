"""What is kept of a document to compare it with records.

The hook loads the profile of every record on each commit. So runs of terms are kept as one string each, which loads
many times faster than a list, and all but the topic are split only for the few records that come close.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from interlore_ci.detectors.reversals.choices import Choice, read_choice, technology_kind
from interlore_ci.detectors.reversals.cues import topic_terms
from interlore_ci.detectors.reversals.references import read_references, record_names
from interlore_ci.detectors.reversals.telling import Telling, read_telling
from interlore_ci.documents.decisions.sections import DECIDING, TURNED_DOWN, role_of, section_of, unnumbered
from interlore_ci.model.document import Block, Decision, Document, Facts, ParsedDocument
from interlore_ci.model.place import Place
from interlore_ci.text.words import sentences

TITLE_WEIGHT = 4  # a word of the title counts as this many in the text
# In characters.
_WHOLE = 8000
_STATEMENT = 500
_LEAD = 300
_LABEL = 30
_PART = 4000
_CODE_SPAN = range(4, 61)
_ASKING = ("choose ", "choosing ", "pick ", "picking ", "select ", "selecting ")
_PART_OF_ROLE = dict.fromkeys((*DECIDING, "approach"), "decision") | {
    **dict.fromkeys((*TURNED_DOWN, "options"), "alternatives"),
    "context": "context",
    "consequences": "consequences",
    "bookkeeping": "",
}


class Profile(NamedTuple):
    document: Document
    place: Place  # its main decision
    span: tuple[int, int]  # its first and last line
    topic: str  # its distinct terms
    repeats: str  # their further occurrences
    cites: tuple[str, ...]  # names of records
    amends: tuple[str, ...]
    # The rest is read only from records.
    choice: Choice = Choice()
    kind_chosen: str = ""  # of technology: "database"
    title: str = ""
    statement: str = ""  # the start of its decision
    decided_code: str = ""  # the code spans of its decision, one a line
    other_code: str = ""
    turned_down: str = ""  # by its main decision
    telling: Telling = Telling()


def record_profiles(parsed: ParsedDocument, facts: Facts) -> tuple[Profile, ...]:
    """The document's, or one for each entry of a one-file log."""
    document = facts.document
    profiles = []
    for entry in document.entries:
        first, last = entry.span
        own = document.record_at(first)
        blocks = tuple(block for block in parsed.blocks if first <= block.line <= last)
        decisions = tuple(decision for decision in facts.decisions if first <= decision.place.line <= last)
        profiles.append(record_profile(ParsedDocument(own, blocks), Facts(own, decisions))._replace(span=entry.span))
    return tuple(profiles) or (record_profile(parsed, facts),)


def record_profile(parsed: ParsedDocument, facts: Facts) -> Profile:
    document = facts.document
    span = 1, max((block.end_line for block in parsed.blocks), default=1)
    cites, amends = (tuple(sorted(names)) for names in read_references(parsed.blocks))
    main = _main_decision(facts.decisions)
    place = main.place if main else _title_place(parsed)
    if document.kind != "adr":
        said = " ".join([document.title, *(decision.text[:_LEAD] for decision in facts.decisions)])
        return Profile(document, place, span, *_counted(topic_terms(said[:_PART])), cites, amends)
    title, parts = record_title(document), _parts(parsed.blocks, document.title)
    decision, title_terms = parts["decision"], topic_terms(title)
    whole = " ".join(block.text[:_WHOLE] for block in parsed.blocks if not _is_form(block))[:_WHOLE]
    decided_code = _code_spans(decision)
    turned_down = " ".join(main.stance.rejected)[:_STATEMENT] if main else ""
    choice = _choice(title, main)
    return Profile(
        document,
        place,
        span,
        *_counted(topic_terms(whole) + title_terms * TITLE_WEIGHT),
        cites,
        amends,
        choice=choice,
        kind_chosen=technology_kind(choice.taken),
        title=" ".join(title_terms),
        statement=_packed(decision[:_STATEMENT]),
        decided_code="\n".join(sorted(decided_code)),
        other_code="\n".join(sorted(set().union(*map(_code_spans, parts.values())) - decided_code)),
        turned_down=_packed(turned_down),
        telling=read_telling(title, parts),
    )


def record_title(document: Document) -> str:
    """Without its number. A record that starts with "Context" is named by its file."""
    title = document.title
    if not title or role_of(title) == "context":
        title = record_names(document.path)[0].replace("_", " ").replace("-", " ")
    first, _, rest = unnumbered(title).partition(" ")
    return rest.lstrip("—–-: ") if rest and first[:3].isdigit() else f"{first} {rest}".strip()


def _packed(text: str) -> str:
    return " ".join(topic_terms(text))


def _counted(terms: Sequence[str]) -> tuple[str, str]:
    counts = Counter(terms)
    return " ".join(counts), "".join(f"{term} " * (count - 1) for term, count in counts.items())


def _main_decision(decisions: Sequence[Decision]) -> Decision | None:
    declared = (decision for decision in decisions if section_of(decision.headings).role in DECIDING)
    return next(declared, None) or max(decisions, key=lambda decision: decision.strength, default=None)


def _title_place(parsed: ParsedDocument) -> Place:
    line = next((block.line for block in parsed.blocks if block.kind == "heading"), 1)
    return Place(parsed.document.path, line, line, parsed.document.title)


def _choice(title: str, main: Decision | None) -> Choice:
    """The title's, with what it leaves out taken from the main decision."""
    opening = next(iter(sentences(main.text)), "") if main else ""
    titled, stated = read_choice(title), read_choice(opening)
    if title.lower().startswith(_ASKING) and stated.taken and set(titled.taken).isdisjoint(topic_terms(opening)):
        titled = Choice()  # "Choose a queue" names the question, and the decision answers it
    return Choice(*(first or second for first, second in zip(titled, stated, strict=True)))


def _parts(blocks: Sequence[Block], title: str) -> dict[str, str]:
    """A record's prose by what it is for. Without the usual headings, its loose text is context and decision."""
    found: dict[str, list[str]] = {
        name: [] for name in ("context", "decision", "alternatives", "consequences", "loose")
    }
    for block in blocks:
        if block.kind in ("code", "comment") or (block.kind == "heading" and block.level < 3) or not block.text:
            continue
        roles = (role_of(heading) for heading in block.headings if heading != title)
        if part := next((_PART_OF_ROLE[role] for role in roles if role in _PART_OF_ROLE), "loose"):
            found[part].append(block.text if block.text[-1] in ".:" else f"{block.text}.")
    found["context"] = found["context"] or found["loose"][:6]
    found["decision"] = found["decision"] or found.pop("loose")
    return {name: " ".join(texts)[:_PART] for name, texts in found.items()}


def _is_form(block: Block) -> bool:
    """Part of the template, which any two records share. A short log cannot show that."""
    if block.kind == "heading":
        return block.level > 1 and len(block.text) <= _LABEL and bool(role_of(block.text))
    return block.kind == "comment" or any(role_of(heading) == "bookkeeping" for heading in block.headings[1:])


def _code_spans(text: str) -> set[str]:
    return {span for span in text.split("`")[1:-1:2] if len(span) in _CODE_SPAN}
