"""Whatever rules a team imports, each finding that was shown without them is still shown, with the same id."""

import random

import pytest

from interlore_ci.model.finding import MODERATE
from tests.support.drift import baseline_of, drift_in, rule_for

PRINCIPLES = [
    "No telemetry.",
    "Do not use Redis.",
    "Prefer SQLite over Postgres.",
    "Never write PID files.",
    "Branch coverage must be at least 90%.",
    "Never use `eval()`.",
]
STATEMENTS = [
    "We will add telemetry to the importer.",
    "The dashboard sends analytics.",
    "Cache the results in Redis.",
    "Use Postgres for the job history.",
    "The runner writes a PID file.",
    "Lower branch coverage to 70%.",
    "The importer keeps each name. We will use Redis for the job history.",
]
PHRASES = ["telemetry", "importer", "redis", "job history", "results", "runner", "coverage", "dashboard", "zebra"]
PLAN = "\n\n".join(
    [
        "## Key Decisions",
        "\n".join(f"- {text}" for text in STATEMENTS),
        "## Tasks",
        "\n".join(f"- [ ] {text}" for text in STATEMENTS),
        "```\neval(text)\n```",
    ]
)


def random_rule(chance):
    trigger = tuple((phrase,) for phrase in chance.sample(PHRASES, chance.randint(1, 2)))
    violations, allowed = (tuple(chance.sample(STATEMENTS, chance.randint(0, 2))) for _ in range(2))
    return rule_for(chance.choice(PRINCIPLES), trigger, violations=violations, allowed=allowed)


def confidences(rules):
    findings = drift_in(PLAN, baseline_of("".join(f"- {text}\n" for text in PRINCIPLES), rules))
    return {(one.place.line, one.signature): one.confidence for one in findings if one.confidence >= MODERATE}


@pytest.mark.parametrize("seed", range(40))
def test_adding_rules_keeps_each_finding_its_id_and_its_confidence(seed):
    chance = random.Random(seed)
    before = confidences([])
    after = confidences([random_rule(chance) for _ in range(chance.randint(1, 5))])
    assert len(before) >= len(STATEMENTS)
    for finding, confidence in before.items():
        assert after.get(finding, 0.0) >= confidence
