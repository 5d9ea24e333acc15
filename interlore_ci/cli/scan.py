"""`interlore scan`."""

import argparse

from interlore_ci.cli import options, output
from interlore_ci.engine.scan import ScanResult, scan
from interlore_ci.engine.scan_json import scan_json
from interlore_ci.formats import render_shared
from interlore_ci.formats.scan_text import pending_lines, scan_lines
from interlore_ci.formats.terminal import plural
from interlore_ci.model.result import CheckResult


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="do not write .interlore/proposals.yaml")
    options.add_fail_on(parser)
    options.add_judge(parser)
    options.add_common(parser, options.CI_FORMATS)
    options.examples(parser, "interlore scan", "interlore scan --dry-run --format json > scan.json")


def run(args: argparse.Namespace) -> int:
    with options.open_session(args) as session:
        options.use_judge(session, args)
        result = scan(session, write=not args.dry_run)
    found = result.survey
    output.print_warnings(found.warnings)
    if args.format == "json":
        output.print_json(scan_json(result))
    elif args.format != "text":
        print(render_shared(args.format, CheckResult(found.findings, found.counts, found.parsed, found.warnings)))
    else:
        output.print_lines([result.stopped] if result.stopped else _summary(result))
    return options.exit_code(found.findings, args)


def _summary(result: ScanResult) -> list[str]:
    lines = [result.notice] if result.notice else []
    lines += scan_lines(result.stats, result.wrote) + pending_lines(result.pending)
    if older := sum(finding.candidate.predates for finding in result.survey.findings):
        lines += ["", f"Not proposed: {plural(older, 'decision')} made before the principle concerned."]
    return [*lines, "", "Next: interlore review"] if result.pending and result.wrote else lines
