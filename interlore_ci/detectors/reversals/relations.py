"""What two documents have to do with each other, apart from their topic."""

from functools import lru_cache

from interlore_ci.detectors.reversals.choices import rivals, same_name
from interlore_ci.detectors.reversals.profile import Profile
from interlore_ci.detectors.reversals.references import declared_names, record_names

_LONG_AFTER = 60  # days


def explanation(profile: Profile, record: Profile) -> str:
    """Why a new record may be like an old one without overturning it."""
    same_technology = profile.kind_chosen and not rivals(profile.choice.taken, record.choice.taken)
    if same_technology or same_name(profile.choice.taken, record.choice.taken):
        return "makes the same choice"
    new, old = titled_purpose(profile), titled_purpose(record)
    if new and old and new.isdisjoint(old) and same_name(profile.choice.given_up, record.choice.taken):
        return "another purpose"
    taken, given_up = record.choice.taken, profile.choice.given_up
    if same_name(given_up[: len(taken)], taken) and not same_name(given_up, taken):  # "Drop PostgreSQL triggers"
        return "gives up only a part"
    if _builds_on(profile, record):
        return "builds on the choice"
    # An author who cites a record has read it, and nearly always builds on it.
    if linked(profile, record):
        return "cites the record"
    return "supersedes another record" if profile.document.supersedes else ""


def corroboration(profile: Profile, record: Profile) -> str:
    """What sets a replacement apart from the next record on a topic, which shares as many words with the old one."""
    if profile.telling.announces_change:  # "We will drop the polling job."
        return "announces a change"
    if profile.choice.taken and record.choice.taken:  # "Use a webhook", after "Use polling"
        return "names another choice"
    # A series is written in one go.
    return "returns to the topic months later" if days_between(record, profile) > _LONG_AFTER else ""


def days_between(old: Profile, new: Profile) -> int:
    """By the dates that they state. Without both, none."""
    first, second = old.document.date, new.document.date
    return _day(second) - _day(first) if first and second else 0


def linked(a: Profile, b: Profile) -> bool:
    return _is_among(a, b.cites) or _is_among(b, a.cites)


def titled_purpose(record: Profile) -> frozenset[str]:
    """A purpose that only the decision states is often the whole project, which says nothing."""
    return frozenset(record.choice.purpose).intersection(record.title.split())


def acknowledgement(profile: Profile, record: Profile) -> str:
    """How the authors have already said that the document changes the record, if they have."""
    path = record.document.path
    if _is_among(record, tuple(declared_names(profile.document.supersedes))):
        return f"it says that it supersedes {path}"
    if _is_among(record, profile.amends):
        return f"it says that it changes {path}"
    return f"{path} says that this changes it" if _is_among(profile, record.amends) else ""


def same_component(a: str, b: str) -> bool:
    """In a monorepo, `api/docs/adr/` does not bind `web/docs/`."""
    first, second = _component(a), _component(b)
    return first.startswith(second) or second.startswith(first)


@lru_cache(maxsize=1 << 13)
def _component(path: str) -> str:
    folders = path.lower().split("/")[:-1]
    end = next((at for at, folder in enumerate(folders) if folder in ("doc", "docs", "documentation")), 0)
    return "".join(f"{folder}/" for folder in folders[:end])


def _builds_on(profile: Profile, record: Profile) -> bool:
    """The title "Back up PostgreSQL" names what the old record chose, and nothing in its place."""
    is_named = bool(record.choice.taken) and set(record.choice.taken) <= set(profile.title.split())
    return is_named and not (profile.choice.taken or profile.choice.given_up or profile.telling.doubts_the_past)


def _day(date: str) -> int:
    """Close enough, without the import of datetime."""
    year, month, day = map(int, date.split("-"))
    return 365 * year + 30 * month + day


def _is_among(profile: Profile, names: tuple[str, ...]) -> bool:
    return bool(names) and any(name in names for name in record_names(profile.document.path))
