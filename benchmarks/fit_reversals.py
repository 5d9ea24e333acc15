"""Fit the weights of the signals that a new record takes the place of an old one.

    python -m benchmarks.fit_reversals DATA [DATA ...] > weights.txt
    python -m benchmarks.fit_reversals DATA [DATA ...] --cross-validate

Each DATA folder holds `labels/reversals.jsonl` and the logs under `corpus/<corpus>/`, where `SOURCE.json` maps each
path under `added` to the day it first appeared. A label has `corpus`, the paths `old` and `new`, `conflict`, and
`old_edits` and `new_edits` (`[start, end, text]` by line), which take out what the two say of each other. Records
in no pair are taken to overturn nothing. Labels whose `split` is "held-out" are skipped, and several folders may
label one log. The output replaces `interlore_ci/data/reversal_weights.txt`.
"""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import pstdev
from typing import Any, NamedTuple

from benchmarks.logistic import fit_logistic
from interlore_ci.detectors.odds import BIAS, log_odds
from interlore_ci.detectors.reversals.log import RecordLog
from interlore_ci.detectors.reversals.profile import Profile, record_profile
from interlore_ci.documents.discovery import is_template_or_index
from interlore_ci.documents.facts import extract_facts
from interlore_ci.documents.reader import read_document
from interlore_ci.model.config import Config

FALSE_ALARMS = 0.03  # the share of ordinary records that reach moderate confidence
ORDINARY_PER_LOG = 16  # so that the longest logs do not decide the bias
# The first records of a log, and stubs, are too easy to be silent about. They do not count towards that share.
FIRST_RECORDS = 5
STUB = 800  # characters
OTHERS_PER_LOG = 70
PENALTY = 10.0  # on signals scaled to a deviation of 1
ROUNDS = 60
FOLDS = 10
HEADER = """\
# Log-odds that a new record takes the place of an old one: `bias` plus each signal's value times its weight.
# Fitted by benchmarks/fit_reversals.py on real supersessions; which of them are conflicts is model-labelled.
[weights]"""

Signals = dict[str, float]


class Case(NamedTuple):
    contenders: list[tuple[str, Signals]]  # by the old record's path
    overturned: str | None  # a path, which may be no contender's
    ordinary: bool = False  # it has no word of superseding or amending, so it most likely overturns nothing

    def raises(self, weights: Mapping[str, float]) -> set[str]:
        return {path for path, signals in self.contenders if log_odds(signals, weights) > 0}


def contenders(new: Profile, earlier: Sequence[Profile]) -> list[tuple[str, Signals]]:
    found = RecordLog([*earlier, new], Config().standing).contenders(new, lambda path: True)
    return [(old.document.path, signals) for old, signals, doubt in found if not doubt]


def edited(text: str, edits: Mapping[str, Sequence[Any]] | None) -> bytes:
    lines = text.split("\n")
    for number, changes in (edits or {}).items():
        at = int(number) - 1
        for start, end, replacement in reversed(changes):
            lines[at] = lines[at][:start] + replacement + lines[at][end:]
    return "\n".join(lines).encode()


def profile_of(path: str, text: str, edits: Mapping[str, Sequence[Any]] | None = None) -> Profile:
    parsed = read_document(path, edited(text, edits))
    return record_profile(parsed, extract_facts(parsed))


