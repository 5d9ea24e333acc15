"""LORE_INSIGHT and LORE_ALERT, and the answer to a query."""

from collections.abc import Sequence

from interlore_ci.formats.escaping import code_span, escape_markdown, escape_terminal
from interlore_ci.lore.catalogue.lesson_writer import citation_text, confidence_text, new_entry, prose
from interlore_ci.lore.values import Lesson, Message
from interlore_ci.model.document import shorten

SIZES = ("headline", "summary", "full")
HEADLINE_LIMIT = 100
DEGRADED = "The catalogue is degraded (its freshness score is under 70), so its lessons may be outdated."


def message_text(message: Message, size: str, catalog: str, degraded: bool) -> str:
    lesson = message.lesson
    if size == "headline":
        state = ", contested" * bool(message.opponents) + ", stale" * (message.occasion == "stale")
        return shorten(
            escape_terminal(f"{message.kind} {lesson.id} to {message.consumer}{state}: {lesson.title}"), HEADLINE_LIMIT
        )
    fields = {"To": escape_markdown(message.consumer), "Urgency": message.urgency}
    fields |= _alert(message) if message.kind == "LORE_ALERT" else _insight(message)
    fields["Freshness"] = _freshness(lesson) + f". {DEGRADED}" * degraded
    fields["Full details"] = f"{lesson.id} in {code_span(catalog)}"
    lines = [f"## {message.kind}: {lesson.id}", ""]
    lines += [f"- **{label}:**{'' if value[0] == chr(10) else ' '}{value}" for label, value in fields.items() if value]
    return "\n".join(lines + (["", f"#{new_entry(lesson)[0]}", *new_entry(lesson)[1:]] if size == "full" else []))


def _insight(message: Message) -> dict[str, str]:
    lesson = message.lesson
    return {
        "Relevance": message.relevance,
        "Pattern": prose(f"{lesson.title}. {lesson.pattern}"),
        "Confidence": confidence_text(lesson),
        "Evidence highlights": _highlights(lesson),
        "Recommended action": _advice(lesson),
    }


def _alert(message: Message) -> dict[str, str]:
    lesson = message.lesson
    fields = {
        "Type": "Contradiction" if message.opponents else "Anti-pattern",
        "Impact": prose(lesson.went_wrong),
        "Pattern": prose(f"{lesson.title}. {lesson.pattern}"),
        "Evidence": _highlights(lesson),
        "Instead": _advice(lesson),
        "Confidence": confidence_text(lesson),
    }
    if message.opponents:
        sides = (lesson, *message.opponents)
        fields["Impact"] = "".join(f"\n  - {side.id} says: {_advice(side) or prose(side.pattern)}" for side in sides)
        fields["Instead"] = "Rely on neither until a person runs `interlore lore resolve`."
    return fields


def _advice(lesson: Lesson) -> str:
    return prose(" ".join(lesson.cases) or lesson.implication)


def _highlights(lesson: Lesson) -> str:
    newest = sorted(lesson.evidence, key=lambda citation: citation.date)[-2:]
    return "".join(f"\n  - {citation_text(citation)}" for citation in newest)


def _freshness(lesson: Lesson) -> str:
    return f"{lesson.freshness}, last validated {lesson.validated or 'never'}"


def answer_lines(lessons: Sequence[Lesson], degraded: bool) -> list[str]:
    if not lessons:
        return ["No lesson covers that."]
    lines = [DEGRADED, ""] * degraded
    for lesson in lessons:
        against = ", ".join(link.target for link in lesson.related if link.relation == "contradicts")
        cautions = ". Seen once: not established guidance" * (lesson.level == "ANECDOTE")
        cautions += f". Contested by {against}" * (lesson.stage == "CONTESTED" and bool(against))
        lines += [f"## {lesson.id}: {prose(lesson.title)}", "", f"- **Pattern:** {prose(lesson.pattern)}"]
        lines += [f"- **Implication:** {advice}"] if (advice := _advice(lesson)) else []
        lines += [f"- **Confidence:** {confidence_text(lesson)}{cautions}", f"- **Freshness:** {_freshness(lesson)}"]
        lines += [f"- **Evidence:**{_highlights(lesson)}", ""]
    return lines[:-1]
