import pytest


def test_claims_rank_above_small_talk_in_both_languages(models):
    claims = [
        "The new vaccine killed 340 children in a single day and it is being covered up.",
        "اللقاح الجديد قتل 340 طفلا في يوم واحد والحكومة تخفي ذلك",
    ]
    batch = models.rank(["Happy birthday, Gran!", "صباح الخير يا أصدقاء", *claims])
    assert {result.text for result in batch.results[:2]} == set(claims)
    assert [result.rank for result in batch] == [1, 2, 3, 4]
    assert [result.check_worthy for result in batch] == [True, True, False, False]
    assert all(0 < result.score < 1 for result in batch)


def test_a_score_does_not_depend_on_the_rest_of_the_file_or_on_the_command(models, sample_batch):
    for result in sample_batch:
        assert models.rank([result.text])[0].score == pytest.approx(result.score, abs=0.01)


def test_other_languages_go_to_the_multilingual_model_and_are_marked(sample_batch):
    (spanish,) = sample_batch.filter(languages=["es"])
    assert spanish.model == "multilingual"
    assert "multilingual model" in spanish.notes[0]
    assert {r.model for r in sample_batch.filter(languages=["en"])} == {"english"}
    assert {r.model for r in sample_batch.filter(languages=["ar"])} == {"arabic"}


def test_odd_posts_are_scored_and_say_what_was_odd(sample):
    odd = ["word " * 5000, "🏆 https://example.org", "half \ud83d", "#" + "ha" * 200, "9" * 4000]
    results = sorted(sample[0].triage(odd), key=lambda result: result.post.row)
    assert not results[0].truncated
    assert (results[1].score, results[1].status, results[1].matches) == (0, "new", ())
    assert all(0 <= result.score < 1 for result in results)


def test_search_ignores_case_and_arabic_spelling_and_keeps_the_ranks(sample_batch):
    (found,) = sample_batch.filter("ONION diabetes")
    assert found is sample_batch[found.rank - 1]
    assert len(sample_batch.filter("الغاء الامتحانات")) == 2
    assert len(sample_batch.filter("$")) == 1


def test_no_posts_give_an_empty_batch(models):
    assert len(models.triage([])) == 0
