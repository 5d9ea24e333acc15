"""The questions of `review`. Answers may also be piped in, one a line."""

import sys
from contextlib import suppress

from rich.prompt import InvalidResponse, Prompt
from rich.text import Text

from interlore_ci.engine.outcomes import Answer
from interlore_ci.formats.escaping import escape_terminal
from interlore_ci.model.result import Proposal


class Stop(Exception):
    """The person quit, or the input ended. Earlier answers are already saved."""


class _Choice(Prompt):
    def process_response(self, value: str) -> str:
        """Any start of a choice will do."""
        typed = value.strip().lower()
        for choice in self.choices or ():
            if typed and choice.startswith(typed):
                return choice
        raise InvalidResponse(self.illegal_choice_message)


def ask(proposal: Proposal) -> Answer | None:
    """None defers."""
    try:
        return _ask(proposal)
    except (EOFError, KeyboardInterrupt):
        raise Stop from None


def _ask(proposal: Proposal) -> Answer | None:
    text = proposal.get("proposed_text")
    choices = ["accept", "reject", "defer", "edit" if text else "waive", "quit"]
    choice = _Choice.ask("Your answer", choices=choices, default="defer")
    if choice == "quit":
        raise Stop
    if choice == "reject":
        return Answer("reject", Prompt.ask("Why is it wrong?"))
    if choice == "waive":
        return Answer("waive", Prompt.ask("Why is it intended?"))
    if choice == "edit":
        edited = _edited(str(text))
        return Answer("accept", text=edited) if edited else None
    if choice == "defer":
        return None
    if proposal.get("type") == "reversal" and proposal.get("against"):
        question = Text(escape_terminal(f"Mark {proposal['against']['path']} as superseded?"))
        return Answer("accept", supersede=_Choice.ask(question, choices=["yes", "no"], default="no") == "yes")
    return Answer("accept")


def _edited(text: str) -> str:
    """On a terminal that can, the line starts out as the proposed text."""
    prompt = "Text to add (empty defers): "
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline

            readline.set_startup_hook(lambda: readline.insert_text(escape_terminal(text)))
            try:
                return input(prompt).strip()
            finally:
                readline.set_startup_hook(None)
    return input(prompt).strip()
