from pathlib import Path

import pytest

from interlore_ci.detectors.rules.built_in import catalogue
from tests.support.drift import baseline_of, shown


def names(principles):
    return [rule.name for rule in baseline_of(principles).built_in]


@pytest.mark.parametrize("entry", catalogue(), ids=lambda entry: entry.rule.name)
def test_its_principle_switches_it_on_and_its_examples_hold(entry):
    assert entry.rule.name in names(entry.example)
    baseline = baseline_of(entry.example)
    assert [text for text in entry.rule.violations if not shown(text, baseline)] == []
    assert [text for text in entry.rule.allowed if shown(text, baseline)] == []


@pytest.mark.parametrize(
    "principles",
    [
        "Logs are plain.",
        "We rely on telemetry.",
        "Do not put a second runtime into the daemon.",
        "Never query the database in a loop.",
        "No daemon restarts.",
        "Test-driven development is recommended, but not enforced.",
        "Never write a `BREAKING CHANGE` footer.",
    ],
)
def test_no_rule_is_on_where_its_principle_is_not_stated(principles):
    assert names(principles) == []


def test_a_rule_is_off_where_the_project_lives_with_the_thing():
    assert names("- No daemon.\n") == ["no daemon"]
    assert names("- No daemon on laptops.\n- The daemon is small.\n- The daemon logs.\n- One daemon a host.\n") == []


def test_a_rule_knows_kinds_that_the_principle_does_not_name():
    (finding,) = shown("Send crash reports to Sentry.", baseline_of("- Logs are plain.\n- We never track users.\n"))
    assert (finding.detector, finding.against.line) == ("built-in-rule", 2)


def test_the_manual_lists_every_rule():
    manual = (Path(__file__).parents[3] / "docs" / "findings.md").read_text(encoding="utf-8")
    assert [entry.rule.name for entry in catalogue() if entry.rule.name not in manual] == []
