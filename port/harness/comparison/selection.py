"""Which fields, columns or variables to compare, and under what names."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self

from port.errors import InputError
from port.harness.names import same_name

Names = str | Iterable[str] | None
Path = tuple[str, ...]
"""A field's name, after those of the fields that hold it, as in fit$coefficients."""


@dataclass(frozen=True)
class Selection:
    """The options `only`, `ignore` and `rename`, at one place in a value."""

    only: frozenset[Path] = frozenset()
    ignore: frozenset[Path] = frozenset()
    rename: Mapping[Path, str] = field(default_factory=dict)
    """Python's name for each of R's."""
    path: Path = ()
    seen: set[Path] = field(default_factory=set)
    """The fields that were met. All the places of one comparison share it."""

    @classmethod
    def of(cls, only: Names, ignore: Names, rename: Mapping[str, str] | None) -> Self:
        """Read the options as users give them."""
        if not isinstance(rename, Mapping | None):
            raise InputError('rename takes a dict from R\'s names to Python\'s: {"b": "beta"}.')
        chosen = _paths("only", () if only is None else only)
        if only is not None and not chosen:
            raise InputError("only names nothing to compare. Give it a name, or leave it out.")
        renamed = {_path("rename", name): new for name, new in (rename or {}).items()}
        return cls(chosen, _paths("ignore", ignore or ()), renamed)

    def __bool__(self) -> bool:
        return bool(self.only or self.ignore or self.rename)

    def inside(self, name: str | None) -> Self:
        """The selection within a field. Unnamed parts all share their holder's."""
        if name is None or not self:
            return self
        path = (*self.path, _plain(name))
        return type(self)(self.only, self.ignore, self.rename, path, self.seen)

    def takes(self, name: str) -> bool:
        """Whether the field that R calls this is to be compared."""
        path = (*self.path, _plain(name))
        self.seen.add(path)
        if path in self.ignore:
            return False
        return not self.only or any(_overlap(path, chosen) for chosen in self.only)

    def in_r(self, python_name: str) -> str:
        """R's name for one of Python's fields."""
        for path, name in self.rename.items():
            if path[:-1] == self.path and name == python_name:
                return path[-1]
        return python_name

    def is_replaced(self, python_name: str) -> bool:
        """Whether another of Python's fields has been given the place of this one."""
        renamed = self.rename.get((*self.path, _plain(python_name)), python_name)
        return renamed != python_name and self.in_r(python_name) == python_name

    def refuse_unknown_names(self, noun: str) -> None:
        """A misspelt name would otherwise compare too little, or too much, without a word."""
        options = {"only": self.only, "ignore": self.ignore, "rename": self.rename.keys()}
        for option, paths in options.items():
            for path in sorted(paths - self.seen):
                raise InputError(
                    f"{option} names {'$'.join(path)}, but there is no such {noun}. "
                    "Check its spelling. Name a field inside another as outer$inner."
                )


def _plain(name: str) -> str:
    return str(same_name(name))


def _path(option: str, name: object) -> Path:
    if not isinstance(name, str):
        raise InputError(f"{option} takes names as text, not {name!r}.")
    return tuple(map(_plain, name.split("$")))


def _paths(option: str, names: str | Iterable[str]) -> frozenset[Path]:
    several = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    return frozenset(_path(option, name) for name in several)


def _overlap(one: Path, other: Path) -> bool:
    """Whether either field is the other, or lies inside it."""
    shared = min(len(one), len(other))
    return one[:shared] == other[:shared]
