"""What a model said about two passages. It is plain JSON apart from the cache, since it cost money to get."""

import json
import os
from functools import cached_property
from typing import NamedTuple

from interlore_ci.model.errors import InterloreError
from interlore_ci.repo.files import read_file, write_atomic

# Who saw the conflict first.
BY_JUDGE, BY_REPLY, BY_OFFLINE = "judge", "reply", "offline"


class StoredVerdict(NamedTuple):
    """It holds while both passages stand unchanged. Its file is named for the document's passage."""

    seen_by: str
    document: str  # its path; with its title, this tells documents that share a passage apart
    title: str
    work_item: str
    quote: str
    rule_path: str
    rule_key: str
    rule_quote: str
    reason: str
    sure: bool = False
    upheld: bool = False  # by the second request
    basis: str = ""  # names what the second request showed of the two files; empty until it is answered

    @property
    def is_handed_in(self) -> bool:
        return self.seen_by == BY_REPLY

    def is_same_claim(self, other: "StoredVerdict") -> bool:
        mine = (self.is_handed_in, self.document, self.rule_path, self.rule_key)
        return mine == (other.is_handed_in, other.document, other.rule_path, other.rule_key)


class VerdictStore:
    def __init__(self, folder: str) -> None:
        self._folder = os.path.join(folder, "conflicts")
        self._read: dict[str, list[StoredVerdict]] = {}

    @cached_property
    def keys(self) -> set[str]:
        """Of the passages that have a verdict."""
        names = os.listdir(self._folder) if os.path.isdir(self._folder) else []
        return {name.removesuffix(".json") for name in names}

    def get(self, key: str) -> list[StoredVerdict]:
        if key not in self._read:
            self._read[key] = self._load(key) if key in self.keys else []
        return self._read[key]

    def put(self, key: str, verdict: StoredVerdict) -> None:
        """Raises InterloreError if it cannot be written. It then lasts for this run."""
        verdicts = [other for other in self.get(key) if not other.is_same_claim(verdict)]
        verdicts.append(verdict)
        self._read[key] = verdicts
        self.keys.add(key)
        content = {"version": 1, "verdicts": [each._asdict() for each in verdicts]}
        write_atomic(self._folder, f"{key}.json", json.dumps(content, indent=1).encode())

    def _load(self, key: str) -> list[StoredVerdict]:
        """A damaged file counts as empty."""
        try:
            entries = json.loads(read_file(self._folder, f"{key}.json") or b"")["verdicts"]
            verdicts = [StoredVerdict(**entry) for entry in entries]
        except (InterloreError, ValueError, LookupError, TypeError, RecursionError):
            return []
        types = list(StoredVerdict.__annotations__.values())
        return [verdict for verdict in verdicts if list(map(type, verdict)) == types]
