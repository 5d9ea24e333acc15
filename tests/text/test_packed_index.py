import random
from collections import Counter

from interlore_ci.text.packed_index import PackedIndex, pack_texts
from interlore_ci.text.similarity import SimilarityIndex


def test_it_answers_as_the_plain_index_does():
    chance = random.Random(1)
    words = [f"w{number}" for number in range(40)]
    texts = [chance.choices(words, k=chance.randint(0, 12)) for _ in range(3000)]
    plain = SimilarityIndex([Counter(text) for text in texts])
    packed = PackedIndex(pack_texts([" ".join(text) for text in texts]))
    for _ in range(10):
        query = Counter([*chance.choices(words, k=6), "unknown"])
        found = packed.nearest(query, 5)
        assert len(found) == 5 and found == plain.nearest(query, 5)
