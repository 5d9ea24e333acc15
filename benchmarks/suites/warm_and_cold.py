"""Checks that the cache changes no result."""

import json
import subprocess
from pathlib import Path
from typing import Any

from benchmarks.bench import Bench, edits
from benchmarks.suites.commands import SEARCH, WHOLE_REPOSITORY, about_one_document
from benchmarks.suites.hooks import commit_hook, new_document


def compare(bench: Bench) -> None:
    """Each command runs with the cache that all before it have filled, and with an empty one."""
    text, path = new_document(bench)
    repo = bench.repo()
    commands = about_one_document(bench.sample()) | {"hook": ["check", "--hook"], "search": SEARCH}
    commands |= {name: WHOLE_REPOSITORY[name] for name in ("status", "principles", "replay")}
    commands["scan"] = ["scan", "--dry-run"]
    stage = commit_hook(repo, text, path).prepare
    for name, arguments in commands.items():
        stage()
        _result(repo, arguments)
        stage()  # so the cache holds an older version too
        cold = _result(repo, [*arguments, "--cache-dir", str(bench.scratch / f"cold{next(edits)}")])
        warm = _result(repo, arguments)
        differing = [key for key in warm.keys() | cold.keys() if warm.get(key) != cold.get(key)]
        bench.target(f"{name}, keys that differ warm and cold", len(differing), 0)


def _result(repo: Path, arguments: list[str]) -> dict[str, Any]:
    done = subprocess.run(["interlore", *arguments, "--format", "json"], cwd=repo, check=True, capture_output=True)
    result: dict[str, Any] = json.loads(done.stdout)
    result.pop("parsed", None)  # how many documents the cache lacked
    return result
