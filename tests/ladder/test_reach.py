"""An answer covers the decision and the work item that it was given for, and no other."""

import random

import pytest

from interlore_ci.ladder.index import build_index, state_for
from interlore_ci.ladder.state import ledger_state
from interlore_ci.ladder.triage import RunLimits, triage
from tests.ladder.test_triage import event, finding
from tests.support.texts import PHILOSOPHY, TELEMETRY, plan

PLAN = "docs/plans/measure.md"
HARNESS = "We will add telemetry to the internal test harness."
WIDER = [
    "We will add telemetry to the app and the internal test harness.",
    "We will add telemetry to the internal test harness, and to the app.",
    "We will add telemetry to the internal test harness as well as the mobile client.",
    "We will add telemetry to the internal test harness, including customer builds.",
    "We will add telemetry to the internal test harness, the app, the website.",
    "We will add telemetry to the test harness.",
    "We will add telemetry to the public test harness.",
]
REWORDED = [
    "We have decided to add telemetry to the internal test harness.",
    "We will add telemetry to the internal test harness soon, because runs are slow and flaky.",
    "We will add telemetry to our internal harness for tests.",
]


@pytest.mark.parametrize("verb", ["waive", "reject"])
def test_an_answer_covers_a_rewording_and_no_wider_decision(repo, verb):
    repo.commit({"PHILOSOPHY.md": PHILOSOPHY, PLAN: plan(HARNESS)})
    answered = repo.json(verb, f"{PLAN}:5")["finding"]
    for decision in (*REWORDED, *WIDER):
        repo.write({PLAN: plan(decision)})
        (found,) = repo.json("check", PLAN)["findings"]
        assert (found["rung"] == "silent") == (found["id"] == answered) == (decision in REWORDED), decision
    repo.run(verb, f"{PLAN}:5")
    for decision in (WIDER[-1], HARNESS):
        repo.write({PLAN: plan(decision)})
        assert repo.shown("check", PLAN) == []


@pytest.mark.parametrize("more", [". Add it to the app too.", "; the app gets it as well."])
def test_a_sentence_that_adds_to_the_decision_needs_its_own_answer(repo, more):
    repo.commit({"PHILOSOPHY.md": PHILOSOPHY, PLAN: plan(HARNESS)})
    repo.run("waive", f"{PLAN}:5")
    repo.write({PLAN: plan(f"{HARNESS} Runs are too slow.")})
    assert repo.shown("check", PLAN) == []
    repo.write({PLAN: plan(HARNESS.removesuffix(".") + more)})
    assert len(repo.shown("check", PLAN)) == 1
    repo.run("waive", f"{PLAN}:5")
    assert repo.shown("check", PLAN) == []


def test_an_answer_outlasts_the_reason_for_the_decision(repo):
    repo.commit({"PHILOSOPHY.md": PHILOSOPHY, PLAN: plan(REWORDED[1].replace(" soon", ""))})
    repo.run("waive", f"{PLAN}:5")
    repo.write({PLAN: plan(HARNESS)})
    assert repo.shown("check", PLAN) == []


LAYOUTS = [
    "docs/{stage}/{feature}/{name}.md",
    "docs/{stage}/{feature}/2026-02-01-{name}.md",
    "docs/{stage}/{feature}-{name}.md",
    "packages/{feature}/docs/{stage}/{name}.md",
]
TICKETS = ["", "PROJ-XXX", "ABC-000", "#0", "TBD-1", "ticket-id", "not-assigned", "{feature}-7", "JIRA-NNNN"]


@pytest.mark.parametrize("seed", range(12))
def test_a_waiver_never_covers_an_unrelated_work_item(repo, seed):
    chance = random.Random(seed)
    layout, ticket = LAYOUTS[seed % len(LAYOUTS)], TICKETS[seed % len(TICKETS)]
    name = chance.choice(["overview", "phase-1", "design", "rollout", "summary", "README"])
    features = chance.sample(["search", "billing", "export", "login", "avatars"], 2)
    files = {}
    for feature in features:
        text = f"# Work\n\nTicket: {ticket.format(feature=feature)}\n\n**Decision:** {TELEMETRY}\n"
        for stage in ("plans", "prds"):
            files[layout.format(stage=stage, feature=feature, name=name)] = text
    waived, _, *unrelated = files
    repo.commit({"PHILOSOPHY.md": PHILOSOPHY})
    repo.stage(files)
    repo.run("waive", f"{waived}:5")
    assert sorted(found["path"] for found in repo.shown()) == sorted(unrelated)
    repo.commit(day="2026-03-01")
    assert sorted(found["path"] for found in repo.shown("scan") if found["type"] == "drift") == sorted(unrelated)


def test_the_index_gives_what_the_whole_ledger_does_from_a_few_of_its_events():
    chance = random.Random(1)
    words = [f"word{number}" for number in range(300)]
    names = [" ".join(chance.sample(words, 3)) for _ in range(300)] + ["telemetri"]
    events = [event(chance.choice(["reject", "waive", "accept", "reopen"]), name) for name in names * 2]
    index, whole = build_index(events), ledger_state(events)
    for name in [*names[-20:], *(f"{name} soon" for name in names[-20:]), "unheard"]:
        candidate = finding(name)
        part = state_for(index.__getitem__, [candidate.signature])
        assert triage([candidate], part, RunLimits()) == triage([candidate], whole, RunLimits())
        assert len(part.known) < 30