def spread(paths: list[str], most: int) -> list[str]:
    return paths[:: max(1, len(paths) // most)][:most]


def log_cases(root: Path, labels: Sequence[Mapping[str, Any]]) -> Iterator[Case]:
    added = json.loads((root / "SOURCE.json").read_bytes())["added"]
    paired = {label[side] for label in labels for side in ("old", "new")}
    paths = sorted((p for p in added if p in paired or not is_template_or_index(p)), key=lambda p: (added[p], p))
    texts = {path: (root / path).read_bytes().decode() for path in paths}
    profiles = [profile_of(path, text) for path, text in texts.items()]

    def before(new: str) -> list[Profile]:
        """A record that links to the new one was edited later, and would give it away."""
        return [old for old in profiles[: paths.index(new)] if Path(new).name not in texts[old.document.path]]

    for label in (label for label in labels if label["conflict"]):
        old, new = (profile_of(label[side], texts[label[side]], label[f"{side}_edits"]) for side in ("old", "new"))
        others = [other for other in before(label["new"]) if other.document.path != label["old"]]
        yield Case(contenders(new, [*others, old]), label["old"])
    unpaired = [path for path in paths[2:] if path not in paired]
    full = [path for path in paths[FIRST_RECORDS:] if path not in paired and len(texts[path]) > STUB]
    ordinary = spread([p for p in full if not re.search("(?i)super[sc]ed|amend", texts[p])], ORDINARY_PER_LOG)
    # Without the others, the weights would learn that a wordy log is a sign of a reversal.
    for path in ordinary + spread([path for path in unpaired if path not in ordinary], OTHERS_PER_LOG):
        yield Case(contenders(profiles[paths.index(path)], before(path)), None, path in ordinary)


def read_logs(folders: Sequence[Path]) -> list[list[Case]]:
    labels = defaultdict(list)
    roots: dict[str, Path] = {}
    for data in folders:
        for label in map(json.loads, (data / "labels" / "reversals.jsonl").read_bytes().splitlines()):
            if label.get("split") != "held-out":
                labels[label["corpus"]].append(label)
                roots.setdefault(label["corpus"], data / "corpus" / label["corpus"])
    return [list(log_cases(roots[corpus], labels[corpus])) for corpus in sorted(labels)]


def fit(cases: Sequence[Case]) -> dict[str, float]:
    """The bias is then moved, so that even odds fall at the allowed share of false alarms."""
    examples = [
        (signals, path == case.overturned)
        for case in cases
        for path, signals in case.contenders
        if case.overturned in (None, path)
    ]
    columns = {name: [signals.get(name, 0) for signals, _ in examples] for name in _names(examples)}
    scales = {name: (sum(values) / len(values), pstdev(values) or 1) for name, values in columns.items()}
    scaled = [
        ({name: (signals.get(name, 0) - mean) / deviation for name, (mean, deviation) in scales.items()}, label)
        for signals, label in examples
    ]
    fitted = fit_logistic(scaled, BIAS, PENALTY, ROUNDS)
    weights = {name: round(fitted[name] / deviation, 2) for name, (_, deviation) in scales.items()}
    ordinary = [case for case in cases if case.ordinary]
    odds = (max(log_odds(s, weights | {BIAS: 0}) for _, s in case.contenders) for case in ordinary if case.contenders)
    return weights | {BIAS: -sorted(odds, reverse=True)[int(FALSE_ALARMS * len(ordinary))]}


def _names(examples: Sequence[tuple[Signals, bool]]) -> list[str]:
    return sorted({name for signals, _ in examples for name in signals})


def cross_validate(logs: Sequence[Sequence[Case]]) -> str:
    """Likeness alone. Each log is judged by weights, and a bias, that were fitted without it."""
    found, alarms = [], []
    for fold in range(min(FOLDS, len(logs))):
        weights = fit([case for at, log in enumerate(logs) if at % FOLDS != fold for case in log])
        left_out = [case for log in logs[fold::FOLDS] for case in log]
        found += [case.overturned in case.raises(weights) for case in left_out if case.overturned]
        alarms += [bool(case.raises(weights)) for case in left_out if case.ordinary]
    return f"{len(logs)} logs: found {sum(found)}/{len(found)}, false alarms {sum(alarms)}/{len(alarms)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--cross-validate", action="store_true", help="print recall and false alarms, not weights")
    arguments = parser.parse_args()
    logs = read_logs(arguments.data)
    if arguments.cross_validate:
        print(cross_validate(logs))
        return
    weights = fit([case for log in logs for case in log])
    print(HEADER)
    for name, weight in sorted(weights.items(), key=lambda pair: -pair[1]):
        print(f"{weight:.2f} {name}")


if __name__ == "__main__":
    main()
