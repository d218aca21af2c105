"""The one reader of users' tables."""

from port.tables.reader import parse_table, read_table
from port.tables.table import Table

__all__ = ["Table", "parse_table", "read_table"]
