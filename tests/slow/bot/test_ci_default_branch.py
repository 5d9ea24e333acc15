from datetime import UTC, datetime, timedelta

import pytest

from interlore_ci.bot import default_branch
from interlore_ci.engine.session import Session
from tests.support.fake_github_project import DRIFT, FIXED, HABITS, PHILOSOPHY, PLAN, drifting, plan


@pytest.fixture
def raised(adopted):
    """The issue for a merged drift."""
    adopted.push(DRIFT)
    adopted.nightly()
    (issue,) = adopted.issues()
    return issue


def test_the_first_run_records_a_baseline_and_opens_only_the_digest(project):
    project.push(drifting(*HABITS))
    assert project.nightly("draft").rungs == ["digest"] * 7
    assert (len(project.digests()), project.issues()) == (1, [])
    assert sum(event["kind"] == "baseline" for event in project.ledger()) == 1 + 7

    before = project.origin.git("rev-parse", "refs/notes/interlore")
    project.push({"main.c": "int main;\n"})
    assert project.nightly("draft").writes == []
    assert project.origin.git("rev-parse", "refs/notes/interlore") == before


def test_three_issues_a_week(adopted, monkeypatch):
    adopted.push(drifting("kernel", "billing", "fonts", "logs"))
    assert adopted.nightly().rungs == ["digest", "issue", "issue", "issue"]
    (digest,) = adopted.digests()
    assert "#1, #2, #3" in digest["body"]
    assert adopted.nightly().writes == []

    next_week = (datetime.now(UTC) + timedelta(days=8)).strftime("%Y-%m-%dT%H:%M:%SZ")
    monkeypatch.setattr(Session, "now", staticmethod(lambda: next_week))
    adopted.nightly()
    assert (len(adopted.issues()), digest["state"]) == (4, "closed")


def test_without_authority_there_is_only_the_digest_which_closes_and_reopens(adopted):
    adopted.push(DRIFT)
    adopted.job("workflow_dispatch", {})
    (digest,) = adopted.digests()
    assert not adopted.issues()
    assert "Principles without a rule" in digest["body"]

    adopted.push(FIXED)
    adopted.nightly("digest")
    assert (digest["state"], adopted.outcomes()) == ("closed", [("accept", "correction")])

    adopted.push(drifting("billing"))
    adopted.nightly("digest")
    assert (adopted.digests(), digest["state"]) == ([digest], "open")


@pytest.mark.parametrize("by", ["maintainer", "github-actions[bot]"])
def test_closing_the_digest_dismisses_what_it_held_and_news_brings_it_back(project, github, by):
    project.push(DRIFT)
    project.nightly()
    github.close(1, "not_planned", by)
    project.nightly("digest")
    assert [digest["state"] for digest in project.digests()] == ["closed"]
    project.push(drifting("videos"))
    project.nightly("digest")
    (digest,) = project.digests()
    text = digest["body"].partition("-->")[2]
    assert digest["state"] == "open" and text.index("videos") < text.index("kernel")
    assert project.nightly("digest").writes == [] and project.outcomes() == []


def test_a_stale_rule_is_worth_a_digest(project):
    rule = "{path: PHILOSOPHY.md, quotes: [We keep all data in one region.], triggers: [[[second region]]]}"
    project.push({".interlore/rules.yaml": f"version: 1\nrules: [{rule}]\n"})
    project.nightly()
    assert "Stale rules: 1" in project.digests()[0]["body"]


def test_another_branch_posts_and_records_nothing(project):
    commit, payload = project.push(DRIFT, "topic"), {"repository": {"default_branch": "main"}}
    done = project.job("push", payload, "--max-rung", "draft", commit=commit, GITHUB_REF="refs/heads/topic")
    assert (done.rungs, done.calls, project.ledger()) == (["digest"], [], [])


def test_a_dry_run_prints_the_plan(adopted):
    before = adopted.ledger()
    adopted.push(DRIFT)
    done = adopted.nightly("issue", "--dry-run")
    assert [step for step in done.json["steps"] if "open" in step] == [f"Would open an issue for {done.shown[0]['id']}"]
    assert (done.writes, adopted.ledger()) == ([], before)
    assert done.checkout.git("for-each-ref", "refs/notes/interlore") == ""


def test_an_issue_gains_evidence(adopted, raised):
    adopted.push({"docs/prds/faster-start.md": DRIFT[PLAN]})
    assert adopted.nightly().writes == [f"PATCH /repos/o/r/issues/{raised['number']}"]
    assert "docs/prds/faster-start.md" in raised["body"]
    assert PLAN in raised["body"]


def test_a_correction_closes_the_issue_and_a_relapse_reopens_it(adopted, raised):
    adopted.push(FIXED)
    adopted.nightly()
    assert (raised["state"], raised["state_reason"]) == ("closed", "completed")
    assert adopted.nightly().writes == []
    assert adopted.outcomes() == [("accept", "correction")]

    adopted.push(DRIFT)
    adopted.nightly()
    assert (adopted.issues(), raised["state"]) == ([raised], "open")
    assert "Closed by interlore" not in raised["body"]


