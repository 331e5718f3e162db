from itertools import product
from random import Random

import pytest
from drawings import cartoon, encoded, meme, photo
from PIL import Image, ImageDraw, ImageFont, ImageOps

from claimdesk.evaluation.picture_edits import DRESSINGS, EDITS, captioned, in_a_screenshot, stamped
from claimdesk.evaluation.pictures import edited, index_of
from claimdesk.media.fingerprints import fingerprint, fingerprints_of
from claimdesk.media.frame_file import FrameFile
from claimdesk.media.index import PictureIndex

ORIGINALS = {"photo": photo(1), "other photo": photo(2), "cartoon": cartoon(1), "other": cartoon(2)}


@pytest.fixture(scope="module")
def index():
    return index_of({name: fingerprint(image) for name, image in ORIGINALS.items()})


@pytest.mark.parametrize(
    ("name", "edit"), [*product(["photo"], EDITS), *product(["cartoon"], list(EDITS)[:5])]
)
def test_an_edited_picture_finds_its_original_and_no_other(index, name, edit):
    found = index.search([edited(ORIGINALS[name], EDITS[edit], "seed")])
    assert [each.digest for each in found] == [name]


@pytest.mark.parametrize("dressing", DRESSINGS)
@pytest.mark.parametrize("draw", [photo, cartoon])
def test_a_shared_caption_stamp_or_frame_is_no_match(draw, dressing):
    one, other = (edited(draw(seed), dressing, "alike") for seed in (3, 4))
    assert index_of({"one": one}).search([other]) == []


def test_a_photo_is_found_under_a_fact_checkers_stamp():
    assert index_of({"stamped": edited(photo(1), stamped, "")}).search([fingerprint(photo(1))])


def test_two_posts_of_one_platform_differ_by_their_words():
    def post(words):
        page = in_a_screenshot(Image.new("RGB", (600, 600), "white"), Random(1))
        ImageDraw.Draw(page).text((70, 400), words, "black", ImageFont.load_default(36))
        return fingerprint(page)

    dam = "The Orrin dam has not been\ninspected since 2009 and\ncould fail this spring"
    onion = "Doctors confirm that boiled\nonion peel cures diabetes\nin only ten days"
    index = index_of({"dam": post(dam)})
    assert index.search([post(dam)])
    assert not index.search([post(onion)])


def test_the_outline_is_where_the_picture_is(index):
    (found,) = index.search([edited(photo(1), in_a_screenshot, "seed")])
    (left, top), _, (right, bottom), _ = found.outlines[0]
    assert (left * 720, top * 1280, right * 720, bottom * 1280) == pytest.approx(
        (60, 370, 660, 820), abs=35
    )


@pytest.mark.parametrize("name", ["photo", "cartoon"])
def test_writing_on_or_around_a_picture_is_noticed_and_other_edits_are_not(index, name):
    def has_own_words(image):
        return index.search([edited(image, lambda same, _: same, "")])[0].has_own_words[0]

    original = ORIGINALS[name]
    plain = [EDITS[edit](original, Random(1)) for edit in ("small and blurred", "cropped")]
    plain += [ImageOps.mirror(original), ImageOps.expand(original, 37, "black")]
    assert not any(map(has_own_words, plain))
    written = [edit(original, Random(1)) for edit in (captioned, in_a_screenshot)]
    written += [meme(original, "Lower Ashby this morning", "black", 22, 200)]
    assert all(map(has_own_words, written))


@pytest.mark.parametrize("name", ["photo", "cartoon"])
def test_two_memes_on_one_template_are_no_match(name):
    dam, onion = (
        meme(ORIGINALS[name], words, size=50) for words in ("THE DAM BURSTS", "ONIONS CURE YOU")
    )
    index = index_of({"dam": fingerprint(dam)})
    assert index.search([edited(dam, EDITS["small and blurred"], "")])
    assert index.search([fingerprint(ORIGINALS[name])])
    assert not index.search([fingerprint(onion)])


def test_a_photo_in_the_screenshots_of_two_posts_is_one_picture_with_other_words():
    page = in_a_screenshot(photo(1), Random(1))
    other = page.copy()
    other.paste("white", (0, 230, 720, 340))
    other = meme(other, "Our harbour after the storm,\nand no help has come", "black", 36, 240)
    (found,) = index_of({"page": fingerprint(page)}).search([fingerprint(other)])
    assert found.has_own_words == (True, True)


def test_a_clip_or_a_still_finds_its_video_and_a_shared_title_card_does_not(tmp_path):
    def frames(*seeds):
        path = tmp_path / "video.mp4"
        path.write_bytes(encoded("mp4", scenes=[photo(seed) for seed in seeds]))
        return list(fingerprints_of(path, "video"))

    whole = frames(10, 11, 12, 13)
    assert [int(frame.second) for frame in whole] == [0, 1, 2, 3]
    index = PictureIndex(lambda frame: whole[frame[1]])
    index.add("whole", [frame.vectors for frame in whole])
    assert index.search([fingerprint(photo(12))])[0].frames == (0, 2)
    assert index.search(frames(12, 13))
    assert not index.search(frames(10, 20))


def test_a_copy_is_found_among_fingerprints_that_wait_on_disk():
    on_disk = FrameFile()
    index = PictureIndex(on_disk.load)
    for seed in (1, 2):
        frame = fingerprint(photo(seed))
        on_disk.add(str(seed), [frame])
        index.add(str(seed), [frame.vectors])
        found = index.search([fingerprint(ImageOps.scale(photo(seed), 0.8))])
        assert [(each.digest, each.is_copy) for each in found] == [(str(seed), True)]
    assert [each.copy for each in on_disk.frames("2")] == [frame.copy]
    assert on_disk.frames("3") == []
