"""The coding agents that can run our hook: where each keeps its settings, and the form in which it takes a reply."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

Json = dict[str, Any]

# Hosts ask for trust again whenever this changes. Where interlore is not installed, it only drains its input.
COMMAND = (
    '"$(git config interlore.python)" -P -m interlore_ci agent-hook 2>/dev/null'
    " || interlore agent-hook 2>/dev/null || cat >/dev/null"
)
SECONDS = 30


class Host(NamedTuple):
    name: str
    signs: tuple[str, ...]  # files or folders which show that a repository is worked on with it
    settings_path: str
    settings: Json  # what `init --agents` adds to that file
    skills_folder: str
    sent: Callable[[Mapping[str, Any]], bool]  # whether an event is in this host's form
    advice: Callable[[str, str], Json]  # of the event's name and a text: the reply after a write
    hold: Callable[[str], Json]  # the reply that sends a presented plan back, with that reason


def _group(matcher: str, timeout: int = SECONDS) -> list[Json]:
    hooks = [{"type": "command", "command": COMMAND, "timeout": timeout}]
    return [{"matcher": matcher, "hooks": hooks} if matcher else {"hooks": hooks}]


def _copilot_hook(matcher: str) -> list[Json]:
    return [{"type": "command", "matcher": matcher, "bash": COMMAND, "timeoutSec": SECONDS}]


def _nested_advice(event: str, text: str) -> Json:
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}


def _denial(text: str) -> Json:
    return {"permissionDecision": "deny", "permissionDecisionReason": text}


# Cursor and Copilot also run Claude's settings, so an event's own form tells its host. The first that fits counts.
HOSTS = (
    Host(
        name="cursor",
        signs=(".cursor", ".cursorrules"),
        settings_path=".cursor/hooks.json",
        settings={
            "version": 1,
            "hooks": {"postToolUse": [{"command": COMMAND, "matcher": "Write", "timeout": SECONDS}]},
        },
        skills_folder=".agents/skills",
        sent=lambda event: "cursor_version" in event,
        advice=lambda event, text: {"additional_context": text},
        hold=lambda text: {},  # it has no event for a plan
    ),
    Host(
        name="copilot",
        signs=(".github/copilot-instructions.md", ".github/instructions", ".github/hooks"),
        settings_path=".github/hooks/interlore.json",
        settings={
            "version": 1,
            "hooks": {
                "postToolUse": _copilot_hook("create|edit|apply_patch"),
                "preToolUse": _copilot_hook("exit_plan_mode"),
            },
        },
        skills_folder=".agents/skills",
        sent=lambda event: "toolName" in event or "tool_result" in event,
        advice=lambda event, text: {"additionalContext": text},
        hold=_denial,
    ),
    Host(
        name="gemini",
        signs=(".gemini", "GEMINI.md"),
        settings_path=".gemini/settings.json",
        settings={
            "hooks": {
                "AfterTool": _group("write_file|replace", SECONDS * 1000),
                "BeforeTool": _group("exit_plan_mode", SECONDS * 1000),
            }
        },
        skills_folder=".agents/skills",
        sent=lambda event: event.get("hook_event_name") in ("AfterTool", "BeforeTool"),
        advice=_nested_advice,
        hold=lambda text: {"decision": "deny", "reason": text},
    ),
    Host(
        name="codex",
        signs=(".codex", "AGENTS.md"),
        settings_path=".codex/hooks.json",
        settings={"hooks": {"PostToolUse": _group("apply_patch"), "Stop": _group("")}},
        skills_folder=".agents/skills",
        sent=lambda event: event.get("hook_event_name") == "Stop" or event.get("tool_name") == "apply_patch",
        advice=_nested_advice,
        hold=lambda text: {"decision": "block", "reason": text},
    ),
    Host(
        name="claude",
        signs=(".claude", "CLAUDE.md"),
        settings_path=".claude/settings.json",
        settings={"hooks": {"PostToolUse": _group("Write|Edit|MultiEdit"), "PreToolUse": _group("ExitPlanMode")}},
        skills_folder=".claude/skills",
        sent=lambda event: event.get("hook_event_name") in ("PostToolUse", "PreToolUse"),
        advice=_nested_advice,
        hold=lambda text: {"hookSpecificOutput": {"hookEventName": "PreToolUse", **_denial(text)}},
    ),
)
