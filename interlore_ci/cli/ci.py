"""`interlore ci`"""

import argparse
import json
import os
from collections.abc import Iterator
from typing import Any

from interlore_ci.bot.dispatch import run_job
from interlore_ci.bot.fork_artifact import to_fork_artifact
from interlore_ci.bot.run import RunOptions, RunReport
from interlore_ci.cli import options
from interlore_ci.cli.judge_progress import JudgeProgress
from interlore_ci.cli.output import print_lines, print_warnings
from interlore_ci.formats.escaping import escape_terminal
from interlore_ci.formats.json_output import check_json
from interlore_ci.formats.markdown import findings_markdown
from interlore_ci.github import runner
from interlore_ci.github.job import Job, read_job
from interlore_ci.model.document import DESCRIPTION_PATH, Notice
from interlore_ci.model.errors import InterloreError
from interlore_ci.model.finding import LADDER, Finding, for_public
from interlore_ci.model.result import CheckResult, Counts


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--max-rung", choices=LADDER, default="digest", help="the most that it may do; default: digest")
    options.add_fail_on(parser)
    parser.add_argument("--dry-run", action="store_true", help="print the plan; write nothing to GitHub or the ledger")
    parser.add_argument("--output", metavar="FILE", help="for the JSON; default: $RUNNER_TEMP/interlore/findings.json")
    parser.add_argument("--findings", metavar="FILE", help="on workflow_run: the JSON output of the fork's run")
    parser.add_argument("--bot-login", metavar="LOGIN", help="whose token it is, such as 'my-app[bot]'")
    options.add_common(parser)
    options.examples(
        parser,
        "interlore ci                             the event in GITHUB_EVENT_NAME decides the work",
        "interlore ci --max-rung issue --dry-run  what a nightly run would post",
    )


def run(args: argparse.Namespace) -> int:
    job = read_job(os.environ)
    chosen = RunOptions(**{name: getattr(args, name) for name in RunOptions._fields})
    report = run_job(job, chosen, os.environ.get("GITHUB_TOKEN", "").strip(), JudgeProgress())
    shown = [for_public(finding) for finding in report.findings if finding.rung != "silent"]
    # Still the same JSON, but the runner no longer sees a workflow command in it.
    result = json.dumps(_json(job, report)).replace("##[", "#\\u0023[")
    temp = os.environ.get("RUNNER_TEMP")
    json_path = args.output or (os.path.join(temp, "interlore", "findings.json") if temp else None)
    files = (
        (json_path, "w", result + "\n"),
        (
            os.environ.get("GITHUB_STEP_SUMMARY"),
            "a",
            findings_markdown(report, report.links, report.steps, report.notes),
        ),
        (os.environ.get("GITHUB_OUTPUT"), "a", runner.output_lines(_outputs(report, shown, json_path))),
    )
    unwritten = []
    for path, mode, text in files:
        cause = runner.save(path, mode, text) if path else ""
        if path and cause:
            unwritten.append(Notice(path, cause))
    print_warnings([*report.warnings, *unwritten])
    if args.format == "json":
        print(result)
    else:
        print_lines([*_annotations(report, shown, args), *map(escape_terminal, _log(report, shown))])
    if report.unchecked and args.fail_on != "never":  # a gate must not pass what it never saw
        return InterloreError.exit_code
    return options.exit_code(report.findings, args)


def _json(job: Job, report: RunReport) -> dict[str, Any]:
    findings = [for_public(finding) for finding in report.findings]
    result = check_json(CheckResult(findings, report.counts or Counts(), report.parsed, list(report.warnings)))
    result |= {"event": job.event, "steps": list(report.steps)}
    if job.event == "pull_request" and report.counts:
        result["handover"] = to_fork_artifact(report.findings)
    return result


def _outputs(report: RunReport, shown: list[Finding], json_path: str | None) -> dict[str, object]:
    rungs = {finding.rung for finding in shown}
    if "human" in rungs:  # such a finding is posted in the digest
        rungs = rungs - {"human"} | {"digest"}
    rung = max(rungs, key=LADDER.index, default="silent")
    counts = dict(zip(("documents", "decisions", "principles", "rules"), report.counts or Counts(), strict=False))
    json_path = os.path.abspath(json_path) if json_path else ""
    return {"findings": len(shown), **counts, "parsed": report.parsed, "rung": rung, "json": json_path}


def _annotations(report: RunReport, shown: list[Finding], args: argparse.Namespace) -> Iterator[str]:
    notices = [notice for notice in report.warnings if not notice.path][: runner.MOST_ANNOTATIONS]
    for notice in notices:
        yield runner.annotation("warning", "interlore", escape_terminal(notice.message))
    # A run without counts checked nothing itself, and its job belongs to another commit.
    for finding in shown[: runner.MOST_ANNOTATIONS - len(notices)] if report.counts else ():
        level = "notice" if finding.candidate.waived_by_change else "warning"
        if options.exit_code([finding], args):
            level = "error"
        against = f" Against {finding.against}: {finding.against.excerpt}" if finding.against else ""
        waived = (
            f" Waived by this change: {finding.candidate.waived_by_change}"
            if finding.candidate.waived_by_change
            else ""
        )
        message = escape_terminal(finding.candidate.summary + against.removesuffix(": ") + waived)
        place = None if finding.place.path == DESCRIPTION_PATH else finding.place
        yield runner.annotation(level, f"interlore: {finding.type} {finding.id}", message, place)


def _log(report: RunReport, shown: list[Finding]) -> Iterator[str]:
    for finding in shown:
        yield f"{finding.id} {finding.type} at {finding.place}: {finding.rung} ({finding.reason})"
    yield from (*report.notes, *report.steps)
    if counts := report.counts:
        read = ", ".join(f"{name} {count}" for name, count in list(counts._asdict().items())[:5])
        yield f"interlore: findings {len(shown)}; read: {read}; parsed {report.parsed}"
