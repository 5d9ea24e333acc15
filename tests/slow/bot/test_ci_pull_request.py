import json
import re

import pytest

from interlore_ci.bot.markers import read_marker
from tests.support.fake_github import FakeGitHub
from tests.support.fake_github_project import DRIFT, FIXED, HABITS, PHILOSOPHY, PLAN, SERVER, Project, drifting, plan
from tests.support.fake_github_state import ACTIONS


def test_nothing_to_say_means_no_comment_but_a_summary_with_counts(project):
    done = project.on_pull(project.open_pull(FIXED))
    assert done.writes == []
    assert "Read 1 document, 1 decision, 7 principles" in done.summary
    assert [done.outputs[name] for name in ("findings", "documents", "principles", "rung")] == ["0", "1", "7", "silent"]


def test_a_finding_is_annotated_linked_and_can_fail_the_job(project, github):
    pull = project.open_pull(DRIFT)
    done = project.on_pull(pull, "--fail-on", "issue", "--max-rung", "draft", code=1)
    assert f"::error file={PLAN},line=5,endLine=5," in done.log
    assert (done.outputs["findings"], done.outputs["rung"]) == ("1", "digest")
    body = github.comments[0]["body"]
    assert f"{SERVER}/o/r/blob/{done.checkout.git('rev-parse', 'HEAD')}/{PLAN}?plain=1#L5" in body
    assert f"{SERVER}/o/r/blob/{project.tip('main')}/PHILOSOPHY.md?plain=1#L5" in body
    assert f"/interlore waive {done.shown[0]['id']}" in body
    assert project.ledger() == []


def test_a_push_that_changes_no_finding_leaves_the_comment_alone(project):
    pull = project.open_pull(DRIFT)
    project.on_pull(pull)
    project.update_pull(pull, {"main.c": "int main;\n"})
    assert project.on_pull(pull).writes == []


def test_a_reverted_change_is_reported_as_resolved(project, github):
    pull = project.open_pull(DRIFT)
    project.on_pull(pull)
    project.update_pull(pull, {PLAN: None})
    project.on_pull(pull)
    assert "changed or reverted" in github.comments[0]["body"]
    assert project.on_pull(pull).writes == []


@pytest.mark.parametrize("checkout", ["merge", "head", "base"])
def test_only_the_pull_requests_own_decisions_count_when_the_base_has_moved(project, checkout):
    pull = project.open_pull(DRIFT)
    project.push(drifting("billing"))
    options = {"merge": {}, "head": {"commit": pull["head"]["sha"]}, "base": {"event": "pull_request_target"}}
    assert [finding["path"] for finding in project.on_pull(pull, **options[checkout]).shown] == [PLAN]


def test_a_full_clone_stays_full_and_a_partial_one_works(project):
    pull = project.open_pull(DRIFT)
    assert project.on_pull(pull, fetch=()).checkout.git("rev-parse", "--is-shallow-repository") == "false"
    project.origin.git("config", "uploadpack.allowFilter", "true")
    assert project.on_pull(pull, fetch=("--depth=1", "--filter=blob:none")).rungs == ["digest"]


def test_a_change_cannot_excuse_itself_unseen(project, github):
    hidden = project.open_pull(DRIFT | {".interlore/config.yaml": "exclude: [docs]\n"})
    assert project.on_pull(hidden, "--fail-on", "issue", code=1).shown

    amended = project.open_pull(DRIFT | {"PHILOSOPHY.md": PHILOSOPHY.replace("- Never rewrite the kernel.\n", "")})
    project.on_pull(amended, "--fail-on", "digest")
    assert "is waived by this change: it also edits PHILOSOPHY.md" in github.comments[-1]["body"]


def test_a_broken_config_on_the_base_is_a_warning(project):
    project.push({".interlore/config.yaml": "sorces: [docs]\n"})
    done = project.on_pull(project.open_pull(DRIFT))
    assert done.shown
    assert "sorces" in done.summary


def test_ours_is_found_past_the_first_page_and_no_other_comment_is_touched(project, github):
    pull = project.open_pull(DRIFT)
    for number in range(101):
        github.comment(pull["number"], f"Coverage is {number}%", by=ACTIONS)
    project.on_pull(pull)
    ours = github.comments[-1]
    forged = github.comment(pull["number"], ours["body"], by="visitor")
    github.comments.insert(0, github.comments.pop())
    project.update_pull(pull, FIXED)
    assert project.on_pull(pull).writes == [f"PATCH /repos/o/r/issues/comments/{ours['id']}"]
    assert forged["updated_at"] == forged["created_at"]


@pytest.mark.parametrize("login", ["reviewer-app[bot]", "owner"])
def test_an_app_or_personal_token_finds_its_own_comment(project, github, login):
    github.login = login
    pull = project.open_pull(DRIFT)
    project.on_pull(pull)
    assert project.on_pull(pull).writes == []


def test_with_a_stated_login_another_bots_marker_is_not_ours(project, github):
    github.login = "other[bot]"
    pull = project.open_pull(DRIFT)
    project.on_pull(pull)
    github.login = ACTIONS
    assert project.on_pull(pull, "--bot-login", ACTIONS).writes == ["POST /repos/o/r/issues/1/comments"]


def test_after_a_race_the_older_comment_stays(project, github):
    pull = project.open_pull(DRIFT)
    project.on_pull(pull)
    older = github.comments[0]
    github.comment(pull["number"], older["body"], by=ACTIONS)
    project.on_pull(pull)
    assert github.comments == [older]


