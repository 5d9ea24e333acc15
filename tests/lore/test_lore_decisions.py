import pytest

from tests.support.lore import (
    CACHE_NO,
    CACHE_YES,
    CATALOG,
    PLACES,
    POSTMORTEM,
    ROUNDING,
    catalogued,
    interlore,
    lore,
    lore_json,
    pooling,
)

POOLING = {".jules/bolt.md": "".join(map(pooling, PLACES[:3]))}
ID, YES, NO = "PERF-HEURISTIC-001", "PERF-HEURISTIC-001", "PERF-ANTI-001"
LATE = "2026-08-29"  # day 181


def state(repo, lesson_id=ID, day=LATE):
    return next(each for each in lore_json(repo, "extract", day=day)["patterns"] if each["id"] == lesson_id)


def test_decay_proposes_and_changes_nothing(repo):
    text = catalogued(repo, POOLING | {".agents/builder.md": ROUNDING})
    assert lore_json(repo, "decay", day="2026-08-28")["archive_proposals"] == []
    report = lore_json(repo, "decay", day=LATE)
    assert (report["score"], report["health"], report["archive_proposals"]) == (0, "degraded", [ID])
    assert "under 3" in report["archive_exemptions"]["APP-HEURISTIC-001"]
    shown = lore(repo, "decay", day=LATE).stdout
    assert f"interlore lore archive {ID}" in shown
    assert shown.count("not measured") == 2
    assert repo.read(CATALOG) == text


def test_evidence_that_is_not_filed_yet_keeps_a_lesson_fresh(repo):
    catalogued(repo, POOLING)
    repo.commit({".jules/gear.md": pooling("gateway")}, day="2026-08-20")
    assert lore_json(repo, "decay", day=LATE)["score"] == 100


@pytest.mark.parametrize("command", [("decay",), ("propagate",), ("archive", ID)])
def test_without_a_catalogue_the_hint_is_to_curate(repo, command):
    assert "interlore lore curate" in lore(repo, *command, code=2).stderr


def test_revalidation_without_evidence_holds_at_aging_and_with_evidence_is_fresh(repo):
    catalogued(repo, POOLING)
    lore(repo, "revalidate", ID.lower(), day=LATE)
    states = [state(repo, day=day)["freshness"] for day in (LATE, "2027-02-25", "2027-02-26")]
    assert states == ["AGING", "AGING", "STALE"]
    for _ in range(2):
        lore(repo, "revalidate", ID, "--evidence", "Seen in the new exporter.", day=LATE)
    found = state(repo)
    assert (found["freshness"], found["instances"], found["scope"]) == ("FRESH", 4, "AGENT")


def test_unsure_waits_for_a_person_and_irrelevant_archives(repo):
    catalogued(repo, POOLING)
    lore(repo, "revalidate", ID, "--unsure", "Does the new client pool?")
    assert "Does the new client pool?" in lore(repo, "decay").stdout
    lore(repo, "revalidate", ID, "--irrelevant", "It does.")
    assert state(repo)["archived"]["reason"] == "It does."


def test_archive_keeps_the_entry_and_restore_restarts_at_emerging(repo):
    catalogued(repo, POOLING | {".agents/builder.md": ROUNDING})
    lore(repo, "archive", ID, "--reason", "No more HTTP.", "--superseded-by", "APP-HEURISTIC-001", day=LATE)
    active, archive = repo.read(CATALOG).split("## Archive\n")
    assert archive.startswith(
        f"\n### {ID}: Connection pooling (Archived: {LATE})\n\n- **Reason:** No more HTTP.\n"
        "- **Original confidence:** PATTERN\n- **Last evidence:** 2026-03-01\n- **Superseded by:** APP-HEURISTIC-001\n"
    )
    assert "Total patterns: 1" in active
    assert f"→generalizes→ {ID}" in active
    assert not lore_json(repo, day=LATE)["changed"]
    assert "restore" in lore(repo, "archive", ID, code=2).stderr
    lore(repo, "restore", ID, day=LATE)
    assert repo.read(CATALOG).endswith("## Archive\n")
    assert not lore_json(repo, day=LATE)["changed"]
    assert (state(repo)["confidence"], state(repo)["instances"]) == ("EMERGING", 3)


