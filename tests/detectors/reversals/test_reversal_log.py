import pickle

import pytest

from interlore_ci.detectors.odds import BIAS
from interlore_ci.detectors.reversals.signals import signal_weights
from interlore_ci.model.finding import HIGH
from tests.support.records import NEW, OLD, findings, log_of, read, record, shown

POLLING = record(
    "Feed polling",
    "A worker polls the supplier feed every minute and stores the changed prices.",
    "Prices in the supplier feed change during the day.",
)
LOG = {
    OLD: POLLING,
    "docs/adr/0002-logs.md": record("Structured logs", "Every service writes its logs as JSON lines."),
    "docs/adr/0003-mail.md": record("Mail through a queue", "A worker takes mail from a queue and sends it."),
}
WHY = "We originally had a worker poll the supplier feed every minute. Most polls find no changed prices."
PUSHED = "The supplier pushes prices to a webhook. The worker that polls the feed is removed."
WEBHOOK = record("Price webhook", PUSHED, WHY)
MONGO = record("Use MongoDB instead of PostgreSQL")


def test_a_record_that_decides_the_same_thing_again_is_shown_but_never_high():
    [finding] = shown(LOG, WEBHOOK)
    assert (finding.detector, finding.against.path) == ("reversal-likeness", OLD)
    assert finding.confidence < HIGH
    assert {"same topic", "removes the old choice"} <= set(finding.signals)


def likeness_of(old_date, new_date, decision="The supplier pushes prices to a webhook."):
    def dated(text, date):
        return text.replace("## Status", f"Date: {date}\n\n## Status")

    new = record("Price webhook", decision, f"{WHY} The worker that polls the feed every minute is obsolete.")
    [finding] = shown(LOG | {OLD: dated(POLLING, old_date)}, dated(new, new_date))
    return finding


def test_likeness_is_firm_only_with_a_sign_that_this_is_not_the_next_record_of_a_series():
    soon = likeness_of("2025-12-20", "2026-01-05")
    later = likeness_of("2025-03-01", "2026-01-05")
    announced = likeness_of("2025-12-20", "2026-01-05", PUSHED)
    assert soon.confidence < 0.7 <= min(later.confidence, announced.confidence)
    assert later.signals[-1] == "returns to the topic months later"
    assert announced.signals[-1] == "announces a change"


PLAIN = {"title": "Price webhook", "decision": "The supplier pushes prices.", "context": "Prices come from the feed."}


def signals_of(old=POLLING, **changed):
    new = read(NEW, record(**PLAIN | changed))[0]
    return next(log_of(LOG | {OLD: old}).contenders(new, lambda path: True)).signals


@pytest.mark.parametrize(
    ("signal", "changed"),
    [
        ("same title", {"title": "Hourly feed polling"}),
        ("gives up what the old title names", {"title": "Drop polling"}),
        ("finds fault with the old choice", {"context": "Polling the feed is slow."}),
        ("tells the old choice as history", {"context": "We originally polled the feed."}),
        ("removes the old choice", {"decision": "We remove the worker that polls the feed."}),
        ("does without the old choice", {"decision": "The supplier pushes prices. We do not poll the feed."}),
        ("turns down the old choice", {"decision": "We will subscribe instead of polling."}),
        ("announces a change", {"decision": "We replace the schedule."}),
        ("title takes a second look", {"title": "Simplify price handling"}),
        ("says what changes and what stays", {"decision": "The worker becomes a receiver. Prices are unchanged."}),
        ("tells of a lesson", {"context": "In practice the feed is empty."}),
        ("fills a gap", {"context": "The feed already has prices, but alerts are missing."}),
    ],
)
def test_a_signal_fires_on_its_example_only(signal, changed):
    assert signals_of(**changed)[signal] > signals_of().get(signal, 0) == 0


def test_code_counts_when_both_records_name_it():
    old, decision = f"{POLLING}\nIt is `FeedPoller`.\n", "The supplier pushes prices to `FeedPoller`."
    assert signals_of(old, decision=decision)["names the same code"] > signals_of(old)["names the same code"] == 0


