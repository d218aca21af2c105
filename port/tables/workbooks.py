"""The cells of a workbook's sheets, and how they look as text."""

import csv
import datetime
import io
from collections.abc import Collection

from port.tables import names
from port.tables.stored import seconds_of

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TITLE_ROWS = 50

Sheet = list[list[object]]


def sheets(content: bytes) -> dict[str, Sheet]:
    """The cells of each sheet that has any, from A1."""
    from python_calamine import CalamineWorkbook

    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    found: dict[str, Sheet] = {}
    for name in book.sheet_names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if rows := sheet.to_python(skip_empty_area=False):
            found[name] = rows  # type: ignore[assignment]
    return found


def has_columns(sheet: Sheet, wanted: Collection[str]) -> bool:
    """Whether one of its first rows has all these names."""
    rows = ([_text(cell) for cell in row] for row in sheet[:TITLE_ROWS])
    return any(all(names.find(name, row) for name in wanted) for row in rows)


def as_text(sheet: Sheet) -> str:
    """One line for each row, with tabs between the cells."""
    out = io.StringIO()
    writer = csv.writer(out, delimiter="\t", lineterminator="\n")
    writer.writerows([_text(cell) for cell in row] for row in sheet)
    return out.getvalue()


def label(cell: object) -> str:
    """A cell as a level or a name."""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.timedelta | datetime.time):
        cell = seconds_of(cell)
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return str(cell)


def _text(cell: object) -> str:
    return " ".join(label(cell).split())
