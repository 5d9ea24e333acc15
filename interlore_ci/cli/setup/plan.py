"""What `init` found in a repository, and what it would add."""

import posixpath
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from interlore_ci.cli.setup.installation import Source, installed_from, without_credentials
from interlore_ci.cli.setup.plain_hook import plan_plain_hook
from interlore_ci.cli.setup.pre_commit import CONFIG, plan_pre_commit
from interlore_ci.cli.setup.step import Step
from interlore_ci.cli.setup.workflows import plan_notes_fetch, plan_workflows
from interlore_ci.documents.edit import add_to_section
from interlore_ci.engine.principles import principles_path
from interlore_ci.engine.session import Session
from interlore_ci.engine.survey import survey
from interlore_ci.model.errors import UsageError
from interlore_ci.model.finding import Pattern
from interlore_ci.model.result import Counts
from interlore_ci.repo.files import read_file, write_atomic
from interlore_ci.repo.git import Git
from interlore_ci.repo.snapshot import Snapshot

MOST_STARTERS = 10  # a first principles file should be short enough to read and to mean
_REVISION = re.compile(r"\w[\w./+-]{0,199}")


class Found(NamedTuple):
    counts: Counts
    folders: list[tuple[str, int]]  # with their numbers of documents, the fullest first
    principle_files: list[str]
    starters: list[Pattern]  # where there is no principles file, the best established patterns, to start one


def look(session: Session, snapshot: Snapshot) -> Found:
    result = survey(session, snapshot)
    files = list(snapshot.principle_scopes)
    # A pattern that is doubtful, or that someone rejected, has a silent finding.
    shown = {
        (*f.candidate.signature.against, *f.candidate.signature.chosen) for f in result.findings if f.level != "silent"
    }
    starters = [
        pattern
        for pattern in result.patterns
        if not files
        and pattern.classification == "established"
        and (pattern.tradeoff_axis, pattern.chosen_pole) in shown
    ]
    folders = Counter(posixpath.dirname(path) or "." for path in snapshot.sources)
    return Found(result.counts, folders.most_common(), files, starters[:MOST_STARTERS])


def start_principles(snapshot: Snapshot, patterns: list[Pattern]) -> None:
    root, path = snapshot.workspace.root, principles_path(snapshot)
    data = read_file(root, path) or b""
    for pattern in patterns:
        data = add_to_section(data, pattern.proposed_section, pattern.proposed_text, path)
    write_atomic(root, path, data)


def choose_source(url: str | None, rev: str | None) -> Source | None:
    """What the user gave, completed from where this copy was installed from."""
    if rev is not None and not _REVISION.fullmatch(rev):
        raise UsageError(f"--rev {rev}: expected a commit or a tag")
    if url and Path(url).is_dir():
        url = Path(url).resolve().as_uri()
    if url is not None and (":" not in url or not url.isprintable() or " " in url):
        raise UsageError("--repo: expected the URL of a git repository, as you would give it to `git clone`")
    installed = installed_from() or Source("", "")
    source = Source(without_credentials(url.removeprefix("git+")) if url else installed.url, rev or installed.rev)
    if any(source) and not all(source):
        raise UsageError("this copy does not record where it was installed from, so give both --repo and --rev")
    return source if all(source) else None


def plan(git: Git, source: Source | None, hook: bool, workflows: bool) -> list[Step]:
    steps = []
    if hook:
        config = read_file(git.root, CONFIG)
        steps += plan_plain_hook(git) if config is None else [plan_pre_commit(git, config, source)]
    if workflows:
        steps += plan_workflows(git, source)
    return [*steps, plan_notes_fetch(git)]
