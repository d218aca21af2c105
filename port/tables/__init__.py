"""The one reader of users' tables."""

from port.tables.reader import Table, parse_table, read_table

__all__ = ["Table", "parse_table", "read_table"]
