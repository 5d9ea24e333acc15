import subprocess

import pytest
import yaml

from tests.support.repo import INTERLORE
from tests.support.texts import FAIL_OPEN, MONGO, PHILOSOPHY, POSTGRES, TELEMETRY, plan, record

FILE = ".interlore/proposals.yaml"
PLAN = "docs/plans/installer.md"


@pytest.fixture
def scanned(repo):
    """p-001 and p-002 are a drift and a pattern, in some order."""
    repo.commit({"PHILOSOPHY.md": PHILOSOPHY, **FAIL_OPEN})
    repo.commit({PLAN: plan(TELEMETRY)}, "2026-03-01")
    repo.run("scan")
    return repo


def proposals(repo):
    return {proposal["type"]: proposal for proposal in yaml.safe_load(repo.read(FILE))["proposals"]}


def test_a_dry_run_shows_every_proposal_and_writes_nothing(scanned):
    before = scanned.read(FILE)
    text = scanned.run("review", "--dry-run").stdout
    pattern = proposals(scanned)["emerging"]
    assert f"Proposal {pattern['id']}: emerging — {pattern['tradeoff_axis']}\n" in text
    assert "Classification: established (3 decisions, 2026-01-05 to 2026-02-11)\n" in text
    assert "Philosophy match: none — novel pattern\n" in text
    assert f"Proposed addition to PHILOSOPHY.md §{pattern['proposed_section']}:\n> {pattern['proposed_text']}\n" in text
    assert text.endswith("Dry-run complete. 2 proposals shown.\n") and scanned.read(FILE) == before


def test_without_state(repo):
    assert repo.run("review").stdout.startswith("No pending proposals.")
    assert repo.run("status").stdout.startswith("No interlore state found.")


def test_accepting_adds_the_text_and_the_pattern_is_not_proposed_again(scanned):
    text = scanned.run("review", stdin="accept\na\n").stdout
    assert text.endswith("Reviewed 2 proposals: 2 accepted, 0 rejected, 0 deferred.\n")
    pattern = proposals(scanned)["emerging"]
    assert pattern["status"] == "accepted" and pattern["decided_at"]
    assert scanned.read("PHILOSOPHY.md").count(pattern["proposed_text"]) == 1
    assert "New proposals: 0" in scanned.run("scan").stdout


def test_each_answer_is_saved_before_the_next_question(scanned):
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": scanned.root}
    with subprocess.Popen([*INTERLORE, "review"], **options) as review:
        review.stdin.write("reject\nnot a rule\n")
        review.stdin.flush()
        next(line for line in review.stdout if line.startswith("Proposal p-002"))
        review.kill()
    by_id = {proposal["id"]: proposal for proposal in proposals(scanned).values()}
    assert (by_id["p-001"]["status"], by_id["p-001"]["rejection_reason"]) == ("rejected", "not a rule")
    assert by_id["p-002"]["status"] == "pending"


def test_deferring_and_the_end_of_input_change_nothing(scanned):
    before = scanned.read(FILE)
    assert "Reviewed 1 proposals: 0 accepted, 0 rejected, 1 deferred." in scanned.run("review", stdin="d\n").stdout
    assert scanned.read(FILE) == before


def test_the_text_can_be_edited_first(scanned):
    scanned.run("reject", proposals(scanned)["drift"]["id"])
    scanned.run("review", stdin="edit\nOptional checks fail open.\n")
    assert "Optional checks fail open.\n" in scanned.read("PHILOSOPHY.md")
    assert proposals(scanned)["emerging"]["proposed_text"] == "Optional checks fail open."


def test_reject_and_reopen_a_pattern(scanned):
    pattern = proposals(scanned)["emerging"]
    for _ in range(2):
        scanned.run("reject", pattern["id"], "--reason", "it depends")
        assert "Skipped: 1 (previously rejected)" in scanned.run("scan").stdout
        (entry,) = yaml.safe_load(scanned.read(FILE))["rejected_patterns"]
        assert (entry["tradeoff_axis"], entry["reason"]) == (pattern["tradeoff_axis"], "it depends")
        scanned.run("reopen", pattern["finding"])
        assert "Skipped: 0" in scanned.run("scan").stdout
        assert proposals(scanned)["emerging"]["status"] == "pending"


def test_the_ledger_remembers_when_the_proposals_file_is_gone(scanned):
    scanned.run("reject", proposals(scanned)["emerging"]["id"])
    (scanned.root / FILE).unlink()
    assert [finding["type"] for finding in scanned.shown("scan")] == ["drift"]


def test_review_does_not_ask_what_a_colleague_answered(scanned):
    before = scanned.read(FILE)
    scanned.run("reject", "p-002")
    scanned.write({FILE: before})
    assert [proposal["id"] for proposal in scanned.json("review", "--dry-run")["proposals"]] == ["p-001"]
    assert "Rejected: 1" in scanned.run("status").stdout


def test_the_proposals_file_remembers_when_the_ledger_is_gone(scanned, tmp_path):
    scanned.run("reject", f"{PLAN}:5")
    scanned.commit()
    assert [finding["type"] for finding in scanned.clone(tmp_path / "clone").shown("scan")] == ["emerging"]


