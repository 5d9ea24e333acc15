"""As a catalogue ages, night after night."""

import pytest

from interlore_ci.engine.session import Session
from tests.support.lore import CATALOG, PLACES, lore, pooling


@pytest.fixture
def night(project, monkeypatch):
    """Runs the nightly job on a given day, in a project whose catalogue was fresh at its first run."""

    def run(day):
        monkeypatch.setattr(Session, "now", staticmethod(lambda: f"{day}T03:00:00Z"))
        return project.nightly("draft")

    project.push({".agents/bolt.md": "".join(map(pooling, PLACES[:3]))})
    lore(project.laptop, "curate", day="2026-01-05")
    project.push({CATALOG: project.laptop.read(CATALOG)})
    assert run("2026-01-06").shown == []
    return run


def rungs(done):
    return {finding["detector"]: finding["rung"] for finding in done.shown}


def states(project):
    return [issue["state"] for issue in project.issues()]


def test_a_crossing_is_one_issue_and_the_next_crossing_replaces_it(project, night):
    assert rungs(night("2026-02-10")) == {"lore-freshness": "issue"}
    assert night("2026-02-11").writes == night("2026-03-20").writes == []
    night("2026-04-20")
    assert states(project) == ["closed", "open"]
    assert project.outcomes() == []


def test_the_issue_closes_once_the_lessons_are_confirmed(project, night):
    night("2026-02-10")
    lore(project.laptop, "revalidate", "PERF-HEURISTIC-001", day="2026-02-11")
    project.push({CATALOG: project.laptop.read(CATALOG)})
    assert night("2026-02-12").shown == []
    assert states(project) == ["closed"]


def test_archiving_is_only_listed_for_a_person(project, night):
    assert rungs(night("2026-08-01"))["lore-archive"] == "human"
    (digest,) = project.digests()
    assert "Needs a decision" in digest["body"]
    assert "interlore lore archive" in digest["body"]
    assert not project.issues(draft=True)
    assert not any("stale" in issue["title"] for issue in project.issues())
    assert night("2026-08-02").writes == []
