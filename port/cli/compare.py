"""`lsqport compare`"""

import argparse
import contextlib
import json
import re
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from functools import reduce
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

import numpy as np

from port import RRandom
from port.cli.arguments import reading_options
from port.cli.reporting import deliver
from port.errors import InputError
from port.fidelity.verify import versions
from port.harness import RSession, compare
from port.harness.checking import call_original, call_port, parameters, split_target
from port.harness.reports.report import Outcome, Report
from port.numerics import checks
from port.tables import read_table


def run(arguments: argparse.Namespace) -> int:
    positional, named = [], {}
    for text in arguments.arguments:
        if found := re.fullmatch(r"([A-Za-z][\w.]*)=(.*)", text, re.DOTALL):
            named[found[1]] = _value(found[2], arguments)
        else:
            positional.append(_value(text, arguments))
    file, function = split_target(arguments.original)
    if function.lower().endswith(".r"):
        raise InputError(f"{function} names no R function. Write it as {function}:FUNCTION.")
    # What either side prints must not mix with the report.
    with contextlib.redirect_stdout(sys.stderr), warnings.catch_warnings():
        warnings.showwarning = lambda message, category, *_: print(
            f"{category.__name__}: {message}"
        )
        with _users_code(arguments.port):
            port = _load(arguments.port)
        with RSession(timeout=checks.number("--timeout", arguments.timeout, above=0)) as r:
            if file:
                r.source(file)
            from_r = call_original(r, function, positional, named, arguments.seed)
            used = versions(r.versions())
        if arguments.seed is not None and "rng" in parameters(port):
            named["rng"] = RRandom(arguments.seed)
        with _users_code(arguments.port):
            from_python = call_port(port, positional, named, arguments.seed)
    with _users_code(f"Comparing the result of {arguments.port}"):
        result = compare(
            from_r, from_python, rtol=arguments.rtol, atol=arguments.atol, ulps=arguments.ulps
        )
    outcome = Outcome.of(f"{arguments.original} against {arguments.port}", result)
    return deliver(Report([outcome], used), str(result), arguments)


@contextlib.contextmanager
def _users_code(target: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as problem:
        frames = [
            each
            for each in traceback.extract_tb(problem.__traceback__)
            if each.filename.endswith(Path(target.rpartition(":")[0]).name)
        ]
        where = f" at line {frames[-1].lineno}" if frames else ""
        raise InputError(f"{target} failed{where}: {type(problem).__name__}: {problem}") from None


def _load(target: str) -> Callable[..., Any]:
    where, name = split_target(target)
    if where is None:
        raise InputError(
            f"{target!r} names no Python function. Write it as FILE.py:FUNCTION or MODULE:FUNCTION."
        )
    if where.endswith(".py"):
        spec = spec_from_file_location(Path(where).stem, where)
        if not (Path(where).is_file() and spec and spec.loader):
            raise InputError(f"There is no Python file at {where}. Check the path.")
        sys.path.insert(0, str(Path(where).resolve().parent))
        module = module_from_spec(spec)
        sys.modules.setdefault(spec.name, module)
        spec.loader.exec_module(module)
    else:
        sys.path.append(str(Path.cwd()))
        module = import_module(where)
    found: Any = reduce(getattr, name.split("."), module)
    return found


def _value(text: str, arguments: argparse.Namespace) -> Any:
    if not text.startswith("@"):
        with contextlib.suppress(ValueError):
            return _with_arrays(json.loads(text))
        if text.startswith(("[", "{")):
            raise InputError(
                f"{text[:60]} is not valid JSON. Write a missing value as null, and text in double quotes."
            )
        with contextlib.suppress(ValueError):
            return float(text)  # such as .5 or Inf, which JSON lacks
        return {"TRUE": True, "FALSE": False, "NULL": None, "NA": np.nan}.get(text, text)
    file, _, names = (
        (text[1:], "", "")
        if Path(text[1:]).exists() or ":" not in text
        else text[1:].rpartition(":")
    )
    if file.endswith(".json"):
        try:
            return _with_arrays(json.loads(Path(file).read_bytes()))
        except (OSError, ValueError) as problem:
            raise InputError(
                f"Cannot read {file} as JSON: {problem}. Check the path and the file."
            ) from None
    columns = names.split(",") if names else []
    table = read_table(file, wanted=columns, **reading_options(arguments))
    if not columns:
        return table.frame().reset_index(drop=True)
    return table.frame(columns).to_numpy() if len(columns) > 1 else table.column(names).to_numpy()


def _with_arrays(value: Any) -> Any:
    """JSON's lists of numbers are vectors and matrices of doubles, as c(1, 2) is in R. In them null is missing."""
    if isinstance(value, dict):
        return {name: _with_arrays(each) for name, each in value.items()}
    if isinstance(value, list):
        with contextlib.suppress(InputError):
            numbers = checks.doubles("value", value)
            return np.array(value) if np.array(value).dtype.kind == "b" else numbers
    return value
