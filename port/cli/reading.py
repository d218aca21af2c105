"""Read a table as the command's options say."""

import argparse
import os
from collections.abc import Collection

from port.tables import Table, read_table
from port.tables.numerals import MARKS


def read(
    file: str | os.PathLike[str], wanted: Collection[str], arguments: argparse.Namespace
) -> Table:
    """`read_table`, with --decimal and --encoding."""
    decimal = MARKS.get(arguments.decimal)
    return read_table(file, wanted=wanted, decimal=decimal, encoding=arguments.encoding)
