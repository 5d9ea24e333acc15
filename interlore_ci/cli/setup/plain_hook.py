"""Installs hooks/pre-commit as a git hook, beside the one that is there."""

import os
import re
import sys
from functools import partial
from pathlib import Path

from interlore_ci.cli.setup.installation import shipped
from interlore_ci.cli.setup.step import Step
from interlore_ci.repo.files import write_atomic
from interlore_ci.repo.git import Git

BESIDE = "interlore-pre-commit"
CALL = f'sh "$(dirname "$0")/{BESIDE}" || exit $?'
_CALLS_US = re.compile(rb"interlore(?:-pre-commit| check|\.failOn)")
_SHELL = re.compile(rb"#![^\n]{0,80}\b(?:ba|da|k|z)?sh\b[^\n]{0,80}\n")


def plan_plain_hook(git: Git) -> list[Step]:
    folder = hooks_folder(git)
    # husky regenerates the folder that core.hooksPath names, and runs the scripts in the one above it with sh.
    husky = folder.parts[-2:] == (".husky", "_")
    hook = (folder.parent if husky else folder) / "pre-commit"
    subject = f"the hook {os.path.relpath(hook, git.root) if hook.is_relative_to(git.root) else hook}"
    old = hook.read_bytes() if hook.is_file() else b""
    if _CALLS_US.search(old):
        return [Step(subject, "present"), *_plan_python(git)]
    if cause := _obstacle(git, hook, old, husky):
        return [Step(subject, "skipped", f"{cause}; have it run `interlore check --hook`")]

    def install() -> None:
        script = shipped("hooks/pre-commit").encode()
        _write_script(hook.with_name(BESIDE) if old else hook, script)
        if old:
            # The call goes first, because a hook may end with exit or exec.
            start = old.index(b"\n") + 1 if _SHELL.match(old) else 0
            _write_script(hook, old[:start] + CALL.encode() + b"\n" + old[start:])

    detail = f"one line in yours, which calls {BESIDE} beside it" if old else ""
    return [Step(subject, "add", detail, install), *_plan_python(git)]


def hooks_folder(git: Git) -> Path:
    return Path(git.text("rev-parse", "--path-format=absolute", "--git-path", "hooks"))


def _obstacle(git: Git, hook: Path, old: bytes, husky: bool) -> str:
    scope = (git.maybe("config", "--show-scope", "core.hooksPath") or "local").split()[0]
    if scope in ("global", "system") and not hook.is_relative_to(git.root):
        return f"core.hooksPath is a {scope} setting, so this hook serves other repositories too"
    if hook.parent.exists() and not hook.parent.is_dir():
        return "core.hooksPath is not a folder, so git runs no hook"
    if hook.is_symlink():
        return "it is a link to another file"
    if old and not (_SHELL.match(old) or (husky and not old.startswith(b"#!"))):
        return "it is not a shell script"
    if old and not husky and not os.access(hook, os.X_OK):
        return "it is switched off (not executable)"
    return ""


def _plan_python(git: Git) -> list[Step]:
    """Editors and git clients often run hooks without the user's PATH or virtual environment."""
    if os.path.exists(git.maybe("config", "--type=path", "interlore.python") or ""):
        return []
    record = partial(git.run, "config", "interlore.python", sys.executable)
    return [Step("interlore.python in git config", "add", f"the hook runs {sys.executable}", record)]


def _write_script(path: Path, data: bytes) -> None:
    is_new = not path.exists() or not path.stat().st_size
    write_atomic(str(path.parent), path.name, data)
    if is_new:
        path.chmod(0o755)
