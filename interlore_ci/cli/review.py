"""`interlore review`."""

import argparse
from collections import Counter

from interlore_ci.cli import options, output
from interlore_ci.cli.review_prompt import Stop, ask
from interlore_ci.engine.audit import sample_silence
from interlore_ci.engine.lookup import Reference
from interlore_ci.engine.outcomes import answer
from interlore_ci.engine.principles import principles_path
from interlore_ci.engine.session import Session
from interlore_ci.formats.escaping import escape_terminal
from interlore_ci.formats.json_output import envelope, finding_json
from interlore_ci.formats.scan_text import NO_PENDING, proposal_lines
from interlore_ci.formats.terminal import finding_lines, plural
from interlore_ci.ladder.proposal_merge import catch_up, current_proposals
from interlore_ci.model.errors import UsageError
from interlore_ci.model.result import Proposal, pending
from interlore_ci.repo.snapshot import Snapshot


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show the proposals; ask and write nothing")
    parser.add_argument("--audit", action="store_true", help="show a sample of what a scan keeps silent")
    parser.add_argument("--sample", type=int, default=10, metavar="N", help="of an audit; default: %(default)s")
    options.add_common(parser)
    options.examples(parser, "interlore review", "interlore review --dry-run", "interlore review --audit")


def run(args: argparse.Namespace) -> int:
    if args.format == "json" and not (args.dry_run or args.audit):
        raise UsageError("--format json needs --dry-run or --audit; scripts answer with accept, reject and waive")
    with options.open_session(args) as session:
        if args.audit:
            _audit(session, args)
        else:
            _review(session, args)
    output.print_warnings(session.warnings)
    return 0


def _review(session: Session, args: argparse.Namespace) -> None:
    if not args.dry_run:
        catch_up(session)
    stored = current_proposals(session)
    waiting = pending(stored) if stored else []
    home = principles_path(Snapshot(session, session.work_tree))
    if args.format == "json":
        output.print_json(envelope(session.warnings, proposals=waiting))
    elif not waiting:
        print(NO_PENDING)
    elif args.dry_run:
        output.print_lines(line for proposal in waiting for line in (*proposal_lines(proposal, home), ""))
        print(f"Dry-run complete. {len(waiting)} proposals shown.")
    else:
        verbs = _ask_each(session, waiting, home)
        counts = f"{verbs['accept']} accepted, {verbs['reject']} rejected, {verbs['defer']} deferred"
        waived = f", {verbs['waive']} waived" if verbs["waive"] else ""
        print(f"Reviewed {verbs.total()} proposals: {counts}{waived}.")


def _ask_each(session: Session, waiting: list[Proposal], home: str) -> Counter[str]:
    verbs: Counter[str] = Counter()
    for proposal in waiting:
        output.print_lines([*proposal_lines(proposal, home), ""])
        try:
            given = ask(proposal)
        except Stop:
            print()
            break
        if given:
            recorded = answer(session, Reference(proposal["id"], proposal.get("finding") or "", proposal), given)
            print(escape_terminal(f"Wrote {' and '.join(recorded.edited)}"))
        verbs[given.verb if given else "defer"] += 1
        print()
    return verbs


def _audit(session: Session, args: argparse.Namespace) -> None:
    sample, total = sample_silence(session, max(args.sample, 1))
    if args.format == "json":
        output.print_json(envelope(session.warnings, silent=total, findings=[finding_json(f) for f in sample]))
        return
    for finding in sample:
        output.print_lines(
            [*finding_lines(finding, output.style()), f"  Silent because: {escape_terminal(finding.reason)}", ""]
        )
    print(f"Audit: {len(sample)} of {plural(total, 'silent finding')} shown.")
    if sample:
        print("Should one have been raised? `interlore reopen ID` undoes an answer; a rule catches a missed conflict.")
