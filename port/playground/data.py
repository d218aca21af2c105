"""The points on the page: presets, and whatever is typed, pasted or uploaded."""

import contextlib
import re
from collections.abc import Iterable, Sized

import pandas as pd

from port.errors import InputError
from port.experiment import POST
from port.lecture import EXAMPLE_X, EXAMPLE_Y
from port.numerics.dates import unit_of
from port.random.generator import RRandom
from port.solvers.simple_regression import SimpleRegression
from port.tables import Table, formats, parse_table, workbooks
from port.tables.stored import is_unreadable

MAX_BYTES = 10_000_000
MAX_ROWS = 100_000

BETWEEN_PAIRS = re.compile(rb"\)[ ,;]*\(")
PAIR_IN_BRACKETS = re.compile(rb"^ *\(([^()\n]*[,; ][^()\n]*)\),? *\r?$", re.MULTILINE)
SLIPS = {
    rb"[,; ] *[-+]?[\d.]+(\))[ ,;]*\([-+]?[\d.]+[,; ]": "has several pairs. Put one on each line",
    rb"\A\s*([A-Za-z]+) *\r?\n *[-+]?[\d.]+[,;\t ]+[-+]?[\d.]+\r?(?:\n|\Z)": (
        "is neither a pair nor the names of two columns. Delete it, or name both"
    ),
}


def presets() -> dict[str, dict[str, str]]:
    """The contents of the form for each preset. Settings left out are derived from the data."""
    post = SimpleRegression.generated()
    years = range(1995, 2025)
    noise = RRandom(1).rnorm(len(years), 0, 6e-5).tolist()
    rates = [round(0.001 + 2e-5 * (year - 2010) + noise[i], 6) for i, year in enumerate(years)]
    from_zero = {"intercept": "0", "slope": "0"}
    return {
        "post": {
            "data": _as_csv("V1,V2", post.x.tolist(), post.y.tolist()),
            "step": f"{POST.eps:g}",
            "tolerance": f"{POST.delta:g}",
            "intercept": f"{POST.start[0]:g}",
            "slope": f"{POST.start[1]:g}",
        },
        "lecture": {"data": _as_csv("x,y", EXAMPLE_X, EXAMPLE_Y)} | from_zero,
        "scaled": {"data": _as_csv("year,rate", years, rates)} | from_zero,
    }


def uploaded(content: bytes, name: str, sheet: str | None) -> dict[str, object]:
    """A file as text for the box, with the names of its sheets and of the one taken."""
    format = formats.format_of(name)
    if format is None:
        read(content, "The file", None)
        return {"data": content.decode("utf-8-sig"), "sheets": []}
    tables = format.tables(content, "The file")
    names = list(tables)
    sheet = formats.chosen(names, names[:1], sheet, "The file")
    table = tables[sheet]
    if isinstance(table, pd.DataFrame):
        table = table.loc[:, [not is_unreadable(column) for _, column in table.items()]]
        text = table.to_csv(sep="\t", index=False, na_rep="NA")
    else:
        text = workbooks.as_text(table, ".")
    refuse_too_large(text)
    return {"data": text, "sheets": names, "sheet": sheet}


def refuse_too_large(content: Sized) -> None:
    """Refuse more than the page can show."""
    if len(content) > MAX_BYTES:
        raise InputError("The playground takes up to 10 MB. For more, use lsqport figures --data.")


def read(content: bytes, source: str, decimal: str | None, dates: str | None = None) -> Table:
    """Read a table, or bare pairs. Those may be written (1, 2), and need no header."""
    if b"\n" not in content.strip():
        content = BETWEEN_PAIRS.sub(b")\n(", content)
    bare = PAIR_IN_BRACKETS.sub(rb"\1", content)
    for pattern, problem in SLIPS.items():
        if found := re.search(pattern, bare):
            line = bare.count(b"\n", 0, found.start(1)) + 1
            raise InputError(f"{source}, line {line} {problem}.")
    table = parse_table(bare, source, decimal=decimal, dates=dates, unnamed=("x", "y"))
    if len(table) > MAX_ROWS:
        raise InputError(
            f"The playground takes up to {MAX_ROWS:,} rows. For more, use lsqport figures --data."
        )
    if len(table.names) < 2:
        raise InputError(
            f"{source} does not split into x and y. "
            "Put both on each line, with the same mark between: 1, 2."
        )
    return table


def choose(table: Table, x: str, y: str) -> tuple[str, str]:
    """The chosen columns if the table has them, and otherwise the first two that hold numbers."""
    if x in table.names and y in table.names:
        return x, y
    names = table.names
    if len(names) > 2:
        names = sorted(names, key=lambda name: not _holds_numbers(table, name))
    with contextlib.suppress(InputError):
        if unit_of(table.column(names[1])):
            return names[1], names[0]
    return names[0], names[1]


def _holds_numbers(table: Table, name: str) -> bool:
    try:
        column = table.column(name)
    except InputError:  # numbers with a slip among them, which choosing the column will name
        return True
    return column.dtype.kind in "iuf" or unit_of(column) is not None


def _as_csv(header: str, xs: Iterable[float], ys: Iterable[float]) -> str:
    lines = [header]
    for x, y in zip(xs, ys, strict=True):
        lines.append(f"{str(x).removesuffix('.0')},{str(y).removesuffix('.0')}")
    return "\n".join(lines)
