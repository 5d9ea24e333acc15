"""`review --audit`: a negative control, to check that silence was right."""

import random
from itertools import chain, zip_longest

from interlore_ci.engine.session import Session
from interlore_ci.engine.survey import survey
from interlore_ci.model.finding import Cause, Finding


def sample_silence(session: Session, size: int) -> tuple[list[Finding], int]:
    """A sample of the silent findings, and their number. It covers every kind of reason, and changes each day."""
    silent = [finding for finding in survey(session).findings if finding.rung == "silent"]
    random.Random(session.now()[:10]).shuffle(silent)
    kinds: dict[tuple[str, Cause], list[Finding]] = {}
    for finding in silent:
        kinds.setdefault((finding.type, finding.cause), []).append(finding)
    in_turn = chain.from_iterable(zip_longest(*kinds.values()))
    sample = [finding for finding in in_turn if finding]
    return sample[:size], len(silent)
