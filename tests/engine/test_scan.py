import re

import pytest
import yaml

from tests.support.repo import Repo
from tests.support.texts import FAIL_OPEN, HARMLESS, PHILOSOPHY, TELEMETRY, plan

FILE = ".interlore/proposals.yaml"


@pytest.fixture
def project(repo):
    repo.commit({"PHILOSOPHY.md": PHILOSOPHY, **FAIL_OPEN})
    return repo


def stored(repo):
    return yaml.safe_load(repo.read(FILE))


def test_the_summary_and_the_file(project):
    text = project.run("scan").stdout
    assert re.match(
        r"Scan complete:\n  Artifacts scanned: 3\n  Patterns detected: \d+ \(1 established, 0 emerging, \d+ nascent\)\n"
        r"  Conforming: 0 \(match existing philosophy\)\n  New proposals: 1 \(1 emerging, 0 drift\)\n"
        r"  Skipped: 0 \(previously rejected\)\n  Wrote: .interlore/proposals.yaml\n",
        text,
    )
    (proposal,) = stored(project)["proposals"]
    assert (proposal["id"], proposal["type"], proposal["status"]) == ("p-001", "emerging", "pending")
    assert (proposal["classification"], proposal["unique_decisions"]) == ("established", 3)
    assert proposal["time_span"] == {"earliest": "2026-01-05", "latest": "2026-02-11"}
    assert {entry["path"] for entry in proposal["evidence"]} == set(FAIL_OPEN)
    assert "open" in proposal["chosen_pole"] and proposal["proposed_text"] and proposal["proposed_section"]


def test_the_three_notices(repo):
    assert repo.run("scan").stdout == "No decision artifacts found. Nothing to scan.\n"
    repo.write(dict(list(FAIL_OPEN.items())[:2]))
    below = "Found 2 artifacts — below minimum threshold (3) for meaningful pattern detection.\n"
    assert repo.run("scan").stdout == below
    assert repo.json("scan")["patterns"] == [] and not (repo.root / FILE).exists()
    repo.write(FAIL_OPEN)
    done = repo.run("scan")
    assert "Warning: no PHILOSOPHY.md found — cannot detect drift, only emerging patterns." in done.stdout + done.stderr
    assert len(stored(repo)["proposals"]) == 1


def test_a_dry_run_writes_nothing(project):
    assert "New proposals: 1" in project.run("scan", "--dry-run").stdout
    assert project.git("status", "--porcelain") == ""


def test_outside_git(tmp_path):
    folder = Repo(tmp_path)
    folder.write({"PHILOSOPHY.md": PHILOSOPHY, "docs/plans/installer.md": plan(TELEMETRY), **FAIL_OPEN})
    assert {finding["type"] for finding in folder.shown("scan")} == {"drift", "emerging"}
    assert "needs a git repository" in folder.run("check", code=2).stderr


def test_a_second_scan_parses_nothing_and_changes_no_byte(project):
    first = project.json("scan")
    before = re.sub(r"last_scan: .*", "last_scan:   2026-01-01T00:00:00Z", project.read(FILE))
    project.write({FILE: before})
    second = project.json("scan")
    assert second["parsed"] == 0 and second["stats"]["proposals_generated"] == 0
    assert (second["findings"], second["patterns"]) == (first["findings"], first["patterns"])
    assert project.read(FILE) == before


def test_evidence_grows_and_what_has_gone_stays_uncounted(project):
    project.run("scan")
    first_seen = stored(project)["proposals"][0]["first_seen"]
    project.git("rm", "-q", "docs/plans/2026-01-05-hooks.md")
    project.write({"docs/plans/2026-02-12-dates.md": plan(HARMLESS)})
    project.run("scan")
    (proposal,) = stored(project)["proposals"]
    assert [entry["path"] for entry in proposal["evidence"] if entry.get("stale")] == ["docs/plans/2026-01-05-hooks.md"]
    assert proposal["unique_decisions"] == 2
    project.write(FAIL_OPEN | {"docs/plans/2026-03-01-spam.md": plan("The spam filter will fail open on a timeout.")})
    project.run("scan")
    (proposal,) = stored(project)["proposals"]
    assert (proposal["id"], proposal["unique_decisions"], proposal["first_seen"]) == ("p-001", 4, first_seen)
    assert not any(entry.get("stale") for entry in proposal["evidence"])


