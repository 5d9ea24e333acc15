"""What a lore command prints."""

import argparse
import sys
from typing import Any, NamedTuple

from interlore_ci.cli import output
from interlore_ci.formats.json_output import envelope
from interlore_ci.lore.store import Lore


class Output(NamedTuple):
    lines: list[str]
    fields: dict[str, Any]


def emit(lore: Lore, args: argparse.Namespace, result: Output) -> None:
    if args.format == "json":
        output.print_json(envelope(lore.workspace.warnings, **result.fields))
    else:
        output.print_lines(result.lines)
    # A message counts as delivered only once it has left this process.
    sys.stdout.flush()
