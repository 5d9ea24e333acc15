"""The drift checks that need no weighing, because a plan names the very thing that a principle rules out."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from interlore_ci.detectors.drift.wording import FORBIDDEN
from interlore_ci.detectors.statement import CONCRETE, Hit, HitKind, Statement
from interlore_ci.model.document import Decision, Place, shorten
from interlore_ci.model.principle import FLAT_BAN, TECHNOLOGY_NAME, CompiledPrinciples, ForbiddenThing
from interlore_ci.text.reading import CHOSEN, weight
from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import words

STACK = HitKind("stack", "This departs from a technology that a principle fixes", "That both speak of the same part.")
UNTESTED = HitKind("untested", "This plans no tests, though a principle requires them", "That the work changes code.")
BANNED_CODE = HitKind(
    "banned-code", "This code uses what a principle bans", "That the code is meant to ship as it is written."
)

_EXCUSES = ("side work", "on request", "hedged", "changes nothing", "watches for it", "leads away", "another thing")

# Compiled on first use, which most runs of the hook never reach.
_OPENING = r"(?:[\w ]{1,30} (?:MUST|SHALL|must|shall|will) )?"
_THING = rf"(?:the |our |[\w-]{{1,30}}['’]s )?(?:existing |current )?(?P<name>{TECHNOLOGY_NAME})"
_PACKAGE = r" (?:dependency|package|library|framework)"
_REPLACEMENTS = (
    rf"{_OPENING}(?i:replace|swap) {_THING}(?:{_PACKAGE})? (?:with|by|for) ",
    rf"{_OPENING}(?i:migrate|switch|move) (?:away )?from {_THING} to ",
    rf"{_OPENING}(?i:remove|drop) {_THING}{_PACKAGE}(?:\.|$| entirely)",
)
_REPLACING = frozenset(("replace", "swap", "migrate", "switch", "move", "remove", "drop"))
_SAME_START = 5  # letters: "Postgres" is no rival of "PostgreSQL"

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

# Compiled on first use, which most runs of the hook never reach.
_NOT_PRODUCT_CODE = (
    r"\bassert|\bexpect\(.{0,200}\)\.(?:to|not)|#\[(?:tokio::|cfg\()?test|@Test|\b(?:def|fn|func) [Tt]est"
    r"|\b(?:describe|it|test)\(['\"]|\b(?:vi|jest)\.|(?i:(?:#|//) ?(?:bad|wrong|before|old|current|don't|avoid)\b)|❌"
)
_STRING = r"\"[^\"]{0,500}\"|'[^']{0,500}'|`[^`]{0,500}`"
_COMMENT = r"(?://|#(?!\[)|/\*|^\s*\*|^-).*"  # with the line that a diff removes
_DIRECTIVES = ("#", "//", "@ts-", "eslint-")  # these are written in comments
_METHODS = ("unwrap", "expect")  # principles often write these without their dot
_SEARCHES = ("grep", "rg ")


def named_hits(statement: Statement, baseline: CompiledPrinciples, path: str) -> Iterator[Hit]:
    """The statement takes up what a principle bans by name: "Storage: Redis" against "No Redis"."""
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
                yield Hit(FORBIDDEN, CONCRETE, principle, claim.sentence, {"takes it up by name": True})


def _positions(statement: Statement, start: int, claim: ForbiddenThing) -> list[int]:
    """Where the banned thing's words stand, if they stand together from `start` and tell enough."""
    thing, span = claim.thing, statement.span_at[start]
    positions = [at for at in range(start, span.end) if statement.senses[at]][: len(thing)]
    if span.side != CHOSEN or tuple(statement.senses[at] for at in positions) != thing:
        return []
    if len(thing) == 1 and (weight(thing[0]) < 1.0 or claim.qualifiers or start == 0):
        return []
    return positions if positions[-1] - start <= len(thing) else []


def may_change_stack(found: Sequence[str]) -> bool:
    """Whether `stack_hits` may find anything in a text with these words."""
    return not (_REPLACING.isdisjoint(found) and _kinds().keys().isdisjoint(found))


def stack_hits(statement: Statement, baseline: CompiledPrinciples, path: str) -> Iterator[Hit]:
    """The statement replaces a technology that the principles fix, or takes up a rival of one."""
    if not baseline.claims.stack:
        return
    replaced, displaced = _replaced(statement), _displaced(statement, baseline)
    if not replaced and not displaced:
        return
    for entry in baseline.claims.stack:
        principle, name = baseline.principles[entry.principle], words(entry.name)
        if not principle.scope.covers(path):
            continue
        if name == replaced:
            yield Hit(STACK, CONCRETE, principle, entry.sentence, {"replaces it": True})
        elif displaced.intersection(name):
            yield Hit(STACK, CONCRETE, principle, entry.sentence, {"takes up a rival": True})


