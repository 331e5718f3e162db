import numpy as np

from claimdesk.matching.segments import indexed

TEXTS = ["The dam will fail", "Onions cure diabetes"]


def test_a_flipped_bit_in_an_index_files_directory_only_costs_encoding_it_again(
    models, tmp_path, monkeypatch
):
    encoder = models.encoders["english"]
    encoder.load()
    monkeypatch.setenv("CLAIMDESK_CACHE", str(tmp_path))
    expected = indexed(encoder, TEXTS)
    (path,) = tmp_path.rglob("part-*.npz")
    whole = path.read_bytes()
    start = whole.index(b"PK\x01\x02")
    for place in range(start, start + 46):
        for old in tmp_path.rglob("part-*.npz"):
            old.unlink()
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x41]) + whole[place + 1 :])
        found = indexed(encoder, TEXTS)
        assert np.allclose(found.vectors, expected.vectors, atol=1e-3)
        assert (found.stems != expected.stems).nnz == 0
