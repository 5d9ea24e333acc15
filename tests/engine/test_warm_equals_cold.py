"""What is carried forward from run to run gives the result of a first run."""

import json
import random
import shutil

from interlore_ci.repo.workspace import Workspace
from tests.support.drifting import DRIFTING, PRINCIPLES

TOOLS = ("PostgreSQL", "MySQL", "MongoDB", "Kafka", "RabbitMQ")
PURPOSES = ("billing", "search", "audit trails", "sessions", "exports", "invoices", "uploads")


def record(rng, number):
    choice = f"{rng.choice(TOOLS)} for {rng.choice(PURPOSES)}"
    replaces = f"Supersedes ADR {rng.randint(1, number + 2)}\n\n" if rng.random() < 0.3 else ""
    return f"# {number}. Use {choice}\n\nStatus: accepted\n\n{replaces}## Decision\n\nWe will use {choice}.\n"


def test_a_scan_after_each_change_equals_a_first_scan(repo, tmp_path):
    rng = random.Random(1)
    repo.commit({f"docs/adr/{number:04}-x.md": record(rng, number) for number in range(1, 41)})

    def compare():
        shutil.rmtree(tmp_path / "cold", ignore_errors=True)
        warm, cold = (repo.json("scan", "--dry-run", *flags) for flags in ((), ("--cache-dir", tmp_path / "cold")))
        assert warm["findings"] and (warm["findings"], warm["counts"]) == (cold["findings"], cold["counts"])

    compare()
    for step in range(6):
        number = rng.choice([rng.randint(1, 40), 41 + step])
        repo.commit({f"docs/adr/{number:04}-{rng.choice('xxy')}.md": record(rng, number)}, f"2026-02-0{step + 1}")
        compare()
    repo.git("checkout", "-qb", "side", "HEAD~3")
    repo.commit({"docs/plans/speed.md": DRIFTING}, "2026-02-04")
    compare()
    repo.git("checkout", "-q", "main")
    repo.commit(PRINCIPLES, "2026-03-01")
    compare()
    repo.git("merge", "-q", "--no-edit", "side")
    compare()
    repo.git("mv", "docs/adr/0002-x.md", "docs/adr/0002-renamed.md")
    repo.commit(day="2026-03-02")
    compare()


def test_patterns_and_searches_follow_each_change(repo, tmp_path):
    plan = "# Plan {}\n\n## Decisions\n\n- We will use tabs rather than spaces in the {} module.\n"
    repo.commit({f"docs/plans/{name}.md": plan.format(name, name) for name in PURPOSES if " " not in name})
    seen = []

    def results(*flags):
        found = repo.json("decisions", "--search", "tabs in a module", *flags)
        return repo.json("scan", "--dry-run", *flags)["patterns"], found

    def compare():
        shutil.rmtree(tmp_path / "cold", ignore_errors=True)
        warm = results()
        assert all(warm) and warm == results() == results("--cache-dir", tmp_path / "cold")
        assert warm not in seen
        seen.append(warm)

    compare()
    assert repo.json("explain", "docs/plans/search.md:5")["finding"]["type"] == "emerging"
    assert repo.json("explain", "docs/plans/search.md:1")["finding"] is None
    repo.commit({"docs/plans/billing.md": plan.format("billing", "ledger")}, "2026-02-01")
    compare()
    repo.commit({"PHILOSOPHY.md": "# Philosophy\n\n- Use tabs rather than spaces.\n"}, "2026-02-02")
    compare()
    repo.commit({"PHILOSOPHY.md": "# Philosophy\n\n- Use spaces rather than tabs.\n"}, "2026-02-03")
    compare()
    repo.commit({".interlore/config.yaml": "exclude: [docs/plans/search.md]\n"}, "2026-02-04")
    compare()


def test_the_first_check_of_a_long_log_equals_the_second(repo):
    rng = random.Random(2)
    repo.commit({f"docs/adr/{number:04}-x.md": record(rng, number) for number in range(1, 121)})
    repo.write({"docs/adr/0121-x.md": record(rng, 121).replace("## Decision", "Supersedes ADR 120\n\n## Decision")})
    repo.git("add", "-A")
    first, second = repo.json("check"), repo.json("check")
    assert first["counts"]["records"] > 80
    assert (first["findings"], first["counts"]) == (second["findings"], second["counts"])


