"""Measures `check` and `scan` against their targets. benchmarks/README.md says how to run it.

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

from benchmarks.processes import Cost, Job, measure, run_once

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


def git(repo: Path, *args: str) -> None:
    identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com")
    subprocess.run(["git", *identity, *args], cwd=repo, check=True, capture_output=True)


def clone(source: Path, target: Path) -> Path:
    git(source, "clone", "-q", ".", str(target))
    return target


def median_plan(repo: Path) -> Path:
    plans = sorted((repo / "docs/plans").glob("*.md"), key=lambda path: (path.stat().st_size, path))
    return plans[len(plans) // 2]


def staging_check(repo: Path, text: str) -> Job:
    """Each run meets a document that the index has not seen."""

    def stage() -> None:
        (repo / STAGED).write_text(f"{text}\nEdit {next(_edits)}.\n", encoding="utf-8")
        git(repo, "add", STAGED)

    return Job(["interlore", "check"], repo, stage)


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
    large = {"check, 10x": staging_check(clone(args.large, scratch / "check10"), text)} if args.large else {}
    measure(ours | large | others, 1)  # warms the indexes
    costs = measure(ours | large | others, 7 * args.rounds)
    targets: list[Target] = [
        (f"{name} / {peer}", costs[name].seconds / costs[peer].seconds, 1) for name in ours for peer in others
    ]
    targets += [(f"{name}, MB", costs[name].megabytes, 45) for name in ours]
    return costs, targets + [(f"{name} / check", costs[name].seconds / costs["check"].seconds, 1.3) for name in large]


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
    from_index = scan_result(repo)
    cold_scan(repo).prepare()
    if from_index != scan_result(repo):
        sys.exit("a warm scan and a cold one gave different results")
    cold = costs["scan, cold"]
    targets: list[Target] = [
        ("scan, cold / parse only", cold.seconds / costs["parse only"].seconds, 20),
        ("scan, cold, MB", cold.megabytes, 120),
        ("scan, warm / cold", costs["scan, warm"].seconds / cold.seconds, 0.3),
    ]
    for name in large:
        targets += [
            (f"{name} / cold", costs[name].seconds / cold.seconds, 12),
            (f"{name}, MB", costs[name].megabytes, 400),
        ]
    return costs, targets


def scan_result(repo: Path) -> object:
    command = ["interlore", "scan", "--dry-run", "--format", "json"]
    result = json.loads(subprocess.run(command, cwd=repo, check=True, capture_output=True).stdout)
    return result["findings"], result["patterns"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", type=Path, help="a git repository with docs/plans and a principles file")
    parser.add_argument("--large", type=Path, help="the same with ten times the documents")
    parser.add_argument("--rules", type=Path, help="a rules file for its principles")
    parser.add_argument("--rounds", type=int, default=5, help="of scan; check gets seven times as many")
    parser.add_argument("--only", choices=("check", "scan"))
    args = parser.parse_args()
    missed = False
    for name, suite in (("check", time_check), ("scan", time_scan)):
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
