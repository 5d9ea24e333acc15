"""A decision chooses what a principle forbids: "We will add a plugin API" against "No plugin API"."""

from collections.abc import Iterable, Iterator, Sequence

from interlore_ci.detectors.drift.overlap import Overlap
from interlore_ci.detectors.hits import PLAINLY, Hit, Signals, weigh
from interlore_ci.detectors.statement import Statement
from interlore_ci.model.finding import MODERATE
from interlore_ci.model.principle import Claim, CompiledPrinciples
from interlore_ci.text.reading import CHOSEN, REJECTED, REMOVED, STATEMENT
from interlore_ci.text.senses import weight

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


def forbidden_hits(overlap: Overlap, path: str) -> Iterator[Hit]:
    statement, baseline = overlap.statement, overlap.baseline
    least = 0.0 if baseline.claims.is_short else _LEAST_WEIGHT
    for claim, present in _candidates(statement, baseline):
        if present < least or present < (enough := max(least, _LEAST_SHARE * overlap.weight(claim.core))):
            continue
        if not baseline.principles[claim.principle].scope.covers(path):
            continue
        if present < max(_RARE, _NEARLY_ALL * overlap.weight(claim.core)) and overlap.is_beside(claim):
            continue
        places = _places(statement, claim, overlap)
        if overlap.weight(places) >= enough:
            yield _hit(statement, claim, places, overlap)


def _candidates(statement: Statement, baseline: CompiledPrinciples) -> Iterable[tuple[Claim, float]]:
    """Each claim with the weight of the words of its core that the decision holds, on any side."""
    index, weights = baseline.claims.forbidden, baseline.claims.weights
    found: dict[int, tuple[Claim, float]] = {}
    for sense in filter(index.__contains__, statement.at):
        own = weights.get(sense, 1.0)
        for claim in index[sense]:
            key = id(claim)
            found[key] = claim, (found[key][1] + own if key in found else own)
    return found.values()


def _places(statement: Statement, claim: Claim, overlap: Overlap) -> dict[str, int]:
    """Where the decision chooses the most of the forbidden thing within a few words."""
    sides = (CHOSEN, REMOVED) if "forbids removing" in claim.traits else (CHOSEN,)
    found = {}
    for sense in claim.core:
        # `--no-color` and "non-blocking" do not choose colour or blocking.
        places = [at for at in statement.find(sense, sides) if statement.words[at - 1 : at] not in (["no"], ["non"])]
        if places:
            found[sense] = places

    def around(anchor: int) -> dict[str, int]:
        nearest = {sense: min(places, key=lambda at: abs(at - anchor)) for sense, places in found.items()}
        return {sense: at for sense, at in nearest.items() if abs(at - anchor) <= _REACH}

    def merit(choice: dict[str, int]) -> tuple[float, int, int]:
        return overlap.weight(choice), min(choice.values()) - max(choice.values()), -min(choice.values())

    return max((around(at) for places in found.values() for at in places[:4]), key=merit, default={})


def _hit(statement: Statement, claim: Claim, places: dict[str, int], overlap: Overlap) -> Hit:
    positions = sorted(places.values())
    turned_down = (REJECTED,) if "forbids removing" in claim.traits else (REJECTED, REMOVED)
    between = statement.terms(positions[0], positions[-1])
    two_clauses = len(positions) > 1 and "and" in statement.words[positions[0] : positions[-1]]
    # "Works without X" leaves X open as a choice, and "files over a database" does not name SQLite.
    by_kind = any(statement.senses[at] != sense for sense, at in places.items())
    is_ban = "without" not in claim.traits and not (by_kind and "preference" in claim.traits)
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
        "scattered": min(1.0, sum(sense not in places for sense in between) / 4),
        "early": positions[0] < _EARLY,
        "across an and": two_clauses,
        "in the statement": all(statement.span_at[at].role == STATEMENT for at in positions),
        "also turned down": overlap.share(claim.core, turned_down),
        "circumstances turned down": overlap.share(claim.qualifiers, turned_down),
        "same circumstances": overlap.share(claim.qualifiers),
        "other circumstances": min(1.0, overlap.weight(claim.qualifiers)) * (not overlap.share(claim.qualifiers)),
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
    return Hit("forbidden", confidence, overlap.baseline.principles[claim.principle], claim.sentence, signals)


def _is_plain(statement: Statement, positions: Sequence[int], signals: Signals, is_shown: bool) -> bool:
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
