import pytest

from interlore_ci.detectors.reversals.profile import declared_names, names_in, record_names
from tests.support.records import NEW, profiles, record


@pytest.mark.parametrize(
    ("path", "names"),
    [
        ("adr/0012-use-redis.md", ("0012-use-redis", "12")),
        ("adr/ADR-7.rst", ("adr-7", "7")),
        ("adr/12/index.adoc", ("12", "12")),
        ("adr/2024-05-01-use-redis.md", ("2024-05-01-use-redis",)),
        ("adr/20240501-use-redis.md", ("20240501-use-redis",)),
        ("adr/redis.md", ("redis",)),
    ],
)
def test_a_record_is_named_by_its_file_and_number_but_not_by_a_date(path, names):
    assert record_names(path) == names


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("See ADR-012 and adr 7.", {"12", "7"}),
        ("As 0012 says", {"12"}),
        ("See 20240501-use-redis", {"20240501-use-redis"}),
        ("On 2024-05-01 at 09:05 we had 12 nodes at 0.012 each", set()),
    ],
)
def test_names_in_prose(text, names):
    assert names_in(text) == names


def test_links_and_bare_fields_name_records():
    assert names_in("the earlier record", ["../adr/0003-queues.md#decision"]) == {"0003-queues"}
    assert {"3", "queues"} <= declared_names(["3", "queues.md"])


def test_only_the_sentence_that_changes_a_record_amends_it():
    [profile] = profiles(NEW, record("Batch the mail", context="This follows ADR 3. It also amends ADR 4."))
    assert profile.amends == ("4",)
