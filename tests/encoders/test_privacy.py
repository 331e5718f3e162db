import os
import subprocess
import sys

from support import SAMPLE

# Native code opens sockets that Python's audit hooks never see, so the system is asked.
SCRIPT = """if True:
    import sys, psutil
    from claimdesk.cli.main import main
    opened = []
    sys.addaudithook(lambda event, details: event == "socket.connect" and opened.append(details))
    assert main(sys.argv[1:]) == 0
    assert "onnxruntime" in sys.modules
    assert opened == [] and psutil.Process().net_connections("inet") == []"""


def test_an_offline_triage_opens_no_connection_and_leaves_no_device_id(desk, tmp_path):
    user = tmp_path / "user"
    user.mkdir()
    env = os.environ | {"HOME": str(user), "XDG_CACHE_HOME": str(user / ".cache")}
    # ONNX Runtime keeps quiet by itself where it sees that it runs in CI.
    for name in ("ORT_DISABLE_TELEMETRY", "CI", "GITHUB_ACTIONS"):
        env.pop(name, None)
    command = [sys.executable, "-c", SCRIPT, "triage", SAMPLE / "posts.csv"]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert list(user.rglob("*")) == []
