"""Values from Pyro Kit's files, with defaults for bad ones."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from interlore_ci.documents.dates import parse_date
from interlore_ci.model.document import Notice, shorten
from interlore_ci.portfolio.pyro.history import ABANDONED_STATUSES, COMPLETION, INTENSITIES

DEFAULT_INTENSITY = INTENSITIES["medium"]
_WHOLE_NUMBER = re.compile(r"(?:phase )?(-?\d{1,3}(?:,\d{3}){1,2}|-?\d{1,9})(?:\.0)?(?![.,]?\d)", re.IGNORECASE)


class Fields(NamedTuple):
    values: Mapping[Any, Any]
    path: str
    warnings: list[Notice]
    subject: str = ""

    def about(self, subject: str) -> "Fields":
        return self._replace(subject=subject)

    def warn(self, message: str) -> None:
        if self.subject:
            message = f"{self.subject}: {message}"
        self.warnings.append(Notice(self.path, shorten(message)))

    def text(self, key: str) -> str:
        value = self.values.get(key)
        if value is None or isinstance(value, list | dict):
            return ""
        return " ".join(str(value).split())

    def names(self, key: str) -> tuple[str, ...]:
        value = self.values.get(key)
        listed = value if isinstance(value, list) else self.text(key).split(",")
        names = []
        for name in listed:
            if isinstance(name, str | int | float) and str(name).strip():
                names.append(" ".join(str(name).split()))
        return tuple(names)

    def number(self, key: str) -> int | None:
        """The whole number that the value starts with, as in `3 (Contract)`."""
        match = _WHOLE_NUMBER.match(self.text(key))
        return int(match[1].replace(",", "")) if match else None

    def date(self, key: str) -> str | None:
        written = self.text(key)
        day = parse_date(written)
        if day is None and written.lower() not in ("", "unknown"):
            self.warn(f"{key} '{written}' is not a clear date, and is left out; write YYYY-MM-DD")
        return day

    def intensity(self) -> int:
        if (number := self.number("intensity_numeric")) is not None:
            clamped = min(max(number, INTENSITIES["low"]), INTENSITIES["high"])
            if clamped != number:
                self.warn(f"intensity_numeric {number} is outside 1-5; counted as {clamped}")
            return clamped
        if written := self.text("intensity_numeric"):
            self.warn(f"intensity_numeric '{written}' is not a whole number; intensity counts instead")
        word = self.text("intensity").lower()
        if word not in INTENSITIES:
            self.warn(f"intensity '{word}' is not low, medium or high; counted as {DEFAULT_INTENSITY}")
        return INTENSITIES.get(word, DEFAULT_INTENSITY)

    def status(self) -> str:
        status = self.text("status").lower()
        if status not in ("active", *ABANDONED_STATUSES):
            self.warn(f"status '{status}' is not active, shelved or composted; counted as in progress")
        return status

    def phase(self, key: str = "phase", otherwise: str = "counted as 0% complete") -> int | None:
        if (phase := self.number(key)) in COMPLETION:
            return phase
        self.warn(f"{key} '{self.text(key)}' is not one of 0-6; {otherwise}")
        return None
