import json
from importlib import metadata
from types import SimpleNamespace

import pytest

from interlore_ci.cli.setup.installation import checkout_source, installed_from

COMMIT = "1" * 40


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        (
            {"url": "https://me:secret@example.com/o/r.git", "vcs_info": {"commit_id": COMMIT}},
            ("https://example.com/o/r.git", COMMIT),
        ),
        (
            {"url": "ssh://git@example.com/o/r.git", "vcs_info": {"commit_id": COMMIT}},
            ("ssh://git@example.com/o/r.git", COMMIT),
        ),
        ({"url": "https://example.com/r.whl", "archive_info": {}}, None),
        ({"url": "file:///no/such/folder", "dir_info": {}}, None),
    ],
)
def test_the_installers_record(monkeypatch, record, expected):
    distribution = SimpleNamespace(read_text=lambda name: json.dumps(record))
    monkeypatch.setattr(metadata, "distribution", lambda name: distribution)

    assert installed_from() == expected


def test_a_checkout_names_its_remote_only_for_a_commit_that_the_remote_has(repo, tmp_path):
    pushed = repo.commit({"interlore_ci/__init__.py": ""})
    clone = repo.clone(tmp_path / "clone")
    clone.git("remote", "set-url", "origin", "https://token@example.com/o/r")
    assert checkout_source(clone.root, "HEAD") == ("https://example.com/o/r", pushed)

    unpushed = clone.commit()

    assert checkout_source(clone.root, "HEAD") == (clone.root.as_uri(), unpushed)


def test_somebody_elses_repository_is_not_a_source(repo):
    repo.commit({"venv/interlore_ci/__init__.py": ""})

    assert checkout_source(repo.root / "venv", "HEAD") is None
    assert checkout_source(repo.root, "HEAD") is None
