"""One repository, as `scan --format json` describes it."""

import json
from typing import Any, NamedTuple, TypeVar

from interlore_ci.documents.encoding import decode
from interlore_ci.formats.origin import web_url
from interlore_ci.model.document import Place, shorten
from interlore_ci.model.errors import BadFileError, UnreadableDocumentError
from interlore_ci.text.secrets import MASK, mask_values

T = TypeVar("T")

_KINDS: dict[type, str] = {str: "text", int: "a whole number", float: "a number", list: "a list", dict: "an object"}


class Quote(NamedTuple):
    place: Place
    date: str | None = None
    work_item: str = ""


class ScannedPrinciple(NamedTuple):
    """A principle."""

    place: Place
    text: str
    negative: bool = False  # it stands in a list of what is ruled out


class ProjectChoice(NamedTuple):
    axis: str
    pole: str
    established: bool
    work_items: int
    confidence: float
    evidence: tuple[Quote, ...]
    opposed_work_items: int


class Scan(NamedTuple):
    name: str
    remote: str | None
    commit: str | None
    principles: tuple[ScannedPrinciple, ...]
    choices: tuple[ProjectChoice, ...]


def parse_scan(path: str, data: bytes, fallback_name: str) -> Scan:
    try:
        text = decode(data)
        if not text.strip():
            raise BadFileError(path, None, "it is empty; the scan that wrote it did not finish")
        return read_scan(path, mask_values(json.loads(text)), fallback_name)
    except json.JSONDecodeError as error:
        cause = f"not valid JSON ({error.msg}); save it with `interlore scan --format json`"
        raise BadFileError(path, error.lineno, cause) from None
    except (UnreadableDocumentError, RecursionError, ValueError) as error:
        raise BadFileError(path, None, f"not valid JSON: {error}") from None


def read_scan(path: str, value: Any, fallback_name: str) -> Scan:
    if not isinstance(value, dict) or "patterns" not in value or "stats" not in value:
        raise BadFileError(path, None, "it is not the output of `interlore scan --format json`")
    if value.get("version") != 1:
        raise BadFileError(path, None, f"its format version is {value.get('version')!r}, and only 1 can be read")
    scan = _Node(path, "", value)
    repository = _Node(path, "repository.", scan.get("repository", dict, {}))
    return Scan(
        name=repository.get("name", str, "") or fallback_name,
        remote=web_url(repository.get("remote", str, "").replace(MASK, "")),
        commit=repository.get("commit", str, "") or None,
        principles=tuple(map(_statement, scan.each("principles"))),
        choices=tuple(_choice(node) for node in scan.each("patterns") if not node.values.get("rejected")),
    )


class _Node(NamedTuple):
    """An object in the file, which knows where it stands."""

    path: str
    trail: str
    values: dict[str, Any]

    def get(self, key: str, kind: type[T], default: T | None = None) -> T:
        value: Any = default if self.values.get(key) is None else self.values[key]
        if type(value) is not kind and (kind, type(value)) != (float, int):
            raise BadFileError(self.path, None, f"{self.trail}{key} must be {_KINDS[kind]}")
        checked: T = value
        return checked

    def each(self, key: str) -> list["_Node"]:
        items = self.get(key, list, [])
        if not all(isinstance(item, dict) for item in items):
            raise BadFileError(self.path, None, f"{self.trail}{key} must list objects")
        return [_Node(self.path, f"{self.trail}{key}[{number}].", item) for number, item in enumerate(items)]


def _place(node: _Node) -> Place:
    line = node.get("line", int)
    return Place(node.get("path", str), line, node.get("end_line", int, line), shorten(node.get("excerpt", str, "")))


def _statement(node: _Node) -> ScannedPrinciple:
    return ScannedPrinciple(_place(node), node.get("text", str), bool(node.values.get("negative")))


def _quote(node: _Node) -> Quote:
    place = _place(node)
    return Quote(place, node.get("date", str, "") or None, node.get("work_item", str, place.path))


def _choice(node: _Node) -> ProjectChoice:
    return ProjectChoice(
        axis=node.get("tradeoff_axis", str),
        pole=node.get("chosen_pole", str),
        established=node.get("classification", str) == "established",
        work_items=node.get("unique_decisions", int),
        confidence=node.get("confidence", float, 1.0),
        evidence=tuple(map(_quote, node.each("evidence"))),
        opposed_work_items=len({_quote(opposed).work_item for opposed in node.each("opposed")}),
    )
