"""The synthesis report and the decay report. They are Markdown that also reads well in a terminal."""

from collections.abc import Iterable, Sequence

from interlore_ci.formats.escaping import escape_terminal
from interlore_ci.formats.terminal import plural
from interlore_ci.lore.catalogue.lesson_writer import confidence_text
from interlore_ci.lore.curation.audit import Audit, Metric
from interlore_ci.lore.values import STATES, Curation, DatedEntry, Lesson, SourceFile
from interlore_ci.model.document import shorten

MOST_ROWS = 20
NO_SOURCES = (
    "No journal entries or postmortems were found. Lore reads .agents/, .jules/, postmortem folders and remediation "
    "logs; `lore: {sources: [...]}` in .interlore/config.yaml names others."
)


def table(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    """Nothing if there are no rows."""
    cells = [[escape_terminal(str(cell)).replace("|", "\\|") for cell in row] for row in rows]
    if not cells:
        return []
    shown = [list(columns), *cells[:MOST_ROWS]]
    widths = [max(map(len, column)) for column in zip(*shown, strict=True)]
    shown.insert(1, ["-" * width for width in widths])
    lines = [f"| {' | '.join(map(str.ljust, row, widths))} |" for row in shown]
    rest = len(cells) - MOST_ROWS
    return ["", f"## {title}", "", *lines, *(["", f"And {rest} more; `--format json` lists all."] if rest > 0 else [])]


def _named(lesson: Lesson) -> tuple[str, str]:
    return lesson.id, shorten(lesson.title, 56)


def synthesis_lines(
    sources: Sequence[SourceFile], sightings: Sequence[DatedEntry], curation: Curation, audit: Audit
) -> list[str]:
    lessons = {lesson.id: lesson for lesson in curation.catalogue.lessons}
    read = (
        f"Read {plural(len(sightings), 'instance')} from {plural(len(sources), 'source')}, leaving out "
        f"{plural(sum(source.placeholders for source in sources), 'placeholder')} and "
        f"{plural(sum(len(sighting.copies) for sighting in sightings), 'duplicate')}."
    )
    new = (
        (
            *_named(lessons[name]),
            confidence_text(lessons[name]),
            ", ".join(other for other, _ in curation.variants.get(name, ())),
        )
        for name in curation.registered
    )
    reinforced = (
        (*_named(lessons[name]), confidence_text(lessons[name]), _outcome(lessons[name], curation))
        for name in curation.reinforced
    )
    busiest = sorted(sources, key=lambda source: -len(source.entries))
    old = (
        (*_named(lesson), state, audit.ages[lesson.id])
        for state in ("STALE", "AGING")
        for lesson in audit.lessons
        if lesson.freshness == state
    )
    return [
        *("# Synthesis report", "", read if sources else NO_SOURCES, _score_line(audit)),
        *table(
            "Journals Scanned", ("Source", "Agent", "Entries"), ((s.path, s.agent, len(s.entries)) for s in busiest)
        ),
        *table("New Patterns Registered", ("ID", "Title", "Confidence", "Variant of"), new),
        *table("Patterns Reinforced", ("ID", "Title", "Confidence", "Note"), reinforced),
        *_contradictions(audit),
        *table("Decay Alerts", ("ID", "Title", "State", "Days"), old),
        *_single_sources(audit),
    ]


def _outcome(lesson: Lesson, curation: Curation) -> str:
    if lesson.archived:
        return "archived; `interlore lore restore` brings it back"
    why = curation.held_back.get(lesson.id)
    return f"not promoted: {why}" if why else "promoted" if lesson.stage == "PROMOTED" else ""


def decay_lines(audit: Audit) -> list[str]:
    def rows(state: str) -> list[tuple[object, ...]]:
        found = sorted(
            (lesson for lesson in audit.lessons if lesson.freshness == state),
            key=lambda x: x not in audit.archive_proposals,
        )
        return [(*_named(lesson), audit.ages[lesson.id], _next_step(lesson, audit)) for lesson in found]

    columns = ("ID", "Title", "Days", "Next step")
    counts = ", ".join(f"{state} {sum(lesson.freshness == state for lesson in audit.lessons)}" for state in STATES)
    due = (
        (*_named(lesson), lesson.review_by, lesson.question)
        for lesson in audit.due
        if lesson.freshness != "STALE" or lesson.question
    )
    orphans = ((*_named(lesson), audit.orphaned[lesson.id]) for lesson in audit.lessons if lesson.id in audit.orphaned)
    return [
        *(f"# Decay report, {audit.day}", "", f"- {_score_line(audit)}", f"- {counts}"),
        f"- Stale retrieval rate: {_metric(audit.stale_retrieval, '%', 'answer', 'over 15%')}",
        f"- Propagation lag: {_metric(audit.propagation_lag, ' hours', 'message', 'over 24 hours')}",
        *table("STALE", columns, rows("STALE")),
        *table("AGING", columns, rows("AGING")),
        *table("Orphaned", ("ID", "Title", "Why"), orphans),
        *table("Revalidation Due", ("ID", "Title", "Due", "Open question"), due),
        *_contradictions(audit),
        *_single_sources(audit),
    ]


def _next_step(lesson: Lesson, audit: Audit) -> str:
    if lesson in audit.archive_proposals:
        return f"archiving is proposed: interlore lore archive {lesson.id} --reason TEXT"
    why = audit.exemptions.get(lesson.id)
    return f"revalidate; {why}" if why else f"revalidate by {lesson.review_by}"


def _score_line(audit: Audit) -> str:
    advice = {"healthy": "", "warning": ": schedule a review", "degraded": ": its lessons may be outdated"}
    # Rounded down, so that a score under a threshold is never shown as the threshold.
    return f"Freshness score {int(audit.score * 10) / 10:g} ({audit.health}{advice[audit.health]})."


def _metric(metric: Metric, unit: str, record: str, limit: str) -> str:
    if metric.value is None:
        return "not measured"
    return f"{metric.value:.1f}{unit} over {plural(metric.records, record)}" + f" (ALERT: {limit})" * metric.alert


def _contradictions(audit: Audit) -> list[str]:
    lessons = {lesson.id: lesson for lesson in audit.lessons}
    rows = ((*_named(lessons[first]), *_named(lessons[second])) for first, second in audit.contradictions)
    lines = table("Contradictions Detected", ("ID", "Title", "Against", "Title"), rows)
    return lines and [*lines, "", "Both sides stay until a person runs `interlore lore resolve`."]


def _single_sources(audit: Audit) -> list[str]:
    """By holder: the risk is that one of them goes."""
    held: dict[str, list[str]] = {}
    for lesson in audit.single_source:
        held.setdefault("One postmortem each" if lesson.evidence[0].incident else lesson.only_source, []).append(
            lesson.id
        )
    rows = ((holder, len(ids), ", ".join(ids[:3]) + ", …" * (len(ids) > 3)) for holder, ids in held.items())
    return table("Held By One Source", ("Source", "Lessons", "IDs"), rows)
