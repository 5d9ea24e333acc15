"""The judge's replies, by model and prompt. They cost money, so they outlive the index, which each release replaces."""

import hashlib
import os
from contextlib import suppress

from interlore_ci.model.errors import InterloreError
from interlore_ci.repo.files import read_file, write_atomic
from interlore_ci.text.secrets import mask_secrets

MOST_REPLIES = 5000
LONGEST_REPLY = 50_000


class ReplyCache:
    """Like the index, it turns any failure into a miss."""

    def __init__(self, folder: str, model: str) -> None:
        self._folder, self._model = folder, model

    def get(self, prompt: str) -> str | None:
        name = _name(self._model, prompt)
        try:
            data = read_file(self._folder, name)
        except InterloreError:
            return None
        with suppress(OSError):
            os.utime(os.path.join(self._folder, name))
        return None if data is None else data.decode(errors="replace")

    def put(self, prompt: str, reply: str) -> None:
        with suppress(OSError, InterloreError):
            if len(reply) <= LONGEST_REPLY:
                write_atomic(self._folder, _name(self._model, prompt), mask_secrets(reply).encode(errors="replace"))
            for entry in sorted(os.scandir(self._folder), key=lambda each: -each.stat().st_mtime_ns)[MOST_REPLIES:]:
                os.unlink(entry)


def _name(model: str, prompt: str) -> str:
    return hashlib.sha256(f"{model}\0{prompt}".encode(errors="replace")).hexdigest()
