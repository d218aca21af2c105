"""Run a script as Python would, or cells as IPython would, and follow its global variables."""

from __future__ import annotations

import ast
import builtins
import copy
import linecache
import sys
import types
import zlib
from collections import Counter
from pathlib import Path
from typing import Any

from . import r_stream, variables
from .libraries import modules_in, when_imported
from .outputs import Outputs
from .variables import Function

HOOKS = "_lsqport"
MOST_CALLS = 3
"""For how many calls of each of the script's functions its variables are kept."""
BLOCKS = (ast.For, ast.While, ast.If, ast.With, ast.Try)
HOUSEKEEPING = ("write", "write_text", "write_bytes", "writerow", "to_sql", "system", "seek")
"""These return only a count or a status, which could be one of R's numbers by chance."""


def fresh_namespace(script: str) -> dict[str, Any]:
    """Make a new `__main__` for a run of a script, whose draws start again too."""
    r_stream.rewind()
    module = types.ModuleType("__main__")
    module.__file__ = script
    sys.modules["__main__"] = module
    sys.argv = [script]
    if str(Path(script).parent) not in sys.path:
        sys.path.insert(0, str(Path(script).parent))
        _forget_hidden_modules(Path(script).parent)
    vars(module)["display"] = lambda *_, **__: None
    return vars(module)


def _forget_hidden_modules(folder: Path) -> None:
    """A file beside a script hides Python's module of that name, even if the worker has used it."""
    hidden = modules_in(folder) & sys.stdlib_module_names
    hidden -= {"encodings", *sys.builtin_module_names}  # which Python has before any script
    for name in list(sys.modules):
        if name.partition(".")[0] in hidden:
            del sys.modules[name]


class Script:
    """It rewrites each top-level statement to report once it has run."""

    def __init__(self, job: dict[str, Any]) -> None:
        self.job = job
        self.file = job["script"]
        self.namespace = fresh_namespace(self.file)
        self.outputs = Outputs(job, self._code_at)
        self._statements: list[ast.stmt] = []
        self._codes: dict[int, str] = {}
        self._definitions: dict[str, ast.stmt] = {}
        self._current: dict[str, tuple[object, int, int]] = {}
        """For each variable: its value, the number of its output, and a checksum."""
        self._made_from: dict[str, list[int]] = {}
        """The inputs that stand for a variable which is no output, such as a plot."""
        self.hidden: set[str] = set()
        """The names that IPython has put in the namespace."""
        self._first_output = 0
        self._calls: Counter[str] = Counter()
        self._plot_logs: list[Any] = []

    def run(self) -> None:
        """Run it. To exit with status 0 is to end well."""
        setattr(builtins, HOOKS, self)
        self.namespace["display"] = lambda *values, **_: self.outputs.show(*values)
        when_imported("plotnine", self._log_plotnine)
        when_imported("matplotlib.pyplot", self._log_matplotlib)
        code = self.job["code"]
        try:
            if self.job["cells"] is None:
                linecache.cache[self.file] = (len(code), None, code.splitlines(True), self.file)
                tree = self.rewritten(ast.parse(code, self.file))
                self.outputs.listen()
                exec(compile(tree, self.file, "exec", dont_inherit=True), self.namespace)
            else:
                from . import notebook

                notebook.run(self, self.job["cells"])
        except SystemExit as ending:
            if ending.code:
                raise

    def finish(self) -> list[dict[str, Any]]:
        """Its outputs."""
        self.outputs.note_loose_text()
        for log in self._plot_logs:
            log.finish(self.namespace)
        for _, number, _ in self._current.values():
            if number >= 0:
                self.outputs.all[number]["is_final"] = True
        return self.outputs.all

    # Rewriting

    def rewritten(self, tree: ast.Module) -> ast.Module:
        """R shows a top-level expression's value, and a notebook does. So it counts as shown."""
        for node in ast.walk(tree):
            if isinstance(node, ast.stmt) and not hasattr(node, "body"):
                lines = range(node.lineno, (node.end_lineno or 0) + 1)
                self._codes |= dict.fromkeys(lines, ast.unparse(node)[:2000])
        body: list[ast.stmt] = []
        only_called = _only_called(tree)
        for statement in tree.body:
            is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
            if is_text or (
                isinstance(statement, ast.ImportFrom) and statement.module == "__future__"
            ):
                body.append(statement)
                continue
            self._statements.append(statement)
            number = ast.Constant(len(self._statements) - 1)
            own: ast.stmt = statement
            if isinstance(statement, ast.Expr) and not _is_housekeeping(statement.value):
                own = _hook("show", statement, statement.value)
            elif isinstance(statement, Function) and statement.name in only_called:
                own = _keeping_variables(statement, number)
            body += [_hook("before", statement, number), own, _hook("after", statement, number)]
        return ast.fix_missing_locations(ast.Module(body, []))

    def _code_at(self, line: int) -> str:
        return self._codes.get(line, "")

    # What the rewritten code calls

    def before(self, number: int) -> None:
        """A statement is about to run."""
        self.outputs.last_line = self._statements[number].end_lineno or 0
        self._first_output = len(self.outputs.all)
        r_stream.enter_statement(self.outputs.last_line)

    def show(self, value: object) -> None:
        """A top-level expression has this value."""
        first = len(self.outputs.all)
        if value is not None:
            self.outputs.show(value)
        for output in self.outputs.all[first:]:
            output["is_unseen"] = self.job["cells"] is None

    def returning(self, number: int, found: dict[str, Any]) -> None:
        """One of the script's functions is returning, with these variables."""
        function = self._statements[number]
        assert isinstance(function, Function)
        self._calls[function.name] += 1
        if self._calls[function.name] > MOST_CALLS:
            return
        for statement in function.body:
            for name in variables.assigned(statement, in_part=True):
                if name in found and (content := self.outputs.encoded(found.pop(name))):
                    self.outputs.add(
                        "assigned", name, content, is_result=False, line=statement.lineno
                    )

    def after(self, number: int) -> None:
        """A statement has run. Note what it used, and what it changed."""
        statement = self._statements[number]
        outputs = self.outputs
        outputs.note_loose_text()
        if isinstance(statement, Function | ast.ClassDef):
            self._definitions[statement.name] = statement
            return
        reached = self._reached(statement)
        read = {name for each in reached for name in variables.read(each)}
        inputs = [self._current[name][1] for name in sorted(read) if name in self._current]
        inputs = [each for each in inputs if each >= 0]
        for each in inputs:
            self._set_working(each)
        inputs += [each for name in sorted(read) for each in self._made_from.get(name, [])]
        inputs = list(dict.fromkeys(inputs))

        assigned = variables.assigned(statement, in_part=True)
        touched = read if len(reached) > 1 else set(_receivers(statement))
        is_block = isinstance(statement, BLOCKS)
        for name in dict.fromkeys([*assigned, *self.namespace]):
            if name.startswith("_") or name in self.hidden or name not in self.namespace:
                continue
            value = self.namespace[name]
            before = self._current.get(name)
            if before and before[0] is value and name not in assigned and name not in touched:
                continue
            content = outputs.encoded(value)
            checksum = zlib.crc32(content or b"")
            if before and before[2] == checksum and name not in assigned:
                self._current[name] = (value, before[1], checksum)
                continue
            if before and name not in assigned:  # code that is out of sight has worked on it
                self._set_working(before[1])
            is_inner = is_block and name in read and before is None  # a loop's own working
            fields = {"line": statement.lineno, "is_result": not is_inner}
            made = outputs.add("assigned", name, content, **fields) if content else -1
            self._current[name] = (value, made, checksum)
            self._made_from[name] = [] if content else inputs
        for name in self._current.keys() - self.namespace.keys():
            self._set_working(self._current.pop(name)[1])
        for output in outputs.all[self._first_output :]:
            output |= {"inputs": inputs, "is_plain": not is_block and len(reached) == 1}

    def _set_working(self, number: int) -> None:
        if number >= 0:
            self.outputs.all[number]["is_result"] = False

    def _reached(self, statement: ast.stmt) -> list[ast.stmt]:
        """A statement, and the script's functions and classes that it leads to."""
        reached = [statement]
        for each in reached:
            named = [self._definitions.get(name) for name in sorted(variables.read(each))]
            reached += [found for found in named if found and found not in reached]
        return reached

    def _log_plotnine(self, _: object) -> None:
        from .plotnine_plots import PlotLog

        log = PlotLog(self.outputs, self._statements, pictures=self.job["pictures"])
        self.outputs.show_plot = log.note
        self._plot_logs.append(log)

    def _log_matplotlib(self, pyplot: Any) -> None:
        from .matplotlib_plots import AxesLog

        self._plot_logs.append(AxesLog(self.outputs, pyplot, pictures=self.job["pictures"]))


