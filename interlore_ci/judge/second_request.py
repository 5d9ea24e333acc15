"""The short request that argues the other side of one claimed conflict."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from interlore_ci.documents.discovery import source_kind
from interlore_ci.documents.metadata import path_slug
from interlore_ci.judge.passages import Passage, digest, read_passages
from interlore_ci.judge.prompts import fill, quoted, quoted_passages, title
from interlore_ci.judge.retrieval import in_order, nearest_passages, term_counts, with_introductions, within
from interlore_ci.judge.rulebook import Rulebook
from interlore_ci.model.detector import Subject
from interlore_ci.text.similarity import Counts
from interlore_ci.text.words import terms

if TYPE_CHECKING:
    from interlore_ci.detectors.reversals.profile import Profile

# In characters.
AROUND = 2200  # of the text before and after each of the two passages
OPENING = 700
RELATED = 1800  # of what else each of the two files says about the rule
ELSEWHERE = 2500
LEAST_RELATED = 0.12
MOST_SIBLINGS = 20
NEAREST_RECORDS = 5


class Claim(NamedTuple):
    """That a passage of a document goes against a passage of a rule."""

    subject: Subject
    passage: Passage
    rule: Passage
    record: "Profile | None"


class SecondRequest:
    def __init__(self, claim: Claim, rulebook: Rulebook) -> None:
        self._claim, self._rulebook = claim, rulebook
        self._document = read_passages(claim.subject.snapshot, claim.subject.path)
        self._rule_file = (
            rulebook.record_passages(claim.record) if claim.record else rulebook.principles(claim.rule.path)
        )
        self._queries = _about(claim)
        self._related = self._nearest(self._document, RELATED), self._nearest(self._rule_file, RELATED)

    @property
    def basis(self) -> str:
        """Changes when either file says something new about the rule, and not when it changes elsewhere."""
        return digest(*sorted(passage.key for passages in self._related for passage in passages))

    @property
    def document(self) -> list[Passage]:
        return _extract(self._document, self._claim.passage, self._related[0])

    @property
    def rule(self) -> list[Passage]:
        return _extract(self._rule_file, self._claim.rule, self._related[1])

    def prompt(self, reason: str, may_send: Callable[[str], bool]) -> str:
        claim = self._claim
        kind = "The rule, in a standing record" if claim.record else "The rule, in the principles"
        lines = [title(kind, claim.rule.path, "(in part)"), *quoted_passages(self.rule, [claim.rule])]
        lines += ["", title("The document", claim.passage.path, "(in part)")]
        lines += quoted_passages(self.document, [claim.passage])
        others = [passage for passage in self._other_files() if may_send(passage.path)]
        for passage in in_order(self._nearest(others, ELSEWHERE)):
            lines += ["", title("Elsewhere", passage.path), *quoted("".join(passage.block.headings[-1:]))]
            lines += quoted_passages([passage])
        if reason:
            lines += ["", "=== The claim", *quoted(reason)]
        return fill("judge/prompts/second", material="\n".join(lines))

    def _other_files(self) -> list[Passage]:
        """The other documents of the work item, the nearest records, and the other principles files."""
        subject, rulebook = self._claim.subject, self._rulebook
        passages = []
        for path in _siblings(subject)[:MOST_SIBLINGS]:
            passages += read_passages(subject.snapshot, path)
        for record in rulebook.nearest_records(rulebook.records(subject), self._queries)[:NEAREST_RECORDS]:
            passages += rulebook.record_passages(record)
        for path in rulebook.principle_files(subject):
            passages += rulebook.principles(path)
        shown = {*self._document, *self._rule_file}
        return [passage for passage in passages if passage not in shown]

    def _nearest(self, passages: Sequence[Passage], characters: int) -> list[Passage]:
        return within(characters, nearest_passages(passages, self._queries, LEAST_RELATED))


def _about(claim: Claim) -> list[Counts]:
    """A text speaks of a rule in the rule's words, or by its name."""
    name = claim.rule.path.rpartition("/")[2].rpartition(".")[0]
    heading = claim.record.document.title if claim.record else "".join(claim.rule.block.headings[-1:])
    return [term_counts([claim.rule]), dict.fromkeys(terms(f"{name} {heading}"), 1)]


def _siblings(subject: Subject) -> list[str]:
    slug = subject.facts.document.slug
    paths = subject.snapshot.sources if slug else ()
    return [path for path in paths if path != subject.path and path_slug(path, source_kind(path) or "other") == slug]


def _extract(passages: Sequence[Passage], cited: Passage, related: Sequence[Passage]) -> list[Passage]:
    """The cited passage, its neighbours, the file's opening, the related passages, and the headings of them all."""
    by_distance = sorted(passages, key=lambda passage: abs(passage.block.line - cited.block.line))
    kept = {cited, *_first(AROUND, by_distance[1:]), *_first(OPENING, passages), *related}
    return with_introductions(kept, passages)


def _first(characters: int, passages: Sequence[Passage]) -> list[Passage]:
    """Passages from the start, until they hold that many characters."""
    kept = []
    for passage in passages:
        if characters <= 0:
            break
        characters -= len(passage.source)
        if len(passage.source) <= AROUND:
            kept.append(passage)
    return kept
