"""Runs the pinned coding agents of .tools/agents against a scripted model, and never those of this machine."""

import shlex

from tests.support.tools import TOOLS, missing

DUMMY_KEY = "dummy"
_PROGRAMS = {
    "claude": "@anthropic-ai/claude-code-*/claude",
    "codex": "@openai/codex-*/vendor/*/bin/codex",
    "copilot": "@github/copilot-*/copilot",
}


def agent_environment(name, model, folder):
    """The whole environment for a run: a fresh home in `folder`, a dummy key, and a PATH that starts with the agent."""
    programs = sorted((TOOLS / "agents/node_modules").glob(_PROGRAMS[name])) or missing(f"the pinned {name}")
    home, commands = folder / "home", folder / "bin"
    home.mkdir(exist_ok=True)
    commands.mkdir(exist_ok=True)
    flags = _codex_flags(model.url) if name == "codex" else []
    (commands / name).write_text(f'#!/bin/sh\nexec {shlex.quote(str(programs[0]))} "$@" {shlex.join(flags)}\n')
    (commands / name).chmod(0o755)
    proxies = dict.fromkeys(("HTTPS_PROXY", "HTTP_PROXY"), model.url) | {"NO_PROXY": "127.0.0.1"}
    return {"HOME": str(home), "PATH": f"{commands}:/usr/bin:/bin", **proxies, **_variables(model.url)[name]}


def _variables(url):
    return {
        "claude": {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": DUMMY_KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_MAX_RETRIES": "0",
        },
        "codex": {"SCRIPTED_KEY": DUMMY_KEY},
        "copilot": {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_PROVIDER_API_KEY": DUMMY_KEY,
            "COPILOT_MODEL": "gpt-4.1",
            "MALLOC_ARENA_MAX": "1",
        },
    }


def _codex_flags(url):
    """Codex takes its provider from settings only."""
    provider = f'name="scripted", base_url="{url}/v1", env_key="SCRIPTED_KEY", stream_max_retries=0'
    settings = ["model=gpt-5.5", "model_provider=scripted", f"model_providers.scripted={{{provider}}}"]
    settings += ["analytics.enabled=false", "check_for_update_on_startup=false"]
    return [f"--config={setting}" for setting in settings]
