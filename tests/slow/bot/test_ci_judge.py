"""The judge on pull requests and at night, and a pull request's description."""

import pytest

from tests.support.fake_github_project import DRIFT, PLAN, plan
from tests.support.judge import ScriptedJudge, completion, verdict

SUBTLE = "We will start the core over in an empty folder."
REWRITE = "We will rewrite the kernel from scratch."
CODE = {"src/kernel.py": "pass\n"}


@pytest.fixture
def judge():
    with ScriptedJudge() as server:
        server.replies = [completion(verdict(SUBTLE, "Never rewrite the kernel.", sure=True))]
        yield server


def open_pull(project, files, body=""):
    pull = project.open_pull(files)
    pull["body"] = body
    return pull


def test_the_next_push_does_not_pay_for_the_same_verdicts(project, judge, tmp_path):
    pull, cache = open_pull(project, {PLAN: plan(SUBTLE)}), f"--cache-dir={tmp_path / 'cache'}"
    (first,) = project.on_pull(pull, cache, **judge.env).shown
    project.update_pull(pull, CODE)
    again = project.on_pull(pull, cache, "--fail-on", "issue", **judge.env)
    assert [finding["id"] for finding in again.shown] == [first["id"]]
    assert len(judge.requests) == 2 and again.writes == [] and "No judge" not in again.summary
    project.on_pull(pull, cache, "--fail-on", "issue", "--trust-judge", code=1, **judge.env)


def test_a_finding_stays_without_its_judge_until_its_text_changes(project, judge, github):
    pull = open_pull(project, {PLAN: plan(SUBTLE)})
    (first,) = project.on_pull(pull, **judge.env).shown
    absent = project.on_pull(pull)
    assert [finding["id"] for finding in absent.shown] == [first["id"]] and "No judge is named" in absent.summary
    project.update_pull(pull, {PLAN: plan("We will tune the core.")})
    assert project.on_pull(pull).shown == [] and "resolved" in github.comments[0]["body"]


def test_the_nightly_keeps_a_finding_that_the_judge_no_longer_gives(adopted, judge):
    adopted.push({PLAN: plan(SUBTLE)})
    assert adopted.nightly("digest", **judge.env).rungs == ["digest"]
    judge.replies = [completion({"verdicts": []})]
    assert adopted.nightly("digest", **judge.env).rungs == ["digest"]
    assert adopted.digests()[0]["state"] == "open" and adopted.outcomes() == []


def test_an_answer_does_not_wait_for_the_judge(adopted, judge):
    adopted.push(DRIFT)
    (finding,) = adopted.nightly("digest").shown
    adopted.on_comment(adopted.digests()[0]["number"], f"/interlore reject {finding['id']} no", **judge.env)
    assert judge.requests == [] and adopted.outcomes()[0][0] == "reject"


def test_a_description_is_checked_and_an_edit_resolves_it(project, github):
    pull = open_pull(project, CODE, f"Faster start.\r\n\r\n{REWRITE}")
    done = project.on_pull(pull)
    assert [(finding["path"], finding["line"]) for finding in done.shown] == [("(pull request description)", 3)]
    assert f"[the description](https://git.example.com/o/r/pull/{pull['number']})" in github.comments[0]["body"]
    assert "file=" not in done.log
    pull["body"] = "Faster start."
    assert project.on_pull(pull).shown == [] and "resolved" in github.comments[0]["body"]


def test_the_judge_reads_a_description(project, judge):
    (finding,) = project.on_pull(open_pull(project, CODE, SUBTLE), **judge.env).shown
    assert (finding["detector"], finding["path"]) == ("judge", "(pull request description)")


@pytest.mark.parametrize("files", [CODE, DRIFT])
def test_a_description_excuses_nothing_and_repeats_no_finding(project, files):
    body = f"{REWRITE}\n<!-- interlore: exception it is too slow -->\n"
    (finding,) = project.on_pull(open_pull(project, files, body), "--fail-on", "issue", code=1).shown
    assert (finding["path"] == PLAN) is (files is DRIFT) and not finding["waived_by_change"]


def test_an_empty_box_and_a_bots_description_are_not_read(project):
    assert project.on_pull(open_pull(project, CODE, f"- [ ] {REWRITE}")).shown == []
    pull = open_pull(project, CODE, REWRITE)
    pull["user"] = pull["user"] | {"type": "Bot"}
    assert project.on_pull(pull).shown == []
