"""The catalogue when its sources are edited, cleaned or removed."""

import re

import pytest

from tests.support.lore import (
    CATALOG,
    POSTMORTEM,
    ROUNDING,
    TIMEZONES,
    TODAY,
    catalogued,
    edit,
    entry,
    lore,
    lore_json,
    pooling,
)
from tests.support.repo import PROJECT

PATH = ".jules/bolt.md"
ONCE = pooling("crawler")
TWICE = pooling("crawler") + pooling("mailer")


def counts(repo):
    return {pattern["id"]: pattern["instances"] for pattern in lore_json(repo)["patterns"]}


def settled(repo):
    """The catalogue after a run, which a second run leaves alone."""
    lore(repo)
    assert not lore_json(repo)["changed"]
    return repo.read(CATALOG)


@pytest.mark.parametrize("journal", [ONCE, TWICE])
def test_an_edit_of_heading_and_body_together_counts_once(repo, journal):
    catalogued(repo, {PATH: journal})
    before = counts(repo)
    edit(repo, "Connection pooling in the crawler", "Pool the crawler's connections", PATH)
    edit(repo, "a fresh socket", "a new socket", PATH)
    assert counts(repo) == before
    assert "Pool the crawler's connections" in settled(repo)


def test_an_entry_that_is_rewritten_from_scratch_counts_once(repo):
    catalogued(repo, {PATH: TWICE})
    other = entry("Keep-alive", "TLS handshakes for each socket slowed every request.", "Reuse a pooled session.")
    repo.write({PATH: pooling("mailer") + other})
    assert sum(counts(repo).values()) == 2
    assert "crawler" not in settled(repo)


def test_a_renamed_postmortem_counts_once(repo):
    catalogued(repo, {"postmortems/a.md": POSTMORTEM})
    repo.git("mv", "postmortems/a.md", "postmortems/b.md")
    assert counts(repo) == {"INFRA-FAILURE-001": 1}
    assert "postmortems/b.md" in settled(repo)


@pytest.mark.parametrize("journal", [ONCE, TWICE])
def test_words_taken_out_of_an_entry_leave_and_a_persons_stay(repo, journal):
    secret = journal.replace("between requests.", "between requests to Quokka.").replace("TLS", "Quokka TLS")
    catalogued(repo, {PATH: secret})
    edit(repo, "to Quokka.", "to Quokka. We measured this.")
    repo.write({PATH: journal})
    text = settled(repo)
    assert "Quokka" not in text
    assert "We measured this." in text


def test_words_taken_out_of_a_recurring_postmortem_leave(repo):
    reports = {"postmortems/a.md": POSTMORTEM, "postmortems/b.md": POSTMORTEM.replace("2026-01-12", "2026-02-12")}
    catalogued(repo, reports)
    edit(repo, "   - Severity: SEV-2\n", "   - Severity: SEV-1\n   - Ticket: OPS-7\n")
    repo.write({path: text.replace("a retired host", "the wrong place") for path, text in reports.items()})
    text = settled(repo)
    assert "retired" not in text
    assert all(kept in text for kept in ("Severity: SEV-1", "Ticket: OPS-7", "the wrong place"))


def test_a_corrected_figure_is_corrected_in_the_catalogue(repo):
    report = POSTMORTEM.replace("| Author", "| Duration | 4 hours |\n| Author")
    reports = {"postmortems/a.md": report, "postmortems/b.md": report.replace("2026-01-12", "2026-02-12")}
    catalogued(repo, reports)
    edit(repo, "4 hours", "14 hours", "postmortems/a.md")
    assert re.findall("Time to resolve: (.*)", settled(repo)) == ["14 hours", "4 hours"]


def test_a_removed_entry_leaves_and_may_come_back(repo):
    catalogued(repo, {PATH: TWICE + ROUNDING + TIMEZONES})
    edit(repo, "**Evidence:**", "**Why we care:** Cost.\n\n**Evidence:**")
    repo.write({PATH: TIMEZONES})
    assert "Withdrawn, since their entries were removed: PERF-HEURISTIC-001, PERF-HEURISTIC-002" in lore(repo).stdout
    active, archive = settled(repo).split("## Archive")
    assert not re.search("pool|socket|cent", active + archive)
    assert ("Naive timestamps" in active, "**Why we care:** Cost." in archive) == (True, True)
    repo.write({PATH: TIMEZONES + ROUNDING})
    assert "integer cents" in settled(repo)