def test_a_persons_wording_survives_a_scan(project):
    project.run("scan")
    edited = stored(project)
    edited["proposals"][0] |= {"proposed_text": "Stay up.", "owner": "platform"}
    project.write({FILE: yaml.safe_dump(edited)})
    project.run("scan")
    assert (stored(project)["proposals"][0]["proposed_text"], stored(project)["proposals"][0]["owner"]) == (
        "Stay up.",
        "platform",
    )


PLUGIN_FILE = """\
version: 1
last_scan: 2026-03-01T10:00:00Z
team: search
scan_stats: {artifacts_scanned: 9, patterns_detected: 2, proposals_generated: 2, conforming_patterns: 0, seconds: 4}
proposals:
  - id: p-007
    type: emerging
    classification: emerging
    tradeoff_axis: "tabs vs spaces"
    chosen_pole: tabs
    evidence: [{path: docs/plans/2026-01-05-hooks.md, bead: null, excerpt: "Tabs.", note: seen twice}]
    unique_decisions: 2
    time_span: {earliest: 2026-01-05, latest: 2026-01-09}
    philosophy_match: null
    proposed_text: Indent with tabs.
    proposed_section: Change
    status: pending
    first_seen: 2026-03-01
rejected_patterns: []
"""


def test_a_file_of_the_original_plugin_keeps_all_it_holds(project):
    project.write({FILE: PLUGIN_FILE})
    project.run("scan")
    after = stored(project)
    old, new = after["proposals"]
    assert (after["team"], after["scan_stats"]["seconds"], old["evidence"][0]["note"]) == ("search", 4, "seen twice")
    assert (old["unique_decisions"], old["status"], new["id"]) == (2, "pending", "p-008")
    project.run("accept", "p-007")
    assert project.read("PHILOSOPHY.md") == PHILOSOPHY + "- Indent with tabs.\n"


def test_an_axis_rejected_under_another_spelling_is_skipped(project):
    project.write({FILE: "rejected_patterns: [{tradeoff_axis: Fail-closed vs. fail-open, reason: depends}]"})
    assert "Skipped: 1 (previously rejected)" in project.run("scan").stdout
    assert stored(project)["proposals"] == []


def test_three_work_items_against_one_principle_are_one_question(project):
    project.commit({f"docs/plans/{name}.md": plan(f"We will add telemetry to the {name}.") for name in ("cli", "app")})
    assert [f["level"] for f in project.shown("scan") if f["type"] == "drift"] == ["issue", "issue"]
    project.commit({"docs/plans/installer.md": plan(TELEMETRY)})
    (finding,) = [f for f in project.shown("scan") if f["type"] == "drift"]
    assert (finding["level"], len(finding["evidence"])) == ("human", 2)
    assert "Decide whether to enforce the principle, or amend it." in project.run("review", "--dry-run").stdout
    project.run("accept", finding["id"])
    project.commit({"docs/plans/payroll.md": plan("We will add telemetry to the payroll exporter.")})
    assert [f["path"] for f in project.shown("scan") if f["type"] == "drift"] == ["docs/plans/payroll.md"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("version: 1\nproposals:\n  - id: p-001\n   status: pending\n", ":4: not valid YAML"),
        ("version: 2\n", ":1: version must be 1"),
        ("proposals:\n  - {id: p-001, status: maybe}\n", ":2: proposals.status must be pending"),
        ("proposals:\n  - {id: p-1, status: pending}\n  - {id: p-1, status: pending}\n", ":3: two proposals"),
        ("version: 1\n<<<<<<< HEAD\nproposals: []\n=======\n", "merge conflict"),
        ("- a list\n", ":1: the file must be a mapping"),
    ],
)
def test_a_broken_proposals_file_is_named_and_kept(project, content, message):
    project.write({FILE: content})
    for command in ("scan", "review", "status"):
        error = project.run(command, code=2).stderr
        assert FILE in error and message in error
    assert project.read(FILE) == content
