"""The records of a repository, and which of them a new document overturns."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from os.path import dirname
from typing import NamedTuple

from interlore_ci.detectors.reversals.findings import DECLARED, LIKENESS, OUTRIGHT, Suspicion, reversal_finding
from interlore_ci.detectors.reversals.outright import choice_keys, claims, clash, title_clash
from interlore_ci.detectors.reversals.profile import Profile
from interlore_ci.detectors.reversals.references import declared_names, record_names
from interlore_ci.detectors.reversals.relations import corroboration, explanation, linked, same_component
from interlore_ci.detectors.reversals.signals import chance, pair_signals, strongest, topic_vector
from interlore_ci.model.detector import Subject
from interlore_ci.model.document import Decision
from interlore_ci.model.finding import MODERATE, Candidate
from interlore_ci.text.similarity import TermIndex, Vector, common_discounts, cosine

Earlier = Callable[[str], bool]

MOST_FINDINGS = 2
# A record's weightiest terms find its neighbours, and this many of them are compared with it in full.
_SEARCH_TERMS = 120
_COMPARED = 12
_NEAR_MISS = 0.25
# Likeness alone is too often wrong to open an issue or fail a commit.
_LIKENESS_CEILING = 0.8
_UNCORROBORATED_CEILING = 0.65
_EXPLAINED_CEILING = 0.45


class Contender(NamedTuple):
    record: Profile
    signals: dict[str, float]
    doubt: str  # what explains the likeness, other than a reversal


class RecordLog:
    def __init__(self, records: Sequence[Profile], standing: tuple[str, ...]) -> None:
        self._records = sorted(records, key=lambda record: record.document.path)
        self._statuses = standing
        stated = [record for record in self._records if record.document.status in standing]
        ended = {old.document.path for record in stated for old in self._superseded_by(record)}
        self._in_force = {record.document.path for record in stated} - ended
        self.standing = [record for record in stated if record.document.path not in ended]
        self._vector = cache(self._read_vector)

    def reversals(self, profile: Profile, decisions: Sequence[Decision], earlier: Earlier) -> list[Candidate]:
        """`decisions` are the document's new ones, and `earlier` says whether a record came before it."""
        suspicions = list(self._outright(profile, decisions, earlier)) if self._by_choice else []
        declared: list[Suspicion] = []
        # Adding a detail to a record does not bring up again what its main decision overturned.
        if main := next((decision for decision in decisions if decision.place == profile.place), None):
            replaced = (old for old in self._superseded_by(profile) if earlier(old.document.path))
            declared = [Suspicion(DECLARED, main, old, _LIKENESS_CEILING, ("says so",)) for old in replaced]
            suspicions += self._alike(profile, main, earlier) if profile.document.kind == "adr" else ()
        best: dict[str, Suspicion] = {}
        for suspicion in declared + sorted(suspicions, key=_plainest_first):
            best.setdefault(suspicion.record.document.path, suspicion)
        kept = list(best.values())[: max(MOST_FINDINGS, len(declared))]
        return [reversal_finding(profile, suspicion) for suspicion in kept]

    def binding_on(self, subject: Subject) -> list[Profile]:
        """The standing records that came before the document, in its component. In a log, also its own entries."""
        found = []
        for record in self.standing:
            path = record.document.path
            if path == subject.path:
                if subject.facts.document.entries:
                    found.append(record)
            elif same_component(path, subject.path) and subject.follows(path):
                found.append(record)
        return found

    def contenders(self, profile: Profile, earlier: Earlier) -> Iterator[Contender]:
        """The binding records most like a new one. A withdrawn record that it cites still competes with them."""

        def competes(record: Profile) -> bool:
            return (self._binds(record, profile) or linked(profile, record)) and earlier(record.document.path)

        ranked = self._ranked(profile, MOST_FINDINGS, competes)
        for likeness, record in ranked[:MOST_FINDINGS]:
            if self._binds(record, profile):
                runner_up = next((score for score, rival in ranked if rival is not record), 0.0)
                signals = pair_signals(profile, record, self._index.weights, likeness, runner_up)
                yield Contender(record, signals, explanation(profile, record))

    def _alike(self, profile: Profile, main: Decision, earlier: Earlier) -> Iterator[Suspicion]:
        for record, signals, doubt in self.contenders(profile, earlier):
            confidence, names = chance(signals), strongest(signals)
            if confidence >= MODERATE and (found := title_clash(profile, record)):
                yield Suspicion(OUTRIGHT, main, record, found.confidence, (*found.signals, *names))
            elif confidence >= _NEAR_MISS and doubt:
                yield Suspicion(LIKENESS, main, record, min(confidence, _EXPLAINED_CEILING), (*names, doubt))
            elif confidence >= _NEAR_MISS and (support := corroboration(profile, record)):
                yield Suspicion(LIKENESS, main, record, min(confidence, _LIKENESS_CEILING), (*names, support))
            elif confidence >= _NEAR_MISS:
                yield Suspicion(LIKENESS, main, record, min(confidence, _UNCORROBORATED_CEILING), names)

    def _outright(self, profile: Profile, decisions: Sequence[Decision], earlier: Earlier) -> Iterator[Suspicion]:
        for decision in decisions:
            for claim in claims(profile, decision):
                for key in choice_keys(claim.choice, claim.kind_chosen):
                    for record in self._by_choice.get(key, ()):
                        if (
                            (found := clash(claim, record))
                            and self._binds(record, profile)
                            and earlier(record.document.path)
                        ):
                            yield Suspicion(OUTRIGHT, decision, record, *found)

    def _ranked(self, profile: Profile, n: int, accept: Callable[[Profile], bool]) -> list[tuple[float, Profile]]:
        index, records, path = self._index, self._records, profile.document.path
        allowed = cache(lambda at: records[at].document.path != path and accept(records[at]))
        topic = topic_vector(profile, index.weights)
        frequency = index.weights.frequency
        # A term that one record alone has is most often this one's own, and finds no other.
        keys = sorted(topic, key=lambda term: (frequency[term] < 2, -topic[term]))[:_SEARCH_TERMS]
        near = index.candidates({term: topic[term] for term in keys}, n, allowed)[: max(_COMPARED, 3 * n)]
        scored = [(cosine(topic, self._vector(at)), records[at]) for at in near]
        return sorted(scored, key=lambda pair: -pair[0])

    def _read_vector(self, at: int) -> Vector:
        return topic_vector(self._records[at], self._index.weights)

    def _binds(self, record: Profile, profile: Profile) -> bool:
        path, own = record.document.path, profile.document.path
        return path != own and path in self._in_force and same_component(path, own)

    def _superseded_by(self, profile: Profile) -> list[Profile]:
        """A number that several records share means the one in the same folder, or else none of them."""
        path, found = profile.document.path, {}
        for name in sorted(declared_names(profile.document.supersedes)):
            named = [record for record in self._by_name.get(name, ()) if record.document.path != path]
            beside = [record for record in named if dirname(record.document.path) == dirname(path)]
            if len(meant := beside or named) == 1:
                found[meant[0].document.path] = meant[0]
        return [record for record in found.values() if record.document.status in self._statuses]

    @cached_property
    def _index(self) -> TermIndex:
        return TermIndex([record.topic.split() for record in self._records], common_discounts())

    @cached_property
    def _by_name(self) -> dict[str, list[Profile]]:
        found: dict[str, list[Profile]] = {}
        for record in self._records:
            for name in record_names(record.document.path):
                found.setdefault(name, []).append(record)
        return found

    @cached_property
    def _by_choice(self) -> dict[str, list[Profile]]:
        found: dict[str, list[Profile]] = {}
        for record in self._records:
            for key in choice_keys(record.choice, record.kind_chosen):
                found.setdefault(key, []).append(record)
        return found


def _plainest_first(suspicion: Suspicion) -> tuple[bool, float]:
    """A contradiction by name tells its reader more than a likeness does, however close."""
    return suspicion.detector != OUTRIGHT or suspicion.confidence < MODERATE, -suspicion.confidence