def test_lessons_outlive_their_file(repo):
    catalogued(repo, {PATH: TWICE + ROUNDING})
    repo.git("rm", "-q", PATH)
    text = settled(repo)
    assert all(kept in text for kept in ("pooled session", "2. Bolt", "integer cents"))


def test_a_look_at_an_earlier_day_removes_nothing(repo):
    repo.commit({PATH: ROUNDING}, day="2026-01-05")
    catalogued(repo, {PATH: ROUNDING + TIMEZONES})
    assert len(lore_json(repo, "extract", day="2026-02-01")["patterns"]) == 2


def test_a_credential_is_never_copied_and_one_that_is_there_goes(repo):
    key = "API_KEY=" + "a1B2c3D4e5F6g7H8"
    text = catalogued(repo, {PATH: TWICE.replace("Always reuse", f"With {key} always reuse")})
    assert "a1B2" not in text
    edit(repo, "**Evidence:**", f"**Note:** Try {key} here.\n\n**Evidence:**")
    assert "a1B2" not in lore(repo, "--dry-run").stdout + settled(repo)


def test_the_names_in_gits_history_are_taken_out(repo):
    repo.git(
        "commit",
        "--allow-empty",
        "-qm",
        "x\n\nCo-authored-by: Page Storm <p@example.com>",
        GIT_AUTHOR_NAME="Zorvan Quill",
    )
    said = "Zorvan and Page Storm say to store a page's amounts"
    text = catalogued(repo, {PATH: ROUNDING.replace("Store amounts", said)})
    assert "Team members say to store a page's amounts" in text


def test_an_anecdote_that_recurs_moves_up_with_peoples_edits(repo):
    catalogued(repo, {PATH: ROUNDING + ONCE})
    edit(repo, "Always reuse one pooled session, which", "Share one\n  session. That")
    edit(repo, "-->\n\n---\n\n## Index", "-->\n  - Checked in May.\n\nThat is all.\n\n---\n\n## Index")
    assert "Share one\n  session." in settled(repo)
    repo.write({".jules/gear.md": pooling("mailer")})
    full, lines = settled(repo).split("## Seen once")
    assert "## PERF-HEURISTIC-002: Connection pooling\n" in full
    assert all(kept in full for kept in ("**Implication:** Share one session.", "- Checked in May.", "fresh socket"))
    assert all(kept in lines for kept in ("That is all.", "Rounding money"))


def test_a_catalogue_of_release_0_1_keeps_every_edit_when_its_sources_change(repo):
    released = (PROJECT / "tests/fixtures/release-0.1" / CATALOG).read_text(encoding="utf-8")
    edits = {
        ": Connection pooling\n": ": One session for all\n",
        "**Implication:** Always reuse": "**Implication:** Ask Alice Quill. Always reuse",
        "in the crawler — The crawler opened": "in the crawler — We saw that it opened",
    }
    repo.commit({CATALOG: released, PATH: TWICE, ".agents/gear.md": pooling("gateway")}, day=TODAY)
    for old, new in edits.items():
        edit(repo, old, new)
    lore(repo, day="2026-06-15")
    repo.write({".agents/gear.md": pooling("gateway").replace("a fresh socket", "a socket")})
    lore(repo, day="2026-06-15")
    text = repo.read(CATALOG)
    assert [new for new in edits.values() if new not in text] == []
    assert re.findall(r"(?m)^##+ [A-Z]+-[A-Z]+-\d+", text) == re.findall(r"(?m)^##+ [A-Z]+-[A-Z]+-\d+", released)
    assert "gateway opened a fresh socket" not in text


def test_a_repository_of_postmortems_needs_no_config(repo):
    other = "# Mail bounced\n\n## Summary\n\nNewsletters bounced.\n\n## Root cause\n\nA typo in a record.\n"
    repo.commit({"README.md": "# Reports\n", "2026/checkout.md": POSTMORTEM, "2026-02-03-mail/README.md": other})
    assert {each["title"] for each in lore_json(repo)["patterns"]} == {"Checkout returned errors", "Mail bounced"}
    repo.commit({f"guide-{number}.md": "# Plan\n\n## Summary\n\nShip.\n\n## Timeline\n\nMay.\n" for number in (1, 2)})
    assert lore_json(repo)["sources"] == []


def test_an_empty_catalogue_is_not_healthy(repo):
    repo.commit({CATALOG: ""})
    for command in ("extract", "decay"):
        assert "healthy" not in lore(repo, command).stdout
        assert lore_json(repo, command)["health"] == "empty"
