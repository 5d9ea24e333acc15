"""Replays the ledger's events into its current state."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from interlore_ci.model.finding import VERBS, Event, Signature

CALIBRATION_WINDOW = 20
CALIBRATION_REJECTIONS = 5


class LedgerState(NamedTuple):
    known: tuple[tuple[str, Signature], ...]  # (finding id, signature), oldest first
    outcomes: Mapping[str, Event]  # the latest human outcome of each finding, unless it was `reopen`
    settled: Mapping[str, tuple[Event, ...]]  # the waivers and acceptances in force; each covers one work item
    answered: Mapping[str, tuple[Event, ...]]  # every answer since the last `reopen`, each for its own wording
    interventions: tuple[Event, ...]  # oldest first
    baseline: frozenset[str]  # the findings that were there at the first run, and were not corrected since
    has_baseline: bool
    demoted: Mapping[str, int]  # detectors that stop at `digest`, with their recent rejections


def ledger_state(events: Iterable[Event]) -> LedgerState:
    """Replay the events. The result does not depend on their order, or on repeats."""
    ordered = sorted(set(events), key=lambda event: (event.time, repr(event)))
    outcomes: dict[str, Event] = {}
    settled: dict[str, tuple[Event, ...]] = {}
    answered: dict[str, tuple[Event, ...]] = {}
    for event in ordered:
        if event.kind == "outcome" and event.action in VERBS:
            outcomes.pop(event.finding, None)
            earlier = settled.pop(event.finding, ())
            wordings = answered.pop(event.finding, ())
            if event.action != "reopen":
                outcomes[event.finding] = event
            if event.action != "reopen" and event.signature and not event.is_correction:
                answered[event.finding] = (*wordings, event)
            # A conflict that was corrected and then comes back is news again.
            if event.action in ("waive", "accept") and not event.is_correction:
                settled[event.finding] = (*earlier, event)
    baseline = [event.finding for event in ordered if event.kind == "baseline"]
    corrected = {event.finding for event in ordered if event.is_correction}
    known = [(event.finding, event.signature) for event in ordered if event.finding and event.signature]
    return LedgerState(
        known=tuple(dict.fromkeys(known)),
        outcomes=outcomes,
        settled=settled,
        answered=answered,
        interventions=tuple(event for event in ordered if event.kind == "intervention"),
        baseline=frozenset(filter(None, baseline)) - corrected,
        has_baseline=bool(baseline),
        demoted=_demoted(list(outcomes.values())),
    )


def _demoted(outcomes: list[Event]) -> dict[str, int]:
    seen: Counter[str] = Counter()
    rejections: Counter[str] = Counter()
    for event in reversed(outcomes):
        seen[event.detector] += 1
        if event.detector and event.action == "reject" and seen[event.detector] <= CALIBRATION_WINDOW:
            rejections[event.detector] += 1
    return {detector: count for detector, count in rejections.items() if count >= CALIBRATION_REJECTIONS}