def test_new_evidence_for_an_archived_lesson_is_reported_and_makes_no_second_lesson(repo):
    catalogued(repo, POOLING)
    lore(repo, "archive", ID)
    repo.write({".jules/gear.md": pooling("gateway")})
    assert "restore" in lore(repo).stdout
    assert [(each["instances"], bool(each["archived"])) for each in lore_json(repo)["patterns"]] == [(4, True)]


def test_a_triple_is_invalidated_and_never_overwritten(repo):
    catalogued(repo, {"postmortems/checkout.md": POSTMORTEM})
    lore(repo, "archive", "INFRA-FAILURE-001", day="2026-04-01")
    lore(repo, "restore", "INFRA-FAILURE-001", day="2026-05-01")
    assert state(repo, "INFRA-FAILURE-001")["evidence"][0]["incident"]["validity"] == [
        {"t_valid": "2026-01-12", "t_invalid": "2026-04-01"},
        {"t_valid": "2026-05-01", "t_invalid": None},
    ]


@pytest.mark.parametrize(
    ("answer", "stages", "kept"),
    [
        (("--both",), ("RESOLVED", "RESOLVED"), "Both stand. Decided."),
        (("--keep", NO), ("SUPERSEDED", "RESOLVED"), f"**Superseded by:** {NO}"),
        (("--when", "public", "private"), ("SPLIT", "SPLIT"), "**When private:** Never cache avatar thumbnails"),
    ],
)
def test_a_persons_answer_resolves_a_contradiction_for_good(repo, answer, stages, kept):
    assert f"→contradicts→ {NO}" in catalogued(repo, {".jules/bolt.md": CACHE_YES + CACHE_NO})
    lore(repo, "resolve", YES, NO, *answer, "--reason", "Decided.")
    report = lore_json(repo)
    assert (report["changed"], report["contradictions"]) == (False, [])
    assert tuple(state(repo, name, "2026-03-01")["lifecycle"] for name in (YES, NO)) == stages
    assert kept in repo.read(CATALOG)
    assert "Related" not in repo.read(CATALOG)


def test_evidence_from_while_it_was_contested_counts_once_it_is_resolved(repo):
    catalogued(repo, {".jules/bolt.md": CACHE_YES + CACHE_NO})
    repo.write({".jules/gear.md": CACHE_YES.replace("profile", "team")})
    assert lore_json(repo)["not_promoted"] == {YES: "a contradiction is open"}
    lore(repo, "resolve", YES, NO, "--keep", YES, "--reason", "We purge on upload.")
    assert state(repo)["confidence"] == "EMERGING"


def test_wrong_ids_and_a_dry_run_change_nothing(repo):
    text = catalogued(repo, POOLING | {".agents/builder.md": ROUNDING})
    assert f"did you mean {ID}" in lore(repo, "archive", "PERF-HEURISTIC-01", code=2).stderr
    assert "not archived" in lore(repo, "restore", ID, code=2).stderr
    assert (
        "no contradiction" in lore(repo, "resolve", ID, "APP-HEURISTIC-001", "--both", "--reason", "x", code=2).stderr
    )
    assert "+- **Reason:**" in lore(repo, "archive", ID, "--dry-run").stdout
    assert repo.read(CATALOG) == text


def test_a_conditional_lesson_is_not_contested_by_either_of_its_cases(repo):
    catalogued(repo, {".jules/bolt.md": CACHE_YES + CACHE_NO})
    lore(repo, "resolve", YES, NO, "--when", "public", "private", "--reason", "Who may see it.")
    repo.commit(day="2026-03-01")
    repo.write({".jules/tuner.md": CACHE_NO.replace("a member", "an editor")})
    repo.git("add", "-A")
    assert "contradicts" not in interlore(repo, "check").stdout
    report = lore_json(repo)
    assert (report["registered"], report["reinforced"], report["contradictions"]) == ([], [YES], [])