def test_our_own_closing_is_no_outcome_under_a_personal_token(project, github):
    github.login = "owner"
    for files in ({}, DRIFT, FIXED, DRIFT):
        project.push(files)
        project.nightly()
    assert ([issue["state"] for issue in project.issues()], project.outcomes()) == (
        ["open"],
        [("accept", "correction")],
    )


@pytest.mark.parametrize("cause", ["same text", "unreadable", "incomplete"])
def test_an_issue_stays_open_unless_its_text_changed_and_the_run_was_complete(
    adopted, raised, alter_findings, monkeypatch, cause
):
    if cause == "same text":
        alter_findings(lambda finding: None)
        adopted.push({PLAN: DRIFT[PLAN].replace("Some background.", "Other words,\non two lines.")})
    elif cause == "unreadable":
        adopted.push({PLAN: b"\x00\x01\x02\x00\xff\x00\x00\x00" * 50})
    else:
        real = default_branch.survey
        monkeypatch.setattr(default_branch, "survey", lambda *args: real(*args)._replace(complete=False))
        adopted.push(FIXED)
    assert adopted.nightly().shown == []
    assert (raised["state"], adopted.outcomes()) == ("open", [])


def test_repeating_an_old_run_closes_nothing(adopted, raised):
    assert adopted.nightly(commit=adopted.origin.git("rev-parse", "main^")).writes == []


@pytest.mark.parametrize(
    ("reason", "verb"), [("completed", "accept"), ("not_planned", "reject"), ("duplicate", "waive")]
)
def test_a_closed_issue_never_comes_back_until_it_is_reopened(adopted, raised, github, reason, verb):
    github.close(raised["number"], reason)
    done = adopted.nightly()
    assert (done.shown, done.writes, adopted.outcomes()) == ([], [], [(verb, "issue/1")])

    github.reopen(raised["number"])
    assert adopted.nightly().rungs == ["issue"]
    assert (raised["state"], adopted.outcomes()[-1]) == ("open", ("reopen", "issue/1"))


@pytest.mark.parametrize("closer", ["triager", "stale[bot]"])
def test_a_closing_without_write_permission_is_no_outcome_but_is_respected(adopted, raised, github, closer):
    github.close(raised["number"], "not_planned", by=closer)
    assert adopted.nightly().rungs == ["digest"]
    assert (adopted.issues(), raised["state"], adopted.outcomes()) == ([raised], "closed", [])


def test_an_issue_that_lost_its_marker_is_not_raised_again(adopted, raised):
    raised["body"] = "Rewritten by a maintainer."
    assert (adopted.nightly().rungs, adopted.issues()) == (["digest"], [])


def test_five_rejections_drop_a_detector_to_digest(project, github):
    project.push({".interlore/config.yaml": "issues_per_week: 9\n"})
    project.nightly()
    project.push(drifting(*list(HABITS)[:5]))
    project.nightly()
    for issue in project.issues():
        github.close(issue["number"], "not_planned")
    project.push(drifting("logs"))
    assert project.nightly().rungs == ["digest"]
    assert "5 of its last 20 outcomes were rejections" in project.digests()[0]["body"]


def test_three_work_items_against_one_principle_need_a_person(adopted):
    endings = {"ports": "in Rust", "scheduler": "around actors", "drivers": "as microservices"}
    adopted.push({f"docs/plans/{name}.md": plan(f"We will rewrite the kernel {how}.") for name, how in endings.items()})
    assert adopted.nightly("draft").rungs == ["human"]
    assert "Needs a decision: enforce the principle, or amend it" in adopted.digests()[0]["body"]
    assert not adopted.issues()


def test_an_exception_in_the_config_closes_the_issue(adopted, raised):
    adopted.push({".interlore/config.yaml": "exceptions: [{paths: [docs/plans], reason: agreed}]\n"})
    adopted.nightly()
    assert (raised["state_reason"], adopted.outcomes()) == ("not_planned", [])


def test_a_restored_index_parses_only_what_changed_and_agrees_with_a_laptop(project, tmp_path):
    cache = ("--cache-dir", str(tmp_path / "cache"))
    project.push(drifting("billing", "fonts") | {"PHILOSOPHY.md": PHILOSOPHY + "- Never sort names by byte.\n"})
    assert project.nightly("digest", *cache).json["parsed"] == 3
    project.push(DRIFT)
    done = project.nightly("digest", *cache)
    assert done.json["parsed"] == 1

    def essence(findings):
        return [[finding[name] for name in ("id", "path", "line", "level", "confidence")] for finding in findings]

    assert essence(project.laptop.json("scan", "--dry-run")["findings"]) == essence(done.json["findings"])
    assert len(done.shown) == 3
