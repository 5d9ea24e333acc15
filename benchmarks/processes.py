"""Times whole processes side by side."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple


class Job(NamedTuple):
    argv: Sequence[str]
    cwd: Path
    prepare: Callable[[], object] = lambda: None  # runs before each measurement, and is not timed
    codes: tuple[int, ...] = (0,)
    stdin: Callable[[], str] = str


class Cost(NamedTuple):
    seconds: float  # median wall time
    cpu: float  # median user and system time, children included
    megabytes: float  # the highest peak


def measure(jobs: Mapping[str, Job], rounds: int) -> dict[str, Cost]:
    """The jobs take turns, so that a slow moment of the machine falls on all of them."""
    runs: dict[str, list[Cost]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            runs[name].append(run_once(job))
    return {
        name: Cost(
            statistics.median(cost.seconds for cost in costs),
            statistics.median(cost.cpu for cost in costs),
            max(cost.megabytes for cost in costs),
        )
        for name, costs in runs.items()
    }


def run_once(job: Job) -> Cost:
    job.prepare()
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(job.argv, cwd=job.cwd, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet)
    if process.stdin:
        with process.stdin:
            process.stdin.write(job.stdin().encode())
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in job.codes:
        sys.exit(f"{' '.join(job.argv)} exited with {process.returncode} in {job.cwd}")
    return Cost(
        seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    )
