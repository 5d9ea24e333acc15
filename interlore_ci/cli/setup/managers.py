"""Adds our hook to the config of prek or lefthook, which write git's hook afresh at each install."""

import io
import json
import os
import re
import tomllib
from functools import partial
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.util import load_yaml_guess_indent

from interlore_ci.cli.setup.installation import Source
from interlore_ci.cli.setup.plain_hook import hooks_folder, plan_python
from interlore_ci.cli.setup.step import NO_SOURCE, Step, update
from interlore_ci.documents.safe_yaml import load_yaml
from interlore_ci.model.errors import BadFileError
from interlore_ci.repo.files import read_file, write_atomic
from interlore_ci.repo.git import Git

PREK_CONFIG = "prek.toml"
LEFTHOOK_CONFIGS = tuple(
    f"{name}.{extension}"
    for name in ("lefthook", ".lefthook", ".config/lefthook")
    for extension in ("yml", "yaml", "toml", "json", "jsonc")
)
_YAML_SUFFIXES = (".yml", ".yaml")
# Where interlore is not installed, the commit goes on.
LEFTHOOK_COMMAND = (
    'python=$(git config interlore.python) && "$python" -P -m interlore_ci check --hook'
    " || interlore check --hook || true"
)
IN_A_CONFIG = re.compile(r"""(?m)^[^#\n]*(?:\bid["']?\s*[:=]\s*["']?interlore\b|interlore(?:_ci)? check\b)""")
_PREK_ENTRY = re.compile(
    r'\r?\n\[\[repos\]\]\r?\nrepo = ".*"\r?\nrev = ".*"\r?\nhooks = \[\{ id = "interlore" \}\]\r?\n'
)
# ruamel.yaml drops a `---` with the comments above it, and guesses only the indentation of lists.
_DOCUMENT_START = re.compile(r"\A\ufeff?(?:[ \t]*(?:#.*)?\n)*---[ \t]*(?:#.*)?\n")
_NESTED_KEY = re.compile(r"(?m)^[\w-]+:[ \t]*(?:#.*)?\n(?:[ \t]*(?:#.*)?\n)*( +)\w")


def lefthook_config(root: str) -> str | None:
    return next((path for path in LEFTHOOK_CONFIGS if os.path.isfile(os.path.join(root, path))), None)


def config_text(root: str, path: str) -> str:
    try:
        return (read_file(root, path) or b"").decode("utf-8")
    except UnicodeError:
        raise BadFileError(path, None, "it is not UTF-8 text") from None


