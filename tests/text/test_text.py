import unicodedata

import pytest

from interlore_ci.text.words import words


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_an_accent_stays_in_its_word_however_it_is_encoded(form):
    assert words(unicodedata.normalize(form, "The Résumé parser is naïve")) == [
        "the",
        "résumé",
        "parser",
        "is",
        "naïve",
    ]
