"""Scans, and the commands that hold one."""

import itertools
import sys
from functools import partial
from pathlib import Path

from benchmarks import repositories
from benchmarks.bench import LARGE, Bench, edits
from benchmarks.processes import Job
from benchmarks.repositories import forget

PARSE_ONLY = """
import os, pyromark
for folder, _, names in os.walk("."):
    for name in names:
        if name.endswith(".md") and os.path.isfile(path := os.path.join(folder, name)):
            for _ in pyromark.events_with_range(open(path, encoding="utf-8", errors="replace").read()):
                pass
"""


def time_scan(bench: Bench) -> None:
    """A warm run is one after an edit of one document."""
    for size in bench.sizes:
        repo = bench.repo(size)
        cold = {
            f"parse only{size}": Job([sys.executable, "-c", PARSE_ONLY], repo),
            f"scan, cold{size}": Job(["interlore", "scan"], repo, partial(forget, repo)),
        }
        bench.time(cold, bench.rounds, warm=False)
        commands = {
            "scan, warm": ["scan"],
            "init": ["init", "--dry-run"],
            "report": ["report", "--output", str(bench.scratch / "report.html")],
        }
        edit = partial(_edit, repo / bench.sample(size))
        warm = {name + size: Job(["interlore", *arguments], repo, edit) for name, arguments in commands.items()}
        bench.time(warm, bench.rounds if size == LARGE else 3 * bench.rounds, warm=False)
    bench.ratio("scan, cold", "parse only", 10)
    bench.memory("scan, cold", 120)
    bench.ratio("scan, warm", "parse only", 1.5)
    for name in ("scan, cold", "scan, warm", "init", "report"):
        bench.growth(name)
    if LARGE in bench.sizes:
        bench.ratio(f"init{LARGE}", f"scan, warm{LARGE}", 1)
        bench.ratio(f"report{LARGE}", f"scan, warm{LARGE}", 2)


def _edit(document: Path) -> None:
    with document.open("a", encoding="utf-8") as file:
        file.write(f"\n**Decision:** Check {next(edits)} will fail open.\n")


def time_records(bench: Bench) -> None:
    """Scans of 3,000 records with alike titles, so that each shares words with hundreds of others."""
    records = repositories.small(bench.scratch / "scanned-records", 3000)
    numbers = itertools.count(3001)
    scan = Job(["interlore", "scan", "--dry-run"], records)
    bench.time({"first scan of the records": scan}, 1, warm=False)
    after_one = scan._replace(prepare=lambda: repositories.write_record(records, next(numbers)))
    bench.time({"scan of the records": scan, "scan after a new record": after_one}, bench.rounds, warm=False)
    bench.ratio("scan after a new record", "scan of the records", 1.5)