def test_context_follows_the_records_and_the_draft_s_place_and_date(repo, tmp_path):
    def log(*entries):
        return "# Decisions\n\n" + "".join(
            f"## DEC-00{number}: Use {tool} for billing\n\nDate: 2026-0{number}-01\nStatus: accepted\n\n"
            f"Decision: We will use {tool} for billing.\n\n"
            for number, tool in enumerate(entries, 1)
        )

    seen = []

    def compare(place):
        shutil.rmtree(tmp_path / "cold", ignore_errors=True)
        asked = ("context", "--about", "billing with Kafka", "--as", place)
        warm = repo.json(*asked)["rules"]
        assert warm == repo.json(*asked)["rules"] == repo.json(*asked, "--cache-dir", tmp_path / "cold")["rules"]
        assert warm and warm not in seen
        seen.append(warm)

    own = "# 1. Use Kafka for billing\n\nStatus: {}\n\n## Decision\n\nWe will use Kafka for billing.\n"
    repo.commit({"docs/DECISIONS.md": log("MySQL", "Redis", "Kafka"), "api/docs/adr/1-x.md": own.format("accepted")})
    compare("docs/plans/2026-06-01-x.md")
    compare("docs/plans/2026-01-15-x.md")
    compare("web/docs/plans/2026-06-01-x.md")
    repo.write({"api/docs/adr/1-x.md": own.format("rejected")})
    compare("api/docs/plans/2026-06-01-x.md")


def test_scans_that_keep_the_cache_write_the_same_proposals_as_scans_that_lose_it(repo, tmp_path, monkeypatch):
    monkeypatch.setattr(Workspace, "now", staticmethod(lambda: "2026-06-01T00:00:00Z"))
    file, seen = repo.root / ".interlore/proposals.yaml", set()

    def scan(before, *flags):
        file.write_bytes(before)
        result = repo.json("scan", *flags)
        del result["parsed"]
        return result, file.read_bytes()

    def compare(files=None):
        repo.write(files or {})
        shutil.rmtree(tmp_path / "cold", ignore_errors=True)
        before = file.read_bytes()
        cold = scan(before, "--cache-dir", tmp_path / "cold")
        assert scan(before) == cold and repr(cold) not in seen
        seen.add(repr(cold))

    def deciding(name, text):
        return {f"docs/plans/{name}.md": f"# Plan for {name}\n\n**Decision:** {text}\n"}

    tabs, queue = "Use tabs rather than spaces.", "We will drain the zebra queue nightly."
    for day, name in enumerate(("billing", "search", "exports"), 1):
        repo.commit(deciding(name, tabs), f"2026-0{day}-01")
    repo.run("scan")
    compare(deciding("uploads", tabs))
    compare(deciding("billing", "Use spaces rather than tabs."))
    compare(deciding("invoices", queue) | deciding("sessions", queue))
    compare({"docs/plans/speed.md": DRIFTING, **PRINCIPLES})
    repo.git("mv", "docs/plans/search.md", "docs/plans/lookup.md")
    compare()
    (repo.root / "docs/plans/exports.md").unlink()
    compare()
    compare({"PHILOSOPHY.md": "# Philosophy\n\n- Never drain the zebra queue.\n- Use tabs rather than spaces.\n"})
    poles = [{"name": name, "principle": f"Work {name}.", "cues": [name]} for name in ("nightly", "hourly")]
    compare({".interlore/config.yaml": json.dumps({"tradeoffs": [{"axis": "nightly vs hourly", "poles": poles}]})})
    file.write_bytes(file.read_bytes().replace(b"proposals:\n", b"proposals:\n# ask Operations\n", 1))
    compare(deciding("audit", queue))
    compare(deciding("backup", queue))
    assert b"# ask Operations" in file.read_bytes()
