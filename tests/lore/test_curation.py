import pytest

from interlore_ci.lore.curation.confidence import contradicting_pairs, promoted, scope, supported_level
from interlore_ci.lore.values import Citation
from tests.support.lore import (
    CACHE_NO,
    CACHE_YES,
    PLACES,
    ROUNDING,
    TODAY,
    WEAKNESS,
    curated,
    days_before,
    entry,
    lesson,
    pooling,
)

FIRST = (pooling("crawler"), "bolt", "2026-02-01")


@pytest.mark.parametrize(
    ("count", "level"),
    [
        (1, "ANECDOTE"),
        (2, "EMERGING"),
        (3, "PATTERN"),
        (5, "PATTERN"),
        (6, "ESTABLISHED"),
        (10, "ESTABLISHED"),
        (11, "FOUNDATIONAL"),
    ],
)
def test_levels(count, level):
    assert supported_level(count) == level


@pytest.mark.parametrize(("agents", "expected"), [(1, "AGENT"), (2, "CROSS"), (5, "CROSS"), (6, "ECOSYSTEM")])
def test_scope_follows_the_number_of_agents(agents, expected):
    (found,) = curated(*((pooling(place), place, TODAY) for place in PLACES[:agents])).catalogue.lessons
    assert found.scope == expected
    assert set(found.agents) <= set(found.consumers)


def test_meta_lessons_concern_the_whole_ecosystem():
    assert scope(lesson(domains=("META",))) == "ECOSYSTEM"


def test_a_new_lesson_quotes_its_entries():
    (found,) = curated((pooling("crawler") + pooling("mailer"), "bolt", "2026-02-20")).catalogue.lessons
    assert (found.id, found.title, found.level) == ("PERF-HEURISTIC-001", "Connection pooling", "EMERGING")
    assert (found.created, found.validated, found.stage, found.only_source) == (
        TODAY,
        "2026-02-20",
        "REGISTERED",
        "Bolt",
    )
    assert found.implication.startswith("Always reuse one pooled session")
    assert found.consumers == ("Bolt", "Beacon")


@pytest.mark.parametrize(
    ("text", "agent", "expected"),
    [
        (WEAKNESS, "scout", "SECURITY-ANTI-001"),
        (ROUNDING, "scout", "APP-HEURISTIC-001"),
        (ROUNDING, "palette", "UX-HEURISTIC-001"),
        (
            entry("Docker deploys", "The container image grew with each deploy.", "Prune it."),
            "palette",
            "INFRA-HEURISTIC-001",
        ),
        (
            entry("Flaky tests", "Retrying the mock did not work at all.", "Seed the fixture."),
            "scout",
            "TEST-FAILURE-001",
        ),
        (
            entry("Batching", "Batching saves trips at the cost of freshness.", "Batch reads."),
            "bolt",
            "PERF-TRADEOFF-001",
        ),
        (entry("Indexes", "The index reduced the query from 2 s to 9 ms.", "Add one."), "bolt", "PERF-SUCCESS-001"),
    ],
)
def test_domain_and_type(text, agent, expected):
    (found,) = curated((text, agent, TODAY)).catalogue.lessons
    assert found.id == expected
    assert bool(found.went_wrong) == (found.type in ("FAILURE", "ANTI"))


@pytest.mark.parametrize(
    ("agent", "day", "level"),
    [("bolt", "2026-02-01", "ANECDOTE"), ("bolt", "2026-02-02", "EMERGING"), ("gear", "2026-02-01", "EMERGING")],
)
def test_promotion_needs_another_agent_file_or_day(agent, day, level):
    result = curated(FIRST, (pooling("mailer"), agent, day), catalogue=curated(FIRST).catalogue)
    (found,) = result.catalogue.lessons
    assert (len(found.evidence), found.level) == (2, level)
    assert (found.stage, bool(result.held_back)) == (
        ("PROMOTED", False) if level == "EMERGING" else ("REINFORCED", True)
    )


@pytest.mark.parametrize(
    ("age", "contested", "level"), [(90, False, "PATTERN"), (91, False, "EMERGING"), (0, True, "EMERGING")]
)
def test_promotion_needs_recent_evidence_and_no_contradiction(age, contested, level):
    old = lesson(age=300, count=2, level="EMERGING")
    grown = old._replace(evidence=(*old.evidence, Citation("Gear", days_before(age), "Again")))
    assert promoted(grown, 2, contested, TODAY)[0].level == level


def test_a_contradiction_keeps_both_sides():
    catalogue = curated((CACHE_YES + CACHE_NO + ROUNDING, "bolt", TODAY)).catalogue
    assert [found.stage for found in catalogue.lessons] == ["CONTESTED", "CONTESTED", "CANDIDATE"]
    assert contradicting_pairs(catalogue) == [("PERF-ANTI-001", "PERF-HEURISTIC-001")]


@pytest.mark.parametrize("title", ["Rejected: Connection pooling", "Connection pooling (reverted)"])
def test_a_rejected_practice_contests_its_lesson_and_is_no_evidence_for_it(title):
    rejected = pooling("mailer").replace("Connection pooling in the mailer", title)
    catalogue = curated((pooling("crawler") + rejected, "bolt", TODAY)).catalogue
    assert [(len(found.evidence), found.stage) for found in catalogue.lessons] == [(1, "CONTESTED")] * 2


def test_an_entry_that_tells_of_a_setback_is_not_merged():
    failed = pooling("mailer").replace("handshake.", "handshake. The change was reverted.")
    catalogue = curated((pooling("crawler") + failed, "bolt", TODAY)).catalogue
    assert [(len(found.evidence), found.stage) for found in catalogue.lessons] == [(1, "CANDIDATE")] * 2


def test_a_reworded_heading_is_not_new_evidence():
    retitled = (FIRST[0].replace("Connection pooling", "Sockets"), "bolt", TODAY)
    result = curated(retitled, catalogue=curated(FIRST).catalogue)
    assert (result.registered, result.reinforced) == ((), ())


def test_a_lesson_is_still_recognised_after_its_journal_is_gone():
    result = curated((pooling("mailer"), "gear", TODAY), catalogue=curated(FIRST).catalogue)
    (found,) = result.catalogue.lessons
    assert (found.scope, found.level, found.validated) == ("CROSS", "EMERGING", TODAY)
    assert {"Gear", "Sigil", "Darwin"} <= set(found.consumers)


def test_evidence_is_not_cut_at_a_full_stop_inside_code():
    first = "The loader lacked `retry: { on: ... }` for mirrors."
    (only,) = curated((entry("Mirrors", f"{first} It gave up.", "Retry twice."), "bolt", TODAY)).catalogue.lessons
    assert only.evidence[0].text == f"Mirrors — {first}"


def test_what_went_wrong_is_the_sentence_that_names_the_harm():
    harm = "On a large album that blocks the window."
    text = entry("Avoid decoding previews eagerly", f"Each preview is decoded whole. {harm}", "Decode on demand.")
    (only,) = curated((text, "bolt", TODAY)).catalogue.lessons
    assert only.went_wrong == harm
