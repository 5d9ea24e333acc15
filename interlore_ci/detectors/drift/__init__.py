"""Decisions that go against a principle."""

from collections.abc import Iterator, Sequence

from interlore_ci.detectors.drift.banned_code import banned_code_hits
from interlore_ci.detectors.drift.clauses import WINDOW, committing_starts, opening_of
from interlore_ci.detectors.drift.verdict import opening_hits, sure_hits, to_report
from interlore_ci.detectors.hits import Hit
from interlore_ci.detectors.principles import baseline_of
from interlore_ci.detectors.signature import conflict_signature
from interlore_ci.detectors.statement import Statement, is_stack_field
from interlore_ci.documents.decisions.commitments import CODE, FIELD, ROW
from interlore_ci.model.detector import SnapshotView, Subject
from interlore_ci.model.document import Decision, Document, Stance
from interlore_ci.model.finding import Candidate
from interlore_ci.model.place import Place, shorten
from interlore_ci.model.principle import CompiledPrinciples
from interlore_ci.text.reading import CHOSEN, STATEMENT
from interlore_ci.text.senses import word_set
from interlore_ci.text.words import words

# By detector: how the summary starts, and what a person would have to confirm.
_WORDING = {
    "forbidden": ("This chooses what a principle rules out", "That the principle covers this case."),
    "banned-code": ("This code uses what a principle bans", "That the code is meant to ship as it is written."),
    "stack": ("This departs from a technology that a principle fixes", "That both speak of the same part."),
    "untested": ("This plans no tests, though a principle requires them", "That the work changes code."),
    "limit": ("This sets a number beyond a principle's bound", "That both measure the same thing."),
    "rule": ("This goes against a principle", "That the principle covers this case, and no exception does."),
    "built-in-rule": ("This goes against a principle", "That the principle is meant to cover this case."),
}


class Drift:
    name = "drift"

    def find(self, subject: Subject, authority: SnapshotView) -> list[Candidate]:
        facts = subject.facts
        if not facts.decisions and not facts.commitments:
            return []
        return subject.cached(
            self.name,
            lambda: authority.baseline_version,
            lambda: find_drift(facts.document, facts.decisions, facts.commitments, baseline_of(authority)),
        )


def find_drift(
    document: Document, decisions: Sequence[Decision], commitments: Sequence[Decision], baseline: CompiledPrinciples
) -> list[Candidate]:
    """Near misses come as findings of low confidence. A conflict that commitments repeat is reported once."""
    if not baseline.principles and not baseline.rules:
        return []
    findings: list[Candidate] = []
    for decision in decisions:
        findings += _in_decision(document, decision, baseline)
    seen = set()
    for commitment in commitments:
        for finding in _in_commitment(document, commitment, baseline):
            if (finding.signature, finding.exception) not in seen:
                seen.add((finding.signature, finding.exception))
                findings.append(finding)
    return findings


def _in_decision(document: Document, decision: Decision, baseline: CompiledPrinciples) -> Iterator[Candidate]:
    found = opening_hits(opening_of(decision), baseline, document.path)
    for start in committing_starts(decision.text) if decision.stance.chosen else ():
        if start > 0:
            found += sure_hits(Statement(decision.text[start : start + WINDOW]), baseline, document.path)
    for statement, hit in to_report(found):
        yield _finding(document, decision, decision.place, _point(statement), hit)


def _in_commitment(document: Document, commitment: Decision, baseline: CompiledPrinciples) -> Iterator[Candidate]:
    if CODE in commitment.signals:
        for place, code, hit in banned_code_hits(commitment, baseline, document.path):
            yield _finding(document, commitment, place, Stance((code,), ()), hit)
        return
    text = commitment.text.replace(" | ", ": ", 1) if ROW in commitment.signals else commitment.text
    starts = list(committing_starts(text))
    if starts[:1] != [0] and (FIELD in commitment.signals or is_stack_field(text)):
        starts.insert(0, 0)
    found = []
    for start in starts:
        found += sure_hits(Statement(text[start : start + WINDOW]), baseline, document.path)
    for statement, hit in to_report(found):
        yield _finding(document, commitment, commitment.place, _point(statement), hit)


def _finding(document: Document, source: Decision, place: Place, point: Stance, hit: Hit) -> Candidate:
    principle = hit.principle
    opening, proof = _WORDING[hit.detector]
    quote = f"{principle.context} {hit.sentence}".strip() if principle.negative else hit.sentence
    return Candidate(
        "drift",
        hit.detector,
        place,
        principle.place._replace(excerpt=shorten(quote)),
        round(hit.confidence, 2),
        conflict_signature("drift", point, principle.restates or principle.text),
        f'{opening}: "{shorten(quote, 160)}"',
        proof,
        tuple(name for name, value in hit.signals.items() if value >= 0.2),
        document.work_keys,
        exception=source.exception,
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