def _is_housekeeping(value: ast.expr) -> bool:
    return isinstance(value, ast.Call) and getattr(value.func, "attr", "") in HOUSEKEEPING


def _hook(name: str, place: ast.stmt, *arguments: ast.expr) -> ast.stmt:
    method = ast.Attribute(ast.Name(HOOKS, ast.Load()), name, ast.Load())
    return ast.copy_location(ast.Expr(ast.Call(method, [*arguments], [])), place)


def _only_called(tree: ast.Module) -> set[str]:
    """The names that are called and never handed on. Such a function will not be compiled."""
    called = [node.func for node in ast.walk(tree) if isinstance(node, ast.Call)]
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    as_functions = set(map(id, called))
    return {each.id for each in names} - {each.id for each in names if id(each) not in as_functions}


def _keeping_variables(function: Function, number: ast.expr) -> ast.stmt:
    """A function that hands over its variables as it returns."""
    if function.decorator_list:
        return function
    found = ast.parse("{**__import__('builtins').locals()}", mode="eval").body
    for node in ast.walk(found):
        ast.copy_location(node, function)
    docstring = function.body[:1] if ast.get_docstring(function) is not None else []
    keeping = ast.Try(function.body, [], [], [_hook("returning", function, number, found)])
    rewritten = copy.copy(function)
    rewritten.body = [*docstring, keeping]
    return rewritten


def _receivers(statement: ast.stmt) -> list[str]:
    """The variables that a call standing alone may change, as in x.append(1) or shuffle(x)."""
    names: list[str | None] = []
    for node in ast.walk(statement):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            call = node.value
            is_showing = isinstance(call.func, ast.Name) and call.func.id in ("print", "display")
            if not is_showing:
                names += map(variables.base_name, [call.func, *call.args])
    return list(filter(None, names))
