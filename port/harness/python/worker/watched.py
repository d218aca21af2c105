"""Run a port under a watcher, by lending its functions rewritten code for one call."""

import ast
import contextlib
import functools
import linecache
import site
import sys
import sysconfig
import traceback
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import numpy as np

import port
from port.errors import PortError
from port.harness.explain.edits.edit import Edit, Source
from port.harness.python.worker import instrument
from port.harness.python.worker.watcher import Watcher
from port.harness.tracing.limits import Zoom
from port.harness.tracing.log import OTHER_SAMPLERS, Event, Log
from port.harness.tracing.sites import SiteKind, Sites
from port.random.generator import RRandom

LIBRARY_FOLDERS = [
    *(Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")),
    Path(site.getusersitepackages()),
    Path(port.__file__).parent,
]
DRAW_KINDS = {"runif": 0, "rnorm": 1, "sample_int": 2, "shuffles": 2} | dict.fromkeys(
    OTHER_SAMPLERS, 3
)


class PythonRun(NamedTuple):
    """What the port did, and how it ended."""

    log: Log
    result: object
    error: Exception | None


class WatchedPort:
    """A port, and the user's own functions that it can reach."""

    script_file = ""
    """The file whose top-level statements are watched too."""

    def __init__(
        self,
        functions: list[types.FunctionType],
        call: Callable[[], object],
        namespaces: dict[str, dict[str, Any]] | None = None,
    ) -> None:
        self.call = call
        self.functions = functions
        self._namespaces = {each.__code__.co_filename: each.__globals__ for each in functions}
        self._namespaces |= namespaces or {}
        self.sources = {}
        for file, namespace in self._namespaces.items():
            self.sources[file] = "".join(linecache.getlines(file, namespace))
        self.parsed = {file: Source(file, text) for file, text in self.sources.items()}

    def run(
        self, zoom: Zoom, progress: Callable[[int], None], edit: Edit | None = None
    ) -> PythonRun:
        """Make the call, with its functions watched. An edit is only for a sandbox."""
        sites = Sites()
        modules = {}
        for file, text in self.sources.items():
            if edit is not None and edit.source.file == file:
                text = edit.applied()
            tree = instrument.instrument(file, text, sites, is_a_script=file == self.script_file)
            modules[file] = compile(tree, file, "exec", dont_inherit=True)
        watcher = Watcher(sites.all, zoom, progress)
        modules = {file: _reporting_to(watcher, module) for file, module in modules.items()}
        result = None
        error = None
        with (
            self._editing([edit] if edit else []),
            self._lending(list(modules.values())),
            _counting_draws(watcher),
        ):
            self._report_constants(watcher)
            try:
                result = self._call(modules)
            except Exception as problem:
                error = problem
            finally:
                events = watcher.close()
        log = Log(sites.all, events)
        if error is not None and (raised := self._raising_event(error, log)):
            log = Log(sites.all, [*events, raised])
        return PythonRun(log, result, error)

    def _call(self, modules: dict[str, types.CodeType]) -> object:
        return self.call()

    def call_edited(self, edits: list[Edit]) -> object:
        """Make the call, unwatched, as if the files had these edits. This is only for a sandbox."""
        with self._editing(edits):
            return self.call()

    @contextlib.contextmanager
    def _editing(self, edits: list[Edit]) -> Iterator[None]:
        """Compile only the top-level statements that have changed, and put them in force."""
        changed = {edit.source.outermost(edit.statement.start): edit for edit in reversed(edits)}
        with contextlib.ExitStack() as stack:
            for statement, edit in changed.items():
                source = edit.source
                module = source.compiled(statement, edits)
                stack.enter_context(self._lending([module]))
                namespace = self._namespaces[source.file]
                namespace.setdefault("np", np)
                is_a_definition = isinstance(statement, ast.FunctionDef)
                if is_a_definition and edit.statement.start == statement.lineno:
                    stack.enter_context(_lending_defaults(module, namespace))
                for assignment in source.following_from(statement):
                    stack.enter_context(mock.patch.dict(namespace))
                    exec(source.compiled(assignment, edits), namespace)
            yield

    def _report_constants(self, watcher: Watcher) -> None:
        """What was assigned outside any function has the value that it has now."""
        read = {name for each in watcher.sites for name in each.expression.reads}
        for each in watcher.sites:
            namespace = self._namespaces[each.file]
            is_a_constant = not each.context.scope and each.file != self.script_file
            if is_a_constant and each.name in read and each.name in namespace:
                watcher.value(each.number, namespace[each.name])

    @contextlib.contextmanager
    def _lending(self, modules: list[types.CodeType]) -> Iterator[None]:
        """For a while, give each function the code that it has in these modules."""
        rewritten: dict[object, list[types.CodeType]] = {}
        for module in modules:
            for code in _nested_code(module):
                rewritten.setdefault(_identity(code), []).append(code)
        originals = {function: function.__code__ for function in self.functions}
        try:
            for function, code in originals.items():
                candidates = rewritten.get(_identity(code), [])
                if len(candidates) == 1:  # two lambdas on one line cannot be told apart
                    function.__code__ = candidates[0]
            yield
        finally:
            for function, code in originals.items():
                function.__code__ = code

    def _raising_event(self, error: BaseException, log: Log) -> Event | None:
        """An event for the innermost watched statement that was under way."""
        cause = error.__cause__ if isinstance(error, PortError) else None
        for frame in reversed(traceback.extract_tb((cause or error).__traceback__)):
            statement = log.statement_at(frame.filename, frame.lineno or 0)
            if statement is not None and statement.kind is not SiteKind.CALL and log.events:
                run = max(log.runs[statement.group], default=0) + 1
                return Event(statement, log.events[-1].time + 1, run, None)
        return None


@contextlib.contextmanager
def _lending_defaults(definition: types.CodeType, namespace: dict[str, Any]) -> Iterator[None]:
    defined: dict[str, Any] = {}
    exec(definition, namespace, defined)
    name = next(iter(defined))
    function = namespace[name]
    defaults = function.__defaults__
    keyword_defaults = function.__kwdefaults__
    function.__defaults__ = defined[name].__defaults__
    function.__kwdefaults__ = defined[name].__kwdefaults__
    try:
        yield
    finally:
        function.__defaults__ = defaults
        function.__kwdefaults__ = keyword_defaults


def _identity(code: types.CodeType) -> object:
    parameters = code.co_varnames[: code.co_argcount]
    return code.co_filename, code.co_qualname, code.co_firstlineno, code.co_freevars, parameters


def _nested_code(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _nested_code(constant)


def _reporting_to(watcher: Watcher, code: types.CodeType) -> types.CodeType:
    constants: list[object] = []
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            constants.append(_reporting_to(watcher, constant))
        elif isinstance(constant, str) and constant == instrument.WATCHER:
            constants.append(watcher)
        else:
            constants.append(constant)
    return code.replace(co_consts=tuple(constants))


@contextlib.contextmanager
def _counting_draws(watcher: Watcher) -> Iterator[None]:
    def counting(sampler: Callable[..., Any], kind: int) -> Callable[..., Any]:
        @functools.wraps(sampler)
        def sample(*arguments: Any, **keywords: Any) -> Any:
            drawn = sampler(*arguments, **keywords)
            watcher.draws[kind] += np.size(drawn)
            return drawn

        return sample

    with contextlib.ExitStack() as stack:
        for name, kind in DRAW_KINDS.items():
            sampler = counting(getattr(RRandom, name), kind)
            stack.enter_context(mock.patch.object(RRandom, name, sampler))
        yield


@functools.cache
def _is_users(file: str) -> bool:
    is_library = any(map(Path(file).is_relative_to, LIBRARY_FOLDERS))
    return not is_library and not file.startswith("<frozen")


def reachable_functions(roots: list[object]) -> list[types.FunctionType]:
    """The user's functions that these objects lead to, through the names that their code uses."""
    functions = []
    seen = set()
    waiting = list(roots)
    while waiting:
        value = waiting.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, types.FunctionType):
            waiting += [getattr(value, "__wrapped__", None)]
            file = value.__code__.co_filename
            if _is_users(file) and linecache.getlines(file, value.__globals__):
                functions.append(value)
                waiting += _used_by(value)
        else:
            waiting += _held_by(value)
    return functions


def _used_by(function: types.FunctionType) -> list[object]:
    names = {name for code in _nested_code(function.__code__) for name in code.co_names}
    used = [function.__globals__.get(name, sys.modules.get(name)) for name in names]
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):  # it is empty
            used.append(cell.cell_contents)
    return [*used, *(function.__defaults__ or ())]


def _held_by(value: object) -> list[object]:
    if isinstance(value, functools.partial):
        return [value.func, *value.args, *value.keywords.values()]
    if isinstance(value, types.MethodType):
        return [value.__func__, type(value.__self__)]
    if isinstance(value, staticmethod | classmethod):
        return [value.__func__]
    if isinstance(value, property):
        return [value.fget]
    if isinstance(value, dict) and len(value) < 100:
        return [part for part in value.values() if callable(part)]
    if isinstance(value, type):
        return [
            each for base in value.__mro__[:-1] for each in vars(base).values() if _is_code(each)
        ]
    if not isinstance(value, types.ModuleType):
        return [type(value)] if callable(value) else []
    file = getattr(value, "__file__", None)
    is_users = _is_users(file) if file else value.__name__ == "__main__"
    return list(vars(value).values()) if is_users else []


def _is_code(attribute: object) -> bool:
    return isinstance(attribute, types.FunctionType | staticmethod | classmethod | property)
