import random

import pytest

from interlore_ci.ladder.identity import fresh_id, same_axis, same_finding
from interlore_ci.ladder.state import ledger_state
from interlore_ci.ladder.triage import RunLimits, fails, triage
from interlore_ci.model.document import Place
from interlore_ci.model.finding import HIGH, MODERATE, Addition, Candidate, Event, Signature, classify

NOW = "2026-03-10T12:00:00Z"
AUTHORISED = RunLimits(max_rung="draft", merged=True, now=NOW)
ADDITION = Addition("PHILOSOPHY.md", "Failure", "Fail open.")


def signature(chosen, rejected="", against="no telemetri"):
    return Signature("drift", *(tuple(sorted(part.split())) for part in (chosen, rejected, against)))


def finding(name="a", confidence=HIGH, **fields):
    place = Place(f"{name}.md", 1, 1, name)
    return Candidate("drift", "stance", place, place, confidence, signature(name), "", "", work_keys=(name,), **fields)


def event(action, name="a", kind="outcome", time="2026-03-09T00:00:00Z", **fields):
    return Event(kind, time, fresh_id(signature(name)), action, signature(name), "stance", **fields)


def steps(findings, events=(), limits=AUTHORISED):
    return [(f.level, f.rung) for f in triage(findings, ledger_state(events), limits)]


@pytest.mark.parametrize(
    ("fields", "level"),
    [
        ({"confidence": MODERATE - 0.01}, "silent"),
        ({"confidence": MODERATE}, "digest"),
        ({"confidence": HIGH - 0.01}, "digest"),
        ({}, "issue"),
        ({"addition": ADDITION}, "draft"),
        ({"needs_person": "amend"}, "human"),
        ({"predates": True}, "silent"),
        ({"exception": "opt-in"}, "silent"),
        ({"doubted": True}, "silent"),
        ({"undated": True}, "digest"),
        ({"exception": "opt-in", "waived_by_change": "opt-in"}, "digest"),
    ],
)
def test_the_level_follows_the_evidence(fields, level):
    (placed,) = triage([finding(**fields)], ledger_state([]), AUTHORISED)
    assert (placed.level, placed.rung) == (level, level) and placed.id and placed.reason


@pytest.mark.parametrize(
    ("limit", "rung"),
    [
        ({"merged": False}, "digest"),
        ({"max_rung": "digest"}, "digest"),
        ({"max_rung": "issue"}, "issue"),
        ({"max_rung": "silent"}, "silent"),
        ({"open_draft": "another"}, "digest"),
    ],
)
def test_the_situation_lowers_the_rung_but_not_the_level(limit, rung):
    assert steps([finding(addition=ADDITION)], limits=AUTHORISED._replace(**limit)) == [("draft", rung)]


def test_a_security_weakness_goes_to_a_person():
    assert steps([finding(security=True)])[0][1] == "human"


@pytest.mark.parametrize(("raised", "issues"), [("2026-03-03T12:00:01Z", 2), ("2026-03-03T12:00:00Z", 3)])
def test_three_issues_in_seven_days(raised, issues):
    placed = steps([finding(name) for name in "abcd"], [event("issue", "z", "intervention", raised)])
    assert [rung for _, rung in placed].count("issue") == issues


@pytest.mark.parametrize(("rejected", "accepted", "level"), [(4, 0, "issue"), (5, 15, "digest"), (5, 16, "issue")])
def test_five_rejections_in_the_last_twenty_demote_a_detector(rejected, accepted, level):
    verbs = ["reject"] * rejected + ["accept"] * accepted
    events = [event(verb, f"n{n}", time=f"2026-03-01T00:{n:02}:00Z") for n, verb in enumerate(verbs)]
    assert steps([finding()], events)[0][0] == level


def test_the_latest_outcome_wins_in_any_order():
    events = [
        event(verb, time=f"2026-03-0{day}T00:00:00Z") for day, verb in enumerate(("reject", "waive", "reopen"), 1)
    ]
    for seed in range(6):
        random.Random(seed).shuffle(events)
        assert steps([finding()], events) == [("issue", "issue")]
    assert steps([finding()], [*events, event("reject")]) == [("silent", "silent")]


def test_a_waiver_follows_a_renamed_document():
    waiver = event("waive", path="old.md", work_keys=("old",))
    assert steps([finding()], [waiver]) == [("issue", "issue")]
    assert steps([finding()], [waiver], AUTHORISED._replace(exists=lambda path: False)) == [("silent", "silent")]


def test_fail_on():
    high, moderate, waived = (
        triage([finding(**fields)], ledger_state([]), RunLimits())[0]
        for fields in ({}, {"confidence": MODERATE}, {"waived_by_change": "edited"})
    )
    assert [fails(f, "issue") for f in (high, moderate, waived)] == [True, False, False]
    assert [fails(f, "digest") for f in (high, moderate, waived)] == [True, True, False]


@pytest.mark.parametrize(
    ("new", "same"),
    [
        (signature("add telemetri instal soon", "log"), True),
        (signature("add telemetri instal becaus support team ask often twice week"), True),
        (signature("log", "add telemetri instal"), False),
        (signature("upload crash report"), False),
        (signature("add telemetri instal", "log", against="never rewrit"), False),
    ],
)
def test_rewording_keeps_an_identity_and_an_opposite_stance_does_not(new, same):
    assert same_finding(new, signature("add telemetri instal", "log")) is same


def test_look_alikes_keep_their_ids_once_both_are_stored():
    names = ["add telemetri instal", "add telemetri instal soon"]
    findings = [finding(name) for name in names]
    stored = [event("", name, "proposal") for name in names]
    first, second = ([f.id for f in triage(findings, ledger_state(events), RunLimits())] for events in ([], stored))
    assert first == second and len(set(first)) == 2


def test_axes_match_by_their_words():
    assert same_axis("fail-open vs fail-closed (hooks)", "Fail closed or fail open")
    assert not same_axis("sync vs async", "push vs pull")


@pytest.mark.parametrize(
    ("items", "days", "name"), [(1, 99, "nascent"), (2, 99, "emerging"), (3, 13, "emerging"), (3, 14, "established")]
)
def test_classes(items, days, name):
    assert classify(items, days) == name
