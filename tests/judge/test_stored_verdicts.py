"""Verdicts outlast the run that paid for them, and keep their ids."""

import json
import threading

import pytest

from interlore_ci.engine import judging
from tests.support.judge import completion, verdict
from tests.support.texts import PHILOSOPHY, POSTGRES, TELEMETRY, plan

PLAN = "specs/007-launch/plan.md"
TASKS = "specs/007-launch/tasks.md"
SUBTLE = "All work is held for one grand launch."
AGAIN = "Nothing ships before the autumn fair."
SMALL = verdict("one grand launch", "Keep every release small")
FAIR = verdict("before the autumn fair", "Keep every release small")
BOTH = completion({"verdicts": SMALL["verdicts"] + FAIR["verdicts"]})
NOTHING = completion({"verdicts": []})


@pytest.fixture
def judged(project, judge):
    project.stage({PLAN: plan(SUBTLE)})
    judge.replies = [completion(SMALL)]
    (project.finding,) = project.shown(**judge.env)
    return project


def ids(findings):
    return [finding["id"] for finding in findings]


def test_every_command_shows_them_with_no_judge_and_no_index(judged):
    for index in judged.root.glob(".git/interlore/index-*"):
        index.unlink()
    expected = [judged.finding["id"]]
    assert ids(judged.shown("check", "--hook")) == ids(judged.shown("check", PLAN)) == expected
    assert judged.json("explain", f"{PLAN}:5")["finding"]["id"] in expected
    judged.commit({f"docs/plans/{name}.md": plan() for name in "ab"})
    assert ids(judged.shown("scan", "--dry-run")) == expected
    assert judged.shown("scan", "--dry-run", "--no-judge") == []


def test_a_renamed_document_keeps_its_finding(judged):
    judged.git("mv", "specs/007-launch", "specs/008-fair")
    assert ids(judged.shown()) == [judged.finding["id"]]


@pytest.mark.parametrize(
    "edit", [{PLAN: plan("Work ships weekly.")}, {"PHILOSOPHY.md": PHILOSOPHY.replace("small.", "small, or late.")}]
)
def test_a_verdict_ends_with_either_of_its_passages(judged, edit):
    judged.commit(edit)
    assert judged.shown("check", PLAN) == []


def test_a_change_that_removes_the_rule_is_seen(judged):
    judged.stage({"PHILOSOPHY.md": PHILOSOPHY.replace("- Keep every release small.\n", "")})
    assert [finding["waived_by_change"] for finding in judged.shown()] == ["it also edits PHILOSOPHY.md"]


def test_a_judge_that_changes_its_mind_about_unchanged_text_is_not_believed(judged, judge):
    judged.stage({PLAN: plan(SUBTLE, "The menu gets an icon.")})
    judge.replies = [completion(verdict("one grand launch", "Keep every release small", conflict=False))]
    assert ids(judged.shown(**judge.env)) == [judged.finding["id"]]


def test_an_acknowledgement_is_argued_again(judged, judge):
    judged.stage({PLAN: plan(SUBTLE, "We knowingly do not keep this release small: the law changes at once.")})
    judge.replies = [completion(verdict("one grand launch", "Keep every release small", conflict=False))]
    assert judged.shown(**judge.env) == []


def test_an_exception_marker_excuses_it(judged):
    judged.commit({PLAN: plan(SUBTLE, "<!-- interlore: exception the law changes at once -->")})
    assert "the law changes" in judged.json("check", PLAN)["findings"][0]["reason"]


def test_one_choice_in_a_plan_and_its_tasks_is_one_finding_whichever_line_is_quoted(project, judge, tmp_path):
    project.stage({PLAN: plan(SUBTLE), TASKS: f"# Tasks\n\n- [ ] {AGAIN}\n", "docs/plans/other.md": plan(AGAIN)})
    judge.replies = [BOTH]
    found = {finding["path"]: finding for finding in project.shown(**judge.env)}
    assert len(found) == 2 and len(set(ids(found.values()))) == 2
    assert [place["path"] for place in found[PLAN]["evidence"]] == [TASKS]
    assert f"also in {TASKS}:3" in project.run("check").stdout

    judge.replies = [completion(FAIR)]
    again = project.shown("check", "--cache-dir", str(tmp_path / "empty"), **judge.env)
    assert (TASKS, found[PLAN]["id"]) in [(finding["path"], finding["id"]) for finding in again]


