"""Turns `-`, a file outside the repository and `--as` into a draft."""

import argparse
import os

from interlore_ci.cli.options import read_input
from interlore_ci.documents.discovery import is_document
from interlore_ci.engine.drafts import DEFAULT_FOLDER, DEFAULT_PATH, Draft
from interlore_ci.engine.session import Session
from interlore_ci.model.errors import UsageError


def draft_from(session: Session, argument: str, args: argparse.Namespace) -> Draft:
    name, text = read_input(argument)
    data = text.encode()
    if args.as_path:
        path = place_of_draft(session, args)
        return Draft(path, data, path)
    if argument != "-" and not session.is_outside(argument):
        path = session.relative(argument)
        return Draft(path, data, path)
    if is_document(argument):  # its name tells its markup and its work item
        return Draft(name, data, f"{DEFAULT_FOLDER}/{os.path.basename(argument)}")
    return Draft(name, data)


def place_of_draft(session: Session, args: argparse.Namespace) -> str:
    if not args.as_path:
        return DEFAULT_PATH
    if session.is_outside(args.as_path) or os.path.isdir(args.as_path):
        raise UsageError(f"--as {args.as_path}: expected the path of a file inside {session.root}")
    return session.relative(args.as_path)
