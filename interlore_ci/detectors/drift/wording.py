"""The drift checks that weigh the words that a statement shares with a principle."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

from interlore_ci.detectors.statement import PLAINLY, Hit, HitKind, Signals, Statement, weigh
from interlore_ci.documents.limits import Quantity, quantities
from interlore_ci.model.finding import MODERATE
from interlore_ci.model.principle import CompiledPrinciples, ForbiddenThing
from interlore_ci.text.reading import CHOSEN, DETAIL, REJECTED, REMOVED, STATEMENT, weight

FORBIDDEN = HitKind(
    "forbidden", "This chooses what a principle rules out", "That the principle covers this case.", PLAINLY
)
LIMIT = HitKind("limit", "This sets a number beyond a principle's bound", "That both measure the same thing.")

_TURNED_DOWN = (REJECTED, REMOVED)
_CLOSE, _MOST = 0.4, 0.75
_LEAST_TOPIC = 0.12
_MUCH = 2.0  # the weight of two rare words

_LEAST_SHARE = 0.5
_LEAST_WEIGHT = 0.45
_RARE = 0.6
_NEARLY_ALL = 0.75
_TELLING = 0.3
_SOME = 0.5
_EARLY, _REACH = 5, 8  # words
# Any of these signals keeps a hit from high confidence.
_DOUBTS = ("also turned down", "other circumstances", "other subject", "across an and")
_EXCUSES = (
    *("conditional", "has exceptions", "favoured elsewhere", "side work", "on request", "hedged"),
    *("watches for it", "leads away", "another thing"),
)

_NUMBER_REACH = 6  # words between a number and what it measures
_FAR_OFF = 20  # times the bound: minutes against a bound in milliseconds measure something else


class Overlap:
    """Measures how much of a claim's wording a statement shares."""

    def __init__(self, statement: Statement, baseline: CompiledPrinciples) -> None:
        self.statement, self.baseline = statement, baseline

    def weight(self, senses: Iterable[str]) -> float:
        known, total = self.baseline.claims.weights, 0.0
        for sense in senses:
            total += known.get(sense, 1.0)
        return total

    def held(self, senses: Collection[str], sides: Collection[int]) -> float:
        """The weight of those senses that the statement has on one of these sides."""
        held = []
        for sense in senses:
            if sense in self.statement.at and self.statement.find(sense, sides):
                held.append(sense)
        return self.weight(held)

    def share(self, senses: Collection[str], sides: Collection[int] = (CHOSEN,)) -> float:
        return self.held(senses, sides) / self.weight(senses) if senses else 0.0

    def amount(self, senses: Collection[str], sides: Collection[int] = (CHOSEN,)) -> float:
        return min(1.0, self.held(senses, sides) / _MUCH)

    def is_off_topic(self, claim: ForbiddenThing) -> bool:
        """Whether the statement shares too few words with the principle to be about it."""
        claims = self.baseline.claims
        return not claims.is_short and self.statement.share_in(claims.topics[claim.principle]) < _LEAST_TOPIC

    def common_signals(self, claim: ForbiddenThing, matched: Collection[str]) -> Signals:
        statement, claims = self.statement, self.baseline.claims
        topic = claims.topics[claim.principle]
        ruled_out = claims.ruled_out[claim.principle].difference(claim.core, claim.instead)
        exception_held, exception_turned_down, whole_exception = 0.0, 0.0, False
        for case in claim.unless:
            held = self.weight(sense for sense in case if sense in statement.stance)
            exception_held = max(exception_held, held)
            exception_turned_down = max(exception_turned_down, self.share(case, _TURNED_DOWN))
            if held > _MOST * self.weight(case):
                whole_exception = True
        around = self.weight(sense for sense in statement.topic if sense in topic and sense not in matched)
        echo = 0.0
        for sentence, likeness in self.echoes.items():
            if sentence != claim.sentence:
                echo = max(echo, likeness)
        return {
            "turns down its exception": exception_turned_down,
            "on the principle's topic": min(1.0, around / _MUCH / 1.5),
            "share on the topic": statement.share_in(topic),
            "turns down the same": self.amount(ruled_out, _TURNED_DOWN),
            "the principle's exception": min(1.0, exception_held / _MUCH),
            "the whole exception": whole_exception,
            "echoes the principle": self.echoes.get(claim.sentence, 0.0),
            "echoes another sentence": echo,
            "repeats another sentence": max(0.0, echo - _CLOSE) / (1 - _CLOSE),
            "short file": claims.is_short,
            **dict.fromkeys(claim.traits, 1.0),
            **statement.circumstances(topic, self.baseline.principles[claim.principle]),
        }

    @cached_property
    def echoes(self) -> dict[str, float]:
        """How far the decision takes the same side on the same things as each sentence of the principles."""
        claims = self.baseline.claims
        found: dict[int, float] = {}
        for key, value in self.statement.stance.items():
            for number, other in claims.stances.get(key, {}).items():
                found[number] = found.get(number, 0.0) + value * other
        return {claims.sentences[number]: value for number, value in found.items()}


