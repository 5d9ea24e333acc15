"""`interlore mcp`."""

import argparse
from importlib.util import find_spec

from interlore_ci.cli import options
from interlore_ci.model.errors import UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_common(parser, formats=())
    options.examples(parser, "claude mcp add interlore -- interlore mcp")


def run(args: argparse.Namespace) -> int:
    if not find_spec("mcp"):
        raise UsageError("this needs the `mcp` extra: in a clone of interlore, run `pip install '.[mcp]'`")
    from interlore_ci.agents.mcp_server import build_server

    build_server(".", args.cache_dir, args.config).run()
    return 0
