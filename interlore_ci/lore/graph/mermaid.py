"""The labelled arrows of a Mermaid flowchart."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_BOX = r'(\w[\w-]{0,60}?)(?:([\[({]{1,2})("[^"\n]{1,200}"|[^\[\](){}\n]{1,200})[\])}]{1,2})?'
_ARROW = re.compile(rf"\s{{0,40}}{_BOX} ?(?:[-.=]{{2,3}}> ?\|([^|]{{1,80}})\||-- ([^->]{{1,80}}) -->) ?{_BOX};?$")
_DECLARED_BOX = re.compile(rf"(?<![\w-]){_BOX}(?<=[\])}}])")
_DETAIL = re.compile(r"<br|\\n| \(")


class Box(NamedTuple):
    name: str
    cylinder: bool = False


def arrows(code: str) -> Iterator[tuple[Box, str, Box]]:
    """A diamond is a step in a procedure, not a part of the system, so its arrows are left out."""
    if not code.lstrip().startswith(("graph ", "flowchart ")):
        return
    declared = _DECLARED_BOX.findall(code)
    boxes = {key: Box(_first_line(text), shape == "[(") for key, shape, text in declared}
    diamonds = {key for key, shape, _ in declared if shape == "{"}
    for arrow in filter(None, map(_ARROW.match, code.split("\n"))):
        source, target = arrow[1], arrow[6]
        if diamonds.isdisjoint((source, target)):
            yield boxes.get(source, Box(source)), _first_line(arrow[4] or arrow[5]), boxes.get(target, Box(target))


def _first_line(text: str) -> str:
    return _DETAIL.split(text.strip('" '))[0].strip(" :")
