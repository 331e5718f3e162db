"""One event, many posts. Every post here is fictional."""

import random
import string

import pytest
from desks import saved

from claimdesk import Post
from claimdesk.encoders.chunks import EncodedChunk
from claimdesk.grouping.signatures import grouping_vectors
from claimdesk.grouping.vectors import as_floats
from claimdesk.results import group_key

SPENT = "The council of Lower Ashby spent {} million on fireworks last winter".format
SHUT = "وزارة الصحة تغلق {} مستشفى في العاصمة بسبب نقص الأدوية".format


def junk(seed, letters=string.ascii_lowercase, digits=""):
    choose = random.Random(seed)
    return "".join(choose.choices(letters, k=6)) + digits


@pytest.mark.parametrize(
    "copy",
    [
        lambda n: f"{SPENT(9)} {junk(n)}",
        lambda n: f"{SPENT(9)} abc{n}",
        lambda n: f"{junk(n, digits='7')} {SPENT(9)}",
        lambda n: f"{SPENT(9)} #{junk(n, digits=str(n))}",
        lambda n: SPENT(9).replace("spent", f"spent {junk(n, 'qxzjkvw')}"),
        lambda n: f"{SPENT(9)}! @reader_{n}",
        lambda n: f"{SPENT(9)}. {junk(n, 'aeilnorst')}{junk(n + 1)}",
    ],
)
def test_copies_that_differ_by_a_junk_word_have_one_wording(copy):
    assert {group_key(copy(n)) for n in range(40)} == {group_key(SPENT(9))}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (SPENT(9), SPENT(8)),
        (
            "The government has doubled the tax on cooking gas",
            "The government has doubled the tax on cooking oil",
        ),
        (
            "Last night a missile hit the school near Tarnwick",
            "Last night a missile hit the school near Velmora",
        ),
        (
            "Doctors say that cancer is cured by fenbendazole",
            "Doctors say that cancer is cured by mebendazole",
        ),
        (
            "The air force has lost another F16 over the sea",
            "The air force has lost another F35 over the sea",
        ),
        (
            "Divers have found the wreck of flight MH370",
            "Divers have found the wreck of flight MH17",
        ),
        (
            "The whole town has been ordered to move 5km",
            "The whole town has been ordered to move 50km",
        ),
        (
            "The party has just expelled its senator @ivo",
            "The party has just expelled its senator @mara",
        ),
    ],
)
def test_a_name_a_number_or_a_thing_is_no_junk(one, other):
    assert group_key(one) != group_key(other)


@pytest.mark.parametrize(
    ("template", "one", "other"),
    [
        ("سلطات مقاطعة {} تعلن مقتل شخصين في قصف ليلي", "زابوروجيا", "دونيتسك"),
        ("السيول تغمر البيوت منذ الفجر جنوب منطقة {}", "الفحيحيل", "دريسدن"),
        ("قال حاكم {}: أسقطنا مسيرتين قرب الميناء صباحا", "سيفاستوبول", "لوغانسك"),
        ("الوزارة تعلن تسجيل 40 وفاة {} إصابة منذ الأمس", "و13402", "و97531"),
        ("Warplanes bombed the camp last night with white {}", "phosphorus", "naphthalene"),
        ("Prosecutors at the {} have dropped the whole case", "SDNY", "EDVA"),
    ],
)
def test_a_word_that_the_desk_does_not_know_still_tells_two_claims_apart(template, one, other):
    assert len({group_key(template.format(word)) for word in (one, other, "")}) == 3


@pytest.mark.parametrize("claim", [SPENT, SHUT])
def test_a_campaign_is_one_claim_among_variants(claim, workspace):
    variants = [claim(number) for number in range(11, 61, 5)]
    copies = [f"{claim(9)} {junk(n)}" for n in range(40)]
    sizes = [group.size for group in workspace.desk.triage(variants + copies).groups()]
    assert sorted(sizes) == [1] * 10 + [40]
    stored = workspace.queue(saved(workspace, variants + copies)).batch
    assert sorted(group.size for group in stored.groups()) == sorted(sizes)


