"""Every small edit of a statement that might undo a slip in it."""

import ast
import json
import re
from collections.abc import Iterator
from itertools import combinations, permutations, product
from typing import Any, NamedTuple

from port.harness.explain.edits import confusions, formulas
from port.harness.explain.edits.confusions import OPERATOR_FAMILIES, OPERATORS, relatives
from port.harness.python.worker.edit import Edit, Source
from port.harness.tracing import words

COMMONEST = 0.5
COMMON = 1.0
USUAL = 1.5
LIKELY = 2.0
UNUSUAL = 2.5
RARE = 3.0
FAR_FETCHED = 4.0
"""The costs of edits, by how often people make the slips that they undo."""

WANTED = 1.0
"""What an edit costs less if it brings in a word that R's code has and the port's lacks."""
LEFT_OUT = 2.0
"""The same, for a word of R's own line. Such an edit is likelier to hold for other data too."""
OUT_OF_FOCUS = 0.5
"""What it costs more if other lines of its statement name a column that is wrong."""

TOKEN = re.compile(r"\d+(?:\.\d+)?(?:e-?\d+)?|[A-Za-z_]\w*|[<>!]=")
COMPARISON = re.compile(r"[<>=!]=|[<>]")
ATOMS = (ast.Name, ast.Constant, ast.Call, ast.Attribute, ast.Subscript, ast.List)
LONGEST_TERM = 50
LONGEST_LIST = 5
"""A longer list of constants is data, which is copied and seldom wrong."""
NEAREST_VARIABLES = 10
PAIRED_COLUMNS = 8


class Vocabulary(NamedTuple):
    """What an edit may bring into a statement, as code."""

    variables: list[str]
    numbers: list[str]
    constants: list[str]
    """What R works out from numbers alone, as it does 1 / 7."""
    texts: list[str]
    terms: list[str]
    """Longer expressions from the statements around it."""
    unlikely: list[str]
    """Functions that it probably does not need."""
    columns: list[str]
    wrong_columns: list[str]
    formulas: list[str]
    wanted: set[str]
    """The words that R's code has, and the port's lacks."""
    left_out: set[str]
    """If its statement is surely one of R's: the names that R's has, and it lacks."""
    has_numpy: bool


class Change(NamedTuple):
    """New code for one node."""

    node: ast.AST
    code: str
    cost: float


def tokens(code: str) -> set[str]:
    """The names and numbers in code of either language, each in its one spelling."""
    return {words.spelling(token) for token in TOKEN.findall(code)}


def own_parts(statement: ast.stmt) -> list[ast.expr]:
    """A statement's expressions, but not those of the statements inside it."""
    if isinstance(statement, ast.FunctionDef):
        return [each for each in (*statement.args.defaults, *statement.args.kw_defaults) if each]
    if isinstance(statement, ast.Raise | ast.Assert | ast.ClassDef):
        return []
    annotation = getattr(statement, "annotation", None)
    children = ast.iter_child_nodes(statement)
    return [each for each in children if isinstance(each, ast.expr) and each is not annotation]


def own_lines(statement: ast.stmt) -> range:
    """A statement's lines, but not those of the statements inside it."""
    ends = [part.end_lineno or 0 for part in own_parts(statement)]
    return range(statement.lineno, max([statement.lineno, *ends]) + 1)


def terms_in(source: Source, statement: ast.stmt) -> Iterator[str]:
    """The short expressions in a statement that another might have meant."""
    for part in own_parts(statement):
        for node in _values(part):
            is_compound = isinstance(node, ast.BinOp | ast.Call | ast.Subscript | ast.Attribute)
            code = source.code(node)
            if is_compound and len(code) <= LONGEST_TERM and "\n" not in code:
                yield code if isinstance(node, ATOMS) else f"({code})"


