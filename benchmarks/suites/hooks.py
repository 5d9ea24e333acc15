"""The commit hook and the agent's hook: against other tools, and as the repository grows."""

import json
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks import repositories
from benchmarks.bench import GIVEN, LARGE, Bench, edits
from benchmarks.processes import Job, run_once
from benchmarks.repositories import DRIFTING, forget, git, write

HOOK_MEGABYTES = 45
FLAT = 1.5
VALE_RULE = "extends: existence\nmessage: Never rewrite\nlevel: warning\ntokens: [rewrite]\n"
PRE_COMMIT_CONFIG = """\
repos:
  - repo: local
    hooks:
      - {id: interlore, name: interlore, language: system, entry: interlore check --hook, require_serial: true}
      - {id: nothing, name: nothing, language: system, entry: "true"}
"""


def commit_hook(repo: Path, text: str, path: str = "docs/plans/new.md") -> Job:
    """Each run meets a document that the cache has not seen."""

    def stage() -> None:
        write(repo, path, f"{text}\nEdit {next(edits)}.\n")
        git(repo, "add", path)

    return Job(["interlore", "check", "--hook"], repo, stage)


def agent_hook(repo: Path, text: str, path: str = "docs/plans/new.md") -> Job:
    """Each run is the first write of a new conversation."""

    def event() -> str:
        fields = {"hook_event_name": "PostToolUse", "session_id": str(next(edits)), "cwd": str(repo)}
        return json.dumps(fields | {"tool_name": "Write", "tool_input": {"file_path": path}})

    return commit_hook(repo, text, path)._replace(argv=["interlore", "agent-hook"], stdin=event)


def new_document(bench: Bench, size: str = GIVEN) -> tuple[str, str]:
    """The text of the typical document, and a new path beside it."""
    sample = Path(bench.sample(size))
    text = (bench.repo(size) / sample).read_text(encoding="utf-8")
    return text, sample.with_name(f"2099-01-01-{sample.name}").as_posix()


def time_hooks(bench: Bench) -> None:
    jobs = {}
    for size in bench.sizes:
        text, path = new_document(bench, size)
        jobs[f"hook{size}"] = commit_hook(bench.repo(size), text, path)
        jobs[f"agent-hook{size}"] = agent_hook(bench.repo(size), text, path)
    text, path = new_document(bench)
    if bench.args.rules:
        ruled = bench.new_clone("rules")
        write(ruled, ".interlore/rules.yaml", bench.args.rules.read_text(encoding="utf-8"))
        repositories.commit(ruled)
        jobs["hook, with rules"] = commit_hook(ruled, text, path)
    ours = list(jobs)
    peers = dict(_peers(bench.repo(), path, bench.scratch))
    jobs |= peers | dict(_through_pre_commit(jobs["hook"], bench.scratch))
    code = repositories.small(bench.scratch / "code")
    jobs["hook, no document"] = commit_hook(code, "", "main.py")
    jobs["agent-hook, no document"] = agent_hook(code, "", "main.py")
    jobs["Python"] = Job([sys.executable, "-c", "pass"], code)
    bench.time(jobs, 9 * bench.rounds)
    for peer in peers:
        bench.ratio("hook", peer, 0.7)
    bench.ratio("agent-hook", "hook", 1.2)
    for name in ("hook", "agent-hook"):
        bench.ratio(f"{name}, no document", "Python", 4)
        if LARGE in bench.sizes:
            bench.ratio(name + LARGE, name, FLAT)
    bench.target("either hook, MB", max(bench.costs[name].megabytes for name in ours), HOOK_MEGABYTES)


def _peers(repo: Path, path: str, scratch: Path) -> Iterator[tuple[str, Job]]:
    """Those that are on PATH. Each has one rule, except markdownlint, which has its defaults."""
    if shutil.which("mneme"):
        memory = str(scratch / "memory.json")
        run_once(Job(["mneme", "init", "--path", memory], scratch))
        rule = ["--id", "d1", "--decision", "Never rewrite", "--anti-pattern", "rewrite from scratch"]
        run_once(Job(["mneme", "add_decision", "--memory", memory, *rule], scratch))
        check = ["mneme", "check", "--memory", memory, "--input", path, "--query", "rewrite", "--mode", "warn"]
        yield "mneme check", Job(check, repo)
    if shutil.which("vale"):
        write(scratch, "styles/Team/Rewrite.yml", VALE_RULE)
        for name, style in (("vale, one rule", "Team"), ("vale, its built-in style", "Vale")):
            write(scratch, f"{style}.ini", f"StylesPath = styles\n[*.md]\nBasedOnStyles = {style}\n")
            yield name, Job(["vale", "--no-exit", "--config", str(scratch / f"{style}.ini"), path], repo)
    if shutil.which("markdownlint-cli2"):
        yield "markdownlint-cli2", Job(["markdownlint-cli2", path], repo, codes=(0, 1))


def _through_pre_commit(hook: Job, scratch: Path) -> Iterator[tuple[str, Job]]:
    """With the variable that git sets for a commit. A hook that does nothing shows pre-commit's own time."""
    write(scratch, "pre-commit.yaml", PRE_COMMIT_CONFIG)
    env = {"PRE_COMMIT_HOME": str(scratch / "pre-commit"), "GIT_INDEX_FILE": ".git/index"}
    for name, hook_id in (("hook, through pre-commit", "interlore"), ("pre-commit alone", "nothing")):
        argv = ["pre-commit", "run", hook_id, "--config", str(scratch / "pre-commit.yaml")]
        yield name, hook._replace(argv=argv, env=env)


def time_growth(bench: Bench) -> None:
    """The hook with a finding, in repositories that are large in one way each."""
    records = repositories.small(bench.scratch / "records", 3000)
    _time_first_run(bench, commit_hook(records, DRIFTING))
    small = repositories.small(bench.scratch / "few")
    ledger = repositories.with_ledger(bench.scratch / "ledger", 12_000)
    history = repositories.with_history(bench.scratch / "history", 20_000)
    grown = {
        "hook, 3,000 records": commit_hook(records, DRIFTING),
        "hook, 12,000 ledger events": commit_hook(ledger, DRIFTING),
        "hook, 20,000 commits": commit_hook(history, DRIFTING.replace("server", "server daily"), repositories.WAIVED),
        "agent-hook, 3,000 records": agent_hook(records, DRIFTING),
    }
    few = {"hook, 3 records": commit_hook(small, DRIFTING), "agent-hook, 3 records": agent_hook(small, DRIFTING)}
    bench.time(grown | few, 7 * bench.rounds)
    for name in grown:
        bench.ratio(name, f"{name.partition(',')[0]}, 3 records", FLAT)
    bench.target("either hook, MB", max(bench.costs[name].megabytes for name in grown), HOOK_MEGABYTES)


def _time_first_run(bench: Bench, hook: Job) -> None:
    def prepare() -> None:
        hook.prepare()
        forget(hook.cwd)

    jobs = {}
    if bench.args.older:
        jobs["release 0.1"] = hook._replace(argv=[bench.args.older, *hook.argv[1:]], prepare=prepare)
    jobs["first hook run, 3,000 records"] = hook._replace(prepare=prepare)
    bench.time(jobs, bench.rounds, warm=False)
    if bench.args.older:
        bench.ratio("first hook run, 3,000 records", "release 0.1", 0.33)
