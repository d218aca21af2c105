"""The port of a package: which of its names stands for each of R's, and its answers to calls."""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from port.errors import InputError
from port.harness.errors import ScriptError
from port.harness.names import paired_name, same_name
from port.harness.package import parts
from port.harness.package.calls import Call, Function, has_class, inner_call
from port.harness.package.original import LANES
from port.harness.package.parts import Part
from port.harness.package.settings import Declared
from port.harness.package.survey import Survey
from port.harness.python import interpreter
from port.harness.python.function import within
from port.harness.python.port import Settings, WorkerPort, ending
from port.harness.python.worker.decoding import loads
from port.harness.python.worker.encoding import dumps
from port.harness.python.worker.package import CALL
from port.harness.running import project
from port.harness.running.workspace import Workspace
from port.harness.values import atomic
from port.harness.values.kinds import from_r
from port.harness.values.wire import NA_INTEGER, Node

Form = Literal["arrays", "lists", "integers", "frames"]
FORMS: tuple[Form, ...] = ("arrays", "lists", "integers", "frames")
"""How a port takes vectors: as NumPy's arrays, as lists, with whole numbers in int64 arrays, or as
pandas' Series and, for a matrix, its DataFrame."""
SPECIAL_METHODS = {
    "print": ("__str__", "__repr__"),
    "format": ("__str__",),
    "toString": ("__str__",),
    "as.character": ("__str__",),
    "length": ("__len__",),
    "+": ("__add__",),
    "-": ("__sub__",),
    "*": ("__mul__",),
    "/": ("__truediv__",),
    "==": ("__eq__",),
    "<": ("__lt__",),
}
SMALLEST_BATCH = 20
MOST_CRASHES = 3
Answer = dict[str, Any]
"""As `worker.package` gives it."""


@dataclass
class Counterpart:
    """The port's function or method for one of R's."""

    name: str
    is_method: bool
    in_order: list[str]
    """The parameters that can be given by position. A method's object is the first."""
    named: list[str]
    module: str
    form: Form = "arrays"


