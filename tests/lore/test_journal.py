import pytest

from interlore_ci.lore import lore_kind
from interlore_ci.lore.sources.agents import agent_name
from interlore_ci.model.config import Config
from tests.support.lore import ROUNDING, TIMEZONES, TODAY, entry, instances, read

LEARNING, ACTION = "Floats drift when summed.", "Store integer cents."


@pytest.mark.parametrize(
    "text",
    [
        f"## 2026-01-05 - Money\n**Learning:** {LEARNING}\n**Action:** {ACTION}\n",
        f"## 2026-01-05 - [Money]\n\n**Learning**: {LEARNING}\n\n**Action**: {ACTION}\n",
        f"## 2026-01-05 - Money **Learning:** {LEARNING} **Action:** {ACTION}\n",
        f"## 2026-01-05 - Money\\n**Learning:** {LEARNING}\\n**Action:** {ACTION}\n",
        f"## 2026-01-05 – Money\nLearning: {LEARNING}\nAction: {ACTION}\n",
        f"## 2026-01-05 - Money\n**Learning:** {LEARNING}\n**Action:** {ACTION}\n---\n",
        f"### [2026-01-05] Money\n- **Insight:** {LEARNING}\n- **Prevention:** {ACTION}\n",
        f"## Money (5 January 2026)\n### Learning\n{LEARNING}\n### Action\n{ACTION}\n",
        f"## 2026-01-05: Money\n**Learning:**\n- {LEARNING}\n\n**Action:**\n1. {ACTION}\n",
        f"## 2026-01-05 - Money\n{LEARNING} {ACTION}\n",
        f"## $(date +%Y-%m-%d) - Money\n**Learning:** {LEARNING}\n**Action:** {ACTION}\n",
        f"## Money\n**Author:** Zorvan\n**Learning:** {LEARNING}\n**Action:** {ACTION}\n",
        f"\ufeff## 2026-01-05 - Money\r\n**Learning:** {LEARNING}\r\n**Action:** {ACTION}\r\n",
    ],
)
def test_every_layout_gives_the_same_entry(text):
    (found,) = read(text).entries
    assert (found.title, found.learning, found.action, found.place.line) == ("Money", LEARNING, ACTION, 1)


def test_headings_need_no_blank_line_and_two_pairs_are_one_entry():
    text = ROUNDING + "**Learning:** Tax too.\n**Action:** Round last.\n" + TIMEZONES
    first, second = read(text).entries
    assert first.action == "Store amounts as integer cents. Round last."
    assert (first.place.end_line, second.place.line) == (6, 7)


@pytest.mark.parametrize(
    "text",
    [
        entry("Initial Setup", "Established the journal for this persona.", "Will record learnings here."),
        entry("Initial Setup", "Started the worklog today.", "Always check this file before work."),
        entry("[Title]", "[What you learned today]", "[How to apply it next time]", day="YYYY-MM-DD"),
    ],
)
def test_placeholders_are_counted_and_dropped(text):
    source = read(text)
    assert (source.entries, source.placeholders) == ((), 1)


def test_a_lesson_about_setup_is_no_placeholder():
    assert read(entry("Initial Setup", "The seed script needs a running broker.", "Always start it first.")).entries


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# Bolt\n\n## Role\n**Mission:** Make the pages load faster than they do today.\n",
        f"## Format\n```\n{ROUNDING}```\n",
        "## LORE_ALERT: APP-ANTI-001\n- **Pattern:** Floats drift by a cent in sums.\n- **Action:** Use cents.\n",
    ],
)
def test_prompts_templates_and_our_own_messages_hold_no_entries(text):
    assert read(text).entries == ()


def test_a_remediation_log_may_be_a_table():
    text = "| Date | Symptom | Fix |\n|---|---|---|\n| 2026-01-05 | The disk filled with logs | Rotate logs daily |\n"
    (found,) = read(text, "docs/remediation-log.md", "remediation").entries
    assert (found.agent, found.title, found.action) == ("Mend", "The disk filled with logs", "Rotate logs daily.")


def test_a_key_survives_an_edit_of_the_body_and_a_move():
    (before,) = read(ROUNDING).entries
    _, after = read(TIMEZONES + ROUNDING.replace("a cent", "pennies"), ".Jules/worklog_bolt.md").entries
    assert before.key == after.key


