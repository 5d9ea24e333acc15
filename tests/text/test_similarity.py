import pytest

from interlore_ci.text.similarity import (
    MOST_POSTINGS,
    SimilarityIndex,
    Weights,
    common_discounts,
    cosine,
    earlier_neighbours,
    term_counts,
)

TEXTS = ["Cache the sessions in Redis", "Send mail through a queue", "Sessions are cached in memory", "Log as JSON"]


def index_of(texts):
    return SimilarityIndex([term_counts(text) for text in texts])


def test_counts_are_a_plain_dict_of_stems_without_stop_words():
    counts = term_counts("The caches cache it")
    assert counts == {"cach": 2}
    assert type(counts) is dict


def test_a_term_in_every_text_still_has_weight():
    weights = Weights([{"cach"}, {"cach"}])
    vector = weights.vector({"cach": 1})
    assert cosine(vector, vector) == pytest.approx(1)
    assert weights.idf("unseen") > weights.idf("cach") > 0


def test_nearest_ranks_by_cosine_and_leaves_out_texts_with_no_shared_term():
    assert [position for position, _ in index_of(TEXTS).nearest(term_counts("a Redis session cache"), 5)] == [0, 2]


def test_a_later_query_finds_terms_that_the_first_one_lacked():
    index = index_of(TEXTS)
    assert [index.nearest(term_counts(query), 1)[0][0] for query in ("Redis", "mail", "JSON", "Redis")] == [0, 1, 3, 0]


def test_nearest_honours_the_filter():
    hits = index_of(TEXTS).nearest(term_counts("a Redis session cache"), 5, accept=lambda position: position != 0)
    assert [position for position, _ in hits] == [2]


def test_ties_go_to_the_earlier_text():
    assert [position for position, _ in index_of(["retry"] * 50).nearest({"retri": 1}, 3)] == [0, 1, 2]


def test_empty_texts_and_queries_match_nothing():
    assert index_of([]).nearest({"cach": 1}, 3) == []
    assert index_of(["", "cache"]).nearest({}, 3) == []
    assert list(earlier_neighbours([(), ()])) == [[], []]


def test_a_rare_term_is_found_among_more_texts_than_a_query_reads():
    texts = [f"service number{i}" for i in range(2 * MOST_POSTINGS)]
    assert index_of(texts).nearest(term_counts("service number2900"), 1)[0] == (2900, pytest.approx(1))


def test_neighbours_are_the_earlier_texts_that_share_a_term():
    assert list(earlier_neighbours([{"a", "b"}, {"c"}, {"a", "b", "d"}, {"d", "c"}])) == [[], [], [0], [1, 2]]


def test_a_word_that_is_common_everywhere_weighs_less_than_one_as_rare_in_the_collection():
    vector = Weights([{"chang", "webhook"}], common_discounts()).vector({"chang": 1, "webhook": 1})
    assert vector["chang"] < vector["webhook"]
