"""Fit the weights of the signals that a decision goes against a principle.

    python -m benchmarks.fit_drift DATA [DATA ...]

Each DATA folder holds repositories under `corpus/<corpus>/`, and two files of labels. A line of `labels/drift.jsonl`
has `corpus`, the principles file `baseline`, a decision's `text`, its `label` ("contradicts" or another),
and the line ranges that it breaks under `principle`. A line of `labels/noise.jsonl` has `corpus` and `principles`;
the documents there conflict with nothing, but for those under `true`. Where `rules/<corpus>.jsonl` has rules that
quote by `lines`, they are fitted too. Lines whose `split` is "held-out" are left out. The numbers in
`interlore_ci/detectors/weights.txt` are replaced.
"""

import argparse
import json
import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.logistic import fit_logistic
from interlore_ci.detectors.baseline import build_baseline
from interlore_ci.detectors.drift import weighed_hits
from interlore_ci.detectors.statement import Hit, Signals, Statement, opening_of
from interlore_ci.documents.decisions import extract_facts
from interlore_ci.documents.reader import read_document
from interlore_ci.model.principle import CompiledPrinciples
from interlore_ci.repo.rules_file import parse_rules
from interlore_ci.text.word_lists import BASE, PACKAGE_DIR, log_odds

WEIGHTS = Path(PACKAGE_DIR) / "detectors" / "weights.txt"
PRIORS = Path(__file__).with_name("drift_priors.txt")
PLAN = "docs/plans/plan.md"
# Taken from each base after fitting, so that about 3% of the innocent cases of a repository left out raise an alarm.
CAUTION = {"forbidden": 0.0, "limit": 0.0, "rule": -0.4}
BUILT_IN_CAUTION = 0.4
# How many times each sort of example counts.
CONFLICT, INNOCENT, HISTORY = 2, 4, 1
PRIOR_ODDS = 3
PRIOR_SPREAD = 0.4  # how far a weight is expected to lie from its prior, as a standard deviation
HOPELESS = -7.0  # a sum this low has no say in the fit
PASSES, ROUNDS = 3, 150

Weights = dict[str, dict[str, float]]


class Example(NamedTuple):
    """The hits of one section's detectors on one decision. The surest is the one that would be shown."""

    corpus: str
    section: str
    hits: list[Signals]
    conflict: bool
    copies: int


def read_labels(path: Path) -> list[dict[str, Any]]:
    rows = map(json.loads, path.read_bytes().splitlines() if path.exists() else ())
    return [row for row in rows if row.get("split") != "held-out"]


def read_baseline(data: Path, corpus: str, path: str) -> CompiledPrinciples:
    file = data / "corpus" / corpus / path
    text = (file if file.exists() else file.with_name(f"{file.name}.data")).read_bytes()
    lines = text.decode().split("\n")
    rules = read_labels(data / "rules" / f"{corpus}.jsonl")
    for rule in rules:
        rule.update(path=path, quotes=["\n".join(lines[first - 1 : last]) for first, last in rule.pop("lines")])
    parsed = parse_rules(json.dumps({"version": 1, "rules": rules}, ensure_ascii=False).encode())
    return build_baseline([read_document(path, text)], {}, parsed)


def statements(path: str, text: bytes) -> list[Statement]:
    decisions = extract_facts(read_document(path, text)).decisions
    return [opening_of(decision) for decision in decisions]


def examples_of(corpus: str, hits: Sequence[Hit], conflict: bool, copies: int) -> Iterator[Example]:
    for section in CAUTION:
        for is_teams in (False, True):  # a built-in rule must do without the team's
            weighed = []
            for hit in hits:
                is_own = hit.detector.removeprefix("built-in-") == section and (hit.detector == "rule") == is_teams
                if is_own and "the rule's exception" not in hit.signals:
                    weighed.append(hit.signals)
            if weighed:
                yield Example(corpus, section, weighed, conflict, copies)


def case_examples(label: Mapping[str, Any], baseline: CompiledPrinciples) -> Iterator[Example]:
    plan = f"# Plan\n\n## Key Decisions\n\n{label['text']}\n".encode()
    hits = []
    for statement in statements(PLAN, plan):
        hits += weighed_hits(statement, baseline, PLAN)
    if label["label"] != "contradicts":
        return examples_of(label["corpus"], hits, False, INNOCENT)
    right = [hit for hit in hits if cites(hit, label["principle"])]
    return examples_of(label["corpus"], right, True, CONFLICT)


