"""A table that has been read, whose columns are checked when they are asked for."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable

import pandas as pd

from port.errors import InputError
from port.tables import names as column_names


class Table(ABC):
    """What `read_table` returns.

    Attributes
    ----------
    names : list of str
        The names of the columns. One with no name, such as R's row names, is left out.

    Notes
    -----
    R's `read.csv` decides every column's type at once, and makes text of a column with one slip
    in it. Here a column is read when it is asked for, a slip is an error that names its line, and
    a column that nobody uses decides nothing.

    Examples
    --------
    >>> from pathlib import Path
    >>> from port import read_table
    >>> _ = Path("prices.csv").write_text("item;price\\ntea;2,5\\ncake;4\\n")
    >>> read_table("prices.csv").column("price").tolist()
    [2.5, 4.0]
    """

    def __init__(self, names: list[str], source: str) -> None:
        self.names = names
        self.source = source

    def __repr__(self) -> str:
        return f"Table(names={self.names})"

    @abstractmethod
    def __len__(self) -> int: ...

    def frame(
        self,
        names: Iterable[str] | None = None,
        *,
        categories: Collection[str] = (),
        numeric: bool = False,
    ) -> pd.DataFrame:
        """Return these columns, or all, indexed by line number.

        Parameters
        ----------
        names : iterable of str, optional
            As the file spells them, as R's `read.csv` would, or in another case.
        categories : collection of str
            Columns in which words among numbers are categories. Elsewhere they are refused.
        numeric : bool
            Whether every column has to hold finite numbers, which are then doubles, or dates.
        """
        return self._frame(self.names if names is None else names, categories, numeric)

    @abstractmethod
    def _frame(
        self, names: Iterable[str], categories: Collection[str], numeric: bool
    ) -> pd.DataFrame: ...

    def column(self, name: str) -> pd.Series:
        """Return one column: numbers, logical values, dates or text."""
        return self.frame([name])[name]

    def numbers(self, name: str) -> pd.Series:
        """Return one column that has to hold finite numbers."""
        return self.frame([name], numeric=True)[name]

    def all_names(self, preferred: Collection[str]) -> list[str]:
        """Return every column's name, in the `preferred` spelling for those that have one."""
        spellings = {self._position(name): name for name in preferred}
        names = [spellings.get(position, name) for position, name in enumerate(self.names)]
        return names + [name for name in preferred if name not in names]

    def _position(self, name: str) -> int:
        found = column_names.find(name, self.names)
        source = self.source
        if not found:
            listed = ", ".join(self.names[:30])
            if len(self.names) > 30:
                listed += ", …"
            raise InputError(f"{source} has no column {name!r}. Its columns are: {listed}.")
        if len(found) > 1:
            raise InputError(
                f"{source} has {len(found)} columns named {name!r}. Rename all but one."
            )
        return found[0]
