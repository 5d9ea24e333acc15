import pytest

from tests.support.fake_github_project import DRIFT, HABITS, PLAN, drifting, plan


@pytest.fixture
def pull(adopted):
    """A pull request with a digest comment, and under "finding" the id in it."""
    pull = adopted.open_pull(DRIFT)
    return pull | {"finding": adopted.on_pull(pull).shown[0]["id"]}


def test_a_command_is_recorded_answered_once_and_redraws_the_digest(adopted, pull, github):
    digest = github.comments[0]
    before = digest["body"]
    adopted.on_comment(1, f"Fair point.\n/interlore waive {pull['finding']} the old one is unlicensed")
    _, command, reply = github.comments
    assert "interlore: resolved" in digest["body"]
    assert f"Waived `{pull['finding']}`" in reply["body"]
    (event,) = (event for event in adopted.ledger() if event["kind"] == "outcome")
    assert (event["actor"], event["reason"], event["path"]) == ("maintainer", "the old one is unlicensed", PLAN)
    assert adopted.replay(1, command).writes == []
    assert adopted.on_pull(pull, "--fail-on", "digest").writes == []

    adopted.on_comment(1, f"/interlore reopen {pull['finding']}")
    assert digest["body"].partition("\n")[2].count("rewrite the kernel") == before.count("rewrite the kernel")


def test_the_next_findings_move_up_without_a_new_check(adopted, github):
    pull = adopted.open_pull(drifting(*HABITS))
    shown = adopted.on_pull(pull).shown
    adopted.on_comment(1, "\n".join(f"/interlore reject {finding['id']}" for finding in shown[:2]))
    assert all(finding["id"] in github.comments[0]["body"] for finding in shown[2:])
    assert "more finding" not in github.comments[0]["body"]


def test_commands_without_authority_do_nothing_anywhere(adopted, pull, github):
    line = f"/interlore reject {pull['finding']}"
    github.permissions["member"] = "read"
    assert "needs write permission" in adopted.on_comment(1, line, by="member").summary
    github.comment(1, line, by="helper[bot]")
    github.comment(1, f"> {line}")
    edited = github.comment(1, "Thanks")
    github.edit(edited, line)
    assert adopted.replay(1, edited).writes == []
    assert adopted.on_pull(pull).shown
    adopted.squash(pull)
    assert (adopted.nightly().rungs, adopted.outcomes()) == (["issue"], [])


def test_a_mistake_gets_an_answer(adopted, pull, github):
    adopted.on_comment(1, "/interlore waive 0000ffff\n/interlore ignore this")
    assert "No finding has the id `0000ffff`" in github.comments[-1]["body"]
    assert "Not understood" in github.comments[-1]["body"]
    assert adopted.outcomes() == []


def test_a_waiver_holds_without_the_comment_workflow_and_only_for_its_work_item(adopted, pull, github):
    command = github.comment(1, f"/interlore waive {pull['finding']} intended")
    assert adopted.on_pull(pull, "--fail-on", "digest").shown == []
    assert adopted.outcomes() == []
    adopted.update_pull(pull, {PLAN: plan("We will rewrite the whole kernel from scratch this year.")})
    adopted.squash(pull)
    assert adopted.nightly().writes == []
    assert adopted.outcomes() == [("waive", f"comment/{command['id']}")]

    adopted.push({"docs/plans/another-feature.md": DRIFT[PLAN]})
    assert [f["path"] for f in adopted.nightly().shown if f["type"] == "drift"] == ["docs/plans/another-feature.md"]
    assert [issue["state"] for issue in adopted.issues()] == ["open"]


def test_a_file_that_one_may_not_edit_is_waived_from_the_digest_issue(project, github):
    project.push(DRIFT | drifting("billing"))
    first, second = project.nightly().shown
    (digest,) = project.digests()
    project.on_comment(digest["number"], f"/interlore waive {first['id']} vendored")
    assert (first["id"] in digest["body"], second["id"] in digest["body"]) == (False, True)
    assert "Waived" in github.comments[-1]["body"]
    assert project.nightly().writes == []


def test_commands_close_and_reopen_an_issue_but_raise_nothing_new(adopted):
    adopted.push(DRIFT)
    (finding,) = adopted.nightly().shown
    (issue,) = adopted.issues()
    adopted.push(drifting("billing"))
    adopted.on_comment(issue["number"], f"/interlore reject {finding['id']} a different kernel")
    assert (adopted.issues(), issue["state_reason"]) == ([issue], "not_planned")
    adopted.on_comment(issue["number"], f"/interlore reopen {finding['id']}")
    assert issue["state"] == "open"
    assert [verb for verb, _ in adopted.outcomes()] == ["reject", "reopen"]


def test_reopening_an_issue_that_a_command_closed_undoes_the_command(adopted, github):
    adopted.push(DRIFT)
    adopted.on_comment(1, f"/interlore reject {adopted.nightly().shown[0]['id']}")
    github.reopen(1)
    assert adopted.nightly().rungs == ["issue"]
    assert github.issues[1]["state"] == "open"


def test_the_reply_says_when_the_ledger_refused(adopted, pull, github):
    adopted.refuse_pushes("refs/notes/*")
    adopted.on_comment(1, f"/interlore reject {pull['finding']}")
    assert "contents: write" in github.comments[-1]["body"]
    assert "interlore: resolved" in github.comments[0]["body"]
