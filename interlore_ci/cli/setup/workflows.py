"""Copies the workflows of ci/ into the repository, and has git fetch the ledger."""

import re
from functools import partial
from pathlib import Path

from interlore_ci.cli.setup.installation import Source, shipped
from interlore_ci.cli.setup.step import NO_SOURCE, Step, diff_of, is_unedited, removal, update
from interlore_ci.ladder.ledger import FETCH_REFSPEC
from interlore_ci.repo.files import write_atomic
from interlore_ci.repo.git import Git

FOLDER = ".github/workflows"
WORKFLOWS = ("pull-request.yml", "nightly.yml", "commands.yml", "fork-comment.yml")
PLACEHOLDER = "OWNER/interlore-ci@COMMIT"

# https://host/owner/name.git, ssh://git@host:22/owner/name, git@host:owner/name.git
_HOST = re.compile(r"(?:(?:https?|ssh|git)://)?(?:[^@/]{1,300}@)?(?P<host>\w[\w.-]{1,200})(?::\d{1,5})?[:/]")
_HOSTED = re.compile(_HOST.pattern + r"(?P<name>[\w.-]{1,100}/[\w.-]{1,100}?)(?:\.git)?/?")
_OTHER_FORGES = r"(?i)(?:^|\.)(?:gitlab|bitbucket|codeberg|gitea|forgejo|gitee|visualstudio)\.|(?:azure\.com|sr\.ht)$"
_SHARING = "if that repository is private, share it under Settings > Actions > General > Access"
_NAME = re.compile(r"^name: {1,9}(.{1,100}?)\r?$", re.MULTILINE)


def plan_workflows(git: Git, source: Source | None, upgrade: bool = False) -> list[Step]:
    origin = git.maybe("config", "remote.origin.url") or ""
    home = _HOST.match(origin)
    if home and re.search(_OTHER_FORGES, home["host"]) and not upgrade:
        return [Step("the workflows", "skipped", f"origin is on {home['host']}, which does not run GitHub's workflows")]
    action = source and _action(source, origin)
    existing = _workflow_names(git.root)
    steps = []
    for file in WORKFLOWS:
        path, text = f"{FOLDER}/interlore-{file}", shipped(f"ci/{file}")
        other = existing.get(_name(text))
        if upgrade and other:
            steps.append(_plan_upgrade(git.root, other, text, action))
        elif upgrade:
            continue
        elif other:
            steps.append(Step(other, "present"))
        elif Path(git.root, path).exists():
            steps.append(Step(path, "present"))
        elif action:
            write = partial(write_atomic, git.root, path, text.replace(PLACEHOLDER, action).encode())
            detail = f"uses {action}; {_SHARING}" if file == WORKFLOWS[0] else f"uses {action}"
            steps.append(Step(path, "add", detail, write))
    if not upgrade and len(steps) < len(WORKFLOWS):
        cause = f"GitHub cannot run an action from {source.url}" if source else "this copy's repository is not known"
        steps.append(Step("the workflows", "skipped", f"{cause}; {NO_SOURCE}"))
    return steps


def plan_workflows_removal(git: Git) -> list[Step]:
    existing = _workflow_names(git.root)
    steps = []
    for file in WORKFLOWS:
        text = shipped(f"ci/{file}")
        path = existing.get(_name(text))
        if path and _is_unedited(_read(git.root, path), text):
            steps.append(removal(git.root, path))
        elif path:
            steps.append(Step(path, "kept", "it was edited; delete it yourself"))
    return steps


def _plan_upgrade(root: str, path: str, text: str, action: str | None) -> Step:
    old = _read(root, path)
    if not action:  # today's workflow may not work with the revision that the file names
        return Step(path, "kept", f"GitHub cannot run an action from where this copy came from; {NO_SOURCE}")
    new = text.replace(PLACEHOLDER, action)
    if _is_unedited(old, text):
        return update(root, path, old, new)
    return Step(path, "kept", "it was edited, so take from this what you want", diff=diff_of(path, old, new))


def _is_unedited(workflow: str, shipped_text: str) -> bool:
    """Which repository and revision of interlore it uses makes no difference."""
    actions = re.findall(r"uses: (\S+)", workflow)
    return any(is_unedited(workflow.replace(action, PLACEHOLDER), shipped_text) for action in actions)


def _read(root: str, path: str) -> str:
    return Path(root, path).read_text(encoding="utf-8", errors="replace")


def plan_notes_fetch(git: Git) -> Step:
    subject = "the ledger in `git fetch`"
    if not git.maybe("config", "remote.origin.url"):
        return Step(subject, "skipped", "there is no remote named origin; run `interlore init` again once there is")
    if FETCH_REFSPEC in (git.maybe("config", "--get-all", "remote.origin.fetch") or "").split():
        return Step(subject, "present")
    add = partial(git.run, "config", "--add", "remote.origin.fetch", FETCH_REFSPEC)
    return Step(subject, "add", "so that the hook knows what was rejected or waived", add)


def _action(source: Source, origin: str) -> str | None:
    """What `uses:` says. A runner finds actions on github.com, and on the repository's own server."""
    hosted, home = _HOSTED.fullmatch(source.url), _HOSTED.fullmatch(origin)
    if hosted and hosted["host"] in ("github.com", home and home["host"]):
        return f"{hosted['name']}@{source.rev}"
    return None


def _workflow_names(root: str) -> dict[str, str]:
    """Name -> path, to recognise a workflow of ours that was pasted under another file name."""
    files = (file for file in sorted(Path(root, FOLDER).glob("*.y*ml")) if file.is_file())
    return {_name(file.read_text(encoding="utf-8", errors="replace")): f"{FOLDER}/{file.name}" for file in files}


def _name(workflow: str) -> str:
    found = _NAME.search(workflow)
    return found[1].strip("\"' ") if found else ""