def test_a_waiver_covers_one_work_item_and_a_rejection_all(repo):
    repo.commit({"PHILOSOPHY.md": PHILOSOPHY})
    repo.stage({PLAN: plan(TELEMETRY, bead="app-1")})
    (finding,) = repo.shown()
    repo.run("waive", finding["id"], "--reason", "opt-in")
    assert repo.git("status", "--porcelain") == f"A  {PLAN}"
    reworded = "We will add telemetry to the installer soon."
    repo.stage({"docs/prds/setup.md": plan(reworded, bead="app-1"), "docs/prds/b.md": plan(TELEMETRY, bead="app-2")})
    assert [(f["path"], f["id"]) for f in repo.shown()] == [("docs/prds/b.md", finding["id"])]
    repo.run("reject", "docs/prds/b.md:8")
    assert repo.shown() == []
    repo.run("reopen", finding["id"])
    assert len(repo.shown()) == 3


@pytest.mark.parametrize("verb", ["accept", "waive"])
def test_the_same_conflict_in_another_work_item_is_a_new_proposal(scanned, verb):
    scanned.run(verb, proposals(scanned)["drift"]["id"])
    scanned.commit({"docs/plans/updater.md": plan(TELEMETRY)}, "2026-04-01")
    assert "New proposals: 1 (0 emerging, 1 drift)" in scanned.run("scan").stdout
    assert "New proposals: 0" in scanned.run("scan").stdout
    assert (proposals(scanned)["drift"]["id"], proposals(scanned)["drift"]["status"]) == ("p-003", "pending")


def test_a_log_of_records_alone(repo):
    repo.commit({"docs/adr/0001-postgres.md": POSTGRES, "docs/adr/0002-logs.md": record("Logs", "We will log JSON.")})
    repo.commit({"docs/adr/0003-mongo.md": MONGO}, "2026-02-01")
    assert "1 reversal" in repo.run("scan").stdout
    assert "Mark docs/adr/0001-postgres.md as superseded?" in repo.run("review", stdin="accept\nyes\n").stdout
    superseded = POSTGRES.replace("Accepted", "Superseded by [0003-mongo.md](0003-mongo.md)")
    assert repo.read("docs/adr/0001-postgres.md") == superseded


def test_accepting_a_pattern_creates_the_principles_file(repo):
    repo.commit(FAIL_OPEN)
    (finding,) = repo.shown("scan", "--dry-run")
    repo.run("accept", finding["id"])
    assert repo.read("PHILOSOPHY.md").startswith("# Philosophy\n\n## ")
    assert proposals(repo)["emerging"]["proposed_text"] in repo.read("PHILOSOPHY.md")


@pytest.mark.parametrize("reference", ["p-099", "0123abcd", f"{PLAN}:1", "nowhere.md:3", "nonsense"])
def test_a_reference_to_nothing_is_a_usage_error(scanned, reference):
    assert reference.partition(":")[0] in scanned.run("reject", reference, code=2).stderr


def test_status(scanned):
    scanned.run("reject", proposals(scanned)["emerging"]["id"])
    text = scanned.run("status").stdout
    assert "  Artifacts scanned: 4\n\n  Proposals:\n    Pending:  1 (0 emerging, 1 drift)\n" in text
    assert "    Accepted: 0\n    Rejected: 1\n" in text and "  Rejected patterns: 1\n" in text
    scanned.run("accept", proposals(scanned)["drift"]["id"])
    assert scanned.json("status")["ladder"]["acceptance"] == 0.5


def test_explain_gives_the_reason_for_speech_and_for_silence(scanned):
    drift = proposals(scanned)["drift"]
    for reference in (drift["id"], drift["finding"], f"{PLAN}:5"):
        text = scanned.run("explain", reference).stdout
        assert "Level:      issue" in text and "Signals:" in text and TELEMETRY in text
    scanned.run("waive", drift["id"], "opt-in", "only")
    explained = scanned.json("explain", drift["id"])
    assert explained["finding"]["rung"] == "silent" and "opt-in only" in explained["reason"]
    assert [event["action"] for event in explained["history"]] == ["waive"]
    assert "no decision was read" in scanned.run("explain", f"{PLAN}:1").stdout


def test_an_audit_samples_silence(scanned):
    scanned.run("waive", f"{PLAN}:5")
    assert "Silent because: waived" in scanned.run("review", "--audit").stdout
    assert len(scanned.json("review", "--audit", "--sample", "1")["findings"]) == 1


def test_search_finds_an_earlier_decision(scanned):
    found = scanned.json("decisions", "--search", "quota store is down")["documents"]
    assert found[0]["path"] == "docs/plans/2026-01-20-quota.md"
    assert scanned.json("decisions", "--search", "zeppelin")["documents"] == []


def test_a_rejection_follows_a_rewording_but_not_another_subject(repo):
    repo.commit({"PHILOSOPHY.md": "# Philosophy\n\nNever rewrite. Wrap old in new.\n"})
    repo.stage({PLAN: plan("We will rewrite the kernel from scratch.")})
    repo.run("reject", f"{PLAN}:5")
    decisions = [
        "We have decided to rewrite the whole kernel from the ground up.",
        "We will rewrite the kernel from scratch in Rust next quarter, because it is slow.",
        "We will rewrite the scheduler from scratch.",
        "We will rewrite the billing service from scratch.",
    ]
    repo.stage({PLAN: plan(*decisions)})
    rejected = {f["excerpt"]: f["reason"].startswith("rejected") for f in repo.json("check")["findings"]}
    assert [rejected[decision] for decision in decisions] == [True, True, False, False]
