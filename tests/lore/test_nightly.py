import pytest

from interlore_ci.engine.session import Session
from interlore_ci.ladder.ledger import append_events
from interlore_ci.ladder.local import events_of
from interlore_ci.ladder.state import ledger_state
from interlore_ci.ladder.triage import RunLimits, triage
from interlore_ci.lore.nightly import catalogue_findings
from interlore_ci.model.finding import Event
from interlore_ci.repo.snapshot import Snapshot
from tests.support.lore import (
    CACHE_NO,
    CACHE_YES,
    CATALOG,
    PLACES,
    ROUNDING,
    TIMEZONES,
    TODAY,
    WEAKNESS,
    catalogued,
    lore,
    lore_json,
    pooling,
)

POOLING = {".jules/bolt.md": "".join(map(pooling, PLACES[:3]))}


@pytest.fixture
def night(repo, monkeypatch):
    def run(day=TODAY, root=repo.root):
        now = f"{day}T23:00:00Z"
        monkeypatch.setattr(Session, "now", staticmethod(lambda: now))
        with Session.open(str(root)) as workspace:
            snapshot = Snapshot(workspace, workspace.work_tree)
            findings = triage(
                catalogue_findings(snapshot), ledger_state(events_of(snapshot)), RunLimits("draft", True, now)
            )
            run.warnings = workspace.warnings
        return {finding.candidate.detector.removeprefix("lore-"): finding for finding in findings}

    return run


def test_nothing_without_a_catalogue_or_while_it_is_current(repo, night):
    repo.commit(POOLING, day=TODAY)
    assert night() == {}
    catalogued(repo, {})
    assert night() == {}


def test_an_empty_file_asks_for_a_first_draft(repo, night):
    repo.commit(POOLING | {CATALOG: ""}, day=TODAY)
    assert "Connection pooling" in night()["catalogue"].candidate.addition.text


def test_additions_are_one_draft_that_stays_the_same_until_it_is_merged(repo, night):
    catalogued(repo, POOLING)
    repo.commit({".agents/builder.md": ROUNDING}, day="2026-03-02")
    first = night("2026-03-02")["catalogue"]
    assert (first.rung, first.candidate.addition.path, first.candidate.addition.section) == ("draft", CATALOG, None)
    assert night("2026-03-05")["catalogue"] == first
    repo.commit({".agents/scout.md": TIMEZONES}, day="2026-03-06")
    grown = night("2026-03-06")["catalogue"]
    assert grown.id == first.id
    repo.commit({CATALOG: grown.candidate.addition.text}, day="2026-03-06")
    assert night("2026-03-07") == {}
    assert not lore_json(repo, day="2026-03-07")["changed"]
    repo.commit({".agents/gear.md": CACHE_YES}, day="2026-03-08")
    assert night("2026-03-08")["catalogue"].id != first.id


def test_a_closed_draft_returns_only_with_later_evidence(repo, night):
    catalogued(repo, POOLING)
    repo.commit({".agents/builder.md": ROUNDING}, day=TODAY)
    draft = night()["catalogue"]
    with Session.open(str(repo.root)) as workspace:
        append_events(
            workspace.git, [Event("outcome", "2026-03-02T09:00:00Z", draft.id, "reject", draft.candidate.signature)]
        )
    assert night("2026-03-03")["catalogue"].rung == "silent"
    repo.commit({".agents/scout.md": TIMEZONES}, day="2026-03-04")
    assert night("2026-03-04")["catalogue"].rung == "draft"


def test_a_security_lesson_goes_to_a_person_and_into_no_draft(repo, night):
    catalogued(repo, POOLING)
    repo.commit({".agents/builder.md": WEAKNESS + ROUNDING}, day=TODAY)
    findings = night()
    assert (findings["security"].rung, findings["security"].candidate.security) == ("human", True)
    assert "Rounding money" in findings["catalogue"].candidate.addition.text
    assert not any(word in repr(findings).lower() for word in ("quokka", "zip", "archive member"))
    repo.commit({CATALOG: findings["catalogue"].candidate.addition.text}, day=TODAY)
    assert night() == {"security": findings["security"]}


def test_each_crossing_of_a_threshold_is_one_finding(repo, night):
    catalogued(repo, POOLING)
    assert night("2026-03-30") == {}
    warning, same, degraded = (night(day)["freshness"] for day in ("2026-03-31", "2026-05-30", "2026-05-31"))
    assert (warning.rung, warning.id) == ("issue", same.id)
    assert warning.id != degraded.id == night("2026-08-01")["freshness"].id
    repo.commit({".jules/gear.md": pooling("gateway")}, day="2026-08-02")
    assert "freshness" not in night("2026-08-02")
    assert night("2026-09-01")["freshness"].id not in (warning.id, degraded.id)


def test_archiving_needs_a_person_and_a_shallow_clone_proposes_none(repo, night, tmp_path):
    catalogued(repo, POOLING)
    assert "archive" not in night("2026-08-28")
    proposal = night("2026-08-29")["archive"]
    assert (proposal.rung, proposal.candidate.addition) == ("human", None)
    assert night("2026-08-29", repo.clone(tmp_path / "shallow", "--depth=1").root) == {}


def test_contradictions_doubts_and_security_reviews_need_a_person(repo, night):
    catalogued(repo, {".jules/bolt.md": CACHE_YES + CACHE_NO + WEAKNESS})
    assert night()["contradiction"].rung == "human"
    assert "revalidation" not in night("2026-05-29")
    assert night("2026-05-30")["revalidation"].candidate.security
    lore(repo, "revalidate", "PERF-ANTI-001", "--unsure", "Is the disk still used?")
    assert "Is the disk still used?" in night()["revalidation"].reason


def test_a_damaged_catalogue_is_a_warning(repo, night):
    repo.commit(POOLING | {CATALOG: "Notes\n"})
    assert night() == {}
    assert [(notice.path, notice.message[:7]) for notice in night.warnings] == [(CATALOG, "line 1:")]
