from desks import saved
from documents import FARE

from claimdesk import Post, Result, read_posts
from claimdesk.ranking.context import in_context


def scores(*sentences):
    results = (
        Result(Post(row, text, author=speaker, paragraph=1), "en", 0.5)
        for row, (speaker, text) in enumerate(sentences, start=1)
    )
    return [result.score for result in in_context(results)]


def test_a_figure_rises_and_a_host_sinks_but_a_post_stays_as_it_is():
    questions = [("Host", "Why is that?"), ("Guest", "I cannot say.")] * 5
    *_, host, guest, vague = scores(
        *questions, ("Host", FARE), ("Guest", FARE), ("Guest", "It rose.")
    )
    assert guest > 0.5 > vague
    assert host < guest
    post = Result(Post(1, FARE), "en", 0.5)
    assert list(in_context([post])) == [post]


def test_a_saved_transcript_has_the_results_of_an_unsaved_one_in_the_order_of_reading(workspace):
    posts = read_posts(f"HOST: What happened?\nGUEST: Thank you. {FARE} I am sorry.".encode())
    number = saved(workspace, posts)
    assert list(workspace.queue(number).batch.records()) == list(
        workspace.desk.triage(posts).records()
    )
    document = workspace.document(number)
    assert [[each.post.row for each in part] for part in document.paragraphs] == [[1], [2, 3, 4]]
    (best,) = document.ranked(1)
    before, after = document.around(best)
    assert [each.text for each in (*before, best, *after)] == ["Thank you.", FARE, "I am sorry."]
