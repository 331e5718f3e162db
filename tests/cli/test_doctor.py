import json
import shutil

from support import SAMPLE, claimdesk, records, serving

from claimdesk import FactCheck, locations


def findings(env=None):
    done = claimdesk("doctor", "--format", "jsonl", env=env)
    found = {each["part"]: each for each in map(json.loads, done.stdout.splitlines())}
    return done.returncode, {part: f["fix"] for part, f in found.items() if f["state"] == "missing"}


def test_doctor_finds_a_damaged_encoder_and_store_and_its_fix_works(desk, tmp_path):
    desk.add([FactCheck("The dam will fail")], "one")
    assert findings() == (0, {})

    shutil.copytree(locations.cache() / "encoders", tmp_path / "cache" / "encoders")
    env = {"CLAIMDESK_CACHE": str(tmp_path / "cache")}
    folder = tmp_path / "cache" / "encoders" / desk.encoders["english"].fingerprint
    with (folder / "words.npy").open("r+b") as file:
        file.seek(100_000)
        file.write(b"changed")
    desk.library.path.write_bytes(b"not a database" * 100)
    expected = {"Encoder: english": "claimdesk setup", "Stored data": "claimdesk restore FILE"}
    assert findings(env) == (1, expected)

    assert "its files were damaged" in claimdesk("setup", env=env).stderr
    assert findings(env | {"CLAIMDESK_HOME": str(tmp_path / "new")}) == (0, {})
    assert not (tmp_path / "new").exists()


def test_once_the_models_are_cached_nothing_asks_the_network(desk, tmp_path):
    asked = []
    with serving(lambda request: asked.append(request.path) or (503, b"")) as url:
        env = dict.fromkeys(("HF_ENDPOINT", "http_proxy", "https_proxy"), url)
        env["HF_HUB_CACHE"] = str(tmp_path)
        assert claimdesk("setup", env=env).returncode == 0
        assert claimdesk("library", "add", SAMPLE / "fact-checks.csv", env=env).returncode == 0
        assert len(records("triage", SAMPLE / "posts.csv", "--save", env=env)) == 60
    assert asked == []
