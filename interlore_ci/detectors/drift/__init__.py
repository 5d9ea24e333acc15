"""Decisions that go against a principle."""

from collections.abc import Sequence

from interlore_ci.detectors.drift.verdict import best_hit
from interlore_ci.detectors.drift_signals import Hit, Statement
from interlore_ci.detectors.signature import conflict_signature
from interlore_ci.model.detector import Snapshot, Subject
from interlore_ci.model.document import Decision, Document, Stance
from interlore_ci.model.finding import Candidate
from interlore_ci.model.place import Place, shorten
from interlore_ci.model.principle import Baseline
from interlore_ci.text.reading import CHOSEN, STATEMENT
from interlore_ci.text.senses import word_set
from interlore_ci.text.words import words

# By detector: how the summary starts, and what a person would have to confirm.
_WORDING = {
    "forbidden": ("This chooses what a principle rules out", "That the principle covers this case."),
    "given-up": ("This gives up what a principle asks for", "That both speak of the same thing."),
    "opposite": ("This takes the opposite of what a principle asks for", "That both speak of the same thing."),
    "limit": ("This sets a number beyond a principle's bound", "That both measure the same thing."),
    "rule": ("This goes against a principle", "That the principle covers this case, and no exception does."),
    "built-in-rule": ("This goes against a principle", "That the principle is meant to cover this case."),
}


class Drift:
    name = "drift"

    def find(self, subject: Subject, authority: Snapshot) -> list[Candidate]:
        facts = subject.facts
        if not facts.decisions and not facts.commitments:
            return []
        return subject.cached(
            self.name,
            lambda: authority.baseline_version,
            lambda: find_drift(facts.document, facts.decisions, facts.commitments, authority.baseline),
        )


def find_drift(
    document: Document, decisions: Sequence[Decision], commitments: Sequence[Decision], baseline: Baseline
) -> list[Candidate]:
    """At most one finding a decision. Near misses come as findings of low confidence."""
    if not baseline.principles and not baseline.rules:
        return []
    findings = []
    for decision in decisions:
        statement = Statement(decision.text, not decision.stance.chosen, decision.strength)
        if hit := best_hit(statement, baseline, document.path):
            findings.append(_finding(document, decision.place, statement, hit)._replace(exception=decision.exception))
    return findings


def _finding(document: Document, place: Place, statement: Statement, hit: Hit) -> Candidate:
    principle = hit.principle
    opening, proof = _WORDING[hit.detector]
    quote = f"{principle.context} {hit.sentence}".strip() if principle.negative else hit.sentence
    return Candidate(
        "drift",
        hit.detector,
        place,
        principle.place._replace(excerpt=shorten(quote)),
        round(hit.confidence, 2),
        conflict_signature("drift", _point(statement), principle.restates or principle.text),
        f'{opening}: "{shorten(quote, 160)}"',
        proof,
        tuple(name for name, value in hit.signals.items() if value >= 0.2),
        document.work_keys,
        security=is_security(f"{principle.section} {hit.sentence}"),
    )


def is_security(principle: str) -> bool:
    """Whether publishing a breach of this principle could expose a weakness."""
    return not word_set("security").isdisjoint(words(principle))


def _point(statement: Statement) -> Stance:
    """The stance without its reasons, which are what people reword most."""
    spans = [span for span in statement.spans if span.role == STATEMENT] or statement.spans
    phrases = [(" ".join(statement.words[span.start : span.end]), span.side == CHOSEN) for span in spans]
    return Stance(
        tuple(text for text, chosen in phrases if chosen), tuple(text for text, chosen in phrases if not chosen)
    )
