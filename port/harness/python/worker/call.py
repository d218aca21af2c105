"""The Python side of a check: the port's call, on copies of the arguments."""

import copy
import inspect
import time
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

from port.harness.comparison.mutation import is_unchanged
from port.harness.errors import refusing_deep_nesting
from port.harness.r.function import Twin


class Ported:
    """One call of a port, which can be made again."""

    def __init__(
        self,
        function: Callable[..., Any],
        arguments: Sequence[object],
        keywords: Mapping[str, object],
        seed: int | None,
    ) -> None:
        self.function = function
        self.seed = seed
        self.keywords = [name.replace(".", "_") for name in keywords]
        self.given = {f"argument {i}": value for i, value in enumerate(arguments, start=1)}
        self.given |= {f"the argument {name}": value for name, value in keywords.items()}
        self._twins = {name for name, value in self.given.items() if isinstance(value, Twin)}
        for name, value in self.given.items():
            self.given[name] = value.python if isinstance(value, Twin) else value
        self.seconds = 0.0
        """How long its last call took, with the copying."""
        self._copies: dict[str, object] = {}

    def call(self) -> object:
        """Call it on fresh copies, with a fresh generator."""
        start = time.perf_counter()
        with refusing_deep_nesting():
            self._copies = {name: copy.deepcopy(value) for name, value in self.given.items()}
        copies = list(self._copies.values())
        positional = len(copies) - len(self.keywords)
        keywords = dict(zip(self.keywords, copies[positional:], strict=True))
        keywords = self._seeding(positional) | keywords
        arguments = self._as_r_matches(copies[:positional], keywords)
        try:
            return self.function(*arguments, **keywords)
        finally:
            self.seconds = time.perf_counter() - start

    def changed_arguments(self) -> list[str]:
        """The arguments that the last call changed. A twin may be anything, so it is left out."""
        names = [name for name in self.given if name not in self._twins]
        return [name for name in names if not is_unchanged(self.given[name], self._copies[name])]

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
            from port.random.generator import RRandom  # most checks draw nothing

            seeding["rng"] = RRandom(self.seed)
        return seeding
