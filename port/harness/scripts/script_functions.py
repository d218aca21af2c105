"""The variables inside a script's functions: `main()`, and any that is called for its effects."""

import ast
import symtable
from collections.abc import Iterator, Mapping
from typing import Any

Function = ast.FunctionDef | ast.AsyncFunctionDef

GUARD = "__name__ == '__main__'"
KEEPING = "_lsqport_keep"
MOST_CALLS = 10


def find(tree: ast.Module) -> Function | None:
    """The function named main, or else the only one that `if __name__ == "__main__"` calls."""
    functions = _functions(tree)
    guards = [each for each in tree.body if isinstance(each, ast.If) and _is_guard(each)]
    called = {name for guard in guards for name in _names(guard) if name in functions}
    if "main" not in functions and len(called) == 1:
        return functions[called.pop()]
    return functions.get("main")


def own_statements(node: ast.AST) -> Iterator[ast.AST]:
    """Those of a module or a function, at any depth, but not of the functions inside it."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr | Function | ast.ClassDef):
            yield child
            yield from own_statements(child)


def script_statements(tree: ast.Module) -> Iterator[ast.AST]:
    """Those whose variables count as global: the module's own, and its main function's."""
    yield from own_statements(tree)
    if main := find(tree):
        yield from own_statements(main)


class Frames:
    """Rewrites a script so that the watched functions hand their variables to `keep`."""

    def __init__(self, tree: ast.Module) -> None:
        main = find(tree)
        functions = _functions(tree)
        called = [main.name] if main else []
        for statement in script_statements(tree):
            if isinstance(statement, ast.Expr):
                called += _names(statement)
        self.main = main.name if main else ""
        self.watched = {name: functions[name] for name in called if name in functions}
        self._kept: dict[str, list[dict[str, Any]]] = {name: [] for name in self.watched}
        for name, function in self.watched.items():
            ending = ast.parse(f"{KEEPING}({name!r}, __import__('sys')._getframe())").body
            has_docstring = ast.get_docstring(function) is not None
            docstring = function.body[:1] if has_docstring else []
            function.body = [*docstring, ast.Try(function.body, [], [], ending)]
        ast.fix_missing_locations(tree)

    def keep(self, name: str, frame: Any) -> None:
        """Note what a call holds as it ends. One call too many shows that there were more."""
        if len(self._kept[name]) <= MOST_CALLS:
            self._kept[name].append(dict(frame.f_locals))

    def calls(self) -> dict[str, list[dict[str, Any]]]:
        """For each function that was called a few times, what each call assigned."""
        found = {}
        for name, frames in self._kept.items():
            if 0 < len(frames) <= MOST_CALLS:
                found[name] = [_assigned(self.watched[name], frame) for frame in frames]
        return found


def assigned_names(node: ast.AST) -> list[str]:
    """The variables that some code assigns, in whole or in part."""
    stored = [each for each in ast.walk(node) if isinstance(getattr(each, "ctx", None), ast.Store)]
    return [ast.unparse(each).replace("[", ".").partition(".")[0] for each in stored]


def _assigned(function: Function, frame: Mapping[str, Any]) -> dict[str, Any]:
    names = assigned_names(function)
    return {name: value for name, value in frame.items() if name in names}


def _functions(tree: ast.Module) -> dict[str, Function]:
    """One with a decorator may be compiled, and so cannot be rewritten."""
    functions = [each for each in tree.body if isinstance(each, Function)]
    return {each.name: each for each in functions if each.name == "main" or not each.decorator_list}


def inlined(code: str) -> str | None:
    """The script with its main function's body at the top level, on the same lines.

    It is None if that could change what the script does.
    """
    tree = ast.parse(code)
    main = find(tree)
    if main is None or not _can_be_inlined(main, tree, code):
        return None
    body = main.body[:-1] if isinstance(main.body[-1], ast.Return) else main.body
    if not body or any(map(_returns, body)):
        return None
    in_text: set[int] = set()
    for node in ast.walk(main):
        if isinstance(node, ast.Constant | ast.JoinedStr):
            in_text.update(range(node.lineno + 1, (node.end_lineno or 0) + 1))

    lines = code.split("\n")
    indent = lines[body[0].lineno - 1][: body[0].col_offset]
    for number in range(main.lineno, len(lines) + 1):
        if not body[0].lineno <= number <= (body[-1].end_lineno or 0):
            lines[number - 1] = ""
        elif number not in in_text:
            lines[number - 1] = lines[number - 1].removeprefix(indent)
    return "\n".join(lines)


def _can_be_inlined(main: Function, tree: ast.Module, code: str) -> bool:
    """It takes nothing, only its call follows it, and none of its names means anything outside."""
    *earlier, call = tree.body
    if earlier[-1:] != [main] or main.decorator_list or ast.unparse(main.args):
        return False
    statements = call.body if isinstance(call, ast.If) and _is_guard(call) else [call]
    forms = ("{}()", "sys.exit({}())", "raise SystemExit({}())")
    if ast.unparse(ast.Module(statements, [])) not in [each.format(main.name) for each in forms]:
        return False
    if main.body[0].lineno == main.lineno:
        return False
    if any(isinstance(node, ast.Nonlocal | ast.Global) for node in ast.walk(main)):
        return False
    module = symtable.symtable(code, "script", "exec")
    own = next(each for each in module.get_children() if each.get_lineno() == main.lineno)
    outside = set(module.get_identifiers())
    scopes = [each for each in module.get_children() if each.get_lineno() != main.lineno]
    for scope in scopes:
        outside |= {each.get_name() for each in scope.get_symbols() if each.is_global()}
        scopes += scope.get_children()
    return not any(each.is_local() and each.get_name() in outside for each in own.get_symbols())


def _is_guard(statement: ast.If) -> bool:
    return ast.unparse(statement.test) == GUARD


def _names(node: ast.AST) -> list[str]:
    return [each.id for each in ast.walk(node) if isinstance(each, ast.Name)]


def _returns(node: ast.AST) -> bool:
    if isinstance(node, Function):
        return False
    return isinstance(node, ast.Return) or any(map(_returns, ast.iter_child_nodes(node)))
