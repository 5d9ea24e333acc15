"""Keeps what a lesson quotes in step with its sources, and leaves people's text alone.

The catalogue remembers a hash of each sentence that lore wrote. Once an entry has changed, those of lore's sentences
that no entry of the lesson holds any more are replaced.
"""

from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import chain

from interlore_ci.judge.passages import letters
from interlore_ci.lore.curation.drafting import observation
from interlore_ci.lore.sources.people import redact_names
from interlore_ci.lore.sources.sentences import whole_sentences
from interlore_ci.lore.values import Citation, Entry, Incident, Lesson, short_hash

REMOVED = "Removed from its source"


def sentence_hashes(lessons: Iterable[Lesson]) -> set[str]:
    hashes: set[str] = set()
    for lesson in lessons:
        hashes.update(map(_hash, _sentences(lesson)))
    return hashes


def _hash(sentence: str) -> str:
    return short_hash(letters(sentence))


def _sentences(lesson: Lesson) -> Iterator[str]:
    texts = [lesson.title, lesson.pattern, lesson.implication, lesson.went_wrong]
    texts += [text for _, text in lesson.notes]
    for citation in lesson.evidence:
        texts += [citation.text, *(citation.incident or ())]
    for text in texts:
        yield from whole_sentences(text)


class Quotes:
    """Tells lore's sentences from people's in a lesson whose entries are now `entries`."""

    def __init__(self, quoted: Set[str], entries: Sequence[Entry]) -> None:
        self._quoted = quoted
        self._sources = "\n".join(letters(f"{entry.full_text} {observation(entry)}") for entry in entries)

    def own_hashes(self, lesson: Lesson) -> set[str]:
        """The hashes of lore's sentences in the lesson."""
        return set(map(_hash, filter(self._is_own_sentence, _sentences(lesson))))

    def is_own(self, *texts: str) -> bool:
        """Whether lore wrote every sentence of these texts."""
        said = chain.from_iterable(map(whole_sentences, texts))
        return all(map(self._is_own_sentence, said))

    def _is_own_sentence(self, sentence: str) -> bool:
        if _hash(sentence) in self._quoted or self._is_in_sources(sentence):
            return True
        return self._is_in_sources(redact_names(sentence))  # it was quoted with a name that is taken out now

    def _is_in_sources(self, sentence: str) -> bool:
        return letters(sentence) in self._sources

    def _is_outdated(self, sentence: str) -> bool:
        return self._is_own_sentence(sentence) and not self._is_in_sources(sentence)

    def updated(self, text: str, fresh: str) -> str:
        """`text` without its outdated sentences, or `fresh` if it has some and none of people's."""
        sentences = whole_sentences(text)
        kept = [sentence for sentence in sentences if not self._is_outdated(sentence)]
        if kept == sentences:
            return text
        if self.is_own(text):
            return fresh
        return " ".join(kept)

    def updated_lesson(self, lesson: Lesson, draft: Lesson) -> Lesson:
        """The lesson with its outdated sentences replaced from `draft`. It does not look at the evidence."""
        notes = []
        for label, text in lesson.notes:
            notes.append((label, self.updated(text, REMOVED)))
        return lesson._replace(
            title=self.updated(lesson.title, draft.title),
            pattern=self.updated(lesson.pattern, draft.pattern),
            implication=self.updated(lesson.implication, draft.implication),
            went_wrong=self.updated(lesson.went_wrong, draft.went_wrong),
            notes=tuple(notes),
        )

    def updated_citation(self, citation: Citation, entry: Entry) -> Citation:
        citation = citation._replace(text=self.updated(citation.text, observation(entry)))
        if citation.incident and entry.incident:
            return citation._replace(
                incident=Incident._make(map(self._updated_field, citation.incident, entry.incident))
            )
        return citation

    def _updated_field(self, text: str, fresh: str) -> str:
        """An incident's field is replaced even if its old value, such as "4 hours", still stands in the report."""
        if set(map(_hash, whole_sentences(text))) <= self._quoted:
            return fresh
        return self.updated(text, fresh)

    def reworded(self, lesson: Lesson, draft: Lesson) -> Lesson:
        """The lesson with the draft's title and implication, except where people have written their own."""
        if self.is_own(lesson.title):
            lesson = lesson._replace(title=draft.title)
        if self.is_own(lesson.implication):
            lesson = lesson._replace(implication=draft.implication)
        return lesson