def test_a_post_that_succeeds_but_answers_502_is_not_repeated(project, github):
    github.fail("POST", 502, after=lambda: None)
    pull = project.open_pull(DRIFT)
    assert "502" in project.on_pull(pull).summary
    assert project.on_pull(pull).writes == []
    assert len(github.comments) == 1


def test_a_damaged_marker_is_mended_in_place(project, github):
    pull = project.open_pull(DRIFT)
    project.on_pull(pull)
    good = github.comments[0]["body"]
    github.edit(github.comments[0], re.sub(r"v1 \S+", "v1 AAAA", good, count=1))
    project.on_pull(pull)
    assert [comment["body"].partition("\n")[2][:30] for comment in github.comments] == [good.partition("\n")[2][:30]]
    assert "v1 AAAA" not in github.comments[0]["body"]


def test_a_read_only_token_leaves_a_summary_annotations_and_a_green_job(project, github):
    github.scopes = set()
    done = project.on_pull(project.open_pull(DRIFT, "someone/r"))
    assert f"::warning file={PLAN}" in done.log
    assert "rewrite the kernel from scratch" in done.summary
    assert "pull-requests: write" not in done.summary and done.log.count("::warning") == 1
    assert "fork-comment workflow" in done.summary


def test_at_most_five_calls_however_many_people_give_commands(project, github):
    github.login = "owner"
    pull = project.open_pull(drifting("kernel", "billing"))
    first, second = project.on_pull(pull).shown
    for number in range(6):
        github.comment(pull["number"], f"/interlore reject {first['id']}", by=f"visitor{number}")
    github.comment(pull["number"], f"/interlore waive {second['id']} agreed")
    done = project.on_pull(pull)
    assert len(done.calls) == 5
    assert [finding["id"] for finding in done.shown] == [first["id"]]


def test_the_id_survives_a_rewording_before_anything_is_recorded(project):
    pull = project.open_pull(DRIFT)
    (before,) = project.on_pull(pull).shown
    project.update_pull(pull, {PLAN: plan("We will rewrite the whole kernel from scratch this year.")})
    assert [finding["id"] for finding in project.on_pull(pull).shown] == [before["id"]]


def test_the_top_five_are_shown_and_the_rest_counted(project, github):
    done = project.on_pull(project.open_pull(drifting(*HABITS)))
    assert github.comments[0]["body"].count("#### ") == 5
    assert "And 2 more findings" in github.comments[0]["body"]
    assert done.summary.count("#### Drift") == 7


@pytest.mark.parametrize("form", ["text", "json"])
def test_a_quote_or_a_path_cannot_act(project, github, alter_findings, form):
    hostile = "cc @octocat, fixes #12 <img src=x> ##[error]boo <!-- interlore:digest v1 AAAA -->"
    alter_findings(lambda f: f._replace(place=f.place._replace(excerpt=hostile), summary=f"::error::{hostile}"))
    done = project.on_pull(project.open_pull({"docs/plans/##[group] a,b).md": DRIFT[PLAN]}), "--format", form)
    body = github.comments[0]["body"]
    assert "octocat" in body
    assert (body.count("<!--"), "@octocat" in body + done.summary, "##[" in done.log) == (1, False, False)
    assert "%23%23%5Bgroup%5D%20a%2Cb%29.md?plain=1" in body
    assert not any(line.lstrip().startswith("::error") for line in done.log.splitlines())


def test_security_text_is_in_nothing_that_others_can_read(project, github, alter_findings):
    project.nightly()
    alter_findings(lambda finding: finding._replace(security=True))
    pull = project.open_pull(DRIFT)
    on_pull = project.on_pull(pull)
    project.squash(pull)
    nightly = project.nightly("draft")
    assert (on_pull.rungs, nightly.rungs, project.issues()) == (["human"], ["human"], [])
    bodies = [github.comments[0]["body"], project.digests()[0]["body"]]
    public = [*bodies, *map(read_marker, bodies), project.ledger(), *on_pull[:4], *nightly[:4]]
    assert not re.search("kernel|rewrit", repr(public))
    assert all("withheld" in body and PLAN in body for body in bodies)

    project.on_comment(pull["number"], f"/interlore waive {on_pull.shown[0]['id']} known")
    assert project.nightly().shown == []


@pytest.mark.parametrize("flags", [("--dry-run",), ("--max-rung", "silent")])
def test_a_dry_or_silent_run_writes_nothing(project, flags):
    done = project.on_pull(project.open_pull(DRIFT), *flags)
    assert done.writes == []
    assert ("Would comment on #1" in done.log) == ("--dry-run" in flags)


def test_json_on_stdout_is_the_file(project):
    done = project.on_pull(project.open_pull(DRIFT), "--format", "json")
    assert json.loads(done.log) == done.json


def test_a_merge_group_is_checked_and_nothing_is_posted(project):
    group = {"base_sha": project.tip("main"), "head_sha": project.test_merge(project.open_pull(DRIFT))}
    done = project.job("merge_group", {"merge_group": group}, "--fail-on", "issue", commit=group["head_sha"], code=1)
    assert (done.rungs, done.calls, project.ledger()) == (["digest"], [], [])


def test_enterprise_server(tmp_path):
    with FakeGitHub("/api/v3") as github:
        project = Project(tmp_path, github)
        server = github.url.removesuffix("/api/v3")
        project.on_pull(project.open_pull(DRIFT), GITHUB_SERVER_URL=server, GITHUB_API_URL="")
        assert f"({server}/o/r/blob/" in github.comments[0]["body"]