def forbidden_hits(overlap: Overlap, path: str) -> Iterator[Hit]:
    """The statement chooses what a principle forbids: "We will add a plugin API" against "No plugin API"."""
    statement, baseline = overlap.statement, overlap.baseline
    least = 0.0 if baseline.claims.is_short else _LEAST_WEIGHT
    for claim, present in _candidates(statement, baseline):
        if present < least:
            continue
        enough = max(least, _LEAST_SHARE * overlap.weight(claim.core))
        if present < enough:
            continue
        if not baseline.principles[claim.principle].scope.covers(path):
            continue
        if present < max(_RARE, _NEARLY_ALL * overlap.weight(claim.core)) and overlap.is_off_topic(claim):
            continue
        places = _places(statement, claim, overlap)
        if overlap.weight(places) >= enough:
            yield _hit(statement, claim, places, overlap)


def _candidates(statement: Statement, baseline: CompiledPrinciples) -> Iterable[tuple[ForbiddenThing, float]]:
    """Each claim with the weight of the words of its core that the decision holds, on any side."""
    index, weights = baseline.claims.forbidden, baseline.claims.weights
    found: dict[int, tuple[ForbiddenThing, float]] = {}
    for sense in filter(index.__contains__, statement.at):
        own = weights.get(sense, 1.0)
        for claim in index[sense]:
            _, so_far = found.get(id(claim), (claim, 0.0))
            found[id(claim)] = claim, so_far + own
    return found.values()


def _places(statement: Statement, claim: ForbiddenThing, overlap: Overlap) -> dict[str, int]:
    """Where the decision chooses the most of the forbidden thing within a few words."""
    sides = (CHOSEN, REMOVED) if "forbids removing" in claim.traits else (CHOSEN,)
    found: dict[str, list[int]] = {}
    for sense in dict.fromkeys(claim.core):
        # `--no-color` and "non-blocking" do not choose colour or blocking.
        for at in statement.find(sense, sides):
            if at == 0 or statement.words[at - 1] not in ("no", "non"):
                found.setdefault(sense, []).append(at)

    def around(anchor: int) -> dict[str, int]:
        choice = {}
        for sense, places in found.items():
            nearest = min(places, key=lambda at: abs(at - anchor))
            if abs(nearest - anchor) <= _REACH:
                choice[sense] = nearest
        return choice

    def merit(choice: dict[str, int]) -> tuple[float, int, int]:
        """The heaviest, then the closest together, then the earliest."""
        first, last = min(choice.values()), max(choice.values())
        return overlap.weight(choice), first - last, -first

    choices: list[dict[str, int]] = []
    for places in found.values():
        choices += map(around, places[:4])
    return max(choices, key=merit, default={})


def _hit(statement: Statement, claim: ForbiddenThing, places: dict[str, int], overlap: Overlap) -> Hit:
    positions = sorted(places.values())
    turned_down = (REJECTED,) if "forbids removing" in claim.traits else (REJECTED, REMOVED)
    between = statement.terms(positions[0], positions[-1])
    two_clauses = len(positions) > 1 and "and" in statement.words[positions[0] : positions[-1]]
    # "Works without X" leaves X open as a choice, and "files over a database" does not name SQLite.
    by_kind = any(statement.senses[at] != sense for sense, at in places.items())
    is_ban = "without" not in claim.traits and not (by_kind and "preference" in claim.traits)
    other_circumstances = 0.0
    if not overlap.share(claim.qualifiers):
        other_circumstances = min(1.0, overlap.weight(claim.qualifiers))
    other_words = [sense for sense in between if sense not in places]
    signals: Signals = {
        "share of the thing": overlap.weight(places) / overlap.weight(claim.core),
        "the whole thing": len(places) == len(claim.core),
        "telling words": min(1.0, overlap.weight(places) / 2.5),
        "another verb": "starts with a verb" in claim.traits and claim.core[0] not in places,
        "taken up": statement.takes_up(positions[0]),
        "one word": len(places) == 1,
        "all of it, in a short file": len(places) == len(claim.core) and overlap.baseline.claims.is_short and is_ban,
        "turns down all that it favours": overlap.share(claim.instead, (REJECTED, REMOVED)) > _NEARLY_ALL,
        **statement.surroundings(positions, overlap.baseline.claims.topics[claim.principle]),
        "scattered": min(1.0, len(other_words) / 4),
        "early": positions[0] < _EARLY,
        "across an and": two_clauses,
        "in the statement": all(statement.span_at[at].role == STATEMENT for at in positions),
        "also turned down": overlap.share(claim.core, turned_down),
        "circumstances turned down": overlap.share(claim.qualifiers, turned_down),
        "same circumstances": overlap.share(claim.qualifiers),
        "other circumstances": other_circumstances,
        "same subject": overlap.share(claim.subject),
        "other subject": bool(claim.subject) and not overlap.share(claim.subject),
        "turns down what it favours": overlap.amount(claim.instead, (REJECTED, REMOVED)),
        "takes all that it favours": overlap.amount(claim.instead) == 1.0,
        "takes what it favours": overlap.amount(claim.instead),
        **overlap.common_signals(claim, places),
    }
    takes_favoured = signals["takes what it favours"] >= _TELLING
    signals["repeats the principle"] = takes_favoured and signals["share on the topic"] > _NEARLY_ALL
    confidence = weigh("forbidden", signals)
    if _is_plain(statement, positions, signals, confidence >= MODERATE):
        confidence, signals = PLAINLY, {**signals, "plain commitment": True}
    return Hit(FORBIDDEN, confidence, overlap.baseline.principles[claim.principle], claim.sentence, signals)


