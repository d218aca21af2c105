"""Python's values as bytes, with no pickle. `decoding` is the other end.

R's types cannot hold them: R has no tuple, no 64-bit integer and no index. So a value is JSON, in
which a list starts with the name of its kind, and the cells of its arrays follow as raw bytes.
"""

from __future__ import annotations

import array
import contextlib
import dataclasses
import datetime
import decimal
import fractions
import inspect
import json
import math
import struct
import sys
import types
import warnings
from collections import deque
from collections.abc import Collection, KeysView, Mapping, ValuesView
from pathlib import PurePath
from typing import Any

from . import objects
from .libraries import is_instance, is_users, package_of

DEEPEST = 60
PLAIN = {bool, int, float, str, type(None)}
SEQUENCES = (list, deque, array.array, KeysView, ValuesView)
TEXTUAL = (decimal.Decimal, fractions.Fraction)

Models = Mapping[str, Collection[str]]
"""For each class that has a counterpart, the attributes that its counterpart reads."""


def dumps(value: object, encoder: Encoder | None = None) -> bytes:
    """A value's bytes."""
    encoder = encoder or Encoder()
    return encoder.packed(encoder.encode(value))


class Encoder:
    """Encodes values as they are at that moment.

    An object that is no container is sent by its attributes if `instances` is "all", or if that is
    "own" and the user wrote its class. Otherwise only its class's name is sent.
    """

    def __init__(self, models: Models | None = None, instances: str = "all") -> None:
        self.models = models or {}
        self.instances = instances
        self.buffers: list[bytes] = []
        self.cells = 0
        """How many numbers and texts it has encoded."""
        self._open: list[int] = []

    def packed(self, tree: object) -> bytes:
        """The bytes of what `encode` returned, or of lists and dicts of that."""
        head = json.dumps([[*map(len, self.buffers)], tree]).encode()
        return b"".join([len(head).to_bytes(8, "big"), head, *self.buffers])

    def encode(self, value: Any) -> Any:
        """A value as JSON's data."""
        self.cells += 1
        kind = type(value)
        if kind is float:
            return value if math.isfinite(value) else ["float", struct.pack("d", value).hex()]
        if kind is int:
            return value if value.bit_length() < 1000 else ["int", hex(value)]
        if kind in PLAIN:
            return value
        if len(self._open) > DEEPEST or id(value) in self._open:
            return _unknown(value)
        self._open.append(id(value))
        try:
            if kind is list:
                return self._cells(list(value))
            if kind is dict:
                return self._mapping(value)
            return self._model(value) or self._library(value) or self._builtin(value)
        finally:
            self._open.pop()

    def _buffer(self, content: bytes) -> int:
        self.buffers.append(content)
        return len(self.buffers) - 1

    def _cells(self, cells: list[Any]) -> list[Any]:
        kinds = set(map(type, cells))
        if kinds == {float}:
            self.cells += len(cells)
            return ["doubles", self._buffer(array.array("d", cells).tobytes())]
        if kinds <= {str, bool, type(None)}:
            self.cells += len(cells)
            return ["plain", cells]
        return ["list", [*map(self.encode, cells)]]

    def _fields(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        return {name: self.encode(part) for name, part in fields.items()}

    # Python's own types

    def _builtin(self, value: Any) -> Any:
        for plain in (bool, int, float):
            if isinstance(value, plain):
                return self.encode(plain(value))
        if isinstance(value, str):
            return str.__str__(value)
        if isinstance(value, complex):
            return ["complex", self.encode(value.real), self.encode(value.imag)]
        if isinstance(value, bytes | bytearray):
            return ["bytes", self._buffer(bytes(value))]
        if isinstance(value, TEXTUAL):
            return ["decimal" if isinstance(value, decimal.Decimal) else "fraction", str(value)]
        if isinstance(value, PurePath):
            return value.as_posix()
        if isinstance(value, datetime.datetime):
            return ["datetime", value.isoformat(), _zone(value.tzinfo)]
        if isinstance(value, datetime.date):
            return ["date", value.isoformat()]
        if isinstance(value, datetime.timedelta):
            return ["timedelta", value.days, value.seconds, value.microseconds]
        if isinstance(value, range):
            return ["range", value.start, value.stop, value.step]
        return self._container(value) or self._instance(value)

    def _container(self, value: Any) -> Any:
        if isinstance(value, tuple) and hasattr(value, "_asdict"):
            return ["named_tuple", self._fields(value._asdict())]
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            names = [each.name for each in dataclasses.fields(value)]
            return ["record", self._fields({name: getattr(value, name, None) for name in names})]
        if isinstance(value, types.SimpleNamespace):
            return ["record", self._fields(vars(value))]
        if isinstance(value, Mapping) and package_of(value) != "numpy":  # its .npz may be closed
            return self._mapping(value)
        if isinstance(value, SEQUENCES):
            return self._cells(list(value))
        if isinstance(value, tuple | set | frozenset):
            return ["tuple" if isinstance(value, tuple) else "set", self._cells(list(value))]
        return None

    def _mapping(self, value: Mapping[Any, Any]) -> list[Any]:
        return ["dict", self._cells([*value]), self._cells([*value.values()])]

    # Other objects

    def _instance(self, value: object) -> list[Any]:
        file = getattr(sys.modules.get(type(value).__module__), "__file__", None)
        is_own = type(value).__module__ == "__main__" or (file is not None and is_users(file))
        if self.instances != "all" and not (self.instances == "own" and is_own):
            return _unknown(value)
        asked = self.instances
        self.instances = "own"  # a library's object may lead to all the rest of it
        try:
            return ["object", _names(value), self._fields(objects.public_attributes(value)), {}]
        finally:
            self.instances = asked

    def _model(self, value: Any) -> list[Any] | None:
        """An object that has a counterpart, with what that reads. Its methods are called."""
        if not self.models or package_of(value) == "builtins":
            return None
        known = [name for name in _names(value) if name in self.models]
        if not known:
            return None
        attributes = dict(value) if isinstance(value, Mapping) else {}
        results = {}
        for name in sorted({name for each in known for name in self.models[each]}):
            attributes |= objects.attribute(value, name)
            if inspect.isroutine(attributes.get(name)):
                with contextlib.suppress(Exception), warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    results[name] = attributes.pop(name)()
        asked = self.instances
        self.instances = "own"
        try:
            return ["object", _names(value), self._fields(attributes), self._fields(results)]
        finally:
            self.instances = asked

    # NumPy, pandas, Polars, Arrow and SciPy

    def _library(self, value: Any) -> list[Any] | None:
        if is_instance(value, "numpy", "ndarray"):
            return self._array(value)
        if is_instance(value, "numpy", "generic"):
            return ["scalar", self._array(sys.modules["numpy"].asarray(value))]
        if is_instance(value, "pandas", "DataFrame"):
            columns = [self._column(column.array) for _, column in value.items()]
            return ["frame", columns, self._index(value.index), self._index(value.columns)]
        if is_instance(value, "pandas", "Series"):
            labels = [self._index(value.index), self.encode(value.name)]
            return ["series", self._column(value.array), *labels]
        if is_instance(value, "pandas", "Index"):
            return self._index(value)
        if package_of(value) == "pandas":
            return self._pandas_part(value)
        if package_of(value) == "polars":
            return self._polars(value)
        if package_of(value) == "pyarrow" and hasattr(value, "to_pandas"):
            if "pandas" in sys.modules:
                return self._library(value.to_pandas())
            is_a_table = hasattr(value, "to_pydict")
            return self.encode(value.to_pydict() if is_a_table else value.to_pylist())  # type: ignore[no-any-return]
        if str(type(value).__module__).startswith("scipy.sparse") and hasattr(value, "tocoo"):
            cells = value.tocoo()
            return ["sparse", *map(self._array, (cells.data, cells.row, cells.col)), cells.shape]
        return None

    def _array(self, value: Any) -> list[Any]:
        np = sys.modules["numpy"]
        if is_instance(value, "numpy.ma", "MaskedArray"):
            return ["masked", self._array(value.data), self._array(np.ma.getmaskarray(value))]
        value = np.asarray(value)
        if value.dtype.names:
            return ["record", {name: self._array(value[name]) for name in value.dtype.names}]
        if value.dtype.kind in "OT":
            return ["objects", self._cells(value.ravel().tolist()), value.shape]
        self.cells += value.size
        return ["array", self._buffer(value.tobytes()), value.dtype.str, value.shape]

    def _column(self, cells: Any) -> list[Any]:
        pd = sys.modules["pandas"]
        dtype = cells.dtype
        if isinstance(dtype, pd.CategoricalDtype):
            levels = self._index(cells.categories)
            return ["categorical", self._array(cells.codes), levels, bool(cells.ordered)]
        if isinstance(dtype, pd.StringDtype):
            codes, texts = cells.factorize()
            return ["texts", self._array(codes.astype("i4")), self._cells(texts.tolist())]
        if isinstance(dtype, pd.DatetimeTZDtype):
            return ["instants", self._array(cells.tz_convert(None)), _zone(dtype.tz)]
        if isinstance(dtype, pd.PeriodDtype):
            return ["periods", self._array(cells.asi8), str(dtype)]
        is_nullable = hasattr(dtype, "numpy_dtype") and dtype.na_value is pd.NA
        if is_nullable and dtype.kind in "biuf":
            known = cells.to_numpy(dtype.numpy_dtype, na_value=dtype.numpy_dtype.type(0))
            return ["nullable", self._array(known), self._array(cells.isna())]
        return self._array(cells)

    def _index(self, index: Any) -> list[Any]:
        names = self._cells(list(index.names))
        if is_instance(index, "pandas", "RangeIndex"):
            return ["index", [["range", index.start, index.stop, index.step]], names]
        levels = [index.get_level_values(level).array for level in range(index.nlevels)]
        return ["index", [*map(self._column, levels)], names]

    def _pandas_part(self, value: Any) -> list[Any] | None:
        pd = sys.modules["pandas"]
        if value is pd.NA or value is pd.NaT:
            return ["missing", "NA" if value is pd.NA else "NaT"]
        if isinstance(value, pd.api.extensions.ExtensionArray):
            return self._column(value)
        if isinstance(value, pd.Timestamp | pd.Timedelta | pd.Period):
            return ["first", self._column(pd.array([value]))]
        if isinstance(value, pd.Interval):
            return ["interval", self.encode(value.left), self.encode(value.right), value.closed]
        return None

    def _polars(self, value: Any) -> list[Any] | None:
        pl = sys.modules["polars"]
        if isinstance(value, pl.LazyFrame):
            value = value.collect()
        if isinstance(value, pl.Series):
            return ["series", self._polars_column(value), None, value.name or None]
        if isinstance(value, pl.DataFrame):
            names = [
                "index",
                [["objects", ["plain", value.columns], [value.width]]],
                ["plain", [None]],
            ]
            return ["frame", [*map(self._polars_column, value.get_columns())], None, names]
        return None

    def _polars_column(self, column: Any) -> list[Any]:
        is_whole = column.dtype.is_integer()
        if (is_whole or column.dtype.is_float()) and not column.null_count():
            cells = column.to_numpy() if "numpy" in sys.modules else column.to_list()
        else:
            cells = column.to_list()
        is_an_enum = isinstance(column.dtype, sys.modules["polars"].Enum)
        levels = column.dtype.categories.to_list() if is_an_enum else None
        return ["inferred", self.encode(cells), levels, column.dtype.is_numeric() and not is_whole]


def _names(value: object) -> list[str]:
    return objects.class_names(type(value))


def _unknown(value: object) -> list[Any]:
    return ["object", _names(value)[:2], {}, {}]


def _zone(zone: Any) -> str | float | None:
    """A time zone's name, or else its offset in seconds."""
    if zone is None:
        return None
    name = getattr(zone, "key", None) or getattr(zone, "zone", None)
    return name or (zone.utcoffset(None) or datetime.timedelta()).total_seconds()
