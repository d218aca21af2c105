"""R's syntax tree, from the table that R's own parser gives, and the text that it stands for."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import pandas as pd

from port.harness.names import same_name
from port.harness.tracing import words
from port.harness.tracing.sites import Expression

ASSIGNING = {"LEFT_ASSIGN", "EQ_ASSIGN", "RIGHT_ASSIGN"}
SUBSCRIPTING = {"'['", "LBB"}
COMPARING = {"LT", "LE", "GT", "GE", "EQ", "NE"}
OPERATORS = COMPARING | {"'+'", "'-'", "'*'", "'/'", "'^'", "':'", "'!'", "SPECIAL", "IF"}
OPERATORS |= {"AND", "AND2", "OR", "OR2"}
APPLYING = {"apply", "tapply", "sapply", "lapply"}
PIPES = {"%>%", "|>"}


@dataclass(eq=False)
class Syntax:
    """An expression, or one token of it."""

    token: str
    text: str
    line: int
    last_line: int
    children: list[Syntax] = field(default_factory=list)
    before: str = ""
    after: str = ""
    """Code to write around it."""

    def token_at(self, position: int) -> str:
        """The kind of one of its children, if it has so many."""
        return self.children[position].token if position < len(self.children) else ""

    @property
    def symbol(self) -> str | None:
        """Its name, if it is a bare variable."""
        if len(self.children) == 1 and self.token_at(0) in ("SYMBOL", "STR_CONST"):
            return self.children[0].text.strip("`'\"")
        return None

    @property
    def function(self) -> str | None:
        """The name of the function, if it is a call of one."""
        if self.token_at(1) != "'('" or not self.children[0].children:
            return None
        name = self.children[0].children[-1]
        return name.text if name.token == "SYMBOL_FUNCTION_CALL" else None

    @property
    def is_definition(self) -> bool:
        """Whether it makes a function."""
        return self.token_at(0) in ("FUNCTION", "'\\\\'")

    @property
    def expressions(self) -> list[Syntax]:
        """Its children that are not mere tokens."""
        return [child for child in self.children if child.children]

    def walk(self) -> Iterator[Syntax]:
        """It, and all that is inside it."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += reversed(node.children)

    def wrap(self, before: str, after: str) -> None:
        """Write code around it, outside any that is there already."""
        self.before = before + self.before
        self.after += after


def tree(table: pd.DataFrame) -> Syntax:
    """The whole file, whose children are its statements."""
    children: dict[int, list[Syntax]] = defaultdict(list)
    columns = [table[name].tolist() for name in ("id", "parent", "token", "text", "line1", "line2")]
    for number, parent, token, text, line, last_line in zip(*columns, strict=True):
        if token != "COMMENT":
            children[parent].append(Syntax(token, text, line, last_line, children[number]))
    for siblings in children.values():  # R nests the statements that a semicolon ends
        while any(node.token == "exprlist" for node in siblings):
            siblings[:] = [
                part
                for node in siblings
                for part in (node.children if node.token == "exprlist" else [node])
            ]
    return Syntax("file", "", 1, 1, children[0])


def code(node: Syntax, *, rewritten: bool) -> str:
    """A node's tokens, with a line break wherever the source has one."""
    pieces = []
    line = node.line
    waiting: list[Syntax | str] = [node]
    while waiting:
        part = waiting.pop()
        if isinstance(part, str):
            pieces.append(part)
            continue
        if part.line > line:
            pieces.append("\n" * (part.line - line))
            line = part.line
        if rewritten:
            pieces.append(part.before)
            waiting.append(part.after)
        if part.children:
            waiting += reversed(part.children)
        else:
            pieces.append(f"{part.text} ")
            line = part.last_line
    return "".join(pieces)


def describe(*nodes: Syntax) -> Expression:
    """Describe these expressions as one."""
    found = Expression()
    own_names = set()
    applied = set()  # the f of apply(x, 1, f)
    for node in (part for root in nodes for part in root.walk()):
        name = node.text.strip("`")
        if node.function in APPLYING:
            applied |= set(node.expressions[-1].children)
        elif node.token == "SYMBOL_FORMALS":
            own_names.add(name)
        elif node.token == "SYMBOL" and name == "pi":
            found.words.append(name)
        elif node.token == "SYMBOL" and node not in applied:
            found.reads.append(name)
            found.words += words.variable(name)
        elif node.token in ("SYMBOL", "SYMBOL_FUNCTION_CALL"):
            found.reads.append(name)
            is_known = name in words.SPELLINGS or name in words.PLUMBING or name in words.SYNONYMS
            found.words += words.operation(name if is_known else same_name(name))
        elif node.token == "STR_CONST":
            found.words += words.variable(name[1:-1])
        elif node.token == "NUM_CONST":
            found.words += _constant(name)
        elif node.token in OPERATORS and name not in PIPES:
            found.words += words.operation(name)
        elif node.token_at(1) in SUBSCRIPTING:
            for subscript in node.expressions[1:]:
                found.subscripts |= {subscript.symbol} - {None}  # type: ignore[arg-type]
                found.in_subscripts |= {part.text for part in subscript.walk()}
    found.reads = [name for name in dict.fromkeys(found.reads) if name not in own_names]
    found.is_copy = len(nodes) == 1 and nodes[0].symbol is not None
    return found


def _constant(text: str) -> list[str]:
    if text[0].isalpha():
        return words.operation(text)
    try:
        return words.constant(float(text.removesuffix("L")))
    except ValueError:  # it is complex or hexadecimal
        return [text]
