"""The freshness of the lore catalogue, as `lore decay` works it out."""

from collections import Counter

from interlore_ci.lore.curation import freshness
from interlore_ci.lore.store import Lore
from interlore_ci.lore.values import STATES
from interlore_ci.model.document import Notice
from interlore_ci.model.errors import BadFileError
from interlore_ci.model.finding import WITHHELD
from interlore_ci.repo.snapshot import Snapshot
from interlore_ci.report.values import AgedLesson, Freshness


def lore_freshness(snapshot: Snapshot) -> Freshness | None:
    """None without lessons. A damaged catalogue is a warning, so that the rest is still reported."""
    try:
        lore = Lore(snapshot)
    except BadFileError as error:
        snapshot.workspace.warn(Notice("", f"{error}; lore is left out of the report"))
        return None
    lessons = lore.audited.active if lore.data is not None else []
    if not lessons:
        return None
    aged = []
    for lesson in lessons:
        place = lore.file.place(lesson.id)._replace(excerpt=WITHHELD if lesson.security else lesson.title)
        aged.append(AgedLesson(lesson, place, freshness.age(lesson, lore.today)))
    aged.sort(key=lambda one: (-STATES.index(one.lesson.freshness), -one.days))
    score, states = freshness.score(lessons), Counter(lesson.freshness for lesson in lessons)
    return Freshness(score, freshness.health(score), {state.lower(): states[state] for state in STATES}, aged)
