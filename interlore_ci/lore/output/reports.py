"""The synthesis report, the decay report and lore's own notes. They are Markdown that reads well in a terminal."""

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
_HEALTH_ADVICE = {"healthy": "", "warning": ": schedule a review", "degraded": ": its lessons may be outdated"}

_Row = Sequence[object]


def table(title: str, columns: Sequence[str], rows: Iterable[_Row]) -> list[str]:
    """A section that holds the first rows; nothing if there are none."""
    cells = [list(map(_cell, row)) for row in rows]
    if not cells:
        return []
    shown = [list(columns), *cells[:MOST_ROWS]]
    widths = [max(map(len, column)) for column in zip(*shown, strict=True)]
    shown.insert(1, ["-" * width for width in widths])
    lines = ["", f"## {title}", ""]
    for row in shown:
        lines.append(f"| {' | '.join(map(str.ljust, row, widths))} |")
    if len(cells) > MOST_ROWS:
        lines += ["", f"And {len(cells) - MOST_ROWS} more; `--format json` lists all."]
    return lines


def _cell(value: object) -> str:
    return escape_terminal(str(value)).replace("|", "\\|")


def _named(lesson: Lesson) -> tuple[str, str]:
    return lesson.id, shorten(lesson.title, 56)


def synthesis_lines(
    sources: Sequence[SourceFile], instances: Sequence[DatedEntry], curation: Curation, audit: Audit
) -> list[str]:
    lessons = curation.catalogue.by_id
    new, reinforced, old = [], [], []
    for lesson_id in curation.registered:
        variant_of = ", ".join(dict(curation.variants.get(lesson_id, ())))
        new.append((*_named(lessons[lesson_id]), confidence_text(lessons[lesson_id]), variant_of))
    for lesson_id in curation.reinforced:
        lesson = lessons[lesson_id]
        reinforced.append((*_named(lesson), confidence_text(lesson), _outcome(lesson, curation)))
    for lesson in audit.in_state("STALE") + audit.in_state("AGING"):
        old.append((*_named(lesson), lesson.freshness, audit.ages[lesson.id]))
    scanned = [(source.path, source.agent, len(source.entries)) for source in sources]
    scanned.sort(key=lambda row: -row[2])
    lines = ["# Synthesis report", "", _read_line(sources, instances), _score_line(audit)]
    if curation.withdrawn:
        lines.append(f"Withdrawn, since their entries were removed: {', '.join(curation.withdrawn)}.")
    lines += table("Journals Scanned", ("Source", "Agent", "Entries"), scanned)
    lines += table("New Patterns Registered", ("ID", "Title", "Confidence", "Variant of"), new)
    lines += table("Patterns Reinforced", ("ID", "Title", "Confidence", "Note"), reinforced)
    lines += _contradictions(audit)
    lines += table("Decay Alerts", ("ID", "Title", "State", "Days"), old)
    return lines + _single_sources(audit)


def _read_line(sources: Sequence[SourceFile], instances: Sequence[DatedEntry]) -> str:
    if not sources:
        return NO_SOURCES
    line = f"Read {plural(len(instances), 'instance')} from {plural(len(sources), 'source')}"
    left_out = {
        "placeholder": sum(source.placeholders for source in sources),
        "duplicate": sum(len(dated.copies) for dated in instances),
    }
    counts = []
    for noun, count in left_out.items():
        if count:
            counts.append(plural(count, noun))
    if counts:
        line += f", leaving out {' and '.join(counts)}"
    return f"{line}."


def _outcome(lesson: Lesson, curation: Curation) -> str:
    if lesson.archived:
        return "archived; `interlore lore restore` brings it back"
    if lesson.id in curation.held_back:
        return f"not promoted: {curation.held_back[lesson.id]}"
    return "promoted" if lesson.stage == "PROMOTED" else ""


