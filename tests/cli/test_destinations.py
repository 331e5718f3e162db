import os
import subprocess
import sys

import pytest
from support import claimdesk, refusal

from claimdesk import FactCheck, locations, read_posts

CONTENT = b"text\nThe bridge is shut until May\n"
COMMAND = [sys.executable, "-m", "claimdesk"]


@pytest.fixture
def posts(tmp_path, monkeypatch):
    """A file that must outlive the test, in the working folder, which is also `~`."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "x.csv"
    path.write_bytes(CONTENT)
    yield path
    assert path.read_bytes() == CONTENT


@pytest.fixture
def home(workspace):
    """A desk that must outlive the test."""
    workspace.desk.add([FactCheck("The dam will fail")], "a sheet")
    batch = workspace.save(["The bridge is shut"])
    yield locations.home()
    assert (workspace.store.batch(batch).size, len(workspace.desk.library)) == (1, 1)


def test_no_output_replaces_a_file_of_the_desk(home, posts):
    commands = [
        ["batches", "list", "-o"],
        ["batches", "show", "1", "--brief"],
        ["library", "list", "-o"],
        ["library", "export", "-o"],
        ["triage", posts, "--brief"],
        ["doctor", "-o"],
        ["backup"],
    ]
    for command in commands:
        for database in ("desk.sqlite", "library.sqlite"):
            for end in ("", "-wal", "-shm", "-journal"):
                assert "would be lost" in refusal(*command, home / (database + end))


def test_nor_does_it_through_a_link_or_from_another_desk(home, posts, tmp_path, monkeypatch):
    (tmp_path / "soft.csv").symlink_to(home / "desk.sqlite")
    (tmp_path / "hard.csv").hardlink_to(home / "desk.sqlite")
    (tmp_path / "folder").symlink_to(home)
    for name in ("soft.csv", "hard.csv", "folder/desk.sqlite-wal", "~/home/../home/desk.sqlite"):
        assert "the desk itself" in refusal("preview", posts, "-o", name)
    monkeypatch.setenv("CLAIMDESK_HOME", str(tmp_path / "other"))
    for name in ("desk.sqlite", "library.sqlite-wal"):
        assert "part of a database" in refusal("preview", posts, "-o", home / name)


@pytest.mark.parametrize("option", ["-o", "--brief"])
def test_no_output_replaces_the_input(option, posts, tmp_path):
    (tmp_path / "link.csv").symlink_to(posts)
    for source, output in [("~/x.csv", posts), (posts, "~/x.csv"), ("link.csv", "x.csv")]:
        assert "the file being read" in refusal("triage", source, option, output)
    assert "the file being read" in refusal("triage", "-", option, "link.csv", stdin=posts)
    assert "the file being read" in refusal("triage", "-", option, posts, stdin=CONTENT, env={})


def test_the_brief_replaces_no_file_of_an_archive_or_of_its_results(posts, tmp_path):
    (tmp_path / "out").mkdir()
    command = ["triage", tmp_path, "--cluster", "127.0.0.1:1", "-o", "out", "--brief"]
    assert "the file being read" in refusal(*command, posts)
    assert "both go to" in refusal(*command, "out/part-00000.parquet")


def test_the_results_and_the_brief_need_two_names(posts, tmp_path):
    (tmp_path / "link.html").symlink_to("r.csv")
    for brief in ("r.csv", "~/r.csv", "link.html"):
        assert "both go to" in refusal("triage", posts, "-o", "r.csv", "--brief", brief)
    assert not (tmp_path / "r.csv").exists()


def test_output_is_not_appended_to_the_input(posts):
    with posts.open("ab") as output:
        done = subprocess.run([*COMMAND, "preview", posts], stdout=output, stderr=subprocess.PIPE)
    assert (done.returncode, b"would spoil it" in done.stderr) == (2, True)


def test_a_pipe_still_replaces_another_file(posts, tmp_path):
    (tmp_path / "out.csv").write_bytes(CONTENT.swapcase())
    assert claimdesk("preview", "-", "-o", "~/out.csv", stdin=CONTENT, env={}).returncode == 0
    assert list(read_posts(tmp_path / "out.csv")) == list(read_posts(posts))


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("kind", ["table", "csv", "jsonl", "xlsx"])
def test_a_full_disk_gets_one_message(kind, posts):
    with open("/dev/full", "wb") as full:
        command = [*COMMAND, "preview", posts, "--format", kind]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1].startswith("claimdesk: No space left on device")


def limited(limit, *arguments):
    command = ["bash", "-c", f'ulimit {limit}; exec "$@"', "-", *COMMAND, *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2, done.stderr
    (message,) = done.stderr.splitlines()
    return message


def test_a_workbook_that_does_not_fit_leaves_the_earlier_one(posts, tmp_path):
    (tmp_path / "out.xlsx").write_text("yesterday")
    assert "Check the disk's space" in limited("-f 2", "preview", posts, "-o", "out.xlsx")
    assert (tmp_path / "out.xlsx").read_text() == "yesterday"
    assert sorted(os.listdir(tmp_path)) == ["out.xlsx", "x.csv"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on memory")
def test_running_out_of_memory_gets_one_message(tmp_path):
    (tmp_path / "in.json").write_bytes(b'{"rows": [\n' + b"[[]],\n" * 4_000_000 + b"[]]}")
    assert "not enough memory" in limited("-v 200000", "preview", tmp_path / "in.json")
