"""How much of a claim's wording a decision shares."""

from collections.abc import Collection, Iterable
from functools import cached_property

from interlore_ci.detectors.hits import Signals
from interlore_ci.detectors.statement import Statement
from interlore_ci.model.principle import Claim, CompiledPrinciples
from interlore_ci.text.reading import CHOSEN, REJECTED, REMOVED

_TURNED_DOWN = (REJECTED, REMOVED)
_CLOSE, _MOST = 0.4, 0.75
_LEAST_TOPIC = 0.12
_MUCH = 2.0  # the weight of two rare words


class Overlap:
    def __init__(self, statement: Statement, baseline: CompiledPrinciples) -> None:
        self.statement, self.baseline = statement, baseline

    def weight(self, senses: Iterable[str]) -> float:
        known, total = self.baseline.claims.weights, 0.0
        for sense in senses:
            total += known.get(sense, 1.0)
        return total

    def held(self, senses: Collection[str], sides: Collection[int]) -> float:
        statement = self.statement
        return self.weight([sense for sense in senses if sense in statement.at and statement.find(sense, sides)])

    def share(self, senses: Collection[str], sides: Collection[int] = (CHOSEN,)) -> float:
        return self.held(senses, sides) / self.weight(senses) if senses else 0.0

    def amount(self, senses: Collection[str], sides: Collection[int] = (CHOSEN,)) -> float:
        return min(1.0, self.held(senses, sides) / _MUCH)

    def is_beside(self, claim: Claim) -> bool:
        """Whether so little of the decision is in the principle's words that no signals could make up for it."""
        claims = self.baseline.claims
        return not claims.is_short and self.statement.share_in(claims.topics[claim.principle]) < _LEAST_TOPIC

    def common_signals(self, claim: Claim, matched: Collection[str]) -> Signals:
        statement, claims = self.statement, self.baseline.claims
        topic = claims.topics[claim.principle]
        ruled_out = claims.ruled_out[claim.principle].difference(claim.core, claim.instead)
        excuses = [(self.weight(s for s in case if s in statement.stance), self.weight(case)) for case in claim.unless]
        around = self.weight(sense for sense in statement.topic if sense in topic and sense not in matched)
        echo = max([value for sentence, value in self.echoes.items() if sentence != claim.sentence], default=0.0)
        return {
            "turns down its exception": max((self.share(case, _TURNED_DOWN) for case in claim.unless), default=0.0),
            "on the principle's topic": min(1.0, around / _MUCH / 1.5),
            "share on the topic": statement.share_in(topic),
            "turns down the same": self.amount(ruled_out, _TURNED_DOWN),
            "the principle's exception": min(1.0, max((held for held, _ in excuses), default=0.0) / _MUCH),
            "the whole exception": any(held > _MOST * whole for held, whole in excuses),
            "echoes the principle": self.echoes.get(claim.sentence, 0.0),
            "echoes another sentence": echo,
            "repeats another sentence": max(0.0, echo - _CLOSE) / (1 - _CLOSE),
            "short file": claims.is_short,
            **dict.fromkeys(claim.traits, 1.0),
            **statement.circumstances(topic, self.baseline.principles[claim.principle]),
        }

    @cached_property
    def echoes(self) -> dict[str, float]:
        """How far the decision takes the same side on the same things as each sentence of the principles."""
        claims = self.baseline.claims
        found: dict[int, float] = {}
        for key, value in self.statement.stance.items():
            for number, other in claims.stances.get(key, {}).items():
                found[number] = found.get(number, 0.0) + value * other
        return {claims.sentences[number]: value for number, value in found.items()}
