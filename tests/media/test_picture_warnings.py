import pytest

from claimdesk import FactCheck, Post
from claimdesk.records import Likeness
from claimdesk.results.match import OF_A_PICTURE, ONLY_THE_EVENT, Match
from claimdesk.results.pictures import CheckedPicture, _match

CHECK = FactCheck("A video shows sharks in the Velmora metro.", verdict="False")
LIKENESS = Likeness("checked", (0, 0), 1.0, ((), ()), (False, False))
FOUND = CheckedPicture(CHECK, "posted", LIKENESS, "picture")


def test_nobody_is_asked_to_look_for_a_picture_that_was_found():
    by_words = Match(CHECK, 0.99, 0.1, "checked", relation="same", warnings=("Old.", OF_A_PICTURE))
    match = _match(Post(1, CHECK.claim), FOUND, by_words)
    assert match.picture
    assert match.warnings == ("Old.",)


@pytest.mark.parametrize(
    ("fields", "ending"),
    [
        ({"relation": "same", "uncovered": "It is hidden"}, "fact-check: “It is hidden”"),
        ({"relation": "variant", "differs": "Keld, not Velmora"}, "Differs: Keld, not Velmora"),
        ({"relation": "variant", "differs": ONLY_THE_EVENT}, "something else. Compare the two"),
        ({"relation": "variant"}, "may say something else. Compare the two"),
    ],
)
def test_a_match_says_that_the_picture_was_checked_and_what_is_left_open(fields, ending):
    by_words = Match(CHECK, 0.9, 0.1, "possible", **fields)
    meaning = _match(Post(1, "Sharks in the metro"), FOUND, by_words).meaning
    assert meaning.startswith("This picture was checked")
    assert meaning.endswith(ending)
