"""Finds the lessons that bear on a question or a draft."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import sqrt

from interlore_ci.lore import catalog_path
from interlore_ci.lore.catalogue.reader import parse_catalogue
from interlore_ci.lore.grouping.similarity import lesson_text
from interlore_ci.lore.grouping.terms import topic_terms, weight
from interlore_ci.lore.sources.harvest import cited_entries
from interlore_ci.lore.sources.sentences import opening
from interlore_ci.lore.values import Entry, Lesson, skipped
from interlore_ci.model.detector import SnapshotView
from interlore_ci.model.document import Place, shorten
from interlore_ci.model.errors import BadFileError
from interlore_ci.text.similarity import SimilarityIndex, cosine
from interlore_ci.text.words import stem, stem_set, terms, words

ANSWERS_QUESTION = 0.5  # the share of a question's weight that a lesson must hold
SHORTEST_PREFIX = 5  # "postgr" finds "postgresql"
LONGEST_QUESTION = 12  # terms; a longer text is a draft
TOUCHES_SUBJECT = 0.6  # the share of the weight of a lesson's title that a draft must hold
LEAST_COSINE = 0.15


def lessons_about(snapshot: SnapshotView, text: str, most: int) -> list[Place]:
    """The catalogue's lessons that fit a topic or a draft, best first. Each excerpt is a title and one sentence."""
    path = catalog_path(snapshot.config)
    try:
        file = parse_catalogue(path, snapshot.read(path))
    except BadFileError as error:
        snapshot.warn(skipped(error, "its lessons were left out"))
        return []
    lessons = file.catalogue.active
    if len(set(topic_terms(text))) <= LONGEST_QUESTION:
        entries = cited_entries(snapshot, (lesson.evidence[0].path for lesson in lessons if lesson.brief))
        found = answers(lessons, entries, text, most)
    else:
        found = _touched_by(lessons, text, most)
    places = []
    for lesson, _ in found:
        excerpt = f"{lesson.title}: {opening(' '.join(lesson.cases) or lesson.advice, 1, 260)}"
        if lesson.stage == "CONTESTED":
            excerpt = f"(Contested) {excerpt}"
        places.append(file.place(lesson.id)._replace(excerpt=shorten(excerpt)))
    return places


def _touched_by(lessons: Sequence[Lesson], draft: str, limit: int) -> list[tuple[Lesson, float]]:
    """The lessons whose subject the draft names, best first, each with its cosine."""
    said = set(topic_terms(draft))
    index = SimilarityIndex([lesson_text(lesson).terms for lesson in lessons])

    def is_named(position: int) -> bool:
        title = set(topic_terms(lessons[position].title))
        return sum(map(weight, title & said)) >= TOUCHES_SUBJECT * sum(map(weight, title))

    named = set(filter(is_named, range(len(lessons))))
    # Only the words that some lesson has count, or a long draft would be far from every lesson.
    shared = dict.fromkeys(sorted(said & index.weights.frequency.keys()), 1)
    hits = index.nearest(shared, limit, named.__contains__)
    return [(lessons[position], score) for position, score in hits if score >= LEAST_COSINE]


def answers(
    lessons: Sequence[Lesson], entries: Mapping[str, Entry], question: str, limit: int
) -> list[tuple[Lesson, float]]:
    """The lessons that answer a question, best first, each with a relevance up to 1. `entries` are by key."""
    by_id = [(lesson, 1.0) for lesson in lessons if lesson.id in question.upper()]
    if by_id:
        return by_id[:limit]
    index = SimilarityIndex([_searched_terms(lesson, entries) for lesson in lessons])
    asked = _asked_terms(question, index.weights.frequency)
    spellings = set[str]().union(*asked.values())
    if not spellings:
        return []
    # A word that no lesson holds counts as one that a single lesson does: it may only be the asker's phrasing.
    rarest = max(map(index.weights.idf, spellings))
    importance = {}
    for term, found in asked.items():
        importance[term] = weight(term) * sqrt(min(map(index.weights.idf, found), default=rarest))
    wanted = index.weights.vector(dict.fromkeys(sorted(spellings), 1))
    scored = []
    for position, lesson in enumerate(lessons):
        held = 0.0
        for term, found in asked.items():
            if not found.isdisjoint(index.texts[position]):
                held += importance[term]
        share = held / sum(importance.values())
        if share >= ANSWERS_QUESTION:
            scored.append((lesson, (share + cosine(wanted, index.vector(position))) / 2))
    scored.sort(key=lambda pair: (-round(pair[1], 9), -len(pair[0].evidence)))
    return scored[:limit]


def _searched_terms(lesson: Lesson, entries: Mapping[str, Entry]) -> Counter[str]:
    """The terms of a lesson, and once each those of all that stands behind it."""
    texts = [*lesson.domains, *lesson.cases, lesson.anti_pattern, lesson.went_wrong]
    for citation in lesson.evidence:
        texts += [citation.text, *(citation.incident or ())]
        if citation.key in entries:
            texts.append(entries[citation.key].full_text)
    behind = " ".join(texts)
    return Counter(lesson_text(lesson).terms) + Counter(sorted({*topic_terms(behind), *terms(behind)}))


def _asked_terms(question: str, known: Mapping[str, int]) -> dict[str, set[str]]:
    """For each term of the question, the known terms that stand for it."""
    own = topic_terms(question) or terms(question)
    topics = [term for term in own if term not in stem_set("lore/grouping/terms", "question words")]
    asked = {}
    for term in topics or own:
        asked[term] = {term} & known.keys()
        if len(term) >= SHORTEST_PREFIX:
            asked[term].update(other for other in known if other.startswith(term))
    said = words(question)
    for first, second in pairwise(said):  # "time zone" finds "timezone"
        if stem(first + second) in known:
            for term in {stem(first), stem(second)} & asked.keys():
                asked[term].add(stem(first + second))
    return asked
