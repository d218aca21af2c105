"""Run a Python script in this process, as `python script.py` would, but with no window."""

import ast
import importlib.abc
import importlib.machinery
import os
import sys
import types
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

SHOWING = "_lsqport_show"
WRITING = os.O_WRONLY | os.O_RDWR
CHANGING = {"os.remove": 1, "os.rmdir": 1, "os.truncate": 1, "shutil.rmtree": 1, "os.rename": 2}
"""Python's audit events that lose a file, and how many paths each has."""
CACHES = {"__pycache__", ".cache", "Caches", ".matplotlib", "dev"}


def fresh_namespace(script: Path, show: Callable[[object], None]) -> dict[str, Any]:
    """Make a new `__main__` for the script, in its own folder."""
    module = types.ModuleType("__main__")
    module.__file__ = str(script)
    sys.modules["__main__"] = module
    sys.argv = [str(script)]
    sys.path.insert(0, str(script.parent))
    os.chdir(script.parent)
    vars(module).update({SHOWING: show, "display": lambda *values, **_: [*map(show, values)]})
    return vars(module)


def showing_values(tree: ast.Module, code: str) -> ast.Module:
    """R prints a top-level statement's value, and a notebook does. So a plot there is drawn."""
    lines = code.split("\n")
    for statement in tree.body:
        is_hidden = lines[(statement.end_lineno or 1) - 1].rstrip().endswith(";")
        if isinstance(statement, ast.Expr) and not (
            is_hidden or isinstance(statement.value, ast.Constant)
        ):
            statement.value = ast.Call(ast.Name(SHOWING, ast.Load()), [statement.value], [])
    return ast.fix_missing_locations(tree)


def execute(code: types.CodeType, namespace: dict[str, Any]) -> None:
    """Run it. To exit with status 0 is to end well."""
    try:
        exec(code, namespace)
    except SystemExit as ending:
        if ending.code:
            raise RuntimeError(f"it exited with {ending.code!r}") from ending


def confine(base: Path) -> None:
    """From now on, stop before anything outside the scratch copy is written or deleted."""

    def refuse(path: object) -> None:
        if isinstance(path, str | bytes | os.PathLike) and path != os.devnull:
            full = Path(os.fsdecode(path)).resolve()
            if not full.is_relative_to(base) and CACHES.isdisjoint(_library_parts(full)):
                raise PermissionError(
                    f"it would change {full}, outside its project. Use a path inside the project."
                )

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and arguments[2] & WRITING:
            refuse(arguments[0])
        for path in arguments[: CHANGING.get(event, 0)]:
            refuse(path)

    sys.addaudithook(audit)


def _library_parts(path: Path) -> list[str]:
    """The folders that may mark a path as a library's cache. Only at the root does dev count."""
    return [*path.parts[1:2], *(part for part in path.parts[2:] if part != "dev")]


def after_import(name: str, action: Callable[[], None]) -> None:
    """Act as soon as a package has been imported, without importing it."""

    class Finder(importlib.abc.MetaPathFinder):
        def find_spec(self, fullname: str, path: Sequence[str] | None, target: Any = None) -> Any:
            spec: Any = None
            if fullname == name:
                spec = importlib.machinery.PathFinder.find_spec(fullname, path)
            if spec is not None:
                load = spec.loader.exec_module

                def load_and_act(module: types.ModuleType) -> None:
                    load(module)
                    action()

                spec.loader.exec_module = load_and_act
            return spec

    sys.meta_path.insert(0, Finder())
