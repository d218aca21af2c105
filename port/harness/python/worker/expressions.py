"""What a Python expression reads, and its words."""

import ast

from ...names import same_name
from ...tracing import words
from ...tracing.sites import Expression

OPERATORS: dict[type, str] = {
    ast.Add: "+",
    ast.UAdd: "+",
    ast.Sub: "-",
    ast.USub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "^",
    ast.MatMult: "@",
    ast.And: "&",
    ast.BitAnd: "&",
    ast.Or: "|",
    ast.BitOr: "|",
    ast.Not: "!",
    ast.Invert: "!",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.In: "%in%",
    ast.IfExp: "ifelse",
}
ATTRIBUTES_OF_ARRAYS = {"T", "shape", "size", "inf", "nan", "pi", "c_", "r_"}
LAYOUT_KEYWORDS = {"axis", "dtype", "keepdims", "ddof", "order"}
CONVERSIONS = {"float", "int", "list", "array", "asarray", "copy", "item", "tolist", "to_numpy"}


def describe(*nodes: ast.AST) -> Expression:
    """Describe these expressions as one."""
    visitor = _Visitor()
    for node in nodes:
        visitor.visit(node)
    found = visitor.found
    found.reads = [name for name in dict.fromkeys(found.reads) if name not in visitor.own_names]
    found.is_copy = len(nodes) == 1 and _is_copy(nodes[0])
    return found


def _is_copy(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call):
        return isinstance(node, ast.Name)
    function = node.func
    name = function.attr if isinstance(function, ast.Attribute) else getattr(function, "id", "")
    if name not in CONVERSIONS:
        return isinstance(function, ast.Name)
    if node.args:
        return _is_copy(node.args[0])
    return isinstance(function, ast.Attribute) and _is_copy(function.value)


class _Visitor(ast.NodeVisitor):
    def __init__(self) -> None:
        self.found = Expression()
        self.own_names: set[str] = set()  # those of a comprehension or a lambda

    def generic_visit(self, node: ast.AST) -> None:
        if type(node) in OPERATORS:
            self.found.words.append(OPERATORS[type(node)])
        super().generic_visit(node)

    def visit_Name(self, node: ast.Name) -> None:
        self.found.reads.append(node.id)
        self.found.words += words.variable(node.id)

    def visit_arg(self, node: ast.arg) -> None:
        self.own_names.add(node.arg)

    def visit_comprehension(self, node: ast.comprehension) -> None:
        self.own_names |= {part.id for part in ast.walk(node.target) if isinstance(part, ast.Name)}
        for part in (node.iter, *node.ifs):
            self.visit(part)

    def visit_Constant(self, node: ast.Constant) -> None:
        if isinstance(node.value, str):
            self.found.words += words.variable(node.value)
        elif isinstance(node.value, bool):
            self.found.words += words.operation(str(node.value))
        elif isinstance(node.value, int | float):
            self.found.words += words.constant(node.value)

    def visit_Attribute(self, node: ast.Attribute) -> None:
        if node.attr in ATTRIBUTES_OF_ARRAYS:
            self.found.words += words.operation(node.attr)
        else:
            self.found.words += words.variable(node.attr)
        self.visit(node.value)

    def visit_Call(self, node: ast.Call) -> None:
        if isinstance(node.func, ast.Attribute):
            self.found.words += words.operation(node.func.attr)
            self.visit(node.func.value)
        elif isinstance(node.func, ast.Name):
            is_plain = not any(isinstance(each, ast.Starred) for each in node.args)
            is_first = node.func.id not in self.found.reads
            arguments = [set(describe(each).reads) for each in node.args]
            self.found.calls[node.func.id] = arguments if is_plain and is_first else []
            self.found.reads.append(node.func.id)
            self.found.words += words.operation(same_name(node.func.id))
        else:
            self.visit(node.func)
        for argument in node.args:
            self.visit(argument)
        for keyword in node.keywords:
            if keyword.arg not in LAYOUT_KEYWORDS:
                self.visit(keyword.value)

    def visit_Subscript(self, node: ast.Subscript) -> None:
        self.visit(node.value)
        if isinstance(node.value, ast.Attribute) and node.value.attr == "shape":
            return
        if isinstance(node.value, ast.Attribute) and node.value.attr in ("r_", "c_"):
            self.visit(node.slice)  # these brackets join values
            return
        parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        for part in parts:
            if isinstance(part, ast.Name):
                self.found.subscripts.add(part.id)
            # A slice's end is one past its last element, and so is R's own number.
            start = part.lower if isinstance(part, ast.Slice) else part
            if start:
                for inner in ast.walk(start):
                    if isinstance(inner, ast.Name):
                        self.found.in_subscripts.add(inner.id)
            if isinstance(part, ast.Constant) and type(part.value) is int:
                self.found.words += words.constant(part.value + 1)
            else:
                self.visit(part)
