import pytest

from interlore_ci.lore.curation.audit import DELIVERY, audit, propagation_lag, query_event, stale_retrieval
from interlore_ci.lore.curation.freshness import (
    aged,
    archive_proposals,
    health,
    score,
    under_since,
)
from interlore_ci.lore.settings import DEFAULT_MULTIPLIERS
from interlore_ci.lore.values import Catalogue, Citation
from interlore_ci.model.finding import Event
from tests.support.lore import TODAY, days_before, lesson


def today(*args, **fields):
    return aged(lesson(*args, **fields), DEFAULT_MULTIPLIERS, TODAY)


@pytest.mark.parametrize(
    ("fields", "last_days"),
    [
        ({}, (29, 90, 180)),
        ({"domains": ("DESIGN",)}, (44, 135, 270)),
        ({"tags": ("tooling",)}, (14, 45, 90)),
        ({"domains": ("DESIGN",), "tags": ("market",)}, (14, 45, 90)),
        ({"domains": ("DESIGN", "PERF")}, (29, 90, 180)),
        ({"domains": ("SECURITY", "DESIGN")}, (44, 135, 270)),
    ],
)
def test_the_last_day_of_each_state_and_the_next(fields, last_days):
    states = [today(age + extra, **fields).freshness for age in last_days for extra in (0, 1)]
    assert states == ["FRESH", "CURRENT", "CURRENT", "AGING", "AGING", "STALE"]


def test_security_alone_stops_at_aging():
    states = [today(age, domains=("SECURITY",)).freshness for age in (90, 91, 181, 2000)]
    assert states == ["CURRENT", "AGING", "AGING", "AGING"]


def test_age_runs_from_the_later_of_evidence_and_validation():
    assert today(400, validated=days_before(29)).freshness == "FRESH"
    assert today(29, validated=days_before(400)).freshness == "FRESH"


@pytest.mark.parametrize(
    ("domains", "probe", "window"),
    [(("APP",), 135, 180), (("DESIGN",), 203, 270), (("SECURITY",), 90, None), (("SECURITY", "DESIGN"), 90, 270)],
)
def test_revalidation_is_due_on_its_day_and_not_before(domains, probe, window):
    due = [bool(audit(Catalogue((today(age, domains=domains),)), [], [], TODAY).due) for age in (probe - 1, probe)]
    assert due == [False, True]
    assert today(domains=domains).validity_days == window


def test_the_score_is_the_mean_weight():
    assert audit(Catalogue(), [], [], TODAY)[3:5] == (None, "empty")
    assert score([today(age) for age in (0, 30, 91, 181)]) == 57.5
    assert health(score([today(30)])) == "warning"


@pytest.mark.parametrize(("value", "band"), [(85, "healthy"), (84.99, "warning"), (70, "warning"), (69.99, "degraded")])
def test_health(value, band):
    assert health(value) == band


@pytest.mark.parametrize(
    ("age", "fields", "proposed"),
    [
        (181, {}, True),
        (180, {}, False),
        (181, {"count": 2}, False),
        (181, {"count": 10}, True),
        (181, {"count": 11}, False),
        (181, {"type": "SUCCESS"}, True),
        (181, {"type": "TRADEOFF"}, True),
        (999, {"type": "FAILURE"}, False),
        (999, {"type": "ANTI"}, False),
        (999, {"domains": ("PERF", "SECURITY")}, False),
    ],
)
def test_which_lessons_are_proposed_for_the_archive(age, fields, proposed):
    assert bool(archive_proposals([today(age, **fields)])) == proposed


@pytest.mark.parametrize(
    ("fields", "listed"), [({"count": 2}, False), ({}, True), ({"count": 1, "type": "ANTI"}, True)]
)
def test_knowledge_that_matters_and_has_one_source(fields, listed):
    assert bool(audit(Catalogue((today(**fields),)), [], [], TODAY).single_source) == listed


def test_a_lesson_whose_sources_are_gone_is_orphaned():
    found = today(consumers=("Bolt",))._replace(evidence=(Citation("Bolt", TODAY, "Seen", "a.md", "0" * 8),))
    assert audit(Catalogue((found,)), ["a.md"], [], TODAY).orphaned == {}
    assert audit(Catalogue((found,)), [], [], TODAY).orphaned == {found.id: "its sources are gone"}


@pytest.mark.parametrize(("outdated", "alert"), [(15, False), (16, True)])
def test_stale_retrieval_alerts_over_15_per_cent(outdated, alert):
    events = [query_event(TODAY, str(n), [today(91 if n < outdated else 90)]) for n in range(100)]
    assert stale_retrieval(events) == (outdated, 100, alert)


@pytest.mark.parametrize(("sent", "alert"), [("2026-03-02T00:00:00Z", False), ("2026-03-02T00:00:01Z", True)])
def test_lag_alerts_over_24_hours(sent, alert):
    assert propagation_lag([Event(DELIVERY, sent, reason="2026-03-01T00:00:00Z")]).alert == alert


def test_without_records_nothing_is_measured():
    assert stale_retrieval([]) == propagation_lag([Event(DELIVERY, TODAY, reason="soonZ")]) == (None, 0, False)


def test_an_episode_under_a_threshold_keeps_its_first_day():
    catalogue = Catalogue((lesson(100),))
    assert {under_since(catalogue, 85, {}, days_before(ago)) for ago in (0, 20, 70)} == {days_before(70)}
    assert under_since(catalogue, 70, {}, TODAY) == days_before(9)
