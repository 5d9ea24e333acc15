import pickle

import pytest

from interlore_ci.detectors.reversals import log as log_module
from interlore_ci.detectors.reversals.log import MOST_COMPARED
from interlore_ci.detectors.reversals.outright import clash
from tests.support.records import NEW, OLD, log_of, profiles, record, shown, subject

POSTGRES = {OLD: record("Use PostgreSQL for storage")}
MONGO = record("Use MongoDB instead of PostgreSQL")
FILES = "docs/adr/0002-files.md"


def test_a_plain_statement_ends_the_old_record_and_leaves_its_status_stale():
    successor = record("Keep documents in files", status="Accepted\n\nSupersedes [1. Old](0001-old.md)")
    [finding] = shown(POSTGRES, successor)
    assert (finding.detector, finding.against.path, finding.exception) == ("reversal-declared", OLD, "")
    assert shown(POSTGRES | {FILES: successor}, MONGO) == []


def test_a_replaced_record_does_not_come_back_when_its_successor_is_replaced():
    successor = record("Keep documents in files", status="Superseded by ADR 7\n\nSupersedes ADR 1")
    assert log_of(POSTGRES | {FILES: successor}).standing == []


@pytest.mark.parametrize(
    "context",
    ["This amends ADR 2.", "This replaces one clause of ADR 2 (an assumption that ADR 1 relaxed).", "See ADR 1."],
)
def test_an_acknowledgement_excuses_no_other_record(context):
    text = record("Use MongoDB instead of PostgreSQL", context=context)
    [finding] = shown(POSTGRES | {FILES: record("Keep documents in files")}, text)
    assert (finding.against.path, finding.exception) == (OLD, "")


def test_a_number_acknowledges_the_record_in_the_same_folder_only():
    text = record("Use MongoDB instead of PostgreSQL", context="This amends ADR 1.")
    [finding] = shown(POSTGRES | {f"api/{OLD}": record("Log as JSON")}, text, f"api/{NEW}")
    assert (finding.against.path, finding.exception) == (OLD, "")


def test_only_earlier_standing_records_of_its_component_bind_a_document():
    others = {f"web/{OLD}": MONGO, FILES: MONGO, "docs/adr/0003-x.md": record("Use Redis", status="Rejected")}
    log = log_of(POSTGRES | others | {f"api/{NEW}": MONGO})
    binding = log.binding_on(subject(f"api/{NEW}", MONGO, lambda path: path != FILES))
    assert [(one.document.path, one.span) for one in binding] == [(OLD, (1, 13))]


def test_a_later_record_is_not_overturned():
    assert shown(POSTGRES, MONGO, follows=lambda path: False) == []


def test_the_profile_of_a_huge_record_stays_small():
    filler = " ".join(f"Remove Word{n}." for n in range(20_000))
    assert len(pickle.dumps(profiles(NEW, record("Use Redis", f"We will use Redis.\n\n{filler}", filler)))) < 10_000


def test_a_proposed_successor_ends_nothing():
    successor = record("Keep documents in files", status="Proposed\n\nSupersedes ADR 1")
    assert shown({OLD: record("Use PostgreSQL for storage"), "docs/adr/0002-files.md": successor}, MONGO)


def test_an_amendment_in_prose_is_an_exception_and_the_old_record_still_binds():
    files = {OLD: record("Use PostgreSQL for storage")}
    text = record("Use MongoDB instead of PostgreSQL", context="Orders have no fixed shape, so we amend ADR-0001.")
    [finding] = shown(files, text)
    assert finding.exception == f"it says that it changes {OLD}"
    assert len(log_of(files | {NEW: text}).standing) == 2


def test_a_number_that_two_records_share_ends_neither():
    successor = record("Keep documents in files", status="Accepted\n\nSupersedes ADR 1")
    assert len(log_of({OLD: record("Poll the feed"), "docs/adr/0001-twin.md": MONGO, NEW: successor}).standing) == 3


@pytest.mark.parametrize("status", ["Superseded by ADR 7", "Rejected", "Deprecated", "Proposed"])
def test_a_record_that_does_not_stand_binds_nobody(status):
    assert shown({OLD: record("Use PostgreSQL for storage", status=status)}, MONGO) == []


def test_the_standing_statuses_are_a_setting():
    assert len(log_of({OLD: record("Use Redis", status="Proposed")}, ("accepted", "proposed")).standing) == 1


def test_a_component_is_bound_by_its_own_records_and_the_root_but_not_by_its_sibling():
    old = record("Use PostgreSQL for storage")
    assert shown({f"api/{OLD}": old}, MONGO, f"api/{NEW}")
    assert shown({OLD: old}, MONGO, f"api/{NEW}")
    assert shown({f"web/{OLD}": old}, MONGO, f"api/{NEW}") == []


@pytest.mark.parametrize("text", ["", "# \n", "## Decision\n\n…\n", "# 使用数据库\n\n## 决定\n\n我们使用数据库。\n"])
def test_records_with_little_to_read_raise_nothing(text):
    assert shown(POSTGRES, text) == []
    assert shown({OLD: text}, MONGO) == []


def test_the_earlier_entries_of_a_log_bind_the_log_itself():
    entries = (f"## DEC-{n}: Use {name}\n\nDecision: We will use {name}.\n" for n, name in enumerate(("Go", "Redis")))
    text = "\n".join(["# Decisions\n", *entries])
    binding = log_of({"DECISIONS.md": text}).binding_on(subject("DECISIONS.md", text))
    assert [(one.document.title, one.span) for one in binding] == [("DEC-0: Use Go", (3, 5))]


def alike_log(count):
    titles = [f"Use Redis for job{number} exports" for number in range(count)]
    return {f"docs/adr/{1000 + number}-x.md": record(title) for number, title in enumerate(titles)}


def test_a_record_is_found_behind_any_number_that_take_the_same_thing_for_something_else():
    files = alike_log(2 * MOST_COMPARED) | {"docs/adr/2000-x.md": record("Use Redis for sessions")}
    [finding] = shown(files, record("Use Valkey instead of Redis for sessions"))
    assert finding.against.path == "docs/adr/2000-x.md"


def test_a_record_is_found_behind_any_number_that_take_another_thing_for_the_same():
    files = alike_log(2 * MOST_COMPARED) | {"docs/adr/2000-x.md": record("Use Memcached for exports")}
    [finding] = shown(files, record("Use Redis for monthly exports"))
    assert finding.against.path == "docs/adr/2000-x.md"


@pytest.mark.parametrize("title", ["Use Redis for monthly exports", "Use Memcached for exports"])
def test_a_longer_log_of_alike_records_takes_no_more_comparisons(monkeypatch, title):
    compared = []
    monkeypatch.setattr(log_module, "clash", lambda claim, record: compared.append(record) or clash(claim, record))
    counts = []
    for size in (2 * MOST_COMPARED, 3 * MOST_COMPARED):
        compared.clear()
        shown(alike_log(size), record(title))
        counts.append(len(compared))
    assert 0 < counts[0] == counts[1]
