"""A project on the fake GitHub, with a real git remote. Each job runs `interlore ci` in a checkout of its own."""

import json
import os
from contextlib import chdir, redirect_stderr, redirect_stdout
from io import StringIO
from itertools import count
from typing import NamedTuple
from unittest.mock import patch

from interlore_ci.cli.main import main
from tests.support.repo import Repo

SERVER = "https://git.example.com"  # only in links: git reaches the remote by its path
PLAN = "docs/plans/faster-start.md"
HABITS = {
    "kernel": ("rewrite the kernel", "rewrite the kernel from scratch"),
    "billing": ("hardcode billing currencies", "hardcode billing currencies for launch"),
    "avatars": ("upload avatars to third parties", "upload avatars to third parties for resizing"),
    "invoices": ("round invoice totals", "round invoice totals before export"),
    "fonts": ("bundle proprietary fonts", "bundle proprietary fonts in the installer"),
    "videos": ("autoplay tutorial videos", "autoplay tutorial videos on the home page"),
    "logs": ("truncate audit logs", "truncate audit logs every night"),
}
PHILOSOPHY = "# Philosophy\n\n## Rules\n\n" + "".join(f"- Never {rule}.\n" for rule, _ in HABITS.values())


def plan(decision):
    return f"# A plan\n\nSome background.\n\n**Decision:** {decision}\n"


def drifting(*habits):
    """A plan for each named habit, which plainly goes against its principle."""
    return {f"docs/plans/{habit}.md": plan(f"We will {HABITS[habit][1]}.") for habit in habits}


DRIFT = {PLAN: plan("We will rewrite the kernel from scratch.")}
FIXED = {PLAN: plan("We will profile the slow path and tune it.")}
PATTERN = {
    f"docs/plans/{day}-{name}.md": plan(f"The {name} check will fail open rather than fail closed.")
    for day, name in (("2026-02-01", "settings"), ("2026-03-01", "bookmarks"), ("2026-04-01", "playlist"))
}


def job_variables(github, event, payload, commit, temp):
    """What a runner sets for a job. The event goes into a file in `temp`."""
    (temp / "event.json").write_text(json.dumps(payload))
    return {
        "GITHUB_EVENT_NAME": event,
        "GITHUB_EVENT_PATH": str(temp / "event.json"),
        "GITHUB_REPOSITORY": "o/r",
        "GITHUB_SHA": commit,
        "GITHUB_REF": "refs/heads/main",
        "GITHUB_API_URL": github.url,
        "GITHUB_SERVER_URL": SERVER,
        "GITHUB_TOKEN": github.token,
        "GITHUB_STEP_SUMMARY": str(temp / "summary.md"),
        "GITHUB_OUTPUT": str(temp / "outputs"),
        "RUNNER_TEMP": str(temp),
        "INTERLORE_DEBUG": "1",
    }


class Done(NamedTuple):
    log: str
    summary: str
    outputs: dict
    json: dict
    calls: list
    checkout: Repo

    @property
    def writes(self):
        return [call for call in self.calls if not call.startswith("GET")]

    @property
    def shown(self):
        return [finding for finding in self.json["findings"] if finding["rung"] != "silent"]

    @property
    def rungs(self):
        return sorted(finding["rung"] for finding in self.shown)


