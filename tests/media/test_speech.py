import io
import wave

import numpy as np
import pytest
from desks import DAM, ONION, saved
from drawings import encoded, needs_a_voice, photo, spoken
from support import records, refusal, serving

from claimdesk import FactCheck, ReadOptions, Workspace, read_posts
from claimdesk.desk.seeing import with_files
from claimdesk.errors import InputError, ModelError
from claimdesk.evaluation.speech import folded_words, word_errors
from claimdesk.files import limits
from claimdesk.files.recordings import RATE, as_wav, sound
from claimdesk.media import speech
from claimdesk.progress import silent
from claimdesk.store.tips import Question
from claimdesk.tips.attachments import questions_with_media

SCHOOLS = "The government has closed all the schools in the city."
THANKS = "Thank you for listening to the news today."
pytestmark = needs_a_voice


def samples_of(content):
    (post,) = read_posts(content, ReadOptions(defers_media=True))
    return np.concatenate([*sound(post.media[0].file.path)])


@pytest.mark.parametrize(
    ("container", "codec"),
    [("ogg", "libopus"), ("mp3", "mp3"), ("ipod", "aac"), ("mp4", "aac"), ("webm", "libopus")],
)
def test_each_format_gives_the_same_sound(container, codec):
    original = samples_of(spoken(SCHOOLS))
    decoded = samples_of(encoded(container, spoken(SCHOOLS), codec))
    assert len(decoded) == pytest.approx(len(original), abs=RATE / 5)
    assert decoded.std() == pytest.approx(original.std(), rel=0.2)


def test_a_video_given_to_a_command_is_a_transcript(desk, tmp_path):
    path = tmp_path / "news.mp4"
    # Without the pause, the tests' small model writes a comma on some processors.
    said = [samples_of(spoken(SCHOOLS)), np.zeros(RATE), samples_of(spoken(THANKS))]
    path.write_bytes(encoded("mp4", as_wav(np.concatenate(said)), "aac", [photo(1)]))
    first, second = records("preview", path)
    assert word_errors(folded_words(SCHOOLS), folded_words(first["text"])) <= 1
    assert [each["extra"]["time"] for each in (first, second)] == ["00:00:00", "00:00:04"]
    assert (first["extra"]["spoken"], first["media"]) == ("en", ["news.mp4"])


@pytest.mark.parametrize("defers_media", [False, True])
def test_a_video_with_a_caption_keeps_it_and_is_heard_once(workspace, tmp_path, defers_media):
    (tmp_path / "news.mp4").write_bytes(encoded("mp4", spoken(SCHOOLS), "aac", [photo(1)]))
    rows = f"text,media,views\n{DAM},news.mp4,7\n{ONION},news.mp4,9\n"
    (tmp_path / "posts.csv").write_text(rows)
    posts = read_posts(tmp_path / "posts.csv", ReadOptions(defers_media=defers_media))
    found = [each.post for each in workspace.queue(saved(workspace, posts)).batch]
    (sentence,) = (post for post in found if "heard" in post.extra)
    assert "schools" in sentence.text
    assert (sentence.reach, [each.kind for each in sentence.media]) == (None, ["sound"])
    others = {(post.text, post.reach, post.media[0].kind) for post in found if post != sentence}
    assert others == {(DAM, 7, "video"), (ONION, 9, "video")}


@pytest.mark.parametrize(("caption", "is_saved"), [("", True), (DAM, True), ("", False)])
def test_each_of_a_posts_recordings_is_heard(workspace, tmp_path, caption, is_saved):
    files = {"quiet.wav": as_wav(np.zeros(RATE)), "a.wav": spoken(SCHOOLS), "b.wav": spoken(THANKS)}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    with serving(lambda request: (200, files["b.wav"])) as site:
        last = f"{site}/b.wav" if caption else "b.wav"
        (tmp_path / "posts.csv").write_text(f"text,media,views\n{caption},quiet.wav|a.wav|{last},7")
        posts = read_posts(tmp_path / "posts.csv", ReadOptions(defers_media=is_saved))
        if is_saved:
            batch = workspace.save(posts)
            assert workspace.media.listening(batch)[0] == (2 if caption else 3)
            workspace.work(batch)
            posts = [each.post for each in workspace.document(batch).sentences]
    *own, first, second = posts
    assert [post.text for post in own] == ([caption] if caption else [])
    assert ("schools" in first.text, first.media[0].name) == (True, "a.wav")
    assert ("news" in second.text, second.media[0].name) == (True, last)
    assert sum(post.reach or 0 for post in posts) == 7


