"""Makes the repositories that the benchmarks run in, each large in one way."""

import random
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from interlore_ci.documents.discovery import source_kind
from interlore_ci.ladder.event_format import encode_event
from interlore_ci.ladder.ledger import EMPTY_TREE, LEDGER_REF
from interlore_ci.model.finding import Event, Signature

EXAMPLE = Path(__file__).parent.parent / "examples/notebook"
PRINCIPLES = "# Principles\n\n- No telemetry.\n- Never rewrite the kernel.\n"
DRIFTING = "# Usage\n\n**Decision:** Add telemetry that sends usage analytics to our server.\n"
WAIVED = "docs/plans/insight.md"
_TOOLS = ("PostgreSQL", "MySQL", "Redis", "Kafka", "RabbitMQ", "Terraform", "React", "Vue", "Nginx", "Jenkins")
_WORDS = ("billing", "search", "export", "audit", "login", "report", "upload", "invoice", "archive", "backup", "queue")


def git(repo: Path, *args: str, stdin: str = "") -> str:
    identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com")
    done = subprocess.run(["git", *identity, *args], cwd=repo, input=stdin.encode(), check=True, capture_output=True)
    return done.stdout.decode().strip()


def clone(source: Path, target: Path) -> Path:
    """Its origin is a clone too, since `ci` pushes the ledger."""
    origin = target.with_suffix(".git")
    git(source, "clone", "-q", "--bare", ".", str(origin))
    git(origin, "clone", "-q", ".", str(target))
    git(target, "tag", "benchmark-start")
    return target


def restore(repo: Path) -> None:
    """Undo all that happened in a clone, but keep its cache."""
    git(repo, "reset", "-q", "--hard", "benchmark-start")
    git(repo, "clean", "-qfd")
    git(repo, "update-ref", "-d", LEDGER_REF)


def forget(repo: Path) -> None:
    """Remove the cache and the proposals."""
    shutil.rmtree(repo / ".git/interlore", ignore_errors=True)
    (repo / ".interlore/proposals.yaml").unlink(missing_ok=True)


@cache
def median_document(repo: Path) -> str:
    """By size: of those in docs/plans, or else of all decision documents in Markdown. The repository may be bare."""
    documents = []
    for record in git(repo, "ls-tree", "-r", "-l", "-z", "HEAD").split("\0")[:-1]:
        about, _, path = record.partition("\t")
        if about.startswith("100") and path.endswith(".md") and source_kind(path):
            documents.append((int(about.split()[3]), path))
    plans = [(size, path) for size, path in documents if path.rpartition("/")[0] == "docs/plans"]
    documents = sorted(plans or documents)
    if not documents:
        sys.exit(f"{repo} has no decision document in Markdown")
    return documents[len(documents) // 2][1]


def write(repo: Path, path: str, text: str) -> None:
    (repo / path).parent.mkdir(parents=True, exist_ok=True)
    (repo / path).write_text(text, encoding="utf-8")


def commit(repo: Path) -> None:
    git(repo, "add", "-A")
    git(repo, "commit", "-qm", "Change")


def example(repo: Path) -> Path:
    shutil.copytree(EXAMPLE, repo)
    git(repo, "init", "-q", "-b", "main")
    commit(repo)
    return repo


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
    note = small(repo).with_suffix(".note")
    with note.open("wb") as file:
        for number in range(events):
            signature = Signature("drift", (f"thing{number}", "use"), (), (f"rule{number % 50}",))
            rejection = Event("outcome", "2026-01-01T00:00:00Z", f"{number:08x}", "reject", signature)
            file.write(encode_event(rejection) + b"\n")
    git(repo, "notes", "--ref", LEDGER_REF, "add", "--file", str(note), EMPTY_TREE)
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