class Project:
    def __init__(self, folder, github, files=None):
        self.folder, self.github, self._serial = folder, github, count()
        self.origin = Repo.create(folder / "origin.git", "--bare")
        self.laptop = Repo.create(folder / "laptop")
        self.laptop.git("remote", "add", "origin", str(self.origin.root))
        self.remote_url = self.origin.root.as_uri()
        github.branch_tip = self.tip
        self.push(files or {"PHILOSOPHY.md": PHILOSOPHY})

    def tip(self, branch):
        return self.origin.git("for-each-ref", "--format=%(objectname)", f"refs/heads/{branch}") or None

    def push(self, files, branch="main"):
        """Commit on that branch; a file without content is deleted."""
        laptop = self.laptop
        if start := self.tip(branch) or self.tip("main"):
            laptop.git("fetch", "-q", "origin", start)
            laptop.git("checkout", "-q", "--detach", start)
        for name in (name for name, content in files.items() if content is None):
            laptop.git("rm", "-q", name)
        commit = laptop.commit({name: content for name, content in files.items() if content is not None})
        laptop.git("push", "-q", "origin", f"HEAD:refs/heads/{branch}")
        return commit

    def open_pull(self, files, repository="o/r"):
        branch, base = f"topic-{next(self._serial)}", self.tip("main")
        pull = self.github.open_pull(branch, self.push(files, branch), repository)
        pull["base"] = {"sha": base, "ref": "main"}
        self.origin.git("update-ref", f"refs/pull/{pull['number']}/head", pull["head"]["sha"])
        return pull

    def update_pull(self, pull, files):
        pull["head"]["sha"] = self.push(files, pull["head"]["ref"])
        self.origin.git("update-ref", f"refs/pull/{pull['number']}/head", pull["head"]["sha"])

    def squash(self, pull):
        self.origin.git("update-ref", "refs/heads/main", self._merge(pull, self.tip("main")))
        self.github.merge(pull["number"])

    def test_merge(self, pull):
        merge = self._merge(pull, self.tip("main"), pull["head"]["sha"])
        self.origin.git("update-ref", f"refs/pull/{pull['number']}/merge", merge)
        return merge

    def ledger(self):
        if not self.origin.git("for-each-ref", "refs/notes/interlore"):
            return []
        note = self.origin.git("notes", "--ref", "interlore", "show", "4b825dc642cb6eb9a060e54bf8d69288fbee4904")
        return [json.loads(line) for line in note.splitlines()]

    def outcomes(self):
        return [(event["action"], event["where"]) for event in self.ledger() if event["kind"] == "outcome"]

    def issues(self, draft=False):
        """Those with a finding of their own."""
        kind = "draft" if draft else "issue"
        return [issue for issue in self.github.issues.values() if issue["body"].startswith(f"<!-- interlore:{kind}")]

    def digests(self):
        return [issue for issue in self.github.issues.values() if issue["body"].startswith("<!-- interlore:digest")]

    def refuse_pushes(self, ref):
        hook = self.origin.root / "hooks" / "update"
        hook.write_text(f'#!/bin/sh\ncase "$1" in {ref}) echo "protected ref" >&2; exit 1;; esac\n')
        hook.chmod(0o755)
        return hook

    def on_pull(self, pull, *flags, event="pull_request", **options):
        commit = self.test_merge(pull) if event == "pull_request" else self.tip("main")
        payload = {
            "pull_request": {name: pull.get(name) for name in ("number", "state", "head", "base", "body", "user")}
        }
        return self.job(event, payload, *flags, **{"commit": commit} | options)

    def nightly(self, rung="issue", *flags, **options):
        return self.job("schedule", {}, "--max-rung", rung, *flags, **options)

    def on_comment(self, number, body, by="maintainer", **options):
        return self.replay(number, self.github.comment(number, body, by), **options)

    def replay(self, number, comment, **options):
        payload = {"action": "created", "issue": self.github.issues[number], "comment": comment}
        return self.job("issue_comment", payload, **options)

    def job(self, event, payload, *flags, commit=None, code=0, fetch=("--depth=1",), **env):
        """As actions/checkout leaves it: one commit, detached, and no notes."""
        temp, commit = self.folder / f"job-{next(self._serial)}", commit or self.tip("main")
        checkout = Repo.create(temp / "checkout")
        checkout.git("remote", "add", "origin", self.origin.root.as_uri())
        checkout.git("fetch", "-q", *fetch, "origin", commit)
        checkout.git("checkout", "-q", "--detach", commit)
        checkout.git("remote", "set-url", "origin", self.remote_url)
        env = job_variables(self.github, event, payload, commit, temp) | env
        log, before = StringIO(), len(self.github.calls)
        with patch.dict(os.environ, env), chdir(checkout.root), redirect_stdout(log), redirect_stderr(log):
            assert main(["ci", *flags]) == code, log.getvalue()
        if code > 1:
            return Done(log.getvalue(), "", {}, {}, self.github.calls[before:], checkout)
        outputs = dict(line.split("=", 1) for line in (temp / "outputs").read_text().splitlines())
        with open(outputs["json"]) as file:
            result = json.load(file)
        summary = (temp / "summary.md").read_text(encoding="utf-8")
        return Done(log.getvalue(), summary, outputs, result, self.github.calls[before:], checkout)

    def _merge(self, pull, *parents):
        tree = self.origin.git("merge-tree", "--write-tree", self.tip("main"), pull["head"]["sha"])
        return self.origin.git("commit-tree", tree, "-m", "Merge", *(f"-p{parent}" for parent in parents))
