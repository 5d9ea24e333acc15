"""The text of a proposals file that holds nothing of a person's. Writing YAML is slow, so only changes are written."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from interlore_ci.ladder.yaml_rewrite import plain_yaml
from interlore_ci.model.result import Proposal, ProposalFile

_HEADER = b"proposals:\n"
_ENTRY = re.compile(rb"- .*\n(?: .*\n)*")


class WrittenEntry(NamedTuple):
    proposal: Proposal
    text: bytes


def plain_text(stored: ProposalFile, written: Mapping[str, WrittenEntry]) -> bytes:
    """The same as `plain_yaml(stored)`. A proposal that is still as in `written` takes its text from there."""
    pieces = []
    for key, value in stored.items():
        if key == "proposals" and value:
            pieces.append(_HEADER)
            pieces += [_entry_text(proposal, written.get(proposal["id"])) for proposal in value]
        else:
            pieces.append(plain_yaml({key: value}))
    return b"".join(pieces)


def written_entries(text: bytes, stored: ProposalFile) -> dict[str, WrittenEntry]:
    """By id. `text` is the `plain_text` of `stored`."""
    _, _, listed = (b"\n" + text).partition(b"\n" + _HEADER)
    entries = map(WrittenEntry, stored["proposals"], _ENTRY.findall(listed))
    return {entry.proposal["id"]: entry for entry in entries}


def _entry_text(proposal: Proposal, written: WrittenEntry | None) -> bytes:
    if written and written.proposal == proposal:
        return written.text
    return plain_yaml({"proposals": [proposal]}).removeprefix(_HEADER)
