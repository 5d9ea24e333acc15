"""An incident's severity, duration and kind of cause. Each is "" unless the document leaves no doubt about it."""

import re
from datetime import datetime, timedelta

from interlore_ci.documents.dates import parse_date
from interlore_ci.model.document import shorten
from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import sentences, stem_set, stems, words

_CAUSES = "lore/curation/taxonomy"
_NUMBER = r"(?:\d{1,4}(?:[-–.]\d{1,4})?|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
_SPAN = rf"(?:{_NUMBER} ?(?:second|sec|minute|min|hour|hr|day|week)s?|\d{{1,4}} ?[hmd])\b"
_ROUGHLY = r"(?:~ ?|(?:approximately|about|around|roughly|nearly|almost|over|under|more than|less than) )?"
_DURATION = rf"{_ROUGHLY}{_SPAN}(?:,? (?:and )?{_SPAN}){{0,2}}"
_INCIDENT = r"(?:outage|incident|downtime|disruption)"
# The sentence must be about the incident itself: "the outage lasted …", "checkout was down for …".
_TOLD_DURATION = re.compile(
    rf"(?:\b{_INCIDENT},?(?: which| that)? (?:lasted|lasting)(?: for)?|\b{_INCIDENT} was resolved (?:in|after)"
    rf"|\b(?:was|were) (?:down|unavailable|unusable) for) ({_DURATION})(?! (?:and a|each|every|per|at a)\b)",
    re.IGNORECASE,
)
_SEVERITY = re.compile(r"\b(?:SEV[- ]?\d|P[0-4](?= incident| outage))", re.IGNORECASE)
_CLOCK = re.compile(
    r"(?<![\d:])(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)(?::\d\d)? ?(?P<half>[ap]m\b)?(?P<zone>.{0,40})",
    re.IGNORECASE,
)


def severity(stated: str, title: str) -> str:
    """The stated severity, else the one in the title. One in the prose may be another incident's."""
    levels = _SEVERITY.findall(stated or title)
    if len(levels) == 1:
        return str(levels[0])
    return shorten(_before_remark(stated), 40)


def stated_duration(stated: str) -> str:
    """The value of a field such as `Duration`, in its own words."""
    return shorten(_before_remark(stated), 60)


def _before_remark(text: str) -> str:
    return re.split("[(（]", text)[0].strip()


def told_duration(summary: str) -> str:
    """How long the summary says that the incident lasted, if it gives that one span of time and no other."""
    told = set(_TOLD_DURATION.findall(summary))
    spans = set(re.findall(rf"\b{_DURATION}", summary.replace("-", " "), re.IGNORECASE))
    if len(told) == 1 and len(spans) == 1 and not _is_conditional(summary):
        return str(told.pop())
    return ""


def _is_conditional(summary: str) -> bool:
    """Whether the duration is that of another occasion: "last year it was down for a day"."""
    other_occasion = {"last", "previous", "previously", "earlier", "if", "whenever"}
    told = filter(_TOLD_DURATION.search, sentences(summary))
    return any(other_occasion.intersection(words(sentence)) for sentence in told)


def elapsed(start: str, end: str) -> str:
    """The minutes between two stated times. They need the same zone, and a date on both or on neither."""
    began, ended = _CLOCK.search(start), _CLOCK.search(end)
    if not began or not ended or began["zone"] != ended["zone"] or bool(began.start()) != bool(ended.start()):
        return ""
    first, last = _moment(began), _moment(ended)
    if not first or not last:
        return ""
    minutes = (last - first) // timedelta(minutes=1)
    return f"{minutes} minutes" if minutes > 1 else ""


def _moment(clock: re.Match[str]) -> datetime | None:
    """None where the text before the time is no date."""
    day = parse_date(clock.string[: clock.start()].rstrip("T") or "2000-01-01")
    if not day:
        return None
    hour = int(clock["hour"])
    if clock["half"]:
        hour %= 12
        if clock["half"].lower() == "pm":
            hour += 12
    return datetime.fromisoformat(day).replace(hour=hour, minute=int(clock["minute"]))


def cause_category(cause: str) -> str:
    """The category that the words of the cause name, if they name only one."""
    said = stems(re.sub("`[^`]{0,200}`", " ", cause))
    named = []
    for section in word_lists(_CAUSES):
        if section.startswith("cause ") and stem_set(_CAUSES, section).intersection(said):
            named.append(section.removeprefix("cause "))
    return named[0] if len(named) == 1 else ""
