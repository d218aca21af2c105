"""Read CSV and TSV as spreadsheets and R save them, or say why a file cannot be read for certain."""

import csv
import io
import itertools
import os
import re
from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from port.errors import InputError
from port.tables import numerals
from port.tables.layout import find_layout
from port.tables.table import Table

MAX_BYTES = 2**31
CLOSING_ROWS = 10
TOTAL = re.compile(r"(grand |sub)?(totals?|sum|summe|average|mean)\b:?", re.IGNORECASE)


def read_table(
    file: str | os.PathLike[str],
    *,
    wanted: Collection[str] = (),
    decimal: str | None = None,
    encoding: str = "utf-8",
) -> Table:
    """Read a file. The names `wanted` from it help to find its header; `decimal` is "." or ","."""
    try:
        if Path(file).stat().st_size > MAX_BYTES:
            raise InputError(
                f"{file} is over the limit of 2 GB. Keep only the rows and columns that you need."
            )
        content = Path(file).read_bytes()
    except OSError as problem:
        raise InputError(f"Cannot read {file}: {problem.strerror}. Check the path.") from None
    return parse_table(content, str(file), wanted=wanted, decimal=decimal, encoding=encoding)


def parse_table(
    content: bytes,
    source: str,
    *,
    wanted: Collection[str] = (),
    decimal: str | None = None,
    encoding: str = "utf-8",
    unnamed: Sequence[str] = (),
) -> Table:
    """`read_table` for bytes. `source` names them in messages, and `unnamed` the columns of a table with no header."""
    try:
        text = (
            content.decode(encoding)
            .removeprefix("\ufeff")
            .replace("\r\n", "\n")
            .replace("\r", "\n")
        )
        if "\0" in text:
            raise UnicodeError
    except UnicodeError:
        raise InputError(
            f"{source} is not {encoding} text. Save it as CSV UTF-8 "
            "(--encoding cp1252 or --encoding utf-16 reads others)."
        ) from None
    except LookupError:
        raise InputError(
            f"There is no encoding called {encoding!r}. Try utf-8, cp1252 or utf-16."
        ) from None
    lines = [found[0] for found in itertools.islice(re.finditer(r".*\n|.+", text), 2000)]
    try:
        layout = find_layout(lines, wanted, unnamed)
    except InputError as problem:
        raise InputError(f"{source} {problem}.") from None
    separator, width, above = layout.separator, len(layout.header), layout.lines_before_data
    decimal = decimal or numerals.evident_mark(itertools.chain(*layout.sample))
    body = text[sum(map(len, lines[:above])) :].encode()
    # pandas reads plain numbers. A column with anything else in it stays text until it is asked for.
    cells = _split(body, separator, width, decimal or numerals.usual_mark(separator), source, above)
    cells.index += above + 1
    gaps = np.array([cells[j].isna() | (cells[j].dtype == "str" and cells[j] == "") for j in cells])
    overflows = ~gaps[width]
    # A row of NAs is an observation, and an empty row is not. A quoted cell can span lines.
    if gaps.all(axis=0).any() or body.count(b"\n") + (not body.endswith(b"\n")) > len(cells):
        rows = csv.reader(io.StringIO(body.decode()), delimiter=separator, skipinitialspace=True)
        ends, filled = np.array([(rows.line_num, any(map(str.strip, row))) for row in rows]).T
        cells.index = pd.Index(np.append(0, ends[:-1]) + above + 1)
        cells, overflows = cells[filled > 0], overflows[filled > 0]
    if overflows.any():
        raise _too_wide(source, cells.index[overflows][0], width)
    _refuse_totals(cells, source)
    named = [j for j, name in enumerate(layout.header) if name]
    names = [" ".join(layout.header[j].split()) for j in named]
    return Table(source, names, cells[named], separator, decimal)


def _split(
    body: bytes, separator: str, width: int, mark: str, source: str, above: int
) -> pd.DataFrame:
    """The fields of every line, with one column more than the header has, to catch what overflows."""
    # pandas goes by the first row's width, so the first is an empty one of ours.
    content = separator.join(['""'] * (width + 1)).encode() + b"\n" + body
    read = partial(
        pd.read_csv,
        sep=separator,
        header=None,
        skip_blank_lines=False,
        skipinitialspace=True,
        keep_default_na=False,
        low_memory=False,
    )
    try:
        cells = read(io.BytesIO(content), decimal=mark, na_values=["", "NA"])
    except pd.errors.ParserError as problem:
        if found := re.search(r"in line (\d+)", str(problem)):
            raise _too_wide(source, int(found[1]) - 1 + above, width) from None
        raise InputError(
            f"{source} has a quotation mark that is never closed. Close or remove it."
        ) from None
    cells = cells.iloc[1:]
    # An empty field is a missing number, but among text it is the empty text, as in R.
    if gappy := [j for j in cells if cells[j].dtype == "str" and cells[j].hasnans]:
        cells[gappy] = read(io.BytesIO(content), usecols=gappy, dtype="str", na_values=["NA"]).iloc[
            1:
        ]
    return cells.reset_index(drop=True)


def _too_wide(source: str, line: int, width: int) -> InputError:
    return InputError(
        f"{source}, line {line} has more fields than the {width} expected. "
        "Put quotes around values that hold the separator, or give every column a name."
    )


def _refuse_totals(cells: pd.DataFrame, source: str) -> None:
    """A spreadsheet's closing row of totals would otherwise pass for one more observation."""
    for (line, j), cell in cells.iloc[-CLOSING_ROWS:].select_dtypes("str").stack().dropna().items():
        if TOTAL.fullmatch(cell.strip()) and (cells[j] == cell).sum() == 1:
            raise InputError(
                f"{source}, line {line} is a row of totals ({cell!r}). Delete or rename it."
            )
