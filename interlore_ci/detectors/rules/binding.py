"""Rules tied to today's principles, and made ready for matching."""

from collections.abc import Iterable, Mapping, Sequence

from interlore_ci.detectors.rules.quotes import QuoteFinder
from interlore_ci.detectors.rules.scoring import rule_hits
from interlore_ci.detectors.rules.triggers import index_triggers
from interlore_ci.detectors.statement import Statement
from interlore_ci.documents.principles.claims import excepted
from interlore_ci.documents.principles.reader import LONGEST, as_principle
from interlore_ci.model.document import ParsedDocument
from interlore_ci.model.finding import MODERATE
from interlore_ci.model.place import Place, shorten
from interlore_ci.model.principle import CompiledPrinciples, Matcher, Passage, Principle, ReadyRule, Rule, Scope
from interlore_ci.text.reading import Reading, share_in
from interlore_ci.text.senses import pattern_of
from interlore_ci.text.words import sentences, words

_TITLE_WORDS = 3
_QUOTED = 0.7  # a sentence is quoted if the quotes hold this share of it


def locate(
    rules: Iterable[Rule], files: Sequence[ParsedDocument], principles: Sequence[Principle], scopes: Mapping[str, Scope]
) -> list[tuple[Rule, tuple[Principle, ...]]]:
    """Each rule with the principles that it quotes. A stale rule has none."""
    by_path = {parsed.document.path: parsed for parsed in files}
    by_place = {principle.place[:2]: principle for principle in principles}
    finders: dict[str, QuoteFinder] = {}
    located = []
    for rule in rules:
        quoted: list[Principle] = []
        # If its file was moved or renamed, the quotes may stand in another.
        for path in [rule.path] if rule.path in by_path else by_path:
            finder = finders[path] = finders.get(path) or QuoteFinder(by_path[path])
            for quote in rule.quotes:
                blocks = [by_path[path].blocks[index] for index in finder.find(quote)]
                known = [by_place[path, block.line] for block in blocks if (path, block.line) in by_place]
                quoted += known or [as_principle(path, block, scopes.get(path, Scope())) for block in blocks]
            if quoted:
                break
        located.append((rule, tuple(dict.fromkeys(quoted))))
    return located


def build_matcher(located: Sequence[tuple[Rule, tuple[Principle, ...]]]) -> Matcher:
    return Matcher(tuple(_ready(*pair) for pair in located), index_triggers(rule.triggers for rule, _ in located))


def _ready(rule: Rule, principles: tuple[Principle, ...]) -> ReadyRule:
    violations = [Statement(text) for text in rule.violations]
    phrases = dict.fromkeys(phrase for trigger in rule.triggers for group in trigger for phrase in group)
    breaking = {*Reading(", ".join(phrases)).terms(), *(sense for text in violations for sense in text.terms())}
    quotes = [Reading(quote) for quote in rule.quotes]
    quoted = {sense for quote in quotes for sense in quote.terms()}
    cases = (case for principle in principles for sentence in principle.exceptions for case in excepted(sentence))
    excusing = (set(Reading(", ".join(rule.unless)).terms()) - quoted).union(*cases)
    passages = [
        Passage(principle, sentence, bag, share_in(bag, breaking) - _is_title(sentence, principle))
        for principle in principles
        for sentence in sentences(principle.text[:LONGEST])
        for bag in [Reading(sentence).bag()]
    ]
    allowed = tuple(Reading(text).bag(sided=True) for text in rule.allowed)
    harmless = {key for bag in (*allowed, *(q.bag(sided=True) for q in quotes)) for key in bag if key[0] != "-"}
    return ReadyRule(
        rule,
        tuple([passage for passage in passages if share_in(passage.bag, quoted) >= _QUOTED] or passages),
        frozenset(breaking | quoted),
        tuple(text.bag(sided=True) for text in violations),
        allowed,
        tuple(filter(None, map(pattern_of, rule.unless))),
        frozenset(excusing - breaking),
        not rule.name and any(text.on_request for text in violations),
        frozenset(breaking - harmless),
    )


def _is_title(sentence: str, principle: Principle) -> bool:
    """ "Technical debt." only names the topic of its paragraph, and is no use as a quote."""
    found = words(sentence)
    return sentence != principle.text and len(found) <= _TITLE_WORDS and {"no", "not", "never"}.isdisjoint(found)


def fires(rule: Rule, text: str) -> bool:
    """Whether a decision worded so is shown: what a rule's examples are run through."""
    quoted = tuple(Principle(Place(rule.path, 1, 1, shorten(quote)), quote, "") for quote in rule.quotes)
    hits = rule_hits(Statement(text), build_matcher([(rule, quoted)]), None)
    return any(hit.confidence >= MODERATE for hit in hits)


def principles_without_rule(baseline: CompiledPrinciples) -> list[Principle]:
    """Those that no rule of the rules file quotes, in any of their restatements. Each is given once."""
    own = (ready for ready in baseline.matcher.rules if not ready.rule.name)
    ruled = {passage.principle.restates or passage.principle.text for ready in own for passage in ready.passages}
    return [p for p in baseline.principles if not p.restates and p.text not in ruled]
