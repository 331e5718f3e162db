import gzip
import io
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from claimdesk import read_fact_checks
from claimdesk.files.containers import zstd

MEGABYTE = 1 << 20
# The peak is read in the child, as the parent's count would include the memory it forked with.
MEASURED = """
import sys
from claimdesk.cli.main import main
code = main(sys.argv[1:])
print(next(line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line))
sys.exit(code)
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads its memory from /proc")


def preview(content, folder):
    (folder / "in").write_bytes(content)
    command = [sys.executable, "-c", MEASURED, "preview", folder / "in", "-o", folder / "out.jsonl"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    return done.returncode, done.stderr, int(done.stdout) / 1024


def zip_that_swells():
    file = io.BytesIO()
    with (
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("a.csv", "w") as part,
    ):
        for _ in range(260):
            part.write(b"a\n" * (MEGABYTE // 2))
    return file.getvalue()


def sheet_with_a_far_cell():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD1048576"] = "text", "far"
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: gzip.compress(b"a\n" * (8 * MEGABYTE)) * 64, "unpacks to more than the limit"),
        (lambda: zstd.compress(b"a\n" * (8 * MEGABYTE)) * 64, "unpacks to more than the limit"),
        (zip_that_swells, "unpacks to more than the limit"),
        (lambda: b"[" * 200_000, "nested more than 100 levels"),
        (lambda: b"[" * (20 * MEGABYTE), "nested more than 100 levels"),
        (lambda: b'{"a":' * 150 + b"1" + b"}" * 150, "nested more than 100 levels"),
        (lambda: b"text\n" + b"a," * (20 * MEGABYTE), "a line of more than 16 MB"),
        (sheet_with_a_far_cell, "spans more than"),
    ],
)
def test_past_a_limit_the_refusal_is_clear_and_takes_little_memory(make, cause, tmp_path):
    code, message, peak = preview(make(), tmp_path)
    assert code == 2
    assert cause in message
    assert peak < 200


@pytest.mark.parametrize(("head", "row"), [(b"id,text\n", b"1,%s\n"), (b"", b'{"text": "%s"}\n')])
def test_long_files_are_streamed(head, row, tmp_path):
    code, _, peak = preview(head + row % (b"word " * 400) * 60_000, tmp_path)
    assert code == 0
    assert peak < 80  # The file is 120 MB.
    assert sum(1 for _ in (tmp_path / "out.jsonl").open("rb")) == 60_000


def test_media_past_the_limit_are_left_out_with_a_warning():
    cell = "|".join(f"https://example.org/{number}.jpg" for number in range(21))
    checks = read_fact_checks(f"claim,verdict,picture\nThe dam has failed,False,{cell}\n".encode())
    assert [len(pictures) for pictures in checks.pictures.values()] == [20]
    assert "over 20 pictures or videos" in " ".join(checks.report.warnings)
