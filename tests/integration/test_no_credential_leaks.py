"""Wherever a credential is written, it reaches no output, request, post or stored file."""

import json
import random
import string

import pytest

from tests.support import pyro
from tests.support.fake_github import FakeGitHub
from tests.support.fake_github_project import Project
from tests.support.judge import ScriptedJudge, completion, verdict
from tests.support.lore import entry

FORMS = [
    "ghp_{long}",
    "sk-ant-api03-{long}",
    "https://svc:{short}@stats.example.org/in",
    "https://files.example.org/a?sig={long}",
    "DB_PASSWORD={short}",
    "the password is {short}",
    "password `{short}`",
    "Authorization: Bearer {long}",
    "api_key: {long}",
]
SEEDS = [1, 2, 3]
PLAN = "docs/plans/usage.md"
WRITTEN = (".interlore/proposals.yaml", "METAPATTERNS.md", "report.html")


class Planter:
    """Makes credentials, and knows them again even as a lower-case stem."""

    def __init__(self, seed):
        self.chance, self.cores = random.Random(seed), []

    def __call__(self):
        core = "".join(self.chance.choice(string.ascii_letters) + self.chance.choice(string.digits) for _ in range(18))
        self.cores.append(core[:10].lower())
        return self.chance.choice(FORMS).format(long=core, short=core[:12])

    def found_in(self, text):
        return [core for core in self.cores if core in text.lower()]


def standing(secret):
    return {
        "PHILOSOPHY.md": f"# Principles\n\n- No telemetry. The audit needs {secret()} to run.\n"
        "- Never rewrite the kernel.\n- Never autoplay tutorial videos.\n",
        "docs/adr/0001-sqlite.md": f"# 1. Search with {secret()}\n\nStatus: accepted\n\n## Decision\n\n"
        f"We will use SQLite as the search engine, not Tantivy. It opens with {secret()} there.\n",
        "docs/adr/0003-odd.md": f"# 3. Odd\n\nStatus: {secret()}\n",
        ".interlore/config.yaml": f"exceptions:\n  - paths: docs/plans/kernel.md\n    reason: 'See {secret()}'\n",
        ".interlore/rules.yaml": "version: 1\nrules:\n  - path: PHILOSOPHY.md\n"
        "    quotes: [Never rewrite the kernel.]\n    triggers: [[[new core]]]\n"
        f"    violations: ['We will do without it, using {secret()}']\n",
        ".jules/bolt.md": "".join(
            entry(f"Pooling in the {place}", f"A socket per request is slow, with {secret()} set.", "Reuse a session.")
            for place in ("crawler", "mailer", "importer")
        ),
    }


def drifting(secret):
    return {
        PLAN: f"---\ntitle: 'Usage {secret()}'\n---\n# Usage\n\n"
        f"**Decision:** We will add telemetry and send it with {secret()} at night.\n\n"
        f"See [the board](https://board.example.org/?token={secret.cores[-1]}a1b2c3).\n",
        "docs/plans/kernel.md": f"# Kernel\n\n!!! note 'Decision'\n    We will rewrite the kernel. Use {secret()}\n",
        "docs/adr/0002-tantivy.md": "# 2. Use Tantivy for search\n\nStatus: accepted\n\n## Decision\n\n"
        f"We will use Tantivy as the search engine instead of SQLite. It opens with {secret()} there.\n",
    }


def stored(repo):
    """The files that we write, the cache, and every version of the ledger."""
    files = [repo.root / name for name in WRITTEN] + list((repo.root / ".git" / "interlore").rglob("*"))
    texts = [file.read_bytes().decode("latin-1") for file in files if file.is_file()]
    return "\n".join([*texts, repo.git("log", "-p", "--glob=refs/notes/*")])


