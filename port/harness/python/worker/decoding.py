"""Python's values from the bytes that `encoding` made."""

from __future__ import annotations

import array
import collections
import datetime
import decimal
import fractions
import json
import struct
import types
from functools import cache
from importlib import import_module
from typing import Any

from .objects import StandIn


def loads(content: bytes | bytearray | memoryview, hiding: str = "") -> Any:
    """The value that `encoding.dumps` was given. `hiding` is taken out of all its text."""
    decoder = Decoder(content, hiding)
    return decoder.decode(decoder.tree)


class Decoder:
    """Each kind of value has a method of its name."""

    def __init__(self, content: bytes | bytearray | memoryview, hiding: str = "") -> None:
        view = memoryview(content)
        position = 8 + int.from_bytes(view[:8], "big")
        head = bytes(view[8:position]).replace(json.dumps(hiding)[1:-1].encode(), b"")
        sizes, self.tree = json.loads(head)
        self.buffers = []
        for size in sizes:
            self.buffers.append(view[position : position + size])
            position += size

    def decode(self, tree: Any) -> Any:
        """The value for what `Encoder.encode` returned."""
        if not isinstance(tree, list):
            return tree
        return getattr(self, f"_{tree[0]}")(*tree[1:])

    def _fields(self, fields: dict[str, Any]) -> dict[str, Any]:
        return {name: self.decode(part) for name, part in fields.items()}

    # Python's own types

    def _float(self, bits: str) -> Any:
        return struct.unpack("d", bytes.fromhex(bits))[0]

    def _int(self, digits: str) -> int:
        return int(digits, 16)

    def _complex(self, real: Any, imaginary: Any) -> complex:
        return complex(self.decode(real), self.decode(imaginary))

    def _bytes(self, number: int) -> bytes:
        return bytes(self.buffers[number])

    def _decimal(self, text: str) -> decimal.Decimal:
        return decimal.Decimal(text)

    def _fraction(self, text: str) -> fractions.Fraction:
        return fractions.Fraction(text)

    def _datetime(self, text: str, zone: str | float | None) -> datetime.datetime:
        time = datetime.datetime.fromisoformat(text)
        return time.astimezone(_zone(zone)) if isinstance(zone, str) else time

    def _date(self, text: str) -> datetime.date:
        return datetime.date.fromisoformat(text)

    def _timedelta(self, *parts: int) -> datetime.timedelta:
        return datetime.timedelta(*parts)

    def _range(self, *parts: int) -> range:
        return range(*parts)

    def _plain(self, cells: list[Any]) -> list[Any]:
        return cells

    def _doubles(self, number: int) -> list[float]:
        return array.array("d", bytes(self.buffers[number])).tolist()

    def _list(self, cells: list[Any]) -> list[Any]:
        return [*map(self.decode, cells)]

    def _tuple(self, cells: Any) -> tuple[Any, ...]:
        return tuple(self.decode(cells))

    def _set(self, cells: Any) -> set[Any]:
        return set(map(_hashable, self.decode(cells)))

    def _dict(self, keys: Any, values: Any) -> dict[Any, Any]:
        return dict(zip(map(_hashable, self.decode(keys)), self.decode(values), strict=True))

    def _record(self, fields: dict[str, Any]) -> types.SimpleNamespace:
        return types.SimpleNamespace(**self._fields(fields))

    def _named_tuple(self, fields: dict[str, Any]) -> Any:
        return _tuple_class(tuple(fields))(*self._fields(fields).values())

    def _object(self, names: list[str], attributes: Any, results: Any) -> StandIn:
        stand_in = _class_named(tuple(names))()
        vars(stand_in).update(self._fields(attributes))
        for name, result in self._fields(results).items():
            setattr(stand_in, name, lambda result=result: result)
        return stand_in

    # NumPy and SciPy

    def _array(self, number: int, dtype: str, shape: list[int]) -> Any:
        np = import_module("numpy")
        if not len(self.buffers[number]):
            return np.zeros(shape, dtype)
        return np.frombuffer(self.buffers[number], dtype).reshape(shape).copy()

    def _scalar(self, cell: Any) -> Any:
        value = self.decode(cell)
        return value[()] if hasattr(value, "shape") else value

    def _objects(self, cells: Any, shape: list[int]) -> Any:
        values = self.decode(cells)
        return import_module("numpy").fromiter(values, object, len(values)).reshape(shape)

    def _masked(self, cells: Any, mask: Any) -> Any:
        return import_module("numpy.ma").array(self.decode(cells), mask=self.decode(mask))

    def _sparse(self, cells: Any, rows: Any, columns: Any, shape: list[int]) -> Any:
        places = (self.decode(rows), self.decode(columns))
        return import_module("scipy.sparse").csc_array((self.decode(cells), places), tuple(shape))

    # pandas

    @property
    def pd(self) -> Any:
        """Only a value that came from pandas, or from Polars, needs it."""
        return import_module("pandas")

    def _series(self, column: Any, index: Any = None, name: Any = None) -> Any:
        cells = self.decode(column)
        dtype = object if cells.dtype == object else None  # or pandas would guess another
        return self.pd.Series(cells, self.decode(index), dtype, self.decode(name), copy=False)

    def _frame(self, columns: list[Any], index: Any, names: Any) -> Any:
        rows = self.decode(index)
        positions = None if rows is None else self.pd.RangeIndex(len(rows))
        frame = self.pd.DataFrame(
            dict(enumerate(map(self._series, columns))), positions, copy=False
        )
        frame.columns = self.decode(names)
        if rows is not None:
            frame.index = rows
        return frame

    def _index(self, levels: list[Any], names: Any) -> Any:
        arrays = [*map(self.decode, levels)]
        if len(arrays) > 1:
            return self.pd.MultiIndex.from_arrays(arrays, names=self.decode(names))
        return self.pd.Index(arrays[0], name=self.decode(names)[0], tupleize_cols=False)

    def _categorical(self, codes: Any, levels: Any, is_ordered: bool) -> Any:
        return self.pd.Categorical.from_codes(self.decode(codes), self.decode(levels), is_ordered)

    def _texts(self, codes: Any, texts: Any) -> Any:
        dtype = self.pd.Series([""]).dtype
        return self.pd.array([*self.decode(texts), None], dtype).take(self.decode(codes))

    def _instants(self, times: Any, zone: str | float) -> Any:
        own = zone if isinstance(zone, str) else _zone(zone)  # each pandas has its kind of zone
        return self.pd.array(self.decode(times)).tz_localize("UTC").tz_convert(own)

    def _periods(self, numbers: Any, dtype: str) -> Any:
        return self.pd.arrays.PeriodArray(
            self.decode(numbers), self.pd.api.types.pandas_dtype(dtype)
        )

    def _nullable(self, cells: Any, missing: Any) -> Any:
        column = self.pd.array(self.decode(cells))
        column[self.decode(missing)] = self.pd.NA
        return column

    def _missing(self, name: str) -> Any:
        return getattr(self.pd, name)

    def _first(self, column: Any) -> Any:
        return self._series(column).iloc[0]

    def _interval(self, left: Any, right: Any, closed: str) -> Any:
        return self.pd.Interval(self.decode(left), self.decode(right), closed)

    def _inferred(self, cells: Any, levels: list[str] | None, is_real: bool) -> Any:
        """A column of Polars', which has only told its cells."""
        values = self.decode(cells)
        if levels is not None:
            return self.pd.Categorical(values, levels)
        if is_real:
            return import_module("numpy").array(values, float)
        content = self.pd.api.types.infer_dtype(values)
        if isinstance(values, list) and content in ("integer", "boolean") and None in values:
            return self.pd.array(values)
        return self.pd.Series(values, dtype=None if len(values) else object).array


@cache
def _class_named(names: tuple[str, ...]) -> type[StandIn]:
    return type(names[0].rpartition(".")[2], (StandIn,), {"_class_names": names})


@cache
def _tuple_class(names: tuple[str, ...]) -> Any:
    return collections.namedtuple("Record", names, rename=True)


def _hashable(key: object) -> object:
    return repr(key) if key.__hash__ is None else key


def _zone(zone: str | float) -> datetime.tzinfo:
    if isinstance(zone, str):
        import zoneinfo

        return zoneinfo.ZoneInfo(zone)
    return datetime.timezone(datetime.timedelta(seconds=zone))
