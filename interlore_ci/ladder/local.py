"""What the ladder knows in one snapshot: the answers given so far, and the limits of a local run."""

from interlore_ci.ladder.ledger import read_events
from interlore_ci.ladder.triage import RunLimits
from interlore_ci.model.finding import Event
from interlore_ci.repo.history import renames_since
from interlore_ci.repo.snapshot import Snapshot


def events_of(snapshot: Snapshot) -> list[Event]:
    """The ledger as last fetched, and what the proposals file records."""
    return snapshot.once(_read_events)


def local_limits(snapshot: Snapshot, base: str = "HEAD") -> RunLimits:
    """For a run on a tree that is `base`, or a change on top of it."""
    renamed = renames_since(snapshot.workspace, base)
    return RunLimits(exists=lambda path: snapshot.blob(path) is not None, renamed=renamed)


def _read_events(snapshot: Snapshot) -> list[Event]:
    def parse(data: bytes) -> list[Event]:
        from interlore_ci.ladder.proposals_file import parse_proposals, proposal_events

        return proposal_events(parse_proposals(data, snapshot.workspace.cache))

    git = snapshot.workspace.git
    recorded: list[Event] = snapshot.settings.from_proposals(parse, [])
    if not git:
        return list(recorded)
    return read_events(git) + recorded
