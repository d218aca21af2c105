"""Work out from a table's first lines what separates its fields, and where its header is."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from port.errors import InputError
from port.tables import first_row, names
from port.tables.numerals import is_number, is_word

SEPARATORS = ["\t", ";", ",", "|", " "]  # on a tie the first wins: a comma may be a decimal mark
SAMPLE_ROWS = 200
MOST_TITLE_ROWS = 50
ONE_VALUE_OF_RS = re.compile(r"""( "(?:[^"]|"")*"? | [-+\d.,:e ]+ | -?[A-Za-z]+ )\n?""", re.VERBOSE)

Row = list[str]


@dataclass(frozen=True)
class Layout:
    """How a table is laid out."""

    separator: str
    header: Row
    """One name for each field of a data row. R's row-name column has the name ""."""
    lines_before_data: int
    sample: list[Row]
    """The first rows of data."""
    has_quoted_header: bool = False
    """Whether the very first line is a header with every name in quotes, as R writes one."""

    def sample_of(self, column: int) -> list[str]:
        """The first cells of a column."""
        return [row[column] for row in self.sample if column < len(row)]

    def numeric_columns(self) -> list[int]:
        """The columns that start with more numbers than words."""
        numeric = []
        for column in range(len(self.header)):
            cells = self.sample_of(column)[:20]
            if sum(map(is_number, cells)) > sum(map(is_word, cells)):
                numeric.append(column)
        return numeric


class _Line(NamedTuple):
    """A row, and the number of the line on which it ends."""

    number: int
    cells: Row


class _Score(NamedTuple):
    """How well a separator accounts for the lines. Earlier fields outweigh later ones."""

    names_found: int
    has_quoted_header: bool
    splits_at_a_sign: bool
    has_numbers: bool
    share_of_regular_rows: float
    has_several_columns: bool


def find_layout(
    lines: list[str],
    source: str,
    wanted: Collection[str],
    separators: Sequence[str] = SEPARATORS,
) -> Layout:
    """Try each separator, and return the layout that fits best.

    The names `wanted` from the table help to find its header.
    """
    attempts = [_attempt(lines, separator, wanted, has_names=True) for separator in separators]
    best = _best([layout for layout in attempts if layout is not None], source, wanted)

    named = [name for name in best.header if name]
    if all(map(is_number, named)) and not (best.has_quoted_header or set(named) & set(wanted)):
        raise InputError(
            f"{source} starts with numbers ({', '.join(named[:3])}), not with column names. "
            "Add a header row."
        )
    return best


def find_typed_layout(lines: list[str], source: str, has_names: bool | None) -> Layout:
    """Do as `find_layout` does, for typed text, which need not have a header.

    If `has_names` is None, the first row decides. Columns with no header are named x and y, or
    by their numbers if there are more.
    """
    attempts = [_attempt(lines, separator, (), has_names) for separator in SEPARATORS]
    layouts = [layout for layout in attempts if layout is not None]
    if any(map(_is_bare_pairs, layouts)):  # "1,5 2,5" is a pair, and not three columns
        layouts = [each for each in layouts if each.lines_before_data or len(each.header) == 2]
    best = _best(layouts, source, ())
    if best.lines_before_data > 0:
        return best

    _refuse_two_readings(best, layouts, source)
    if len(best.sample[0]) == 1 and any(len(row) > 1 for row in best.sample):
        number = next(number for number, line in enumerate(lines, 1) if line.strip())
        example = next(line for line in lines if best.separator in line.strip()).strip()
        raise InputError(
            f"{source}, line {number} is neither a row like {example[:40]!r} nor the names of "
            "its columns. Write it as the others are written, or delete it."
        )
    return best


def _best(layouts: list[Layout], source: str, wanted: Collection[str]) -> Layout:
    if not layouts:
        raise InputError(
            f"{source} has no rows of data under a header. Check that it is the right file."
        )
    return max(layouts, key=lambda layout: _score(layout, wanted))


def _score(layout: Layout, wanted: Collection[str]) -> _Score:
    width = len(layout.header)
    regular = sum(len(row) == width for row in layout.sample) / len(layout.sample)
    return _Score(
        names_found=_names_found(layout.header, wanted),
        has_quoted_header=layout.has_quoted_header,
        splits_at_a_sign=width > 1 and regular >= 0.5 and layout.separator != " ",
        has_numbers=any(is_number(cell) for row in layout.sample[:20] for cell in row),
        share_of_regular_rows=regular,
        has_several_columns=width > 1,
    )