def plan_prek(git: Git, source: Source | None, upgrade: bool) -> Step:
    subject = f"the hook in {PREK_CONFIG}"
    text = config_text(git.root, PREK_CONFIG)
    if upgrade and source and _PREK_ENTRY.search(text):
        entry = _prek_entry(source, text)
        return update(git.root, PREK_CONFIG, text, _PREK_ENTRY.sub(lambda _: entry, text))
    if IN_A_CONFIG.search(text):
        return Step(subject, "present", _how_to_switch_on(git, "prek"))
    if source is None:
        return Step(subject, "skipped", f"this copy's repository is not known; {NO_SOURCE}")
    edited = text + _prek_entry(source, text)
    try:
        tomllib.loads(edited.removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError as error:
        entry = " ".join(_prek_entry(source, "").split())
        return Step(subject, "skipped", f"it would not be valid TOML ({error}); add the like of: {entry}")
    write = partial(write_atomic, git.root, PREK_CONFIG, edited.encode())
    return Step(subject, "add", _how_to_switch_on(git, "prek"), write)


def plan_prek_removal(git: Git) -> list[Step]:
    subject = f"the hook in {PREK_CONFIG}"
    text = config_text(git.root, PREK_CONFIG)
    if _PREK_ENTRY.search(text):
        write = partial(write_atomic, git.root, PREK_CONFIG, _PREK_ENTRY.sub("", text).encode())
        return [Step(subject, "remove", "", write)]
    return [Step(subject, "kept", "it was edited; take it out yourself")] if IN_A_CONFIG.search(text) else []


def _prek_entry(source: Source, text: str) -> str:
    url, rev = json.dumps(source.url), json.dumps(source.rev)
    entry = f'\n[[repos]]\nrepo = {url}\nrev = {rev}\nhooks = [{{ id = "interlore" }}]\n'
    return _with_line_ends_of(text, entry)


def plan_lefthook(git: Git, path: str) -> list[Step]:
    subject = f"the hook in {path}"
    text = config_text(git.root, path)
    if IN_A_CONFIG.search(text):
        return [Step(subject, "present", _how_to_switch_on(git, "lefthook")), *plan_python(git)]
    edited = _with_lefthook_command(text, LEFTHOOK_COMMAND) if path.endswith(_YAML_SUFFIXES) else None
    if edited is None:
        advice = "add a pre-commit command `interlore check --hook`"
        return [Step(subject, "skipped", f"{_why_not_edited(path, text)}; {advice}")]
    write = partial(write_atomic, git.root, path, edited.encode())
    return [Step(subject, "add", _how_to_switch_on(git, "lefthook"), write), *plan_python(git)]


def plan_lefthook_removal(git: Git) -> list[Step]:
    path = lefthook_config(git.root)
    text = config_text(git.root, path) if path else ""
    if not path or not IN_A_CONFIG.search(text):
        return []
    subject = f"the hook in {path}"
    edited = _with_lefthook_command(text, None) if path.endswith((".yml", ".yaml")) else None
    if edited is None or IN_A_CONFIG.search(edited):
        return [Step(subject, "kept", "it is not as `init` writes it; take it out yourself")]
    return [Step(subject, "remove", "", partial(write_atomic, git.root, path, edited.encode()))]


def _why_not_edited(path: str, text: str) -> str:
    try:
        if path.endswith(_YAML_SUFFIXES):
            load_yaml(path, text.encode())
    except BadFileError as error:
        return str(error)
    return "we do not edit this file"


def _with_lefthook_command(text: str, command: str | None) -> str | None:
    """The config with our command set, or without it. None if it is not a mapping that we can edit."""
    plain = text.replace("\r\n", "\n")
    start = _DOCUMENT_START.match(plain)
    head = start[0] if start else ""
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = 10_000
    try:
        config, indent, offset = load_yaml_guess_indent(plain.removeprefix(head), yaml=yaml)
    except YAMLError:
        return None
    if config is None and command:  # `lefthook install` starts a config of nothing but comments
        addition = f"\npre-commit:\n  commands:\n    interlore:\n      run: {command}\n"
        return text + _with_line_ends_of(text, addition)
    hook = _mapping(config, "pre-commit")
    commands = _mapping(hook, "commands")
    if commands is None:
        return None
    if command:
        commands["interlore"] = {"run": command}
    else:
        commands.pop("interlore", None)
    if not commands:
        del hook["commands"]
    if not hook:
        del config["pre-commit"]
    stream = io.StringIO()
    nested = _NESTED_KEY.search(plain)
    yaml.indent(mapping=len(nested[1]) if nested else None, sequence=indent, offset=offset)
    yaml.dump(config, stream)
    return _with_line_ends_of(text, head + stream.getvalue())


def _mapping(parent: Any, key: str) -> Any:
    """The mapping under that key, added if it is missing. None if something else is there."""
    if not isinstance(parent, dict):
        return None
    if parent.get(key) is None:
        parent[key] = {}
    return parent[key] if isinstance(parent[key], dict) else None


def _with_line_ends_of(model: str, text: str) -> str:
    return text.replace("\n", "\r\n") if "\r\n" in model else text


def _how_to_switch_on(git: Git, manager: str) -> str:
    is_installed = (hooks_folder(git) / "pre-commit").exists()
    return "" if is_installed else f"switch it on with `{manager} install`"
