"""The Python names that a release offers, with their arguments.

`python -m tests.released.python_names N` records today's as `python/N.json.gz`.
"""

import ast
import gzip
import inspect
import json
import os
import re
import sys
from enum import EnumType
from importlib import import_module
from pathlib import Path
from typing import get_origin

import django
from django.db.models import Manager

RECORDS = Path(__file__).parent / "python"
_PROMISED = re.compile(
    r"games\.(rules|bots|tournaments\.(formats|files))(\..+)?|.+\.(services|selectors|models)(\..+)?"
)
_CLIENT_METHODS = ("guest", "login", "request", "items", "move", "seconds_left", "follow", "stream", "close")
_NAMED_IN_THE_DOCS = {
    "games.tables.announcements": ["game_ended"],
    "games.tables.formats": ["CURRENT"],
    "whist_client": ["Client", "WhistError", "is_my_turn", "run_bot", *(f"Client.{name}" for name in _CLIENT_METHODS)],
    "whist_service.kernel.api.nested_fields": ["link", "nest"],
    "whist_service.kernel.api.operations": ["operation"],
    "whist_service.kernel.callers": ["Caller", "Scope"],
    "whist_service.kernel.errors": ["Refusal"],
    "whist_service.kernel.ids": ["Id"],
}


def offered(root):
    """`module:name` or `module:Class.member`, and its parameters. None for what is not called."""
    names = [f"{module}:{name}" for module, named in _NAMED_IN_THE_DOCS.items() for name in named]
    for path in sorted(
        path for package in ("accounts", "games", "whist_service") for path in (root / package).rglob("*.py")
    ):
        module = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
        if _PROMISED.fullmatch(module):
            defined = [*_defined(ast.parse(path.read_text()).body), *getattr(import_module(module), "__all__", ())]
            names += [f"{module}:{name}" for name in defined]
    return {name: parameters_of(find(name)) for name in names}


def find(name):
    """Raises ImportError or AttributeError where it is gone."""
    module, _, path = name.partition(":")
    found = import_module(module)
    for part in path.split("."):
        if isinstance(found, type) and not hasattr(found, part) and _declares(found, part):
            return None
        found = getattr(found, part)
    return found


def parameters_of(value):
    if not callable(value) or isinstance(value, EnumType | Manager) or get_origin(value):
        return None
    try:
        parameters = inspect.signature(value).parameters.values()
    except ValueError:
        return None
    return [[each.name, each.kind.name, each.default is not each.empty] for each in parameters]


def broken_calls(old, new):
    """Why a call that fitted the `old` parameters might not fit the `new`."""
    if old is None:
        return
    if new is None:
        yield "can no longer be called"
        return
    by_name = {name: (position, kind, optional) for position, (name, kind, optional) in enumerate(new)}
    for position, (name, kind, optional) in enumerate(old):
        if name not in by_name:
            yield f"lost `{name}`"
        elif kind != "KEYWORD_ONLY" and by_name[name][:2] != (position, kind):
            yield f"moved `{name}`"
        elif optional and not by_name[name][2]:
            yield f"now needs `{name}`"
    for name, kind, optional in new:
        if not (optional or kind.startswith("VAR_") or any(name == each[0] for each in old)):
            yield f"now needs `{name}`"


def _declares(cls, name):
    """Whether it is a field that only instances have, such as a dataclass's with no default."""
    return any(name in vars(base) or name in inspect.get_annotations(base) for base in cls.__mro__)


def _defined(body):
    for node in body:
        targets = (
            node.targets if isinstance(node, ast.Assign) else [node.target] if isinstance(node, ast.AnnAssign) else []
        )
        names = [
            each.id for target in targets for each in getattr(target, "elts", [target]) if isinstance(each, ast.Name)
        ]
        names += [node.name] if isinstance(node, ast.FunctionDef | ast.ClassDef) else []
        for name in names:
            if not name.startswith("_") and name not in ("log", "Meta"):
                yield name
                if isinstance(node, ast.ClassDef):
                    yield from (f"{name}.{member}" for member in _defined(node.body))


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    sys.path.append("clients/python")
    django.setup()
    with (RECORDS / f"{int(sys.argv[1])}.json.gz").open("xb") as file:
        file.write(gzip.compress(json.dumps(offered(Path.cwd()), indent=0).encode(), mtime=0))
