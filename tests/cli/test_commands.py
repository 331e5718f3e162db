import os
import re
import subprocess
import sys

import pytest
from support import ROOT, SAMPLE, claimdesk, dashboard, records, refusal, serving

from claimdesk import FactCheck, read_posts

POSTS = SAMPLE / "posts.csv"
FACT_CHECK = {"key", "source", "id", "claim", "title", "verdict", "url", "publisher", "date"}


def imported(*arguments):
    done = claimdesk(*arguments, flags=["-X", "importtime"])
    assert done.returncode == 0
    return set(re.findall(r"^import time:.*\| +(\S+)$", done.stderr, re.MULTILINE))


def test_a_morning_from_the_command_line(desk):
    added = claimdesk("library", "add", SAMPLE / "fact-checks.csv")
    assert "Added 30 fact-checks from fact-checks.csv" in added.stderr
    listed = records("library", "list")
    assert len({check["key"] for check in listed}) == 30
    assert listed[0].keys() >= FACT_CHECK

    triaged = records("triage", POSTS, "--top", "3")
    assert [record["rank"] for record in triaged] == list(range(1, 61))
    assert [r["score"] for r in triaged] == sorted((r["score"] for r in triaged), reverse=True)
    assert triaged[0].keys() >= {"row", "id", "text", "language", "status", "group"}
    assert triaged[0]["matches"][2].keys() >= FACT_CHECK | {"score", "distance", "warnings", "also"}
    assert triaged == list(desk.triage(read_posts(POSTS), top=3).records())

    matched = records("match", "-", stdin=POSTS.read_bytes())
    assert [r["status"] for r in matched] == [
        r["status"] for r in sorted(triaged, key=lambda r: r["row"])
    ]

    assert "Removed 30" in claimdesk("library", "remove", "fact-checks.csv").stderr
    assert "the library is empty" in claimdesk("match", POSTS).stderr


@pytest.mark.parametrize(
    ("name", "opening"),
    [
        ("out.xlsx", b"PK"),
        ("OUT.CSV", b'\xef\xbb\xbf"row","id","text"'),
        ("out.json", b'{"row":1,'),
        ("out.txt", b"row     id "),
    ],
)
def test_the_format_follows_the_name_of_the_output(name, opening, tmp_path):
    done = claimdesk("preview", POSTS, "-o", tmp_path / name)
    assert (done.returncode, done.stdout) == (0, b"")
    assert (tmp_path / name).read_bytes().startswith(opening)
    if name != "out.txt":
        assert list(read_posts(tmp_path / name)) == list(read_posts(POSTS))


def test_a_post_cannot_control_the_terminal():
    done = claimdesk("preview", "-", stdin=rb'{"text": "red \u001b[2J alert\u202e now"}')
    assert done.returncode == 0
    assert done.stdout.splitlines()[1].endswith(b"red  [2J alert  now")


def test_the_table_puts_no_verdict_on_a_new_post(desk, monkeypatch):
    monkeypatch.setenv("COLUMNS", "160")
    claim = "Boiled onion peel cures diabetes in ten days"
    desk.add([FactCheck(claim, verdict="Hoax")], "a sheet")
    posts = f"Lovely fog over the harbour this morning\n{claim}\n".encode()
    _, new, matched = claimdesk("match", "-", stdin=posts).stdout.decode().splitlines()
    assert re.fullmatch(f"1 +new +Lovely fog.* nearest: {claim}", new)
    assert "Repeats a claim rated Hoax · Boiled onion peel" in matched


def test_reading_options_reach_the_reader():
    options = [
        "--separator",
        "bar",
        "--header-line",
        "0",
        "--text-column",
        "column 2",
        "--encoding",
        "cp1256",
    ]
    (record,) = records("preview", "-", *options, stdin="7|نعم".encode("cp1256"))
    assert (record["id"], record["text"]) == ("7", "نعم")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty. Check the export"),
        (b"id,likes\n1,2\n", "no text column among: id, likes. Name the column"),
        (bytes(range(256)) * 20, "binary data, not text. Export it"),
        (b"\x89PNG\r\n\x1a\n" + bytes(40), "the picture is damaged or cut short"),
    ],
)
def test_bad_input_gets_one_message_and_an_earlier_output_is_kept(content, cause, tmp_path):
    (tmp_path / "out.csv").write_text("yesterday")
    assert cause in refusal("rank", "-", "-o", tmp_path / "out.csv", stdin=content)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["yesterday"]


def test_wrong_paths_are_refused(tmp_path):
    (tmp_path / "in.csv").write_text("text\nhello")
    assert "No such file" in refusal("preview", tmp_path / "missing.csv")
    assert "would be lost" in refusal("preview", tmp_path / "in.csv", "-o", tmp_path / "in.csv")
    assert "checkthat2020" in refusal("library", "add", "checkthat2002")


def test_a_model_that_cannot_be_downloaded_gets_one_message(tmp_path):
    with serving(lambda request: (404, b"")) as hub:
        env = {"HF_ENDPOINT": hub, "HF_HUB_CACHE": str(tmp_path), "CLAIMDESK_CACHE": str(tmp_path)}
        message = refusal("rank", "-", stdin=b"The bridge is shut", env=env)
    assert "Could not download the model intfloat/e5-small-v2" in message
    assert "set CLAIMDESK_ENGLISH_MODEL" in message


def test_the_desk_runs_without_torch_the_lab_or_the_hub_and_preview_without_numpy(desk):
    desk.add(desk.sample()[0].library.fact_checks(), "sample")
    heavy = {
        "torch",
        "transformers",
        "streamlit",
        "huggingface_hub",
        "claimdesk.lab",
        "claimdesk.training",
    }
    assert imported("triage", POSTS) & (heavy | {"onnxruntime"}) == {"onnxruntime"}
    assert not imported("preview", POSTS) & (heavy | {"numpy"})


def test_a_built_wheel_finds_its_pages_and_models(tmp_path, page):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-index",
        "--target",
        tmp_path / "site",
    ]
    subprocess.run([*install, *tmp_path.glob("*.whl")], check=True, capture_output=True)
    env = {"PYTHONPATH": str(tmp_path / "site")}

    where = [sys.executable, "-c", "from claimdesk import locations; print(locations.bundle())"]
    found = subprocess.run(
        where, env=os.environ | env, cwd=tmp_path, capture_output=True, text=True
    )
    assert found.stdout.startswith(str(tmp_path / "site"))
    assert (tmp_path / "site" / "bin" / "claimdesk").is_file()
    with dashboard(tmp_path, env=env) as url:
        page.goto(url)
        page.get_by_role("button", name="Try the sample").click()
        page.get_by_text("Post ranked 1").wait_for()
