"""One postmortem as one entry, with its cause, impact and remedy."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from interlore_ci.documents.dates import parse_date, path_date
from interlore_ci.lore.grouping.terms import lesson_terms
from interlore_ci.lore.sources import figures
from interlore_ci.lore.sources.agents import POSTMORTEM_AGENT, short_hash
from interlore_ci.lore.sources.people import listed_names, redact_names
from interlore_ci.lore.sources.sentences import is_advice, is_blank_form, joined, opening
from interlore_ci.lore.values import Entry, Incident
from interlore_ci.model.document import Block, ParsedDocument, Place, shorten
from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import sentences, words

FIELD_LIMIT = 300

_TITLE_PREFIX = re.compile(
    r"^(?:(?:post-?mortem|incident(?: report| review)?|rca)\s?[:–—-]"
    r"|(?:pm|inc)-?\d[\d-]{2,12}|\d{4}-\d\d-\d\d|\d\d?:\d\d ?(?:[ap]m)? ?(?:[a-z]{3,4},)?|[ ,:–—-]){1,12}",
    re.IGNORECASE,
)
_INCIDENT_ID = re.compile(r"\b(?:PM|INC)-?\d{1,6}(?:-\d{3,6})?(?!\d)", re.IGNORECASE)
_URL = re.compile(r":? ?<?https?://\S{1,500}")


def incident_ids(text: str) -> list[str]:
    return [found.upper().replace("-", "") for found in _INCIDENT_ID.findall(text)]


def is_postmortem(blocks: Sequence[Block]) -> bool:
    roles = {_heading_role(block.text) for block in blocks if block.kind == "heading"}
    return "timeline" in roles or ("summary" in roles and bool(roles & {"cause", "factors"}))


def read_postmortem(parsed: ParsedDocument, front_matter: Mapping[str, str]) -> Entry | None:
    """None if it states neither what happened nor why."""
    report, path = _Report(parsed.blocks, front_matter), parsed.document.path
    summary = report.prose("summary") or report.prose("")
    stated_cause = report.fields.get("cause") or report.cause()
    wrong = report.points("wrong", 2)
    # "What went wrong" is mostly about the response, so it gives the cause only where it says so.
    cause = stated_cause or _sentence_with("cause cues", summary) or _sentence_with("cause cues", wrong)
    if not (summary or cause) or is_blank_form(summary or cause):
        return None
    impact = report.fields.get("impact") or report.points("impact", 1) or _impact_in(summary, cause)
    remedy = report.points("resolution", 2) or report.points("remedy", 2)
    advice = list(filter(is_advice, sentences(report.points("lessons", 8))))
    name = path.rpartition("/")[2].rpartition(".")[0]
    title = redact_names(_title(parsed.document.title, name, summary or cause), report.names)
    incident = Incident(
        cause=opening(cause, 3, FIELD_LIMIT),
        impact=opening(impact, 1, FIELD_LIMIT),
        remedy=opening(remedy, 2, FIELD_LIMIT),
        cause_category=report.fields.get("cause_category")
        or figures.cause_category(f"{title} {opening(summary, 2, 400)} {cause} {cause}"),
        severity=figures.severity(report.fields.get("severity", ""), f"{parsed.document.title} {summary}"),
        blast_radius=figures.blast_radius(report.fields.get("blast_radius", ""), f"{impact} {summary}"),
        time_to_resolve=figures.time_to_resolve(report.fields, summary),
    )
    return Entry(
        key=short_hash(name if name.lower() not in ("readme", "index", "postmortem") else path),
        place=Place(path, parsed.blocks[0].line, parsed.blocks[-1].end_line, shorten(f"{title}: {cause}")),
        agent=POSTMORTEM_AGENT,
        title=title,
        problem=incident.cause or wrong,
        learning=opening(summary, 3, 600) or joined([incident.cause, incident.impact]),
        action=" ".join(advice[:2]) or report.points("remedy", 2) or incident.remedy or report.points("lessons", 2),
        stated=path_date(path) or report.day() or parsed.document.date,
        terms=lesson_terms(title, "", f"{opening(summary, 5, 900)} {incident.cause}", ""),
        incident=incident,
        mentions=tuple(sorted({found for block in parsed.blocks for found in incident_ids(block.text)})),
    )


def _title(heading: str, file_name: str, summary: str) -> str:
    """The first of these that says more than a date or a section's name."""
    heading = "" if _heading_role(heading, exact=True) == "summary" else heading
    from_name = re.sub("[-_]+", " ", bare) if " " not in (bare := _TITLE_PREFIX.sub("", file_name)) else bare
    titles = (_TITLE_PREFIX.sub("", heading), from_name, opening(summary, 1, 100).rstrip("."))
    told = (title for title in titles if title and not (len(title.split()) <= 3 and parse_date(title)))
    return shorten(_capitalised(next(told, file_name)), 120)


def _capitalised(text: str) -> str:
    """Not where the text starts with a name such as `pg_dump` or iOS."""
    first = text.partition(" ")[0]
    return text[0].upper() + text[1:] if first.isalpha() and first.islower() else text


