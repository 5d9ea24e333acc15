"""What `init` found in a repository, and what it would add."""

import os
import posixpath
import re
import shutil
from collections import Counter
from functools import partial
from pathlib import Path
from typing import NamedTuple

from interlore_ci.cli.setup.agents import installed_hosts, plan_agents, plan_agents_removal
from interlore_ci.cli.setup.hook_state import has_hook
from interlore_ci.cli.setup.installation import Source, installed_from, without_credentials
from interlore_ci.cli.setup.managers import (
    PREK_CONFIG,
    lefthook_config,
    plan_lefthook,
    plan_lefthook_removal,
    plan_prek,
    plan_prek_removal,
)
from interlore_ci.cli.setup.plain_hook import plan_plain_hook, plan_plain_hook_removal
from interlore_ci.cli.setup.pre_commit import CONFIG, plan_pre_commit, plan_pre_commit_removal
from interlore_ci.cli.setup.step import Step
from interlore_ci.cli.setup.workflows import plan_notes_fetch, plan_workflows, plan_workflows_removal
from interlore_ci.documents.edit import add_to_section
from interlore_ci.engine.pipeline import count_read
from interlore_ci.engine.principles import principles_path
from interlore_ci.engine.reading import overviews
from interlore_ci.engine.session import Session
from interlore_ci.engine.survey import Survey, survey
from interlore_ci.ladder.ledger import FETCH_REFSPEC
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
    files = list(snapshot.principle_scopes)
    folders = Counter(posixpath.dirname(path) or "." for path in snapshot.sources).most_common()
    if not files:
        result = survey(session, snapshot)
        return Found(result.counts, folders, files, _starters(result))
    read = overviews(snapshot)
    counts = count_read(snapshot, len(read), sum(overview.decision_count for overview in read))
    return Found(counts, folders, files, [])


def _starters(result: Survey) -> list[Pattern]:
    # A pattern that is doubtful, or that someone rejected, has a silent finding.
    shown = {
        (*f.candidate.signature.against, *f.candidate.signature.chosen) for f in result.findings if f.level != "silent"
    }
    starters = [
        pattern
        for pattern in result.patterns
        if pattern.classification == "established" and (pattern.tradeoff_axis, pattern.chosen_pole) in shown
    ]
    return starters[:MOST_STARTERS]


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
    if rev and re.fullmatch(r"[0-9a-f]{7,39}", rev):
        if not installed.rev.startswith(rev):
            raise UsageError(f"--rev {rev}: GitHub cannot run an action at a shortened commit; give all 40 digits")
        rev = installed.rev
    source = Source(without_credentials(url.removeprefix("git+")) if url else installed.url, rev or installed.rev)
    if any(source) and not all(source):
        raise UsageError("this copy does not record where it was installed from, so give both --repo and --rev")
    return source if all(source) else None


def plan(git: Git, source: Source | None, hook: bool, workflows: bool) -> list[Step]:
    steps = _plan_hook(git, source, upgrade=False) if hook else []
    if workflows:
        steps += plan_workflows(git, source)
    return [*steps, plan_notes_fetch(git)]


def plan_upgrade(git: Git, source: Source | None, hook: bool, workflows: bool) -> list[Step]:
    """Only what is there already."""
    steps = _plan_hook(git, source, upgrade=True) if hook and has_hook(git) else []
    if workflows:
        steps += plan_workflows(git, source, upgrade=True)
    return steps + plan_agents(git.root, installed_hosts(git.root), upgrade=True)


def plan_removal(git: Git, verdicts_dir: str) -> list[Step]:
    """The ledger and `.interlore/` hold people's answers and settings, and stay."""
    steps = [
        *plan_plain_hook_removal(git),
        *plan_pre_commit_removal(git),
        *plan_prek_removal(git),
        *plan_lefthook_removal(git),
        *plan_workflows_removal(git),
        *plan_agents_removal(git.root),
    ]
    if FETCH_REFSPEC in (git.maybe("config", "--get-all", "remote.origin.fetch") or "").split():
        unset = partial(git.run, "config", "--fixed-value", "--unset-all", "remote.origin.fetch", FETCH_REFSPEC)
        steps.append(Step("the ledger from `git fetch`", "remove", "", unset))
    if git.settings():
        remove = partial(git.run, "config", "--local", "--remove-section", "interlore")
        steps.append(Step("the interlore settings in git config", "remove", ", ".join(git.settings()), remove))
    if os.path.isdir(verdicts_dir):
        steps.append(Step("the stored verdicts", "remove", "", partial(shutil.rmtree, verdicts_dir)))
    return steps


def _plan_hook(git: Git, source: Source | None, upgrade: bool) -> list[Step]:
    config = read_file(git.root, CONFIG)
    lefthook = lefthook_config(git.root)
    if read_file(git.root, PREK_CONFIG) is not None:  # prek prefers this file to pre-commit's
        return [plan_prek(git, source, upgrade)]
    if config is not None:
        return [plan_pre_commit(git, config, source, upgrade)]
    if lefthook:
        return plan_lefthook(git, lefthook)
    return plan_plain_hook(git, upgrade)
