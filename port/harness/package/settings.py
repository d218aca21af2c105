"""What a port's author has declared in `[tool.lsqport]`."""

import tomllib
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from port.errors import InputError

FORMS = {
    "rename": "a table from R's names to the port's, as in { rmse = \"root_error\" }",
    "ignore": 'a table from R\'s names to reasons, as in { "fit$call" = "Python has no calls." }',
    "calls": 'a list of R code, as in ["rmse(1:3, c(1, 2, 5))"]',
    "differences": "a list of tables, each with a function, a condition named when, and a reason",
    "rtol": "a number",
    "atol": "a number",
}


class Difference(NamedTuple):
    """Inputs on which the port is meant to differ."""

    function: str
    when: str
    """R code that is true of those arguments."""
    reason: str


@dataclass
class Declared:
    """A name is a function's, or that of a field or an argument after it, as in fit$call."""

    rename: dict[str, str] = field(default_factory=dict)
    ignore: dict[str, str] = field(default_factory=dict)
    calls: list[str] = field(default_factory=list)
    differences: list[Difference] = field(default_factory=list)
    tolerance: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def near(cls, place: Path) -> Self:
        """Read the nearest pyproject.toml to a port, if there is one."""
        files = [folder / "pyproject.toml" for folder in [place, *place.parents]]
        file = next((each for each in files if each.is_file()), None)
        if file is None:
            return cls()
        try:
            table = tomllib.loads(file.read_text("utf-8-sig")).get("tool", {}).get("lsqport", {})
        except (tomllib.TOMLDecodeError, UnicodeDecodeError) as problem:
            raise InputError(f"Cannot read {file}: {problem}. Mend it.") from None
        for key, value in table.items():
            if key not in FORMS:
                raise InputError(f"[tool.lsqport] has no setting {key}. Use {', '.join(FORMS)}.")
            if not _is_well_formed(key, value):
                raise InputError(f"In [tool.lsqport], {key} must be {FORMS[key]}.")
        return cls(
            table.get("rename", {}),
            table.get("ignore", {}),
            table.get("calls", []),
            [Difference(**each) for each in table.get("differences", [])],
            {name: table[name] for name in ("rtol", "atol") if name in table},
        )

    def conditions(self, function: str) -> list[str]:
        """Those of the differences that are declared for a function."""
        return [each.when for each in self.differences if each.function == function]

    def renamed_in(self, function: str) -> dict[str, str]:
        """The port's names for a function's arguments and fields."""
        return _inside(function, self.rename)

    def ignored_in(self, function: str) -> dict[str, str]:
        """The fields of a function's result that are left out."""
        return _inside(function, self.ignore)

    def refuse_unknown_names(self, functions: Collection[str], further: list[str]) -> None:
        """A misspelt name would otherwise declare nothing, without a word."""
        names = [*self.rename, *self.ignore, *(each.function for each in self.differences)]
        for name in [*names, *further]:
            is_a_field = name not in further and name.partition("$")[0] in functions
            if name not in functions and not is_a_field:
                raise InputError(f"R's side has no function {name}. Check the spelling.")


def _inside(function: str, table: dict[str, str]) -> dict[str, str]:
    start = f"{function}$"
    return {
        name.removeprefix(start): text for name, text in table.items() if name.startswith(start)
    }


def _is_well_formed(key: str, value: Any) -> bool:
    if key in ("rtol", "atol"):
        return type(value) in (int, float)
    if key == "differences":
        return isinstance(value, list) and all(
            _is_well_formed("ignore", each) and set(each) == set(Difference._fields)
            for each in value
        )
    if not isinstance(value, list if key == "calls" else dict):
        return False
    texts = value.values() if isinstance(value, dict) else value
    return all(isinstance(text, str) and text.strip() for text in texts)
