"""The points on the page: presets, and whatever is typed, pasted or uploaded."""

import re
from collections.abc import Iterable

from port.errors import InputError
from port.experiment import POST
from port.lecture import EXAMPLE_X, EXAMPLE_Y
from port.random.generator import RRandom
from port.solvers.simple_regression import SimpleRegression
from port.tables import Table, parse_table

MAX_BYTES = 10_000_000
MAX_ROWS = 100_000

BETWEEN_PAIRS = re.compile(rb"\)[ ,;]*\(")
PAIR_IN_BRACKETS = re.compile(rb"^ *\(([^()\n]*[,; ][^()\n]*)\),? *\r?$", re.MULTILINE)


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


def read(content: bytes, source: str, decimal: str | None) -> Table:
    """Read a table, or bare pairs. Those may be written (1, 2), and need no header."""
    if b"\n" not in content.strip():
        content = BETWEEN_PAIRS.sub(b")\n(", content)
    bare = PAIR_IN_BRACKETS.sub(rb"\1", content)
    table = parse_table(bare, source, decimal=decimal, unnamed=("x", "y"))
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
    return names[0], names[1]


def _holds_numbers(table: Table, name: str) -> bool:
    try:
        return table.column(name).dtype.kind in "iuf"
    except InputError:  # numbers with a slip among them, which choosing the column will name
        return True


def _as_csv(header: str, xs: Iterable[float], ys: Iterable[float]) -> str:
    lines = [header]
    for x, y in zip(xs, ys, strict=True):
        lines.append(f"{str(x).removesuffix('.0')},{str(y).removesuffix('.0')}")
    return "\n".join(lines)