def edits(
    source: Source, statement: ast.stmt, vocabulary: Vocabulary, handicap: float, most: float
) -> Iterator[Edit]:
    """Propose the edits of one statement that, with its handicap, cost no more than `most`."""
    lines = own_lines(statement)
    costs: dict[tuple[Any, str], float] = {}
    discount = WANTED + LEFT_OUT if vocabulary.left_out else WANTED
    proposer = _Proposer(source, vocabulary, most - handicap + discount)
    for node, code, cost in proposer.of_statement(statement):
        if cost + handicap - discount <= most:
            costs[node, code] = min(cost, costs.get((node, code), cost))
    focus = _lines_that_name(vocabulary.wrong_columns, source, lines)
    seldom_wrong = _data_in(statement) | _keys_assigned(statement)
    for (node, code), cost in costs.items():
        said = tokens(code)
        if not vocabulary.wanted.isdisjoint(said):
            cost -= WANTED
        if not vocabulary.left_out.isdisjoint(said):
            cost -= LEFT_OUT
        if focus and focus.isdisjoint(range(node.lineno, node.end_lineno + 1)):
            cost += OUT_OF_FOCUS
        if node in seldom_wrong:
            cost += RARE
        is_runnable = vocabulary.has_numpy or "np." not in code
        if cost + handicap <= most and is_runnable and code != source.code(node):
            is_bracketed = isinstance(node, ast.expr) and _is_read(node)
            text = f"({code})" if is_bracketed else code
            start, end = source.span(node)
            yield Edit(source, start, end, text, cost, cost + handicap, lines)


def values_around(edit: Edit) -> Iterator[tuple[int, int]]:
    """Where each expression is whose value an edit may change, but for a bare constant."""
    source = edit.source
    for statement in ast.walk(source.tree):
        if isinstance(statement, ast.stmt) and statement.lineno == edit.statement.start:
            for node in (each for part in own_parts(statement) for each in _values(part)):
                start, end = source.span(node)
                if start <= edit.start and edit.end <= end and not isinstance(node, ast.Constant):
                    yield start, end


def _lines_that_name(columns: list[str], source: Source, lines: range) -> set[int]:
    texts = source.text.split("\n")
    return {line for line in lines if set(columns) & set(TOKEN.findall(texts[line - 1]))}


def _keys_assigned(statement: ast.stmt) -> set[ast.AST]:
    """The names of the columns that it sets. To change one can hide a slip in any reader."""
    targets = [
        each for each in getattr(statement, "targets", []) if isinstance(each, ast.Subscript)
    ]
    keys = [each.slice for each in targets if isinstance(each.slice, ast.Constant)]
    return {key for key in keys if isinstance(key.value, str)}


def _data_in(statement: ast.stmt) -> set[ast.AST]:
    """The long lists of constants in a statement, and their parts."""
    found: set[ast.AST] = set()
    for part in own_parts(statement):
        for node in ast.walk(part):
            is_long = isinstance(node, ast.List | ast.Tuple) and len(node.elts) > LONGEST_LIST
            if is_long and not any(isinstance(each, ast.Name) for each in ast.walk(node)):
                found.update(ast.walk(node))
    return found


def _is_read(node: ast.expr) -> bool:
    if isinstance(node, ast.Tuple) and any(isinstance(each, ast.Slice) for each in node.elts):
        return False
    is_stored = isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
    return not is_stored and not isinstance(node, ast.Slice | ast.Starred)


def _values(node: ast.AST) -> Iterator[ast.expr]:
    """The expressions in a node, without the names of the functions that it calls."""
    if isinstance(node, ast.JoinedStr):
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                yield from _values(part.value)
        return
    if isinstance(node, ast.expr) and _is_read(node):
        yield node
    for child in ast.iter_child_nodes(node):
        if not (isinstance(node, ast.Call) and child is node.func):
            yield from _values(child)
        elif isinstance(child, ast.Attribute) and not _is_a_module(child.value):
            yield from _values(child.value)


def _nodes(part: ast.expr) -> Iterator[ast.AST]:
    """All those in an expression, but for the text of f-strings."""
    nodes = list(ast.walk(part))
    texts = {each for node in nodes if isinstance(node, ast.JoinedStr) for each in node.values}
    return (node for node in nodes if node not in texts)


def _is_a_module(node: ast.expr) -> bool:
    while isinstance(node, ast.Attribute):
        node = node.value
    return isinstance(node, ast.Name) and node.id in confusions.MODULES