def test_a_later_return_to_the_topic_counts_for_more_up_to_a_year():
    def value(old_date):
        old = POLLING.replace("## Status", f"Date: {old_date}\n\n## Status")
        return signals_of(old, title="Price webhook\n\nDate: 2026-01-05")["returns to the topic much later"]

    assert 0 == value("2026-02-01") == value("2026-01-05") < value("2025-09-01") < value("2024-06-01") == 1


def test_a_log_counts_as_long_only_beyond_a_few_dozen_records():
    def value(size):
        files = LOG | {f"docs/adr/{n:04}-w.md": record(f"Topic w{n}") for n in range(100, 100 + size)}
        return next(log_of(files).contenders(read(NEW, WEBHOOK)[0], lambda path: True)).signals["long log"]

    assert value(0) == value(20) < value(100)


def test_a_lead_over_the_other_records_counts_only_up_to_a_limit():
    near = signals_of(title="Feed polling", decision="A worker polls the supplier feed.")
    copy = signals_of(
        title="Feed polling", decision="A worker polls the supplier feed every minute for changed prices."
    )
    assert near["same topic"] < copy["same topic"]
    assert near["no other record comes close"] == copy["no other record comes close"] > 0


def test_the_opening_that_a_series_shares_is_not_the_same_title():
    old = POLLING.replace("Feed polling", "Add support for feeds")
    assert signals_of(old, title="Add support for webhooks")["same title"] == 0


def test_the_template_is_not_a_shared_topic():
    text = "# Feed polling\n\n## Status\n\nAccepted\n\n## Decision\n\nA worker polls.\n\n## Links\n\nHandbook\n"
    assert set(read(OLD, text)[0].topic.split()) == {"feed", "poll", "worker"}


def test_code_blocks_and_consequences_are_part_of_the_topic():
    text = f"{POLLING}\n```\ncron: hourly\n```\n\n## Consequences\n\nQuotas run out.\n"
    assert {"cron", "quota"} <= set(read(OLD, text)[0].topic.split())


@pytest.mark.parametrize(
    ("title", "doubt"),
    [
        ("Back up Kafka", "builds on the choice"),
        ("Use Apache Kafka", "makes the same choice"),
        ("Kafka is retired", ""),
        ("Revisit Kafka", ""),
    ],
)
def test_naming_the_old_choice_explains_a_likeness_unless_it_is_in_doubt(title, doubt):
    log = log_of({OLD: record("Use Kafka")})
    assert next(log.contenders(read(NEW, record(title))[0], lambda path: True)).doubt == doubt


def test_a_record_that_adds_to_a_topic_is_not_shown():
    assert shown(LOG, record("Price alerts", "We will alert buyers when prices fall.", "Buyers watch prices.")) == []


def test_likeness_is_not_enough_against_a_plan():
    assert findings(LOG, f"# Webhook\n\n## Decisions\n\n- {PUSHED} {WHY}\n", "docs/plans/webhook.md") == []


def test_citing_the_record_makes_it_a_near_miss():
    text = record("Price webhook", PUSHED, f"{WHY} See ADR 1.")
    assert shown(LOG, text) == []
    assert "cites the record" in findings(LOG, text)[0].signals


def test_an_open_supersession_is_an_exception_and_ends_the_old_record():
    files = {OLD: record("Use PostgreSQL for storage")}
    successor = record("Keep documents in files", status="Accepted\n\nSupersedes [1. Old](0001-old.md)")
    [finding] = shown(files, successor)
    assert finding.exception == f"it says that it supersedes {OLD}"
    files["docs/adr/0002-files.md"] = successor
    assert len(log_of(files).standing) == 1
    assert shown(files, MONGO) == []


def test_a_proposed_successor_ends_nothing():
    successor = record("Keep documents in files", status="Proposed\n\nSupersedes ADR 1")
    assert shown({OLD: record("Use PostgreSQL for storage"), "docs/adr/0002-files.md": successor}, MONGO)


