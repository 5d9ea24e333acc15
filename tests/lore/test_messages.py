import json

import pytest

from interlore_ci.lore.curation.confidence import supported_level
from interlore_ci.lore.delivery import delivery_event, messages, undelivered
from interlore_ci.lore.output.messages import message_text
from interlore_ci.lore.settings import read_settings, routed
from interlore_ci.lore.values import Catalogue, Link
from interlore_ci.model.errors import BadFileError
from interlore_ci.repo.config import parse_config
from tests.support.lore import SETTINGS, TODAY, lesson


def sent(*lessons):
    listed = tuple(each._replace(consumers=("Builder",), level=supported_level(len(each.evidence))) for each in lessons)
    return messages(Catalogue(listed), SETTINGS)


@pytest.mark.parametrize(
    ("type_", "count", "expected"),
    [
        ("HEURISTIC", 2, []),
        ("HEURISTIC", 3, [("LORE_INSIGHT", "normal")]),
        ("TRADEOFF", 3, [("LORE_INSIGHT", "high")]),
        ("FAILURE", 1, []),
        ("FAILURE", 2, [("LORE_ALERT", "high")]),
        ("ANTI", 1, []),
        ("ANTI", 2, [("LORE_ALERT", "high")]),
    ],
)
def test_what_is_sent(type_, count, expected):
    assert [(each.kind, each.urgency) for each in sent(lesson(type=type_, count=count))] == expected


def test_a_delivered_lesson_is_sent_again_only_when_established_or_stale():
    events = [delivery_event(each, TODAY, "") for each in sent(lesson())]
    assert undelivered(sent(lesson(count=5)), events) == []
    assert [each.occasion for each in undelivered(sent(lesson(count=6)), events)] == ["established"]
    stale = undelivered(sent(lesson(freshness="STALE")), events)
    assert [(each.consumer, each.urgency) for each in stale] == [("Builder", "low"), ("Darwin", "low")]


def test_a_contested_lesson_sends_only_the_contradiction_and_three_sides_reach_the_architect():
    sides = [lesson(id=f"APP-HEURISTIC-00{n}", related=(Link("contradicts", "APP-HEURISTIC-001"),)) for n in (1, 2, 3)]
    two, three = sent(*sides[:2]), sent(*sides)
    assert {(each.kind, each.consumer, len(each.opponents)) for each in two} == {("LORE_ALERT", "Builder", 1)}
    assert "Architect" in {each.consumer for each in three}
    assert "**Type:** Contradiction" in message_text(two[0], "summary", "M.md", degraded=False)


def test_sizes():
    (message,) = sent(lesson()._replace(title="word " * 40))
    headline, summary, full = (message_text(message, size, "M.md", True) for size in ("headline", "summary", "full"))
    assert 90 < len(headline) <= 100
    assert summary.startswith("## LORE_INSIGHT: APP-HEURISTIC-001\n")
    assert (summary.count("Builder (2026"), "degraded" in summary) == (2, True)
    assert "Seen 0" in full
    assert "Seen 0" not in summary


def test_routing_is_by_domain_type_and_scope_and_can_be_changed():
    failure = lesson(domains=("INFRA",), type="FAILURE")
    assert list(routed(failure, SETTINGS)) == ["Builder", "Triage", "Mend"]
    routing = read_settings({"routing": {"mend": [], "oncall": ["INFRA"]}}, ["Triage", "Mend"])
    assert list(routed(failure, routing)) == ["Builder", "Triage", "Oncall"]


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        ({"multipliers": {"DESIGN": 0}}, "above 0"),
        ({"multipliers": {"DESIGN": 101}}, "at most 100"),
        ({"multipliers": {"DESIGN": True}}, "must be a number"),
        ({"multipliers": {"DESING": 2}}, "lore.multipliers.DESING is not a domain"),
        ({"routing": {"Radar": ["TESTS"]}}, "must be a domain"),
        ({"routing": {"../x": ["TEST"]}}, "must be named"),
        ({"routing": ["Radar"]}, "must be a mapping"),
        ({"catalog": "../M.md"}, "inside the repository"),
        ({"catalog": ".git/M.md"}, "inside the repository"),
        ({"catalog": "/M.md"}, "inside the repository"),
        ({"sources": [1]}, "must be text"),
    ],
)
def test_bad_settings(raw, cause):
    with pytest.raises(BadFileError, match=cause):
        parse_config("config.yaml", json.dumps({"lore": raw}).encode())


def test_settings_may_be_in_any_letter_case():
    text = b"lore:\n  catalog: ./docs/L.md\n  multipliers: {infra: 2, Tooling: 3}\n  routing: {oncall: [app-anti]}\n"
    settings = read_settings(parse_config("config.yaml", text).lore, [])
    assert (settings.multipliers["INFRA"], settings.multipliers["tooling"]) == (2, 3)
    assert settings.routing == {"Oncall": ("APP-ANTI",)}
