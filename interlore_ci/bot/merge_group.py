"""A merge queue's group: check it, and post nothing."""

from interlore_ci.bot.digest_comment import place
from interlore_ci.bot.run import Report, Run
from interlore_ci.engine.check import check_base
from interlore_ci.formats.markdown import Links
from interlore_ci.model.finding import candidates_of


def on_merge_group(run: Run) -> Report:
    base, head = run.job.commit("merge_group.base_sha"), run.job.commit("merge_group.head_sha")
    run.remote.need(base, head)
    run.fetch_ledger()
    result = check_base(run.session, base, head)
    findings = place(run, candidates_of(result.findings), run.events(base), base, head)
    return Report(findings, result.counts, result.parsed, result.warnings, Links(run.job.web_url, head, base))
