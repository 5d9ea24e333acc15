"""A quick test that any text with a sure hit passes. Most tasks and requirements fail it, and go unread."""

from interlore_ci.detectors.drift.concrete import may_change_stack, may_declare_no_tests
from interlore_ci.detectors.rule_matching import topical
from interlore_ci.documents.limits import quantities
from interlore_ci.model.principle import Claims, CompiledPrinciples, Matcher, Slot
from interlore_ci.text.reading import possible_senses
from interlore_ci.text.words import words


def may_be_sure(text: str, baseline: CompiledPrinciples) -> bool:
    """It asks only whether the words that a check needs are there, on whatever side and in whatever order."""
    claims, found = baseline.claims, words(text.replace("`", ""))
    if may_declare_no_tests(text) or (claims.stack and may_change_stack(found)):
        return True
    if claims.limits and any(quantity.unit in claims.limits for quantity in quantities(text)):
        return True
    senses = possible_senses(found)
    return _holds_a_forbidden_thing(senses, claims) or _holds_a_trigger(senses, baseline.matcher)


def _holds_a_forbidden_thing(senses: set[str], claims: Claims) -> bool:
    """A part of one is never sure."""
    for sense in claims.forbidden.keys() & senses:
        for claim in claims.forbidden[sense]:
            if senses.issuperset(claim.thing):
                return True
    return False


def _holds_a_trigger(senses: set[str], matcher: Matcher) -> bool:
    filled: set[Slot] = set()
    for key in matcher.patterns.keys() & senses:
        for pattern, slots in matcher.patterns[key].items():
            if senses.issuperset(pattern) or senses.issuperset(topical(pattern)):
                filled.update(slots)
    for rule, trigger, _ in filled:
        groups = range(len(matcher.rules[rule].rule.triggers[trigger]))
        if all((rule, trigger, group) in filled for group in groups):
            return True
    return False
