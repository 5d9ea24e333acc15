"""Whether a commit in this clone would really run our hook."""

import os
import shutil
from typing import NamedTuple

from interlore_ci.cli.setup.managers import IN_A_CONFIG, PREK_CONFIG, lefthook_config
from interlore_ci.cli.setup.plain_hook import BESIDE, CALLS_US, hooks_folder, kept_hook
from interlore_ci.cli.setup.pre_commit import CONFIG
from interlore_ci.repo.files import read_file
from interlore_ci.repo.git import Git


class HookState(NamedTuple):
    live: bool
    detail: str


def has_hook(git: Git) -> bool:
    """Whether a script or a manager's config names it, live or not."""
    return bool(_manager_config(git) or CALLS_US.search(_script(str(kept_hook(git)))))


def hook_state(git: Git) -> HookState:
    entry = hooks_folder(git) / "pre-commit"
    is_run = entry.is_file() and os.access(entry, os.X_OK)
    kept = _script(str(kept_hook(git)))
    if CALLS_US.search(kept):
        return _script_state(git, kept, is_run)
    config = _manager_config(git)
    if not config:
        return HookState(False, "it is not installed; run `interlore init`")
    managers = {CONFIG: ("pre-commit", "prek"), PREK_CONFIG: ("prek",)}.get(config, ("lefthook",))
    scripts = (_script(str(entry)) + kept).replace(b"pre_commit", b"pre-commit run")
    for manager in managers:
        # Every such script has "pre-commit" in it, as the name of the hook.
        sign = b"pre-commit run" if manager == "pre-commit" else manager.encode()
        if is_run and sign in scripts:
            return HookState(True, f"through {manager}")
    return HookState(False, f"it is in {config}, but not switched on in this clone; run `{managers[0]} install`")


def _script_state(git: Git, script: bytes, is_run: bool) -> HookState:
    if not is_run:
        return HookState(False, "git does not run its script, which is missing or not executable")
    if BESIDE.encode() in script and not kept_hook(git).with_name(BESIDE).is_file():
        return HookState(False, f"the script that it calls, {BESIDE}, is missing")
    python = git.maybe("config", "--type=path", "interlore.python") or ""
    if not os.path.exists(python) and not shutil.which("interlore"):
        return HookState(False, "its script cannot find interlore; run `interlore init`")
    return HookState(True, "as a git hook")


def _manager_config(git: Git) -> str | None:
    for path in (PREK_CONFIG, CONFIG, lefthook_config(git.root)):
        if path and IN_A_CONFIG.search((read_file(git.root, path) or b"").decode("utf-8", "replace")):
            return path
    return None


def _script(path: str) -> bytes:
    if not os.path.isfile(path):
        return b""
    with open(path, "rb") as file:
        return file.read(100_000)
