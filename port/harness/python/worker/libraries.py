"""Tell the user's code from libraries', and act on a library without importing it."""

from __future__ import annotations

import importlib.machinery
import os
import sys
import sysconfig
import types
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

OWN_FOLDER = Path(__file__).parents[3]
LIBRARIES = (
    "numpy",
    "pandas",
    "scipy",
    "statsmodels",
    "sklearn",
    "lifelines",
    "patsy",
    "matplotlib",
    "seaborn",
    "plotnine",
)
"""The usual libraries. A process that has only imported these can safely fork."""


@cache
def is_users(file: str) -> bool:
    """Whether a file of code is neither Python's, nor lsqport's, nor an installed package's."""
    path = Path(file)
    if file.startswith("<frozen") or path.is_relative_to(OWN_FOLDER):
        return False
    if any(path.is_relative_to(sysconfig.get_path(name)) for name in ("stdlib", "purelib")):
        return False
    searched = [each for each in sys.path if each and path.is_relative_to(each)]
    return not any(_is_installed(path.relative_to(each).parts[0], each) for each in searched)


def _is_installed(top_name: str, folder: str) -> bool:
    return Path(folder).name in ("site-packages", "dist-packages") or top_name in _packages(folder)


@cache
def _packages(folder: str) -> set[str]:
    """The names of what pip has put in a folder, as it does under PYTHONPATH."""
    names = set()
    for record in Path(folder).glob("*.dist-info/RECORD"):
        for line in record.read_text("utf-8").splitlines():
            names.add(line.partition(",")[0].partition("/")[0])
    return names


def modules_in(folder: str | Path) -> set[str]:
    """The names that a folder would hide, were it first on Python's path."""
    packages = {file.parent.name for file in Path(folder).glob("*/__init__.py")}
    return packages | {file.stem for file in Path(folder).glob("*.py")}


def package_of(value: object) -> str:
    """The library that a value's class comes from."""
    return str(type(value).__module__).partition(".")[0]


def is_instance(value: object, package: str, *class_names: str) -> bool:
    """`isinstance`, for a library that may not be loaded."""
    module = sys.modules.get(package)
    if module is None:
        return False
    return any(isinstance(value, getattr(module, name, ())) for name in class_names)


def when_imported(name: str, action: Callable[[Any], object]) -> None:
    """Hand a module to `action` as soon as it has been imported."""
    if name in sys.modules:
        action(sys.modules[name])
        return

    class Finder:
        def find_spec(self, fullname: str, path: Sequence[str] | None, _: Any = None) -> Any:
            spec: Any = None
            if fullname == name:
                spec = importlib.machinery.PathFinder.find_spec(fullname, path)
            if spec is not None and spec.loader is not None:
                load = spec.loader.exec_module

                def load_and_act(module: types.ModuleType) -> None:
                    load(module)
                    action(module)

                spec.loader.exec_module = load_and_act
            return spec

    sys.meta_path.insert(0, Finder())


def users_line(file: str | os.PathLike[str]) -> int:
    """The innermost line of a file that is running, or 0 if none is."""
    frame: types.FrameType | None = sys._getframe()
    while frame is not None and frame.f_code.co_filename != os.fspath(file):
        frame = frame.f_back
    return frame.f_lineno if frame else 0


def r_generator() -> Any:
    """`RRandom`, even where the user has a module of their own that is named port."""
    name = "port.random.generator"
    if name not in sys.modules:
        users = sys.modules.pop("port", None)
        sys.path.insert(0, str(OWN_FOLDER.parent))
        try:
            importlib.import_module(name)
        finally:
            sys.path.remove(str(OWN_FOLDER.parent))
            if users is not None:
                sys.modules["port"] = users
    return sys.modules[name].RRandom
