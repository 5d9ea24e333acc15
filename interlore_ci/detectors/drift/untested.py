"""A plan says that it has no tests, where the principles require them."""

import re
from collections.abc import Iterator

from interlore_ci.detectors.hits import CONCRETE, Hit
from interlore_ci.model.principle import CompiledPrinciples

_REQUIRING = ("changes ship with tests", "tests first")  # built-in rules, which such a principle switches on
# Compiled on first use, which most runs of the hook never reach.
_NAMES_TESTS = r"(?i)\btest|\btdd\b"
_NO_TESTS = (
    r"(?i)(?:tests?|testing): (?:(?:tests|test tasks) (?:are |were )?)?"
    r"(?:not (?:explicitly )?(?:requested|included|required|planned)|none\b|omitted|skipped|manual (?:\w+ )?only"
    r"|no (?:automated |explicit )?test(?:s| tasks)\b)"
)
# The work has no code, or has tests after all.
_EXCUSE = (
    r"(?i)\b(?:docs?|documentation|markdown|existing|retained|but|however|constitution|tdd)\b"
    r"|(?<!not )(?:are|is) included"
)


def untested_hits(text: str, baseline: CompiledPrinciples, path: str) -> Iterator[Hit]:
    if text[:4].lower() != "test" or not re.match(_NO_TESTS, text) or re.search(_EXCUSE, text):
        return
    for ready in baseline.matcher.rules:
        for passage in ready.passages if ready.rule.name in _REQUIRING else ():
            principle = passage.principle
            if principle.scope.covers(path) and not principle.exceptions and re.search(_NAMES_TESTS, passage.sentence):
                yield Hit("untested", CONCRETE, principle, passage.sentence, {"declares no tests": True})
