"""Rewrite a Python file's functions so that they report to a watcher. The file is not changed."""

import ast
import copy
from collections.abc import Mapping
from dataclasses import replace

from ...tracing.sites import Expression, FilledVariables, Site, SiteKind, Sites
from . import variables
from .edit import Edit, Source
from .expressions import describe
from .variables import base_name

WATCHER = "<the watcher>"
"""A constant in the rewritten code, which is replaced by the watcher once that is compiled."""

APPENDING_METHODS = {"append", "extend", "add", "insert", "appendleft"}
CHANGING_METHODS = {"sort", "fill", "update", "pop", "remove", "reverse", "clear", "setdefault"}
CHANGING_FUNCTIONS = {"fill_diagonal", "put", "putmask", "copyto", "at", "shuffle", "heappush"}

Function = ast.FunctionDef | ast.Lambda


def instrument(
    sources: Mapping[str, Source], edits: list[Edit], sites: Sites, script_file: str
) -> dict[str, ast.Module]:
    """Add each file's sites to `sites`, and return the trees that report on them.

    The harness and the worker both do this, and so number the sites alike.
    """
    trees = {}
    for file, source in sources.items():
        text = source.edited(edits, 0, len(source.content))
        module = ast.parse(text, file)
        rewriter = _Rewriter(file, text.split("\n"), sites)
        if file == script_file:
            module.body = rewriter.block(module.body)
        else:
            for statement in module.body:
                rewriter.top_level(statement)
        trees[file] = ast.fix_missing_locations(module)
    return trees


def _tell(method: str, site: Site, *values: ast.expr) -> ast.Call:
    watcher = ast.Attribute(ast.Constant(WATCHER), method, ast.Load())
    return ast.Call(watcher, [ast.Constant(site.number), *values], [])


def _load(name: str) -> ast.expr:
    return ast.Name(name, ast.Load())


def _reloaded(target: ast.expr) -> ast.expr:
    loaded = copy.deepcopy(target)
    for part in ast.walk(loaded):
        if hasattr(part, "ctx"):
            part.ctx = ast.Load()
    return loaded


def _leaves(block: list[ast.stmt]) -> bool:
    return bool(block) and isinstance(block[-1], ast.Break | ast.Continue | ast.Return | ast.Raise)


def _targets(target: ast.expr) -> list[ast.expr]:
    if isinstance(target, ast.Tuple | ast.List):
        return [leaf for part in target.elts for leaf in _targets(part)]
    return [target.value if isinstance(target, ast.Starred) else target]


def _field_name(target: ast.expr) -> str | None:
    """The a of x.a and of x["a"]."""
    if isinstance(target, ast.Attribute):
        return target.attr
    if isinstance(target, ast.Subscript) and isinstance(target.slice, ast.Constant):
        return target.slice.value if isinstance(target.slice.value, str) else None
    return None


