"""`interlore agent-hook`. Most events concern no document, and end before the engine is imported."""

import json
import sys
from typing import TYPE_CHECKING

from interlore_ci.agents.events import AgentEvent, read_event
from interlore_ci.documents import may_be_document
from interlore_ci.model.errors import UsageError

if TYPE_CHECKING:
    import argparse

MOST_BYTES = 20_000_000  # an event may hold a file several times over
MOST_FILES = 1000


def configure(parser: "argparse.ArgumentParser") -> None:
    parser.epilog = "It always exits 0. `interlore init --agents` installs it.\n\n"
    parser.epilog += "examples:\n  interlore agent-hook < event.json"


def run(args: "argparse.Namespace") -> int:
    return answer_event()


def answer_event() -> int:
    if sys.stdin is None:
        raise UsageError("standard input is closed, so there is no event")
    data = sys.stdin.buffer.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise UsageError(f"the event is longer than {MOST_BYTES:,} bytes")
    try:
        event = read_event(data)
    except ValueError as error:
        raise UsageError(f"the event is not JSON: {error}") from None
    except RecursionError:
        raise UsageError("the event is nested too deeply") from None
    if not event:
        return 0
    if not event.is_plan:
        event = event._replace(files=tuple(dict.fromkeys(filter(may_be_document, event.files))))
    if len(event.files) > MOST_FILES:
        raise UsageError(f"the event names more than {MOST_FILES:,} documents")
    if event.files or event.plan:
        _answer(event)
    return 0


def _answer(event: AgentEvent) -> None:
    from interlore_ci.engine.session import Session

    with Session.open(event.folder, offline=True) as session:
        if not session.git:
            return
        _ = session.work_tree  # git lists its files while the rest is imported
        from interlore_ci.agents.advice import advise
        from interlore_ci.cli.output import runnable_command

        text = advise(session, event, runnable_command())
    if text:
        reply = event.host.hold(text) if event.is_plan else event.host.advice(event.name, text)
        print(json.dumps(reply))
