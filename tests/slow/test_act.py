"""action.yml, in the workflows that we ship, run by act against the fake GitHub."""

import json
import os
import shutil
import subprocess
import sys

import pytest
import yaml

from interlore_ci.cli.setup.workflows import PLACEHOLDER
from tests.support.fake_github import FakeGitHub
from tests.support.fake_github_project import DRIFT, PATTERN, PLAN, SERVER, Project
from tests.support.repo import PROJECT, Repo
from tests.support.tools import tool

# Python would import these in place of its own modules, if any step ran it without -I.
DECOYS = dict.fromkeys(("pip.py", "venv.py", "ensurepip.py", "json.py", "interlore_ci.py"), "raise SystemExit(99)\n")
SHOW_OUTPUTS = {
    "if": "always()",
    "env": {"OUTPUTS": "${{ toJSON(steps.interlore.outputs) }}", "JSON": "${{ steps.interlore.outputs.json }}"},
    "run": 'echo "$OUTPUTS" >"$KEEP/outputs.json"; [ -z "$JSON" ] || cp "$JSON" "$KEEP/findings.json"',
}
CHECKOUT = {"uses": "actions/checkout@v7"}
MAKE_DISTINCT = 'git remote set-url origin "$URL"; git commit -q --allow-empty -m "$URL"'
UPLOAD = 'mkdir -p "$KEEP/artifacts/$NAME"; [ -f "$PLACE" ] || PLACE=$PLACE/.; cp -r "$PLACE" "$KEEP/artifacts/$NAME"'
DOWNLOAD = 'mkdir -p "$PLACE"; for folder in "$KEEP"/artifacts/$NAME; do cp -r "$folder/." "$PLACE"; done'
NPM = """#!/bin/sh
(echo "$@"; ls -A) >"$KEEP/npm-saw"
mkdir -p node_modules/.bin
cp "$KEEP/stand-ins/judge" node_modules/.bin/copilot
"""
COPILOT = """#!/bin/sh
echo "$GITHUB_TOKEN" >"$KEEP/copilot-saw"
echo '{"verdicts": []}'
"""


def runnable(name, inputs):
    """The shipped workflow with our action from a local folder, and a folder in place of GitHub's artifact store."""
    workflow = yaml.safe_load((PROJECT / "ci" / name).read_text())
    workflow["on"] = workflow.pop(True)  # YAML 1.1 reads the key `on` as a boolean
    for job in workflow["jobs"].values():
        steps = [local for step in job["steps"] for local in local_steps(step, inputs)]
        if any(step.get("id") == "interlore" for step in steps):
            checkout = [] if any("checkout" in step.get("uses", "") for step in steps) else [CHECKOUT]
            job["steps"] = [*checkout, *steps, SHOW_OUTPUTS]
    return yaml.safe_dump(workflow)


def local_steps(step, inputs):
    uses, given = step.get("uses", ""), step.get("with", {})
    if uses == PLACEHOLDER:
        return [{"id": "interlore", "uses": "./.action", "with": given | inputs}]
    if uses.startswith("actions/cache"):
        return []
    if "repository" in given:  # act can check out only the workflow's own repository, so a copy stands in
        return [CHECKOUT, {"env": {"URL": f"{SERVER}/{given['repository']}"}, "run": MAKE_DISTINCT}]
    if "-artifact@" not in uses:
        return [step]
    env = {"NAME": given.get("name") or given["pattern"], "PLACE": given.get("path", ".")}
    return [{"if": step.get("if", "success()"), "env": env, "run": UPLOAD if "upload" in uses else DOWNLOAD}]


@pytest.fixture
def site(tmp_path):
    tool("act")
    with FakeGitHub() as github:
        yield Project(tmp_path, github)


@pytest.fixture
def act(site, project, install_env, tmp_path):
    def run(name, event, payload, commit, inputs, code=0):
        checkout, url = site.origin.clone(tmp_path / "checkout", "--depth=1", "--no-checkout"), site.github.url
        checkout.git("fetch", "-q", "--depth=1", "origin", commit)
        checkout.git("checkout", "-q", "--detach", commit)
        checkout.write({**DECOYS, "../event.json": json.dumps(payload), "../workflow.yml": runnable(name, inputs)})
        shutil.copytree(project.root, checkout.root / ".action", ignore=shutil.ignore_patterns(".git"))
        env = {"GITHUB_REPOSITORY": "o/r", "GITHUB_REF": "refs/heads/main", "KEEP": tmp_path, **install_env}
        env |= {"GITHUB_API_URL": url, "GITHUB_SERVER_URL": url, "GITHUB_GRAPHQL_URL": f"{url}/graphql"}
        command = [
            *(tool("act"), event, "-W", "../workflow.yml", "-e", "../event.json", "-P", "ubuntu-latest=-self-hosted"),
            *("--action-offline-mode", "--action-cache-path", tmp_path / "act", "--container-daemon-socket", "-"),
            *("--no-cache-server", "--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1"),
            *("-s", f"GITHUB_TOKEN={site.github.token}", *(f"--env={key}={value}" for key, value in env.items())),
        ]
        path = f"{os.path.dirname(sys.executable)}{os.pathsep}{os.environ['PATH']}"
        own = {"ACT_DISABLE_VERSION_CHECK": "1", "HOME": str(tmp_path), "PATH": path}
        done = subprocess.run(command, cwd=checkout.root, env=os.environ | own, capture_output=True, text=True)
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout + done.stderr, json.loads((tmp_path / "outputs.json").read_text())

    return run


