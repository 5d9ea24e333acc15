"""Lore's notes on its own work. They are never harvested."""

from interlore_ci.lore import JOURNAL_PATH, PROJECT_PATH
from interlore_ci.lore.curation.audit import Audit
from interlore_ci.lore.values import Curation

_HEADERS = {
    JOURNAL_PATH: "# Lore's journal\n",
    PROJECT_PATH: "# Project log\n\n| Date | Agent | Action | Files | Outcome |\n|---|---|---|---|---|\n",
}


def own_notes(curation: Curation, audit: Audit, catalog: str, sources: int) -> dict[str, tuple[str, str]]:
    """By path: the start of a new file, and the text to append."""
    instances = sum(len(lesson.evidence) for lesson in curation.catalogue.lessons)
    outcome = f"{len(curation.registered)} registered, {len(curation.reinforced)} reinforced; instances: {instances}"
    pairs = ", ".join(f"{first} with {second}" for first, second in audit.contradictions)
    entry = (
        f"\n## {audit.day} - Curated the catalogue\n\n"
        f"**Pattern:** {outcome}.\n"
        f"**Source:** {sources} journals and postmortems.\n"
        f"**Impact:** The freshness score is {int(audit.score)} ({audit.health}).\n"
        f"**Action:** {f'Resolve {pairs}.' if pairs else 'Propagate what is due.'}\n"
    )
    row = f"| {audit.day} | Lore | curate | {catalog} | {outcome} |\n"
    return {JOURNAL_PATH: (_HEADERS[JOURNAL_PATH], entry), PROJECT_PATH: (_HEADERS[PROJECT_PATH], row)}
