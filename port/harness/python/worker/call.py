"""One call of a port, on copies of its arguments."""

from __future__ import annotations

import copy
import inspect
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from ...names import paired_name, same_name
from .encoding import Encoder, dumps
from .libraries import r_generator


class NoSuchFunctionError(Exception):
    """The port's module has loaded, and lacks the name that was asked for."""


def find_function(where: str, name: str) -> Any:
    """The function that a file or a module has under a name, which may have dots in it."""
    found = module_at(where)
    for part in name.split("."):
        if not hasattr(found, part):
            raise NoSuchFunctionError(f"{Path(where).name} has no attribute {part!r}")
        found = getattr(found, part)
    return found


def module_at(where: str) -> ModuleType:
    """Import a module by its name, or by its file."""
    if not where.endswith(".py"):
        sys.path.append(str(Path.cwd()))
        return import_module(where)
    loaded = sys.modules.get(Path(where).stem)
    if loaded is not None and getattr(loaded, "__file__", None) == where:
        return loaded
    spec = spec_from_file_location(Path(where).stem, where)
    assert spec is not None and spec.loader is not None
    sys.path.insert(0, str(Path(where).parent))
    module = module_from_spec(spec)
    sys.modules.setdefault(spec.name, module)
    spec.loader.exec_module(module)
    return module


def labels(arguments: Sequence[object], keywords: Mapping[str, object]) -> list[str]:
    """What a report calls each argument."""
    positional = [f"argument {number}" for number in range(1, len(arguments) + 1)]
    return [*positional, *(f"the argument {name}" for name in keywords)]


class Call:
    """A call that can be made again. `twins` has the labels of arguments that may be anything."""

    def __init__(
        self,
        function: Callable[..., Any],
        arguments: Sequence[object],
        keywords: Mapping[str, object],
        seed: int | None,
        twins: Collection[str],
    ) -> None:
        self.function = function
        self.seed = seed
        values = [*arguments, *keywords.values()]
        self.given = dict(zip(labels(arguments, keywords), values, strict=True))
        self.keywords = [self._spelling(name) for name in keywords]
        self._before = {name: _state(self.given[name]) for name in self.given if name not in twins}
        self._copies: dict[str, object] = {}

    def __call__(self) -> object:
        """Call it on fresh copies, with a fresh generator."""
        self._copies = {name: copy.deepcopy(value) for name, value in self.given.items()}
        copies = list(self._copies.values())
        positional = len(copies) - len(self.keywords)
        keywords = dict(zip(self.keywords, copies[positional:], strict=True))
        keywords = self._seeding(positional) | keywords
        arguments = self._as_r_matches(copies[:positional], keywords)
        return self.function(*arguments, **keywords)

    def changed_arguments(self) -> list[str]:
        """The arguments that the last call changed."""
        names = [name for name in self._before if name in self._copies]
        return [name for name in names if _state(self._copies[name]) != self._before[name]]

    def _spelling(self, name: str) -> str:
        """The port's own name for one of R's arguments."""
        own = [each.name for each in self._parameters]
        return paired_name(name, own) or str(same_name(name))

    def _as_r_matches(self, arguments: list[object], keywords: dict[str, object]) -> list[object]:
        """R gives named arguments their places first, and the others fill what is left.

        Those that must therefore go by position are taken out of `keywords`.
        """
        for position, parameter in enumerate(self._parameters if keywords else []):
            is_either = parameter.kind == parameter.POSITIONAL_OR_KEYWORD
            if is_either and position < len(arguments) and parameter.name in self.keywords:
                arguments.insert(position, keywords.pop(parameter.name))
        return arguments

    @cached_property
    def _parameters(self) -> list[inspect.Parameter]:
        try:
            return list(inspect.signature(self.function).parameters.values())
        except (ValueError, TypeError):  # built-in functions have no signature
            return []

    def _seeding(self, positional: int) -> dict[str, object]:
        """The arguments that hand the seed to a port with a parameter for it."""
        if self.seed is None:
            return {}
        free = []
        for position, parameter in enumerate(self._parameters):
            if position >= positional or parameter.kind == parameter.KEYWORD_ONLY:
                free.append(parameter.name)

        seeding: dict[str, object] = {}
        if "seed" in free:
            seeding["seed"] = self.seed
        if "rng" in free:
            seeding["rng"] = r_generator()(self.seed)
        return seeding


def _state(value: object) -> bytes:
    return dumps(value, Encoder(instances="none"))
