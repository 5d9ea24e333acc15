"""Where in the principles file a new principle belongs."""

from collections.abc import Container
from functools import cached_property
from typing import NamedTuple

from interlore_ci.documents.edit import NEW_SECTION
from interlore_ci.model.principle import CompiledPrinciples
from interlore_ci.patterns.catalogue import Axis
from interlore_ci.patterns.forms import WORDS
from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import sentences, terms

RELATED_TERMS = 3  # shared with a principle of the section, to show that it is about the same thing
HEADING_TERMS = 3  # a longer heading is about something narrower than its first word
LEAD_TERMS = 2  # a principle that opens with a sentence this short is naming its subject: "**Failure.** ..."
LEAD_TOPICS = 2  # only an axis's closest topics are looked for in such leads
LEAD = 0.5  # a factor: a lead says less about a section than its heading does
GENERAL = 0.1  # "Design principles" will do for anything


class _Section(NamedTuple):
    named: list[str]  # the subject of its heading
    leads: set[str]
    principles: list[set[str]]


class Sections:
    """The headings of the principles file that governs the most."""

    def __init__(self, baseline: CompiledPrinciples, chosen: dict[tuple[str, str], str]) -> None:
        """`chosen` gathers the answers, by topics and text. It may hold those of an earlier run."""
        self._baseline, self._chosen = baseline, chosen

    @cached_property
    def _sections(self) -> dict[str, _Section]:
        baseline = self._baseline
        depths = {principle.place.path: principle.scope.folder.count("/") for principle in baseline.principles}
        path = min(baseline.sections, key=lambda one: depths.get(one, one.count("/")), default="")
        texts: dict[str, list[str]] = {}
        for principle in baseline.principles:
            if principle.place.path == path:
                texts.setdefault(principle.section, []).append(principle.text)
        sections = {}
        for number, heading in enumerate(baseline.sections.get(path, ())):
            if number > 0 or heading in texts:  # the first is usually the file's title
                sections[heading] = _read_section(heading, texts.get(heading, []))
        return sections

    def best_for(self, axis: Axis, text: str) -> str:
        if axis.section:
            return axis.section
        key = (axis.topics or axis.name, text)
        if key not in self._chosen:
            self._chosen[key] = self._best(terms(key[0]), text)
        return self._chosen[key]

    def _best(self, topics: list[str], text: str) -> str:
        wanted = {*topics, *terms(text)}
        fits = {heading: _fit(section, topics, wanted) for heading, section in self._sections.items()}
        return max(fits, key=fits.__getitem__) if any(fits.values()) else NEW_SECTION


def _read_section(heading: str, texts: list[str]) -> _Section:
    plain = terms(" ".join(word_lists(WORDS)["plain in a heading"]))
    named = [term for term in terms(heading) if term not in plain and not term.isdigit()]
    leads = set()
    for found in map(sentences, texts):
        if len(found) > 1 and 0 < len(terms(found[0])) <= LEAD_TERMS:
            leads.add(terms(found[0])[-1])
    return _Section(named, leads, [set(terms(text)) for text in texts])


def _fit(section: _Section, topics: list[str], wanted: set[str]) -> float:
    """Topics come closest first. "Error handling" is about errors, but "Spelling errors" is not."""
    named = section.named
    by_heading, by_lead = _score(topics, named), LEAD * _score(topics[:LEAD_TOPICS], section.leads)
    if not (by_heading or by_lead):
        return GENERAL if section.principles and not named else 0.0
    shared = max((len(wanted & held) for held in section.principles), default=0)
    plainly = by_heading and named[0] in topics and len(named) <= HEADING_TERMS
    related = shared
    if topics[0] in named:
        related += 1
    if not plainly and related < RELATED_TERMS:
        by_heading = 0.0
    if not by_heading and not by_lead:
        return 0.0
    return by_heading + by_lead + shared / 10


def _score(topics: list[str], words: Container[str]) -> float:
    return sum(1 + 1 / rank for rank, topic in enumerate(topics, 1) if topic in words)
