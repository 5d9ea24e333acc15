"""A lesson's domain, type and tags, from the words of its entries."""

from collections.abc import Sequence
from functools import lru_cache

from interlore_ci.lore.values import DOMAINS, Entry
from interlore_ci.text.phrases import has_phrase
from interlore_ci.text.word_lists import word_lists, word_set
from interlore_ci.text.words import sentences, stem_set, stems, words

CUES = "lore/curation/taxonomy"
AGENT_HINT = 4  # what an agent's usual domain counts, in cue words
UNSUPPORTED_HINT = 1.75  # where the entry has no word of that domain: agents also note what they trip over
DEFAULT_DOMAIN = "APP"
DEFAULT_WEIGHT = 1.5
SECOND_DOMAIN = 4  # the score from which a further domain is listed
SECURITY_CUES = 3
TAG_CUES = 2


def domains(entries: Sequence[Entry]) -> tuple[str, ...]:
    """The domains of a lesson with these entries, the main one first."""
    scores = {}
    for domain in DOMAINS:
        scores[domain] = sum(_score(entry, domain) for entry in entries) / len(entries)
    scores[DEFAULT_DOMAIN] += DEFAULT_WEIGHT
    security = any(map(is_security, entries))
    if not security:
        del scores["SECURITY"]
    main, *others = sorted(scores, key=lambda domain: -scores[domain])
    if security and (main == DEFAULT_DOMAIN or scores[main] < SECOND_DOMAIN):
        return ("SECURITY",)
    found = [main]
    if security and main != "SECURITY":
        found.append("SECURITY")
    for domain in others:
        if domain not in (DEFAULT_DOMAIN, "SECURITY") and scores[domain] >= SECOND_DOMAIN:
            found.append(domain)
    return tuple(found)


def is_security(entry: Entry) -> bool:
    """Whether the entry may describe a weakness. In doubt it does: a wrong no would put it into a public draft."""
    if has_phrase(words(" ".join([*entry.labels, _text(entry)])), CUES, "weaknesses"):
        return True
    return _exposes_secret(entry) or _is_hinted(entry, "SECURITY") or _score(entry, "SECURITY") >= SECURITY_CUES


def _exposes_secret(entry: Entry) -> bool:
    secrets = stem_set(CUES, "secrets")
    if not secrets & _stems(_text(entry)):
        return False
    for sentence in sentences(_text(entry)):
        said = _stems(sentence)
        if secrets & said and stem_set(CUES, "exposures") & said:
            return True
    return False


def lesson_type(entry: Entry) -> str:
    text = _text(entry).lower()
    if entry.incident or _has_type_cue(text, "FAILURE"):
        return "FAILURE"
    if _has_type_cue(text, "TRADEOFF"):
        return "TRADEOFF"
    openings = tuple(f"{cue} " for cue in word_lists(CUES)["type ANTI openings"])
    forbids = entry.title.lower().startswith(openings) or entry.action.lower().startswith(openings)
    if forbids or _has_type_cue(text, "ANTI") or {"vulnerability", "mistake"}.intersection(entry.labels):
        return "ANTI"
    if _has_type_cue(text, "SUCCESS"):
        return "SUCCESS"
    return "HEURISTIC"


def _has_type_cue(text: str, name: str) -> bool:
    """These cues hold punctuation and parts of words ("rejected:", "x faster"), so they are sought as written."""
    return any(cue in text for cue in word_lists(CUES)[f"type {name}"])


def tags(entry: Entry) -> tuple[str, ...]:
    said = _stems(_text(entry))
    found = []
    for tag in ("tooling", "market"):
        if len(stem_set(CUES, f"tag {tag}") & said) >= TAG_CUES:
            found.append(tag)
    return tuple(found)


def _score(entry: Entry, domain: str) -> float:
    """The number of the domain's cue words, where those in the title count twice, plus the hint of the agent's name."""
    cues = stem_set(CUES, f"domain {domain}")
    hits = len(cues & _stems(_text(entry))) + len(cues & _stems(entry.title))
    if not _is_hinted(entry, domain):
        return hits
    if hits:
        return hits + AGENT_HINT
    if not entry.incident:
        return UNSUPPORTED_HINT
    # An outage is the infrastructure's, unless its cause is a defect and nothing places that there.
    if entry.incident.cause_category == "defect":
        return 0
    return AGENT_HINT


def _is_hinted(entry: Entry, domain: str) -> bool:
    return not word_set(CUES, f"agents {domain}").isdisjoint(words(entry.agent))


def _text(entry: Entry) -> str:
    impact = entry.incident.impact if entry.incident else ""
    return f"{entry.title}. {entry.body} {impact}"


@lru_cache(maxsize=256)
def _stems(text: str) -> frozenset[str]:
    return frozenset(stems(text))
