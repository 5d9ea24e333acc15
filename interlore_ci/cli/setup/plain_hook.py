"""Installs hooks/pre-commit as a git hook, beside the one that is there."""

import os
import re
import sys
from functools import partial
from pathlib import Path

from interlore_ci.cli.setup.installation import shipped
from interlore_ci.cli.setup.step import Step, diff_of, is_unedited
from interlore_ci.repo.files import write_atomic
from interlore_ci.repo.git import Git

BESIDE = "interlore-pre-commit"
# The comment swallows the carriage return of a CRLF checkout.
CALL = f'sh "$(dirname "$0")/{BESIDE}" || exit $? # interlore'
ATTRIBUTES = f"/pre-commit eol=lf\n/{BESIDE} eol=lf\n"
_OUR_CALL = re.compile(rb'(?m)^sh "\$\(dirname "\$0"\)/interlore-pre-commit" \|\| exit \$\?(?: # interlore)?\r?\n')
CALLS_US = re.compile(rb"interlore(?:-pre-commit| check|\.failOn)")
_SHELL = re.compile(rb"#![^\n]{0,80}\b(?:ba|da|k|z)?sh\b[^\n]{0,80}\n")


def plan_plain_hook(git: Git, upgrade: bool = False) -> list[Step]:
    hook, husky = kept_hook(git), is_husky(git)
    subject = f"the hook {_shown(git, hook)}"
    old = hook.read_bytes() if hook.is_file() else b""
    if CALLS_US.search(old):
        steps = _plan_upgrade(git, hook) if upgrade else [Step(subject, "present")]
        return [*steps, *plan_python(git)]
    cause = _obstacle(git, hook, old, husky)
    if cause:
        return [Step(subject, "skipped", f"{cause}; have it run `interlore check --hook`")]

    def install() -> None:
        script = shipped("hooks/pre-commit").encode()
        _write_script(hook.with_name(BESIDE) if old else hook, script)
        if old:
            # The call goes first, because a hook may end with exit or exec.
            start = old.index(b"\n") + 1 if _SHELL.match(old) else 0
            _write_script(hook, old[:start] + CALL.encode() + b"\n" + old[start:])

    detail = f"one line in yours, which calls {BESIDE} beside it" if old else ""
    return [Step(subject, "add", detail, install), *_plan_attributes(git, hook), *plan_python(git)]


def plan_plain_hook_removal(git: Git) -> list[Step]:
    hook = kept_hook(git)
    steps = []
    for script in (hook, hook.with_name(BESIDE)):
        data = script.read_bytes() if script.is_file() and not script.is_symlink() else b""
        subject = f"the hook {_shown(git, script)}"
        if _is_our_script(data):
            steps.append(Step(subject, "remove", "", script.unlink))
        elif _OUR_CALL.search(data):
            write = partial(_write_script, script, _OUR_CALL.sub(b"", data))
            steps.append(Step(f"our line in {subject}", "remove", "", write))
        elif CALLS_US.search(data):
            steps.append(Step(subject, "kept", "it was edited; take interlore out of it yourself"))
    attributes = hook.with_name(".gitattributes")
    if attributes.is_file() and attributes.read_bytes().split() == ATTRIBUTES.encode().split():
        steps.append(Step(_shown(git, attributes), "remove", "", attributes.unlink))
    return steps


def _plan_upgrade(git: Git, hook: Path) -> list[Step]:
    steps = []
    new = shipped("hooks/pre-commit")
    for script in filter(Path.is_file, (hook, hook.with_name(BESIDE))):
        data, path = script.read_bytes(), _shown(git, script)
        old = data.decode("utf-8", "replace")
        mended = new.encode() if _is_our_script(data) else _OUR_CALL.sub(lambda _: f"{CALL}\n".encode(), data)
        diff = diff_of(path, old, mended.decode("utf-8", "replace"))
        if diff:
            steps.append(Step(f"the hook {path}", "update", "", partial(_write_script, script, mended), diff))
        elif _is_our_script(data) or _OUR_CALL.search(data):
            steps.append(Step(f"the hook {path}", "present"))
        else:
            steps.append(Step(f"the hook {path}", "kept", "it is not as `init` wrote it"))
    return steps + _plan_attributes(git, hook)


def _plan_attributes(git: Git, hook: Path) -> list[Step]:
    """A script that git itself runs needs LF in its first line, also in a colleague's checkout."""
    attributes = hook.with_name(".gitattributes")
    is_tracked = hook.is_relative_to(git.root) and not hook.is_relative_to(git.common_dir)
    if not is_tracked or is_husky(git) or attributes.exists():
        return []
    write = partial(write_atomic, str(hook.parent), attributes.name, ATTRIBUTES.encode())
    return [Step(_shown(git, attributes), "add", "so that the hook keeps its line ends", write)]


def _is_our_script(data: bytes) -> bool:
    return is_unedited(data.decode("utf-8", "replace"), shipped("hooks/pre-commit"))


def _shown(git: Git, path: Path) -> str:
    return os.path.relpath(path, git.root) if path.is_relative_to(git.root) else str(path)


def is_husky(git: Git) -> bool:
    folder = hooks_folder(git)
    return folder.name == "_" and (folder.parent.name == ".husky" or (folder / "h").is_file())


def kept_hook(git: Git) -> Path:
    """Husky writes the folder that core.hooksPath names afresh, and runs the scripts in the one above it with sh."""
    folder = hooks_folder(git)
    return (folder.parent if is_husky(git) else folder) / "pre-commit"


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


def plan_python(git: Git) -> list[Step]:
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
