"""Fit the weights of the signals that find decisions in unmarked prose.

    python -m benchmarks.fit_decisions DATA [DATA ...] > weights.txt

Each DATA folder holds `labels/decisions.jsonl` and the documents under `corpus/<corpus>/<path>`. A label has `corpus`,
`path`, and lists of line spans `decisions` and `borderline`. A row whose `split` is `held-out` is left out. The output
replaces `interlore_ci/documents/decisions/weights.txt`.

The shipped weights come from the tuned set and `benchmarks/labels/decisions.jsonl`, whose rows name the repository
(`owner+name`) and the commit of each document.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.logistic import fit_logistic
from interlore_ci.documents.decisions import unmarked
from interlore_ci.documents.decisions.marked import marked_claims
from interlore_ci.documents.decisions.prose import is_candidate, setting_of, wording_of
from interlore_ci.documents.decisions.statements import ProseStatement, read_passages
from interlore_ci.documents.reader import read_document
from interlore_ci.model.document import ParsedDocument
from interlore_ci.text.word_lists import BASE

# The L2 penalty. Most signals are rare, and this keeps a handful of examples from making one decisive.
PENALTY = 2.0
ROUNDS = 150
# Borderline text is far more common than clear decisions, and is worded like them. This share of each weight comes
# from a fit that counts it as deciding, and the rest from one that leaves it out.
BORDERLINE_SHARE = 0.4
SMALLEST_WEIGHT = 0.05
HEADER = """\
# Log-odds that an unmarked statement is a decision: `base` plus the weight of each signal that fires.
# Fitted by benchmarks/fit_decisions.py on model-labelled documents.
[weights]"""

Spans = Sequence[Sequence[int]]


class Example(NamedTuple):
    signals: list[str]
    is_decision: bool | None  # None for borderline text


def examples_in(parsed: ParsedDocument, decisions: Spans, borderline: Spans) -> Iterator[Example]:
    """Every unmarked statement. Of a labelled decision, only the first is clear, and none if a mark gives it away."""
    covered: list[Sequence[int]] = []
    for passage in read_passages(parsed) if parsed.document.kind != "review" else ():
        marked = marked_claims(passage)
        covered += [span for claim in marked for span in _touched(claim.statement, decisions)]
        for statement in filter(is_candidate, unmarked(passage, marked)):
            spans = _touched(statement, decisions)
            is_first = any(span not in covered for span in spans)
            is_clear = is_first or not (spans or _touched(statement, borderline))
            yield Example([*wording_of(statement), *setting_of(statement, parsed)], is_first if is_clear else None)
            covered += spans


def _touched(statement: ProseStatement, spans: Spans) -> Spans:
    first, last = statement.lines
    return [span for span in spans if span[0] <= last and first <= span[1]]


def read_examples(data: Path) -> Iterator[Example]:
    for line in (data / "labels" / "decisions.jsonl").read_bytes().splitlines():
        label = json.loads(line)
        if label.get("split") == "held-out":
            continue
        content = (data / "corpus" / label["corpus"] / label["path"]).read_bytes()
        yield from examples_in(read_document(label["path"], content), label["decisions"], label["borderline"])


def fit(examples: Sequence[Example]) -> dict[str, float]:
    strict = _fit_with_families([example for example in examples if example.is_decision is not None])
    lenient = _fit_with_families(examples)
    return {
        signal: BORDERLINE_SHARE * weight + (1 - BORDERLINE_SHARE) * strict.get(signal, 0.0)
        for signal, weight in lenient.items()
    }


def _fit_with_families(examples: Sequence[Example]) -> dict[str, float]:
    family_of = families()
    rows = [
        (Counter([*signals, *filter(None, map(family_of.get, signals))]), is_decision is not False)
        for signals, is_decision in examples
    ]
    weights = fit_logistic(rows, BASE, PENALTY, ROUNDS)
    shared = {signal: weights[family] for signal, family in family_of.items() if family in weights}
    signals = sorted({*weights, *shared} - set(family_of.values()))
    return {signal: weights.get(signal, 0.0) + shared.get(signal, 0.0) for signal in signals}


def families() -> dict[str, str]:
    """The family of each signal that has one."""
    text = Path(__file__).with_name("decision_families.txt").read_text(encoding="utf-8")
    sections = re.findall(r"\[(.+)\]\n((?:.+\n)+)", text)
    return {signal: family for family, lines in sections for signal in re.split(r" \| |\n", lines.strip())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, nargs="+")
    weights = fit([example for data in parser.parse_args().data for example in read_examples(data)])
    print(HEADER)
    for signal, weight in sorted(weights.items(), key=lambda pair: -pair[1]):
        if abs(weight) >= SMALLEST_WEIGHT:
            print(f"{signal}: {weight:.1f}")


if __name__ == "__main__":
    main()