def test_a_pull_request_gets_a_comment_an_annotation_and_outputs_and_fails_on_request(site, act, tmp_path):
    pull = site.open_pull(DRIFT)

    inputs = {"fail-on": "issue"}
    log, outputs = act("pull-request.yml", "pull_request", {"pull_request": pull}, site.test_merge(pull), inputs, 1)

    (comment,) = site.github.comments
    assert "rewrite the kernel from scratch" in comment["body"]
    assert f"::error file={PLAN},line=5" in log
    counts = {"findings": "1", "rung": "digest", "documents": "1", "decisions": "1", "principles": "7"}
    assert {name: outputs[name] for name in counts} == counts
    assert not outputs["new-verdicts"]
    assert json.loads((tmp_path / "findings.json").read_text())["findings"][0]["path"] == PLAN


def test_the_nightly_run_takes_its_inputs_and_writes_the_digest_and_the_ledger(site, act, tmp_path):
    config = {"my config.yaml": "sources: [notes/*.md]\n", "notes/plan.md": DRIFT[PLAN]}
    judge = f"touch {tmp_path / 'asked'}"
    inputs = {"config": "../my config.yaml", "working-directory": "notes", "cache-dir": str(tmp_path / "the index")}

    act("nightly.yml", "schedule", {}, site.push(config), inputs | {"python": sys.executable, "judge-command": judge})

    (digest,) = site.digests()
    assert "notes/plan.md" in digest["body"]
    assert "baseline" in {event["kind"] for event in site.ledger()}
    assert any((tmp_path / "the index").iterdir())
    assert (tmp_path / "asked").exists()


def test_the_copilot_judge_is_installed_outside_the_checkout_and_gets_the_token(site, act, tmp_path, monkeypatch):
    stand_ins = Repo(tmp_path / "stand-ins")
    stand_ins.write({"npm": NPM, "judge": COPILOT})
    for program in stand_ins.root.iterdir():
        program.chmod(0o755)
    monkeypatch.setenv("PATH", str(stand_ins.root), prepend=os.pathsep)
    pull = site.open_pull(DRIFT | {".npmrc": "ignore-scripts=false\n"})

    inputs = {"judge": "copilot", "fail-on": "issue"}
    act("pull-request.yml", "pull_request", {"pull_request": pull}, site.test_merge(pull), inputs, 1)

    arguments, *files = (tmp_path / "npm-saw").read_text().splitlines()
    assert arguments.startswith("ci --ignore-scripts") and sorted(files) == ["package-lock.json", "package.json"]
    assert (tmp_path / "copilot-saw").read_text().strip() == site.github.token


def test_a_dry_run_writes_nothing(site, act):
    _, outputs = act("nightly.yml", "workflow_dispatch", {}, site.push(DRIFT), {"dry-run": True})

    assert (outputs["findings"], site.github.writes, site.ledger()) == ("1", [], [])


def test_a_python_that_will_not_do_is_named_as_the_cause(site, act):
    log, _ = act("nightly.yml", "schedule", {}, site.tip("main"), {"python": "no-such-python"}, code=1)

    assert "::error::interlore needs Python 3.11" in log


def test_a_command_is_recorded_and_answered(site, act):
    pull = site.open_pull(DRIFT)
    (finding,) = site.on_pull(pull).shown
    comment = site.github.comment(pull["number"], f"/Interlore waive {finding['id']} a one-off")

    act("commands.yml", "issue_comment", {"action": "created", "issue": pull, "comment": comment}, site.tip("main"), {})

    assert site.outcomes() == [("waive", f"comment/{comment['id']}")]
    assert site.github.comments[-1]["body"].startswith("<!-- interlore:reply")


def test_the_findings_of_a_forks_run_become_its_comment(site, act, tmp_path):
    pull = site.open_pull(DRIFT, "someone/r")
    site.github.scopes = set()
    Repo(tmp_path).write({"artifacts/interlore-findings/findings.json": json.dumps(site.on_pull(pull).json)})
    site.github.scopes = {"pull-requests"}
    head = {"head_branch": pull["head"]["ref"], "head_sha": pull["head"]["sha"]}
    run = {"id": 1, "event": "pull_request", "conclusion": "success", "head_repository": pull["head"]["repo"], **head}

    act("fork-comment.yml", "workflow_run", {"workflow_run": run}, site.tip("main"), {})

    (comment,) = site.github.comments
    assert "rewrite the kernel from scratch" in comment["body"]


def test_the_organisation_workflow_scans_each_repository_and_compares_them(site, act, tmp_path):
    act("organisation.yml", "workflow_dispatch", {}, site.push(PATTERN), {})

    assert len(list((tmp_path / "artifacts").glob("interlore-scan-*/your-organisation/*.json"))) == 2
    assert "fail open" in (tmp_path / "artifacts/interlore-patterns/patterns.json").read_text()
