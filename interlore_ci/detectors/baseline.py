"""Principles files and rules, made ready to hold decisions against."""

from collections.abc import Collection, Mapping, Sequence

from interlore_ci.detectors.rules.binding import build_matcher, locate
from interlore_ci.detectors.rules.built_in import switched_on
from interlore_ci.documents.principles.claims import read_claims
from interlore_ci.documents.principles.reader import mark_restatements, read_principles, read_wording
from interlore_ci.model.config import RULES_PATH
from interlore_ci.model.document import Notice, ParsedDocument, shorten
from interlore_ci.model.principle import CompiledPrinciples, Rule, Scope


def build_baseline(
    files: Sequence[ParsedDocument], scopes: Mapping[str, Scope], rules: Sequence[Rule], imported: Collection[str] = ()
) -> CompiledPrinciples:
    """`scopes` gives the files that each file governs, and `imported` names those that an agents' file brings in."""
    principles = []
    for parsed in files:
        path = parsed.document.path
        principles += read_principles(parsed, scopes.get(path, Scope()), path in imported)
    readings = [read_wording(principle) for principle in principles]
    principles = mark_restatements(principles, readings)
    located = locate(rules, files, principles, scopes)
    in_force, stale = [], []
    for rule, quoted in located:
        if quoted:
            in_force.append((rule, quoted))
        else:
            stale.append(rule)
    built_in = list(switched_on(principles, readings))
    sections = {}
    for file in files:
        sections[file.document.path] = tuple(block.text for block in file.blocks if block.kind == "heading")
    return CompiledPrinciples(
        tuple(principles),
        tuple(rule for rule, _ in in_force),
        tuple(stale),
        tuple(rule for rule, _ in built_in),
        sections,
        tuple(_stale_warning(rule, rule.path in sections) for rule in stale),
        read_claims(principles, readings),
        build_matcher(in_force + built_in),
    )


def _stale_warning(rule: Rule, file_is_read: bool) -> Notice:
    cause = "no longer says that" if file_is_read else "is not one of the principles files"
    quote = shorten(rule.quotes[0], 60)
    return Notice(RULES_PATH, f'the rule for "{quote}" is stale and off: {rule.path} {cause}; update or remove it')
