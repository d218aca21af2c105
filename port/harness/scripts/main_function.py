"""A Python script whose work is in `main()`. That function's variables count as the script's."""

import ast
import symtable

Function = ast.FunctionDef | ast.AsyncFunctionDef

GUARD = "__name__ == '__main__'"
KEEPING = "_lsqport_keep"


def find(tree: ast.Module) -> Function | None:
    """The function named main, or else the one that the last statement calls, assigning nothing."""
    functions = {each.name: each for each in tree.body if isinstance(each, Function)}
    last = tree.body[-1] if tree.body else None
    while isinstance(last, ast.If):
        last = last.body[-1]
    called = _names(last) if isinstance(last, ast.Expr | ast.Raise) else []
    main = next((functions[name] for name in ["main", *called] if name in functions), None)
    if main is None or any("jit" in ast.unparse(each) for each in main.decorator_list):
        return None
    return main


def keeping_variables(tree: ast.Module) -> ast.Module:
    """Have it hand its variables and the names of its parameters to `KEEPING`, however it ends."""
    if main := find(tree):
        parameters = [each.arg for each in ast.walk(main.args) if isinstance(each, ast.arg)]
        ending = f"{KEEPING}(__import__('sys')._getframe().f_locals, {parameters})"
        main.body = [ast.Try(main.body, [], [], ast.parse(ending).body)]
    return ast.fix_missing_locations(tree)


def inlined(code: str) -> str | None:
    """The script with that function's body at the top level, on the same lines.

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
