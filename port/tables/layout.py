"""Work out from a table's first lines how it is laid out."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from port.errors import InputError
from port.tables import numerals

SEPARATORS = [
    "\t",
    ";",
    ",",
    "|",
    " ",
]  # on a tie the first wins, since a comma may be a decimal mark
SAMPLE_ROWS = 200

Row = list[str]


@dataclass(frozen=True)
class Layout:
    separator: str
    header: Row
    """One name for each field of a data row. R's row-name column has the name ""."""
    lines_before_data: int
    sample: list[Row]


def r_name(name: str) -> str:
    """The name that R's `read.csv` gives a column."""
    name = re.sub(r"[^\w.]", ".", name)
    return name if re.match(r"[^\W\d_]|\.(?!\d)", name) else f"X{name}"


def find_layout(lines: list[str], wanted: Collection[str], unnamed: Sequence[str] = ()) -> Layout:
    """The header is the first row that names the `wanted` columns or, failing that, fills the table's width.

    Given names for an `unnamed` table, a first row that starts with a number, or is a pair with one, is data.
    """
    options = [_attempt(lines, separator, wanted, unnamed) for separator in SEPARATORS]
    _, layout = max(options, key=lambda option: option[0])
    if not layout.sample:
        raise InputError("has no rows of data under a header. Check that it is the right file")
    named = [name for name in layout.header if name]
    if all(map(numerals.is_number, named)) and not set(named) & set(wanted):
        raise InputError(
            f"starts with numbers ({', '.join(named[:3])}), not with column names. Add a header row"
        )
    return layout


def _attempt(
    lines: list[str], separator: str, wanted: Collection[str], unnamed: Sequence[str]
) -> tuple[tuple[float, ...], Layout]:
    """The layout if this is the separator, after a score of how well it accounts for the lines."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        numbered = [
            (reader.line_num, [cell.strip() for cell in row])
            for row in itertools.islice(reader, SAMPLE_ROWS)
        ]
    except csv.Error:
        numbered = []
    numbered = [
        (line, row) for line, row in numbered if any(row) and not (row[0] == "sep=" and line == 1)
    ]
    if (
        unnamed
        and numbered
        and any(map(numerals.is_number, numbered[0][1][: 1 + (len(numbered[0][1]) == 2)]))
    ):
        numbered.insert(0, (0, list(unnamed)))
    rows = [row for _, row in numbered]
    if len(rows) < 2:
        return (-1,), Layout(separator, [], 0, [])
    top = 0 if numbered[0][0] == 0 else _header_row(rows, [line for line, _ in numbered], wanted)
    header, sample = rows[top], rows[top + 1 :]
    if (
        sample
        and numbered[top][0]
        and _has_row_names(header, sample, lines[numbered[top + 1][0] - 1], separator)
    ):
        header = ["", *header]
    header = header + [""] * (
        min((len(row) for row in sample if not any(row[len(header) :])), default=0) - len(header)
    )
    regular = sum(len(row) == len(header) for row in sample) / max(len(sample), 1)
    numeric = any(numerals.is_number(cell) for row in sample[:20] for cell in row)
    score = (
        _matches(header, wanted),
        len(header) > 1 and regular > 0.5 and separator != " ",
        numeric,
        regular,
        len(header) > 1,
    )
    return score, Layout(separator, header, numbered[top][0], sample)


def _matches(row: Row, wanted: Collection[str]) -> int:
    return len(set(wanted) & {*row, *map(r_name, row)})


def _header_row(rows: list[Row], lines: list[int], wanted: Collection[str]) -> int:
    filled = [sum(map(bool, row)) for row in rows]
    width = Counter(reversed(filled)).most_common(1)[0][0]
    full = [
        i for i in range(min(len(rows) - 1, 50)) if filled[i] >= min(width, max(2, width - 1))
    ] or [0]
    best = max(full, key=lambda i: _matches(rows[i], wanted))
    if _matches(rows[best], wanted):
        return best
    # A title can be as wide as the table. Then it is words above a row of words, and is narrower or set apart.
    for i, following in itertools.pairwise(full):
        words = not any(map(numerals.is_number, rows[following]))
        if not (words and (filled[i] < filled[following] or lines[following] > lines[i] + 1)):
            return i
    return full[-1]


def _has_row_names(header: Row, sample: list[Row], first_line: str, separator: str) -> bool:
    """R's `write.table` gives row names no heading. A decimal comma left unquoted must not pass for that."""
    firsts = [row[0] for row in sample]
    if any(len(row) != len(header) + 1 for row in sample) or not any(row[-1] for row in sample):
        return False
    counting = separator != "," and firsts == [str(i + 1) for i in range(len(firsts))]
    return first_line.startswith('"') or counting or not any(map(numerals.is_number, firsts))
