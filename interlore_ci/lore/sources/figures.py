"""An incident's severity, extent, duration and kind of cause: from a stated field, else from the prose."""

import re
from collections.abc import Mapping
from datetime import datetime, timedelta

from interlore_ci.documents.dates import parse_date
from interlore_ci.model.document import shorten
from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import sentences, stem, stems, words

_DURATION = re.compile(
    r"(?:~|approximately |about |around )?\b(?:\d{1,4}(?:[-.]\d{1,4})?|an?|one|two|three|four|five|six|seven|eight|nine"
    r"|ten|eleven|twelve) ?(?:minute|min|hour|day)s?\b|\b\d\d?h ?(?:\d\d?m)?\b|(?:約 ?)?\d{1,4} ?(?:分間|時間|日間)"
)
_SEVERITY = re.compile(r"\b(?:SEV[- ]?\d|P[0-4](?= incident| outage))", re.IGNORECASE)
_EXTENT = re.compile(r"\b\d[\d,.]{0,9}(?:%| out of \d{1,9})(?: of(?: all| our| the)?)? [a-z]{3,20}s\b")
_CLOCK = re.compile(r"(?<![\d:])([01]?\d|2[0-3]):([0-5]\d)(?::\d\d)? ?([ap]m\b)?(.{0,40})", re.IGNORECASE)


def severity(stated: str, prose: str) -> str:
    return _first(_SEVERITY, stated or prose) or shorten(re.split("[(（]", stated)[0], 40)


def blast_radius(stated: str, prose: str) -> str:
    return shorten(stated or _first(_EXTENT, prose), 160)


def time_to_resolve(fields: Mapping[str, str], summary: str) -> str:
    if stated := fields.get("time_to_resolve"):
        return shorten(_first(_DURATION, stated) or re.split("[(（]", stated)[0] if len(stated) > 30 else stated, 60)
    cues = word_lists("lore/sources/labels")["duration cues"]
    said = (sentence for sentence in sentences(summary) if any(cue in sentence.lower() for cue in cues))
    told = next(filter(None, (_first(_DURATION, sentence) for sentence in said)), "")
    return told or _elapsed(fields.get("start", ""), fields.get("end", ""))


def cause_category(text: str) -> str:
    said = stems(re.sub("`[^`]{0,200}`", " ", text))
    lists = {name[6:]: cues for name, cues in word_lists("lore/curation/taxonomy").items() if name.startswith("cause ")}
    hits = {name: sum(said.count(stem(words(cue)[0])) for cue in cues) for name, cues in lists.items()}
    best = max(hits, key=lambda name: hits[name])
    return best if hits[best] else ""


def _first(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.search(text)
    return found[0] if found else ""


def _elapsed(start: str, end: str) -> str:
    """Nothing is guessed: both times need the same zone, and a date on both or on neither."""
    began, ended = _CLOCK.search(start), _CLOCK.search(end)
    if not began or not ended or began[4] != ended[4] or bool(began.start()) != bool(ended.start()):
        return ""
    days = [parse_date(clock.string[: clock.start()].rstrip("T")) for clock in (began, ended)]
    if began.start() and not all(days):
        return ""
    minutes = (_moment(days[1], ended) - _moment(days[0], began)) // timedelta(minutes=1)
    return f"{minutes} minutes" if minutes > 1 else ""


def _moment(day: str | None, clock: re.Match[str]) -> datetime:
    hour = int(clock[1]) % 12 + 12 * (clock[3].lower() == "pm") if clock[3] else int(clock[1])
    return datetime.fromisoformat(day or "2000-01-01").replace(hour=hour, minute=int(clock[2]))
