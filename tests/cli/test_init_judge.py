"""Naming a judge: `init --judge`, the variables, and what `status` says."""

import pytest

from interlore_ci.cli import init
from interlore_ci.formats.scan_text import NO_JUDGE
from interlore_ci.judge.naming import read_naming
from interlore_ci.repo.git import Git
from tests.support.drifting import FINE, PLAN, PRINCIPLES
from tests.support.judge import ScriptedJudge, completion


@pytest.fixture
def judge(repo):
    repo.commit({**PRINCIPLES, PLAN: FINE})
    with ScriptedJudge() as server:
        yield server


def stored(repo):
    return read_naming({}, Git(repo.root).settings())


def test_it_says_what_is_sent_tries_one_request_and_stores_all_but_the_key(repo, judge):
    said = repo.run("init", "--judge", judge.url, "--judge-model", "big", INTERLORE_JUDGE_KEY="sk-secret").stdout

    assert all(words in said for words in (judge.url, "document whole", "masked", "judge_exclude"))
    assert NO_JUDGE not in said
    (request,) = judge.requests
    assert (request["model"], request["authorization"]) == ("big", "Bearer sk-secret")
    assert "sk-secret" not in repo.read(".git/config") + said
    expected = {"name": judge.url, "model": "big", "source": "git config interlore.judge", "at_commit": False}
    assert repo.json("status")["judge"] == expected


def test_it_works_where_the_hook_is_there_and_workflows_cannot_be_written(repo, judge):
    repo.run("init", "--no-workflows")

    said = repo.run("init", "--judge", judge.url, "--repo", str(repo.root), "--rev", "main").stdout

    assert "Already there: the hook" in said and "Left out the workflows" in said
    assert stored(repo).judge == judge.url


@pytest.mark.parametrize("reply", [(401, {}, {}), completion("Hello!")])
def test_a_judge_that_fails_its_trial_changes_nothing(repo, judge, reply):
    judge.replies = [reply]
    before = repo.read(".git/config")

    (line,) = repo.run("init", "--judge", judge.url, "--judge-at-commit", code=3).stderr.splitlines()

    assert "nothing was changed" in line and repo.read(".git/config") == before


def test_a_dry_run_sends_and_stores_nothing_and_says_what_stays_on(repo, judge):
    assert "Would store the judge" in repo.run("init", "--dry-run", "--judge", judge.url).stdout
    assert "runs read-only" in repo.run("init", "--dry-run", "--judge", "codex").stdout
    assert judge.requests == [] and stored(repo) is None


def test_waiting_at_commit_is_a_separate_answer_that_another_judge_does_not_inherit(repo, judge):
    repo.run("init", "--judge", judge.url, "--judge-model", "big")
    repo.run("init", "--judge-at-commit")
    assert (stored(repo).at_commit, stored(repo).model, len(judge.requests)) == (True, "big", 1)
    repo.run("init", "--judge", judge.url)
    assert (stored(repo).at_commit, stored(repo).model) == (True, "")
    repo.run("init", "--judge", judge.url + "/other")
    assert not stored(repo).at_commit


def test_a_person_is_asked_about_commits_unless_a_flag_says(repo, judge, monkeypatch):
    monkeypatch.setattr(init, "_agrees", lambda question: "wait for the judge" in question)
    repo.run("init", "--judge", judge.url)
    assert stored(repo).at_commit
    repo.run("init", "--judge", judge.url + "/other", "--no-judge-at-commit")
    assert not stored(repo).at_commit


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--judge=chatgpt", "name claude, codex"),
        ("--judge=", "is not a judge"),
        ("--judge=ollama:", "is not a judge"),
        ("--judge=ollama:a --judge-model=b", "in its name"),
        ("--judge=URL?key=hunter2", "not stored"),
        ("--judge=http://me:hunter2@HOST/v1", "without a password"),
        ("--judge-at-commit", "add --judge NAME"),
        ("--judge-model=big", "needs --judge"),
    ],
)
def test_wrong_flags_are_refused_before_anything_is_sent(repo, judge, flags, cause):
    flags = flags.replace("URL", judge.url).replace("HOST", f"127.0.0.1:{judge.server_port}")
    said = repo.run("init", *flags.split(), code=2).stderr
    assert cause in said and "hunter2" not in said
    assert judge.requests == [] and stored(repo) is None


def test_without_a_judge_init_and_status_say_once_what_that_misses(repo, judge):
    assert repo.run("init").stdout.count(NO_JUDGE) == repo.run("status").stdout.count(NO_JUDGE) == 1
    assert repo.json("status")["judge"] is None


def test_a_variable_wins_and_commits_do_not_wait_for_its_judge(repo, judge):
    repo.run("init", "--judge", judge.url, "--judge-model", "big", "--judge-at-commit")

    said = repo.run("status", INTERLORE_JUDGE="claude").stdout

    assert "Judge: claude, named by INTERLORE_JUDGE. Commits do not wait for it." in said
    assert "hunter2" not in repo.run("status", INTERLORE_JUDGE_COMMAND="ask --key hunter2").stdout
    assert "hunter2" not in repo.run("status", INTERLORE_JUDGE_URL=f"{judge.url}?key=hunter2").stdout


def test_neither_an_included_file_nor_the_global_config_names_a_judge(repo, monkeypatch):
    repo.commit({".gitconfig": "[interlore]\njudge = claude\n"})
    repo.git("config", "include.path", "../.gitconfig")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(repo.root / ".gitconfig"))

    assert repo.git("config", "interlore.judge") == "claude"
    assert stored(repo) is None