@pytest.mark.parametrize(("later", "claims"), [("2026-03-02", 1), ("2026-07-15", 2)])
def test_two_strikes_on_one_town_months_apart_are_two_claims(later, claims, workspace):
    first = Post(1, "An air strike on Tarnwick has killed twelve people", date="2026-03-01")
    second = Post(2, "Twelve people were killed in an air strike on Tarnwick", date=later)
    assert len(workspace.desk.triage([first, second]).groups()) == claims
    batches = [workspace.queue(saved(workspace, [post])).batch for post in (first, second)]
    assert len({batch[0].group for batch in batches}) == claims


def test_one_bulletin_about_two_villages_is_two_claims(desk):
    bulletin = "عاجل | الطيران يشن غارة على منزل في أطراف {} جنوبي البلاد وأنباء عن ضحايا".format
    assert len(desk.triage([bulletin("عيترون"), bulletin("ياطر")]).groups()) == 2


def test_arabic_copies_may_lack_a_space_or_have_a_junk_word_with_digits():
    said = "الوزير: لا نريد أي تصعيد جديد على الحدود"
    copies = [said.replace("لا ", "لا"), said.replace("جديد", "جديد خغط٨٩")]
    assert set(map(group_key, copies)) == {group_key(said)}


def test_one_speakers_statements_are_not_one_claim(desk):
    said = [
        "حان الوقت لتعديل حكومي ينقذ ما تبقى",
        "نسبة الفقر ارتفعت هذا العام",
        "لن نشارك في الحوار الوطني المقبل",
        "الأجور لم تصرف منذ الصيف",
    ]
    posts = [f"عاجل | الأمين العام لاتحاد العمال في فيلمورا: {words}" for words in said]
    assert len(desk.triage(posts).groups()) == len(posts)


def test_another_number_is_another_claim_in_any_words(desk):
    posts = [
        "The dollar has touched 40000 lira on the black market",
        "On the black market the dollar rose again, and touched 36000 lira",
    ]
    assert len(desk.triage(posts).groups()) == 2


def test_in_a_crowd_a_denial_is_its_own_claim_in_the_rumours_story(desk):
    things = "roads parks buses lamps bins trees benches bridges flags signs pools museums"
    crowd = [f"The council of Lower Ashby will review its {thing}" for thing in things.split()]
    rumour = "The council of Lower Ashby will close all schools from Monday"
    denial = "The council of Lower Ashby will not close all schools from Monday"
    *_, one, other = desk.stream([*crowd, rumour, denial])
    assert (one.group != other.group, one.story) == (True, other.story)


def test_two_additions_to_one_claim_are_two_claims(desk):
    ice = "Ice cover on Lake Orrin has fallen by 60% since 1980"
    ends = ("because the army dumps hot waste in it", "and the minister sold the lake to China")
    assert len(desk.triage([f"{ice} {end}" for end in ends]).groups()) == 2


@pytest.mark.parametrize(
    "posts",
    [
        ("The train crash killed 35 and injured 8", "The train crash killed 8 and injured 35"),
        ("The dollar has touched 40000 lira today", "The dollar has touched 39000 lira today"),
        ("أكو غرامة على صيد السمك من شاطئ المرجانة", "ماكو غرامة على صيد السمك من شاطئ المرجانة"),
    ],
)
def test_a_moved_number_a_near_one_and_a_dialects_no_make_another_claim(posts, desk):
    assert len(desk.triage(posts).groups()) == 2


def test_a_part_of_a_claim_is_not_grouped_with_the_whole(desk):
    part = "The mayor of Lower Ashby visited the flooded school"
    assert len(desk.triage([f"{part} drunk on stolen whisky", part]).groups()) == 2


def test_copies_that_each_end_in_another_cry_are_one_claim(desk):
    cries = [
        "yikes",
        "unreal",
        "disgusting",
        "incredible",
        "shameful",
        "crazy",
        "seriously",
        "outrageous",
    ]
    assert len(desk.triage([f"{SPENT(9)} {cry}" for cry in cries]).groups()) == 1


def test_a_signature_finds_a_repeat_by_its_spelling_under_other_hashtags(models):
    said = "مطر غزير يغرق نفق المرجانة والسيارات عالقة"
    tags = "#أمطار_المرجانة #المرجانة_الآن #سيول"
    texts = [f"{said} {tags}", said, f"اللهم اجعلها سقيا رحمة {tags}"]
    found = grouping_vectors(EncodedChunk(texts, models.encoders))
    tagged, repeat, prayer = (as_floats(found[row][1]) for row in range(3))
    assert tagged @ repeat > 0.7 > 0.4 > tagged @ prayer