def decay_lines(audit: Audit) -> list[str]:
    due, orphans = [], []
    for lesson in audit.due:
        if lesson.freshness != "STALE" or lesson.question:
            due.append((*_named(lesson), lesson.review_by, lesson.question))
    for lesson in audit.lessons:
        if lesson.id in audit.orphaned:
            orphans.append((*_named(lesson), audit.orphaned[lesson.id]))
    lines = [f"# Decay report, {audit.day}", "", f"- {_score_line(audit)}"]
    if audit.lessons:
        lines.append("- " + ", ".join(f"{state} {len(audit.in_state(state))}" for state in STATES))
    lines.append(f"- Stale retrieval rate: {_metric(audit.stale_retrieval, '%', 'answer', 'over 15%')}")
    lines.append(f"- Propagation lag: {_metric(audit.propagation_lag, ' hours', 'message', 'over 24 hours')}")
    for state in ("STALE", "AGING"):
        lines += table(state, ("ID", "Title", "Days", "Next step"), _aged_rows(audit, state))
    lines += table("Orphaned", ("ID", "Title", "Why"), orphans)
    lines += table("Revalidation Due", ("ID", "Title", "Due", "Open question"), due)
    return lines + _contradictions(audit) + _single_sources(audit)


def _aged_rows(audit: Audit, state: str) -> list[_Row]:
    """The archive proposals first."""
    lessons = sorted(audit.in_state(state), key=lambda lesson: lesson not in audit.archive_proposals)
    rows: list[_Row] = []
    for lesson in lessons:
        rows.append((*_named(lesson), audit.ages[lesson.id], _next_step(lesson, audit)))
    return rows


def _next_step(lesson: Lesson, audit: Audit) -> str:
    if lesson in audit.archive_proposals:
        return f"archiving is proposed: interlore lore archive {lesson.id} --reason TEXT"
    if lesson.id in audit.exemptions:
        return f"revalidate; {audit.exemptions[lesson.id]}"
    return f"revalidate by {lesson.review_by}"


def _score_line(audit: Audit) -> str:
    if audit.score is None:
        return "The catalogue is empty, so it has no freshness score."
    # Rounded down, so that a score under a threshold is never shown as the threshold.
    return f"Freshness score {int(audit.score * 10) / 10:g} ({audit.health}{_HEALTH_ADVICE[audit.health]})."


def _metric(metric: Metric, unit: str, record: str, limit: str) -> str:
    if metric.value is None:
        return "not measured"
    text = f"{metric.value:.1f}{unit} over {plural(metric.records, record)}"
    if metric.alert:
        text += f" (ALERT: {limit})"
    return text


def _contradictions(audit: Audit) -> list[str]:
    if not audit.contradictions:
        return []
    lessons = {lesson.id: lesson for lesson in audit.lessons}
    rows = []
    for first, second in audit.contradictions:
        rows.append((*_named(lessons[first]), *_named(lessons[second])))
    lines = table("Contradictions Detected", ("ID", "Title", "Against", "Title"), rows)
    return [*lines, "", "Both sides stay until a person runs `interlore lore resolve`."]


def _single_sources(audit: Audit) -> list[str]:
    """The lessons that would go with one agent or one postmortem, by that holder."""
    held: dict[str, list[str]] = {}
    for lesson in audit.single_source:
        holder = "One postmortem each" if lesson.evidence[0].incident else lesson.only_source
        held.setdefault(holder, []).append(lesson.id)
    rows = [(holder, len(ids), shorten(", ".join(ids), 64)) for holder, ids in held.items()]
    return table("Held By One Source", ("Source", "Lessons", "IDs"), rows)


def journal_note(curation: Curation, audit: Audit, sources: int) -> str:
    """The entry for lore's own journal."""
    action = "Propagate what is due."
    if audit.contradictions:
        action = f"Resolve {', '.join(map(' with '.join, audit.contradictions))}."
    return (
        f"\n## {audit.day} - Curated the catalogue\n\n"
        f"**Pattern:** {_run_outcome(curation)}.\n"
        f"**Source:** {sources} journals and postmortems.\n"
        f"**Impact:** {_score_line(audit)}\n"
        f"**Action:** {action}\n"
    )


def project_note(curation: Curation, day: str, catalog: str) -> str:
    """The row for the project's log."""
    return f"| {day} | Lore | curate | {catalog} | {_run_outcome(curation)} |\n"


def _run_outcome(curation: Curation) -> str:
    instances = sum(len(lesson.evidence) for lesson in curation.catalogue.lessons)
    return f"{len(curation.registered)} registered, {len(curation.reinforced)} reinforced; instances: {instances}"
