"""The happy path against emulate, a GitHub API that others wrote, in case our own fake shares our mistakes."""

import socket
import subprocess
import time
from types import SimpleNamespace

import pytest
from github import Auth, Github

from interlore_ci.github.client import Client
from tests.support.fake_github_project import DRIFT, FIXED, PATTERN, Project, drifting
from tests.support.tools import installed, tool

SEED = """\
tokens:
  bot-token: {login: bot, scopes: [repo, user]}
  owner-token: {login: o, scopes: [repo, user]}
github:
  users: [{login: o}, {login: bot}]
  repos: [{owner: o, name: r, auto_init: true}]
"""


@pytest.fixture
def url(tmp_path):
    command = [tool("node"), installed("npm/node_modules/.bin/emulate"), "start", "--service", "github"]
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = probe.getsockname()
    url = f"http://127.0.0.1:{address[1]}"
    (tmp_path / "seed.yaml").write_text(SEED)
    command += ["--port", str(address[1]), "--base-url", url, "--seed", "seed.yaml"]
    with subprocess.Popen(command, cwd=tmp_path) as server:
        try:
            while not is_listening(address):
                assert server.poll() is None, "emulate stopped; it needs Node.js 24"
                time.sleep(0.1)
            yield url
        finally:
            server.kill()


def is_listening(address):
    with socket.socket() as client:
        return client.connect_ex(address) == 0


@pytest.fixture
def repository(url):
    """As its owner sees it."""
    client = Github(base_url=url, auth=Auth.Token("owner-token"), seconds_between_requests=0, seconds_between_writes=0)
    repository = client.get_repo("o/r")
    repository.add_to_collaborators("bot", "push")
    return repository


@pytest.fixture
def site(url, repository, tmp_path, monkeypatch):
    # emulate takes the last word of GET /issues/comments for an issue's number, and answers 404.
    monkeypatch.setattr(Client, "recent_comments", lambda *args, **kwargs: [])

    def open_pull(branch, sha, _):
        # emulate has no git transport, so its branch only stands in for the one in our remote.
        repository.create_git_ref(f"refs/heads/{branch}", repository.get_branch("main").commit.sha)
        number = repository.create_pull("main", branch, title="A change").number
        return {"number": number, "state": "open", "head": {"ref": branch, "sha": sha, "repo": {"full_name": "o/r"}}}

    return Project(tmp_path, SimpleNamespace(url=url, token="bot-token", calls=[], open_pull=open_pull))


def test_a_pull_request_keeps_one_comment_until_it_is_resolved(site, repository):
    pull = site.open_pull(DRIFT)
    comments = repository.get_pull(pull["number"]).get_issue_comments

    site.on_pull(pull)
    (first,) = comments()
    assert "rewrite the kernel from scratch" in first.body
    assert site.on_pull(pull).json["steps"] == []

    site.update_pull(pull, FIXED)
    site.on_pull(pull)

    (last,) = comments()
    assert last.id == first.id
    assert "resolved" in last.body.lower()


def test_a_merged_drift_gets_one_issue_which_stays_closed(site, repository):
    def issues():
        return [issue for issue in repository.get_issues(state="all") if "<!-- interlore:issue" in issue.body]

    site.nightly()
    site.push(drifting("kernel"))

    assert site.nightly().json["warnings"] == []
    site.nightly()
    (issue,) = issues()
    issue.edit(state="closed", state_reason="not_planned")

    assert site.nightly().shown == []
    assert site.outcomes() == [("reject", f"issue/{issue.number}")]
    assert [issue.state for issue in issues()] == ["closed"]


def test_an_established_pattern_gets_one_draft(site, repository):
    site.nightly("draft")
    site.push(PATTERN)
    (finding,) = site.nightly("draft", "--dry-run").shown
    branch = f"interlore/{finding['id']}"
    repository.create_git_ref(f"refs/heads/{branch}", repository.get_branch("main").commit.sha)

    site.nightly("draft")
    site.nightly("draft")

    assert [(pull.draft, pull.head.ref) for pull in repository.get_pulls(state="all")] == [(True, branch)]
    assert "Fail open" in site.origin.git("show", f"{branch}:PHILOSOPHY.md")
