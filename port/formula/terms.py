"""Expand a formula into its terms. formulaic does the algebra; the names and the order are R's."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from formulaic.errors import FormulaicError
from formulaic.parser import DefaultFormulaParser

from port.errors import FormulaError
from port.formula.syntax import Expression, parse, variable
from port.numerics import checks


@dataclass(frozen=True)
class Terms:
    text: str
    variables: list[Expression]
    """The response, then the others as they first appear. One that is subtracted still costs its incomplete rows."""
    terms: list[tuple[int, ...]]
    """Each is the positions of its variables."""
    offsets: list[int]
    intercept: bool


@lru_cache(maxsize=64)
def expand(formula: str, columns: tuple[str, ...]) -> Terms:
    try:
        response, right = parse(formula)
        rest = [variable(name) for name in columns if name not in response.names()]
        algebra = _Algebra(response, rest)
        written, _ = algebra.write(right)
    except RecursionError:
        raise FormulaError(
            "The formula is nested too deeply. Use . to stand for many columns."
        ) from None
    try:
        expanded = DefaultFormulaParser().get_terms(written).root
    except FormulaicError:
        raise FormulaError(
            f"{right.text} is not a valid model. Put arithmetic inside I()."
        ) from None
    variables = list(algebra.variables.values())
    found = [
        tuple(sorted(int(each.expr[1:]) for each in term.factors if each.expr != "1"))
        for term in expanded
    ]
    offsets = [i for i, each in enumerate(variables) if each[:2] == ("call", "offset")]
    terms = [
        term
        for term in dict.fromkeys(found)
        if term not in ((), (0,)) and not set(term) & set(offsets)
    ]
    return Terms(
        f"{response.text} ~ {right.text}", variables, sorted(terms, key=len), offsets, () in found
    )


class _Algebra:
    """Writes a right-hand side with v1, v2, … for its variables, so that formulaic sees no R code."""

    def __init__(self, response: Expression, rest: list[Expression]) -> None:
        self.variables, self.rest = {response.text: response}, rest

    def write(self, whole: Expression, top: bool = True) -> tuple[str, int]:
        """A sum, and the most terms that it can have. 0 and 1 may stand only in the outermost one."""
        texts, count = [], 0
        for sign, part in _summands(whole):
            if part.kind == "constant" and part.head in (0, 1) and top:
                text, size = str(int(part.head)), 0
            else:
                text, size = self.product(part)
            texts.append(f"{sign} {text}")
            count += size
        return " ".join(texts).removeprefix("+ "), count

    def product(self, part: Expression) -> tuple[str, int]:
        if part[:2] == ("name", "."):
            if not self.rest:
                raise FormulaError(
                    "The formula has a . but the table has no other columns. Write y ~ 1 for a mean."
                )
            return f"({' + '.join(map(self.symbol, self.rest))})", len(self.rest)
        if part.kind in ("name", "call"):
            return self.symbol(part), 1
        if part.head == "(" and part.kind == "operator":
            text, count = self.write(part.arguments[0], top=False)
            return f"({text})", count
        if part.kind == "constant" or part.head not in ("*", ":", "/", "^", "%in%"):
            raise FormulaError(
                f"{part.text} cannot be a term here. Put arithmetic and comparisons inside I()."
            )
        left, count = self.product(part.arguments[0])
        if part.head == "^":
            power = part.arguments[1].head
            if not (isinstance(power, float) and power.is_integer() and 1 < power < 20):
                raise FormulaError(
                    f"{part.text} is not a crossing of terms. For a power, write I({part.text})."
                )
            text, count = f"({left}**{power:.0f})", count ** int(power)
        else:
            right, other = self.product(part.arguments[1])
            if part.head == "%in%" and other > 1:
                raise FormulaError(
                    f"{part.text} has several terms after %in%. Write it with : instead."
                )
            text, count = (
                f"({left} {part.head.replace('%in%', ':')} {right})",
                (count + 1) * (other + 1) - 1,
            )
        if count > 100 * checks.MAX_COLUMNS:
            raise FormulaError(
                f"{part.text[:60]} has too many interactions. The limit is {checks.MAX_COLUMNS:,} columns."
            )
        return text, count

    def symbol(self, part: Expression) -> str:
        self.variables.setdefault(part.text, part)
        return f"v{list(self.variables).index(part.text)}"


def _summands(whole: Expression) -> Iterator[tuple[str, Expression]]:
    parts = []
    while whole.kind == "operator" and whole.head in ("+", "-"):
        parts.append((whole.head, whole.arguments[-1]))
        if len(whole.arguments) == 1:
            return reversed(parts)
        whole = whole.arguments[0]
    return reversed([*parts, ("+", whole)])
