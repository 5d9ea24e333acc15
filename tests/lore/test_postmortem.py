import pytest

from interlore_ci.lore.curation.filing import RunDates, curate
from interlore_ci.lore.sources.harvest import fold_copies
from interlore_ci.lore.sources.people import listed_names, redact_names
from interlore_ci.lore.values import Catalogue, DatedEntry, Harvest, Incident, Link
from tests.support.lore import POSTMORTEM, SETTINGS, TODAY, read


def report(text, path="postmortems/checkout.md"):
    (entry,) = read(text, path, "postmortem").entries
    return entry


def lessons(**reports):
    entries = [report(text, f"postmortems/{name}.md") for name, text in reports.items()]
    found = fold_copies(DatedEntry(entry, entry.stated or TODAY) for entry in entries)
    return curate(Catalogue(), Harvest(found), SETTINGS, RunDates(TODAY, TODAY)).catalogue.lessons


def test_stated_fields_and_the_triple():
    entry = report(POSTMORTEM)
    assert entry.incident == Incident(
        cause="The renewal job was pointed at a retired host, so the certificate expired.",
        impact="12% of orders failed.",
        remedy="Alert two weeks before any certificate expires.",
        cause_category="expiry",
        severity="SEV-2",
        blast_radius="checkout, receipts",
        time_to_resolve="40 minutes",
    )
    assert (entry.title, entry.stated) == ("Checkout returned errors", "2026-01-12")


def test_nobody_from_the_authors_or_owners_is_named():
    entry = report(POSTMORTEM)
    assert "A team member renewed it." in entry.learning
    assert entry.action == "Always monitor expiry from outside, as a team member showed."
    assert not any(name in repr(entry).lower() for name in ("zorvan", "quill", "brixby"))


def test_what_is_not_stated_stays_empty():
    entry = report("# Queue stalled\n\n## Summary\n\nThe queue stood still for a while.\n")
    assert (entry.incident, entry.stated) == (Incident(), None)


def test_the_cause_is_sought_in_root_cause_then_factors_then_summary():
    summary = "# Stall\n\n## Summary\n\nJobs waited. This was caused by a lock.\n\n"
    factors, root = "## Contributing factors\n\n- No timeout\n\n", "## 🔍 ROOT CAUSE\n\nA leaked slot.\n"
    causes = [report(text).incident.cause for text in (summary + factors + root, summary + factors, summary)]
    assert causes == ["A leaked slot.", "No timeout.", "This was caused by a lock."]


def test_the_last_of_five_whys_is_the_root_in_japanese_too():
    text = (
        "# PM-2026-001: 検索の停止\n\n## メタデータ\n\n| 項目 | 値 |\n|--|--|\n| 重大度 | SEV-3（一部） |\n\n"
        "## サマリー\n\n[[0001]] の後、検索が止まった。\n\n## 根本原因分析\n\n### Five Whys\n\n"
        "1. **なぜ止まったか？**\n   → 索引が壊れたため\n2. **なぜ壊れたか？**\n   → 書き込みが競合したため\n"
    )
    entry = report(text)
    assert (entry.title, entry.incident.severity) == ("検索の停止", "SEV-3")
    assert entry.incident.cause == "書き込みが競合したため。"


def test_the_file_name_dates_an_incident_before_its_title_does():
    text = "# 2026-01-27, Stall\n\n## Summary\n\nJobs waited.\n\n## Stats\n\n- Time to recovery: 25 minutes\n"
    entry = report(text, "postmortems/2026-02-02-stall.md")
    assert (entry.stated, entry.title, entry.incident.time_to_resolve) == ("2026-02-02", "Stall", "25 minutes")


def test_an_unfilled_form_gives_nothing():
    assert read("# Title\n\n## Summary\n\n[What happened]\n", "postmortems/x.md", "postmortem").entries == ()


def test_a_recurrence_is_evidence_and_a_copy_is_not():
    (lesson,) = lessons(a=POSTMORTEM, copy=POSTMORTEM, b=POSTMORTEM.replace("2026-01-12", "2026-02-12"))
    assert [citation.date for citation in lesson.evidence] == ["2026-01-12", "2026-02-12"]
    assert (lesson.id, lesson.only_source) == ("INFRA-FAILURE-001", "")


def test_the_same_symptoms_from_another_cause_are_a_related_lesson():
    symptoms = "# Checkout errors\n\n## Summary\n\nCheckout returned errors to every shopper.\n\n## Root cause\n\n"
    first, second = lessons(a=symptoms + "A certificate expired.", b=symptoms + "The disk was full.")
    assert second.related == (Link("", first.id),)


def test_a_report_that_names_another_is_linked_to_it():
    other = "# Mail bounced\n\n## Summary\n\nNewsletters bounced. See PM-2026-001.\n"
    first, second = lessons(**{"PM-2026-001-checkout": POSTMORTEM, "PM-2026-002-mail": other})
    assert second.related == (Link("", first.id),)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Reported by @zq-7 on chat.", "Reported by a team member on chat."),
        ("Mail zq@example.com first.", "Mail a team member first."),
        ("Zorvan Quill forgot the flag.", "A team member forgot the flag."),
        ("The on-call engineer Zorvan restarted it.", "The on-call engineer a team member restarted it."),
        ("It was found by Alice Quill and Bob.", "It was found by team members."),
        ("The key belongs to one person (Zorvan) only.", "The key belongs to one person (a team member) only."),
        ("A change by Zorvan Quillby broke it.", "A change by a team member broke it."),
        ("Zorvan McQuill ran it. Later McQuill left.", "A team member ran it. Later a team member left."),
        ("We spoke to Ngozi O'Quill.", "We spoke to a team member."),
        ("Mark Quillby restarted it.", "A team member restarted it."),
        ("Ask @zorvan_quill.", "Ask a team member."),
        ("Rotate it, ALICE.", "Rotate it, a team member."),
        ("山田さんが再起動した", "A team memberが再起動した"),
    ],
)
def test_people_are_taken_out(text, expected):
    assert redact_names(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Kubernetes noticed it.",
        "Drop @ts-ignore and `@alice`.",
        "Install @scope/package.",
        "We forgot the flag.",
        "Mark it with @login_required or @Injectable.",
        "Clone git@example.com:o/r.git and add icon@2x.png.",
        "It was dropped by Google Cloud Storage.",
        "Use the Monte Carlo method.",
        "Then Redis Cluster failed.",
    ],
)
def test_products_and_code_are_no_people(text):
    assert redact_names(text) == text