def _names_found(row: Row, wanted: Collection[str]) -> int:
    return sum(1 for name in wanted if name in row or names.find(name, row))


def _refuse_two_readings(best: Layout, layouts: list[Layout], source: str) -> None:
    """Without a header, "1 100,5" is 1 and 100.5, or else 1100 and 5."""
    if len(best.sample[0]) < 2:
        return
    for other in layouts:
        splits_otherwise = other.sample != best.sample and other.lines_before_data == 0
        if splits_otherwise and all(_is_pair_of_numbers(row) for row in other.sample):
            one = " and ".join(best.sample[0])
            another = " and ".join(other.sample[0])
            raise InputError(
                f"{source}, line 1 could be {one}, or {another}. "
                "Put a semicolon between the two numbers on each line."
            )


def _is_pair_of_numbers(row: Row) -> bool:
    return len(row) == 2 and not any(map(is_word, row))


def _is_bare_pairs(layout: Layout) -> bool:
    pairs = sum(map(_is_pair_of_numbers, layout.sample))
    return layout.lines_before_data == 0 and 2 * pairs > len(layout.sample)


def _attempt(
    lines: list[str], separator: str, wanted: Collection[str], has_names: bool | None
) -> Layout | None:
    """The layout if this is the separator, or None if it cannot be."""
    has_quoted_header = bool(lines) and _is_quoted_header(lines[0], separator)
    if has_quoted_header:
        lines = [with_doubled_quotes(line, separator) for line in lines]
    rows = _split(lines, separator, keep_empty_text=has_quoted_header)
    if not rows:
        return None

    if has_quoted_header and len(rows[0].cells) == 1:
        has_quoted_header = _heads_one_column(rows, lines, separator, wanted)
    top = 0 if has_quoted_header else _header_row(rows, wanted)
    if has_names is None:
        has_names = _is_header(rows[top:], lines, separator)
    if not has_names:
        bare = Layout(separator, _made_up_names(rows[top:]), 0, [row.cells for row in rows])
        return bare if separator != " " or _spaces_separate(bare, lines, wanted) else None
    if len(rows) < 2:
        return None

    header = rows[top].cells
    sample = [row.cells for row in rows[top + 1 :]]
    first_line = lines[rows[top].number :][0]
    if _has_row_names(header, sample, first_line, separator):
        header = ["", *header]
    # Every row may end in separators that the header lacks.
    lengths = [len(row) for row in sample if not any(row[len(header) :])]
    header = header + [""] * (min(lengths, default=0) - len(header))

    layout = Layout(separator, header, rows[top].number, sample, has_quoted_header)
    if separator == " " and not _spaces_separate(layout, lines, wanted):
        return None
    if separator == "\t" and has_quoted_header and _is_one_column_of_write_csv2(layout, lines):
        return Layout(";", header, 1, sample, has_quoted_header)
    return layout


def with_doubled_quotes(text: str, separator: str) -> str:
    """R's `write.table` puts a backslash before a quote inside text, where a CSV doubles it."""
    if separator in " \t":
        return text.replace('\\"', '""')
    return text


def _split(lines: list[str], separator: str, *, keep_empty_text: bool) -> list[_Line]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows = []
    try:
        for raw in itertools.islice(reader, SAMPLE_ROWS):
            cells = [cell.strip() for cell in raw]
            is_hint = reader.line_num == 1 and cells[:1] == ["sep="]
            is_quoted = keep_empty_text and lines[reader.line_num - 1].startswith('"')
            if (any(cells) or is_quoted) and not is_hint:
                rows.append(_Line(reader.line_num, cells))
    except csv.Error:
        return []
    return rows


def _is_quoted_header(line: str, separator: str) -> bool:
    name = r'"(?:[^"]|""|\\")+"'
    between = re.escape(separator)
    return bool(re.fullmatch(rf'(?:""{between})?{name}(?:{between}{name})*\n?', line))


def _heads_one_column(
    rows: list[_Line], lines: list[str], separator: str, wanted: Collection[str]
) -> bool:
    """Tell one quoted name, with or without row names below it, from a quoted title."""
    if len(rows) > 2 and _names_found(rows[1].cells, wanted) > _names_found(rows[0].cells, wanted):
        return False
    widths = {len(row.cells) for row in rows[1:]}
    starts = [lines[row.number] for row in rows[:-1]]
    if widths == {2}:
        row_name = re.compile(rf'"(?:[^"]|"")*"{re.escape(separator)}')
        return all(map(row_name.match, starts))
    return widths == {1} and all(map(ONE_VALUE_OF_RS.fullmatch, starts))


