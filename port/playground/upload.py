"""An uploaded file as text for the data box, with the settings that keep its names and types."""

import contextlib
import csv
import io
from typing import Any, NamedTuple

import pandas as pd

from port.errors import InputError
from port.numerics.dates import unit_of
from port.playground.box import listed
from port.playground.data import refuse_too_large
from port.tables import first_row, formats, workbooks
from port.tables.footers import without_notes
from port.tables.layout import find_typed_layout
from port.tables.reader import SAMPLE_LINES, decoded


class _Contents(NamedTuple):
    text: str
    left_out: list[str]
    has_names: bool


def uploaded(content: bytes, name: str, sheet: str | None) -> dict[str, Any]:
    """The form's fields, a note on what was left out, and the sheets with the one taken."""
    format = formats.format_of(name)
    sheets = []
    if format is None:
        contents = _from_text(decoded(content, name, "utf-8"))
    else:
        tables = format.tables(content, name)
        sheets = list(tables)
        sheet = formats.chosen(sheets, sheets[:1], sheet, name)
        table = tables[sheet]
        is_frame = isinstance(table, pd.DataFrame)
        contents = _from_frame(table, name) if is_frame else _from_sheet(table)
    refuse_too_large(contents.text)

    form = {
        "data": contents.text,
        "first_row": "names" if contents.has_names else "",
        "decimal": "" if format is None else "point",
    }
    note = f"Left out: {'; '.join(contents.left_out)}." if contents.left_out else ""
    return {"form": form, "note": note, "sheets": sheets, "sheet": sheet}


def _from_text(text: str) -> _Contents:
    """A file may end in notes, which the box would take for slips."""
    lines = io.StringIO(text).readlines()
    with contextlib.suppress(InputError):  # the box will show the fault at its line
        layout = find_typed_layout(lines[:SAMPLE_LINES], "", None)
        table = without_notes(text, layout)
        notes = [i + 1 for i in range(table.count("\n"), len(lines)) if lines[i].strip()]
        left_out = [f"notes on {listed(notes, 'line')}"] if table != text else []
        return _Contents(table, left_out, layout.lines_before_data > 0)
    return _Contents(text, [], has_names=False)


def _from_frame(frame: pd.DataFrame, source: str) -> _Contents:
    """Only the columns that can be fitted, so that no text is read again as numbers."""
    can_be_fitted = []
    others = []
    for name, column in frame.items():
        can_be_fitted.append(column.dtype.kind in "biuf" or unit_of(column) is not None)
        if not can_be_fitted[-1]:
            others.append(str(name))
    if sum(can_be_fitted) < 2:
        raise InputError(
            f"{source} has fewer than two columns of numbers or dates. Convert x and y to numbers."
        )
    frame = frame.loc[:, can_be_fitted]
    logical = frame.select_dtypes(["bool", "boolean"]).columns
    frame = frame.astype(dict.fromkeys(logical, "Int64"))
    header = frame.iloc[:0].to_csv(sep="\t", index=False, quoting=csv.QUOTE_ALL)
    rows = frame.to_csv(sep="\t", index=False, header=False, na_rep="NA")
    left_out = [f"columns that are not numbers ({', '.join(others)})"] if others else []
    return _Contents(header + rows, left_out, has_names=True)


def _from_sheet(sheet: workbooks.Sheet) -> _Contents:
    """Every column but those of text that would pass for numbers, such as codes."""
    whole = _from_text(workbooks.as_text(sheet))
    sheet = sheet[: whole.text.count("\n")]
    filled = [row for row in sheet if any(cell != "" for cell in row)]
    starts_with_text = all(isinstance(cell, str) for row in filled[:1] for cell in row)

    codes = [j for j, column in enumerate(zip(*filled, strict=True)) if _holds_codes(column)]
    kept = [[cell for j, cell in enumerate(row) if j not in codes] for row in sheet]
    left_out = whole.left_out
    if codes:
        columns = listed([j + 1 for j in codes], "column")
        left_out = [*left_out, f"numbers stored as text, in {columns}"]
    return _Contents(workbooks.as_text(kept), left_out, whole.has_names or starts_with_text)


def _holds_codes(column: tuple[object, ...]) -> bool:
    cells = [cell for cell in column if cell != ""][1:]  # the first may be a name
    texts = [cell for cell in cells if isinstance(cell, str)]
    return len(texts) == len(cells) and 2 * sum(map(first_row.is_value, texts)) > len(texts)