def test_a_list_of_people_gives_names_but_no_teams():
    assert listed_names(["ZQ, Brixby Vane (lead)", "Platform team", "Scribe: @wren"]) == {
        "ZQ",
        "Brixby",
        "BRIXBY",
        "Vane",
        "wren",
    }


def test_a_report_without_a_title_is_named_after_its_file():
    assert report("## Summary\n\nJobs waited.\n", "PM2026-004 - Queue stalled.md").title == "Queue stalled"


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [
        ("10:02 UTC", "10:49 UTC", "47 minutes"),
        ("11:50 am", "12:10 pm", "20 minutes"),
        ("2026-01-12 23:30", "2026-01-13 00:15", "45 minutes"),
        ("2026-01-12T09:00:00Z", "2026-01-12T09:30:00Z", "30 minutes"),
        ("23:30", "00:15", ""),
        ("10:02 UTC", "12:49 CET", ""),
        ("2026-01-12 09:00", "10:00", ""),
    ],
)
def test_time_to_resolve_from_two_times_is_never_guessed(start, end, expected):
    entry = report(f"# Stall\n\n**Started:** {start}\n**Resolved:** {end}\n\n## Summary\n\nJobs waited.\n")
    assert entry.incident.time_to_resolve == expected


@pytest.mark.parametrize(
    ("summary", "expected"),
    [
        ("The outage lasted 2 hours and 10 minutes.", "2 hours and 10 minutes"),
        ("Search was down for about three days.", "about three days"),
        ("Disks filled up. We could recover only the logs of the last 4 hours.", ""),
        ("Each retry lasted 30 seconds.", ""),
        ("Search was down for 5 minutes, and slow for two days.", ""),
        ("Last year search was down for a day. Now it broke again.", ""),
        ("Search was down for an hour and a half.", ""),
    ],
)
def test_a_duration_in_prose_must_be_the_incidents_own(summary, expected):
    assert report(f"# Stall\n\n## Summary\n\n{summary}\n").incident.time_to_resolve == expected


def test_writing_the_report_is_no_remedy():
    text = "# Stall\n\n## Summary\n\nJobs waited.\n\n## Action items\n\n- Write the postmortem\n- Add a timeout\n"
    assert report(text).action == "Add a timeout."


def test_figures_that_may_be_of_something_else_are_left_out():
    incident = report(
        "# Stall\n\n## Summary\n\nAs in the SEV-1 of May, 80% of disks were full.\n\n"
        "## Root cause\n\nAn upgrade brought a bug.\n\n"
        "## Phases\n\n| Phase | Duration |\n|--|--|\n| Finding it | 4 hours |\n| Mending it | 3 days |\n"
    ).incident
    assert incident == Incident(cause="An upgrade brought a bug.")


@pytest.mark.parametrize("path", [".agents/2026-01-12-checkout-outage.md", "docs/learnings/checkout.md"])
def test_a_postmortem_among_journals_is_no_agent(path):
    source = read(POSTMORTEM, path)
    assert (source.kind, source.agent, len(source.entries)) == ("postmortem", "Triage", 1)


def test_outages_that_share_a_title_are_told_apart_by_their_day():
    text = "# Errors\n\nDate: {}\n\n## Summary\n\nRequests failed.\n\n## Root cause\n\n{}"
    found = lessons(a=text.format("2026-01-05", "A certificate expired."), b=text.format("2026-02-06", "Disk full."))
    assert [lesson.title for lesson in found] == ["Errors", "Errors (2026-02-06)"]


@pytest.mark.parametrize(("place", "domain"), [("totals", "APP"), ("the ingress", "INFRA")])
def test_a_defect_is_the_applications_unless_it_is_in_the_infrastructure(place, domain):
    (lesson,) = lessons(a=f"# Wrong sums\n\n## Summary\n\nOrders failed.\n\n## Cause\n\nA bug in {place}.")
    assert lesson.domains == (domain,)


def test_a_leader_and_the_owners_of_actions_are_not_named():
    entry = report(
        "# 2026-01-05\n\n**Incident Leader: Zorvan Quill**\n\nZORVAN stopped a live host.\n\n## Impact\n\nMTTD: 9h\n\n"
        "## Corrective actions\n\n- forbid stopping hosts (BRIXBY) OPS-12\n- ...\n- watch the vault\n",
        "postmortems/2026-01-05-host-stopped.md",
    )
    assert (entry.title, entry.learning) == ("Host stopped", "A team member stopped a live host.")
    assert (entry.incident.impact, entry.action) == (entry.learning, "Forbid stopping hosts. Watch the vault.")


def test_a_report_named_only_by_its_date_takes_its_first_sentence():
    entry = report("# January 5th, 2026\n\n## Summary\n\nBuilds stood still. Then more.", "postmortems/2026-01-05.md")
    assert entry.title == "Builds stood still"
