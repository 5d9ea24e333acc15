"""Ties rules to today's principles by their quotes, and makes them ready for matching."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from interlore_ci.detectors.rule_matching import index_triggers, rule_hits
from interlore_ci.detectors.statement import Statement
from interlore_ci.documents.principles.claims import excepted
from interlore_ci.documents.principles.reader import LONGEST, as_principle
from interlore_ci.model.document import Block, ParsedDocument, Place, shorten
from interlore_ci.model.finding import MODERATE
from interlore_ci.model.principle import Matcher, Principle, QuotedSentence, ReadyRule, Rule, Scope
from interlore_ci.text.reading import Reading, pattern_of, share_in
from interlore_ci.text.words import sentences, stems, words

_TITLE_WORDS = 3
_QUOTED = 0.7  # a sentence is quoted if the quotes hold this share of it

FOUND = 0.6  # the share of a quote's word pairs that must still stand together
_MOST_PLACES = 50
_NEGATIONS = frozenset({"no", "not", "never", "t", "cannot", "avoid"})
# What the source has and the parsed text lacks: link targets, tags, list numbers, checkboxes, a fence's language.
_MARKUP = re.compile(
    r"\]\([^()\s]{0,500}\)|<!--.{0,2000}?-->|^[ \t>]{0,40}(?:\d{1,4}[.)] |[-*] \[[xX]\]|```\w{1,20})", re.M
)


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
            if path not in finders:
                finders[path] = QuoteFinder(by_path[path])
            for quote in rule.quotes:
                blocks = [by_path[path].blocks[index] for index in finders[path].find(quote)]
                quoted += _principles_in(path, blocks, by_place, scopes.get(path, Scope()))
            if quoted:
                break
        located.append((rule, tuple(dict.fromkeys(quoted))))
    return located


def _principles_in(
    path: str, blocks: Sequence[Block], by_place: Mapping[tuple[str, int], Principle], scope: Scope
) -> list[Principle]:
    """The known principles among the blocks. If there is none, each block is taken for one."""
    known = []
    for block in blocks:
        if (path, block.line) in by_place:
            known.append(by_place[path, block.line])
    return known or [as_principle(path, block, scope) for block in blocks]


def build_matcher(located: Sequence[tuple[Rule, tuple[Principle, ...]]]) -> Matcher:
    ready, triggers = [], []
    for rule, principles in located:
        ready.append(_ready(rule, principles))
        triggers.append(rule.triggers)
    return Matcher(tuple(ready), index_triggers(triggers))


def _ready(rule: Rule, principles: tuple[Principle, ...]) -> ReadyRule:
    violations = [Statement(text) for text in rule.violations]
    breaking = set(Reading(", ".join(_trigger_phrases(rule))).terms())
    for violation in violations:
        breaking.update(violation.terms())
    allowed = tuple(Reading(text).bag(sided=True) for text in rule.allowed)
    quoted: set[str] = set()
    harmless: set[str] = set().union(*allowed)  # a sense that is turned down starts with "-", and matches no other
    for quote in map(Reading, rule.quotes):
        quoted.update(quote.terms())
        harmless.update(quote.bag(sided=True))
    excusing = set(Reading(", ".join(rule.unless)).terms()) - quoted
    passages = []
    for principle in principles:
        for sentence in principle.exceptions:
            excusing.update(*excepted(sentence))
        for sentence in sentences(principle.text[:LONGEST]):
            bag = Reading(sentence).bag()
            affinity = share_in(bag, breaking)
            if _is_title(sentence, principle):
                affinity -= 1
            passages.append(QuotedSentence(principle, sentence, bag, affinity))
    cited = [passage for passage in passages if share_in(passage.bag, quoted) >= _QUOTED]
    return ReadyRule(
        rule,
        tuple(cited or passages),
        vocabulary=frozenset(breaking | quoted),
        violations=tuple(text.bag(sided=True) for text in violations),
        allowed=allowed,
        unless=tuple(filter(None, map(pattern_of, rule.unless))),
        excusing=frozenset(excusing - breaking),
        even_on_request=not rule.name and any(text.on_request for text in violations),
        breaking=frozenset(breaking - harmless),
    )


def _trigger_phrases(rule: Rule) -> list[str]:
    phrases: list[str] = []
    for trigger in rule.triggers:
        for group in trigger:
            phrases += group
    return list(dict.fromkeys(phrases))


def _is_title(sentence: str, principle: Principle) -> bool:
    """Whether the sentence only names the topic of its paragraph, like "Technical debt."."""
    found = words(sentence)
    return sentence != principle.text and len(found) <= _TITLE_WORDS and {"no", "not", "never"}.isdisjoint(found)


def fires(rule: Rule, text: str) -> bool:
    """Whether a decision worded so is shown: what a rule's examples are run through."""
    quoted = tuple(Principle(Place(rule.path, 1, 1, shorten(quote)), quote, "") for quote in rule.quotes)
    hits = rule_hits(Statement(text), build_matcher([(rule, quoted)]), None)
    return any(hit.confidence >= MODERATE for hit in hits)


class QuoteFinder:
    """Finds a rule's quotes again, after the principles file was rewrapped or lightly edited."""

    def __init__(self, parsed: ParsedDocument) -> None:
        self.words: list[str] = []
        self.blocks: list[int] = []  # for each word, the index of its block
        for index, block in enumerate(parsed.blocks):
            found = stems(block.text) if block.kind != "comment" else []
            self.words += found
            self.blocks += [index] * len(found)
        self.places: dict[tuple[str, str], list[int]] = {}
        for at, pair in enumerate(pairwise(self.words)):
            self.places.setdefault(pair, []).append(at)

    def find(self, quote: str) -> list[int]:
        """The indexes of the blocks that hold the quote; none if it is gone, or now says the opposite."""
        wanted = stems(_MARKUP.sub(" ", quote))
        if len(wanted) < 2:
            return [self.blocks[self.words.index(word)] for word in wanted if word in self.words]
        pairs = list(pairwise(wanted))
        near = self._align(pairs)
        # One changed word breaks two pairs, which would be most of a short quote's, so one pair is forgiven.
        standing = len(near) + 1 if len(near) > 1 else len(near)
        if standing < FOUND * len(pairs):
            return []
        first, last = near[min(near)], near[max(near)] + 1
        before = self._within_block(first, -min(near))
        after = self._within_block(last, len(pairs) - 1 - max(near))
        if _negations(self.words[before : after + 1]) != _negations(wanted):
            return []
        return list(range(self.blocks[first], self.blocks[last] + 1))

    def _align(self, pairs: Sequence[tuple[str, str]]) -> dict[int, int]:
        """By the number of a pair of words in the quote, where it stands in the part of the file that has the most."""
        hits = []
        for number, pair in enumerate(pairs):
            for at in self.places.get(pair, ())[:_MOST_PLACES]:
                hits.append((at - number, number))
        if not hits:
            return {}
        shift = Counter(offset for offset, _ in hits).most_common(1)[0][0]
        slack = 4 + (len(pairs) + 1) // 3
        near, exact = {}, {}
        for offset, number in hits:
            if offset == shift:
                exact[number] = offset + number
            elif abs(offset - shift) <= slack:
                near[number] = offset + number
        return near | exact

    def _within_block(self, at: int, steps: int) -> int:
        end = min(max(at + steps, 0), len(self.words) - 1)
        while self.blocks[end] != self.blocks[at]:
            end += 1 if end < at else -1
        return end


def _negations(found: list[str]) -> int:
    return sum(found.count(word) for word in _NEGATIONS)
