"""The ledger by key, kept in the cache, so that a check reads only the events that bear on its findings."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from interlore_ci.ladder.event_format import decode_event, encode_event
from interlore_ci.ladder.identity import fresh_id, positions_by_key, search_keys
from interlore_ci.ladder.state import LedgerState, ledger_state
from interlore_ci.model.finding import Event, Signature

SHARDS = 128
_PATTERNS = "patterns"  # the key of every answered pattern: an axis is matched loosely


class Shard(NamedTuple):
    """The entries of some keys. They are joined texts, which load from the cache far faster than lists of events."""

    lines: dict[str, bytes]  # by finding id
    findings: dict[str, str]  # ids, one a line, by search key and by the hash of each signature
    demoted: dict[str, int]  # the same in every shard


def build_index(events: Sequence[Event]) -> list[Shard]:
    state = ledger_state(events)
    lines: dict[str, list[bytes]] = {}
    for event in events:
        if event.kind == "outcome" or event.signature:
            lines.setdefault(event.finding, []).append(encode_event(event))
    findings: dict[str, list[str]] = {}
    for key, positions in positions_by_key(state.known).items():
        findings[key] = [state.known[position][0] for position in positions]
    for finding_id, signature in state.known:
        findings.setdefault(fresh_id(signature), []).append(finding_id)
    for finding_id, outcome in state.outcomes.items():
        if outcome.signature and outcome.signature.type == "emerging":
            findings.setdefault(_PATTERNS, []).append(finding_id)
    shards = [Shard({}, {}, dict(state.demoted)) for _ in range(SHARDS)]
    for finding_id, own in lines.items():
        shards[_number(finding_id)].lines[finding_id] = b"\n".join(own)
    for key, ids in findings.items():
        shards[_number(key)].findings[key] = "\n".join(ids)
    return shards


def _number(key: str) -> int:
    return zlib.crc32(key.encode("utf-8", "replace")) % SHARDS


def state_for(shard: Callable[[int], Shard], signatures: Iterable[Signature]) -> LedgerState:
    """As much of the state as a local run needs for findings with these signatures."""
    ids = set()
    for signature in signatures:
        ids.add(fresh_id(signature))
        keys = [_PATTERNS] if signature.type == "emerging" else search_keys(signature)
        for key in (fresh_id(signature), *keys):
            ids.update(shard(_number(key)).findings.get(key, "").splitlines())
    events: list[Event] = []
    for finding_id in ids:
        lines = shard(_number(finding_id)).lines.get(finding_id, b"")
        events += filter(None, map(decode_event, lines.splitlines()))
    return ledger_state(events)._replace(demoted=shard(0).demoted)
