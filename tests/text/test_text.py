import pytest

from claimdesk.text.cleaning import for_encoder, unescape, wording
from claimdesk.text.language import detect_language, is_right_to_left


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Good morning", "en"),
        ("Vaccines cause autism", "en"),
        ("The strike starts today #لبنان_ينتفض", "en"),
        ("@a_very_long_handle @another_long_handle مش معقول https://example.org/a", "ar"),
        ("ارتفع سعر الخبز بنسبة ٤٠٪", "ar"),
        ("قیمت نان در یک ماه گذشته چهل درصد افزایش یافته است", "fa"),
        ("El ayuntamiento gastó doce millones en un estadio que nunca se construyó", "es"),
        ("Цената на хляба се повиши с четиридесет процента за един месец", "bg"),
        ("La vacuna causa autismo", "es"),
        ("Le vaccin rend stérile", "fr"),
        ("el 7okoma hatelghi el emte7anat bokra ya gama3a", "ar"),
        ("B2B sales of the A320 and PS5 rose in Q3", "en"),
        ("🏆 https://example.org/a", "und"),
    ],
)
def test_the_language_is_found_per_post(text, language):
    assert detect_language(text) == language


def test_direction_follows_most_letters_not_the_first():
    assert is_right_to_left("@demo_account BBC: ارتفع سعر الخبز")
    assert not is_right_to_left("خبز is the Arabic word for bread")


def test_the_encoder_reads_words_and_not_links():
    assert (
        for_encoder("RT @a: #FakeNews by @CityHall_2 https://example.org/x ٤٠٪")
        == "Fake News by City Hall 2 40%"
    )


def test_only_entities_that_end_in_a_semicolon_are_decoded():
    assert unescape("a &amp; b ?x=1&copy=2 &notreal; &#39;") == "a & b ?x=1&copy=2 &notreal; '"


def test_copies_share_a_wording_and_other_numbers_do_not():
    assert wording("RT @a: It cost 5 million! https://example.org") == wording("it cost 5 million")
    assert wording("أُلغيت المباراة") == wording("الغيت المباراه")
    assert wording("It cost 5 million") != wording("It cost 6 million")
