"""Tiny wheels in a folder, which the real pip takes for the package index."""

import os
import zipfile


def write_wheel(folder, name, version, files=None):
    info = f"{name}-{version}.dist-info"
    files = (files or {f"{name}.py": f"VERSION = {version!r}\n"}) | {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    record = "".join(f"{path},,{len(text)}\n" for path, text in files.items())
    path = folder / f"{name}-{version}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for member, text in (files | {f"{info}/RECORD": f"{record}{info}/RECORD,,\n"}).items():
            wheel.writestr(member, text)
    return path


def use_as_index(folder, patch):
    folder.mkdir()
    patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    patch.setenv("PIP_CONFIG_FILE", os.devnull)
    patch.setenv("PIP_NO_INDEX", "1")
    patch.setenv("PIP_FIND_LINKS", folder.as_uri())
    return folder
