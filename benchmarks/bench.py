"""One run of the speed benchmark: its repositories, and the figures so far."""

import argparse
import itertools
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from benchmarks import repositories
from benchmarks.processes import Cost, Job, measure, run_once

SMALL, GIVEN, LARGE = ", small", "", ", 10x"  # each size, as it ends a job's name
MOST_GROWTH = 11
MOST_MEGABYTES = 250
edits = itertools.count()


class Bench:
    def __init__(self, args: argparse.Namespace, scratch: Path) -> None:
        self.args, self.scratch = args, scratch
        self.rounds: int = args.rounds
        self.costs: dict[str, Cost] = {}
        self.missed: list[str] = []
        self._clones: dict[str, Path] = {}
        self._sources: dict[str, Path] = {}
        if args.repo:
            self._sources[SMALL] = self._example
        self._sources[GIVEN] = args.repo or self._example
        if args.large:
            self._sources[LARGE] = args.large
        self.sizes = list(self._sources)

    @cached_property
    def _example(self) -> Path:
        return repositories.example(self.scratch / "example")

    def repo(self, size: str = GIVEN) -> Path:
        """A clone as it was cloned, but for its cache: the suites share it, so that it is read cold only once."""
        if size not in self._clones:
            self._clones[size] = self.new_clone(f"shared{len(self._clones)}", size)
        repositories.restore(self._clones[size])
        return self._clones[size]

    def new_clone(self, name: str, size: str = GIVEN) -> Path:
        return repositories.clone(self._sources[size].resolve(), self.scratch / name)

    def sample(self, size: str = GIVEN) -> str:
        """The path of a typical document. The large repository holds the given one's."""
        return repositories.median_document(self._sources[GIVEN if size == LARGE else size])

    def time(self, jobs: Mapping[str, Job], rounds: int, warm: bool = True) -> None:
        """With `warm`, each job runs once before it counts."""
        for job in jobs.values() if warm else ():
            run_once(job)
        for name, cost in measure(jobs, rounds).items():
            self.note(name, cost)

    def note(self, name: str, cost: Cost) -> None:
        self.costs[name] = cost
        print(f"{name:58} {cost.seconds * 1000:8.0f} ms {cost.megabytes:5.0f} MB", flush=True)

    def target(self, what: str, value: float, limit: float) -> None:
        if value > limit:
            self.missed.append(what)
        print(f"  {what:56} {value:8.2f} of {limit}{'  MISSED' if value > limit else ''}", flush=True)

    def ratio(self, job: str, other: str, limit: float) -> None:
        self.target(f"{job} / {other}", self.costs[job].seconds / self.costs[other].seconds, limit)

    def memory(self, job: str, limit: float) -> None:
        self.target(f"{job}, MB", self.costs[job].megabytes, limit)

    def growth(self, job: str) -> None:
        """The targets of a job that was timed at each size."""
        if LARGE in self.sizes:
            self.ratio(job + LARGE, job, MOST_GROWTH)
            self.memory(job + LARGE, MOST_MEGABYTES)