class _Rewriter:
    def __init__(self, file: str, lines: list[str], sites: Sites) -> None:
        self.file = file
        self.lines = lines
        self.sites = sites
        self.filling = FilledVariables()
        self.outer_variables: set[tuple[tuple[str, ...], str | None]] = set()

    def add(
        self,
        kind: SiteKind,
        node: ast.stmt | ast.expr | ast.arg,
        name: str,
        expression: Expression,
        variable: str | None = None,
    ) -> Site:
        place = (self.file, node.lineno, self.lines[node.lineno - 1].strip())
        site = self.sites.add(kind, place, name, expression, variable)
        if kind in (SiteKind.ASSIGNMENT, SiteKind.RETURN) and not isinstance(node, ast.For):
            for part in ast.walk(node):
                if isinstance(part, ast.keyword) and part.arg:
                    text = self.lines[part.lineno - 1].strip()
                    site.fields[part.arg] = (part.lineno, text, describe(part.value))
        site.sets_outer = (self.sites.context.scope, variable) in self.outer_variables
        return site

    def top_level(self, statement: ast.stmt) -> None:
        """Code outside functions has already run. Its constants get sites, to be read later."""
        if isinstance(statement, ast.FunctionDef):
            self.function(statement, statement.name)
            return
        if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value is not None:
            targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
            for target in _targets(targets[0]):
                if isinstance(target, ast.Name) and not isinstance(statement.value, ast.Lambda):
                    expression = describe(statement.value)
                    self.add(SiteKind.ASSIGNMENT, statement, target.id, expression, target.id)
            self.lambdas(statement.value, base_name(targets[0]) or "")
            return
        for part in ast.iter_child_nodes(statement):
            if isinstance(part, ast.stmt):
                self.top_level(part)
            else:
                self.lambdas(part, "")

    # Functions

    def function(self, node: Function, name: str) -> None:
        outer_filling = self.filling
        self.filling = FilledVariables()
        scope = (*self.sites.context.scope, f"{name}@{node.lineno}")
        with self.sites.inside(scope=scope, loop=None, arms=()):
            reports = [_tell("call", self.add(SiteKind.CALL, node, name, Expression()))]
            for parameter in (*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs):
                site = self.add(
                    SiteKind.PARAMETER, parameter, parameter.arg, Expression(), parameter.arg
                )
                reports.append(_tell("value", site, _load(parameter.arg)))
            if isinstance(node, ast.Lambda):
                steps = ast.Tuple([*reports, self.returned(node.body, node.body)], ast.Load())
                node.body = ast.Subscript(steps, ast.Constant(-1), ast.Load())
            else:
                body = self.block(node.body)
                if not _leaves(node.body):
                    end = self.add(SiteKind.RETURN, node.body[-1], name, Expression())
                    body.append(ast.Expr(_tell("value", end, ast.Constant(None))))
                node.body = [*map(ast.Expr, reports), *body]
        self.filling = outer_filling

    def lambdas(self, node: ast.AST, name: str) -> None:
        """Rewrite the lambdas in an expression. One that is assigned takes its variable's name."""
        if isinstance(node, ast.Lambda):
            self.function(node, name)
            return
        for part in ast.iter_child_nodes(node):
            self.lambdas(part, "")

    def returned(self, node: ast.stmt | ast.expr, value: ast.expr) -> ast.expr:
        name = self.sites.context.scope[-1].rpartition("@")[0]
        return self.reported(self.add(SiteKind.RETURN, node, name, describe(value)), value)

    def reported(self, site: Site, value: ast.expr) -> ast.expr:
        """The expression, reporting its value and those of any fields that it spells out."""
        return _tell("value", site, self.with_fields(site, value))

    def with_fields(self, site: Site, value: ast.expr) -> ast.expr:
        holder = value
        if isinstance(value, ast.Call) and value.args and isinstance(value.args[0], ast.Dict):
            holder = value.args[0]
        if isinstance(holder, ast.Dict) and all(
            isinstance(key, ast.Constant) for key in holder.keys
        ):
            names = [str(getattr(key, "value", "")) for key in holder.keys]
            holder.values = [self.field(*pair) for pair in zip(names, holder.values, strict=True)]
        elif (
            isinstance(holder, ast.Call)
            and holder.keywords
            and not holder.args
            and (site.kind is SiteKind.RETURN and isinstance(holder.func, ast.Name))
        ):
            for keyword in holder.keywords:
                keyword.value = self.field(keyword.arg or "", keyword.value)
        else:
            self.lambdas(value, site.name if site.kind is SiteKind.ASSIGNMENT else "")
            return value
        site.expression = replace(site.expression, reads=[], is_copy=False)  # its fields read them
        return value

    def field(self, name: str, value: ast.expr) -> ast.expr:
        return self.reported(self.add(SiteKind.FIELD, value, name, describe(value)), value)

    # Statements

    def block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        rewritten = []
        with self.sites.inside():
            for statement in statements:
                rewritten += [
                    ast.copy_location(new, statement) for new in self.statement(statement)
                ]
        return rewritten

    def statement(self, node: ast.stmt) -> list[ast.stmt]:
        if isinstance(node, ast.FunctionDef):
            self.function(node, node.name)
        elif isinstance(node, ast.ClassDef):
            for method in node.body:
                if isinstance(method, ast.FunctionDef):
                    self.function(method, method.name)
        elif isinstance(node, ast.Return):
            node.value = self.returned(
                node, node.value or ast.copy_location(ast.Constant(None), node)
            )
        elif isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign):
            return self.assignment(node)
        elif isinstance(node, ast.Nonlocal | ast.Global):
            self.outer_variables |= {(self.sites.context.scope, name) for name in node.names}
        elif isinstance(node, ast.If):
            self.branch(node)
        elif isinstance(node, ast.For | ast.While):
            return self.loop(node)
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            return self.call(node, node.value)
        elif isinstance(node, ast.Assert):
            self.lambdas(node, "")
        elif isinstance(node, ast.With | ast.Try | ast.Match):
            holders = [node, *getattr(node, "handlers", []), *getattr(node, "cases", [])]
            for holder in holders:
                for name in ("body", "orelse", "finalbody"):
                    if getattr(holder, name, None):
                        setattr(holder, name, self.block(getattr(holder, name)))
        return [node]

    def assignment(self, node: ast.Assign | ast.AnnAssign | ast.AugAssign) -> list[ast.stmt]:
        if node.value is None:
            return [node]
        outer_targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        reports: list[ast.stmt] = []
        site = None
        for outer in outer_targets:
            targets = _targets(outer)
            values = [node.value] * len(targets)
            if isinstance(node.value, ast.Tuple) and len(node.value.elts) == len(targets) > 1:
                values = node.value.elts
            for target, value in zip(targets, values, strict=True):
                parts: list[ast.AST] = [value]
                if isinstance(node, ast.AugAssign):
                    parts = [target, node.op, value]
                expression = describe(*parts)
                expression.is_copy &= len(targets) == 1 or value is not node.value
                if found := self.target(node, target, expression):
                    site, new_value = found
                    site.is_unpacked = len(targets) > 1 and value is node.value
                    method = "value" if not reports else "simultaneous"
                    reports.append(ast.Expr(_tell(method, site, new_value)))
        if site is not None and len(reports) == 1 and not isinstance(node, ast.AugAssign):
            node.value = self.with_fields(site, node.value)
        else:
            self.lambdas(node.value, "")
        return [node, *reports]

    def target(
        self, node: ast.stmt, target: ast.expr, expression: Expression
    ) -> tuple[Site, ast.expr] | None:
        """The site for one target of an assignment, and the code that reads its new value."""
        variable = base_name(target)
        if variable is None:
            return None
        if isinstance(target, ast.Name):
            return self.add(SiteKind.ASSIGNMENT, node, variable, expression, variable), _load(
                variable
            )

        place = describe(target)
        expression.reads += [name for name in place.reads if name not in expression.reads]
        expression.subscripts |= place.subscripts
        expression.in_subscripts |= place.in_subscripts
        can_be_reread = not any(isinstance(part, ast.Call) for part in ast.walk(target))
        if name := _field_name(target):
            site = self.add(SiteKind.ELEMENT, node, name, expression, variable)
        elif self.filling.is_filled(variable):
            site = self.add(SiteKind.ELEMENT, node, variable, expression, variable)
            self.filling.note(site)
        else:
            expression.words += place.words
            expression.is_copy = False
            return self.add(SiteKind.ASSIGNMENT, node, variable, expression, variable), _load(
                variable
            )
        return site, _reloaded(target) if can_be_reread else ast.Constant(...)

    def call(self, node: ast.stmt, call: ast.Call) -> list[ast.stmt]:
        """A call that stands alone may change a variable, or draw."""
        method = call.func.attr if isinstance(call.func, ast.Attribute) else ""
        keywords = {keyword.arg: keyword.value for keyword in call.keywords}
        variable = None
        if method in CHANGING_FUNCTIONS and call.args:
            variable = base_name(call.args[0])
        elif "out" in keywords:
            variable = base_name(keywords["out"])
        elif method in APPENDING_METHODS | CHANGING_METHODS or "inplace" in keywords:
            variable = base_name(call.func)

        if (
            variable
            and method in APPENDING_METHODS
            and call.args
            and isinstance(call.func, ast.Attribute)
        ):
            name = _field_name(call.func.value) or variable
            site = self.add(SiteKind.ELEMENT, node, name, describe(call.args[-1]), variable)
            self.filling.note(site)
            call.args[-1] = self.reported(site, call.args[-1])
            return [node]
        expression = describe(call)
        self.lambdas(call, "")
        if variable:
            site = self.add(SiteKind.ASSIGNMENT, node, variable, expression, variable)
            return [node, ast.Expr(_tell("value", site, _load(variable)))]
        site = self.add(SiteKind.DRAW, node, "", expression)
        return [node, ast.Expr(_tell("value", site, ast.Constant(...)))]

    def condition(self, node: ast.If | ast.While) -> Site:
        site = self.add(SiteKind.CONDITION, node, "", describe(node.test))
        for part in list(ast.walk(node.test)):
            if isinstance(part, ast.Compare) and len(part.ops) == 1:
                part.left = _tell("operand", site, part.left)
                part.comparators = [_tell("operand", site, part.comparators[0])]
        node.test = _tell("condition", site, node.test)
        return site

    def branch(self, node: ast.If) -> None:
        site = self.condition(node)
        leaving = [
            outcome for outcome in (True, False) if _leaves(node.body if outcome else node.orelse)
        ]
        for outcome, name in ((True, "body"), (False, "orelse")):
            block = getattr(node, name)
            if _leaves(block) and not isinstance(block[-1], ast.Continue):
                site.exits.add(outcome)
            with self.sites.inside():
                self.sites.enter_arm(site, outcome)
                setattr(node, name, self.block(block))
        if len(leaving) == 1:  # the rest of the block is the other arm
            self.sites.enter_arm(site, not leaving[0])

    def loop(self, node: ast.For | ast.While) -> list[ast.stmt]:
        header = describe(node.iter if isinstance(node, ast.For) else node.test)
        loop = self.add(SiteKind.PASS, node, "", header)
        self.filling.open_loop(set(variables.assigned(node)))

        with self.sites.inside(loop=loop):
            reports = [_tell("next_pass", loop)]
            if isinstance(node, ast.For):
                for target in _targets(node.target):
                    if isinstance(target, ast.Name):
                        site = self.add(SiteKind.ASSIGNMENT, node, target.id, header, target.id)
                        reports.append(_tell("value", site, _load(target.id)))
            elif not isinstance(node.test, ast.Constant):
                condition = self.condition(node)
                condition.exits.add(False)
            node.body = [*map(ast.Expr, reports), *self.block(node.body)]
        filled = self.filling.close_loop()
        node.orelse = self.block(node.orelse)

        rewritten: list[ast.stmt] = [ast.Expr(_tell("first_pass", loop)), node]
        for writer in filled:
            name = str(writer.variable)
            place = (self.file, writer.line, writer.text)
            site = self.sites.add(SiteKind.FILLED, place, name, Expression([name]), name)
            if_unset = ast.ExceptHandler(_load("NameError"), None, [ast.Pass()])
            rewritten.append(
                ast.Try([ast.Expr(_tell("value", site, _load(name)))], [if_unset], [], [])
            )
        return rewritten