def _is_one_column_of_write_csv2(layout: Layout, lines: list[str]) -> bool:
    """Such a file has no semicolons, but its unquoted commas can only be decimal marks."""
    return len(layout.header) == 1 and any("," in line and is_number(line) for line in lines)


def _spaces_separate(layout: Layout, lines: list[str], wanted: Collection[str]) -> bool:
    """Spaces also stand inside names and values, so they separate fields only on evidence."""
    if all(cell.endswith((",", ";")) for cell in layout.sample_of(0)):
        return layout.has_quoted_header
    return (
        lines[0].startswith('"')
        or _names_found(layout.header, wanted) > 0
        or bool(layout.numeric_columns())
    )


def _is_header(rows: list[_Line], lines: list[str], separator: str) -> bool:
    """Whether the first of these rows is names. Numbers are, if only they are in quotes."""
    if len(rows[0].cells) == 1 and any(len(row.cells) > 1 for row in rows):
        return False
    is_quoted = [_is_quoted_header(lines[row.number - 1], separator) for row in rows[:2]]
    if is_quoted == [True, False]:
        return True
    return not first_row.is_data(rows[0].cells, [row.cells for row in rows[1:]])


def _made_up_names(rows: list[_Line]) -> Row:
    widths = [len(row.cells) for row in rows]
    width = widths[0] if widths[0] > 1 else max(widths)
    if width <= 2:
        return ["x", "y"]
    return [f"column {number}" for number in range(1, width + 1)]


def _header_row(rows: list[_Line], wanted: Collection[str]) -> int:
    """The first row that has the wanted names or, failing that, fills the table's width."""
    filled = [sum(map(bool, row.cells)) for row in rows]
    width = Counter(reversed(filled)).most_common(1)[0][0]
    candidates = []
    for i in range(min(len(rows) - 1, MOST_TITLE_ROWS)):
        cells = rows[i].cells
        lacks_only_a_corner = filled[i] == width - 1 and not cells[0] and len(cells) == width
        if filled[i] >= min(width, max(2, width - 1)) or lacks_only_a_corner:
            candidates.append(i)
    if not candidates or _counts_its_rows(rows):
        return 0

    best = max(candidates, key=lambda i: _names_found(rows[i].cells, wanted))
    if _names_found(rows[best].cells, wanted):
        return best
    for i, following in itertools.pairwise(candidates):
        if not _is_title(rows, i, following):
            return i
    return candidates[-1]


def _is_title(rows: list[_Line], i: int, following: int) -> bool:
    """A title can be as wide as the table. Then a row of words follows, with numbers under it."""
    title = rows[i]
    header = rows[following]
    if any(map(is_number, header.cells)):
        return False
    under_words = []
    for row in rows[following + 1 : following + 21]:
        for cell, name in zip(row.cells, header.cells, strict=False):
            if is_word(name):
                under_words.append(cell)
    if not any(map(is_number, under_words)):
        return False
    is_narrower = sum(map(bool, title.cells[1:])) < sum(map(bool, header.cells[1:]))
    is_set_apart = header.number - title.number > rows[following + 1].number - header.number
    return is_narrower or is_set_apart


def _counts_its_rows(rows: list[_Line]) -> bool:
    """Whether the rows below the first are one field wider, and start with 1, 2, 3 and so on."""
    width = len(rows[0].cells) + 1
    return all(
        len(row.cells) == width and row.cells[0] == str(i) for i, row in enumerate(rows[1:], 1)
    )


def _has_row_names(header: Row, sample: list[Row], first_line: str, separator: str) -> bool:
    """R's `write.table` gives row names no heading. An unquoted comma must not pass for that."""
    if any(len(row) != len(header) + 1 for row in sample):
        return False
    firsts = [row[0] for row in sample]
    if first_line.startswith('"'):
        return any(row[-1] for row in sample) or first_line.rstrip().endswith('""')
    if not any(row[-1] for row in sample):
        return False
    if separator == ",":
        return False
    if firsts == [str(i + 1) for i in range(len(firsts))]:
        return True
    if len(header) == 1 and separator == " ":  # "Route 66" is one value
        return False
    return not any(map(is_number, firsts))
