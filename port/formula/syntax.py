"""Read the part of R's grammar that formulas use, and write it back as R would. Nothing is ever executed."""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

from port.base.formatting import format_number
from port.errors import FormulaError

MAX_LENGTH = 100_000
NAME = r"(?:[^\W\d_]|\.(?!\d))[\w.]*"
TOKEN = re.compile(
    rf"""\s*(?:(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?L?)|(?P<name>{NAME}|`[^`]+`)"""
    r"""|(?P<text>"[^"\\]*"|'[^'\\]*')|(?P<mark>%[^%]*%|\*\*|[<>=!]=|&&|\|\||::|\S))"""
)
BINDING = {
    "~": 1,
    "|": 2,
    "&": 3,
    **dict.fromkeys(["<", ">", "<=", ">=", "==", "!="], 5),
    "+": 6,
    "-": 6,
}
BINDING |= {"*": 7, "/": 7, "%%": 8, "%/%": 8, "%in%": 8, ":": 9, "^": 11}
PREFIX_BINDING = {"!": 4, "-": 10, "+": 10}
UNSPACED = {"^", "/", ":", "%%", "%/%"}


class Expression(NamedTuple):
    """`text` is how R spells it, which is also the name of its coefficient."""

    kind: str  # "name", "constant", "operator" or "call"
    head: Any
    text: str
    arguments: tuple["Expression", ...] = ()
    keywords: tuple[tuple[str, "Expression"], ...] = ()

    def names(self, inside: Collection[str] = ()) -> list[str]:
        """The variables in it, or only those that are the first argument of one of these functions."""
        if self.kind == "name":
            return [] if inside else [self.head]
        if (
            self.kind == "call"
            and self.head in inside
            and self.arguments
            and self.arguments[0].kind == "name"
        ):
            return self.arguments[0].names()
        return [
            name
            for each in (*self.arguments, *dict(self.keywords).values())
            for name in each.names(inside)
        ]


def variable(name: str) -> Expression:
    return Expression("name", name, name if re.fullmatch(NAME, name) else f"`{name}`")


def parse(formula: str) -> tuple[Expression, Expression]:
    """The two sides of a formula."""
    if not isinstance(formula, str) or len(formula) > MAX_LENGTH:
        raise FormulaError(
            f'A formula is a string of up to {MAX_LENGTH:,} characters, such as "y ~ a + b".'
        )
    reader = _Reader(formula)
    whole = reader.expression(0)
    reader.expect("")
    if whole[:2] != ("operator", "~"):
        raise FormulaError(f'{formula!r} has no ~. Write the response first, as in "y ~ a + b".')
    return whole.arguments[0], whole.arguments[1]


class _Reader:
    def __init__(self, source: str) -> None:
        self.source, self.position = source, 0
        self.tokens = [
            (
                str(m.lastgroup),
                m[0].strip().replace("**", "^") if m["mark"] else m[0].strip(),
                m.start(),
            )
            for m in TOKEN.finditer(source)
        ]
        self.tokens.append(("end", "", len(source)))

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[min(self.position + ahead, len(self.tokens) - 1)][1]

    def expect(self, token: str) -> None:
        if self.peek() != token:
            raise self.unexpected()
        self.position += 1

    def unexpected(self) -> FormulaError:
        _, token, at = self.tokens[self.position]
        if not token:
            return FormulaError(
                f"The formula {self.source!r} ends too soon. Complete its last term or bracket."
            )
        return FormulaError(
            f"The formula cannot have {token!r} after {self.source[:at][-40:]!r}. "
            "Write it as y ~ a + b, with columns named directly, and in `backticks` if they hold spaces or signs."
        )

    def expression(self, binding: int) -> Expression:
        left = self.operand()
        while BINDING.get(operator := self.peek(), 0) > binding:
            self.position += 1
            right = self.expression(BINDING[operator] - (operator == "^"))  # ^ groups to the right
            gap = "" if operator in UNSPACED else " "
            left = Expression(
                "operator", operator, f"{left.text}{gap}{operator}{gap}{right.text}", (left, right)
            )
        return left

    def operand(self) -> Expression:
        kind, token, _ = self.tokens[self.position]
        if kind in ("mark", "end") and token != "(" and token not in PREFIX_BINDING:
            raise self.unexpected()
        self.position += 1
        if kind == "number":
            value = float(token.rstrip("L"))
            return Expression("constant", value, format_number(value))
        if kind == "text":
            return Expression(
                "constant", token[1:-1], '"{}"'.format(token[1:-1].replace('"', '\\"'))
            )
        if token in ("TRUE", "FALSE"):
            return Expression("constant", token == "TRUE", token)
        if kind == "name":
            return self.call(token) if self.peek() == "(" else variable(token.strip("`"))
        inner = self.expression(PREFIX_BINDING.get(token, 0))
        if token == "(":
            self.expect(")")
        return Expression("operator", token, token + inner.text + ")" * (token == "("), (inner,))

    def call(self, function: str) -> Expression:
        self.expect("(")
        given: list[tuple[str, Expression]] = []
        while self.peek() != ")":
            if given:
                self.expect(",")
            keyword = self.peek() if self.peek(1) == "=" else ""
            self.position += 2 * bool(keyword)
            given.append((keyword, self.expression(0)))
        self.expect(")")
        text = ", ".join(
            f"{keyword} = {value.text}" if keyword else value.text for keyword, value in given
        )
        arguments, keywords = (
            (value for keyword, value in given if not keyword),
            (each for each in given if each[0]),
        )
        return Expression(
            "call", function, f"{function}({text})", tuple(arguments), tuple(keywords)
        )
