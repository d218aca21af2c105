"""The points on the page: presets, and whatever is typed, pasted or uploaded."""

import re
from collections.abc import Iterable

from port.errors import InputError
from port.lecture import EXAMPLE_X, EXAMPLE_Y
from port.random.generator import RRandom
from port.solvers.simple_regression import POST_START, POST_STEP, POST_TOLERANCE, Line
from port.tables import Table, parse_table

MAX_BYTES = 10_000_000
MAX_ROWS = 100_000


def presets() -> dict[str, dict[str, str]]:
    """The contents of the form for each preset. Settings left out are derived from the data."""
    post, years = Line.generated(), range(1995, 2025)
    rates = [
        round(0.001 + 2e-5 * (year - 2010) + noise, 6)
        for year, noise in zip(years, RRandom(1).rnorm(30, 0, 6e-5).tolist(), strict=True)
    ]
    settings = zip(
        ("step", "tolerance", "intercept", "slope"),
        (POST_STEP, POST_TOLERANCE, *POST_START),
        strict=True,
    )
    return {
        "post": {"data": _text("V1,V2", post.x.tolist(), post.y.tolist())}
        | {name: f"{value:g}" for name, value in settings},
        "lecture": {"data": _text("x,y", EXAMPLE_X, EXAMPLE_Y), "intercept": "0", "slope": "0"},
        "scaled": {"data": _text("year,rate", years, rates), "intercept": "0", "slope": "0"},
    }


def _text(header: str, xs: Iterable[float], ys: Iterable[float]) -> str:
    return "\n".join(
        [
            header,
            *(
                f"{x},{y}".replace(".0,", ",").removesuffix(".0")
                for x, y in zip(xs, ys, strict=True)
            ),
        ]
    )


def read(content: bytes, source: str, decimal: str | None) -> Table:
    """Pairs may be written (1, 2), and need no header."""
    if b"\n" not in content.strip():
        content = re.sub(rb"\)[ ,;]*\(", b")\n(", content)
    bare = re.sub(rb"(?m)^ *\(([^()\n]*[,; ][^()\n]*)\),? *\r?$", rb"\1", content)
    table = parse_table(bare, source, decimal=decimal, unnamed=("x", "y"))
    if len(table) > MAX_ROWS:
        raise InputError(
            f"The playground takes up to {MAX_ROWS:,} rows. For more, use lsqport figures --data."
        )
    if len(table.names) < 2:
        raise InputError(
            f"{source} does not split into x and y. Put both on each line, with the same mark between: 1, 2."
        )
    return table


def choose(table: Table, x: str, y: str) -> tuple[str, str]:
    """The chosen columns if the table has them, and otherwise the first two that hold numbers."""
    if x in table.names and y in table.names:
        return x, y
    first, second, *_ = sorted(
        table.names, key=lambda name: len(table.names) > 2 and not _holds_numbers(table, name)
    )
    return first, second


def _holds_numbers(table: Table, name: str) -> bool:
    try:
        return table.column(name).dtype.kind in "iuf"
    except InputError:  # numbers with a slip among them, which choosing the column will name
        return True
