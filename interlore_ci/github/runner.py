"""What a job tells the runner: annotations, a summary and outputs. None of them needs a token."""

import os
from collections.abc import Mapping

from interlore_ci.model.document import Place, shorten

MOST_ANNOTATIONS = 10  # of one level in one step; the runner drops the rest
_LONGEST_MESSAGE = 4000


def annotation(level: str, title: str, message: str, place: Place | None = None) -> str:
    """One workflow command. Nothing in its values can end it or start another."""
    where = {}
    if place:
        where = {"file": place.path, "line": str(place.line), "endLine": str(place.end_line)}
    properties = ",".join(f"{name}={_property(value)}" for name, value in {**where, "title": title}.items())
    return f"::{level} {properties}::{_data(shorten(message, _LONGEST_MESSAGE))}"


def output_lines(values: Mapping[str, object]) -> str:
    return "".join(f"{name}={''.join(str(value).splitlines())}\n" for name, value in values.items())


def save(path: str, mode: str, text: str) -> str | None:
    """Write the file. Returns the cause of a failure instead of raising, so that the findings are still printed."""
    try:
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        with open(path, mode, encoding="utf-8", errors="replace", newline="\n") as file:
            file.write(text)
    except OSError as error:
        return f"not written: {error.strerror}"
    return None


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A").replace("##[", "#\u200b#[")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
