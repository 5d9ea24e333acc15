"""A task, requirement or plan field takes up the very thing that a principle bans by name.

"The runner MUST write a lock file" and "Storage: Redis" go against "Never write lock files" and "No Redis".
"""

from collections.abc import Iterator

from interlore_ci.detectors.hits import CONCRETE, Hit
from interlore_ci.detectors.statement import Statement
from interlore_ci.documents.principles.prohibitions import FLAT_BAN
from interlore_ci.model.principle import Claim, CompiledPrinciples
from interlore_ci.text.reading import CHOSEN
from interlore_ci.text.senses import weight

_EXCUSES = ("side work", "on request", "hedged", "changes nothing", "watches for it", "leads away", "another thing")


def named_hits(statement: Statement, baseline: CompiledPrinciples, path: str) -> Iterator[Hit]:
    for at in statement.objects:
        for claim in baseline.claims.forbidden.get(statement.senses[at], ()):
            principle = baseline.principles[claim.principle]
            if FLAT_BAN not in claim.traits or "has exceptions" in claim.traits or not principle.scope.covers(path):
                continue
            positions = _positions(statement, at, claim)
            if not positions:
                continue
            topic = baseline.claims.topics[claim.principle]
            signals = statement.surroundings(positions, topic) | statement.circumstances(topic, principle)
            if not any(signals[name] for name in _EXCUSES):
                yield Hit("forbidden", CONCRETE, principle, claim.sentence, {"takes it up by name": True})


def _positions(statement: Statement, start: int, claim: Claim) -> list[int]:
    """Where the banned thing's words stand, if they stand together from `start` and tell enough."""
    thing = claim.core[1:] if "starts with a verb" in claim.traits else claim.core
    span = statement.span_at[start]
    positions = [at for at in range(start, span.end) if statement.senses[at]][: len(thing)]
    if span.side != CHOSEN or tuple(statement.senses[at] for at in positions) != thing:
        return []
    if len(thing) == 1 and (weight(thing[0]) < 1.0 or claim.qualifiers or start == 0):
        return []
    return positions if positions[-1] - start <= len(thing) else []
