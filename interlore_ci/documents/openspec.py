"""The `context` and `rules` of OpenSpec's config.yaml, as blocks on their own lines."""

import textwrap
from typing import Any

import yaml

from interlore_ci.documents.markdown import markdown_blocks
from interlore_ci.documents.safe_yaml import compose_yaml
from interlore_ci.model.document import Block
from interlore_ci.model.errors import BadFileError, UnreadableDocumentError


def config_blocks(text: str) -> list[Block]:
    try:
        root = compose_yaml("", text)
    except BadFileError as error:
        raise UnreadableDocumentError(f"line {error.line}: {error.cause}" if error.line else error.cause) from None
    lines = text.split("\n")
    blocks: list[Block] = []
    for key, node in _pairs(root):
        if key == "context" and isinstance(node, yaml.ScalarNode):
            blocks += _context(node, lines, len(blocks))
        elif key == "rules":
            for artifact, rules in _pairs(node) or [("all", node)]:
                listed = rules.value if isinstance(rules, yaml.SequenceNode) else [rules]
                for rule in listed:
                    blocks += _item(rule, f"Rules for {artifact}")
    return blocks


def _pairs(node: Any) -> list[tuple[str, Any]]:
    if isinstance(node, yaml.MappingNode):
        return [(str(key.value), value) for key, value in node.value]
    return []


def _context(node: Any, lines: list[str], first_index: int) -> list[Block]:
    """A block of text is read from the file's own lines, which YAML would fold."""
    if node.style not in ("|", ">"):
        return _item(node, "Context")
    start = node.start_mark.line + 1
    body = textwrap.dedent("\n".join(lines[start : _last_line(node)]))
    blocks = []
    for block in markdown_blocks("\n" * start + body):
        parent = block.parent + first_index if block.parent >= 0 else -1
        blocks.append(block._replace(parent=parent, headings=("Context", *block.headings)))
    return blocks


def _item(node: Any, heading: str) -> list[Block]:
    """To YAML, `- Storage: plain files` is a mapping."""
    pairs = []
    for key, value in _pairs(node):
        if isinstance(value, yaml.ScalarNode):
            pairs.append((key, value))
    if isinstance(node, yaml.ScalarNode):
        text, last = node.value, node
    elif pairs:
        text, last = " ".join(f"{key}: {value.value}" for key, value in pairs), pairs[-1][1]
    else:
        return []
    blocks = markdown_blocks(f"- {' '.join(text.split())}")[:1]
    line, end_line = node.start_mark.line + 1, _last_line(last)
    found = []
    for block in blocks:
        found.append(block._replace(line=line, end_line=end_line, headings=(heading,)))
    return found


def _last_line(node: Any) -> int:
    """A block of text ends at the start of the line after it."""
    line: int = node.end_mark.line
    if node.end_mark.column:
        return line + 1
    return line
