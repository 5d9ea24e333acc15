"""One autopsy report: `**Key**: value` lines, and lists under headings."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise

from interlore_ci.documents.front_matter import split_front_matter
from interlore_ci.documents.markdown import markdown_blocks
from interlore_ci.model.document import Block, Notice, shorten
from interlore_ci.portfolio.pyro.fields import Fields
from interlore_ci.portfolio.pyro.history import Activity, Autopsy, name_key

CAUSES = ("novelty-depletion", "scope-creep", "taste-gap", "technical-wall", "new-shiny-thing", "drift")
CAUSE_LENGTH = 60
_SYNONYMS = {"primary-cause": "cause", "phase-at-death": "phase", "project": "name", "autopsy-date": "date"}
_TITLE = re.compile(r"autopsy ?[—–:-]{1,2} ?(.+)", re.IGNORECASE)
_DAYS = re.compile(r"(?<![\d.,])(\d{1,2},\d{3}|\d{1,5}) days?\b")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def read_autopsy(path: str, file_name: str, text: str, warnings: list[Notice]) -> Autopsy:
    front = split_front_matter(text)
    blocks = markdown_blocks(front.body)
    values: dict[str, str] = {}
    for key, value in (*front.fields.items(), *_labelled_lines(blocks)):
        label = name_key(key)
        values.setdefault(_SYNONYMS.get(label, label), value)
    fields = Fields(values, path, warnings)
    if front.problem:
        fields.warn(front.problem)
    title = next((_TITLE.match(block.text) for block in blocks if block.kind == "heading"), None)
    has_phase = fields.text("phase").lower() not in ("", "unknown")
    themes = (block.lead.rstrip(":") for block in _under(blocks, "fascinations") if block.lead)
    return Autopsy(
        name=title[1] if title else fields.text("name") or file_name,
        cause=_cause(fields),
        phase=fields.phase(otherwise="the registry's phase counts instead") if has_phase else None,
        date=fields.date("date"),
        activity=Activity(fields.number("commits"), _days(fields.text("duration"))),
        themes=fields.names("fascinations") or tuple(themes),
        lessons=tuple(block.text for block in _under(blocks, "lessons")),
    )


def _labelled_lines(blocks: Sequence[Block]) -> Iterator[tuple[str, str]]:
    """The header's lines have no blank lines between them, so Markdown makes them one paragraph."""
    for block in blocks:
        if block.kind in ("paragraph", "item"):
            for start, end in pairwise((0, *block.breaks, len(block.text))):
                label, colon, value = block.text[start:end].partition(":")
                if colon:
                    yield label, value


def _under(blocks: Sequence[Block], word: str) -> list[Block]:
    """The prose under a heading that holds this word."""
    found = []
    for block in blocks:
        if block.kind in ("paragraph", "item") and block.headings and word in block.headings[-1].lower().split():
            found.append(block)
    return found


def _cause(fields: Fields) -> str | None:
    written = fields.text("cause").strip("`")
    if not written:
        fields.warn("it has no 'Primary cause' line; left out of the causes")
        return None
    # A known cause may be followed by its explanation: "Scope Creep (it grew a plugin system)".
    head = name_key(re.split(r"[`(.,;:—–]| - ", written, maxsplit=1)[0]).strip("-")
    return head if head in CAUSES else shorten(written, CAUSE_LENGTH)


def _days(duration: str) -> int | None:
    if stated := _DAYS.search(duration):
        return int(stated[1].replace(",", ""))
    try:
        first, last = map(date.fromisoformat, _ISO_DATE.findall(duration))
    except ValueError:
        return None
    return (last - first).days if last >= first else None
