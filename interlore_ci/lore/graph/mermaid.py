"""Reads the labelled arrows of a Mermaid flowchart."""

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


def is_flowchart(code: str) -> bool:
    return code.lstrip().startswith(("graph ", "flowchart "))


def arrows(code: str) -> Iterator[tuple[Box, str, Box]]:
    """Each labelled arrow with its two boxes. A diamond is a step in a procedure, so its arrows are left out."""
    if not is_flowchart(code):
        return
    boxes = {}
    diamonds = set()
    for key, shape, text in _DECLARED_BOX.findall(code):
        boxes[key] = Box(_first_line(text), cylinder=shape == "[(")
        if shape == "{":
            diamonds.add(key)
    for arrow in filter(None, map(_ARROW.match, code.split("\n"))):
        source, label, target = arrow[1], arrow[4] or arrow[5], arrow[6]
        if diamonds.isdisjoint((source, target)):
            yield boxes.get(source, Box(source)), _first_line(label), boxes.get(target, Box(target))


def _first_line(text: str) -> str:
    return _DETAIL.split(text.strip('" '))[0].strip(" :")
