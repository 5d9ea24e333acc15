"""The text of LORE_INSIGHT and LORE_ALERT, and of the answer to a query."""

from collections.abc import Sequence
from typing import NamedTuple

from interlore_ci.formats.escaping import code_span, escape_markdown, escape_terminal
from interlore_ci.lore.catalogue.lesson_writer import citation_text, confidence_text, new_entry, prose
from interlore_ci.lore.values import Lesson
from interlore_ci.model.document import shorten

SIZES = ("headline", "summary", "full")
HEADLINE_LIMIT = 100
DEGRADED = "The catalogue is degraded (its freshness score is under 70), so its lessons may be outdated."

_Fields = dict[str, str | list[str]]  # by label: a text, or the items of a list


class Message(NamedTuple):
    """One lesson for one consumer."""

    kind: str  # "LORE_INSIGHT" or "LORE_ALERT"
    consumer: str
    lesson: Lesson
    occasion: str  # why now; each is delivered once
    urgency: str
    relevance: str
    opponents: tuple[Lesson, ...] = ()


def message_text(message: Message, size: str, catalog: str, degraded: bool) -> str:
    if size == "headline":
        return _headline(message)
    lesson = message.lesson
    fields: _Fields = {"To": escape_markdown(message.consumer), "Urgency": message.urgency}
    fields |= _alert(message) if message.kind == "LORE_ALERT" else _insight(message)
    fields["Freshness"] = _freshness(lesson)
    if degraded:
        fields["Freshness"] = f"{_freshness(lesson)}. {DEGRADED}"
    fields["Full details"] = f"{lesson.id} in {code_span(catalog)}"
    lines = [f"## {message.kind}: {lesson.id}", "", *_field_lines(fields)]
    if size == "full":
        heading, *entry = new_entry(lesson)
        lines += ["", f"#{heading}", *entry]
    return "\n".join(lines)


def _headline(message: Message) -> str:
    lead = f"{message.kind} {message.lesson.id} to {message.consumer}"
    if message.opponents:
        lead += ", contested"
    if message.occasion == "stale":
        lead += ", stale"
    return shorten(escape_terminal(f"{lead}: {message.lesson.title}"), HEADLINE_LIMIT)


def _insight(message: Message) -> _Fields:
    lesson = message.lesson
    return {
        "Relevance": message.relevance,
        "Pattern": prose(f"{lesson.title}. {lesson.pattern}"),
        "Confidence": confidence_text(lesson),
        "Evidence highlights": _highlights(lesson),
        "Recommended action": _advice(lesson),
    }


def _alert(message: Message) -> _Fields:
    lesson = message.lesson
    fields: _Fields = {
        "Type": "Anti-pattern",
        "Impact": prose(lesson.went_wrong),
        "Pattern": prose(f"{lesson.title}. {lesson.pattern}"),
        "Evidence": _highlights(lesson),
        "Instead": _advice(lesson),
        "Confidence": confidence_text(lesson),
    }
    if message.opponents:
        sides = (lesson, *message.opponents)
        fields["Type"] = "Contradiction"
        fields["Impact"] = [f"{side.id} says: {_advice(side) or prose(side.pattern)}" for side in sides]
        fields["Instead"] = "Rely on neither until a person runs `interlore lore resolve`."
    return fields


def _field_lines(fields: _Fields) -> list[str]:
    lines = []
    for label, value in fields.items():
        if isinstance(value, list):
            lines += [f"- **{label}:**", *(f"  - {item}" for item in value)]
        elif value:
            lines.append(f"- **{label}:** {value}")
    return lines


def _advice(lesson: Lesson) -> str:
    return prose(" ".join(lesson.cases) or lesson.implication)


def _highlights(lesson: Lesson) -> list[str]:
    newest = sorted(lesson.evidence, key=lambda citation: citation.date)[-2:]
    return list(map(citation_text, newest))


def _freshness(lesson: Lesson) -> str:
    return f"{lesson.freshness}, last validated {lesson.validated or 'never'}"


def answer_lines(lessons: Sequence[Lesson], degraded: bool) -> list[str]:
    if not lessons:
        return ["No lesson covers that."]
    lines = []
    if degraded:
        lines += [DEGRADED, ""]
    for lesson in lessons:
        confidence = confidence_text(lesson)
        if lesson.level == "ANECDOTE":
            confidence += ". Seen once: not established guidance"
        if lesson.stage == "CONTESTED" and lesson.opponents:
            confidence += f". Contested by {', '.join(lesson.opponents)}"
        fields: _Fields = {"Pattern": prose(lesson.pattern)}
        if lesson.went_wrong not in lesson.pattern:
            fields["What went wrong"] = prose(lesson.went_wrong)
        fields["Implication"] = _advice(lesson)
        fields |= {"Confidence": confidence, "Freshness": _freshness(lesson), "Evidence": _highlights(lesson)}
        lines += [f"## {lesson.id}: {prose(lesson.title)}", "", *_field_lines(fields), ""]
    return lines[:-1]
