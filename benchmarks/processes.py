"""Times whole processes side by side."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

_HARMLESS = ("interlore: warning", "interlore: sending")


class Job(NamedTuple):
    argv: Sequence[str]
    cwd: Path
    prepare: Callable[[], object] = lambda: None  # runs before each measurement, and is not timed
    codes: tuple[int, ...] = (0,)
    stdin: Callable[[], str] = str
    env: Mapping[str, str] = {}


class Cost(NamedTuple):
    seconds: float  # median wall time
    megabytes: float  # the highest peak of one process


def measure(jobs: Mapping[str, Job], rounds: int) -> dict[str, Cost]:
    """The jobs take turns, so that a slow moment of the machine falls on all of them."""
    runs: dict[str, list[Cost]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            runs[name].append(run_once(job))
    return {
        name: Cost(statistics.median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
        for name, costs in runs.items()
    }


def run_once(job: Job) -> Cost:
    job.prepare()
    env = {**os.environ, **job.env}
    env.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program has its bytecode
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            job.argv, cwd=job.cwd, env=env, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=errors
        )
        if process.stdin:
            with process.stdin:
                process.stdin.write(job.stdin().encode())
        megabytes = wait_for(process)
        seconds = time.perf_counter() - start
        errors.seek(0)
        said = errors.read().decode(errors="replace").splitlines()
    # The hooks exit 0 whatever happens, so their errors count too.
    failed = any(line.startswith("interlore: ") and not line.startswith(_HARMLESS) for line in said)
    if failed or process.returncode not in job.codes:
        sys.exit("\n".join([f"{' '.join(job.argv)} exited with {process.returncode} in {job.cwd}", *said[-5:]]))
    return Cost(seconds, megabytes)


def wait_for(process: subprocess.Popen[bytes]) -> float:
    """Its peak memory in MB. On Linux that is never less than ours when we started it, so we must stay small."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
