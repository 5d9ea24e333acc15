"""Adds our hook and skill to coding agents' project settings, and takes them out. People's settings stay."""

import json
import os
import re
from collections.abc import Sequence
from functools import partial

from interlore_ci.agents.hosts import HOSTS, Host, Json
from interlore_ci.cli.setup.installation import shipped
from interlore_ci.cli.setup.step import Step, diff_of, is_unedited, removal, update
from interlore_ci.model.errors import UsageError
from interlore_ci.repo.files import read_file, write_atomic

NAMES = sorted(host.name for host in HOSTS)
SKILL = "interlore/SKILL.md"
_CALLS_US = re.compile(r"interlore(?:_ci)? agent-hook")


def choose_hosts(root: str, names: Sequence[str]) -> list[Host]:
    """With no name, those that the repository shows signs of."""
    if names:
        return [host for host in HOSTS if host.name in names]
    hosts = [host for host in HOSTS if any(os.path.exists(os.path.join(root, sign)) for sign in host.signs)]
    if not hosts:
        raise UsageError(f"--agents: the repository shows no sign of a coding agent; name some of {', '.join(NAMES)}")
    return hosts


def installed_hosts(root: str) -> list[Host]:
    return [host for host in HOSTS if _CALLS_US.search(_text(root, host.settings_path))]


def plan_agents(root: str, hosts: Sequence[Host], upgrade: bool = False) -> list[Step]:
    steps = [_plan_hook(root, host) for host in hosts]
    for folder in sorted({host.skills_folder for host in hosts}):
        steps.append(_plan_skill(root, f"{folder}/{SKILL}", upgrade))
    return steps


def plan_agents_removal(root: str) -> list[Step]:
    steps = [_plan_hook_removal(root, host) for host in installed_hosts(root)]
    for folder in sorted({host.skills_folder for host in HOSTS}):
        path = f"{folder}/{SKILL}"
        text = _text(root, path)
        if is_unedited(text, shipped(f"skills/{SKILL}")):
            steps.append(removal(root, path))
        elif text:
            steps.append(Step(path, "kept", "it was edited; delete it yourself"))
    return steps


def _plan_hook(root: str, host: Host) -> Step:
    subject = f"the {host.name} hook in {host.settings_path}"
    text = _text(root, host.settings_path)
    if _CALLS_US.search(text):
        return Step(subject, "present")
    settings = _parsed(text)
    if settings is None:
        return Step(subject, "skipped", f"it is not plain JSON of the usual shape; add {json.dumps(host.settings)}")
    defaults: Json = host.settings | {"hooks": {}}
    for key, value in defaults.items():
        settings.setdefault(key, value)
    for event, entries in host.settings["hooks"].items():
        settings["hooks"].setdefault(event, []).extend(entries)
    detail = "approve it once, with /hooks" if host.name == "codex" else ""
    return Step(subject, "add", detail, partial(write_atomic, root, host.settings_path, _laid_out(settings, text)))


def _plan_hook_removal(root: str, host: Host) -> Step:
    subject = f"the {host.name} hook in {host.settings_path}"
    text = _text(root, host.settings_path)
    settings = _parsed(text)
    if settings is None or "hooks" not in settings:
        return Step(subject, "kept", "it is not plain JSON of the usual shape; take the entries out yourself")
    for event, entries in list(settings["hooks"].items()):
        others = _without_ours(entries)
        if entries and not others:
            del settings["hooks"][event]
        else:
            settings["hooks"][event] = others
    if not settings["hooks"]:
        del settings["hooks"]
    if settings.keys() <= {"version"}:
        return removal(root, host.settings_path)
    return Step(subject, "remove", "", partial(write_atomic, root, host.settings_path, _laid_out(settings, text)))


def _without_ours(entries: list[Json]) -> list[Json]:
    """An entry is a hook, or a group of hooks that may hold other people's too."""
    kept = []
    for entry in entries:
        if not _CALLS_US.search(json.dumps(entry)):
            kept.append(entry)
        elif isinstance(entry, dict) and _without_ours(entry.get("hooks", [])):
            kept.append(entry | {"hooks": _without_ours(entry["hooks"])})
    return kept


def _plan_skill(root: str, path: str, upgrade: bool) -> Step:
    old, new = _text(root, path), shipped(f"skills/{SKILL}")
    if not old:
        return Step(f"the skill {path}", "add", "", partial(write_atomic, root, path, new.encode()))
    if not upgrade:
        return Step(f"the skill {path}", "present")
    if is_unedited(old, new):
        return update(root, path, old, new)
    return Step(path, "kept", "it was edited, so take from this what you want", diff=diff_of(path, old, new))


def _text(root: str, path: str) -> str:
    return (read_file(root, path) or b"").decode("utf-8-sig", "surrogateescape")


def _parsed(text: str) -> Json | None:
    """None for a file that we could not write back whole, such as one with comments."""
    try:
        settings = json.loads(text.encode()) if text.strip() else {}
    except ValueError:
        return None
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(hooks, dict) or not all(isinstance(entries, list) for entries in hooks.values()):
        return None
    return dict(settings)


def _laid_out(settings: Json, old: str) -> bytes:
    """With the indentation and the line ends of the old text."""
    indented = re.search(r'(?m)^([ \t]+)"', old)
    text = json.dumps(settings, indent=indented[1] if indented else 2, ensure_ascii=False) + "\n"
    if "\r\n" in old:
        text = text.replace("\n", "\r\n")
    return text.encode("utf-8", "backslashreplace")
