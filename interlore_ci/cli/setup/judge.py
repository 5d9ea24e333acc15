"""Tries the judge that `init` was given, and keeps its name in the local git config."""

import os
from urllib.parse import parse_qsl, urlsplit

from interlore_ci.judge.backend import JudgeError, read_limits
from interlore_ci.judge.naming import AT_COMMIT_SETTING, JUDGE_SETTING, MODEL_SETTING, OLLAMA, Naming
from interlore_ci.judge.ollama import ollama_url
from interlore_ci.judge.presets import PRESETS
from interlore_ci.judge.reply import TEXT, find_object, list_of, object_schema
from interlore_ci.model.config import CONFIG_PATH
from interlore_ci.model.errors import UsageError
from interlore_ci.repo.git import Git

TRIAL_PROMPT = 'This is a test of the connection. Reply with only this JSON object: {"verdicts": []}'


def choose_judge(name: str, model: str | None) -> Naming:
    """Raises UsageError for a judge that is unknown, or that cannot be stored."""
    name = name.strip()
    if name.startswith(OLLAMA):
        if model:
            raise UsageError(f"--judge-model: an Ollama judge has its model in its name, as in {OLLAMA}{model}")
    elif not model:
        model = os.environ.get("INTERLORE_JUDGE_MODEL")
    naming = Naming(name, (model or "").strip(), "--judge", False, os.environ)
    naming.backend()
    parameters = {key for key, _ in parse_qsl(urlsplit(name).query, keep_blank_values=True)}
    if parameters - {"api-version"}:
        raise UsageError("--judge: a URL's query may hold a key, so it is not stored; use INTERLORE_JUDGE_URL")
    return naming


def disclosure(naming: Naming) -> list[str]:
    """What a person agrees to by naming this judge."""
    if naming.judge in PRESETS:
        receiver = PRESETS[naming.judge].receiver
        caveat = PRESETS[naming.judge].caveat
    elif naming.judge.startswith(OLLAMA):
        receiver = f"Ollama at {ollama_url(naming.environ.get('OLLAMA_HOST', ''))}"
        caveat = ""
    else:
        receiver = naming.label
        caveat = "A key is never stored: if this endpoint needs one, keep INTERLORE_JUDGE_KEY set."
    lines = [
        f"With this judge, interlore sends text to {receiver}:",
        "  each changed document whole (in a scan, every document), your principles, and the nearby decision records.",
        "  For lessons (`lore`, and a scan once there is a catalogue), also journal entries and postmortems.",
        f"  Credentials are masked first. Paths under `judge_exclude` in {CONFIG_PATH} are checked offline only.",
    ]
    if caveat:
        lines.append(f"  {caveat}")
    return lines


def try_judge(naming: Naming) -> None:
    """Send one request that holds nothing from the repository."""
    seconds = read_limits(naming.environ).seconds
    try:
        reply = naming.backend().ask(TRIAL_PROMPT, object_schema(verdicts=list_of(TEXT)), seconds)
        find_object(reply, "verdicts")
    except JudgeError as error:
        raise JudgeError(f"the judge failed its trial, so nothing was changed: {error}") from None


def store_judge(git: Git, naming: Naming) -> None:
    git.run("config", "--local", "--replace-all", JUDGE_SETTING, naming.judge)
    if naming.model:
        git.run("config", "--local", "--replace-all", MODEL_SETTING, naming.model)
    else:
        git.maybe("config", "--local", "--unset-all", MODEL_SETTING)
    git.run("config", "--local", "--replace-all", AT_COMMIT_SETTING, "true" if naming.at_commit else "false")
