import pytest

from interlore_ci.documents.changes import what_is_new
from interlore_ci.documents.decisions import extract_facts
from interlore_ci.documents.reader import read_document

PLAN = "docs/plans/sync.md"


def facts_of(body, path=PLAN):
    return extract_facts(read_document(path, f"# Sync\n\n{body}\n".encode()))


@pytest.mark.parametrize(
    ("body", "kind", "text"),
    [
        ("- **FR-001**: System MUST keep a log.", "requirement", "System MUST keep a log."),
        ("## Tasks\n\n- [ ] T012 [P] Add a cache", "task", "Add a cache"),
        ("## Tasks\n\n- [x] 2.1 Add a cache", "task", "Add a cache"),
        ("## What Changes\n\n- The log gets a header", "item", "The log gets a header"),
        ("## Technical Context\n\n**Storage**: Redis\n**Testing**: pytest", "field", "Storage: Redis"),
        ("| Part | Tool |\n| --- | --- |\n| Queue | Redis |", "row", "Queue | Redis"),
        ("```py\nrun()\n```", "code", "run()"),
    ],
)
def test_each_kind_of_commitment_is_read_without_its_number(body, kind, text):
    first = facts_of(body).commitments[0]
    assert (first.signals, first.text) == ((kind,), text)


@pytest.mark.parametrize(
    "body",
    [
        "## Background\n\n- The server must be restarted",
        "## Alternatives\n\n### Design\n\n```py\nrun()\n```",
        "## Future work\n\n- [ ] Add a cache",
        "Before:\n\n```py\nrun()\n```",
        "> The server must be restarted",
        "- Should the server be restarted?",
        "The server starts quickly.",
    ],
)
def test_what_is_only_discussed_commits_nobody(body):
    assert facts_of(body).commitments == ()


def test_a_decision_is_not_also_a_commitment():
    facts = facts_of("## Key Decisions\n\n- We will use Redis, and it must be local.")
    assert (len(facts.decisions), facts.commitments) == (1, ())


def test_an_exception_marker_covers_only_its_own_commitment():
    facts = facts_of("## Tasks\n\n- [ ] Add a cache <!-- interlore: exception: agreed -->\n- [ ] Add a queue")
    assert [(one.text, one.exception) for one in facts.commitments] == [("Add a cache", "agreed"), ("Add a queue", "")]


def test_ticking_or_renumbering_a_task_does_not_make_it_new():
    before = facts_of("## Tasks\n\n- [ ] 1.1 Add a cache")
    after = facts_of("## Tasks\n\n- [ ] 1.1 Add a queue\n- [x] 1.2 Add a cache")
    new = what_is_new({PLAN: before}, {PLAN: after})[PLAN]
    assert [one.text for one in new.commitments] == ["Add a queue"]
