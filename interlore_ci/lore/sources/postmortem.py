"""Reads one postmortem as one entry, with its cause, impact and remedy."""

import re
from collections.abc import Mapping

from interlore_ci.documents.dates import parse_date, path_date
from interlore_ci.lore.grouping.terms import lesson_terms
from interlore_ci.lore.sources import figures
from interlore_ci.lore.sources.agents import POSTMORTEM_AGENT
from interlore_ci.lore.sources.outline import FIELD_LIMIT, Outline, capitalised, heading_role
from interlore_ci.lore.sources.people import redact_title
from interlore_ci.lore.sources.sentences import LABELS, is_advice, is_blank_form, is_empty_title, joined, opening
from interlore_ci.lore.values import Entry, Incident, short_hash
from interlore_ci.model.document import ParsedDocument, Place, shorten
from interlore_ci.text.word_lists import word_lists, word_set
from interlore_ci.text.words import sentences, words

_TITLE_PREFIX = re.compile(
    r"^(?:(?:post-?mortem|incident(?: report| review)?|rca)\s?[:–—-]"
    r"|(?:pm|inc)-?\d[\d-]{2,12}|\d{4}-\d\d-\d\d|\d\d?:\d\d ?(?:[ap]m)? ?(?:[a-z]{3,4},)?|[ ,:–—-]){1,12}",
    re.IGNORECASE,
)
_INCIDENT_ID = re.compile(r"\b(?:PM|INC)-?\d{1,6}(?:-\d{3,6})?(?!\d)", re.IGNORECASE)


def incident_ids(text: str) -> list[str]:
    """The ids such as PM-2026-001 in a text, in capitals and without hyphens."""
    return [found.upper().replace("-", "") for found in _INCIDENT_ID.findall(text)]


def is_postmortem(parsed: ParsedDocument) -> bool:
    """Whether its title and sections are those of a postmortem. A plan may have a summary and a timeline too."""
    roles = {heading_role(block.text) for block in parsed.blocks if block.kind == "heading"}
    if roles & {"cause", "factors", "wrong"}:
        return bool(roles & {"summary", "timeline"})
    is_called_one = word_set(LABELS, "incident words").intersection(words(parsed.document.title))
    return bool(is_called_one and roles & {"summary", "timeline"})


def read_postmortem(parsed: ParsedDocument, front_matter: Mapping[str, str]) -> Entry | None:
    """None if it states neither what happened nor why."""
    outline = Outline(parsed.blocks, front_matter)
    path = parsed.document.path
    summary = outline.prose("summary") or outline.prose("")
    went_wrong = outline.points("wrong", 2)
    cause = outline.field("cause") or outline.cause()
    # "What went wrong" is mostly about the response, so it gives the cause only where it says so.
    cause = cause or _sentence_with("cause cues", summary) or _sentence_with("cause cues", went_wrong)
    if not (summary or cause) or is_blank_form(summary or cause):
        return None
    name = path.rpartition("/")[2].rpartition(".")[0]
    title = redact_title(_title(parsed.document.title, name, summary or cause), outline.names)
    incident = _incident(outline, parsed.document.title, summary, cause)
    if name.lower() in ("readme", "index", "postmortem"):
        name = path
    mentions = incident_ids("\n".join(block.text for block in parsed.blocks))
    return Entry(
        key=short_hash(name),
        place=Place(path, parsed.blocks[0].line, parsed.blocks[-1].end_line, shorten(f"{title}: {cause}")),
        agent=POSTMORTEM_AGENT,
        title=title,
        problem=incident.cause or went_wrong,
        learning=opening(summary, 3, 600) or joined([incident.cause, incident.impact]),
        action=_advice(outline) or outline.points("remedy", 2) or incident.remedy or outline.points("lessons", 2),
        stated=path_date(path) or outline.day() or parsed.document.date,
        terms=lesson_terms(title, "", f"{opening(summary, 5, 900)} {incident.cause}", ""),
        incident=incident,
        mentions=tuple(sorted(set(mentions))),
    )


def _incident(outline: Outline, heading: str, summary: str, cause: str) -> Incident:
    impact = outline.field("impact") or outline.points("impact", 1)
    impact = impact or _sentence_with("impact cues", summary, but=cause) or _sentence_with("impact cues", summary)
    remedy = outline.points("resolution", 2) or outline.points("remedy", 2)
    time_to_resolve = figures.stated_duration(outline.figure("time_to_resolve"))
    time_to_resolve = time_to_resolve or figures.elapsed(outline.figure("start"), outline.figure("end"))
    return Incident(
        cause=opening(cause, 3, FIELD_LIMIT),
        impact=opening(impact, 1, FIELD_LIMIT),
        remedy=opening(remedy, 2, FIELD_LIMIT),
        cause_category=outline.figure("cause_category") or figures.cause_category(cause),
        severity=figures.severity(outline.figure("severity"), heading),
        blast_radius=shorten(outline.figure("blast_radius"), 160),
        time_to_resolve=time_to_resolve or figures.told_duration(summary),
    )


def _advice(outline: Outline) -> str:
    advice = list(filter(is_advice, sentences(outline.points("lessons", 8))))
    return " ".join(advice[:2])


def _title(heading: str, file_name: str, summary: str) -> str:
    """The first of the three that says more than a date or a section's name."""
    if heading_role(heading, exact=True) == "summary":
        heading = ""
    from_name = _TITLE_PREFIX.sub("", file_name)
    if " " not in from_name:
        from_name = re.sub("[-_]+", " ", from_name)
    for title in (_TITLE_PREFIX.sub("", heading), from_name, opening(summary, 1, 100).rstrip(".")):
        is_index_name = title.lower() in ("readme", "index")
        is_date = len(title.split()) <= 3 and parse_date(title)
        if not is_date and not is_empty_title(title) and not is_index_name:
            return shorten(capitalised(title), 120)
    return shorten(capitalised(file_name), 120)


def _sentence_with(section: str, text: str, but: str = "") -> str:
    """The sentence of `text` that has the earliest cue of this list. It is never the sentence `but`."""
    lists = word_lists(LABELS)
    said = []
    for sentence in sentences(text):
        is_aside = any(cue in sentence for cue in lists["aside cues"])
        if sentence != but and not is_aside:
            said.append(sentence)
    for cue in lists[section]:
        for sentence in said:
            if cue in sentence.lower():
                return sentence
    return ""
