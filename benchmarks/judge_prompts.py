"""How often the judge's prompt holds the principle or record that a labelled conflict goes against.

    python -m benchmarks.judge_prompts DATA

DATA holds labels/drift.jsonl, labels/reversals.jsonl and corpus/. No model is asked.
"""

import json
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from benchmarks.fit_reversals import edited
from interlore_ci.engine.judging import build_case
from interlore_ci.engine.library import Library
from interlore_ci.engine.workspace import Workspace
from interlore_ci.judge.backend import Limits
from interlore_ci.judge.verdicts import Passage
from interlore_ci.model.config import CONFIG_PATH

PLAN = "docs/plans/case.md"


def rows(data: Path, suite: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (data / "labels" / f"{suite}.jsonl").read_text(encoding="utf-8").splitlines()]


def stored(data: Path, corpus: str, path: str) -> bytes:
    file = data / "corpus" / corpus / path
    return (file if file.exists() else file.with_name(f"{file.name}.data")).read_bytes()


def passages(files: Mapping[str, bytes], config: object, new: str) -> list[Passage]:
    """What the prompt for the document `new` holds. A document with no decision gets no prompt."""
    with tempfile.TemporaryDirectory() as root, Workspace(root, None, None, None) as workspace:
        for name, content in {**files, CONFIG_PATH: json.dumps(config).encode()}.items():
            Path(root, name).parent.mkdir(parents=True, exist_ok=True)
            Path(root, name).write_bytes(content)
        library = Library(workspace, workspace.work_tree)
        facts = library.facts(new)
        if not facts or not facts.decisions:
            return []
        return list(build_case(facts, [], library, library, lambda path: True, Limits().characters).passages)


def holds_principle(data: Path, row: dict[str, Any]) -> bool:
    baseline = row["baseline"]
    files = {baseline: stored(data, row["corpus"], baseline), PLAN: f"## Key Decisions\n\n{row['text']}\n".encode()}
    places = [passage.place for passage in passages(files, {"principles": [baseline]}, PLAN)]
    return all(any(p.line <= last and first <= p.end_line for p in places) for first, last in row["principle"])


def holds_record(data: Path, row: dict[str, Any]) -> bool:
    corpus, new = row["corpus"], row["new"]
    added = json.loads((data / "corpus" / corpus / "SOURCE.json").read_text(encoding="utf-8"))["added"]
    files = {path: stored(data, corpus, path) for path in added if (added[path], path) < (added[new], new)}
    files = {path: text for path, text in files.items() if Path(new).name.encode() not in text}
    files |= {
        row[side]: edited(stored(data, corpus, row[side]).decode(), row[f"{side}_edits"]) for side in ("old", "new")
    }
    return any(each.place.path == row["old"] for each in passages(files, {"sources": ["**/*"], "principles": []}, new))


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    found = [holds_principle(folder, row) for row in rows(folder, "drift") if row["label"] == "contradicts"]
    print(f"the principle: {sum(found)} of {len(found)}")
    found = [holds_record(folder, row) for row in rows(folder, "reversals") if row["conflict"]]
    print(f"the record: {sum(found)} of {len(found)}")
