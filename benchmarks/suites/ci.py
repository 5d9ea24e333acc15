"""`ci`, against the tests' GitHub and judge on loopback."""

import shutil
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from benchmarks import repositories
from benchmarks.bench import Bench, edits
from benchmarks.processes import Cost, Job
from benchmarks.repositories import DRIFTING, commit, git, write
from benchmarks.suites.hooks import new_document

DOCUMENTS, CONFLICTS = 12, 2  # in a pull request. Each conflict costs a second request.
REQUEST_SECONDS = 3  # a quick model; with a slower one our own time counts for less


def time_jobs(bench: Bench) -> None:
    """With the cache that the Action restores."""
    for size in bench.sizes:
        text, path = new_document(bench, size)
        repo = bench.repo(size)
        with _github() as github:
            bench.time({f"ci, nightly{size}": _job(bench, github, repo, "schedule", {})}, bench.rounds)
            pull_request = _pull_request(bench, github, repo, _documents(text, path))
            bench.time({f"ci, pull request{size}": pull_request}, bench.rounds)
    bench.growth("ci, nightly")
    bench.growth("ci, pull request")


def time_judged_pull_request(bench: Bench) -> None:
    """The whole job, from an empty cache, with a judge that takes a fixed time for each request."""
    from tests.support.judge import ScriptedJudge, completion

    def answer(request: object) -> object:
        time.sleep(REQUEST_SECONDS)
        return completion({"verdicts": []})

    repo = repositories.clone(repositories.small(bench.scratch / "unjudged"), bench.scratch / "judged")
    documents = _documents(new_document(bench)[0], "docs/plans/new.md")
    for path in list(documents)[:CONFLICTS]:
        documents[path] = DRIFTING.replace("usage", f"usage{next(edits)}")
    with _github() as github, ScriptedJudge() as judge:
        judge.replies = [answer]
        job = _pull_request(bench, github, repo, documents)
        job = job._replace(env={**job.env, **judge.env}, prepare=lambda: shutil.rmtree(repo / ".git/interlore", True))
        bench.time({"ci, judged pull request": job}, bench.rounds, warm=False)
        requests = len(judge.requests) // bench.rounds
    if requests < DOCUMENTS:
        raise SystemExit(f"the judge got only {requests} requests")
    bench.note(f"one of its {requests} requests", Cost(REQUEST_SECONDS, 0))
    bench.ratio("ci, judged pull request", f"one of its {requests} requests", 4)


def _github() -> Any:
    from tests.support.fake_github import FakeGitHub

    return FakeGitHub(checks_schema=False)


def _documents(text: str, path: str) -> dict[str, str]:
    beside = Path(path)
    paths = [beside.with_name(f"{number}-{beside.name}").as_posix() for number in range(DOCUMENTS)]
    return {path: f"{text}\nEdit {next(edits)}.\n" for path in paths}


def _pull_request(bench: Bench, github: Any, repo: Path, documents: Mapping[str, str]) -> Job:
    """Commits the documents on top of HEAD, and opens a pull request for them."""
    base = git(repo, "rev-parse", "HEAD")
    for path, text in documents.items():
        write(repo, path, text)
    commit(repo)
    pull = github.open_pull("topic", git(repo, "rev-parse", "HEAD")) | {"base": {"sha": base, "ref": "main"}}
    git(repo, "push", "-qf", "origin", f"HEAD:refs/pull/{pull['number']}/head")
    return _job(bench, github, repo, "pull_request", {"pull_request": pull})


def _job(bench: Bench, github: Any, repo: Path, event: str, payload: object) -> Job:
    from tests.support.fake_github_project import job_variables

    temp = bench.scratch / f"job{next(edits)}"
    temp.mkdir()
    env = job_variables(github, event, payload, git(repo, "rev-parse", "HEAD"), temp)
    return Job(["interlore", "ci"], repo, env=env)
