"""Read the part of R's grammar that formulas use, and spell it as R would. Nothing is executed."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from port.base.formatting import format_number
from port.errors import FormulaError

MAX_LENGTH = 100_000
MAX_DEPTH = 100

NAME = r"(?:[^\W\d_]|\.(?!\d))[\w.]*"
TOKEN = re.compile(
    rf"""(?P<number> (?:\d+\.?\d*|\.\d+) (?:[eE][-+]?\d+)? L? )
       | (?P<name>   {NAME} | `[^`]+` )
       | (?P<text>   "[^"\\]*" | '[^'\\]*' )
       | (?P<mark>   %[^%]*% | \*\* | [<>=!]= | && | \|\| | :: | \S )""",
    re.VERBOSE,
)

# fmt: off
PRECEDENCE = {
    "~": 1,
    "|": 2,
    "&": 3,
    "<": 5, ">": 5, "<=": 5, ">=": 5, "==": 5, "!=": 5,
    "+": 6, "-": 6,
    "*": 7, "/": 7,
    "%%": 8, "%/%": 8, "%in%": 8,
    ":": 9,
    "^": 11,
}
# fmt: on
PREFIX_PRECEDENCE = {"!": 4, "-": 10, "+": 10}
UNSPACED = {"^", "/", ":", "%%", "%/%"}


@dataclass(frozen=True)
class Expression:
    """A part of a formula. `text` is R's spelling of it, which also names its coefficient."""

    text: str

    def parts(self) -> tuple[Expression, ...]:
        """The expressions directly inside this one."""
        return ()

    def walk(self) -> Iterator[Expression]:
        """This expression and all that are inside it, from left to right."""
        yield self
        for part in self.parts():
            yield from part.walk()

    def names(self) -> list[str]:
        """The names of the variables in it."""
        return [part.name for part in self.walk() if isinstance(part, Name)]


@dataclass(frozen=True)
class Name(Expression):
    """A column, or a constant such as `pi`."""

    name: str

    @classmethod
    def of(cls, name: str) -> Name:
        """The variable of this name, in backticks if R needs them."""
        if re.fullmatch(NAME, name):
            return cls(name, name)
        return cls(f"`{name}`", name)


@dataclass(frozen=True)
class Constant(Expression):
    """A number, a quoted text, TRUE or FALSE."""

    value: bool | int | float | str


@dataclass(frozen=True)
class Call(Expression):
    """A function with its arguments. As in R, brackets and prefix operators are functions too."""

    function: str
    arguments: tuple[Expression, ...]
    keywords: tuple[tuple[str, Expression], ...] = ()

    def parts(self) -> tuple[Expression, ...]:
        """Its arguments."""
        return self.arguments + tuple(value for _, value in self.keywords)


@dataclass(frozen=True)
class Chain(Expression):
    """Operators of equal precedence, taken from left to right. A long sum is one flat chain."""

    first: Expression
    rest: tuple[tuple[str, Expression], ...]

    def parts(self) -> tuple[Expression, ...]:
        """Its operands."""
        return (self.first, *(operand for _, operand in self.rest))


def parse_expression(text: str) -> Expression:
    """Read any one expression, such as a formula or a condition on the rows."""
    if not isinstance(text, str) or len(text) > MAX_LENGTH:
        raise FormulaError(
            f'A formula is a string of up to {MAX_LENGTH:,} characters, such as "y ~ a + b".'
        )
    parser = _Parser(unicodedata.normalize("NFC", text))
    whole = parser.expression(0)
    parser.expect("")
    return whole


def parse(formula: str) -> tuple[Expression, Expression]:
    """Return the two sides of a formula."""
    whole = parse_expression(formula)
    if not isinstance(whole, Chain) or whole.rest[0][0] != "~":
        raise FormulaError(
            f'{formula[:60]!r} has no ~. Write the response first, as in "y ~ a + b".'
        )
    if len(whole.rest) > 1:
        raise FormulaError('A formula has only one ~, as in "y ~ a + b". Take the others out.')
    return whole.first, whole.rest[0][1]


class _Token(NamedTuple):
    kind: str
    text: str
    start: int


class _Parser:
    """A precedence-climbing parser."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.position = 0
        self.depth = 0
        self.tokens = []
        for found in TOKEN.finditer(source):
            text = "^" if found[0] == "**" else found[0]
            self.tokens.append(_Token(str(found.lastgroup), text, found.start()))
        self.tokens.append(_Token("end", "", len(source)))

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[min(self.position + ahead, len(self.tokens) - 1)].text

    def take(self) -> _Token:
        self.position += 1
        return self.tokens[self.position - 1]

    def expect(self, text: str) -> None:
        if self.peek() != text:
            raise self.unexpected()
        self.take()

    def unexpected(self) -> FormulaError:
        token = self.tokens[self.position]
        before = self.source[: token.start].rstrip()[-40:]
        if token.kind == "end":
            return FormulaError(
                f"The formula {before!r} ends too soon. Complete its last term or bracket."
            )
        return FormulaError(
            f"The formula cannot have {token.text!r} after {before!r}. Write it as y ~ a + b, "
            "with columns named directly, and in `backticks` if they hold spaces or signs."
        )

    def expression(self, above: int) -> Expression:
        """Read operands for as long as the operators between them bind more tightly than this."""
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise FormulaError(
                f"The formula is nested over {MAX_DEPTH} deep. Compute part of it as a column."
            )
        left = self.operand()
        while PRECEDENCE.get(self.peek(), 0) > above:
            left = self.chain(left)
        self.depth -= 1
        return left

    def chain(self, first: Expression) -> Chain:
        precedence = PRECEDENCE[self.peek()]
        rest = []
        spelling = [first.text]
        while PRECEDENCE.get(self.peek()) == precedence:
            operator = self.take().text
            groups_to_the_right = operator == "^"
            operand = self.expression(precedence - 1 if groups_to_the_right else precedence)
            rest.append((operator, operand))
            spelling.append(operator if operator in UNSPACED else f" {operator} ")
            spelling.append(operand.text)
        return Chain("".join(spelling), first, tuple(rest))

    def operand(self) -> Expression:
        token = self.tokens[self.position]
        if token.kind in ("mark", "end") and token.text not in ("(", *PREFIX_PRECEDENCE):
            raise self.unexpected()
        self.take()
        if token.kind == "number":
            return _number(token.text)
        if token.kind == "text":
            content = token.text[1:-1]
            escaped = content.replace('"', '\\"')
            return Constant(f'"{escaped}"', content)
        if token.text in ("TRUE", "FALSE"):
            return Constant(token.text, token.text == "TRUE")
        if token.text == "splines" and self.peek() == "::" and self.peek(2) == "(":
            self.take()
            return self.call(f"splines::{self.take().text}")
        if token.kind == "name" and self.peek() == "(":
            return self.call(token.text)
        if token.kind == "name":
            return Name.of(token.text.strip("`"))
        if token.text == "(":
            inner = self.expression(0)
            self.expect(")")
            return Call(f"({inner.text})", "(", (inner,))
        inner = self.expression(PREFIX_PRECEDENCE[token.text])
        return Call(token.text + inner.text, token.text, (inner,))

    def call(self, function: str) -> Call:
        arguments = []
        keywords = []
        spelling: list[str] = []
        self.expect("(")
        while self.peek() != ")":
            if spelling:
                self.expect(",")
            if self.peek(1) == "=":
                keyword = self.take().text
                self.expect("=")
                value = self.expression(0)
                keywords.append((keyword, value))
                spelling.append(f"{keyword} = {value.text}")
            else:
                value = self.expression(0)
                arguments.append(value)
                spelling.append(value.text)
        self.expect(")")
        text = f"{function}({', '.join(spelling)})"
        return Call(text, function, tuple(arguments), tuple(keywords))


def _number(text: str) -> Constant:
    value = float(text.removesuffix("L"))
    if text.endswith("L") and value.is_integer():
        return Constant(f"{value:.0f}", int(value))
    return Constant(format_number(value), value)