def cites(hit: Hit, ranges: Sequence[Sequence[int]]) -> bool:
    """Whether the hit's principle, or one that its rule quotes, lies in one of these ranges of lines."""
    quoted = [hit.principle.place]
    if hit.rule:
        quoted = [passage.principle.place for passage in hit.rule.passages]
    for place in quoted:
        for first, last in ranges:
            if place.line <= last and first <= place.end_line:
                return True
    return False


def read_examples(data: Path) -> Iterator[Example]:
    labels = read_labels(data / "labels" / "drift.jsonl")
    for corpus, path in dict.fromkeys((label["corpus"], label["baseline"]) for label in labels):
        baseline = read_baseline(data, corpus, path)
        for label in labels:
            if label["corpus"] == corpus:
                yield from case_examples(label, baseline)
    histories = {label["corpus"]: label for label in read_labels(data / "labels" / "noise.jsonl")}
    for corpus, label in histories.items():
        if not label["principles"]:
            continue
        baseline = read_baseline(data, corpus, label["principles"][0])
        root = data / "corpus" / corpus
        for file in sorted(root.glob("*/**/*.md")):
            path = file.relative_to(root).as_posix()
            if path not in (*label["principles"], *label.get("true", ())):
                for statement in statements(path, file.read_bytes()):
                    yield from examples_of(corpus, weighed_hits(statement, baseline, path), False, HISTORY)


def weight_lines(path: Path) -> Iterator[tuple[str, str, str]]:
    """Each line, with its section and the signal that it weighs, or ""."""
    section = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            section = line[1:-1]
        yield line, section, line.partition("#")[0].rpartition(":")[0]


def read_priors() -> Weights:
    priors: Weights = {}
    for line, section, name in weight_lines(PRIORS):
        if name:
            priors.setdefault(section, {})[name] = float(line.rpartition(":")[2])
    return priors


def prior_examples(priors: Mapping[str, float]) -> Iterator[tuple[Signals, bool]]:
    """Made-up examples of one signal each, which taken alone would give each weight its prior."""
    for name, prior in priors.items():
        if name != BASE:
            signals = {BASE: 0.0, name: math.log(PRIOR_ODDS) / prior}
            information = signals[name] ** 2 * PRIOR_ODDS / (PRIOR_ODDS + 1)
            copies = math.ceil(1 / (information * PRIOR_SPREAD**2))
            yield from [*[(signals, True)] * PRIOR_ODDS, (signals, False)] * copies


def fit_section(examples: Sequence[Example], priors: Mapping[str, float]) -> dict[str, float]:
    """Which hit is the surest depends on the weights, so the fit is repeated."""
    weights = dict(priors)

    def total(signals: Signals) -> float:
        return log_odds(signals, weights)

    for _ in range(PASSES):
        rows = list(prior_examples(priors))
        for example in examples:
            surest = max(example.hits, key=total)
            if total(surest) > HOPELESS:
                known = {name: value for name, value in surest.items() if value and name in priors}
                rows += [(known, example.conflict)] * example.copies
        fitted = fit_logistic(rows, BASE, 0.0, ROUNDS)
        for name, prior in priors.items():
            keeps_its_sign = name == BASE or fitted[name] * prior > 0
            weights[name] = fitted[name] if keeps_its_sign else 0.0
    return weights


def fit(examples: Sequence[Example]) -> Weights:
    weights = read_priors()
    for section, priors in weights.items():
        own = [example for example in examples if example.section == section]
        if len({example.conflict for example in own}) == 2:
            weights[section] = fit_section(own, priors)
        weights[section][BASE] -= CAUTION[section]
    weights["rule"]["built in"] -= BUILT_IN_CAUTION
    return weights


def write_weights(weights: Weights) -> None:
    lines = []
    for line, section, name in weight_lines(WEIGHTS):
        if name:
            weight = round(weights[section][name], 1) + 0.0  # adding zero turns -0 into 0
            _, mark, example = line.partition("  #")
            line = f"{name}: {weight:g}{mark}{example}"
        lines.append(line)
    WEIGHTS.write_text("\n".join(lines) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, nargs="+")
    examples: list[Example] = []
    for data in parser.parse_args().data:
        examples += read_examples(data)
    write_weights(fit(examples))


if __name__ == "__main__":
    main()
