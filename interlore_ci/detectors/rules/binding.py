"""Ties rules to today's principles by their quotes, and makes them ready for matching."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from interlore_ci.detectors.rule_matching import index_triggers, rule_hits
from interlore_ci.detectors.statement import Statement
from interlore_ci.documents.principles.claims import excepted
from interlore_ci.documents.principles.reader import LONGEST, as_principle
from interlore_ci.model.document import ParsedDocument, Place, shorten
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
        QuotedSentence(principle, sentence, bag, share_in(bag, breaking) - _is_title(sentence, principle))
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


class QuoteFinder:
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
        hits = [(at - n, n) for n, pair in enumerate(pairs) for at in self.places.get(pair, ())[:_MOST_PLACES]]
        if not hits:
            return []
        shift = Counter(offset for offset, _ in hits).most_common(1)[0][0]
        near = {n: offset + n for offset, n in hits if abs(offset - shift) <= 4 + len(wanted) // 3}
        near |= {n: offset + n for offset, n in hits if offset == shift}
        # One changed word breaks two pairs, which would be most of a short quote's.
        if len(near) + (len(near) > 1) < FOUND * len(pairs):
            return []
        first, last = near[min(near)], near[max(near)] + 1
        before = self._within_block(first, -min(near))
        after = self._within_block(last, len(pairs) - 1 - max(near))
        if _negations(self.words[before : after + 1]) != _negations(wanted):
            return []
        return list(range(self.blocks[first], self.blocks[last] + 1))

    def _within_block(self, at: int, steps: int) -> int:
        end = min(max(at + steps, 0), len(self.words) - 1)
        while self.blocks[end] != self.blocks[at]:
            end += 1 if end < at else -1
        return end


def _negations(found: list[str]) -> int:
    return sum(word in _NEGATIONS for word in found)