def test_with_no_speech_model_only_a_wordless_recording_fails(workspace, tmp_path, monkeypatch):
    def missing(progress):
        raise ModelError("Offline.")

    monkeypatch.setattr(speech, "whisper", missing)
    video, table = tmp_path / "news.mp4", tmp_path / "posts.csv"
    video.write_bytes(encoded("mp4", spoken(SCHOOLS), "aac", [photo(1)]))
    table.write_text(f"text,media\n{DAM},news.mp4\n{ONION},news.mp4\n")
    assert [post.text for post in read_posts(table)] == [DAM, ONION]
    posts = read_posts(table, ReadOptions(defers_media=True))
    assert {each.text for each in workspace.queue(saved(workspace, posts)).batch} == {DAM, ONION}
    faults = [(post.text, post.extra.get("media_fault")) for post in with_files(posts, silent)]
    assert faults == [(DAM, "news.mp4 was not heard to its end: Offline."), (ONION, None)]
    (tip,) = questions_with_media(DAM, posts[0].media, lambda text: [Question(text)])
    assert (tip.text, "not heard" in tip.extra["media_fault"]) == (DAM, True)
    with pytest.raises(ModelError):
        read_posts(video)
    wordless = read_posts(video, ReadOptions(defers_media=True))
    with pytest.raises(ModelError):
        list(with_files(wordless, silent))
    monkeypatch.setattr(limits, "RECORDING_SECONDS", 1)
    (kept,) = with_files(wordless, silent)
    assert "longer than the limit" in kept.extra["media_fault"]


def test_silence_and_music_give_no_words(desk, tmp_path):
    time = np.arange(RATE // 2) / RATE
    notes = [262, 330, 392, 523, 440, 349] * 3
    tune = [sum(np.sin(2 * np.pi * n * k * time) / k for k in (1, 2, 3)) / 4 for n in notes]
    music = np.concatenate([np.zeros(3 * RATE), *(note * np.exp(-4 * time) for note in tune)])
    (tmp_path / "tune.wav").write_bytes(as_wav(music))
    assert "No speech was heard in tune.wav" in refusal("preview", tmp_path / "tune.wav")


def test_a_damaged_or_overlong_recording_is_refused(monkeypatch):
    content = encoded("mp4", spoken(SCHOOLS), "aac")
    with pytest.raises(InputError, match="damaged or cut short"):
        read_posts(content[:3000])
    monkeypatch.setattr(limits, "RECORDING_SECONDS", 2)
    with pytest.raises(InputError, match="longer than the limit"):
        read_posts(content)


def test_a_saved_recording_goes_on_after_a_restart_and_can_be_played_and_corrected(workspace):
    parts = samples_of(spoken(SCHOOLS)), np.zeros(40 * RATE), samples_of(spoken(THANKS))
    note = encoded("ogg", as_wav(np.concatenate(parts)))
    batch = workspace.save(read_posts(note, ReadOptions(defers_media=True)))

    def stop_after_the_first_sentence(task, done, total):
        if task.startswith("Listening") and done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        workspace.work(batch, stop_after_the_first_sentence)
    assert ["schools" in each.text for each in workspace.queue(batch).batch] == [True]
    workspace = Workspace(workspace.desk)
    workspace.work(batch)
    _, last = sorted(workspace.queue(batch).batch, key=lambda each: each.post.row)
    assert ("news" in last.text, last.post.extra["time"]) == (True, "00:00:43")
    with wave.open(io.BytesIO(workspace.media.clip(last.post.media[0]))) as clip:
        assert 2 < clip.getnframes() / RATE < 4

    said = "Boiled onion peel cures diabetes in ten days."
    workspace.desk.add([FactCheck(said, verdict="False")], "ours")
    workspace.media.correct_sentence(workspace.media.find([batch], last.post), said, "Mara")
    workspace.work(batch)
    (corrected,) = (each for each in workspace.queue(batch).batch if each.post.row == 2)
    assert (corrected.text, corrected.status) == (said, "checked")
    assert corrected.score > last.score
    assert len(workspace.claims([batch])) == 2


def test_a_recording_can_be_heard_again_in_another_language(workspace):
    batch = saved(workspace, read_posts(spoken(SCHOOLS)))
    first = workspace.media.find([batch], workspace.queue(batch).batch[0].post)
    again = workspace.media.hear_again(first, "ar")
    workspace.batches.delete(batch)
    workspace.work(again)
    assert {each.post.extra["spoken"] for each in workspace.queue(again).batch} == {"ar"}
