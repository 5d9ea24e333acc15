"""Which requests about tradeoffs are still to be made."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from interlore_ci.judge.backend import Limits
from interlore_ci.judge.passages import digest
from interlore_ci.model.finding import JUDGE, MODERATE
from interlore_ci.patterns.answers import Answers, PoleNames
from interlore_ci.patterns.candidates import AxisVotes, gather_candidates, work_items
from interlore_ci.patterns.catalogue import TradeoffCatalogue
from interlore_ci.patterns.choices import ScannedDocument
from interlore_ci.patterns.confidence import confidence, leading_side, support
from interlore_ci.patterns.earlier import EarlierPattern
from interlore_ci.patterns.judged.assigning import AssigningRequest
from interlore_ci.patterns.judged.batches import Statement, batches_of, sample_of, size_of, statements_to_read
from interlore_ci.patterns.judged.entries import KnownAxis, numbered
from interlore_ci.patterns.judged.naming import NamingRequest
from interlore_ci.patterns.judged.review import NAMES_SHARE, ReviewContext, ReviewRequest, review_requests

Request = NamingRequest | AssigningRequest | ReviewRequest
SMALL_BATCH = 24_000  # characters; in a longer list, a model overlooks more decisions
BATCH_SHARE = 0.8  # of a run's requests; the rest are for naming and reviews
REVIEWED_AGAIN = 2  # when the work items have grown by this factor


class Material(NamedTuple):
    """All that may be put into a request."""

    documents: Sequence[ScannedDocument]
    rules: Sequence[str]
    earlier: Sequence[EarlierPattern]
    catalogue: TradeoffCatalogue


class Plan:
    """The requests follow from the material and the answers so far, and from nothing else."""

    def __init__(self, material: Material, answers: Answers, limits: Limits) -> None:
        self._material, self._answers, self._characters = material, answers, limits.characters
        self._decisions = sum(one.decision_count for one in material.documents)
        # A run's batches are filled with further statements, and grow only if the decisions alone need more room.
        batches, small = BATCH_SHARE * limits.calls, min(SMALL_BATCH, limits.characters)
        self._statements = statements_to_read(material.documents, batches * small)
        needed = ceil(size_of(self._statements) / batches)
        self._batch_size = min(limits.characters, max(small, needed))

    def naming(self) -> list[NamingRequest]:
        """One request, before any decision is read."""
        if self._answers.has_names or not self._statements:
            return []
        sample = sample_of(self._statements, self._characters)
        return [NamingRequest(sample, self._known(self._candidates()), self._characters)]

    def batches(self) -> list[list[Statement]]:
        unread = [statement for statement in self._statements if statement.key not in self._answers.read]
        return batches_of(unread, self._batch_size)

    def assigning(self, batches: Sequence[Sequence[Statement]]) -> list[AssigningRequest]:
        known = self._known(self._candidates()) if batches else []
        return [AssigningRequest(batch, known, self._characters) for batch in batches]

    def reviews(self) -> list[ReviewRequest]:
        candidates, earlier = self._candidates(), self._material.earlier
        basis = digest(*self._material.rules, *sorted(one.axis for one in earlier if one.rejected))
        due = {votes.axis.name: votes for votes in candidates if self._is_due(votes, basis)}
        known = numbered(self._known(candidates), int(NAMES_SHARE * self._characters))
        lasting = {*self._answers.reviews, *(one.axis for one in earlier)}
        lasting.update(votes.axis.name for votes in candidates if votes.source == "catalogue")
        by_id = {axis_id: due[axis.name] for axis_id, axis in known.items() if axis.name in due and not axis.rejected}
        return review_requests(by_id, ReviewContext(known, self._material.rules, basis, lasting), self._characters)

    def settle(self, reviewed: Sequence[ReviewRequest]) -> None:
        """Evidence that an axis gained by being joined is no reason to review it again."""
        if not reviewed:
            return
        gained = {self._answers.resolve(name, 0).axis for request in reviewed for name in request.axes}
        for votes in self._candidates():
            review = self._answers.reviews.get(votes.axis.name)
            if review and votes.axis.name in gained:
                items = work_items(votes.sides[review.side])
                self._answers.reviews[votes.axis.name] = review._replace(work_items=items)

    def _candidates(self) -> list[AxisVotes]:
        """The best supported first."""
        found = gather_candidates(self._material.documents, self._material.catalogue, self._answers)
        return sorted(found, key=lambda votes: (-max(map(support, votes.sides)), votes.axis.name))

    def _known(self, candidates: Sequence[AxisVotes]) -> list[KnownAxis]:
        """First those that most need the room: the rejected, those proposed before, then those that recur."""
        named = {name: poles for name, poles in self._answers.named.items() if name not in self._answers.joined}
        poles = {}
        for votes in sorted(candidates, key=lambda votes: votes.axis.name not in named and not self._recurs(votes)):
            poles[votes.axis.name] = PoleNames(*(pole.name for pole in votes.axis.poles))
        poles |= {name: names for name, names in named.items() if name not in poles}
        known: dict[str, KnownAxis] = {}
        for one in sorted(self._material.earlier, key=lambda one: (not one.rejected, one.axis)):
            if one.rejected or one.axis not in self._answers.joined:
                first, _, second = one.axis.partition(" vs ")
                names = poles.get(one.axis) or PoleNames(first, second)
                known.setdefault(one.axis, KnownAxis(one.axis, names, one.rejected, confirmed=True))
        for name, names in poles.items():
            known.setdefault(name, KnownAxis(name, names, rejected=False, confirmed=name in named))
        return list(known.values())

    def _recurs(self, votes: AxisVotes) -> bool:
        side = leading_side(votes)
        if work_items(votes.sides[side]) < 2:
            return False
        return votes.source == JUDGE or confidence(votes, side, self._decisions) >= MODERATE

    def _is_due(self, votes: AxisVotes, basis: str) -> bool:
        review, side = self._answers.reviews.get(votes.axis.name), leading_side(votes)
        if not self._recurs(votes):
            return False
        if not review or (review.side, review.basis) != (side, basis):
            return True
        return work_items(votes.sides[side]) >= REVIEWED_AGAIN * review.work_items