def test_an_amendment_in_prose_is_an_exception_and_the_old_record_still_binds():
    files = {OLD: record("Use PostgreSQL for storage")}
    text = record("Use MongoDB instead of PostgreSQL", context="Orders have no fixed shape, so we amend ADR-0001.")
    [finding] = shown(files, text)
    assert finding.exception == f"it says that it changes {OLD}"
    assert len(log_of(files | {NEW: text}).standing) == 2


def test_a_number_that_two_records_share_ends_neither():
    successor = record("Keep documents in files", status="Accepted\n\nSupersedes ADR 1")
    assert len(log_of({OLD: POLLING, "docs/adr/0001-twin.md": WEBHOOK, NEW: successor}).standing) == 3


@pytest.mark.parametrize("status", ["Superseded by ADR 7", "Rejected", "Deprecated", "Proposed"])
def test_a_record_that_does_not_stand_binds_nobody(status):
    assert shown({OLD: record("Use PostgreSQL for storage", status=status)}, MONGO) == []


def test_the_standing_statuses_are_a_setting():
    assert len(log_of({OLD: record("Use Redis", status="Proposed")}, ("accepted", "proposed")).standing) == 1


def test_a_component_is_bound_by_its_own_records_and_the_root_but_not_by_its_sibling():
    old = record("Use PostgreSQL for storage")
    assert shown({f"api/{OLD}": old}, MONGO, f"api/{NEW}")
    assert shown({OLD: old}, MONGO, f"api/{NEW}")
    assert shown({f"web/{OLD}": old}, MONGO, f"api/{NEW}") == []


def test_a_later_record_is_not_overturned():
    assert log_of(LOG).reversals(*read(NEW, WEBHOOK), lambda path: False) == []


def test_a_detail_added_to_a_record_does_not_raise_its_reversal_again():
    profile, decisions = read(NEW, f"{WEBHOOK}\n## Further decisions\n\n- We will sign each request.\n")
    assert decisions[-1].place != profile.place
    assert log_of(LOG).reversals(profile, decisions[-1:], lambda path: True) == []


def test_the_overturned_record_is_found_among_many_whatever_their_order():
    files = LOG | {
        f"docs/adr/{n:04}-w.md": record(f"Worker w{n}", f"A worker stores the prices of shop s{n} every minute.")
        for n in range(100, 700)
    }
    [finding] = shown(files, WEBHOOK)
    assert finding.against.path == OLD
    assert shown(dict(reversed(files.items())), WEBHOOK) == [finding]


@pytest.mark.parametrize("text", ["", "# \n", "## Decision\n\n…\n", "# 使用数据库\n\n## 决定\n\n我们使用数据库。\n"])
def test_records_with_little_to_read_raise_nothing(text):
    assert shown(LOG, text) == []
    assert shown({OLD: text}, WEBHOOK) == []


def test_the_profile_of_a_huge_record_stays_small():
    filler = " ".join(f"Remove word{n}." for n in range(20_000))
    assert len(pickle.dumps(read(NEW, record("Use Redis", f"We will use Redis.\n\n{filler}", filler))[0])) < 30_000


def test_each_fitted_weight_belongs_to_a_signal():
    text = record("Simplify: remove polling", PUSHED, f"{WHY} Alerts are now missing.")
    contender = next(log_of(LOG).contenders(read(NEW, text)[0], lambda path: True))
    assert {BIAS, *contender.signals} == set(signal_weights())


@pytest.mark.parametrize(("answer", "overturns"), [("We will use Haskell.", True), ("Billing will use Ruby.", False)])
def test_a_title_that_asks_is_answered_by_the_decision(answer, overturns):
    old = record("Choose a language", "Billing will use Ruby.", "Billing needs one language.")
    new = record("Choose a language", answer, "Billing needs one language. We previously chose Ruby, which is slow.")
    assert bool(shown(LOG | {OLD: old}, new)) == overturns
