"""Makes the repositories that the benchmarks run in, each large in one way."""

import random
import subprocess
from pathlib import Path

from interlore_ci.ladder.ledger import append_events
from interlore_ci.model.finding import Event, Signature
from interlore_ci.repo.git import Git

PRINCIPLES = "# Principles\n\n- No telemetry.\n- Never rewrite the kernel.\n"
DRIFTING = "# Usage\n\n**Decision:** Add telemetry that sends usage analytics to our server.\n"
WAIVED = "docs/plans/insight.md"
_TOOLS = ("PostgreSQL", "MySQL", "Redis", "Kafka", "RabbitMQ", "Terraform", "React", "Vue", "Nginx", "Jenkins")
_WORDS = ("billing", "search", "export", "audit", "login", "report", "upload", "invoice", "archive", "backup", "queue")


def git(repo: Path, *args: str, stdin: str = "") -> None:
    identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com")
    subprocess.run(["git", *identity, *args], cwd=repo, input=stdin.encode(), check=True, capture_output=True)


def clone(source: Path, target: Path) -> Path:
    git(source, "clone", "-q", ".", str(target))
    return target


def write(repo: Path, path: str, text: str) -> None:
    (repo / path).parent.mkdir(parents=True, exist_ok=True)
    (repo / path).write_text(text, encoding="utf-8")


def commit(repo: Path) -> None:
    git(repo, "add", "-A")
    git(repo, "commit", "-qm", "Change")


def small(repo: Path, records: int = 3) -> Path:
    write(repo, "PHILOSOPHY.md", PRINCIPLES)
    git(repo, "init", "-q", "-b", "main")
    for number in range(1, records + 1):
        write_record(repo, number)
    commit(repo)
    return repo


def write_record(repo: Path, number: int) -> None:
    chance = random.Random(number)
    choice = f"{chance.choice(_TOOLS)} for {' '.join(chance.sample(_WORDS, 3))}"
    text = f"# {number}. Use {choice}\n\nStatus: accepted\n\n## Decision\n\nWe will use {choice}.\n"
    write(repo, f"docs/adr/{number:05}-choice-{number}.md", text)


def with_ledger(repo: Path, events: int) -> Path:
    rejections = []
    for number in range(events):
        signature = Signature("drift", (f"thing{number}", "use"), (), (f"rule{number % 50}",))
        rejections.append(Event("outcome", "2026-01-01T00:00:00Z", f"{number:08x}", "reject", signature))
    append_events(Git(small(repo)), rejections)
    return repo


def with_history(repo: Path, commits: int) -> Path:
    """After that many commits of code, a document is waived and then renamed."""
    small(repo)
    stream = []
    for number in range(commits):
        stream.append(f"commit refs/heads/main\ncommitter B <b@example.com> {1_600_000_000 + number} +0000\ndata 1\nx")
        if number == 0:
            stream.append("from refs/heads/main^0")
        stream.append(f"M 644 inline src/{number % 997}.py\ndata {len(str(number))}\n{number}\n")
    git(repo, "fast-import", "--quiet", stdin="\n".join(stream))
    git(repo, "reset", "-q", "--hard")
    write(repo, "docs/plans/usage.md", DRIFTING)
    commit(repo)
    subprocess.run(["interlore", "waive", "docs/plans/usage.md:3"], cwd=repo, check=True, capture_output=True)
    git(repo, "mv", "docs/plans/usage.md", WAIVED)
    commit(repo)
    return repo
