"""Read tables as spreadsheets and R save them, or say why a file is in doubt."""

import itertools
import os
import re
import unicodedata
from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from port.errors import InputError
from port.tables import formats, numerals, workbooks
from port.tables.dates import ORDERS
from port.tables.fields import Fields
from port.tables.footers import without_notes
from port.tables.layout import SEPARATORS, find_layout, find_typed_layout, with_doubled_quotes
from port.tables.sheet_table import SheetTable
from port.tables.stored import StoredTable
from port.tables.table import Table
from port.tables.text_table import TextTable

MAX_BYTES = 2**31
SAMPLE_LINES = 2000


def read_table(
    file: str | os.PathLike[str],
    *,
    wanted: Collection[str] = (),
    decimal: str | None = None,
    dates: str | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> Table:
    """Read a CSV or TSV file however it was saved, a workbook, R's data or Parquet.

    Parameters
    ----------
    file : str or path
        Up to 2 GB. The end of its name tells its format.
    wanted : collection of str
        The columns that you will use. Their names help to find the header.
    decimal : {".", ","}, optional
        The decimal mark, for a text file that leaves it in doubt.
    dates : {"dmy", "mdy", "ymd"}, optional
        The order of day, month and year, for a text file that leaves it in doubt.
    sheet : str, optional
        The name of a workbook's sheet, or of a data frame in an .RData file.
    encoding : str

    Returns
    -------
    Table
        Call its `frame()` for a DataFrame.

    Notes
    -----
    This stands for R's `read.csv`, `read.csv2` and `read.table` together. It finds the separator,
    the decimal mark and the header itself. Where two readings are possible, it raises an
    `InputError` that names the line and the remedy. A workbook, R's data and Parquet keep the
    types that they were saved with.

    Examples
    --------
    >>> from pathlib import Path
    >>> from port import read_table
    >>> _ = Path("rates.csv").write_text("Survey\\n\\nyear;rate\\n2001;1,5\\n")
    >>> read_table("rates.csv").frame()
       year  rate
    4  2001   1.5
    """
    try:
        if Path(file).stat().st_size > MAX_BYTES:
            raise InputError(
                f"{file} is over the limit of 2 GB. Keep only the rows and columns that you need."
            )
        content = Path(file).read_bytes()
    except OSError as problem:
        raise InputError(f"Cannot read {file}: {problem.strerror}. Check the path.") from None
    source = str(file)
    parse = partial(parse_table, wanted=wanted, decimal=decimal, dates=dates)
    format = formats.format_of(source)
    if format is None:
        if sheet is not None:
            raise InputError(f"{source} is text, and has no sheets. Name none.")
        return parse(content, source, encoding=encoding)

    tables = format.tables(content, source)
    suitable = [name for name, table in tables.items() if _has_columns(table, wanted)]
    table = tables[formats.chosen(list(tables), suitable, sheet, source)]
    if isinstance(table, pd.DataFrame):
        return StoredTable(table, source)
    outline = parse(workbooks.as_text(table).encode(), source, separators=["\t"])
    return SheetTable(outline, table)


def _has_columns(table: pd.DataFrame | workbooks.Sheet, wanted: Collection[str]) -> bool:
    return workbooks.has_columns([[*table]] if isinstance(table, pd.DataFrame) else table, wanted)


def parse_table(
    content: bytes,
    source: str,
    *,
    wanted: Collection[str] = (),
    decimal: str | None = None,
    dates: str | None = None,
    encoding: str = "utf-8",
    is_typed: bool = False,
    has_names: bool | None = None,
    separators: Sequence[str] = SEPARATORS,
) -> TextTable:
    """Do as `read_table` does, for the bytes of a text.

    `source` names them in messages. Text that `is_typed` has no footnotes, and need have no
    header. `has_names` says whether it does, in place of a guess.
    """
    if decimal not in (None, ".", ","):
        raise InputError(f'decimal must be "." or ",", not {decimal!r}.')
    if dates not in (None, *ORDERS):
        raise InputError(f"dates must be one of {', '.join(ORDERS)}, not {dates!r}.")
    text = decoded(content, source, encoding)
    lines = [line[0] for line in itertools.islice(re.finditer(r".*\n|.+", text), SAMPLE_LINES)]
    if is_typed:
        layout = find_typed_layout(lines, source, has_names)
    else:
        layout = find_layout(lines, source, wanted, separators)

    body = text[sum(map(len, lines[: layout.lines_before_data])) :]
    if layout.has_quoted_header:
        body = with_doubled_quotes(body, layout.separator)
    # This guess only lets pandas read plain numbers quickly. A column that is used checks it.
    likely_mark = numerals.evident_mark(itertools.chain(*layout.sample))
    mark = decimal or likely_mark or numerals.usual_mark(layout.separator)
    fields = Fields(body if is_typed else without_notes(body, layout), layout, mark, source)
    return TextTable(fields, wanted, decimal, dates)


def decoded(content: bytes, source: str, encoding: str) -> str:
    """The text, with one kind of line end and one form for each accented letter."""
    try:
        text = content.decode(encoding).removeprefix("\ufeff")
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
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text)
