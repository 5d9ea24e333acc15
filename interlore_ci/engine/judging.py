"""The judge's second opinion on conflicts, and its wording of proposed principles."""

from collections.abc import Sequence

from interlore_ci.detectors.drift import find_drift, is_security
from interlore_ci.detectors.reversals.log import Earlier
from interlore_ci.detectors.signature import conflict_signature
from interlore_ci.engine.judge_session import JudgeSession
from interlore_ci.engine.library import Library
from interlore_ci.judge.verdicts import Case, Passage, Verdict, read_verdicts, verdict_prompt, verdict_schema
from interlore_ci.judge.wording import WORDING_SCHEMA, read_wording, wording_prompt
from interlore_ci.model.document import Decision, Document, Facts, ParsedDocument
from interlore_ci.model.finding import MODERATE, Candidate, Pattern
from interlore_ci.model.place import Place, shorten
from interlore_ci.text.similarity import SimilarityIndex, term_counts
from interlore_ci.text.stance import read_stance

JUDGED = 0.7  # the confidence of a conflict on the judge's word alone: shown, and never an issue
MOST_DECISIONS = 60
PATTERNS_WORDED = 5


def second_opinion(
    judge: JudgeSession, facts: Facts, findings: list[Candidate], library: Library, authority: Library, earlier: Earlier
) -> list[Candidate]:
    """One document's findings, with what the judge adds, confirms and doubts."""
    if not facts.decisions:
        return findings
    case = build_case(facts, findings, library, authority, earlier, judge.limits.characters)
    if not case.passages:
        return findings
    prompt = verdict_prompt(case)
    verdicts = judge.ask(facts.document.path, prompt, verdict_schema(case), lambda reply: read_verdicts(reply, case))
    for verdict in verdicts or ():
        findings = _apply(verdict, findings, facts.document, judge.protected_from)
    return findings


def build_case(
    facts: Facts, findings: Sequence[Candidate], library: Library, authority: Library, earlier: Earlier, characters: int
) -> Case:
    path = facts.document.path
    suspected = [(f.place, f.against) for f in findings if f.against and f.confidence >= MODERATE]
    cited = {place for place, _ in suspected}
    decisions = sorted(facts.decisions, key=lambda d: (d.place not in cited, -d.strength))[:MOST_DECISIONS]
    governing = [file for file, scope in authority.principle_scopes.items() if scope.covers(path)]
    principles = [each for file in governing for each in authority.facet("passages", file, _passages) or ()]
    passages = _within(characters, principles, decisions, {against[:2] for _, against in suspected})
    nearest = [f.against for f in findings if f.against and f.type == "reversal" and f.confidence >= MODERATE]
    for place in dict.fromkeys(nearest):
        record = authority.facts(place.path, warn=False)
        passages.append(Passage(place, place.excerpt, record.document.title if record else "", is_record=True))
    return Case(facts.document.title, sorted(decisions), passages, suspected)


def _passages(parsed: ParsedDocument) -> list[Passage]:
    """The whole file, since the judge may see a principle where our reader saw none."""
    path, blocks = parsed.document.path, parsed.blocks
    return [
        Passage(
            Place(path, block.line, block.end_line, shorten(block.text)),
            block.text,
            shorten(
                " > ".join([*block.headings[-1:], *([blocks[block.parent].text] if block.parent >= 0 else [])]), 120
            ),
        )
        for block in blocks
        if block.kind != "comment"
    ]


def _within(
    characters: int, passages: list[Passage], decisions: Sequence[Decision], needed: set[tuple[object, ...]]
) -> list[Passage]:
    """All passages where they fit; otherwise those already cited, and then the nearest to any decision."""
    sizes = [len(passage.text) + len(passage.context) for passage in passages]
    if sum(sizes) <= characters:
        return passages
    index = SimilarityIndex([term_counts(f"{passage.context} {passage.text}") for passage in passages])
    scores = [float(passage.place[:2] in needed) for passage in passages]
    for decision in decisions:
        for position, score in index.nearest(term_counts(decision.text), 30):
            scores[position] = max(scores[position], score)
    kept = []
    for position in sorted(range(len(passages)), key=lambda at: -scores[at]):
        if sizes[position] <= characters:
            characters -= sizes[position]
            kept.append(position)
    return [passages[position] for position in sorted(kept)]


def _apply(verdict: Verdict, findings: list[Candidate], document: Document, protected_from: float) -> list[Candidate]:
    decision, passage = verdict.decision, verdict.passage
    kind = "reversal" if passage.is_record else "drift"

    def is_about(finding: Candidate) -> bool:
        if not finding.against or finding.type != kind or finding.against.path != passage.place.path:
            return False
        return finding.place == decision.place and (passage.is_record or finding.against.line == passage.place.line)

    known = next(filter(is_about, findings), None)
    others = [finding for finding in findings if finding is not known]
    if known and known.confidence >= MODERATE:
        note = f"{'confirms' if verdict.conflict else 'doubts'} it: {verdict.reason}"
        doubted = not verdict.conflict and known.confidence < protected_from
        return [*others, known._replace(judge_note=verdict.reason if doubted else note, doubted=doubted)]
    shown = (f for f in others if f.place == decision.place and f.confidence >= MODERATE and not f.doubted)
    if not verdict.conflict or any(finding.type == kind for finding in shown):
        return findings
    added = Candidate(
        "reversal" if passage.is_record else "drift",
        "judge",
        decision.place,
        passage.place._replace(excerpt=shorten(verdict.quote)) if len(passage.text) > 200 else passage.place,
        JUDGED,
        known.signature if known else conflict_signature(kind, decision.stance, passage.text),
        f"The judge reads this as going against a {'standing decision' if passage.is_record else 'principle'}.",
        "that the model read both texts rightly",
        ("judge",),
        document.work_keys,
        exception=decision.exception or (known.exception if known else ""),
        security=is_security(f"{passage.context} {passage.text}"),
        judge_note=verdict.reason,
    )
    return [*others, added]


def worded(judge: JudgeSession, patterns: list[Pattern], library: Library) -> list[Pattern]:
    """The best proposals in the judge's words, where those pass the drift check."""
    proposed = [p for p in patterns if p.type == "emerging" and p.unique_decisions > 1 and p.confidence >= MODERATE]
    texts = {id(pattern): _wording(judge, pattern, library) for pattern in proposed[:PATTERNS_WORDED]}
    return [pattern._replace(proposed_text=texts.get(id(pattern)) or pattern.proposed_text) for pattern in patterns]


def _wording(judge: JudgeSession, pattern: Pattern, library: Library) -> str:
    text = judge.ask("", wording_prompt(pattern), WORDING_SCHEMA, lambda reply: read_wording(reply, pattern)) or ""
    place = pattern.evidence[0].place
    drift = find_drift(Document(place.path, "other"), [Decision(place, text, read_stance(text))], (), library.baseline)
    return "" if any(finding.confidence >= MODERATE for finding in drift) else text
