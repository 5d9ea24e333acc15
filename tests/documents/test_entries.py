import pytest

from interlore_ci.documents.reader import read_document


def entries(text, path="DECISIONS.md"):
    return [(entry.title, entry.status) for entry in read_document(path, text.encode()).document.entries]


@pytest.mark.parametrize("path", ["docs/adr.md", "DECISIONS.md"])
def test_a_single_record_is_no_log_whatever_its_name(path):
    assert (
        entries("# Queue\n\n## 1. Context\n\nMail.\n\n## 2. Decision\n\nCron.\n\n## 3. Rollout\n\nSoon.\n", path) == []
    )


def test_an_entry_with_no_status_has_that_of_its_log_or_its_group():
    text = "# Decisions\n\nStatus: draft\n\n## D1: Cron\n\nStatus: accepted\n\n## D2: Queue\n\nUse one.\n"
    assert entries(text) == [("D1: Cron", "accepted"), ("D2: Queue", "proposed")]
    text = "# Decisions\n\n## Accepted\n\n### D2: Queue\n\n## Superseded\n\n### D1: Cron\n"
    assert entries(text) == [("D2: Queue", "accepted"), ("D1: Cron", "superseded")]


def test_a_file_of_another_name_is_a_log_only_if_its_records_each_have_a_status():
    text = "# Architecture\n\n## ADR-1: Cron\n\nStatus: superseded\n\n## ADR-2: Queue\n\n"
    assert entries(text, "docs/design/notes.md") == []
    assert len(entries(f"{text}Status: accepted\n", "docs/design/notes.md")) == 2
