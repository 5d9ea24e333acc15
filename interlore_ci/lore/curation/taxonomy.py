"""A lesson's domain, type and tags, from its entries."""

from collections.abc import Sequence
from functools import cache, lru_cache

from interlore_ci.lore.values import DOMAINS, Entry
from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import sentences, stem, stems, words

AGENT_HINT = 4  # what an agent's usual domain counts, in cue words
UNSUPPORTED_HINT = 1.75  # where the entry has no word of that domain: agents also note what they trip over
DEFAULT_DOMAIN, DEFAULT_WEIGHT = "APP", 1.5
SECOND_DOMAIN = 4
SECURITY_CUES = 3
TAG_CUES = 2


def domains(entries: Sequence[Entry]) -> tuple[str, ...]:
    """The main domain first."""
    scores = {domain: sum(_score(entry, domain) for entry in entries) / len(entries) for domain in DOMAINS}
    scores[DEFAULT_DOMAIN] += DEFAULT_WEIGHT
    security = any(map(is_security, entries))
    if not security:
        del scores["SECURITY"]
    main, *others = sorted(scores, key=lambda domain: -scores[domain])
    if security and (main == DEFAULT_DOMAIN or scores[main] < SECOND_DOMAIN):
        return ("SECURITY",)
    strong = (domain for domain in others if domain != DEFAULT_DOMAIN and scores[domain] >= SECOND_DOMAIN)
    return tuple(dict.fromkeys([main, *["SECURITY"] * security, *strong]))


def is_security(entry: Entry) -> bool:
    """Leans to yes: a wrong no would put a weakness into a public draft."""
    said = f" {' '.join(words(' '.join([*entry.labels, _text(entry)])))} "
    named = any(f" {cue} " in said for cue in word_lists("lore/curation/taxonomy")["weaknesses"])
    exposed = any(_cues("secrets") & found and _cues("exposures") & found for found in _sentence_stems(entry))
    return named or exposed or _is_hinted(entry, "SECURITY") or _score(entry, "SECURITY") >= SECURITY_CUES


def lesson_type(entry: Entry) -> str:
    text = _text(entry).lower()
    lists = word_lists("lore/curation/taxonomy")

    def cued(name: str) -> bool:
        return any(cue in text for cue in lists[f"type {name}"])

    if entry.incident or cued("FAILURE"):
        return "FAILURE"
    if cued("TRADEOFF"):
        return "TRADEOFF"
    openings = tuple(f"{cue} " for cue in lists["type ANTI openings"])
    forbids = any(part.lower().startswith(openings) for part in (entry.title, entry.action))
    if cued("ANTI") or forbids or {"vulnerability", "mistake"} & set(entry.labels):
        return "ANTI"
    return "SUCCESS" if cued("SUCCESS") else "HEURISTIC"


def tags(entry: Entry) -> tuple[str, ...]:
    said = _stems(_text(entry))
    return tuple(tag for tag in ("tooling", "market") if len(_cues(f"tag {tag}") & said) >= TAG_CUES)


def _score(entry: Entry, domain: str) -> float:
    hits = _hits(entry, f"domain {domain}")
    if not _is_hinted(entry, domain):
        return hits
    if hits or not entry.incident:
        return hits + AGENT_HINT if hits else UNSUPPORTED_HINT
    # An outage is the infrastructure's, unless its cause is a defect and nothing places that there.
    return 0 if entry.incident.cause_category == "defect" else AGENT_HINT


def _is_hinted(entry: Entry, domain: str) -> bool:
    return any(word in word_lists("lore/curation/taxonomy")[f"agents {domain}"] for word in words(entry.agent))


def _hits(entry: Entry, section: str) -> int:
    """Distinct cue words; one in the title counts twice."""
    cues = _cues(section)
    return len(cues & _stems(_text(entry))) + len(cues & _stems(entry.title))


def _text(entry: Entry) -> str:
    impact = entry.incident.impact if entry.incident else ""
    return f"{entry.title}. {entry.problem} {entry.learning} {entry.action} {impact}"


def _sentence_stems(entry: Entry) -> list[frozenset[str]]:
    """Few entries name a secret, and the others are not split."""
    text = _text(entry)
    return list(map(_stems, sentences(text))) if _cues("secrets") & _stems(text) else []


@lru_cache(maxsize=256)
def _stems(text: str) -> frozenset[str]:
    return frozenset(stems(text))


@cache
def _cues(section: str) -> frozenset[str]:
    return frozenset(map(stem, word_lists("lore/curation/taxonomy")[section]))
