import stat

import pytest

from claimdesk.files.atomic import replacing


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("kept", [0o600, 0o664, 0o400])
def test_a_replaced_file_keeps_its_mode_and_is_private_meanwhile(kept, tmp_path):
    path = tmp_path / "desk.zip"
    path.write_text("old")
    path.chmod(kept)
    with replacing(path) as scratch:
        scratch.write_text("new")
        assert mode(scratch) == 0o600
    assert (path.read_text(), mode(path)) == ("new", kept)


def test_a_new_file_gets_the_usual_mode(tmp_path):
    (tmp_path / "usual").touch()
    with replacing(tmp_path / "new") as scratch:
        scratch.write_text("new")
    assert mode(tmp_path / "new") == mode(tmp_path / "usual")


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "kept").write_text("old")
    with pytest.raises(UnicodeError), replacing(tmp_path / "kept") as scratch:
        scratch.write_text("نعم", "ascii")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