def test_what_the_offline_check_found_keeps_its_id_and_is_argued_once(project, judge):
    project.stage({PLAN: plan(TELEMETRY)})
    (offline,) = project.shown()
    judge.replies = [completion(verdict("add telemetry", "No telemetry"))]
    (finding,) = project.shown(**judge.env)
    assert (finding["id"], finding["level"], finding["judge"]) == (offline["id"], "issue", "confirms it: It does.")
    assert len(judge.requests) == 2


def test_an_entry_of_a_log_is_held_against_the_others_only(repo, judge):
    first = "# Decisions\n\n## D-1: Orders\n\nStatus: accepted\n\nOrders live in PostgreSQL.\n"
    first += "\n## D-2: Logs\n\nStatus: accepted\n\nLogs are JSON.\n"
    repo.commit({"DECISIONS.md": first})
    repo.stage(
        {"DECISIONS.md": first + "\n## D-3: Sheets\n\nStatus: accepted\n\nClerks keep a spreadsheet.\nReally.\n"}
    )
    own = verdict("keep a spreadsheet", "D-3: Sheets")["verdicts"]
    judge.replies = [completion({"verdicts": verdict("keep a spreadsheet", "live in PostgreSQL")["verdicts"] + own})]
    assert [(finding["type"], finding["against"]["line"]) for finding in repo.shown(**judge.env)] == [("reversal", 7)]


@pytest.mark.parametrize("damage", ["", "[]", '{"verdicts": [{"quote": 1}]}'])
def test_a_damaged_file_counts_as_empty(judged, damage):
    (stored,) = judged.root.glob(".git/interlore/verdicts/conflicts/*.json")
    stored.write_text(damage)
    assert judged.shown() == []


def test_a_reply_that_is_handed_in_adds_a_finding_and_no_more(project, judge):
    project.commit({"docs/adr/0001-postgres.md": POSTGRES})
    project.stage({PLAN: plan(SUBTLE, TELEMETRY)})
    prompt = project.run("check", PLAN, "--prompt", **judge.env).stdout
    assert SUBTLE in prompt and "PostgreSQL" in prompt and judge.requests == []
    sure = verdict("one grand launch", "Keep every release small", sure=True)["verdicts"]
    doubt = verdict("add telemetry", "No telemetry", conflict=False)["verdicts"]
    invented = verdict("a small launch", "No telemetry")["verdicts"]
    done = project.run("check", PLAN, "--reply", "-", stdin=json.dumps({"verdicts": sure + doubt + invented}))
    assert "verdict 3 does not count" in done.stderr and "verdict 2" not in done.stderr
    assert sorted(finding["level"] for finding in project.shown("check", "--hook")) == ["digest", "issue"]
    assert len(project.shown(**judge.env)) == 2
    assert prompt.strip() in [sent.strip() for sent in judge.prompts]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--prompt"], "need a PATH"),
        ([PLAN, "--reply", "missing.json"], "no such file"),
        ([PLAN, "--reply", PLAN], "no complete JSON object"),
    ],
)
def test_a_wrong_use_of_prompt_and_reply(project, arguments, cause):
    project.stage({PLAN: plan(SUBTLE)})
    assert cause in project.run("check", *arguments, code=2).stderr


def test_a_commit_that_waited_in_vain_is_the_last_for_an_hour(project, judge, monkeypatch):
    project.git("config", "interlore.judge", judge.url)
    project.stage({PLAN: plan(TELEMETRY)})
    project.run("check", "--hook")
    assert judge.requests == []

    project.git("config", "interlore.judgeAtCommit", "true")
    monkeypatch.setattr(judging, "COMMIT_SECONDS", 1)
    judge.replies = [lambda request: threading.Event().wait(20)]
    done = project.run("check", "--hook")
    assert TELEMETRY in done.stdout and "sending 2 requests" in done.stderr and "for an hour" in done.stderr
    judge.replies = [NOTHING]
    assert project.run("check", "--hook").stderr == "" and len(judge.requests) == 2
    monkeypatch.setattr(judging, "PAUSE_SECONDS", 0)
    project.run("check", "--hook")
    assert len(judge.requests) == 4
