"""The request that has a model join tradeoffs that are the same, word each as a principle, and say what it is worth."""

from collections.abc import Sequence, Set
from typing import NamedTuple

from interlore_ci.judge.passages import digest
from interlore_ci.judge.prompts import fill
from interlore_ci.judge.reply import TEXT, list_of, object_schema
from interlore_ci.model.document import shorten
from interlore_ci.patterns.answers import GENERAL, NO_RULE, PARTICULAR, Answers, AxisSide, PoleNames, Review
from interlore_ci.patterns.candidates import AxisVotes, Ballot, work_items
from interlore_ci.patterns.confidence import leading_side
from interlore_ci.patterns.judged.entries import (
    SIDES,
    Entry,
    KnownAxis,
    axis_lines,
    is_quote,
    objects_in,
    prose_of,
    text_of,
)
from interlore_ci.text.words import terms

EVIDENCE_SENT, OPPOSED_SENT = 4, 1
EXCERPT_SENT, RULE_SENT = 180, 350  # characters
LONGEST_PRINCIPLE = 300
# The room for each part of a request, as a share of the limit on characters.
EVIDENCE_SHARE, NAMES_SHARE, RULES_SHARE = 0.65, 0.35, 0.4
WORTHS = (PARTICULAR, GENERAL, NO_RULE)
_REVIEW = object_schema(
    id=TEXT,
    same_as=TEXT,
    evidence_quote=TEXT,
    principle=TEXT,
    already_said=TEXT,
    goes_against=TEXT,
    worth={"type": "string", "enum": list(WORTHS)},
)


class ReviewContext(NamedTuple):
    known: dict[str, KnownAxis]  # by id
    rules: Sequence[str]  # what the principles and the agents' files say
    basis: str
    lasting: Set[str]  # the axes whose names people may have seen


def review_requests(due: dict[str, AxisVotes], context: ReviewContext, characters: int) -> list["ReviewRequest"]:
    """`due` is by id."""
    groups: list[dict[str, AxisVotes]] = []
    room = 0.0
    for axis_id, votes in due.items():
        if room <= 0:
            groups.append({})
            room = EVIDENCE_SHARE * characters
        groups[-1][axis_id] = votes
        room -= len(_described(axis_id, votes))
    return [ReviewRequest(group, context, characters) for group in groups]


class ReviewRequest:
    key = "reviews"
    schema = object_schema(request=TEXT, reviews=list_of(_REVIEW))

    def __init__(self, due: dict[str, AxisVotes], context: ReviewContext, characters: int) -> None:
        self._due, self._context = due, context
        self.axes = [votes.axis.name for votes in due.values()]
        described = "\n".join(_described(axis_id, votes) for axis_id, votes in due.items())
        self._rules = _nearest_rules(context.rules, described, int(RULES_SHARE * characters))
        parts = {
            "rules": "\n".join(f"| {rule}" for rule in self._rules) or "(none)",
            "known": axis_lines(context.known),
            "choices": described,
        }
        self.name = digest(*parts.values())[:8]
        self.prompt = fill("patterns/judged/review", request=self.name, **parts)

    def keep(self, reply: Entry, answers: Answers) -> int:
        """Add the reviews to `answers`. Returns how many of the choices got none that counts."""
        by_id = {text_of(entry, "id").rstrip("ab"): entry for entry in objects_in(reply[self.key])}
        dropped = 0
        for axis_id, votes in self._due.items():
            entry, side = by_id.get(axis_id, {}), leading_side(votes)
            review = self._review(entry, votes, side)
            if not review.worth:
                dropped += 1
            if votes.axis.name not in answers.joined:
                answers.reviews[votes.axis.name] = review
            self._join(AxisSide(votes.axis.name, side), text_of(entry, "same_as"), answers)
        return dropped

    def _review(self, entry: Entry, votes: AxisVotes, side: int) -> Review:
        """Its worth is empty unless it is worded in plain prose and backed by a true quote, or is no rule."""
        principle, worth = prose_of(entry, "principle", LONGEST_PRINCIPLE), text_of(entry, "worth")
        if not is_quote(text_of(entry, "evidence_quote"), _excerpts(votes.sides[side], EVIDENCE_SENT)):
            principle = ""
        if worth not in WORTHS or (worth != NO_RULE and not principle):
            worth = ""
        said, against = self._rule_quote(entry, "already_said"), self._rule_quote(entry, "goes_against")
        return Review(side, worth, principle, said, against, work_items(votes.sides[side]), self._context.basis)

    def _rule_quote(self, entry: Entry, key: str) -> str:
        quote = text_of(entry, key)
        return quote if is_quote(quote, self._rules) else ""

    def _join(self, ours: AxisSide, same_as: str, answers: Answers) -> None:
        """A name that people have seen is given up only for a rejected one. Of two new ones, the stronger stays."""
        other = self._context.known.get(same_as[:-1])
        if not other or same_as[-1] not in SIDES:
            return
        ours, theirs = answers.resolve(*ours), answers.resolve(other.name, SIDES.index(same_as[-1]))
        order = [axis.name for axis in self._context.known.values()]
        rejected = {axis.name for axis in self._context.known.values() if axis.rejected}
        if ours.axis == theirs.axis or ours.axis not in order or theirs.axis not in order:
            return
        lasting = self._context.lasting
        kept, lesser = sorted(
            (ours, theirs), key=lambda one: (one.axis not in rejected, one.axis not in lasting, order.index(one.axis))
        )
        if lesser.axis not in rejected and (lesser.axis not in lasting or kept.axis in rejected):
            answers.named.setdefault(kept.axis, self._poles(kept.axis))
            answers.join(lesser, kept)

    def _poles(self, name: str) -> PoleNames:
        return next(axis.poles for axis in self._context.known.values() if axis.name == name)


def _described(axis_id: str, votes: AxisVotes) -> str:
    side = leading_side(votes)
    ballots, opposed = votes.sides[side], votes.sides[1 - side]
    counts = f"{work_items(ballots)} for, {work_items(opposed)} against"
    lines = [f"=== {axis_id}{SIDES[side]}: {votes.axis.poles[side].name} ({counts})"]
    lines += [f"+ {excerpt}" for excerpt in _excerpts(ballots, EVIDENCE_SENT)]
    lines += [f"- {excerpt}" for excerpt in _excerpts(opposed, OPPOSED_SENT)]
    return "\n".join(lines)


def _excerpts(ballots: Sequence[Ballot], most: int) -> list[str]:
    """The best of each work item."""
    best: dict[str, str] = {}
    for ballot in ballots:
        best.setdefault(ballot.evidence.work_item, ballot.evidence.place.excerpt)
    return [shorten(excerpt, EXCERPT_SENT) for excerpt in list(best.values())[:most]]


def _nearest_rules(rules: Sequence[str], described: str, characters: int) -> list[str]:
    """In their own order. If not all fit, those that share most words with the choices."""
    wanted = set(terms(described))
    shortened = list(dict.fromkeys(shorten(rule, RULE_SENT) for rule in rules))
    kept = set()
    for rule in sorted(shortened, key=lambda rule: -len(wanted.intersection(terms(rule)))):
        characters -= len(f"| {rule}\n")
        if characters < 0:
            break
        kept.add(rule)
    return [rule for rule in shortened if rule in kept]
