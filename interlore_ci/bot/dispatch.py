"""Picks the work for the event that started the job."""

from collections.abc import Callable

from interlore_ci.bot.comment_command import on_comment
from interlore_ci.bot.default_branch import on_branch
from interlore_ci.bot.fork_comment import on_workflow_run
from interlore_ci.bot.pull_request import on_merge_group, on_pull_request
from interlore_ci.bot.remote import FetchError
from interlore_ci.bot.run import Run, RunOptions, RunReport
from interlore_ci.formats.scan_text import NO_JUDGE
from interlore_ci.github.job import Job
from interlore_ci.judge.session import Observer
from interlore_ci.model.errors import InterloreError, UsageError

_USE_CASES: dict[str, Callable[[Run], RunReport]] = {
    "pull_request": on_pull_request,
    "pull_request_target": on_pull_request,
    "merge_group": on_merge_group,
    "schedule": on_branch,
    "push": on_branch,
    "workflow_dispatch": on_branch,
    "issue_comment": on_comment,
    "workflow_run": on_workflow_run,
}


def run_job(job: Job, options: RunOptions, token: str, observer: Observer) -> RunReport:
    if job.event not in _USE_CASES:
        raise UsageError(f"there is nothing to do on a {job.event} event; use one of {', '.join(_USE_CASES)}")
    with Run(job, options, token, observer) as run:
        try:
            report = _USE_CASES[job.event](run)
        except FetchError as error:
            run.warn(f"nothing was checked: {error}")
            report = RunReport(unchecked=True)
        except UsageError:
            raise
        except InterloreError as error:
            raise InterloreError(run.redact(str(error))) from None
    if report.counts and not run.has_judge:
        report = report._replace(notes=[*report.notes, NO_JUDGE])
    steps = [f"{'Would' if options.dry_run else 'Done:'} {step}" for step in run.steps]
    notes = [*dict.fromkeys(run.notes), *report.notes]
    return report._replace(warnings=[*run.warnings, *report.warnings], notes=notes, steps=steps)