class _Report:
    def __init__(self, blocks: Sequence[Block], front_matter: Mapping[str, str]) -> None:
        self.sections: dict[str, list[Block]] = {}
        declared = [(field, value) for key, value in front_matter.items() for field in _field(key)]
        stated = dict(declared)
        people = [value for field, value in declared if field == "people"]
        levels = [block.level for block in blocks if block.kind == "heading"]
        # Where the title is in the front matter, the first heading is a section like the others.
        titled = bool(levels) and levels[0] not in levels[1:]
        for block in blocks:
            if block.kind in ("code", "comment"):
                continue
            role = _role(block, titled)
            found = list(_fields(block))
            people += [value for field, value in found if field == "people"]
            if role == "people" and block.kind != "heading":
                people += block.cells or [block.text]
            is_field = bool(found) and role not in ("remedy", "timeline")
            if is_field:
                stated = dict(found) | stated
            if not is_field and (block.kind != "heading" or role == "timeline"):
                self.sections.setdefault(role, []).append(block)
        self.names = listed_names(people)
        self.fields = {field: redact_names(value, self.names) for field, value in stated.items()}

    def prose(self, role: str) -> str:
        return self._clean([block.text for block in self.sections.get(role, ()) if block.kind != "row"][:6])

    def points(self, role: str, count: int) -> str:
        """The first sentence of each of the first items; paragraphs beside a list only introduce it."""
        blocks = self.sections.get(role, [])
        items = [block for block in blocks if block.kind == "row" or (block.kind == "item" and block.level == 1)]
        if not items:
            return opening(self.prose(role), count, 500)
        said = [_capitalised(opening(_point(block), 1, FIELD_LIMIT)) for block in items[:20]]
        return self._clean([text for text in said if words(text) and not text.endswith("?")][:count])

    def cause(self) -> str:
        blocks = self.sections.get("cause", [])
        whys = [
            block for block in blocks if block.kind == "item" and re.search("[?？]", block.lead or block.text[:150])
        ]
        if whys and blocks[0].kind == "item":
            # The last of the five whys is the root.
            return self._clean([re.split("[?？]", whys[-1].text, maxsplit=1)[1].lstrip(" →->")]) or self.prose("cause")
        return self.prose("cause") or self.points("factors", 3)

    def day(self) -> str | None:
        texts = [self.fields.get("date", ""), *(block.text[:40] for block in self.sections.get("timeline", ()))]
        return next(filter(None, map(parse_date, texts)), None)

    def _clean(self, texts: list[str]) -> str:
        return redact_names(joined(_URL.sub("", text[:2000]) for text in texts), self.names)


def _point(block: Block) -> str:
    """What an item or a row says, without its owner, due date or the link to its ticket."""
    if block.kind == "row":
        wanted = word_lists("lore/sources/labels")["remedy columns"]
        cells = [cell for column, cell in zip(block.columns, block.cells, strict=False) if column.lower() in wanted]
        return max(cells or block.cells, key=len)
    text = re.sub(r" ?\(?(?:(?:GitHub )?[Ii]ssue|PR|#\d{1,9})\)?\.?$", "", block.text) if block.links else block.text
    return re.sub(r" [(\[][A-Z@][^()\[\]]{0,60}[)\]](?: [A-Z]{2,10}-\d{1,9})?\.?$", "", text)


def _role(block: Block, titled: bool) -> str:
    """From the innermost heading that tells, except that everything in a timeline is timeline."""
    headings = (*block.headings, block.text) if block.kind == "heading" else block.headings
    # The title may hold any word.
    roles = [role for index, text in enumerate(headings) if (role := _heading_role(text, exact=titled and not index))]
    if not roles:
        return "" if len(headings) < 2 else "other"
    return roles[0] if roles[0] in ("timeline", "remedy") else roles[-1]


@lru_cache(maxsize=1024)
def _heading_role(heading: str, exact: bool = False) -> str:
    plain = re.sub(r"^[\W\d_]{1,12}", "", heading.casefold())
    for section, cues in word_lists("lore/sources/labels").items():
        if section.startswith("heading ") and any(_has(plain, cue, exact) for cue in cues):
            return section.removeprefix("heading ")
    return ""


def _has(heading: str, cue: str, exact: bool) -> bool:
    found = f" {cue}" in f" {heading}" if cue.isascii() else cue in heading
    return found and (not exact or len(heading) <= len(cue) + 9)


def _fields(block: Block) -> Iterator[tuple[str, str]]:
    """What a block states as `Label: value`, as a row of two cells, or under a column's name."""
    if block.kind == "row":
        pairs = list(zip(block.columns, block.cells, strict=False))
        pairs = [(block.cells[0], block.cells[1])] if len(pairs) == 2 and _field(block.cells[0]) else pairs
    else:
        starts = (0, *block.breaks)
        lines = [block.text[start:end] for start, end in zip(starts, (*block.breaks, None), strict=True)]
        pairs = []
        for line in lines if block.kind != "heading" else ():
            label, colon, value = line.replace("：", ":", 1).partition(":")
            if colon and (pairs or _field(label)) and len(label) < 30:
                pairs.append((label, value))
            elif pairs:
                pairs[-1] = (pairs[-1][0], pairs[-1][1] + line)
    return ((field, value.strip()) for label, value in pairs for field in _field(label) if value.strip(" -—"))


@lru_cache(maxsize=1024)
def _field(label: str) -> list[str]:
    label = re.sub("(?<!on)[-_]", " ", label.strip(" :").casefold())
    return [
        name[6:]
        for name, labels in word_lists("lore/sources/labels").items()
        if name.startswith("field ") and label in labels
    ]


def _sentence_with(section: str, text: str, but: str = "") -> str:
    """The sentence with the earliest cue of the list."""
    lists = word_lists("lore/sources/labels")
    said = [found for found in sentences(text) if found != but and not any(cue in found for cue in lists["aside cues"])]
    return next((found for cue in lists[section] for found in said if cue in found.lower()), "")


def _impact_in(summary: str, cause: str) -> str:
    return _sentence_with("impact cues", summary, but=cause) or _sentence_with("impact cues", summary)
