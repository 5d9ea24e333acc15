"""Adds our hook to a team's pre-commit config, changing none of its lines."""

import json
import re
from functools import partial

import yaml

from interlore_ci.cli.setup.installation import Source
from interlore_ci.cli.setup.managers import IN_A_CONFIG, config_text
from interlore_ci.cli.setup.plain_hook import hooks_folder
from interlore_ci.cli.setup.step import NO_SOURCE, Step, update
from interlore_ci.documents.safe_yaml import load_yaml
from interlore_ci.model.errors import BadFileError
from interlore_ci.repo.files import write_atomic
from interlore_ci.repo.git import Git

CONFIG = ".pre-commit-config.yaml"
HOOK_IDS = ("interlore", "interlore-strict")
_ENTRY_START = re.compile(r"repo: +(?P<url>\S+).*\n +rev: +(?P<rev>\S+)")
# As `init` writes it: one hook, with nothing indented under it.
_OUR_ENTRY = re.compile(
    r"(?m)^( *)- +repo: .*\n +rev: .*\n +hooks:\r?\n +- +id: interlore(?:-strict)?\r?\n(?!(?:\s*\n)*\1 +\S)"
)


def plan_pre_commit(git: Git, data: bytes, source: Source | None, upgrade: bool = False) -> Step:
    subject = f"the hook in {CONFIG}"
    config = load_yaml(CONFIG, data)
    if not isinstance(config, dict) or not isinstance(config.get("repos"), list):
        raise BadFileError(CONFIG, None, "it has no `repos` list")
    install = "" if (hooks_folder(git) / "pre-commit").exists() else "switch it on with `pre-commit install`"
    if any(map(_is_ours, config["repos"])):
        if upgrade and source:
            return _plan_upgrade(git, data.decode("utf-8", "replace"), source)
        return Step(subject, "present", install)
    if source is None:
        return Step(subject, "skipped", f"this copy's repository is not known; {NO_SOURCE}")

    entry = {"repo": source.url, "rev": source.rev, "hooks": [{"id": HOOK_IDS[0]}]}
    try:
        edited = _with_entry(data.decode("utf-8"), source).encode()
        intact = load_yaml(CONFIG, edited) == {**config, "repos": [*config["repos"], entry]}
    except (UnicodeError, BadFileError):
        intact = False
    if not intact:
        return Step(subject, "skipped", f"its layout is one that we do not edit; add to `repos`: {json.dumps(entry)}")
    local = "that URL works only on this machine: `--repo` names another" if source.url.startswith("file:") else ""
    detail = "; ".join(filter(None, [f"from {source.url}", local, install]))
    return Step(subject, "add", detail, partial(write_atomic, git.root, CONFIG, edited))


def plan_pre_commit_removal(git: Git) -> list[Step]:
    text = config_text(git.root, CONFIG)
    if not IN_A_CONFIG.search(text):
        return []
    subject = f"the hook in {CONFIG}"
    edited = _OUR_ENTRY.sub("", text)
    edited = re.sub(r"(?m)^repos:(?=[^\n]*\n(?:\s*(?:#.*)?\n)*(?:\Z|[^-\s#]))", "repos: []", edited)
    if IN_A_CONFIG.search(edited):
        return [Step(subject, "kept", "it is not as `init` wrote it; take it out yourself")]
    return [Step(subject, "remove", "", partial(write_atomic, git.root, CONFIG, edited.encode()))]


def _plan_upgrade(git: Git, text: str, source: Source) -> Step:
    """Only the revision changes, and only where the entry names the same repository."""
    entry = _ENTRY_START.search(text)
    while entry and entry["url"].strip("\"'") != source.url:
        entry = _ENTRY_START.search(text, entry.end())
    if not entry:
        return Step(f"the hook in {CONFIG}", "kept", f"it is not from {source.url}; set its `rev` yourself")
    rev = yaml.safe_dump([source.rev])[2:-1]
    return update(git.root, CONFIG, text, text[: entry.start("rev")] + rev + text[entry.end("rev") :])


def _is_ours(repo: object) -> bool:
    hooks = repo.get("hooks") if isinstance(repo, dict) else None
    return isinstance(hooks, list) and any(isinstance(hook, dict) and hook.get("id") in HOOK_IDS for hook in hooks)


def _with_entry(text: str, source: Source) -> str:
    """The text with our entry as the last of `repos`. The caller checks that nothing else changed its meaning."""
    root = yaml.compose(text, yaml.SafeLoader)
    pairs = root.value if root else []
    repos = next((value for key, value in pairs if key.value == "repos"), None)
    if repos is None:
        return text
    newline = "\r\n" if "\r\n" in text else "\n"
    start, end = repos.start_mark, repos.end_mark
    if repos.value:
        dash = repos.value[0].start_mark
        lead = text[dash.index - dash.column : dash.index]
        lines = text[: end.index].splitlines(keepends=True)
        # Comments and blank lines after the list belong to whatever comes next.
        while lines[-1].strip()[:1] in ("", "#"):
            lines.pop()
        before = "".join(lines)
        after = text[len(before) :]
        before += "" if before.endswith("\n") else newline
    else:
        comment, _, after = text[end.index :].partition(newline)
        lead, before = "  - ", text[: start.index].rstrip(" ") + comment + newline
    lead = lead if "-" in lead else " " * start.column + "- "
    pad = " " * len(lead)
    url, rev = (yaml.safe_dump([value], width=10_000)[2:-1] for value in source)
    entry = [f"{lead}repo: {url}", f"{pad}rev: {rev}", f"{pad}hooks:", f"{pad}{lead}id: {HOOK_IDS[0]}"]
    return before + "".join(line + newline for line in entry) + after