@pytest.mark.parametrize("seed", SEEDS)
def test_commands(repo, seed):
    secret = Planter(seed)
    repo.commit(standing(secret))
    repo.git("remote", "add", "origin", f"https://bot:{secret.cores[0]}@git.example.org/o/r.git")
    repo.stage(drifting(secret))
    draft = f"# Draft\n\n**Decision:** We will add telemetry with {secret()} set.\n"
    event = {"hook_event_name": "PreToolUse", "session_id": "s", "tool_name": "ExitPlanMode", "cwd": str(repo.root)}
    runs = [repo.run("check", "--format", form) for form in ("text", "json", "markdown", "sarif")]
    runs += [repo.run(command, "-", stdin=draft) for command in ("check", "context")]
    runs += [repo.run("context", "--about", f"telemetry with {secret()}", "--format", "json")]
    runs += [repo.run("agent-hook", stdin=json.dumps(event | {"tool_input": {"plan": draft}}))]
    runs += [repo.run("check", PLAN, "--prompt")]
    with ScriptedJudge() as judge:
        judge.replies = [completion(verdict("We will add telemetry", "No telemetry.", reason=f"It has {secret()}"))]
        runs += [repo.run("check", "--format", "json", **judge.env)]
        judge.replies = [(400, {}, {"error": f"Refused {secret()}"})]
        runs += [repo.run("check", "-", stdin=draft, **judge.env)]
    repo.git("commit", "-qm", f"Add plans with {secret()}")
    runs += [repo.run("scan"), repo.run("lore", "curate"), repo.run("lore", "extract")]
    runs += [repo.run("waive", f"{PLAN}:6", "--reason", f"Agreed, and {secret()}")]
    runs += [repo.run("reject", "docs/adr/0002-tantivy.md:7", f"Wrong, and {secret()}")]
    runs += [repo.run("explain", f"{PLAN}:6"), repo.run("report", "--output", "report.html")]
    for command in ("scan", "replay", "decisions", "principles", "status"):
        runs += [repo.run(command, "--format", "json")]
    runs += [repo.run("explain", "docs/plans/kernel.md:4"), repo.run("rules", "prompt")]
    repo.write({".interlore/config.yaml": f"'{secret()}': 1\n"})
    runs += [repo.run("scan", code=2)]

    places = {str(done.args): done.stdout + done.stderr for done in runs}
    places |= {"requests": json.dumps(judge.requests), "stored": stored(repo)}
    assert {name: secret.found_in(text) for name, text in places.items() if secret.found_in(text)} == {}
    assert all("[masked]" in text for text in (runs[0].stdout, places["requests"], places["stored"]))
    assert all((repo.root / name).exists() for name in WRITTEN)


@pytest.mark.parametrize("seed", SEEDS)
def test_github(tmp_path, seed):
    secret = Planter(seed)
    with FakeGitHub() as github:
        project = Project(tmp_path, github, standing(secret))
        jobs = [project.nightly()]
        pull = project.open_pull(drifting(secret))
        pull["body"] = f"**Decision:** We will autoplay tutorial videos with {secret()} set."
        jobs += [project.on_pull(pull)]
        jobs += [project.on_comment(pull["number"], f"/interlore waive {jobs[1].shown[0]['id']} Fine, {secret()}")]
        project.squash(pull)
        jobs += [project.nightly()]
        posts = [*github.issues.values(), *github.comments]

    ours = "\n".join(
        f"{post.get('title')}{post['body']}" for post in posts if post["body"].startswith("<!-- interlore")
    )
    written = json.dumps([[job.log, job.summary, job.json] for job in jobs])
    assert "masked" in ours and "waive" in dict(project.outcomes())
    assert [secret.found_in(text) for text in (ours, written, json.dumps(project.ledger()))] == [[], [], []]


@pytest.mark.parametrize("seed", SEEDS)
def test_pyro_files(repo, seed):
    secret = Planter(seed)
    files = pyro.FILES | {
        "fascination-index.md": pyro.INDEX.replace("Music that writes itself", f"'Music with {secret()}'"),
        "autopsies/drone.md": pyro.autopsy("drone", "scope-creep", lesson=f"Keep {secret()} safe."),
    }
    folder = pyro.pyro_folder(repo.root / "pyro", files)

    done = repo.run("patterns", "--pyro", folder, "--format", "json")

    assert "[masked]" in done.stdout and not secret.found_in(done.stdout + done.stderr)


def test_a_credential_that_release_0_1_stored_is_gone_after_the_next_save(repo):
    core, commit = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8", "9f3a7c1e5b2d4"
    stems = [commit, core.lower(), "ghp", "telemetri"]
    proposal = {
        "id": "p-001",
        "type": "drift",
        "status": "pending",
        "finding": "4fff3f14",
        "evidence": [{"path": "gone.md", "line": 3, "excerpt": f"We add telemetry as in {commit}, with ghp_{core}"}],
        "signature": {"type": "drift", "chosen": stems, "rejected": [], "against": ["telemetri"]},
    }
    repo.commit({".interlore/proposals.yaml": json.dumps({"version": 1, "proposals": [proposal]})})
    repo.run("reject", "p-001", "Not so")
    assert core.lower() not in stored(repo).lower()
    assert f"[{commit}, ghp, telemetri]" in repo.read(".interlore/proposals.yaml").replace('"', "")
