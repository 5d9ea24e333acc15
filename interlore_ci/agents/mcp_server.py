"""The MCP server. Each call opens the repository afresh, since the agent edits it between calls."""

from collections.abc import Iterator
from contextlib import contextmanager

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from interlore_ci import __version__
from interlore_ci.documents.reader import MAX_DOCUMENT_BYTES
from interlore_ci.engine.context import context_of
from interlore_ci.engine.drafts import DEFAULT_PATH, Draft, check_draft, read_draft
from interlore_ci.engine.own_review import hand_in, prompts
from interlore_ci.engine.session import Session
from interlore_ci.formats.context_text import QUOTATIONS, conflict_lines, context_text
from interlore_ci.formats.terminal import counts_line, plural, warning_line
from interlore_ci.model.errors import InterloreError, UsageError

INSTRUCTIONS = (
    "Call `context` before you write a plan, a PRD or a decision record, and `check` on the draft. For a full review, "
    "answer the request from `review_prompt` yourself and pass your answer to `review_reply`. Each tool takes `path`, "
    "a file of the repository, or `text`, or both for an unsaved text that would lie at that path. "
    "Leave waiving, rejecting and editing principles to a person."
)


def build_server(folder: str, cache_dir: str | None, config_path: str | None) -> MCPServer:
    server = MCPServer("interlore", instructions=INSTRUCTIONS, version=__version__, log_level="WARNING")

    @contextmanager
    def opened() -> Iterator[Session]:
        try:
            with Session.open(folder, cache_dir, config_path, offline=True) as session:
                yield session
        except InterloreError as error:
            raise ToolError(str(error)) from None

    @server.tool(structured_output=False)
    def context(path: str = "", text: str = "") -> str:
        """The principles, decision records and lessons that bear on a draft, a source file or a topic."""
        with opened() as session:
            items = context_of(read_draft(session, _draft(session, path, text)))
            return _with_warnings(session, context_text(items))

    @server.tool(structured_output=False)
    def check(path: str = "", text: str = "") -> str:
        """The plain conflicts between a document and the team's principles and records. It misses subtle ones."""
        with opened() as session:
            return _checked(session, _draft(session, path, text))

    @server.tool(structured_output=False)
    def review_prompt(path: str = "", text: str = "") -> str:
        """A request to review a document against all that binds it. Answer it yourself, then call review_reply."""
        with opened() as session:
            requests = prompts(session, _draft(session, path, text))
            return _with_warnings(session, "\n\n".join(request.text for request in requests))

    @server.tool(structured_output=False)
    def review_reply(reply: str, path: str = "", text: str = "") -> str:
        """Verifies and stores your JSON answer to review_prompt, given the same path and text."""
        with opened() as session:
            if len(reply) > MAX_DOCUMENT_BYTES:
                raise UsageError(f"the reply is longer than {MAX_DOCUMENT_BYTES:,} characters")
            draft = _draft(session, path, text)
            hand_in(session, draft, "the reply", reply)
            return _checked(session, draft)

    return server


def _draft(session: Session, path: str, text: str) -> Draft:
    if not path and not text:
        raise UsageError("give `path`, `text` or both")
    data = text.encode("utf-8", "replace")
    if not path:
        return Draft("the text", data, DEFAULT_PATH)
    file = path if path.startswith("/") else f"{session.root}/{path}"
    if session.is_outside(file):
        raise UsageError(f"{path} is outside the repository; pass its content as `text`")
    path = session.relative(file)
    if text:
        return Draft(path, data, path)
    blob = session.work_tree.blob(path)
    if not blob:
        raise UsageError(f"{path}: no such file in the repository")
    return Draft(path, session.work_tree.content(path, blob), path)


def _checked(session: Session, draft: Draft) -> str:
    result = check_draft(session, draft)
    shown = [finding for finding in result.findings if finding.rung != "silent"]
    lines = [f"{plural(len(shown), 'finding')}. {counts_line(result.counts)}"]
    if shown:
        lines.append(QUOTATIONS)
    for finding in shown:
        lines += conflict_lines(finding)
    return _with_warnings(session, "\n".join(lines))


def _with_warnings(session: Session, text: str) -> str:
    return "\n".join([*map(warning_line, session.warnings), text])
