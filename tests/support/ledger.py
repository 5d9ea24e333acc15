"""A bare remote, clones of it, and events to put in their ledgers."""

from interlore_ci.ladder import ledger
from interlore_ci.model.finding import Event
from interlore_ci.repo.git import Git
from tests.support.repo import Repo


def outcome(name, **fields):
    return Event("outcome", "2026-02-01T09:00:00Z", name, "reject")._replace(**fields)


def bare_remote(folder):
    source = Repo.create(folder / "source")
    source.commit({"README.md": "One\n"})
    source.commit({"README.md": "Two\n"})
    remote = source.clone(folder / "remote.git", "--bare")
    remote.git("config", "uploadpack.allowFilter", "true")
    return remote


def git_of(repo):
    return Git(str(repo.root))


def record(repo, *names):
    return ledger.append_events(git_of(repo), map(outcome, names))


def sync(repo, env=(), **options):
    git = git_of(repo)
    git.env.update(env)
    return ledger.sync(git, **options)


def recorded(repo):
    return sorted(event.finding for event in ledger.read_events(git_of(repo)))


def note(repo):
    """The ledger as plain git shows it."""
    return repo.git("notes", "--ref", "interlore", "show", ledger.EMPTY_TREE)


def add_raw_line(repo, line):
    repo.git("notes", "--ref", "interlore", "append", "-m", line, ledger.EMPTY_TREE)
