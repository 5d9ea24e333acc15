"""One-file logs and stale statuses, through the commands."""

import json
import re

import pytest

from tests.support.records import OLD, record

LOG = "DECISIONS.md"
SUCCESSOR = "docs/adr/0002-plain.md"


def entry(name, title, decision, status="Accepted"):
    return f"\n## {name}: {title}\n\n- **Status:** {status}\n- **Decision:** {decision}\n"


TEXT = entry("DEC-001", "Log as text", "We will log as text.", "Superseded by DEC-002")
JSON = entry("DEC-002", "Log as JSON", "We will log as JSON.")
POSTGRES = entry("DEC-003", "Use PostgreSQL for orders", "We will use PostgreSQL for orders.")
MONGO = entry("DEC-004", "Use MongoDB for orders", "We will replace PostgreSQL with MongoDB for orders.")
BEFORE = f"# Decisions\n{TEXT}{JSON}{POSTGRES}"
TABLE = (
    "# Decisions\n\n| ID | Decision | Status |\n| --- | --- | --- |\n| D1 | Use PostgreSQL for orders | Accepted |\n"
)
DATED = "# Decision log\n\n## 2026-01-02: Orders\n\nWe will use PostgreSQL for orders.\n"
PLAIN = "# Decisions\n\n## Orders\n\n### Decision\n\nWe will use PostgreSQL for orders.\n"


def statuses(repo):
    return [one["status"] for one in repo.json("decisions", LOG)["documents"][0]["entries"]]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (BEFORE, BEFORE + MONGO),
        (f"# Decisions\n{POSTGRES}", f"# Decisions\n{MONGO}{POSTGRES}"),
        (TABLE, f"{TABLE}| D2 | Replace PostgreSQL with MongoDB for orders | Accepted |\n"),
        (DATED, f"{DATED}\n## 2026-02-03: Documents\n\nWe will replace PostgreSQL with MongoDB for orders.\n"),
        (PLAIN, f"{PLAIN}\n## Documents\n\n### Decision\n\nWe will replace PostgreSQL with MongoDB for orders.\n"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_new_entry_reverses_an_earlier_one_which_accepting_marks(repo, before, after, newline):
    repo.commit({LOG: before.replace("\n", newline)})
    repo.stage({LOG: after.replace("\n", newline)})
    [finding] = repo.shown()
    assert "MongoDB" in finding["excerpt"]
    assert "MongoDB" not in finding["against"]["excerpt"]
    was = statuses(repo)
    repo.run("accept", finding["id"], "--supersede")
    [marked] = [at for at, status in enumerate(statuses(repo)) if status != was[at]]
    described = repo.json("decisions", LOG)["documents"][0]["entries"][marked]
    assert described["status"] == "superseded"
    assert described["line"] <= finding["against"]["line"] <= described["end_line"]


def test_a_pull_request_is_held_against_the_entries_of_its_base(repo):
    base = repo.commit({LOG: BEFORE})
    repo.commit({LOG: f"# Decisions\n{MONGO}{TEXT}{JSON}{POSTGRES}"})
    [finding] = repo.shown("check", "--base", base)
    assert "use PostgreSQL" in finding["against"]["excerpt"]


def test_an_entry_binds_a_plan(repo):
    repo.commit({LOG: BEFORE})
    repo.stage({"docs/plans/orders.md": "# Orders\n\n## Decision\n\nWe will use MongoDB instead of PostgreSQL.\n"})
    assert [finding["against"]["path"] for finding in repo.shown()] == [LOG]


@pytest.mark.parametrize(("status", "count"), [("Accepted", 1), ("Rejected", 0)])
def test_each_entry_is_checked_or_not_by_its_own_status(repo, status, count):
    repo.commit({"PRINCIPLES.md": "# Principles\n\n- No telemetry.\n", LOG: BEFORE})
    repo.stage({LOG: BEFORE + entry("DEC-004", "Usage figures", "We will add telemetry.", status)})
    assert len(repo.shown()) == count


def test_an_entry_that_says_so_replaces_another(repo):
    repo.commit({LOG: BEFORE + MONGO + "- **Supersedes:** DEC-003\n"})
    assert statuses(repo) == ["superseded", "accepted", "superseded", "accepted"]
    found = repo.json("decisions", "--search", "use PostgreSQL")["documents"]
    assert [(one["title"][:7], one["status"]) for one in found] == [("DEC-004", "accepted"), ("DEC-003", "superseded")]


@pytest.fixture
def stale(repo):
    old = record("Every vault is a git repository", "A vault has to be a git repository.")
    new = record("Plain folders", "We will allow plain folders.", status="Accepted\n\nSupersedes ADR-0001.")
    repo.commit({OLD: old, SUCCESSOR: new, "docs/adr/0003-logs.md": record("Log as JSON")})
    return repo


def test_a_scan_lists_a_stale_status_and_accepting_mends_it(stale):
    [finding] = stale.shown("scan")
    assert (finding["detector"], finding["against"]["path"]) == ("reversal-declared", OLD)
    stale.run("accept", finding["id"], "--supersede")
    assert "Superseded by [0002-plain.md](0002-plain.md)" in stale.read(OLD)
    assert stale.shown("scan") == []


def test_a_stale_status_does_not_interrupt_a_later_commit(stale):
    stale.stage({SUCCESSOR: stale.read(SUCCESSOR) + "\nWe will also allow archives.\n"})
    assert stale.shown() == []


@pytest.mark.parametrize("flags", [(), ("--search", "does a vault have to be a git repository")])
def test_a_replaced_record_is_listed_as_replaced_below_its_successor(stale, flags):
    found = stale.json("decisions", *flags)["documents"]
    assert [(one["path"], one["status"]) for one in found[:2]] == [(SUCCESSOR, "accepted"), (OLD, "superseded")]


def test_the_report_shows_the_stale_status_and_the_replaced_record(stale):
    stale.run("report", "--output", "report.html")
    page = stale.read("report.html")
    log = json.loads(re.search(r'id="log-data"[^>]*>(.*?)</script>', page, re.DOTALL)[1])
    assert [(one["path"], one["status"]) for one in log[:2]] == [(SUCCESSOR, "accepted"), (OLD, "superseded")]
    assert "which is not marked superseded" in page
