"""Which requests about tradeoffs are still to be made."""

from collections.abc import Sequence
from typing import NamedTuple

from interlore_ci.judge.passages import digest
from interlore_ci.model.finding import JUDGE, MODERATE
from interlore_ci.patterns.answers import Answers, PoleNames
from interlore_ci.patterns.candidates import AxisVotes, gather_candidates, work_items
from interlore_ci.patterns.catalogue import TradeoffCatalogue
from interlore_ci.patterns.choices import ScannedDocument
from interlore_ci.patterns.confidence import confidence, leading_side, support
from interlore_ci.patterns.earlier import EarlierPattern
from interlore_ci.patterns.judged.assigning import AssigningRequest, Unread, unread_batches
from interlore_ci.patterns.judged.entries import KnownAxis, numbered
from interlore_ci.patterns.judged.review import NAMES_SHARE, ReviewContext, ReviewRequest, review_requests

Request = AssigningRequest | ReviewRequest
REVIEWED_AGAIN = 2  # when the work items have grown by this factor


class Material(NamedTuple):
    """All that may be put into a request."""

    documents: Sequence[ScannedDocument]
    rules: Sequence[str]
    earlier: Sequence[EarlierPattern]
    catalogue: TradeoffCatalogue


class Plan:
    """The requests follow from the material and the answers so far, and from nothing else."""

    def __init__(self, material: Material, answers: Answers, characters: int) -> None:
        self._material, self._answers, self._characters = material, answers, characters
        self._decisions = sum(len(one.facts.decisions) for one in material.documents)

    def batches(self) -> list[list[Unread]]:
        return unread_batches(self._material.documents, self._answers, self._characters)

    def assigning(self, batches: Sequence[Sequence[Unread]]) -> list[AssigningRequest]:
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
        poles = {}
        for votes in sorted(candidates, key=lambda votes: votes.source != JUDGE and not self._recurs(votes)):
            poles[votes.axis.name] = PoleNames(*(pole.name for pole in votes.axis.poles))
        known: dict[str, KnownAxis] = {}
        for one in sorted(self._material.earlier, key=lambda one: (not one.rejected, one.axis)):
            if one.rejected or one.axis not in self._answers.joined:
                first, _, second = one.axis.partition(" vs ")
                names = poles.get(one.axis) or PoleNames(first, second)
                known.setdefault(one.axis, KnownAxis(one.axis, names, one.rejected))
        for name, names in poles.items():
            known.setdefault(name, KnownAxis(name, names))
        return list(known.values())

    def _recurs(self, votes: AxisVotes) -> bool:
        ballots = votes.sides[leading_side(votes)]
        if work_items(ballots) < 2:
            return False
        return votes.source == JUDGE or confidence(ballots, votes.source, self._decisions) >= MODERATE

    def _is_due(self, votes: AxisVotes, basis: str) -> bool:
        review, side = self._answers.reviews.get(votes.axis.name), leading_side(votes)
        if not self._recurs(votes):
            return False
        if not review or (review.side, review.basis) != (side, basis):
            return True
        return work_items(votes.sides[side]) >= REVIEWED_AGAIN * review.work_items
