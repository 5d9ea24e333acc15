"""A plan's code holds what a principle bans by name: `@ts-ignore` against "Never use `@ts-ignore`"."""

import re
from collections.abc import Iterator
from functools import cache

from interlore_ci.detectors.hits import CONCRETE, Hit
from interlore_ci.model.document import Decision
from interlore_ci.model.place import Place, shorten
from interlore_ci.model.principle import CompiledPrinciples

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


def banned_code_hits(block: Decision, baseline: CompiledPrinciples, path: str) -> Iterator[tuple[Place, str, Hit]]:
    """The first line that holds each banned piece of code, and that piece. Tests and counter-examples are let be."""
    for ban in baseline.claims.banned_code:
        principle = baseline.principles[ban.principle]
        if not principle.scope.covers(path) or not _pattern(ban.name).search(block.text):
            continue
        if re.search(_NOT_PRODUCT_CODE, block.text):
            return
        for number, line in _numbered_lines(block):
            if _uses(line, ban.name):
                hit = Hit("banned-code", CONCRETE, principle, ban.sentence, {"the very code": True})
                yield Place(path, number, number, shorten(line)), ban.name, hit
                break


def _numbered_lines(block: Decision) -> Iterator[tuple[int, str]]:
    lines = block.text.split("\n")
    is_fenced = block.place.end_line - block.place.line >= len(lines)
    return enumerate(lines, block.place.line + 1 if is_fenced else block.place.line)


def _uses(line: str, literal: str) -> bool:
    if any(search in line for search in _SEARCHES):
        return False
    code = re.sub(_STRING, '""', line)
    if not literal.startswith(_DIRECTIVES):
        code = re.sub(_COMMENT, "", code)
    return bool(_pattern(literal).search(code))


@cache
def _pattern(literal: str) -> re.Pattern[str]:
    """`print()` matches "print(x)", but neither "pprint(x)" nor "console.print(x)"."""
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
