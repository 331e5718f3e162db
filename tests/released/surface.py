"""The names and signatures that a program can reach from `claimdesk`'s exports.

Run as a script with a release on the path, it prints that release's list.
"""

import dataclasses
import inspect
import json
import re
import sys
from functools import cached_property

import claimdesk


def parameters(function):
    """Such as ["posts", "top=5"]. A default that is not a plain value is written as `...`."""
    listed = []
    for parameter in inspect.signature(function).parameters.values():
        mark = {"VAR_POSITIONAL": "*", "VAR_KEYWORD": "**", "KEYWORD_ONLY": "*, "}
        text = mark.get(parameter.kind.name, "") + parameter.name
        if parameter.default is not parameter.empty:
            plain = isinstance(parameter.default, str | int | float | tuple | None)
            text += f"={parameter.default!r}" if plain else "=..."
        listed.append(text)
    return [text for text in listed if text != "self"]


def _own(thing):
    return getattr(thing, "__module__", "").startswith("claimdesk")


def members(cls):
    """A method's parameters, or None for an attribute. "()" is the constructor."""
    found = {}
    for base in filter(_own, reversed(cls.__mro__)):
        for name in re.findall(r"\bself\.(\w+)(?=[^=\n(]* = )", inspect.getsource(base)):
            found[name] = None
        found |= dict.fromkeys(inspect.get_annotations(base))
        for name in vars(base):
            value = getattr(cls, name, None)
            if not name.startswith("_"):
                is_method = inspect.isfunction(value) or inspect.ismethod(value)
                found[name] = parameters(value) if is_method else None
    found = {name: value for name, value in found.items() if not name.startswith("_")}
    found |= {name: None for name in ("__len__", "__iter__", "__getitem__") if hasattr(cls, name)}
    if dataclasses.is_dataclass(cls) or _own(cls.__init__):
        found["()"] = parameters(cls)
    return dict(sorted(found.items()))


def _mentioned(thing):
    """The words in the annotations of a function, or of what is public in a class."""
    if inspect.isfunction(thing):
        return re.findall(r"\w+", str(inspect.get_annotations(thing).values()))
    words = re.findall(r"\w+", str(inspect.get_annotations(thing).values()))
    words += re.findall(r"self\.[a-z]\w* = (\w+)\(", inspect.getsource(thing))
    for name, value in vars(thing).items():
        if isinstance(value, property):
            value = value.fget
        elif isinstance(value, cached_property):
            value = value.func
        value = getattr(value, "__wrapped__", value)
        if inspect.isfunction(value) and (name == "__init__" or not name.startswith("_")):
            words += _mentioned(value)
    return words


def surface():
    waiting = [getattr(claimdesk, name) for name in claimdesk.__all__]
    waiting += claimdesk.ClaimdeskError.__subclasses__()
    classes = {
        name: value
        for path, module in list(sys.modules.items())
        if path.startswith("claimdesk.")
        for name, value in vars(module).items()
        if inspect.isclass(value) and _own(value) and not name.startswith("_")
    }
    found = {}
    while waiting:
        thing = waiting.pop()
        path = f"{thing.__module__}.{thing.__name__}"
        if path not in found:
            found[path] = members(thing) if inspect.isclass(thing) else {"()": parameters(thing)}
            waiting += [classes[word] for word in _mentioned(thing) if word in classes]
    return dict(sorted(found.items()))


if __name__ == "__main__":
    lines = [
        f"{json.dumps(f'{path}:{name}')}: {json.dumps(signature)}"
        for path, found in surface().items()
        for name, signature in ({"": None} | found).items()
    ]
    print("{\n" + ",\n".join(lines) + "\n}")
