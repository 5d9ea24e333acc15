"""What the ladder knows in one snapshot: the answers given so far, and the limits of a local run."""

from collections.abc import Iterable
from functools import cache

from interlore_ci.ladder.ledger import ledger_version, read_events
from interlore_ci.ladder.state import LedgerState, ledger_state
from interlore_ci.ladder.triage import RunLimits
from interlore_ci.model.finding import Candidate, Event, sealed
from interlore_ci.repo.history import renames_since
from interlore_ci.repo.snapshot import Snapshot
from interlore_ci.repo.trees import blob_id


def events_of(snapshot: Snapshot) -> list[Event]:
    """The ledger as last fetched, and what the proposals file records."""
    return snapshot.once(_read_events)


def state_about(candidates: Iterable[Candidate], snapshot: Snapshot) -> LedgerState:
    """What is known of these candidates. The ledger is read whole only when it has changed."""
    workspace, proposed = snapshot.workspace, snapshot.once(_proposal_events)
    notes = ledger_version(workspace.git) if workspace.git else ""
    if not notes:
        return ledger_state(proposed)
    from interlore_ci.ladder.index import Shard, build_index, state_for

    version = f"{notes} {blob_id(ascii(proposed).encode())}"

    @cache
    def built() -> list[Shard]:
        shards = build_index(events_of(snapshot))
        for number, one in enumerate(shards):
            workspace.cache.put(f"ledger shard {number}", "", version, one)
        return shards

    @cache
    def shard(number: int) -> Shard:
        return workspace.cache.get(f"ledger shard {number}", "", version) or built()[number]

    return state_for(shard, map(sealed, candidates))


def local_limits(snapshot: Snapshot, base: str = "HEAD") -> RunLimits:
    """For a run on a tree that is `base`, or a change on top of it."""
    renamed = renames_since(snapshot.workspace, base)
    return RunLimits(exists=lambda path: snapshot.blob(path) is not None, renamed=renamed)


def _read_events(snapshot: Snapshot) -> list[Event]:
    git = snapshot.workspace.git
    recorded = read_events(git) if git else []
    return recorded + snapshot.once(_proposal_events)


def _proposal_events(snapshot: Snapshot) -> list[Event]:
    def parse(data: bytes) -> list[Event]:
        from interlore_ci.ladder.proposals_file import parse_proposals, proposal_events

        return proposal_events(parse_proposals(data, snapshot.workspace.cache))

    return snapshot.settings.from_proposals(parse, [])
