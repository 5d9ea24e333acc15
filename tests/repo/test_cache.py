import os
import pickle
import sqlite3
import zlib

import pytest

from interlore_ci.model.document import Place
from interlore_ci.repo.cache import VERSIONS_KEPT, Cache, fingerprint

PLACE = Place("a.md", 1, 2, "text")


@pytest.fixture
def folder(tmp_path):
    cache = Cache(str(tmp_path))
    cache.put("facts", "a.md", "v1", PLACE)
    cache.close()
    return tmp_path


def reopened(folder, version="v1"):
    cache = Cache(str(folder))
    try:
        return cache.get("facts", "a.md", version)
    finally:
        cache.close()


def replace_value(folder, value, checksum):
    (file,) = folder.glob("index-*")
    connection = sqlite3.connect(file)
    with connection:
        connection.execute("UPDATE entry SET value = ?, checksum = ?", (value, checksum))
    connection.close()


def test_a_value_survives_and_belongs_to_its_version(folder):
    assert (reopened(folder), reopened(folder, "v2")) == (PLACE, None)


def test_a_damaged_value_is_a_miss(folder):
    replace_value(folder, pickle.dumps(PLACE._replace(line=9)), 0)
    assert reopened(folder) is None


def test_a_restored_cache_cannot_call_functions(folder):
    value = pickle.dumps(os.getcwd)
    replace_value(folder, value, zlib.crc32(value))
    assert reopened(folder) is None


def test_a_corrupt_file_is_replaced(folder):
    (file,) = folder.glob("index-*")
    file.write_bytes(b"garbage" * 1000)
    assert reopened(folder) is None
    cache = Cache(str(folder))
    cache.put("facts", "a.md", "v1", PLACE)
    cache.close()
    assert reopened(folder) == PLACE


def test_a_folder_that_cannot_be_made_only_costs_time(tmp_path):
    (tmp_path / "file").touch()
    cache = Cache(str(tmp_path / "file" / "cache"))
    assert cache.memo("facts", "a.md", "v1", lambda: PLACE) == PLACE
    cache.close()


@pytest.mark.parametrize("note", [b"", b"00000000 another1", b"\xff\0"], ids=["empty", "another install", "garbage"])
def test_the_same_code_finds_its_values_whatever_fingerprint_was_noted(folder, note):
    (folder / "fingerprints").write_bytes(note)
    assert reopened(folder) == PLACE


def test_a_noted_fingerprint_is_not_worked_out_again(tmp_path):
    checksum, notes = fingerprint(str(tmp_path)), tmp_path / "fingerprints"
    notes.write_text(notes.read_text().replace(checksum, "0123abcd"))
    assert fingerprint(str(tmp_path)) == "0123abcd"


def test_it_stays_bounded(folder):
    cache = Cache(str(folder))
    for number in range(VERSIONS_KEPT):
        cache.put("facts", "a.md", f"later {number}", PLACE)
    cache.save()
    assert (cache.get("facts", "a.md", "v1"), cache.get("facts", "a.md", "later 0")) == (None, PLACE)
    cache.forget_others(["b.md"])
    cache.close()
    assert reopened(folder, "later 0") is None
