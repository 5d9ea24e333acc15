"""Reads and writes the lessons that were seen once, which take a line each.

    - **APP-HEURISTIC-001: Title** — Advice. — Bolt (2026-03-01), `.jules/bolt.md`, FRESH <!-- key; created … -->

The rest of such a lesson is read from its entry; see `drafting.filled_in`.
"""

import re
from itertools import pairwise

from interlore_ci.documents.dates import parse_date
from interlore_ci.formats.escaping import code_span, escape_markdown
from interlore_ci.lore.catalogue.lesson_reader import LESSON_ID, plain
from interlore_ci.lore.catalogue.lesson_writer import cited_date, prose
from interlore_ci.lore.values import DOMAINS, STATES, UNVERIFIED, Citation, Lesson, Link, Part
from interlore_ci.model.errors import BadFileError

ANECDOTE_START = re.compile(rf"[-*+] +\**{LESSON_ID}\s?:")

_WENT_WRONG = " **What went wrong:** "
_LINE = re.compile(
    rf"[-*+] \*\*(?P<id>{LESSON_ID}): (?P<title>.+?)\*\* — (?P<text>.+)"
    r" — (?P<agent>[^()—]{1,200}) \((?P<date>[^()]{6,40})\), `{1,3} ?(?P<path>.{1,500}?) ?`{1,3}"
    rf", (?P<state>{'|'.join(STATES)})(?: <!-- (?P<memory>[^<>]*) -->)?"
)
_FORM = "'- **ID: Title** — Advice — Agent (YYYY-MM-DD), `path`, FRESH'"


def anecdote_line(lesson: Lesson) -> str:
    citation = lesson.evidence[0]
    text = prose(lesson.advice)
    if lesson.type == "FAILURE" and lesson.went_wrong not in lesson.advice:
        text += _WENT_WRONG + prose(lesson.went_wrong)
    source = f"{escape_markdown(citation.agent)} ({cited_date(citation)}), {code_span(citation.path)}"
    memory = [citation.key, f"created {lesson.created}", f"domains {' '.join(lesson.domains)}"]
    if lesson.tags:
        memory.append(f"tags {' '.join(lesson.tags)}")
    if lesson.related:
        memory.append("related " + " ".join(link.target for link in lesson.related))
    title = prose(lesson.title)
    return f"- **{lesson.id}: {title}** — {text} — {source}, {lesson.freshness} <!-- {'; '.join(memory)} -->"


def split_anecdotes(path: str, section: Part) -> list[Part]:
    """The section's heading with whatever else people wrote there, and then one part for each lesson."""
    lines = section.lines
    starts = [offset for offset, line in enumerate(lines) if ANECDOTE_START.match(line)]
    if not starts:
        return [section]
    others = list(lines[: starts[0]])
    parts = []
    for start, stop in pairwise([*starts, len(lines)]):
        end = _end_of_sentence(lines, start, stop)
        notes_end = end
        while notes_end < stop and lines[notes_end].startswith((" ", "\t")):
            notes_end += 1
        part = Part("anecdote", section.line + start, lines[start:end], notes=lines[end:notes_end])
        parts.append(part._replace(lesson=_read_line(path, part)))
        if "".join(lines[notes_end:stop]).strip():
            others += lines[notes_end:stop]
    return [section._replace(lines=tuple("\n".join(others).rstrip().split("\n"))), *parts]


def _end_of_sentence(lines: tuple[str, ...], start: int, stop: int) -> int:
    """Where a lesson's line ends, which a formatter may have wrapped."""
    for offset in range(start, stop):
        if lines[offset].rstrip().endswith(("-->", *STATES)):
            return offset + 1
    return start + 1


def _read_line(path: str, part: Part) -> Lesson:
    found = _LINE.fullmatch(" ".join(" ".join(part.lines).split()))
    date = found and parse_date(found["date"])
    if not found or not date:
        raise BadFileError(path, part.line, f"a lesson that was seen once must read {_FORM}")
    key, *named = (found["memory"] or "").split("; ")
    memory = {}
    for text in filter(str.strip, named):
        name, *values = text.split()
        memory[name] = values
    domain, type_, _ = found["id"].split("-")
    domains = [name for name in memory.get("domains", ()) if name in DOMAINS]
    advice, _, went_wrong = found["text"].partition(_WENT_WRONG)
    title = plain(found["title"])
    citation = Citation(
        plain(found["agent"]), date, title, plain(found["path"]), key, found["date"].endswith(UNVERIFIED)
    )
    return Lesson(
        id=found["id"],
        title=title,
        domains=tuple(domains or [domain]),
        type=type_,
        pattern=plain(advice),
        evidence=(citation,),
        implication=plain(advice),
        went_wrong=plain(went_wrong),
        created=parse_date("".join(memory.get("created", ()))) or date,
        validated=citation.verified_date,
        freshness=found["state"],
        tags=tuple(memory.get("tags", ())),
        related=tuple(Link("", target) for target in memory.get("related", ())),
        brief=True,
    )
