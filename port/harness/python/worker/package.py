"""Load the port of a whole package, and make batches of calls to it, each batch in a fork."""

from __future__ import annotations

import contextlib
import inspect
import io
import os
import pkgutil
import signal
import socket
import sys
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from . import messages
from .call import module_at
from .decoding import loads
from .encoding import Encoder, dumps
from .endings import Attempt, described
from .forks import Stop, in_forks, limit_memory, time_limit
from .libraries import r_generator

CALL = "lsqport.call"
"""The key of a dict that stands for what a call returns."""
LONGEST_BATCH = 86400
PATIENCE = 5
"""Compiled code that has taken this many times the limit, by the clock, is ended."""


def serve(
    channel: socket.socket, job: dict[str, Any], versions: Callable[[], dict[str, str]]
) -> NoReturn:
    """Say what the port has, and then answer each request with a list for each of its batches."""
    try:
        modules: list[ModuleType] = []
        loading = Attempt(lambda: modules.extend(_modules(job["package"])))
        functions = _functions(modules)
        contents = {
            "functions": {name: _signature(each) for name, each in functions.items()},
            "classes": _classes(modules),
            "versions": versions(),
        }
        messages.send(channel, dumps(loading.ending() | contents))
        warnings.simplefilter("ignore")
        while True:
            batches = loads(messages.receive(channel))
            works = [partial(_answers, functions, batch, job["models"]) for batch in batches]
            messages.send(channel, dumps(in_forks(works, LONGEST_BATCH)))
    finally:
        os._exit(0)


def _modules(where: str) -> list[ModuleType]:
    """A module or a package, and then the package's own modules. A plain folder has only those."""
    path = Path(where)
    if path.is_absolute() and path.is_dir():
        if not (path / "__init__.py").is_file():
            files = [file for file in sorted(path.glob("*.py")) if _is_part_of_a_port(file.stem)]
            return [module_at(str(file)) for file in files]
        sys.path.insert(0, str(path.parent))
        where = path.name
    modules = [module_at(where)]
    for each in pkgutil.iter_modules(getattr(modules[0], "__path__", [])):
        if _is_part_of_a_port(each.name):
            with contextlib.suppress(ImportError):  # it needs a library that the rest does not
                modules.append(import_module(f"{where}.{each.name}"))
    return modules


def _is_part_of_a_port(module: str) -> bool:
    return not module.startswith(("test", "conftest", "setup", "__"))


def _functions(modules: list[ModuleType]) -> dict[str, Any]:
    functions: dict[str, Any] = {}
    for module in modules:
        for name, value in vars(module).items():
            if callable(value) and not name.startswith("_"):
                functions.setdefault(name, value)
    return functions


def _classes(modules: list[ModuleType]) -> dict[str, dict[str, Any]]:
    """The methods of the port's own classes. A dataclass's `__repr__` is not its author's."""
    own = {module.__name__ for module in modules}
    classes: dict[str, dict[str, Any]] = {}
    for module in modules:
        for name, value in vars(module).items():
            if isinstance(value, type) and value.__module__ in own:
                methods = inspect.getmembers(value, inspect.isfunction)
                classes[name] = {
                    each: _signature(method)
                    for each, method in methods
                    if not inspect.unwrap(method).__code__.co_filename.startswith("<")
                }
    return classes


def _signature(function: Any) -> dict[str, Any]:
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except (ValueError, TypeError):  # built-in functions have no signature
        parameters = []
    in_order = [each for each in parameters if each.kind < each.VAR_POSITIONAL]
    return {
        "in_order": [each.name for each in in_order],
        "named": [
            each.name
            for each in parameters
            if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
        ],
        "module": str(getattr(function, "__module__", "")),
    }


def _answers(functions: dict[str, Any], batch: list[bytes], models: Any) -> Iterator[bytes]:
    """It ends at a call that hangs, since the next ones may well hang too."""
    limit_memory()
    for content in batch:
        request = loads(content)
        answer: dict[str, Any] = {}
        sys.stdout = io.StringIO()
        signal.alarm(int(PATIENCE * request["seconds"]) + 1)
        try:
            with time_limit(request["seconds"]):
                result = called(functions, request, request["stream"], answer)
                answer["result"] = dumps(result, Encoder(models))
        except Stop:
            yield dumps({"has_hung": True})
            return
        except BaseException as problem:  # to exit is an error like any other
            answer["error"] = described(problem)
        yield dumps(answer | {"printed": sys.stdout.getvalue()[:100_000]})


def called(
    functions: dict[str, Any], call: dict[str, Any], stream: Any, answer: dict[str, Any]
) -> Any:
    """Make a call, with any that its arguments hold. `answer` hears if it has changed those."""

    def revived(value: Any) -> Any:
        if type(value) is list:
            return [*map(revived, value)]
        if type(value) is dict and CALL in value:
            return called(functions, value[CALL], stream, {})
        if type(value) is dict:
            return {name: revived(each) for name, each in value.items()}
        return value

    positional = revived(call["positional"])
    keywords = revived(call["keywords"])
    if call["is_method"]:
        function = getattr(positional.pop(0), call["name"])
    else:
        function = functions[call["name"]]
    given = [positional, dict(keywords)]
    before = dumps(given, Encoder(instances="none"))
    if call["takes_rng"]:
        keywords["rng"] = r_generator().from_random_seed(memoryview(stream).cast("i").tolist())
    result = function(*positional, **keywords)
    answer["has_changed"] = dumps(given, Encoder(instances="none")) != before
    return result
