"""Load a user's Python function, and report its failures in one line."""

import contextlib
import functools
import sys
import traceback
from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from port.errors import InputError
from port.harness.r.function import split_target


def load_function(target: str) -> Callable[..., Any]:
    """Return the function that FILE.py:FUNCTION or MODULE:FUNCTION names."""
    where, name = split_target(target)
    if where is None:
        raise InputError(
            f"{target!r} names no Python function. Write it as FILE.py:FUNCTION or MODULE:FUNCTION."
        )
    if where.endswith(".py") and not Path(where).is_file():
        raise InputError(f"There is no Python file at {where}. Check the path.")
    with _failures_named(target, where):
        function: Any = _load_module(where)
        for attribute in name.split("."):
            function = getattr(function, attribute)

    @functools.wraps(function)
    def guarded(*arguments: Any, **keywords: Any) -> Any:
        with _failures_named(target, where):
            return function(*arguments, **keywords)

    return guarded


def _load_module(where: str) -> ModuleType:
    if not where.endswith(".py"):
        sys.path.append(str(Path.cwd()))
        return import_module(where)
    spec = spec_from_file_location(Path(where).stem, where)
    assert spec is not None and spec.loader is not None
    sys.path.insert(0, str(Path(where).resolve().parent))
    module = module_from_spec(spec)
    sys.modules.setdefault(spec.name, module)
    spec.loader.exec_module(module)
    return module


@contextlib.contextmanager
def _failures_named(target: str, where: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as problem:
        line = ""
        for frame in traceback.extract_tb(problem.__traceback__):
            if Path(frame.filename).resolve() == Path(where).resolve():
                line = f" at line {frame.lineno}"
        raise InputError(f"{target} failed{line}: {type(problem).__name__}: {problem}") from problem
