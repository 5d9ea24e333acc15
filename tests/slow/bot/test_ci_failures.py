"""Each failure steps down a rung and names its cure, and none makes a duplicate."""

import time

import pytest

from interlore_ci.bot.posts import Posts
from tests.support.fake_github_project import DRIFT, drifting
from tests.support.git_http import authorization, serve_git


def test_disabled_issues(adopted, github):
    github.has_issues = False
    adopted.push(DRIFT)
    done = adopted.nightly()
    assert done.rungs == ["digest"]
    assert "turn on Issues" in done.summary
    assert "rewrite the kernel from scratch" in done.summary

    github.has_issues = True
    assert adopted.nightly().rungs == ["issue"]


def test_a_read_only_token_fails_the_job_only_on_request(adopted, github):
    github.scopes = set()
    adopted.push(DRIFT)
    assert "issues: write" in adopted.nightly().log
    adopted.nightly("issue", "--fail-on", "issue", code=1)


def test_a_refused_notes_push_stops_at_the_digest(adopted):
    hook = adopted.refuse_pushes("refs/notes/*")
    adopted.push(DRIFT)
    done = adopted.nightly()
    assert (done.rungs, len(adopted.digests())) == (["digest"], 1)
    assert "contents: write" in done.summary
    assert adopted.nightly().writes == []

    hook.unlink()
    assert adopted.nightly().rungs == ["issue"]


def test_an_unreachable_remote_stops_at_the_digest(adopted, tmp_path):
    adopted.push(DRIFT)
    adopted.remote_url = str(tmp_path / "gone")
    done = adopted.nightly()
    assert done.rungs == ["digest"]
    assert "fetch-depth: 0" in done.summary


def test_a_base_that_cannot_be_fetched_fails_only_a_gate(project, tmp_path):
    pull = project.open_pull(DRIFT)
    project.remote_url = str(tmp_path / "gone")
    done = project.on_pull(pull)
    assert "nothing was checked" in done.summary
    assert (done.calls, "handover" in done.json) == ([], False)
    project.on_pull(pull, "--fail-on", "issue", code=3)


@pytest.mark.parametrize(
    ("call", "status", "message", "says"),
    [
        ("GET .*/issues$", 403, "API rate limit exceeded for installation", "rate limit"),
        ("POST .*/issues$", 403, "You have exceeded a secondary rate limit.", "rate limit"),
        ("POST .*/issues$", 429, "Too Many Requests", "rate limit"),
        ("POST .*/issues$", 500, "Server Error", "500"),
        ("GET .*/issues/comments", 503, "Unavailable", "kept failing"),
    ],
)
def test_limits_and_server_errors(adopted, github, call, status, message, says):
    github.fail(call, status, message, times=9, headers={"X-RateLimit-Reset": int(time.time()) + 3600})
    adopted.push(DRIFT)
    done = adopted.nightly()
    assert (done.rungs, adopted.issues()) == (["digest"], [])
    assert says in done.summary


def test_an_issue_that_opens_but_answers_502_is_kept(adopted, github):
    github.fail("POST .*/issues$", 502, after=lambda: None)
    adopted.push(DRIFT)
    assert adopted.nightly().rungs == ["issue"]
    assert adopted.nightly().writes == []
    assert len(github.issues) == 1


@pytest.mark.parametrize("login", ["github-actions[bot]", "reviewer-app[bot]", "owner"])
def test_a_kill_between_posting_and_recording(project, github, monkeypatch, login):
    """For the App, neither its login nor our label leads to the issue."""
    github.login, github.keeps_labels = login, False
    project.nightly()
    project.push(DRIFT)
    real = Posts.create

    def post_and_die(*args):
        real(*args)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Posts, "create", post_and_die)
        project.nightly(code=130)
    assert not any(event.get("action") == "issue" for event in project.ledger())
    assert project.nightly().writes == []
    assert [event["where"] for event in project.ledger() if event.get("action") == "issue"] == ["issue/1"]


def test_a_deleted_ledger_is_rebuilt_from_the_markers(project, github):
    project.push(drifting("logs", "videos"))
    old = project.nightly().shown
    project.on_comment(1, f"/interlore reject {old[0]['id']}")
    project.push(drifting("kernel", "billing", "fonts", "avatars"))
    project.nightly()
    github.close(project.issues()[0]["number"], "not_planned")
    before = project.nightly()
    outcomes = project.outcomes()
    assert (before.rungs, len(outcomes)) == (["digest", "digest", "issue", "issue"], 2)

    project.origin.git("update-ref", "-d", "refs/notes/interlore")
    after = project.nightly()
    assert (after.writes, after.json["findings"], project.outcomes()) == ([], before.json["findings"], outcomes)


def test_after_a_race_the_older_issue_stays(adopted, github):
    adopted.push(DRIFT)
    adopted.nightly()
    (older,) = adopted.issues()
    newer = github.open_issue(older["title"], older["body"], by=github.login)
    assert adopted.nightly().rungs == ["issue"]
    assert (older["state"], newer["state"]) == ("open", "closed")
    assert (adopted.nightly().writes, adopted.outcomes()) == ([], [])


def test_a_strangers_copy_of_our_marker_is_not_believed(adopted, github):
    adopted.push(DRIFT)
    adopted.nightly()
    copy = github.open_issue("Mine", github.issues[1]["body"], by="visitor", labels=["interlore"])
    github.close(copy["number"], "not_planned")
    assert (adopted.nightly().rungs, adopted.outcomes()) == (["issue"], [])


def test_git_gets_the_token_and_nothing_else_does(project, github, tmp_path):
    trace = tmp_path / "trace"
    github.fail("POST .*/issues$", 422, f"Cannot use {github.token}")
    project.push(DRIFT)
    with serve_git(tmp_path, github.token, "reader") as url:
        project.remote_url = f"{url}/origin.git"
        done = project.nightly(GITHUB_SERVER_URL=url, GIT_TRACE=str(trace))
    assert project.ledger()
    assert "Cannot use ***" in done.log
    assert "git push" in trace.read_text()
    seen = repr([*done[:4], project.ledger(), trace.read_text(), done.checkout.read(".git/config")])
    assert github.token not in seen
    assert authorization(github.token).split()[1] not in seen


def test_without_a_token_the_check_still_runs(project):
    done = project.on_pull(project.open_pull(DRIFT), GITHUB_TOKEN="")
    assert (done.rungs, done.calls) == (["digest"], [])
    assert "GITHUB\\_TOKEN is not set" in done.summary


@pytest.mark.parametrize(
    ("event", "payload", "env", "says"),
    [
        ("", {}, {}, "interlore check --base"),
        ("release", {}, {}, "use one of pull_request"),
        ("pull_request", [], {}, "JSON object"),
        ("pull_request", {"pull_request": {"number": 1, "head": {"sha": "--help"}}}, {}, "pull_request.head.sha"),
        ("push", {}, {"GITHUB_EVENT_PATH": "no-such-file"}, "cannot read GITHUB_EVENT_PATH"),
        ("push", {}, {"GITHUB_REPOSITORY": "r"}, "owner/name"),
    ],
)
def test_a_wrong_environment_is_a_usage_error(project, event, payload, env, says):
    assert says in project.job(event, payload, code=2, **env).log