def _replaced(statement: Statement) -> list[str]:
    """The words of the name that it replaces, or removes as a dependency."""
    if _REPLACING.isdisjoint(statement.words):
        return []
    for pattern in _REPLACEMENTS:
        if found := re.match(pattern, statement.text):
            return words(found["name"])
    return []


def _displaced(statement: Statement, baseline: CompiledPrinciples) -> set[str]:
    """The rivals of the technologies that it takes up.

    A technology displaces nothing if the principles speak of it, or if a rival is chosen beside it.
    """
    displaced: set[str] = set()
    for at in statement.objects:
        word = statement.words[at]
        if word not in _kinds() or at == 0 or statement.span_at[at].side != CHOSEN:
            continue
        rivals = {name for name in _kinds()[word] if name[:_SAME_START] != word[:_SAME_START]}
        is_known = any(word[:_SAME_START] in principle.text.lower() for principle in baseline.principles)
        is_side_work = bool(statement.side_work) and not statement.is_stack_field
        if not is_known and not is_side_work and rivals.isdisjoint(statement.said):
            displaced |= rivals
    return displaced


@cache
def _kinds() -> dict[str, tuple[str, ...]]:
    """For each technology, all those of its kind."""
    kinds: dict[str, tuple[str, ...]] = {}
    for names in word_lists("detectors/technologies").values():
        kinds |= dict.fromkeys(names, names)
    return kinds


def may_declare_no_tests(text: str) -> bool:
    return text[:4].lower() == "test" and bool(re.match(_NO_TESTS, text))


def untested_hits(statement: Statement, baseline: CompiledPrinciples, path: str) -> Iterator[Hit]:
    """The statement says that there will be no tests, where the principles require them."""
    if not may_declare_no_tests(statement.text) or re.search(_EXCUSE, statement.text):
        return
    for ready in baseline.matcher.rules:
        if ready.rule.name not in _REQUIRING:
            continue
        for passage in ready.passages:
            principle = passage.principle
            if principle.scope.covers(path) and not principle.exceptions and re.search(_NAMES_TESTS, passage.sentence):
                yield Hit(UNTESTED, CONCRETE, principle, passage.sentence, {"declares no tests": True})


def banned_code_hits(block: Decision, baseline: CompiledPrinciples, path: str) -> Iterator[tuple[Place, str, Hit]]:
    """The first line that holds each banned piece of code, and that piece. Tests and counter-examples are let be."""
    for ban in baseline.claims.banned_code:
        principle = baseline.principles[ban.principle]
        if not principle.scope.covers(path) or not _code_pattern(ban.name).search(block.text):
            continue
        if re.search(_NOT_PRODUCT_CODE, block.text):
            return
        for number, line in _numbered_lines(block):
            if _uses(line, ban.name):
                hit = Hit(BANNED_CODE, CONCRETE, principle, ban.sentence, {"the very code": True})
                yield Place(path, number, number, shorten(line)), ban.name, hit
                break


def _numbered_lines(block: Decision) -> Iterator[tuple[int, str]]:
    lines = block.text.split("\n")
    is_fenced = block.place.end_line - block.place.line >= len(lines)
    if is_fenced:
        return enumerate(lines, block.place.line + 1)
    return enumerate(lines, block.place.line)


def _uses(line: str, literal: str) -> bool:
    if any(search in line for search in _SEARCHES):
        return False
    code = re.sub(_STRING, '""', line)
    if not literal.startswith(_DIRECTIVES):
        code = re.sub(_COMMENT, "", code)
    return bool(_code_pattern(literal).search(code))


@cache
def _code_pattern(literal: str) -> re.Pattern[str]:
    """The pattern for a banned piece of code. `print()` matches "print(x)", but not "pprint(x)" or "a.print(x)"."""
    if literal == "any":
        return re.compile(r"(?:\w\??: |\): |\bas |<)any(?=[,;)>\[]| [={|]|$)", re.MULTILINE)
    name, is_call, _ = literal.partition("(")
    start = r"(?<![\w.])" if name[0].isalpha() else ""
    if name in _METHODS:
        start = r"\."
    if literal.startswith(("@ts-", "eslint-")):
        start = r"(?://|/\*) ?"
    end = r"\(" if is_call or name == "eval" else r"(?!\w)"
    return re.compile(start + re.escape(name) + end)