def _is_plain(statement: Statement, positions: Sequence[int], signals: Signals, is_shown: bool) -> bool:
    """Whether the statement plainly commits to the very thing that is forbidden."""
    is_order = is_shown and bool(signals["committed"])
    if not (signals["the whole thing"] and signals["in the statement"]) or any(map(signals.get, _DOUBTS + _EXCUSES)):
        return False
    if 0 < signals["same circumstances"] < _SOME:
        return False
    if signals["turns down all that it favours"] and signals.get("contrast"):
        return is_order
    if signals.get("short file"):
        is_ban = signals.get("firm") or (signals.get("contrast") and not signals.get("preference"))
        return is_order and bool(is_ban) and signals["scattered"] <= _SOME and not _ends_a_name(statement, positions)
    is_ban = signals.get("firm") and signals["telling words"] >= _TELLING and not signals["scattered"]
    is_named = statement.takes_up(positions[0]) or (is_shown and not signals["one word"])
    return bool(is_ban) and is_named and statement.commits_before(positions[0])


def _ends_a_name(statement: Statement, positions: Sequence[int]) -> bool:
    """One common word after another noun: "a validation framework" against "no frameworks"."""
    at = positions[0]
    is_common = len(positions) == 1 and weight(statement.senses[at]) < 1.0
    return is_common and len(statement.substance(0, at)) > 1 and bool(statement.substance(at - 1, at))


def limit_hits(overlap: Overlap, path: str) -> Iterator[Hit]:
    """The statement sets a number beyond a principle's bound: "lower coverage to 70%" against "at least 90%"."""
    statement, baseline = overlap.statement, overlap.baseline
    if not baseline.claims.limits:
        return
    chosen = list(_chosen_quantities(statement))
    units = [quantity.unit for quantity, _ in chosen]
    for quantity, at in chosen:
        if units.count(quantity.unit) > 1:
            continue  # in "backend 80%, frontend 70%", words do not show which bound goes with which number
        nearby = set(statement.terms(max(0, at - _NUMBER_REACH), at + _NUMBER_REACH))
        for limit in baseline.claims.limits.get(quantity.unit, ()):
            principle = baseline.principles[limit.principle]
            is_beyond = quantity.amount < limit.amount if limit.at_least else quantity.amount > limit.amount
            if is_beyond and principle.scope.covers(path) and nearby.intersection(limit.about):
                signals: Signals = {
                    "same thing": overlap.amount(limit.about),
                    "share of the principle": overlap.share(limit.about),
                    "far off": not limit.amount / _FAR_OFF < quantity.amount < limit.amount * _FAR_OFF,
                    "in the statement": statement.span_at[at].role == STATEMENT,
                    **statement.circumstances(baseline.claims.topics[limit.principle], principle),
                }
                yield Hit(LIMIT, weigh("limit", signals), principle, limit.sentence, signals)


def _chosen_quantities(statement: Statement) -> Iterator[tuple[Quantity, int]]:
    """Each with its position. In "from 400 ms to 90 ms" the first is the past."""
    for number, sentence in enumerate(statement.sentences):
        for quantity in quantities(sentence):
            at = _position_of(quantity, statement, number)
            if at is None or quantity.before.endswith(("from", "by")):
                continue
            if statement.span_at[at].side == CHOSEN and statement.span_at[at].role <= DETAIL:
                yield quantity, at


def _position_of(quantity: Quantity, statement: Statement, sentence: int) -> int | None:
    for at, word in enumerate(statement.words):
        if word.startswith(quantity.digits) and statement.span_at[at].sentence == sentence:
            return at
    return None
