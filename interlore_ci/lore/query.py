"""Finds the lessons that bear on a question or a draft."""

from collections.abc import Sequence
from math import sqrt

from interlore_ci.lore import catalog_path
from interlore_ci.lore.catalogue.reader import parse_catalogue
from interlore_ci.lore.grouping.similarity import lesson_text
from interlore_ci.lore.grouping.terms import topic_terms, weight
from interlore_ci.lore.sources.sentences import opening
from interlore_ci.lore.values import Lesson, skipped
from interlore_ci.model.detector import SnapshotView
from interlore_ci.model.document import Place, shorten
from interlore_ci.model.errors import BadFileError
from interlore_ci.text.similarity import SimilarityIndex

ANSWERS_QUESTION = 0.5  # the share of a question's weight that a lesson must hold
LONGEST_QUESTION = 12  # terms; a longer text is a draft
TOUCHES_SUBJECT = 0.5  # the share of the weight of a lesson's title that a draft must hold
LEAST_COSINE = 0.1


def lessons_about(snapshot: SnapshotView, text: str, most: int) -> list[Place]:
    """The catalogue's lessons that fit a topic or a draft, best first. Each excerpt is a title and one sentence."""
    path = catalog_path(snapshot.config)
    try:
        file = parse_catalogue(path, snapshot.read(path))
    except BadFileError as error:
        snapshot.warn(skipped(error, "its lessons were left out"))
        return []
    if len(set(topic_terms(text))) <= LONGEST_QUESTION:
        found = answers(file.catalogue.active, text, most)
    else:
        found = _touched_by(file.catalogue.active, text, most)
    places = []
    for lesson, _ in found:
        sentence = opening(" ".join(lesson.cases) or lesson.implication or lesson.pattern, 1, 260)
        places.append(file.place(lesson.id)._replace(excerpt=shorten(f"{lesson.title}: {sentence}")))
    return places


def _touched_by(lessons: Sequence[Lesson], draft: str, limit: int) -> list[tuple[Lesson, float]]:
    """The lessons whose subject the draft names, best first, each with its cosine."""
    said = dict.fromkeys(topic_terms(draft), 1)
    index = SimilarityIndex([lesson_text(lesson).terms for lesson in lessons])

    def is_named(position: int) -> bool:
        title = set(topic_terms(lessons[position].title))
        return sum(map(weight, title & said.keys())) >= TOUCHES_SUBJECT * sum(map(weight, title))

    named = set(filter(is_named, range(len(lessons))))
    # Only the words that some lesson has count, or a long draft would be far from every lesson.
    shared = dict.fromkeys(said.keys() & index.weights.frequency.keys(), 1)
    hits = index.nearest(shared, limit, named.__contains__)
    return [(lessons[position], cosine) for position, cosine in hits if cosine >= LEAST_COSINE]


def answers(lessons: Sequence[Lesson], question: str, limit: int) -> list[tuple[Lesson, float]]:
    """The best first, each with its cosine."""
    asked = dict.fromkeys(topic_terms(question), 1)
    texts = [
        dict.fromkeys(topic_terms(" ".join([*lesson.domains, *(item.text for item in lesson.evidence)])), 1)
        | dict(lesson_text(lesson).terms)
        for lesson in lessons
    ]
    index = SimilarityIndex(texts)
    # A word that no lesson holds counts as one that a single lesson does: it may only be the asker's phrasing.
    rarest = max((index.weights.idf(term) for term in asked if term in index.weights.frequency), default=0.0)
    importance = {term: weight(term) * sqrt(min(index.weights.idf(term), rarest)) for term in asked}
    needed = ANSWERS_QUESTION * sum(importance.values())
    hits = index.nearest(
        asked, limit, lambda at: sum(importance[term] for term in asked if term in texts[at]) >= needed
    )
    return [(lessons[position], score) for position, score in hits]
