"""Small journals and lessons for the lore tests."""

import io
import json
from contextlib import chdir, redirect_stderr, redirect_stdout
from datetime import date, timedelta
from types import SimpleNamespace

from interlore_ci.cli.main import main
from interlore_ci.documents.reader import read_document
from interlore_ci.lore.curation.filing import RunDates, curate
from interlore_ci.lore.settings import default_routing, read_settings
from interlore_ci.lore.sources.harvest import fold_copies, read_source
from interlore_ci.lore.values import Catalogue, Citation, DatedEntry, Harvest, Lesson

TODAY = "2026-03-01"
CATALOG = "METAPATTERNS.md"
SETTINGS = read_settings({}, default_routing())


def entry(title, learning, action, day="2024-05-22"):
    return f"## {day} - {title}\n**Learning:** {learning}\n**Action:** {action}\n\n"


def pooling(place):
    """One lesson, learned again in each place."""
    return entry(
        f"Connection pooling in the {place}",
        f"The {place} opened a fresh socket per request, so each request paid for a TLS handshake.",
        "Always reuse one pooled session, which keeps the socket alive between requests.",
    )


PLACES = ["crawler", "importer", "mailer", "billing", "exporter", "scheduler", "gateway", "indexer", "uploader"]
ROUNDING = entry(
    "Rounding money", "Floats drift by a cent when invoices are summed.", "Store amounts as integer cents."
)
TIMEZONES = entry("Naive timestamps", "Reminders fired an hour late after daylight saving began.", "Keep times in UTC.")
CACHE_YES = entry(
    "Caching avatar thumbnails",
    "Avatar thumbnails are resized on every profile view, which stalls the profile page.",
    "Always cache avatar thumbnails on disk.",
)
CACHE_NO = entry(
    "Cached avatar thumbnails",
    "Avatar thumbnails on the profile page stayed outdated after a member changed the picture.",
    "Never cache avatar thumbnails on disk.",
)
WEAKNESS = (
    "## 2024-05-22 - Zip extraction escapes its folder\n"
    "**Vulnerability:** The quokka importer unpacks archive members whose names climb out of the target folder.\n"
    "**Learning:** Archive member names are untrusted.\n"
    "**Prevention:** Resolve each member and refuse any outside the target.\n\n"
)
POSTMORTEM = """# Postmortem: Checkout returned errors

| Field | Value |
|---|---|
| Severity | SEV-2 (payments failed) |
| Affected services | checkout, receipts |
| Author | Zorvan Quill |

## Summary

The gateway's certificate expired, and customers could not pay. Zorvan renewed it. The outage lasted 40 minutes.

## Timeline

| Time | Event |
|---|---|
| 2026-01-12 09:00 | The certificate expires |

## 3. Root Cause

The renewal job was pointed at a retired host, so the certificate expired.

## Impact

- 12% of orders failed.

## Action Items

| Action | Owner |
|---|---|
| Alert two weeks before any certificate expires | Brixby |

## Lessons Learned

### What went well

- Use of the status page was prompt.

### Technical

- Always monitor expiry from outside, as Brixby showed.
"""


def days_before(days, day=TODAY):
    return str(date.fromisoformat(day) - timedelta(days=days))


def read(text, path=".jules/bolt.md", kind="journal"):
    return read_source(read_document(path, text.encode()), kind)


def instances(*batches):
    """Each batch is (journal text, agent, day)."""
    found = [(read(text, f".jules/{agent}.md"), day) for text, agent, day in batches]
    return fold_copies(DatedEntry(each, day) for source, day in found for each in source.entries)


def curated(*batches, catalogue=None, today=TODAY):
    return curate(catalogue or Catalogue(), Harvest(instances(*batches)), SETTINGS, RunDates(today, today))


def lesson(age=0, count=3, domains=("APP",), type="HEURISTIC", **fields):
    day = days_before(age)
    evidence = tuple(Citation("Builder", day, f"Seen {number}", "a.md") for number in range(count))
    values = {"id": f"{domains[0]}-{type}-001", "level": "PATTERN", "created": day, "validated": day, **fields}
    return Lesson(title="A lesson", domains=domains, type=type, pattern="It holds.", evidence=evidence, **values)


def interlore(repo, *args, code=0):
    """The real command, in this process."""
    out, err = io.StringIO(), io.StringIO()
    with chdir(repo.root), redirect_stdout(out), redirect_stderr(err):
        assert main(args) == code, out.getvalue() + err.getvalue()
    return SimpleNamespace(stdout=out.getvalue(), stderr=err.getvalue())


def lore(repo, *args, day=TODAY, code=0):
    return interlore(repo, "lore", *args, *(("--as-of", day) if day else ()), code=code)


def lore_json(repo, *args, day=TODAY):
    result = json.loads(lore(repo, *args, "--format", "json", day=day).stdout)
    assert result["version"] == 1
    assert isinstance(result["warnings"], list)
    return result


def catalogued(repo, journals, day=TODAY):
    """Commits the journals, and then their catalogue."""
    repo.commit(journals, day=day)
    lore(repo, day=day)
    repo.commit(day=day)
    return repo.read(CATALOG)


def edit(repo, old, new, path=CATALOG):
    text = repo.read(path)
    assert old in text
    repo.write({path: text.replace(old, new, 1)})
