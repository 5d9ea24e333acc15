"""`rules check` as text and JSON."""

from interlore_ci.formats.json_output import Json
from interlore_ci.formats.terminal import DIGEST_SIZE, plural, quote, where
from interlore_ci.rules.values import RuleReport, RulesReport


def report_lines(report: RulesReport) -> list[str]:
    lines = []
    failing, noisy, places = 0, 0, set()
    for rule in report.rules:
        places.update(rule.past_hits)
        if rule.failing:
            failing += 1
        if rule.noisy:
            noisy += 1
        if rule.failing or rule.noisy:
            lines += _rule_lines(rule)
    for text in report.stale:
        lines.append(f"stale: the principles no longer say {quote(text, 100)}")
    for place in report.missing[:DIGEST_SIZE]:
        lines.append(f"missing: {where(place)} {quote(place.excerpt, 80)}")
    if len(report.missing) > DIGEST_SIZE:
        lines.append(f"missing: {len(report.missing) - DIGEST_SIZE} more")
    hits = len(places)
    lines += [
        f"{plural(len(report.rules), 'rule')} in force: {failing} failing, {noisy} noisy; {len(report.stale)} stale; "
        f"{plural(len(report.missing), 'principle')} with no rule.",
        f"They fire on {hits} of {plural(report.decisions, 'past decision')}.",
    ]
    if failing or noisy:
        lines.append("Mend them by hand, or ask a model to: `interlore rules prompt --mend`.")
    if report.missing or report.stale:
        lines.append("`interlore rules prompt` asks for new rules; `rules import --prune` also removes stale ones.")
    return lines


def _rule_lines(rule: RuleReport) -> list[str]:
    state = "noisy" if rule.noisy else "failing"
    lines = [f"{state}: the rule for {where(rule.principle)} {quote(rule.principle.excerpt, 80)}"]
    for text in rule.missed:
        lines.append(f"  misses its violation {quote(text)}")
    for text in rule.false_alarms:
        lines.append(f"  fires on what it allows: {quote(text)}")
    if rule.noisy:
        lines.append(f"  fires on {plural(len(rule.past_hits), 'past decision')}:")
        for place in rule.past_hits[:DIGEST_SIZE]:
            lines.append(f"    {where(place)} {quote(place.excerpt, 160)}")
    return lines


def report_json(report: RulesReport) -> Json:
    rules = []
    for rule in report.rules:
        entry = rule._asdict()
        entry["rule"] = rule.rule._asdict()
        entry["principle"] = rule.principle._asdict()
        entry["past_hits"] = [hit._asdict() for hit in rule.past_hits]
        rules.append(entry)
    missing = [place._asdict() for place in report.missing]
    return report._asdict() | {"passes": report.passes, "rules": rules, "missing": missing}