class PortedPackage:
    """A file, a folder or an importable name, in a worker. `edit` is a file and its new text."""

    def __init__(self, port: str | os.PathLike[str], settings: Settings) -> None:
        self.path = Path(port).resolve() if Path(port).exists() else None
        self.name = self.path.stem if self.path else os.fspath(port)
        is_dotted = all(map(str.isidentifier, self.name.split(".")))
        is_a_name = is_dotted and not self.name.endswith(".py")
        if self.path is None and not is_a_name:
            raise InputError(f"There is no Python file or folder at {port}. Check the path.")
        self.settings = settings
        self.edit: tuple[str, str] | None = None
        self.counterparts: dict[str, Counterpart] = {}
        folders = []
        file = None
        code = ""
        if self.path is not None:
            if self.path.is_file():
                file = self.path
                code = file.read_text("utf-8-sig", "replace")
            folders = project.folders_for(file or self.path / "_")
        self._port = WorkerPort(self.name, Workspace(folders), self._job, settings, file, code)
        self._lock = Lock()

    def __enter__(self) -> Self:
        self.restart()
        return self

    def __exit__(self, *_: object) -> None:
        self._port.__exit__()

    def restart(self) -> None:
        """Start a worker, which loads the port while this process goes on."""
        self._worker = self._port.serving()
        self._contents: dict[str, Any] | None = None

    def _job(self, libraries: list[str]) -> dict[str, Any]:
        self._libraries = libraries
        space = self._port.space
        if self.edit is not None:
            space.replace(Path(self.edit[0]), self.edit[1])
        return {"package": str(space.copy_of(self.path)) if self.path else self.name}

    @property
    def contents(self) -> dict[str, Any]:
        """Its functions and classes, and the versions of its libraries."""
        if self._contents is None:
            self._contents = dict(self._received())
        error = self._contents["error"]
        if error and error["missing"]:
            raise ScriptError(interpreter.lacks(error["missing"], self.settings.python))
        return self._contents

    @property
    def failure(self) -> str | None:
        """The error with which it stopped as it was loaded."""
        error = ending(self.contents).error
        return error and self._port.space.restored(error)

    def pair(self, survey: Survey, declared: Declared) -> None:
        """Find the counterpart of each of R's functions that has one."""
        self.survey = survey
        self.declared = declared
        for name, function in survey.functions.items():
            if counterpart := next(self._candidates(function), None):
                self.counterparts[name] = counterpart

    def _candidates(self, function: Function) -> Iterator[Counterpart]:
        """A function of its full name, a method of its object, or a function for its generic."""
        functions = self.contents["functions"]
        renamed = self.declared.rename.get(function.name)
        generic = renamed or self.declared.rename.get(function.generic, function.generic)
        if name := paired_name(renamed or function.name, functions):
            yield Counterpart(name, False, **functions[name])
        firsts = [[*call.arguments.values()][:1] for call in self.survey.seeds[function.name]]
        if not firsts or any(has_class(node, CALL) for first in firsts for node in first):
            classes = self.contents["classes"]
            own = paired_name(function.name.removeprefix(f"{function.generic}."), classes)
            found = []
            for methods in [classes[own]] if own else classes.values():
                special = [each for each in SPECIAL_METHODS.get(generic, ()) if each in methods]
                if name := paired_name(generic, methods) or next(iter(special), None):
                    found.append(Counterpart(name, True, **methods[name]))
            if found:  # of several classes' methods, it is the one with the most of R's parameters
                yield max(found, key=lambda each: _shared_parameters(function, each))
        if name := paired_name(generic, functions):
            yield Counterpart(name, False, **functions[name])

    def file_of(self, counterpart: Counterpart) -> str:
        """The file that defines a function if the port is a file, and otherwise its module."""
        if self.path is None or (self.path / "__init__.py").is_file():
            return counterpart.module
        return str(self.path if self.path.is_file() else self.path / f"{counterpart.module}.py")

    def can_make(self, call: Call) -> bool:
        """Whether it has all the functions that a call needs."""
        counterpart = self.counterparts.get(call.function)
        if counterpart is None:
            return False
        first = next(iter(call.arguments.values()), None)
        if counterpart.is_method and (first is None or not has_class(first, CALL)):
            return False
        if counterpart.name.startswith("__") and len(call.arguments) != len(counterpart.in_order):
            return False  # __str__ has no place for print's digits
        return all(map(self.can_make, call.inner_calls()))

    def bound(self, call: Call) -> dict[str, Any]:
        """A call in the port's terms. An argument pairs by its name, or else by its position."""
        counterpart = self.counterparts[call.function]
        r_names = self.survey.functions[call.function].names
        renamed = self.declared.renamed_in(call.function)
        own = {name: paired_name(renamed.get(name, name), counterpart.named) for name in r_names}
        for name, other in zip(r_names, counterpart.in_order, strict=False):
            if own[name] is None and other not in own.values() and name != "...":
                own[name] = other

        positional: list[Any] = []
        keywords: dict[str, Any] = {}
        for name, node in call.arguments.items():
            place = "..." if name.startswith("..") else name
            value = within(self._libraries, self._given(Part((), (place,), node), call))
            target = own.get(name) or paired_name(name, counterpart.named)
            is_next = r_names[len(positional) : len(positional) + 1] == [name]
            is_in_place = target is None or counterpart.in_order[len(positional) :][:1] == [target]
            is_plainer = not positional or "..1" in call.arguments or target != same_name(name)
            if place == "..." or (is_next and is_in_place and is_plainer and not keywords):
                positional.append(value)
            else:
                keywords[target or same_name(name)] = value
        return {
            "name": counterpart.name,
            "is_method": counterpart.is_method,
            "positional": positional,
            "keywords": keywords,
            "takes_rng": "rng" in counterpart.named and "rng" not in keywords,
        }

    def _given(self, part: Part, call: Call) -> Any:
        """A value as a user of the port would give it."""
        node = part.node
        if part.kind == "object" and (inner := inner_call(node, call.stream)):
            return {CALL: self.bound(inner)}
        if has_class(node, "lsqport.code"):
            return node.values[0]
        if part.kind in ("list", "fields"):
            inner_parts = list(parts.inner_parts(part))
            values = [self._given(each, call) for each in inner_parts]
            names = [each.place[-1] for each in inner_parts]
            is_named = part.kind == "fields" and len({*names} - {""}) == len(names)
            return dict(zip(names, values, strict=True)) if is_named else values
        if part.kind == "table":
            return from_r(Node("list", [*map(_as_pandas_reads, node.values)], node.attributes))
        if part.kind not in ("numbers", "text", "flags") or node.attributes.keys() - {"dim"}:
            return from_r(node)

        form = self.counterparts[call.function].form
        cells = parts.cells_of(node)
        if part.kind == "numbers":
            cells = [math.nan if cell is None else _as_typed(cell) for cell in cells]
        elif part.kind == "flags":
            cells = [cell if cell is None else bool(cell) for cell in cells]
        is_vector = part.place in self.survey.habits(call.function).vectors
        if len(cells) == 1 and not is_vector and not node.attributes:
            return cells[0]
        dtype: type = object
        if part.kind == "flags" and None not in cells:
            dtype = bool
        elif part.kind == "numbers" and form != "lists":
            is_whole = all(type(cell) is int for cell in cells)
            dtype = int if is_whole and (form == "integers" or node.type == "integer") else float
        array: np.ndarray = np.array(cells, dtype).reshape(parts.shape_of(node), order="F")
        if form == "frames" and array.ndim <= 2:
            return pd.DataFrame(array) if array.ndim == 2 else pd.Series(array, dtype=array.dtype)
        return array.tolist() if form == "lists" else array

    def answers(self, calls: list[Call], seconds: float) -> dict[Call, Answer]:
        """Some calls lack an answer once one has hung, or a few have crashed."""
        requests = {}
        is_drawing = any("rng" in each.named for each in self.counterparts.values())
        for call in calls:
            stream = self.survey.streams[call.stream].values.tobytes() if is_drawing else None
            requests[call] = dumps(self.bound(call) | {"stream": stream, "seconds": seconds})
        count = max(1, min(LANES, len(requests) // SMALLEST_BATCH))
        batches = [list(requests)[start::count] for start in range(count)]
        answers: dict[Call, Answer] = {}
        crashes = 0
        while any(batches) and crashes < MOST_CRASHES:
            with self._lock:
                assert self.contents  # it comes first from a worker that has just started
                self._worker.send([[requests[call] for call in batch] for batch in batches])
                replies = self._received()
            for batch, contents in zip(batches, replies, strict=True):
                for call, content in zip(batch, contents, strict=False):
                    answers[call] = loads(content, str(self._port.space.base))
                if contents and answers[batch[len(contents) - 1]].get("has_hung"):
                    crashes = MOST_CRASHES
                elif len(contents) < len(batch):
                    answers[batch[len(contents)]] = {"has_crashed": True}
                    crashes += 1
                del batch[: len(contents) + 1]
        return answers

    def result_in(self, answer: Answer) -> Any:
        """What a call returned."""
        return loads(answer["result"], str(self._port.space.base))

    def _received(self) -> Any:
        try:
            return self._worker.receive(math.inf)
        except EOFError:
            raise ScriptError(f"The port stopped: {self._worker.how_it_ended()}.") from None


def _shared_parameters(function: Function, counterpart: Counterpart) -> tuple[int, int]:
    shared = [name for name in function.names if paired_name(name, counterpart.named)]
    return len(shared), -len(counterpart.named)


def _as_pandas_reads(column: Node) -> Node:
    """Integers with a gap among them are doubles."""
    has_a_gap = column.type == "integer" and not column.attributes and NA_INTEGER in column.values
    return Node("double", atomic.as_doubles(column)) if has_a_gap else column


def _as_typed(number: float) -> float:
    """Whoever writes 3 in R writes 3 in Python too, and not 3.0."""
    return int(number) if math.isfinite(number) and number == int(number) else number
