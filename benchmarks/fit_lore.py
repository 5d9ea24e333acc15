"""Fit the weights of the signals that two journal entries teach one lesson.

    python -m benchmarks.fit_lore DATA [DATA ...] > weights.txt

Each DATA folder holds `labels/insights.jsonl` and the journals under `corpus/<corpus>/`. A label has `corpus` and
`entries`, each with the `path` and `line` of its heading and its lesson's `group`. Labels whose `split` is `held-out`
are left out. The output replaces `interlore_ci/lore/grouping/weights.txt`.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from benchmarks.logistic import fit_logistic
from interlore_ci.documents.reader import read_document
from interlore_ci.lore.grouping.similarity import SAME, VARIANT, Comparison, entry_text
from interlore_ci.lore.sources.harvest import fold_copies, read_source
from interlore_ci.lore.values import DatedEntry
from interlore_ci.text.word_lists import BASE, log_odds

PRECISION = 0.9  # of the entries whose best match scores 80 or more
VARIANT_RECALL = 0.93  # of the repeated entries, those that score 50 or more with another of their lesson
MOST_PARTNERS = 2  # so that a lesson with ten entries does not decide the weights
PENALTY = 0.02
ROUNDS = 300
HEADER = """\
# Log-odds that two entries teach one lesson: `base` plus each signal's value times its weight.
# Fitted by benchmarks/fit_lore.py on model-labelled journals.
[weights]"""

Signals = dict[str, float]
Neighbours = list[tuple[Signals, bool]]  # an entry against its nearest, and whether each teaches its lesson


def journal_cases(root: Path, labelled: Sequence[Mapping[str, Any]]) -> Iterator[Neighbours]:
    group = {(entry["path"], entry["line"]): entry["group"] for entry in labelled}
    paths = sorted({path for path, _ in group})
    sources = (read_source(read_document(path, (root / path).read_bytes()), "journal") for path in paths)
    folded = fold_copies(DatedEntry(entry, "") for source in sources for entry in source.entries)
    entries = [found.entry for found in folded if (found.entry.place.path, found.entry.place.line) in group]
    groups = [group[entry.place.path, entry.place.line] for entry in entries]
    comparison = Comparison(list(map(entry_text, entries)))
    for at, own in enumerate(groups):
        partners = [other for other in comparison.nearest(at) if groups[other] == own]
        others = [other for other in comparison.nearest(at) if groups[other] != own]
        step = -(-len(partners) // MOST_PARTNERS) or 1
        yield [(comparison.signals(at, other), groups[other] == own) for other in partners[::step] + others]


def read_cases(data: Path) -> Iterator[Neighbours]:
    for label in map(json.loads, (data / "labels" / "insights.jsonl").read_bytes().splitlines()):
        if label.get("split") != "held-out":
            yield from journal_cases(data / "corpus" / label["corpus"], label["entries"])


def fit(cases: Sequence[Neighbours]) -> dict[str, float]:
    """The signals are centred for the fit, which then needs far fewer rounds."""
    pairs = [pair for case in cases for pair in case]
    means = {name: sum(signals[name] for signals, _ in pairs) / len(pairs) for name in pairs[0][0]}
    centred = [({name: value - means[name] for name, value in signals.items()}, same) for signals, same in pairs]
    weights = fit_logistic(centred, BASE, PENALTY, ROUNDS)
    return weights | {BASE: weights[BASE] - sum(weights[name] * mean for name, mean in means.items())}


def scale(cases: Sequence[Neighbours], weights: Mapping[str, float]) -> dict[int, float]:
    """The log-odds at which the similarity is 0, 50, 80 and 100."""
    scored = [[(log_odds(signals, weights), same) for signals, same in case] for case in cases if case]
    every = [odds for case in scored for odds, _ in case]
    repeated = sorted(max(found) for case in scored if (found := [odds for odds, same in case if same]))
    seen: Counter[bool] = Counter()
    precise = []
    for odds, same in sorted(map(max, scored), reverse=True):
        seen[same] += 1
        if seen[True] >= PRECISION * seen.total():
            precise.append(odds)
    variant = repeated[int((1 - VARIANT_RECALL) * len(repeated))]
    return {0: min(every), VARIANT: variant, SAME: min(precise), 100: max(every)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, nargs="+")
    cases = [case for data in parser.parse_args().data for case in read_cases(data)]
    weights = fit(cases)
    print(HEADER)
    for name, weight in sorted(weights.items(), key=lambda pair: -pair[1]):
        print(f"{name}: {weight:.2f}")
    print("\n# The log-odds of four similarities. Between them the scale is linear.\n[scale]")
    for similarity, odds in scale(cases, weights).items():
        print(f"{similarity}: {odds:.2f}")


if __name__ == "__main__":
    main()
