"""What `rules check` finds."""

from typing import NamedTuple

from interlore_ci.model.document import Place
from interlore_ci.model.principle import Rule


class RuleReport(NamedTuple):
    rule: Rule
    principle: Place
    missed: list[str]  # its violations that it does not fire on
    false_alarms: list[str]  # its allowed examples that it fires on
    past_hits: list[Place]
    noisy: bool

    @property
    def failing(self) -> bool:
        return bool(self.missed or self.false_alarms)


class RulesReport(NamedTuple):
    rules: list[RuleReport]
    stale: list[str]  # a quote of each
    missing: list[Place]  # principles with no rule
    decisions: int  # that the rules were replayed over

    @property
    def passes(self) -> bool:
        return not self.stale and not any(rule.failing or rule.noisy for rule in self.rules)
