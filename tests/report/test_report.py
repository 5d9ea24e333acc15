import re
from html import unescape

import pytest

from interlore_ci.cli.main import main
from interlore_ci.engine.session import Session
from interlore_ci.ladder.ledger import append_events
from interlore_ci.model.finding import Event
from interlore_ci.repo.git import Git
from interlore_ci.report.build import build_report
from tests.support.scans import example_project

DRIFT = "docs/plans/usage-insights.md"


@pytest.fixture
def notebook(repo, monkeypatch):
    example_project(repo.root)
    repo.commit()
    monkeypatch.chdir(repo.root)
    return repo


def report():
    with Session.open() as workspace:
        return build_report(workspace, workspace.root)


def page(notebook, output="report.html"):
    assert main(["report", "--output", output]) == 0
    return notebook.read(output)


def links(html):
    return {unescape(link) for link in re.findall(r'class="place" href="([^"]+)"', html)}


def grounds(found, opening):
    [standing] = [one for one in found.standings if one.principle.text.startswith(opening)]
    return [(tie.ground, tie.place.path) for tie in standing.ties]


def test_each_principle_has_its_evidence_and_the_contested_come_first(notebook):
    found = report()
    assert found.standings[0].principle.text.startswith("No telemetry")
    assert grounds(found, "No telemetry") == [("drift", DRIFT)]
    assert grounds(found, "Local first") == [("alignment", "docs/plans/2026-09-14-spell-check.md")]
    assert grounds(found, "Keyboard first") == []


def test_answers_move_findings_from_the_proposals_to_the_record(notebook):
    proposals = report().proposals
    by_title = {proposal.title: proposal.reference for proposal in proposals}
    [drift] = [proposal.reference for proposal in proposals if proposal.type == "drift"]
    append_events(Git(notebook.root), [Event("intervention", "2026-01-06T00:00:00Z", drift, "digest")])
    assert main(["waive", drift, "--reason", "agreed for the beta"]) == 0
    assert main(["reject", by_title["opt-in vs on by default"], "--reason", "a coincidence"]) == 0
    assert main(["accept", by_title["atomic writes vs in-place writes"]]) == 0

    found = report()
    record = found.ladder.record
    assert (record.raised, record.accepted, record.rejected, record.waived) == (1, 1, 1, 1)
    assert (found.ladder.silent["rejected"], found.ladder.silent["waived for this work item"]) == (1, 1)
    assert [proposal.type for proposal in found.proposals] == ["reversal", "emerging"]
    assert grounds(found, "No telemetry") == [("excused", DRIFT)]
    assert "opt-in" not in [pattern.chosen_pole for pattern in found.patterns]
    assert "agreed for the beta" in page(notebook)

    assert main(["reject", drift, "--reason", "misread"]) == 0
    assert grounds(report(), "No telemetry") == []


def test_a_stored_proposal_of_the_original_plugin_is_pending_too(notebook):
    stored = f"""\
version: 1
proposals:
  - {{id: p-007, type: emerging, tradeoff_axis: ink vs pencil, chosen_pole: ink, status: pending,
      proposed_text: Write in ink., evidence: [{{path: {DRIFT}, excerpt: in ink}}]}}
"""
    notebook.write({".interlore/proposals.yaml": stored})
    html = page(notebook)
    assert "<h3>Write in ink.</h3>" in html
    assert f"{DRIFT}#L1" in links(html)
    assert notebook.read(".interlore/proposals.yaml") == stored


def test_links_go_to_the_commit_on_the_forge_unless_the_file_has_changed(notebook):
    notebook.git("remote", "add", "origin", "https://me:hunter2@example.com/o/notebook.git")
    notebook.write({DRIFT: "\n" + notebook.read(DRIFT)})
    html = page(notebook, "site/index.html")
    commit = notebook.git("rev-parse", "HEAD")
    assert f"https://example.com/o/notebook/blob/{commit}/PHILOSOPHY.md?plain=1#L7-L7" in links(html)
    assert f"../{DRIFT}#L9" in links(html)
    assert "hunter2" not in html
    assert notebook.git("status", "--porcelain").split() == ["M", DRIFT, "??", "site/"]


def test_a_security_weakness_is_not_repeated(notebook):
    notebook.commit(
        {
            "PHILOSOPHY.md": notebook.read("PHILOSOPHY.md") + "\n**Never store passwords in plain text.**\n",
            "docs/plans/login.md": "# Login\n\n**Decision:** Store passwords in plain text in the zebra file.\n",
        }
    )
    html = page(notebook)
    assert "docs/plans/login.md#L3" in links(html)
    assert "withheld" in html
    assert "zebra" not in html


def test_lessons_age_from_their_last_evidence(notebook, monkeypatch):
    (notebook.root / "METAPATTERNS.md").unlink()
    assert report().lore is None
    assert main(["lore", "curate", "--as-of", "2026-01-05"]) == 0
    monkeypatch.setattr("interlore_ci.repo.workspace.Workspace.now", staticmethod(lambda: "2026-02-14T00:00:00Z"))

    lore = report().lore
    assert [aged.days for aged in lore.lessons] == [40, 40]
    assert (lore.score, lore.health, lore.states["current"]) == (80, "warning", 2)
    assert "confirmed 40 days ago" in page(notebook)


def test_a_damaged_catalogue_is_a_warning(notebook):
    notebook.write({"METAPATTERNS.md": notebook.read("METAPATTERNS.md") + "<<<<<<< HEAD\n"})
    assert re.search(r"METAPATTERNS.md:\d+: .*lore is left out", page(notebook))


def test_an_empty_folder_gives_a_page_that_says_so(repo, monkeypatch):
    monkeypatch.chdir(repo.root)
    html = page(repo)
    for words in ("0 decisions in 0 documents", "Nothing to scan", "No principles were found", "No choice recurs"):
        assert words in html


def test_only_a_report_is_replaced(notebook, tmp_path):
    page = tmp_path / "index.html"
    theirs = '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>Our interlore report</title>'
    page.write_text(theirs)
    assert (main(["report", "--output", str(page)]), page.read_text()) == (2, theirs)
    page.unlink()
    assert [main(["report", "--output", str(page)]) for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("output", ["PHILOSOPHY.md", "docs"])
def test_a_document_or_a_folder_is_not_replaced(notebook, output):
    assert main(["report", "--output", output]) == 2
    assert notebook.git("status", "--porcelain") == ""
