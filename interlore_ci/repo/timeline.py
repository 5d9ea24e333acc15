"""The order in which a tree's records were written."""

from functools import cached_property
from typing import TYPE_CHECKING

from interlore_ci.repo.snapshot import Snapshot
from interlore_ci.repo.trees import blob_id

if TYPE_CHECKING:
    from interlore_ci.repo.dating import Dating


class Timeline:
    def __init__(self, snapshot: Snapshot) -> None:
        self._library = snapshot

    @cached_property
    def dating(self) -> "Dating":
        from interlore_ci.repo.dating import Dating  # the hook never reads history

        return Dating(self._library.workspace)

    @cached_property
    def record_orders(self) -> dict[str, tuple[str, int, str]]:
        """By path: a key that sorts the records from old to new."""
        orders = {}
        for path in self._library.record_files:
            if facts := self._library.facts(path, warn=False):
                orders[path] = self.dating.order(facts.document)
        return orders

    @cached_property
    def version(self) -> str:
        return blob_id(ascii(self.record_orders).encode())