class _Proposer:
    def __init__(self, source: Source, vocabulary: Vocabulary, most: float) -> None:
        self.source = source
        self.most = most
        self.code = source.code
        self.vocabulary = vocabulary

    def operand(self, node: ast.expr) -> str:
        return self.code(node) if isinstance(node, ATOMS) else f"({self.code(node)})"

    def rewritten(self, node: ast.AST, new_parts: dict[ast.AST, str]) -> str:
        """A node's code, with new code for some of its parts."""
        position, end = self.source.span(node)
        pieces = []
        for part in sorted(new_parts, key=self.source.span):
            start, stop = self.source.span(part)
            pieces += [self.source.content[position:start].decode(), new_parts[part]]
            position = stop
        return "".join([*pieces, self.source.content[position:end].decode()])

    def swapped(self, node: ast.AST, one: ast.expr, other: ast.expr) -> Change:
        new_parts: dict[ast.AST, str] = {one: self.operand(other), other: self.operand(one)}
        return Change(node, self.rewritten(node, new_parts), COMMON)

    def of_statement(self, statement: ast.stmt) -> Iterator[Change]:
        if isinstance(statement, ast.Break | ast.Continue):
            for keyword in ("break", "continue", "pass"):
                yield Change(statement, keyword, COMMON)
        if isinstance(statement, ast.Expr):
            yield Change(statement, "pass", COMMONEST)
        if isinstance(statement, ast.AugAssign | ast.Assign):
            yield from self.of_assignment(statement)
        for part in own_parts(statement):
            for node in _values(part):
                yield from self.of_any_value(node)
            for inner in _nodes(part):
                if method := getattr(self, f"of_{type(inner).__name__.lower()}", None):
                    yield from method(inner)
            yield from self.of_repeated_names(part)

    def of_assignment(self, node: ast.AugAssign | ast.Assign) -> Iterator[Change]:
        target = node.target if isinstance(node, ast.AugAssign) else node.targets[0]
        name = self.code(target)
        value = self.operand(node.value) if "\n" in self.code(node.value) else self.code(node.value)
        is_set_again = len(re.findall(rf"\b{re.escape(name)}\s*\S?=", self.source.text)) > 1
        is_new = isinstance(node, ast.Assign) and name.isidentifier() and not is_set_again
        if not is_new:
            for operator in ("=", "+=", "-=", "*=", "/="):
                yield Change(node, f"{name} {operator} {value}", COMMON)
        if isinstance(node, ast.AugAssign) and type(node.op) in OPERATORS:
            operator = OPERATORS[type(node.op)]
            yield Change(node, f"{name} = {name} {operator} {self.operand(node.value)}", LIKELY)
        yield Change(node, "pass", COMMONEST if isinstance(node, ast.AugAssign) else RARE)
        if isinstance(node.value, ast.Name):  # one of several variables was not brought up to date
            for one, other in permutations(self.vocabulary.variables[:NEAREST_VARIABLES], 2):
                yield Change(node, f"{self.code(node)}; {one} = {other}", UNUSUAL)

    def of_any_value(self, node: ast.expr) -> Iterator[Change]:
        """Something was left off it, or it stands where something else should."""
        if isinstance(node, ast.Constant) and not isinstance(node.value, int | float):
            return
        variables = self.vocabulary.variables
        numbers = self.vocabulary.numbers
        terms = self.vocabulary.terms
        for distance, other in enumerate(variables):
            is_likely = isinstance(node, ast.Name) and distance < NEAREST_VARIABLES
            yield Change(node, other, USUAL if is_likely else UNUSUAL)
            if isinstance(node, ast.Name):
                yield Change(node, f"len({other})", RARE)
                yield Change(node, f"np.sum({other})", FAR_FETCHED)
        for other in terms:
            yield Change(node, other, RARE)
        if isinstance(node, ast.Tuple | ast.Dict | ast.Lambda):
            return
        code = self.operand(node)
        wrappings = [(confusions.COMMON_WRAPPINGS, USUAL), (confusions.RARER_WRAPPINGS, UNUSUAL)]
        if not isinstance(node, ast.Constant):
            for forms, cost in wrappings:
                for form in forms:
                    is_unlikely = any(f".{name}" in form for name in self.vocabulary.unlikely)
                    own_cost = FAR_FETCHED if is_unlikely else cost
                    yield Change(node, self.wrapped(form, node), own_cost)
        joinings = [
            (confusions.JOININGS, [*variables, *numbers], RARE),
            (confusions.JOININGS, terms, FAR_FETCHED),
            (confusions.RARER_JOININGS, variables, FAR_FETCHED),
        ]
        for forms, others, cost in joinings:
            if cost <= self.most:
                for form, other in product(forms, others):
                    yield Change(node, form.format(code, other), cost)

    def wrapped(self, form: str, node: ast.expr) -> str:
        is_an_argument = "({}" in form and not isinstance(node, ast.GeneratorExp)
        return form.format(self.code(node) if is_an_argument else self.operand(node))

    def of_repeated_names(self, part: ast.expr) -> Iterator[Change]:
        """One wrong variable is used throughout, or two have changed places."""
        uses: dict[str, list[ast.AST]] = {}
        for node in _values(part):
            if isinstance(node, ast.Name):
                uses.setdefault(node.id, []).append(node)
        for nodes in uses.values():
            if len(nodes) > 1:
                for other in self.vocabulary.variables:
                    yield Change(part, self.rewritten(part, dict.fromkeys(nodes, other)), LIKELY)
        for one, other in permutations((".loc[", ".iloc[")):
            yield Change(part, self.code(part).replace(one, other), COMMON)
        for one, other in combinations(uses, 2):
            new_parts = dict.fromkeys(uses[one], other) | dict.fromkeys(uses[other], one)
            yield Change(part, self.rewritten(part, new_parts), LIKELY)

    # One method for each type of node, under that type's name.

    def of_name(self, node: ast.Name) -> Iterator[Change]:
        if isinstance(node.ctx, ast.Store):
            for other in self.vocabulary.variables:
                yield Change(node, other, LIKELY)
        for other in relatives(node.id, confusions.NAME_FAMILIES):
            yield Change(node, other, COMMON)

    def of_constant(self, node: ast.Constant) -> Iterator[Change]:
        value = node.value
        if isinstance(value, bool):
            yield Change(node, str(not value), COMMON)
        elif isinstance(value, int | float):
            for number in (value + 1, value - 1, -value, 0, 1, 2, -1):
                yield Change(node, f"{number:.15g}", COMMON)
            others = self.vocabulary.numbers
            if value not in map(float, others):
                others = [*others, *self.vocabulary.constants]
            for other in others:
                yield Change(node, other, COMMON)
            for number in (value * 2, value / 2, value * 100, value / 100, 1 - value):
                yield Change(node, f"{number:.15g}", LIKELY)
        elif isinstance(value, str) and "~" in value:
            variants = formulas.variants(value, self.vocabulary.columns)
            for other in [*self.vocabulary.formulas, *variants]:
                yield Change(node, json.dumps(other, ensure_ascii=False), USUAL)
        elif isinstance(value, str):
            for found in COMPARISON.finditer(value):  # as in a query
                for other in relatives(found[0], OPERATOR_FAMILIES):
                    text = value[: found.start()] + other + value[found.end() :]
                    yield Change(node, json.dumps(text, ensure_ascii=False), COMMON)
            if value.isdigit():
                yield Change(node, str(int(value)), COMMON)
            for other in relatives(value, confusions.TEXT_FAMILIES):
                yield Change(node, f'"{other}"', COMMON)
            for other in self.vocabulary.texts:
                yield Change(node, other, USUAL)
                yield Change(node, f"[{self.code(node)}, {other}]", RARE)
                yield Change(node, f"[{other}, {self.code(node)}]", RARE)

    def of_attribute(self, node: ast.Attribute) -> Iterator[Change]:
        owner = self.code(node).removesuffix(node.attr)
        for other in relatives(node.attr, confusions.NAME_FAMILIES):
            yield Change(node, owner + other, COMMON)
        if not _is_a_module(node):
            yield Change(node, self.code(node.value), COMMON)
            if node.attr in self.vocabulary.columns:
                for column in self.vocabulary.columns:
                    yield Change(node, owner + column, USUAL)
            for other in self.vocabulary.terms:
                if other.startswith(owner) and other.removeprefix(owner).isidentifier():
                    yield Change(node, other, COMMON)

    def of_unaryop(self, node: ast.UnaryOp) -> Iterator[Change]:
        yield Change(node, self.code(node.operand), COMMON)

    def of_ifexp(self, node: ast.IfExp) -> Iterator[Change]:
        yield self.swapped(node, node.body, node.orelse)

    def of_compare(self, node: ast.Compare) -> Iterator[Change]:
        lefts = [node.left, *node.comparators]
        for left, operator in zip(lefts, node.ops, strict=False):
            yield from self.other_operators(node, left, operator)
        if self.code(node.comparators[0]) in ("None", "np.nan"):  # R's NA is neither of these
            for negation in ("", "not "):
                yield Change(node, f"{negation}np.isnan({self.code(node.left)})", COMMON)

    def of_boolop(self, node: ast.BoolOp) -> Iterator[Change]:
        for left, right in zip(node.values, node.values[1:], strict=False):
            yield from self.other_operators(node, left, node.op)
            yield self.swapped(node, left, right)
        for value in node.values:
            yield Change(node, self.code(value), COMMON)

    def of_binop(self, node: ast.BinOp) -> Iterator[Change]:
        left = node.left
        right = node.right
        yield from self.other_operators(node, left, node.op)
        yield self.swapped(node, left, right)
        yield Change(node, self.code(left), COMMON)
        yield Change(node, self.code(right), COMMON)
        if isinstance(node.op, ast.FloorDiv):
            yield Change(
                node, f"int(np.ceil({self.operand(left)} / {self.operand(right)}))", LIKELY
            )
        if isinstance(node.op, ast.Mult):
            yield Change(node, f"np.outer({self.code(left)}, {self.code(right)})", LIKELY)

        outer = OPERATORS.get(type(node.op))
        if isinstance(left, ast.BinOp) and isinstance(node.op, ast.MatMult):
            yield self.swapped(node, left.left, right)
        if isinstance(left, ast.BinOp):  # the brackets are in the wrong place
            rest = f"{self.operand(left.right)} {outer} {self.operand(right)}"
            inner = OPERATORS.get(type(left.op))
            yield Change(node, f"{self.operand(left.left)} {inner} ({rest})", COMMON)
        if isinstance(right, ast.BinOp):
            first = f"{self.operand(left)} {outer} {self.operand(right.left)}"
            inner = OPERATORS.get(type(right.op))
            yield Change(node, f"({first}) {inner} {self.operand(right.right)}", COMMON)
        for side in (left, right):  # f(a) + b for f(a + b)
            if isinstance(side, ast.Call) and (inside := _subject(side)):
                joined = self.rewritten(node, {side: self.operand(inside)})
                yield Change(node, self.rewritten(side, {inside: f"({joined})"}), LIKELY)

    def other_operators(
        self, node: ast.expr, left: ast.expr, operator: ast.AST
    ) -> Iterator[Change]:
        old = OPERATORS.get(type(operator), "")
        start, end = self.source.span(node)
        gap = self.source.span(left)[1]
        before = self.source.content[start:gap].decode()
        after = self.source.content[gap:end].decode()
        for new in relatives(old, OPERATOR_FAMILIES):
            yield Change(node, before + after.replace(old, new, 1), COMMON)

    def of_tuple(self, node: ast.Tuple | ast.List) -> Iterator[Change]:
        for one, other in combinations(node.elts[:4], 2):
            new_parts: dict[ast.AST, str] = {one: self.code(other), other: self.code(one)}
            yield Change(node, self.rewritten(node, new_parts), COMMON)

    def of_list(self, node: ast.List) -> Iterator[Change]:
        yield from self.of_tuple(node)
        elements = [self.code(each) for each in node.elts]
        for position in range(len(elements)):
            others = elements[:position] + elements[position + 1 :]
            yield Change(node, f"[{', '.join(others)}]", LIKELY)
        for other in self.vocabulary.texts:
            yield Change(node, f"[{', '.join([*elements, other])}]", LIKELY)
            yield Change(node, f"[{', '.join([other, *elements])}]", LIKELY)
        if all(each.isdigit() for each in elements):
            for shift in (1, -1):
                yield Change(node, str([int(each) + shift for each in elements]), COMMON)
        for factor in ("* 100", "/ 100"):  # a quantile for a percentile
            yield Change(node, f"np.array({self.code(node)}) {factor}", LIKELY)

    def of_dict(self, node: ast.Dict) -> Iterator[Change]:
        if len(node.keys) < 3:
            for text in self.vocabulary.texts:
                yield Change(node, f"{{**{self.code(node)}, {text}: 0}}", UNUSUAL)

    def of_subscript(self, node: ast.Subscript) -> Iterator[Change]:
        whole = self.operand(node.value)
        index = self.code(node.slice)
        yield Change(node, whole, COMMON)
        for other in (f":, {index}", f"{index}:", f":{index}", "0", "-1", "-2"):
            yield Change(node, f"{whole}[{other}]", LIKELY)
        for position in range(1, 7):
            yield Change(node, f"{whole}[{position}:]", RARE)
        if isinstance(node.slice, ast.Constant):
            for key in self.vocabulary.texts:
                yield Change(node, f"{whole}.groupby({key})[{index}]", RARE)

    def of_slice(self, node: ast.Slice) -> Iterator[Change]:
        lower = self.code(node.lower) if node.lower else ""
        upper = self.code(node.upper) if node.upper else ""
        forms = [f"{lower}:", f":{upper}", f"1:{upper}", f"{lower}:-1", "1:", ":-1", "::-1"]
        forms += [f"{upper}:", f":{lower}"]
        if lower and upper:
            forms += [f"{lower} {shift}:{upper} {shift}" for shift in ("+ 1", "- 1")]
        for form in forms:
            yield Change(node, form, COMMON)

    def of_call(self, node: ast.Call) -> Iterator[Change]:
        function = self.code(node.func)
        name = function.rpartition(".")[2]
        arguments = [self.code(each) for each in [*node.args, *node.keywords]]
        given = {keyword.arg for keyword in node.keywords}

        def called_with(new_arguments: list[str], cost: float) -> Change:
            return Change(node, f"{function}({', '.join(new_arguments)})", cost)

        for position in range(len(arguments)):
            yield called_with(arguments[:position] + arguments[position + 1 :], COMMON)
        for keyword, functions in confusions.KEYWORDS.items():
            if name in functions.split() and keyword.partition("=")[0] not in given:
                yield called_with([*arguments, keyword], COMMON)
        for keyword, functions in confusions.NUMERIC_KEYWORDS.items():
            if name in functions.split() and keyword not in given:
                for number in self.vocabulary.numbers:
                    yield called_with([*arguments, f"{keyword}={number}"], USUAL)
                    yield called_with([*arguments, f"{keyword}={1 - float(number):.12g}"], USUAL)
        for form, functions in confusions.STEPS_BY_COLUMN.items():
            if name in functions.split():
                for column in self.vocabulary.columns:
                    yield Change(node, form.format(self.code(node), f'"{column}"'), LIKELY)
        if len(arguments) > 1 and not node.keywords:  # SciPy takes a location before a scale
            for keyword in ("scale", "loc"):
                yield called_with([*arguments[:-1], f"{keyword}={arguments[-1]}"], LIKELY)
        if name in confusions.SUBSETTING:
            for text in self.vocabulary.texts:
                yield called_with([*arguments, f"subset=[{text}]"], LIKELY)
            for pair in combinations(self.vocabulary.columns[:PAIRED_COLUMNS], 2):
                yield called_with([*arguments, f"subset={json.dumps(pair)}"], UNUSUAL)
        if name == "read_csv":
            for column in self.vocabulary.columns:
                yield called_with([*arguments, f'dtype={{"{column}": str}}'], LIKELY)
        if not node.keywords:
            for other in ["1", "-1", *self.vocabulary.variables]:
                yield called_with([*arguments, other], RARE)
        subject = _subject(node)
        if subject and name in ("mean", "average"):
            for other in self.vocabulary.variables:
                yield Change(node, f"np.average({self.code(subject)}, weights={other})", LIKELY)
        if name == "sample_int":  # it counts from 1
            yield Change(node, f"{self.code(node)} - 1", COMMONEST)
        if name in ("range", "arange") and len(arguments) <= 2:
            start, stop = ["0", *arguments][-2:]
            yield called_with(["1", stop], COMMON)
            for shift in ("+ 1", "- 1"):
                yield called_with([f"{start} {shift}", f"{stop} {shift}"], COMMON)
        if name == "solve" and len(node.args) == 2:
            yield Change(node, " @ ".join(map(self.operand, node.args)), LIKELY)
        for one, other_one in combinations(node.args[:4], 2):
            yield self.swapped(node, one, other_one)
        for argument in node.args:
            yield Change(node, self.code(argument), COMMON)
        if subject:
            yield from self.of_function_of(node, subject)

    def of_keyword(self, node: ast.keyword) -> Iterator[Change]:
        for other in relatives(node.arg or "", confusions.KEYWORD_FAMILIES):
            yield Change(node, f"{other}={self.code(node.value)}", COMMON)

    def of_function_of(self, node: ast.Call, subject: ast.expr) -> Iterator[Change]:
        """The function is needless, or is applied at the wrong stage."""
        yield Change(node, self.code(subject), COMMON)
        if isinstance(subject, ast.Call) and (inside := _subject(subject)):
            first = self.rewritten(node, {subject: self.operand(inside)})
            yield Change(node, self.rewritten(subject, {inside: first}), COMMON)
        if isinstance(subject, ast.BinOp):
            for side in (subject.left, subject.right):
                applied = self.rewritten(node, {subject: self.operand(side)})
                yield Change(node, self.rewritten(subject, {side: applied}), LIKELY)
        for form in confusions.COMMON_WRAPPINGS:
            yield Change(node, self.wrapped(form, subject), UNUSUAL)


def _subject(call: ast.Call) -> ast.expr | None:
    """The x of f(x) and of x.f()."""
    if isinstance(call.func, ast.Attribute) and not _is_a_module(call.func):
        return call.func.value
    return call.args[0] if call.args else None