def test_copies_count_once_with_the_first_day_and_the_fullest_text():
    intact = entry("Typed settings", "Declaring `AppEnv` in `env.d.ts` types every setting.", "Always add `AppEnv`.")
    eaten = entry("Typed settings", "Declaring  in  types every setting.", "Always add .")
    (found,) = instances((eaten + intact, "forge", TODAY), (intact, "bolt", "2026-01-01"))[:1]
    assert (found.date, len(found.copies)) == ("2026-01-01", 2)
    assert "AppEnv" in found.entry.learning


def test_one_title_over_two_lessons_is_no_copy():
    other = TIMEZONES.replace("Naive timestamps", "Rounding money")
    assert len(instances((ROUNDING + other, "bolt", TODAY))) == 2


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        (".jules/bolt.md", "journal"),
        (".Jules/worklogs/worklog_bard.md", "journal"),
        (".agents/builder.md", "journal"),
        (".Agents/builder.md", "journal"),
        (".agents/lore.md", None),
        (".agents/PROJECT.md", None),
        (".agents/skills/deploy/notes.md", None),
        (".jules/README.md", None),
        ("PM2026-004 - Queue stalled.md", "postmortem"),
        ("docs/postmortems/queue.md", "postmortem"),
        ("docs/postmortems/template.md", None),
        ("incidents/2026-01-05-queue.md", "postmortem"),
        ("docs/remediation-log.md", "remediation"),
        ("docs/remediation-plan.md", None),
        ("src/features/incidents/notes.md", None),
        ("METAPATTERNS.md", None),
    ],
)
def test_which_paths_hold_lessons(path, kind):
    assert lore_kind(path, Config()) == kind


def test_configured_sources_replace_discovery():
    settings = Config(lore={"sources": ["notes"]})
    assert (lore_kind("notes/a.md", settings), lore_kind(".jules/bolt.md", settings)) == ("either", None)


@pytest.mark.parametrize("path", [".jules/bolt.md", ".jules/worklogs/worklog_bolt.md", ".agents/bolt/2026-01-05.md"])
def test_the_agent_comes_from_the_path(path):
    assert agent_name(path) == "Bolt"


@pytest.mark.parametrize(
    ("path", "agent"),
    [
        (".agents/bolt/2026-01-05-slow-search.md", "Bolt"),
        (".agents/code-reviewer.md", "Code-reviewer"),
        (".agents/why-the-queue-stalled.md", "Journal"),
        ("docs/learnings/caching.md", "Journal"),
        ("journals/2026-01-05-caching.md", "Journal"),
        ("journals/alice.md", "Journal"),
    ],
)
def test_a_topic_or_a_person_is_no_agent(path, agent):
    assert agent_name(path) == agent


@pytest.mark.parametrize("heading", ["(Update)", "Follow-up 2", "[continued]"])
def test_a_title_that_says_nothing_gives_way_to_the_first_sentence(heading):
    assert read(entry(heading, LEARNING, ACTION)).entries[0].title == "Floats drift when summed"


def test_an_entry_written_between_the_brackets_of_the_form_is_no_placeholder():
    source = read(entry("[Money]", f"[{LEARNING}]", f"[{ACTION}]") + entry("[Title]", "[Insight]", "[How to apply it]"))
    assert [(each.learning, each.action) for each in source.entries] == [(LEARNING, ACTION)]
    assert source.placeholders == 1


@pytest.mark.parametrize(
    ("heading", "title"),
    [
        ("[HIGH] Money", "Money"),
        ("⚡ Bolt: Money", "Money"),
        ("Billing: Money", "Billing: Money"),
        ("Low funds", "Low funds"),
    ],
)
def test_a_title_loses_its_rating_and_the_agents_signature(heading, title):
    assert read(entry(heading, LEARNING, ACTION)).entries[0].title == title


def test_a_risk_is_quoted_without_its_rating():
    (only,) = read(f"{ROUNDING}**Risk:** Moderate. Invoices can be a cent short.\n").entries
    assert only.problem == "Invoices can be a cent short."
