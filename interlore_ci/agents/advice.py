"""What the hook tells an agent about a document that it wrote, or a plan that it presents."""

import os
import shlex
from collections.abc import Sequence

from interlore_ci.agents.conversation import Conversation
from interlore_ci.agents.events import AgentEvent
from interlore_ci.documents.reader import MAX_DOCUMENT_BYTES
from interlore_ci.engine.check import check_edits
from interlore_ci.engine.context import context_of
from interlore_ci.engine.drafts import DEFAULT_FOLDER, Draft, check_draft, read_draft
from interlore_ci.engine.session import Session
from interlore_ci.formats.context_text import QUOTATIONS, conflict_lines, context_lines
from interlore_ci.formats.escaping import escape_terminal
from interlore_ci.model.finding import Finding
from interlore_ci.model.result import ContextItem
from interlore_ci.repo.snapshot import Snapshot

MOST_BYTES = 9800  # hosts cut a hook's text at about 10,000
MOST_DOCUMENTS = 3  # of one patch
MOST_FINDINGS = 3
NEAREST_AFTER_AN_EDIT = 6
MOST_HOLDS = 2  # in one conversation
INSTRUCTIONS_BYTES = 1000
PLAN_NAME = "your plan"
_UNDECIDING_KINDS = ("journal", "postmortem", "review")


def advise(session: Session, event: AgentEvent, command: str) -> str:
    """Empty if the agent has been told it all. `command` is how the agent can run us."""
    drafts = _drafts(session, event)
    if not drafts:
        return ""
    conversation = Conversation(session.state_dir, event.conversation)
    # A host may fire the hook twice for one write, and a plan is usually presented just as it was written.
    unread = [draft for draft in drafts if conversation.claim("text", draft.data.decode("latin-1").strip())]
    unread = unread[:MOST_DOCUMENTS]
    parts = [_about(session, draft, conversation, event, command, MOST_BYTES // len(unread)) for draft in unread]
    text = "\n\n".join(filter(None, parts))
    if text and event.is_plan and not _may_hold(event, conversation):
        return ""
    return text


def _may_hold(event: AgentEvent, conversation: Conversation) -> bool:
    """Whatever the agent does, its plan soon gets through."""
    if not event.conversation:
        return False
    return any(conversation.claim("hold", str(number)) for number in range(MOST_HOLDS))


def _drafts(session: Session, event: AgentEvent) -> list[Draft]:
    if event.plan and not event.files:
        return [Draft(PLAN_NAME, event.plan.encode("utf-8", "replace"))]
    snapshot = Snapshot(session, session.work_tree)
    drafts = []
    for file in event.files:
        name = path = session.relative(file)
        if session.is_outside(file):
            if not event.is_plan and not _is_plan_file(file):
                continue
            name, path = file, f"{DEFAULT_FOLDER}/{os.path.basename(file)}"
        elif (not event.is_plan and not snapshot.is_source(path)) or not snapshot.blob(path):
            continue
        if event.plan:
            drafts.append(Draft(name, event.plan.encode("utf-8", "replace"), path))
        elif os.path.isfile(file):
            with open(file, "rb") as opened:
                drafts.append(Draft(name, opened.read(MAX_DOCUMENT_BYTES + 1), path))
    return drafts


def _is_plan_file(file: str) -> bool:
    """Whether a file outside the repository is a draft of a host's plan mode."""
    folder, name = os.path.split(file)
    return name == "plan.md" or (os.path.basename(folder) == "plans" and name.endswith(".md"))


def _about(
    session: Session, draft: Draft, conversation: Conversation, event: AgentEvent, command: str, room: int
) -> str:
    findings = _new_findings(session, draft, conversation, event)
    conflicts = [line for finding in findings for line in conflict_lines(finding)]
    subject = read_draft(session, draft)
    is_first = conversation.claim("document", draft.path)
    items = []
    if subject.facts.document.kind not in _UNDECIDING_KINDS and (is_first or not event.is_plan):
        items = context_of(subject)
    if not is_first:
        items = items[:NEAREST_AFTER_AN_EDIT]
    items = _new_items(items, conversation, room - INSTRUCTIONS_BYTES - 2 * len(draft.name) - _bytes(conflicts))
    if not findings and not items:
        return ""
    opening = f"interlore read {escape_terminal(draft.name)}. {QUOTATIONS}"
    closing = _closing(draft, command, bool(findings), event.is_plan)
    return "\n".join([opening, *conflicts, *context_lines(items), "", closing])


def _new_findings(session: Session, draft: Draft, conversation: Conversation, event: AgentEvent) -> list[Finding]:
    is_on_disk = draft.name == draft.path and not event.is_plan
    result = check_edits(session, [draft.path]) if is_on_disk else check_draft(session, draft)
    new: list[Finding] = []
    for finding in result.findings:
        if finding.rung == "silent" or finding.candidate.waived_by_change or len(new) == MOST_FINDINGS:
            continue
        if conversation.claim("finding", finding.id):
            new.append(finding)
    return new


def _new_items(items: Sequence[ContextItem], conversation: Conversation, room: int) -> list[ContextItem]:
    new: list[ContextItem] = []
    used = -1  # the first line has no line break before it
    for item in items:
        lines = context_lines([item])
        if any(other.kind == item.kind for other in new):
            lines = lines[-1:]  # its heading is there already
        size = _bytes(lines) + 1
        if used + size > room:
            break
        if conversation.claim("rule", item.place.path, str(item.place.line), item.place.excerpt):
            new.append(item)
            used += size
    return new


def _closing(draft: Draft, command: str, has_findings: bool, is_plan: bool) -> str:
    path = "-" if draft.name == PLAN_NAME else escape_terminal(shlex.quote(draft.name))
    sentences = []
    if has_findings:
        sentences.append("Mend each conflict, or tell the user that the document departs from that rule, and why.")
    sentences += [
        "The other quotes are only the nearest; no conflict with them is claimed."
        if has_findings
        else "These are only the nearest; no conflict is claimed.",
        "Compare them with what the document commits to, tasks and code included.",
        "If it cannot keep one, change it or tell the user which. If it keeps them, go on without comment.",
        f"Before you call it finished, answer the review that `{command} check {path} --prompt` prints.",
        "Leave waiving, rejecting and editing principles to a person.",
    ]
    if is_plan:
        sentences.append("Then present the plan again, changed or not.")
    return " ".join(sentences)


def _bytes(lines: Sequence[str]) -> int:
    return len("\n".join(lines).encode())
