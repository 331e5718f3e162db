"""A check's evidence that is a file: keeping it, keeping it private, and erasing it."""

import base64
import json

import pytest

from claimdesk.errors import InputError
from claimdesk.files.limits import EVIDENCE_MEGABYTES, MEGABYTE


def test_evidence_files_are_in_the_backup_and_in_the_article(workspace, dam, rana, tmp_path):
    files, content = rana.checks.files, bytes(range(256))
    files.add(dam, "C:\\scans\\log.html", content, "The <b>log</b>")
    files.add(dam, "copy.html", content, "Page 2")
    for bad, cause in ((b"", "empty"), (bytes(EVIDENCE_MEGABYTES * MEGABYTE + 1), "over 25 MB")):
        with pytest.raises(InputError, match=cause):
            files.add(dam, "bad.pdf", bad)
    workspace.backup(tmp_path / "desk.zip")
    rana.decisions.undo(files.remove(dam, "log.html"))
    with workspace.store.database.writing() as db:
        db.execute("DELETE FROM evidence_files")
    workspace.restore(tmp_path / "desk.zip")
    (file,) = rana.checks.get(dam).standing.files
    assert (file.about, files.content(file)) == ("The <b>log</b>\nPage 2", content)

    rana.checks.add_evidence(dam, "https://board.example/may", "The board's minutes")
    rana.checks.add_note(dam, "Our source is Jo")
    rana.save(
        dam,
        rana.draft(dam).edited(
            verdict="False", title="</script>No", url="https://harbour.example/dam"
        ),
    )
    page = rana.article(dam).decode()
    assert f"application/octet-stream;base64,{base64.b64encode(content).decode()}" in page
    assert "https://board.example/may" in page
    assert "not published" in page
    assert not any(text in page for text in ("Our source", "<b>", "<script", "</script>No"))
    rana.submit(dam, rana.draft(dam))
    markup = rana.article(dam).decode().split('ld+json">')[1].split("</script>")[0]
    assert [json.loads(markup)] == json.loads(workspace.claim_reviews())


def onion_claim(workspace):
    return workspace.queue(workspace.store.batches()[0].id).listed(search="onion")[0].key


def test_a_private_file_stays_out_of_the_article(dam, rana):
    files = rana.checks.files
    files.add(dam, "payslip.txt", b"Jo's pay", "From our source", private=True)
    files.add(dam, "payslip.txt", b"Jo's pay", "Page 2")
    parts = (b"payslip", b"our source", base64.b64encode(b"Jo's pay"))
    assert not any(part in rana.article(dam) for part in parts)
    files.set_private(dam, "payslip.txt", False)
    assert all(part in rana.article(dam) for part in parts)


@pytest.mark.parametrize(("private", "is_private"), [(None, True), (False, False)])
def test_a_removed_private_file_comes_back_private_unless_told(dam, rana, private, is_private):
    files = rana.checks.files
    files.add(dam, "payslip.txt", b"Jo's pay", private=True)
    files.remove(dam, "payslip.txt")
    files.add(dam, "pay.txt", b"Jo's pay", private=private)
    assert files.find(dam, "pay.txt").private == is_private


def test_a_merge_keeps_a_file_private_and_a_removed_one_erasable(workspace, dam, rana):
    files, onion = rana.checks.files, onion_claim(workspace)
    files.add(dam, "payslip.txt", b"Jo's pay")
    files.add(onion, "payslip.txt", b"Jo's pay", private=True)
    files.add(onion, "passport.txt", b"Jo's passport")
    files.remove(onion, "passport.txt")
    rana.decisions.merge([dam, onion])
    assert files.find(dam, "payslip.txt").private
    assert [file.name for file in files.removed(dam)] == ["passport.txt"]


def test_an_erased_file_leaves_no_trace_and_cannot_come_back(workspace, dam, rana):
    def is_on_disk(text):
        return any(text in path.read_bytes() for path in workspace.home.glob("desk.sqlite*"))

    files, content = rana.checks.files, b"Jo's pay " * 2000
    onion = onion_claim(workspace)
    note = rana.checks.add_note(dam, "Ask the board")
    for group in (dam, onion):
        files.add(group, "payslip.txt", content, "From our source")
    removal = files.remove(dam, "payslip.txt")
    with pytest.raises(InputError, match="also evidence"):
        files.erase(dam, "payslip.txt")
    files.remove(onion, "payslip.txt")
    assert [file.name for file in files.removed(dam)] == ["payslip.txt"]
    assert is_on_disk(b"Jo's pay")

    step = files.erase(dam, "payslip.txt")
    assert rana.decisions.step(step).what == "Erased a file for good"
    assert not any(map(is_on_disk, (b"Jo's pay", b"payslip", b"our source")))
    assert files.removed(dam) == files.removed(onion) == []
    with pytest.raises(InputError, match="cannot be undone"):
        rana.decisions.undo(removal)
    assert rana.decisions.last_own().id == note
