"""The values that `lsqport compare` takes from its command line."""

import argparse
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd

from port.cli.reading import read
from port.errors import InputError
from port.harness.errors import refusing_deep_nesting
from port.harness.python.function import Named
from port.harness.r.function import Twin
from port.numerics import checks
from port.numerics.frames import to_text

R_CONSTANTS = {"TRUE": True, "FALSE": False, "NULL": None, "NA": np.nan}


@refusing_deep_nesting()
def parse_values(arguments: argparse.Namespace) -> tuple[list[object], dict[str, object]]:
    """Return the positional values, and those written as NAME=VALUE or given by --twin."""
    positional = []
    named = {}
    for text in arguments.arguments:
        if found := re.fullmatch(r"([A-Za-z][\w.]*)=(.*)", text, re.DOTALL):
            named[found[1]] = _value(found[2], arguments)
        else:
            positional.append(_value(text, arguments))
    for name, r_code, python in arguments.twin:
        is_function = re.fullmatch(r".+\.py:[\w.]+", python)
        named[name] = Twin(r_code, Named.of(python) if is_function else _value(python, arguments))
    return positional, named


def _value(text: str, arguments: argparse.Namespace) -> object:
    if text.startswith("@"):
        return _from_file(text[1:], arguments)
    try:
        return _with_arrays(json.loads(text))
    except ValueError:
        if text.startswith(("[", "{")):
            raise InputError(
                f"{text[:60]} is not valid JSON. "
                "Write a missing value as null, and text in double quotes."
            ) from None
    try:
        return float(text)  # such as .5 or Inf, which JSON lacks
    except ValueError:
        return R_CONSTANTS.get(text, text)


def _from_file(reference: str, arguments: argparse.Namespace) -> object:
    """FILE is a table or some JSON, FILE:A is a vector, and FILE:A,B is a matrix."""
    file = reference
    columns = []
    if ":" in reference and not Path(reference).exists():
        file, _, names = reference.rpartition(":")
        columns = [name for name in names.split(",") if name]
    if file.endswith(".json"):
        try:
            return _with_arrays(json.loads(Path(file).read_bytes()))
        except (OSError, ValueError) as problem:
            raise InputError(
                f"Cannot read {file} as JSON: {problem}. Check the path and the file."
            ) from None

    table = read(file, columns, arguments)
    frame = table.frame(columns or None).reset_index(drop=True).apply(_as_typed_in_r)
    if not columns:
        return frame
    if len(columns) == 1:
        return frame[columns[0]].to_numpy()
    return frame[columns].to_numpy()


def _as_typed_in_r(column: pd.Series) -> pd.Series:
    """Integers become doubles. Those too long for that are IDs, and become text."""
    if pd.api.types.infer_dtype(column) != "integer":
        return column
    doubles = column.astype(float)
    if doubles.abs().max() < 2**53:
        return doubles
    return to_text(column)


def _with_arrays(value: object) -> object:
    """JSON's lists of numbers are vectors and matrices of doubles, in which null is missing."""
    if isinstance(value, dict):
        return {name: _with_arrays(each) for name, each in value.items()}
    if not isinstance(value, list):
        return value
    try:
        numbers = checks.doubles("value", value)
    except InputError:
        return value
    as_given = np.array(value)
    return as_given if as_given.dtype.kind == "b" else numbers
