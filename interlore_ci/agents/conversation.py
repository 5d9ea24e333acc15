"""Remembers what one conversation with an agent has been told."""

import hashlib
import os
import time

KEPT_SECONDS = 14 * 24 * 3600


class Conversation:
    """Each thing said is an empty file. Only one of two hooks that run at once can create it."""

    def __init__(self, state_dir: str, name: str) -> None:
        self._all = os.path.join(state_dir, "conversations")
        self._folder = os.path.join(self._all, _digest(name))
        if not os.path.isdir(self._folder):
            os.makedirs(self._folder, exist_ok=True)
            self._forget_old_ones()

    def claim(self, *thing: str) -> bool:
        """True the first time that it is called for this thing, and never again."""
        try:
            with open(os.path.join(self._folder, _digest(*thing)), "xb"):
                return True
        except FileExistsError:
            return False

    def _forget_old_ones(self) -> None:
        for entry in os.scandir(self._all):
            if time.time() - entry.stat().st_mtime > KEPT_SECONDS:
                import shutil

                shutil.rmtree(entry.path, ignore_errors=True)


def _digest(*parts: str) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:24]
