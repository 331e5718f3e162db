import inspect
import json
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from released.surface import members, parameters

from claimdesk.moved import MOVED

HERE = Path(__file__).parent
RELEASED = json.loads((HERE / "surface-1742592.json").read_bytes())


def takes_the_old_calls(old, new):
    """The old parameters come first, and may have gained a default. Later ones must have one."""
    kept = [now if "=" in then else now.split("=")[0] for then, now in zip(old, new, strict=False)]
    return kept == old and all("=" in added or added[0] == "*" for added in new[len(old) :])


@pytest.mark.parametrize("path", [key[:-1] for key in RELEASED if key.endswith(":")])
def test_a_released_name_keeps_its_path_members_and_signatures(path):
    module, _, name = path.rpartition(".")
    thing = getattr(import_module(module), name)
    now = members(thing) if inspect.isclass(thing) else {"()": parameters(thing)}
    then = {key.split(":")[1]: old for key, old in RELEASED.items() if key.startswith(f"{path}:")}
    assert then.keys() - now.keys() == {""}
    changed = {
        member: (old, now[member])
        for member, old in then.items()
        if old is not None and (now[member] is None or not takes_the_old_calls(old, now[member]))
    }
    assert changed == {}


def test_every_old_module_imports_and_leads_to_the_same_objects():
    for old, (new, *_) in MOVED.items():
        names = {}
        exec(f"from claimdesk.{old} import *", names)
        held = vars(import_module(f"claimdesk.{new}"))
        assert all(names[name] is held[name] for name in held if not name.startswith("_"))


def test_what_never_existed_still_does_not_import():
    with pytest.raises(ModuleNotFoundError):
        import claimdesk.desk.back  # noqa: F401
    with pytest.raises(ImportError):
        from claimdesk.desk.front import Chair  # noqa: F401
    with pytest.raises(ImportError):
        from claimdesk.formats.posts import write_posts  # noqa: F401


def test_a_bare_import_loads_no_other_package():
    program = "import sys; a = set(sys.modules); import claimdesk; print(*set(sys.modules) - a)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    others = {name for name in loaded if name.split(".")[0] not in sys.stdlib_module_names}
    assert others == {"claimdesk", "claimdesk.moved"}


def test_a_program_written_for_the_release_gives_what_it_gave(tmp_path):
    command = [sys.executable, HERE / "program_1742592.py", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == json.loads((HERE / "program_1742592.json").read_bytes())
