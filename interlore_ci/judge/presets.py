"""The coding agents' command-line programs as judges: one reply, from an empty folder, with their tools off."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from interlore_ci.judge.command import SCHEMA_FILE, Command, Program, safe_environment


class Preset(NamedTuple):
    program: Program
    receiver: str  # who gets the documents
    caveat: str = ""  # what cannot be switched off
    variables: Mapping[str, str] = {}  # set for it
    passed_on: tuple[str, ...] = ()  # the user's variables that it needs, and that no other judge sees


_CLAUDE = (
    *("claude", "-p", "--safe-mode", "--tools", "", "--strict-mcp-config", "--no-session-persistence"),
    *("--system-prompt", "Follow the instructions of the request, and reply in the form that it asks for."),
)
_CODEX_FEATURES = ("hooks", "shell_tool", "view_image", "multi_agent", "apps", "plugins", "goals")
_CODEX = (
    *("codex", "exec", "--ephemeral", "--skip-git-repo-check", "--ignore-user-config", "--sandbox", "read-only"),
    *("-c", "web_search=disabled", "-c", "project_doc_max_bytes=0", "--output-schema", SCHEMA_FILE),
    *(f"--disable={feature}" for feature in _CODEX_FEATURES),
)
# An empty list of tools would leave them all on, so the list names one that does not exist.
_COPILOT = (
    *("copilot", "--silent", "--available-tools", "none"),
    *("--no-custom-instructions", "--disable-builtin-mcps", "--no-ask-user"),
)
_GEMINI = ("gemini", "-p", " ", "--policy", "deny-all.toml", "-e", "none", "--allowed-mcp-server-names", "none")
_GEMINI_FILES = {
    "deny-all.toml": '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n',
    ".gemini/settings.json": json.dumps({"hooksConfig": {"enabled": False}}),
}

PRESETS = {
    "claude": Preset(
        Program(_CLAUDE, "install Claude Code", "run `claude` and sign in"),
        receiver="the model that Claude Code is signed in to",
        # Otherwise "@path" in a document would attach that file.
        variables={"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"},
    ),
    "codex": Preset(
        Program(_CODEX, "install the Codex CLI", "run `codex login`"),
        receiver="OpenAI, through the Codex CLI",
        caveat="Codex cannot switch all of its tools off, so it runs read-only, with no shell and no config.toml.",
    ),
    "copilot": Preset(
        Program(
            _COPILOT,
            "install the GitHub Copilot CLI",
            "run `copilot login`, or in a workflow grant `copilot-requests: write`",
        ),
        receiver="GitHub Copilot, through its CLI",
        caveat="Copilot's tools are off, but the hooks in your own Copilot settings still run.",
        variables={"COPILOT_AUTO_UPDATE": "false"},
        passed_on=("GITHUB_TOKEN", "COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GH_HOST", "GH_CONFIG_DIR"),
    ),
    "gemini": Preset(
        Program(_GEMINI, "install the Gemini CLI", "run `gemini` and sign in", _GEMINI_FILES),
        receiver="Google, through the Gemini CLI",
        # The folder holds only our files, and Gemini reads its settings only if it is trusted.
        variables={"GEMINI_CLI_TRUST_WORKSPACE": "true"},
    ),
}


def agent_command(name: str, model: str, environ: Mapping[str, str]) -> Command:
    """Without a model, the program chooses."""
    preset = PRESETS[name]
    program = preset.program
    if model:
        program = program._replace(argv=(*program.argv, f"--model={model}"))
    passed_on = {variable: environ[variable] for variable in preset.passed_on if variable in environ}
    environment = {**safe_environment(environ), **passed_on, **preset.variables}
    return Command(f"{name} {model}".strip(), program, environment)
