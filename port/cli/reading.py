"""Read a table as the command's options say."""

import argparse
import os
from collections.abc import Collection

from port.tables import Table, read_table
from port.tables.numerals import MARKS


def read(
    file: str | os.PathLike[str], wanted: Collection[str], arguments: argparse.Namespace
) -> Table:
    """`read_table`, with the options for reading tables."""
    decimal = MARKS.get(arguments.decimal)
    is_new_rows = file == getattr(arguments, "predict", None) != getattr(arguments, "file", None)
    return read_table(
        file,
        wanted=wanted,
        decimal=decimal,
        dates=arguments.dates,
        sheet=None if is_new_rows else arguments.sheet,
        encoding=arguments.encoding,
    )
