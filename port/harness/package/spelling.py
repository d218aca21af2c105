"""A call as code that can be pasted, in R and in Python."""

import json
import math
import re
from typing import Any

import numpy as np
import pandas as pd

from port.harness.package import parts
from port.harness.package.calls import (
    Arguments,
    Call,
    Function,
    as_arguments,
    has_class,
    inner_call,
)
from port.harness.python.worker.package import CALL
from port.harness.values.wire import NA_INTEGER, Node, is_na

EMPTY = {"double": "numeric(0)", "integer": "integer(0)", "character": "character(0)"}
MISSING = {"double": "NA_real_", "integer": "NA_integer_", "character": "NA_character_"}


def in_r(call: Call, functions: dict[str, Function]) -> str:
    """Its first argument goes by position, since a generic may have another name for it."""
    function = functions[call.function]
    arguments = call.arguments
    if [*arguments][:1] == function.names[:1]:
        arguments = {
            "..0" if name == function.names[0] else name: arguments[name] for name in arguments
        }
    return r_call(function.generic, arguments, functions)


def r_call(name: str, arguments: Arguments, functions: dict[str, Function]) -> str:
    """`functions` are those that may have made its arguments."""
    return f"{_r_name(name)}({_r_arguments(arguments, functions)})"


def _r_name(name: str) -> str:
    if re.fullmatch(r"[A-Za-z][\w.]*", name):
        return name
    return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"


def _r_arguments(arguments: Arguments, functions: dict[str, Function]) -> str:
    pieces = []
    for name, node in arguments.items():
        code = r_value(node, functions)
        pieces.append(code if name.startswith("..") else f"{_r_name(name)} = {code}")
    return ", ".join(pieces)


def r_value(node: Node, functions: dict[str, Function]) -> str:
    """A value, much as `dput` writes it."""
    if inner := inner_call(node, 0):
        return in_r(inner, functions)
    if node.type == "NULL" or has_class(node, "lsqport.code"):
        return "NULL" if node.type == "NULL" else str(node.values[0])
    attributes = dict(node.attributes)
    if node.type == "list":
        attributes.pop("names", None)
        maker = "list"
        if has_class(node, "data.frame") and _has_numbered_rows(node):
            maker = (
                "list2DF(list"
                if any(_r_name(name) != name for name in as_arguments(node))
                else "data.frame"
            )
            del attributes["row.names"], attributes["class"]
        code = f"{maker}({_r_arguments(as_arguments(node), functions)})" + ")" * maker.count("(")
    else:
        code = _r_vector(node)
    return f"structure({code}, {_r_arguments(attributes, functions)})" if attributes else code


def _has_numbered_rows(table: Node) -> bool:
    rows = table.attributes["row.names"]
    return rows.type == "integer" and rows.values[:1].tolist() in ([], [NA_INTEGER])


def _r_vector(node: Node) -> str:
    if node.type in ("complex", "raw"):
        return f"as.{node.type}(c({', '.join(map(str, node.values.tolist())).replace('j', 'i')}))"
    cells = parts.cells_of(node)
    if not cells:
        return EMPTY.get(node.type, "logical(0)")
    missing = "NA" if any(cell is not None for cell in cells) else MISSING.get(node.type, "NA")
    texts = [missing if cell is None else _r_cell(cell, node.type) for cell in cells]
    if node.type == "double":
        for position in np.flatnonzero(np.isnan(node.values) & ~is_na(node.values)):
            texts[position] = "NaN"
    return texts[0] if len(texts) == 1 else f"c({', '.join(texts)})"


def _r_cell(cell: Any, r_type: str) -> str:
    if r_type == "character":
        return json.dumps(cell, ensure_ascii=False)
    if r_type == "logical":
        return "TRUE" if cell else "FALSE"
    if r_type == "integer":
        return f"{cell}L"
    return repr(cell).removesuffix(".0").replace("inf", "Inf")


def in_python(bound: dict[str, Any]) -> str:
    """`bound` is a call as `PortedPackage.bound` gives it."""
    pieces = [*map(_python_argument, bound["positional"])]
    pieces += [f"{name}={_python_argument(value)}" for name, value in bound["keywords"].items()]
    start = f"{pieces.pop(0)}." if bound["is_method"] else ""
    return f"{start}{bound['name']}({', '.join(pieces)})"


def _python_argument(value: Any) -> str:
    """A list finds np.nan in itself, since that is one object. The port's NaNs were not."""
    if not isinstance(value, list):
        return _python_value(value)
    codes = ['float("nan")' if code == "np.nan" else code for code in map(_python_argument, value)]
    return f"[{', '.join(codes)}]"


def _python_value(value: Any) -> str:
    if isinstance(value, dict):
        if CALL in value:
            return in_python(value[CALL])
        return (
            "{"
            + ", ".join(f"{name!r}: {_python_value(each)}" for name, each in value.items())
            + "}"
        )
    if isinstance(value, list):
        return f"[{', '.join(map(_python_value, value))}]"
    if isinstance(value, pd.DataFrame):
        columns = {name: _column(column) for name, column in value.items()}
        return f"pd.DataFrame({_python_value(columns)}{_index(value)})"
    if isinstance(value, pd.Series):
        return f"pd.Series({_python_value(_column(value))}{_index(value)})"
    if isinstance(value, pd.Categorical):
        order = ", ordered=True" if value.ordered else ""
        return f"pd.Categorical({_python_value(list(value))}, {list(value.categories)}{order})"
    if isinstance(value, np.ndarray):
        cells = value.astype(str) if value.dtype.kind in "Mm" else value
        dtype = "" if value.size and value.dtype.kind in "fib" else f", dtype={str(value.dtype)!r}"
        return f"np.array({_python_value(cells.tolist())}{dtype})"
    if isinstance(value, float) and not math.isfinite(value):
        return str(value).replace("nan", "np.nan").replace("inf", "np.inf")
    return "None" if value is pd.NA else repr(value)


def _column(column: pd.Series) -> Any:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.array
    return column.to_numpy() if column.dtype.kind in "Mm" or column.empty else column.tolist()


def _index(value: pd.Series | pd.DataFrame) -> str:
    return "" if isinstance(value.index, pd.RangeIndex) else f", index={value.index.tolist()}"
