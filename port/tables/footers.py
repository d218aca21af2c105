"""What stands under a table without being data: notes, code fences and rows of totals."""

import csv
import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from port.tables.layout import Layout
from port.tables.numerals import is_word

CLOSING_ROWS = 10
FENCE = re.compile(r"\s*(```+|~~~+)\s*")
CREDIT = re.compile(r"(sources?|notes?): ", re.IGNORECASE)
TOTAL = re.compile(r"(grand |sub)?(totals?|sum|summe):?", re.IGNORECASE)
AVERAGE = re.compile(r"(average|mean):?", re.IGNORECASE)
OTHER_STATISTIC = re.compile(r"(median|min|max|count|n|sd|st\.? ?dev\.?):?", re.IGNORECASE)


def without_notes(body: str, layout: Layout) -> str:
    """The rows of data, less any closing lines that hold only a note or a code fence."""
    end = len(body)
    end_of_data = len(body)
    while end > 0:
        start = body.rfind("\n", 0, end - 1) + 1
        line = body[start:end].rstrip("\n")
        if start > 0 and _is_note(line, layout):
            end_of_data = start
        elif line.strip(f" {layout.separator}"):
            break
        end = start
    return body[:end_of_data]


def _is_note(line: str, layout: Layout) -> bool:
    """Whether a line is a fence, a credit, or lone text that column 0 would not hold."""
    if FENCE.fullmatch(line) or (CREDIT.match(line) and not CREDIT.match(layout.sample[0][0])):
        return True
    ends_a_longer_cell = line.count('"') % 2 == 1
    if len(layout.header) < 2 or ends_a_longer_cell or len(line) > 10_000:
        return False
    cells = next(csv.reader([line], delimiter=layout.separator), [""]) or [""]
    note = cells[0].strip()
    if any(cell.strip() for cell in cells[1:]) or not is_word(note):
        return False
    if re.match(r"\W*\d", note) or note in layout.sample_of(0)[:-CLOSING_ROWS]:
        return False  # a mistyped row, or one of a known category that ends early
    # With all its separators, it could be a row whose other values are missing.
    return len(cells) == 1 or 0 in layout.numeric_columns() or ": " in note


class SummaryRow(NamedTuple):
    """One of the last rows, with a label that may mark it as a total or an average."""

    line: int
    column: int
    label: str

    @property
    def is_total(self) -> bool:
        """Whether the label speaks of a sum, and not of an average."""
        return bool(TOTAL.fullmatch(self.label))

    def sums_up(self, column: pd.Series, above: int, *, roughly: bool) -> bool:
        """Whether its number is the sum or mean of the lines before `above`, as far as it shows."""
        shown = float(column[self.line])
        earlier = column[column.index < above].dropna().to_numpy(float)
        if len(earlier) < 2 or not np.isfinite(shown):
            return False
        decimals = next((places for places in range(12) if round(shown, places) == shown), 12)
        allowed = 0.5 * 10.0**-decimals + 1e-9 * abs(shown)
        if not roughly:
            allowed = min(allowed, 0.005 * abs(shown))
        expected = earlier.sum() if self.is_total else earlier.mean()
        return bool(abs(shown - expected) <= allowed)


def summary_rows(cells: pd.DataFrame) -> list[SummaryRow]:
    """The closing rows that have such a label. An average with data below it is not one."""
    found = []
    closing = cells.iloc[-CLOSING_ROWS:]
    for column, dtype in enumerate(cells.dtypes):
        if dtype.kind != "O":
            continue
        has_data_below = False
        for line, cell in closing[column].dropna()[::-1].items():
            label = str(cell).strip()
            is_average = AVERAGE.fullmatch(label) and not has_data_below
            if TOTAL.fullmatch(label) or (is_average and cells[column].eq(cell).sum() == 1):
                found.append(SummaryRow(int(str(line)), column, label))
            elif not OTHER_STATISTIC.fullmatch(label):
                has_data_below = True
    return sorted(found)
