"""Reads a host's hook event: which files the agent wrote, or which plan it presents."""

import json
import os
import re
from typing import Any, NamedTuple

from interlore_ci.agents.hosts import HOSTS, Host, Json

_PLAN_TOOLS = ("ExitPlanMode", "exit_plan_mode")
_BEFORE_A_TOOL = ("PreToolUse", "preToolUse", "BeforeTool")
_WRITING_TOOL = re.compile("write|edit|create|replace|patch|insert", re.IGNORECASE)  # VS Code ignores matchers
_PATCHED_FILE = r"(?m)^\*\*\* (?:Add File|Update File|Move to): (.+?)\r?$"


class AgentEvent(NamedTuple):
    host: Host
    name: str
    conversation: str
    folder: str  # the agent's working directory
    files: tuple[str, ...] = ()  # absolute paths: those written, or that of the plan
    is_plan: bool = False
    plan: str = ""  # its text, where the event holds it


def read_event(data: bytes) -> AgentEvent | None:
    """None for an event that is no concern of ours, or from an unknown host. Raises ValueError for bad JSON."""
    fields = json.loads(data)
    if not isinstance(fields, dict):
        return None
    host = next((host for host in HOSTS if host.sent(fields)), None)
    if not host:
        return None
    conversation = _text(fields, "session_id", "sessionId", "conversation_id")
    event = AgentEvent(host, _text(fields, "hook_event_name"), conversation, _folder(fields))
    tool = _text(fields, "tool_name", "toolName")
    if event.name == "Stop":
        return _final_plan(event, fields)
    if tool in _PLAN_TOOLS:
        is_approved = "tool_response" in fields or "toolResult" in fields or "tool_result" in fields
        return None if is_approved else _presented_plan(event, _arguments(fields), fields)
    if event.name in _BEFORE_A_TOOL or not _WRITING_TOOL.search(tool):
        return None
    written = _written_files(_arguments(fields))
    return event._replace(files=tuple(os.path.join(event.folder, path) for path in written))


def _folder(fields: Json) -> str:
    roots = fields.get("workspace_roots")
    first_root = roots[0] if isinstance(roots, list) and roots else ""
    return _text(fields, "cwd") or str(first_root) or os.getcwd()


def _arguments(fields: Json) -> Json:
    """Copilot may give them as JSON inside a string, and a patch as bare text."""
    given: Any = fields.get("tool_input") or fields.get("toolArgs")
    if isinstance(given, str):
        given = json.loads(given) if given.startswith("{") else {"command": given}
    return given if isinstance(given, dict) else {}


def _written_files(arguments: Json) -> list[str]:
    path = _text(arguments, "file_path", "path", "filePath")
    if path:
        return [path]
    return re.findall(_PATCHED_FILE, _text(arguments, "command", "input", "patch"))


def _final_plan(event: AgentEvent, fields: Json) -> AgentEvent | None:
    """Codex has no event for a plan. Its plan mode ends the turn with the plan between tags."""
    _, tag, rest = _text(fields, "last_assistant_message").partition("<proposed_plan>")
    if not tag or fields.get("stop_hook_active"):
        return None
    return event._replace(is_plan=True, plan=rest.partition("</proposed_plan>")[0].strip())


def _presented_plan(event: AgentEvent, arguments: Json, fields: Json) -> AgentEvent:
    path = _text(arguments, "planFilePath", "plan_path")
    file_name = _text(arguments, "plan_filename")
    if event.host.name == "copilot":
        home = os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")
        path = os.path.join(home, "session-state", event.conversation, "plan.md")
    elif file_name:  # Gemini keeps a project's plans beside the folder of its chats
        project = os.path.dirname(os.path.dirname(_text(fields, "transcript_path")))
        path = os.path.join(project, "plans", file_name)
    files = (os.path.join(event.folder, path),) if path else ()
    return event._replace(is_plan=True, files=files, plan=_text(arguments, "plan"))


def _text(fields: Json, *keys: str) -> str:
    """The first of these fields that holds text."""
    for key in keys:
        value = fields.get(key)
        if isinstance(value, str) and value:
            return value
    return ""
