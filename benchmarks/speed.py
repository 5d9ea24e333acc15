"""Measures the commands against their targets. benchmarks/README.md says how to run it.

It works in clones. mneme, vale and markdownlint-cli2 are compared where they are on PATH.
"""

import argparse
import itertools
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import repositories
from benchmarks.processes import Cost, Job, measure, run_once
from benchmarks.repositories import clone, git, write

STAGED = "docs/plans/2099-01-01-benchmark.md"
PARSE_ONLY = """
import os, pyromark
for folder, _, names in os.walk("."):
    for name in names:
        if name.endswith(".md"):
            for _ in pyromark.events_with_range(open(os.path.join(folder, name), encoding="utf-8").read()):
                pass
"""
VALE_RULE = "extends: existence\nmessage: Never rewrite\nlevel: warning\ntokens: [rewrite]\n"

Target = tuple[str, float, float]  # what, measured, limit
_edits = itertools.count()


def median_plan(repo: Path) -> Path:
    plans = sorted((repo / "docs/plans").glob("*.md"), key=lambda path: (path.stat().st_size, path))
    return plans[len(plans) // 2]


def staging_check(repo: Path, text: str, path: str = STAGED) -> Job:
    """Each run meets a document that the cache has not seen."""

    def stage() -> None:
        write(repo, path, f"{text}\nEdit {next(_edits)}.\n")
        git(repo, "add", path)

    return Job(["interlore", "check", "--hook"], repo, stage)


def agent_hook(repo: Path, text: str, path: str = STAGED) -> Job:
    """Each run is the first write of a new conversation."""

    def event() -> str:
        fields = {"hook_event_name": "PostToolUse", "session_id": str(next(_edits)), "cwd": str(repo)}
        return json.dumps(fields | {"tool_name": "Write", "tool_input": {"file_path": path}})

    return staging_check(repo, text, path)._replace(argv=["interlore", "agent-hook"], stdin=event)


def ratio(costs: dict[str, Cost], job: str, other: str, limit: float) -> Target:
    return f"{job} / {other}", costs[job].seconds / costs[other].seconds, limit


def peers(repo: Path, scratch: Path) -> Iterator[tuple[str, Job]]:
    """Each has one rule, except markdownlint, which has its defaults."""
    if shutil.which("mneme"):
        memory = str(scratch / "memory.json")
        run_once(Job(["mneme", "init", "--path", memory], scratch))
        rule = ["--id", "d1", "--decision", "Never rewrite", "--anti-pattern", "rewrite from scratch"]
        run_once(Job(["mneme", "add_decision", "--memory", memory, *rule], scratch))
        check = ["mneme", "check", "--memory", memory, "--input", STAGED, "--query", "rewrite", "--mode", "warn"]
        yield "mneme check", Job(check, repo)
    if shutil.which("vale"):
        (scratch / "styles/Team").mkdir(parents=True)
        (scratch / "styles/Team/Rewrite.yml").write_text(VALE_RULE)
        for name, style in (("vale, one rule", "Team"), ("vale, its built-in style", "Vale")):
            (scratch / f"{style}.ini").write_text(f"StylesPath = styles\n[*.md]\nBasedOnStyles = {style}\n")
            yield name, Job(["vale", "--no-exit", "--config", str(scratch / f"{style}.ini"), STAGED], repo)
    if shutil.which("markdownlint-cli2"):
        yield "markdownlint-cli2", Job(["markdownlint-cli2", STAGED], repo, codes=(0, 1))


def time_check(args: argparse.Namespace, scratch: Path) -> tuple[dict[str, Cost], list[Target]]:
    small, text = clone(args.repo, scratch / "check"), median_plan(args.repo).read_text(encoding="utf-8")
    ours = {"check": staging_check(small, text)}
    if args.rules:
        ruled = clone(args.repo, scratch / "rules")
        (ruled / ".interlore").mkdir()
        shutil.copy(args.rules, ruled / ".interlore/rules.yaml")
        git(ruled, "add", ".interlore")
        git(ruled, "commit", "-m", "Add rules")
        ours["check, with rules"] = staging_check(ruled, text)
    others = dict(peers(small, scratch))
    code = repositories.small(scratch / "code")
    jobs = ours | others
    jobs["agent-hook"] = agent_hook(small, text)
    jobs["check, no document"] = staging_check(code, "", "main.py")
    jobs["agent-hook, no document"] = agent_hook(code, "", "main.py")
    jobs["Python"] = Job([sys.executable, "-c", "pass"], code)
    if args.large:
        jobs["check, 10x"] = staging_check(clone(args.large, scratch / "check10"), text)
    measure(jobs, 1)  # warms the caches
    costs = measure(jobs, 7 * args.rounds)
    targets = [ratio(costs, name, peer, 0.7) for name in ours for peer in others]
    targets += [(f"{name}, MB", costs[name].megabytes, 45) for name in (*ours, "agent-hook")]
    targets.append(ratio(costs, "agent-hook", "check", 1))
    targets.append(ratio(costs, "check, no document", "Python", 4))
    targets.append(ratio(costs, "agent-hook, no document", "Python", 4))
    if args.large:
        targets.append(ratio(costs, "check, 10x", "check", 1.3))
    return costs, targets


def time_growth(args: argparse.Namespace, scratch: Path) -> tuple[dict[str, Cost], list[Target]]:
    """The hook with a finding, in repositories that are large in one way each."""
    drifting = repositories.DRIFTING
    records = repositories.small(scratch / "records", 3000)
    history = repositories.with_history(scratch / "history", 20_000)
    grown = {
        "3,000 records": staging_check(records, drifting),
        "12,000 ledger events": staging_check(repositories.with_ledger(scratch / "ledger", 12_000), drifting),
        "20,000 commits": staging_check(history, drifting.replace("server", "server daily"), repositories.WAIVED),
    }
    jobs = grown | {"small": staging_check(repositories.small(scratch / "small"), drifting)}
    costs = {"3,000 records, first run": run_once(jobs["3,000 records"])}
    measure(jobs, 1)
    costs |= measure(jobs, 3 * args.rounds)
    return costs, [ratio(costs, name, "small", 1.5) for name in grown]


def time_records(args: argparse.Namespace, scratch: Path) -> tuple[dict[str, Cost], list[Target]]:
    """Scans of 3,000 records that share few words, so that each is held against hundreds of others."""
    records = repositories.small(scratch / "records", 3000)
    numbers = itertools.count(3001)
    scan = Job(["interlore", "scan", "--dry-run"], records)
    costs = {"first scan of the records": run_once(scan)}
    after_one = scan._replace(prepare=lambda: repositories.write_record(records, next(numbers)))
    costs |= measure({"scan of the records": scan, "scan after a new record": after_one}, args.rounds)
    return costs, [ratio(costs, "scan after a new record", "scan of the records", 1.5)]


def time_commands(args: argparse.Namespace, scratch: Path) -> tuple[dict[str, Cost], list[Target]]:
    """The other commands, with a warm cache."""
    costs: dict[str, Cost] = {}
    sizes = {"": args.repo, ", 10x": args.large} if args.large else {"": args.repo}
    for suffix, source in sizes.items():
        repo = clone(source, scratch / f"commands{suffix}")
        plan = median_plan(repo).relative_to(repo).as_posix()
        commands = {
            "context": ["context", plan],
            "search": ["decisions", "--search", "retry failed uploads"],
            "explain": ["explain", f"{plan}:1"],
            "status": ["status"],
            "principles": ["principles"],
            "rules prompt": ["rules", "prompt"],
            "lore extract": ["lore", "extract"],
            "patterns": ["patterns", "."],
            "replay": ["replay", "--commits", "20"],
            "init": ["init", "--dry-run"],
            "report": ["report", "--output", str(scratch / "report.html")],
        }
        jobs = {name + suffix: Job(["interlore", *arguments], repo) for name, arguments in commands.items()}
        measure(jobs, 1)
        costs |= measure(jobs, args.rounds)
    targets: list[Target] = []
    for name in commands if args.large else ():
        targets.append(ratio(costs, f"{name}, 10x", name, 11))
        targets.append((f"{name}, 10x, MB", costs[f"{name}, 10x"].megabytes, 250))
    return costs, targets


def cold_scan(repo: Path) -> Job:
    def forget() -> None:
        for folder in (".git/interlore", ".interlore"):
            shutil.rmtree(repo / folder, ignore_errors=True)

    return Job(["interlore", "scan"], repo, forget)


def time_scan(args: argparse.Namespace, scratch: Path) -> tuple[dict[str, Cost], list[Target]]:
    repo = clone(args.repo, scratch / "scan")
    plan = median_plan(repo)

    def edit() -> None:
        with plan.open("a", encoding="utf-8") as file:
            file.write(f"\n**Decision:** Check {next(_edits)} will fail open.\n")

    warm = Job(["interlore", "scan"], repo, edit)
    jobs = {
        "parse only": Job([sys.executable, "-c", PARSE_ONLY], repo),
        "scan, cold": cold_scan(repo),
        "scan, warm": warm,
    }
    large = {"scan, cold, 10x": cold_scan(clone(args.large, scratch / "scan10"))} if args.large else {}
    costs = measure(jobs | large, args.rounds)
    edit()
    from_cache = scan_result(repo)
    cold_scan(repo).prepare()
    if from_cache != scan_result(repo):
        sys.exit("a warm scan and a cold one gave different results")
    cold = costs["scan, cold"]
    targets: list[Target] = [
        ratio(costs, "scan, cold", "parse only", 10),
        ("scan, cold, MB", cold.megabytes, 120),
        ratio(costs, "scan, warm", "parse only", 1.5),
    ]
    for name in large:
        targets += [
            (f"{name} / cold", costs[name].seconds / cold.seconds, 11),
            (f"{name}, MB", costs[name].megabytes, 250),
        ]
    return costs, targets


def scan_result(repo: Path) -> object:
    command = ["interlore", "scan", "--dry-run", "--format", "json"]
    result = json.loads(subprocess.run(command, cwd=repo, check=True, capture_output=True).stdout)
    return result["findings"], result["patterns"]


SUITES = {
    "check": time_check,
    "growth": time_growth,
    "records": time_records,
    "scan": time_scan,
    "commands": time_commands,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", type=Path, help="a git repository with docs/plans and a principles file")
    parser.add_argument("--large", type=Path, help="the same with ten times the documents")
    parser.add_argument("--rules", type=Path, help="a rules file for its principles")
    parser.add_argument("--rounds", type=int, default=5, help="of scan; check gets seven times as many")
    parser.add_argument("--only", choices=SUITES)
    args = parser.parse_args()
    missed = False
    for name, suite in SUITES.items():
        if args.only in (None, name):
            with tempfile.TemporaryDirectory() as scratch:
                costs, targets = suite(args, Path(scratch))
            for job, cost in costs.items():
                print(f"{job:46} {cost.seconds * 1000:8.0f} ms {cost.cpu * 1000:8.0f} ms CPU {cost.megabytes:5.0f} MB")
            for what, value, limit in targets:
                print(f"{what:46} {value:8.2f} of {limit}{'  MISSED' if value > limit else ''}")
                missed |= value > limit
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
