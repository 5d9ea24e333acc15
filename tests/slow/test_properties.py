"""Seeded properties of whole runs."""

import json
import os
import random
import subprocess
import sys
import textwrap

import pytest

from interlore_ci.engine.check import check_paths, check_staged
from interlore_ci.engine.session import Session
from interlore_ci.engine.survey import survey
from interlore_ci.repo.snapshot import Snapshot
from interlore_ci.repo.work_tree import WorkTree
from tests.support.repo import INTERLORE
from tests.support.texts import FAIL_OPEN, HARMLESS, MONGO, PHILOSOPHY, POSTGRES, TELEMETRY, plan

DECISIONS = [
    TELEMETRY,
    HARMLESS,
    "We will rewrite the kernel from scratch, because nobody understands how it schedules work.",
    "The rate limiter will fail open when its store is down.",
    "The licence check will fail closed.",
    "We chose SQLite over Postgres for the queue.",
]
PATHS = [*FAIL_OPEN, "docs/prds/a.md", "docs/prds/b.md", "docs/adr/0001-a.md", "docs/adr/0002-b.md", "PHILOSOPHY.md"]


def random_text(path, chance):
    if path == "PHILOSOPHY.md":
        return chance.choice([PHILOSOPHY, PHILOSOPHY.replace("Never rewrite the kernel.", "")])
    return chance.choice([POSTGRES, MONGO]) if "adr" in path else plan(*chance.sample(DECISIONS, 2))


def results(repo, cache_dir=None):
    with Session.open(str(repo.root), cache_dir) as workspace:
        staged, whole = check_staged(workspace), survey(workspace)
    return staged.findings, staged.counts, whole.findings, whole.patterns, whole.counts, whole.warnings


@pytest.mark.parametrize("seed", range(4))
def test_incremental_equals_from_scratch(repo, tmp_path, seed):
    chance, spoke = random.Random(seed), False
    repo.commit({path: random_text(path, chance) for path in PATHS})
    for step in range(10):
        path, other = chance.sample(PATHS, 2)
        if chance.random() < 0.3:
            (repo.root / other).unlink(missing_ok=True)
        repo.stage({path: random_text(path, chance)})
        incremental = results(repo)
        assert incremental == results(repo, str(tmp_path / f"empty-{step}"))
        spoke |= any(finding.rung != "silent" for finding in incremental[2])
        if chance.random() < 0.6:
            repo.commit(day=f"2026-02-{step + 1:02}")
    assert spoke


@pytest.mark.parametrize("seed", range(3))
def test_file_order_does_not_matter(repo, seed):
    chance = random.Random(seed)
    repo.commit({path: random_text(path, chance) for path in PATHS})

    class Shuffled(WorkTree):
        def documents(self, *arguments):
            listed = list(super().documents(*arguments).items())
            return dict(chance.sample(listed, len(listed)))

    with Session.open(str(repo.root)) as workspace:
        ordered = survey(workspace)
        shuffled = survey(workspace, Snapshot(workspace, Shuffled(workspace.root, workspace.git)))
    assert ordered.findings and (shuffled.findings, shuffled.patterns) == (ordered.findings, ordered.patterns)


def test_several_processes_give_the_result_of_one(repo, tmp_path):
    chance = random.Random(0)
    repo.commit({path: random_text(path, chance) for path in [*PATHS, *(f"docs/plans/{n}.md" for n in range(110))]})
    repo.commit({"docs/plans/broken.md": b"\0\1\2\3" * 9})
    several = repo.json("scan", "--dry-run")
    one = subprocess.run(
        [*INTERLORE, "scan", "--dry-run", "--format", "json", "--cache-dir", tmp_path / "other"],
        cwd=repo.root,
        capture_output=True,
        preexec_fn=lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]) if sys.platform == "linux" else None,
    )
    assert several == json.loads(one.stdout) and several["parsed"] == 118 and len(several["warnings"]) == 1
    assert repo.json("scan", "--dry-run")["parsed"] == 0


def test_the_hash_seed_does_not_matter(repo, tmp_path):
    repo.commit({path: random_text(path, random.Random(path)) for path in PATHS})
    first, second = (
        repo.json("scan", "--dry-run", "--cache-dir", str(tmp_path / seed), PYTHONHASHSEED=seed) for seed in "12"
    )
    assert first["findings"] and first == second


@pytest.mark.parametrize("decision", [DECISIONS[0], DECISIONS[2]])
def test_rewrapping_either_text_keeps_the_id(repo, decision):
    ids = set()
    for width in (200, *random.Random(1).sample(range(12, 60), 6)):
        principles = "\n".join(textwrap.fill(line, width) for line in PHILOSOPHY.split("\n"))
        repo.write({"PHILOSOPHY.md": principles, "docs/plans/a.md": plan(textwrap.fill(decision, width))})
        with Session.open(str(repo.root)) as workspace:
            (finding,) = [f for f in check_paths(workspace, ["docs/plans/a.md"]).findings if f.rung != "silent"]
        ids.add(finding.id)
    assert len(ids) == 1
