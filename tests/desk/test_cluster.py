import csv
import importlib.util
import json
import secrets
import time

import psutil
import pytest
from pyarrow import parquet
from support import SAMPLE, claimdesk, free_port, refusal

from claimdesk import ReadOptions, read_posts
from claimdesk.desk import cluster
from claimdesk.formats.exports import archive

needs_ray = pytest.mark.skipif(not importlib.util.find_spec("ray"), reason="Ray is an extra")


@pytest.fixture(scope="module")
def address():
    """A head with no cores, and two workers with one each."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_AUTH_TOKEN", secrets.token_hex(32))
        # On any system, this keeps Ray to loopback.
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        from ray.cluster_utils import Cluster

        node = {"object_store_memory": 200_000_000}
        started = Cluster()
        try:
            started.add_node(num_cpus=0, include_dashboard=False, **node)
            for _ in range(2):
                started.add_node(num_cpus=1, **node)
            yield started.address
        finally:
            started.shutdown()


@pytest.fixture
def folder(desk, sample, tmp_path):
    desk.add(sample[0].library.fact_checks(), "sample")
    folder = tmp_path / "archive"
    (folder / "may").mkdir(parents=True)
    (folder / "a.csv").write_bytes((SAMPLE / "posts.csv").read_bytes())
    with (folder / "may" / "b.csv").open("w", newline="", encoding="utf-8") as file:
        more = ([n, f"{post.text} ({n})", "=x"] for n, post in enumerate([*sample[1]] * 5))
        csv.writer(file).writerows([["id", "text", "tag"], *more])
    return folder


def assert_equal_to_one_process(rows, desk, folder):
    expected = {
        (name, result.post.row): result.record()
        for name in ("a.csv", "may/b.csv")
        for result in desk.triage(read_posts(folder / name))
    }
    assert sorted((row["file"], row["row"]) for row in rows) == sorted(expected)
    for row in rows:
        record = expected[row["file"], row["row"]]
        assert json.loads(row["extra"]) == record["extra"]
        assert row["score"] == pytest.approx(record["score"], abs=1e-5)
        for name in row.keys() - {"file", "extra", "matches", "score"}:
            assert row[name] == record[name], name
        for ours, theirs in zip(row["matches"], record["matches"], strict=True):
            rounded = {n: pytest.approx(theirs[n], abs=2e-4) for n in ("score", "distance")}
            assert ours == theirs | rounded


@needs_ray
def test_a_folder_gives_the_results_of_one_process_and_its_top_posts_open(
    address, folder, workspace, tmp_path
):
    (folder / "photo.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(40))
    done = claimdesk("triage", folder, "--cluster", address, "-o", tmp_path / "out", "--save")
    assert done.returncode == 0, done.stderr
    assert "Cannot read photo.png" in done.stderr
    rows = parquet.read_table(tmp_path / "out").to_pylist()
    assert_equal_to_one_process(rows, workspace.desk, folder)

    best = max(rows, key=lambda row: row["score"])
    assert read_posts(tmp_path / "out" / archive.TOP_FILE)[0].text == best["text"]
    (saved,) = workspace.store.batches()
    assert (saved.name, saved.state) == ("Top of archive", "done")
    assert workspace.queue(saved.id).batch[0].text == best["text"]


@needs_ray
def test_a_killed_worker_loses_and_doubles_nothing(address, folder, desk, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "_BLOCK_POSTS", 12)
    monkeypatch.setattr(cluster, "_PART_POSTS", 100)
    killed = []

    def kill_one(task, done, total):
        while task == "Reading posts" and not killed:
            assert done < total / 2
            for process in psutil.Process().children(recursive=True):
                if not killed and "MapWorker" in " ".join(process.cmdline()):
                    process.kill()
                    killed.append(process)
            time.sleep(0.05)

    rows = archive.archive_rows(folder, ReadOptions(), print)
    archive.write_parts(cluster.triage_on_cluster(desk, rows, address, 5, kill_one), tmp_path / "o")
    assert killed
    assert len(list((tmp_path / "o").glob("part-*.parquet"))) > 1
    assert_equal_to_one_process(parquet.read_table(tmp_path / "o").to_pylist(), desk, folder)


@needs_ray
def test_a_dead_address_and_a_folder_in_use_are_refused(folder, tmp_path):
    command = ["triage", folder, "--cluster", f"127.0.0.1:{free_port()}"]
    assert "Name a folder with -o" in refusal(*command)
    assert "not empty" in refusal(*command, "-o", folder)
    assert "No Ray cluster answers" in refusal(*command, "-o", tmp_path / "out")
