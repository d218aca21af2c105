"""Split the rows of a table into fields."""

import csv
import io
import re
from typing import Any

import numpy as np
import pandas as pd

from port.errors import InputError
from port.numerics.checks import Booleans
from port.numerics.exact_csv import read_csv
from port.numerics.frames import to_text
from port.tables.layout import Layout


class Fields:
    """The fields of every row that is not empty, indexed by line number.

    `cells` has a column for each field. pandas reads those that hold only plain numbers with the
    decimal mark `mark`. Any other column stays text until someone asks for it.
    """

    def __init__(self, body: str, layout: Layout, mark: str, source: str) -> None:
        self.layout = layout
        self.mark = mark
        self.source = source
        # pandas takes the table's width from its first row. So the first row is one of ours, with
        # a field more than the header has, to catch whatever overflows.
        width = len(layout.header)
        first_row = layout.separator.join(["0"] * (width + 1))
        self._content = f"{first_row}\n{body}".encode()

        cells = self._read(decimal=mark, na_values=["", "NA"], dtype_backend="numpy_nullable")
        gaps = cells.isna().to_numpy()
        line_numbers = np.arange(len(cells)) + layout.lines_before_data + 1
        self._is_filled: Booleans = np.ones(len(cells), bool)
        # A row of NAs is an observation, but an empty row is not. A quoted cell can span lines.
        if gaps.all(axis=1).any() or body.rstrip("\n").count("\n") >= len(cells):
            line_numbers = self._find_empty_rows(body)

        overflows = ~gaps[:, width] & self._is_filled
        if overflows.any():
            raise self._too_wide(line_numbers[overflows][0])
        cells.index = pd.Index(line_numbers)
        self.cells = cells if self._is_filled.all() else cells[self._is_filled]

    def text(self, column: int) -> pd.Series:
        """A column's fields as they were written, less the spaces around them."""
        cells = self.cells[column]
        if cells.dtype.kind != "O" or cells.hasnans:
            written = self._read(usecols=[column], dtype=str, na_filter=False)[column]
            cells = written[self._is_filled].set_axis(self.cells.index).fillna("")
        return to_text(cells).str.strip()

    def _read(self, **options: Any) -> pd.DataFrame:
        try:
            cells = read_csv(
                io.BytesIO(self._content),
                sep=self.layout.separator,
                header=None,
                skip_blank_lines=False,
                skipinitialspace=True,
                keep_default_na=False,
                low_memory=False,
                **options,
            )
        except pd.errors.ParserError as problem:
            if found := re.search(r"in line (\d+)", str(problem)):
                raise self._too_wide(int(found[1]) - 1 + self.layout.lines_before_data) from None
            found = re.search(r"at row (\d+)", str(problem))
            where = f", line {int(found[1]) + self.layout.lines_before_data}" if found else ""
            raise InputError(
                f"{self.source}{where} has a quotation mark that is never closed. "
                "Close or remove it."
            ) from None
        return cells.iloc[1:]

    def _find_empty_rows(self, body: str) -> np.ndarray:
        """Note which rows are empty, and return the line on which each row starts."""
        lines = io.StringIO(body).readlines()
        reader = csv.reader(lines, delimiter=self.layout.separator, skipinitialspace=True)
        starts = []
        start = 0
        for i, row in enumerate(reader):
            is_empty_text = self.layout.has_quoted_header and lines[start].startswith('"')
            self._is_filled[i] = is_empty_text or any(map(str.strip, row))
            starts.append(start)
            start = reader.line_num
        return np.array(starts) + self.layout.lines_before_data + 1

    def _too_wide(self, line: int) -> InputError:
        return InputError(
            f"{self.source}, line {line} has more fields than the {len(self.layout.header)} "
            "expected. Put quotes around values that hold the separator, or give every column a "
            "name."
        )
