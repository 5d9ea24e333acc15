"""What the ladder knows in one snapshot: the answers given so far, and the limits of a local run."""

from interlore_ci.ladder.ledger import read_events
from interlore_ci.ladder.triage import Situation
from interlore_ci.model.event import Event
from interlore_ci.repo.renames import renames_since
from interlore_ci.repo.snapshot import Library


def events_of(library: Library) -> list[Event]:
    """The ledger as last fetched, and what the proposals file records."""
    return library.once(_read_events)


def local_situation(library: Library, base: str = "HEAD") -> Situation:
    """For a run on a tree that is `base`, or a change on top of it."""
    renamed = renames_since(library.workspace, base)
    return Situation(exists=lambda path: library.blob(path) is not None, renamed=renamed)


def _read_events(library: Library) -> list[Event]:
    def parse(data: bytes) -> list[Event]:
        from interlore_ci.ladder.proposals_file import parse_proposals, proposal_events

        return proposal_events(parse_proposals(data, library.workspace.index))

    git = library.workspace.git
    recorded: list[Event] = library.settings.from_proposals(parse, [])
    return (read_events(git) if git else []) + recorded
