"""Expand a formula into its terms, as R's `terms` does (Wilkinson and Rogers, 1973)."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from port.errors import FormulaError
from port.formula.syntax import (
    TOKEN,
    Call,
    Chain,
    Constant,
    Expression,
    Name,
    parse,
    parse_expression,
)
from port.numerics.checks import MAX_COLUMNS

MAX_PAIRINGS = 2_000_000
"""The most pairs of terms that one formula may cross, whether or not they give new terms."""

TERM_OPERATORS = (":", "*", "/", "%in%", "^")

Term = frozenset[int]
"""The positions of the variables that interact in one term."""


@dataclass(frozen=True)
class Terms:
    """A formula, expanded.

    Attributes
    ----------
    text : str
        The formula as R spells it.
    variables : list of Expression
        The response, then the others as they first appear. As in R, one that is subtracted stays
        here, and so its incomplete rows are still dropped.
    terms : list of tuple
        The positions of each term's variables. Main effects come first.
    offsets : list of int
        The positions of the variables that are offsets.
    intercept : bool
    """

    text: str
    variables: list[Expression]
    terms: list[tuple[int, ...]]
    offsets: list[int]
    intercept: bool

    @cached_property
    def predictors(self) -> list[int]:
        """The positions of the variables that are in some term."""
        return sorted({position for term in self.terms for position in term})

    @cached_property
    def labels(self) -> list[str]:
        """The name of each term."""
        return [self.label(term) for term in self.terms]

    @cached_property
    def factors(self) -> list[frozenset[str]]:
        """The variables of each term, by which it can be known in another formula."""
        return [frozenset(self.variables[i].text for i in term) for term in self.terms]

    def label(self, term: tuple[int, ...]) -> str:
        """A term's name, such as "a:b"."""
        return ":".join(self.variables[position].text for position in term)


@lru_cache(maxsize=64)
def expand(formula: str, columns: tuple[str, ...]) -> Terms:
    """Expand a formula, in which a dot stands for the `columns` that are not in the response."""
    response, right = parse(formula)
    in_response = set(response.names())
    expansion = _Expansion(response, [name for name in columns if name not in in_response])
    return _terms(expansion, right)


def updated(old: Terms, change: str) -> str:
    """R's `update.formula`. In `change`, a dot stands for that side of the old formula."""
    is_one_sided = isinstance(change, str) and change.lstrip().startswith("~")
    left, right = parse(f". {change}" if is_one_sided else change)
    if any(
        isinstance(part, Call) and part.function[0].isalpha() and "." in part.names()
        for part in right.walk()
    ):
        raise FormulaError(f"{change} has a . inside a call on its right. Name the variable.")
    old_response = old.variables[0].text
    response = TOKEN.sub(lambda token: old_response if token[0] == "." else token[0], left.text)
    new = _terms(_Expansion(parse_expression(response), [], old), right)
    summands = " + ".join([*new.labels, *(new.variables[i].text for i in new.offsets)]) or "1"
    return f"{response} ~ {summands}" if new.intercept else f"{response} ~ {summands} - 1"


def _terms(expansion: _Expansion, right: Expression) -> Terms:
    found = expansion.sum(right, outermost=True)
    response = expansion.variables[0]
    offsets = []
    for position, variable in enumerate(expansion.variables):
        if isinstance(variable, Call) and variable.function == "offset":
            offsets.append(position)
    terms = [tuple(sorted(term)) for term in found if term != {0} and term.isdisjoint(offsets)]
    terms.sort(key=len)
    text = f"{response.text} ~ {right.text}"
    return Terms(text, expansion.variables, terms, offsets, expansion.intercept)


class _Expansion:
    """The algebra of terms. It stops as soon as a result passes the limits."""

    def __init__(
        self, response: Expression, other_columns: list[str], old: Terms | None = None
    ) -> None:
        self.old = old
        self.other_columns = other_columns
        self.variables = [response]
        self.positions = {response.text: 0}
        self.intercept = True
        self.pairings = 0

    def sum(self, whole: Expression, *, outermost: bool = False) -> list[Term]:
        """Add and subtract terms. Only in the outermost sum do 0 and 1 set the intercept."""
        terms: dict[Term, None] = {}
        for adds, part in _summands(whole):
            if outermost and isinstance(part, Constant) and part.value in (0, 1):
                self.intercept = adds if part.value == 1 else not adds
            elif adds:
                terms.update(dict.fromkeys(self.product(part)))
                _check_count(len(terms), whole)
            else:
                for term in self.product(part):
                    terms.pop(term, None)
        return list(terms)

    def product(self, part: Expression) -> list[Term]:
        if isinstance(part, Name) and part.name == ".":
            return self.dot(part)
        if isinstance(part, Call) and part.function == "(":
            return self.sum(part.arguments[0])
        if isinstance(part, Name):
            return [self.main_effect(part)]
        if isinstance(part, Call) and part.function not in ("+", "-", "!"):
            return [self.main_effect(part)]
        if not isinstance(part, Chain) or part.rest[0][0] not in TERM_OPERATORS:
            raise _not_a_term(part)

        terms = self.product(part.first)
        for operator, operand in part.rest:
            if operator == "^":
                terms = self.power(terms, operand, part)
            elif operator in TERM_OPERATORS:
                terms = self.combine(terms, operator, self.product(operand), part)
            else:
                raise _not_a_term(part)
        return terms

    def combine(
        self, left: list[Term], operator: str, right: list[Term], whole: Expression
    ) -> list[Term]:
        if not left:  # R then drops the right side too
            return []
        if operator == ":":
            return self.interact(left, right, whole)
        if operator == "*":
            return self.interact(left, right, whole, after=left + right)
        if operator == "/":
            return self.interact([_union(left)], right, whole, after=left)
        return self.interact(left, [_union(right)], whole)

    def power(self, base: list[Term], exponent: Expression, whole: Expression) -> list[Term]:
        order = exponent.value if isinstance(exponent, Constant) else None
        if not isinstance(order, int | float) or not order > 1 or order % 1 != 0:
            raise FormulaError(
                f"{whole.text} is not a crossing of terms. For a power, write I({whole.text})."
            )
        terms = base
        for _ in range(int(order) - 1):
            crossed = self.interact(base, terms, whole)
            if crossed == terms:
                break
            terms = crossed
        return terms

    def interact(
        self, left: list[Term], right: list[Term], whole: Expression, after: Iterable[Term] = ()
    ) -> list[Term]:
        """The terms in `after`, and then each term on the left with each on the right."""
        terms = dict.fromkeys(after)
        for one in left:
            self.count_work(len(right) + 1, whole)
            terms.update((one | other, None) for other in right)
            _check_count(len(terms), whole)
        return list(terms)

    def dot(self, part: Name) -> list[Term]:
        if self.old is not None:
            self.intercept &= self.old.intercept
            variables = self.old.variables
            parts = [*self.old.terms, *((i,) for i in self.old.offsets)]
            for i in sorted({i for term in parts for i in term}):
                self.main_effect(variables[i])
            return [_union([self.main_effect(variables[i]) for i in term]) for term in parts]
        if not self.other_columns:
            raise FormulaError(
                "The formula has a . but the table has no other columns. Write y ~ 1 for a mean."
            )
        self.count_work(len(self.other_columns), part)
        return [self.main_effect(Name.of(name)) for name in self.other_columns]

    def main_effect(self, variable: Expression) -> Term:
        if variable.text not in self.positions:
            self.positions[variable.text] = len(self.variables)
            self.variables.append(variable)
        return frozenset([self.positions[variable.text]])

    def count_work(self, pairings: int, whole: Expression) -> None:
        self.pairings += pairings
        if self.pairings > MAX_PAIRINGS:
            raise FormulaError(
                f"{whole.text[:60]} crosses too many terms: over {MAX_PAIRINGS:,} pairs. "
                "Lower its order, or take variables out."
            )


def _summands(whole: Expression) -> Iterator[tuple[bool, Expression]]:
    """Each part of a sum, after whether it is added."""
    signed = [("+", whole)]
    if isinstance(whole, Chain) and whole.rest[0][0] in ("+", "-"):
        signed = [("+", whole.first), *whole.rest]
    for sign, part in signed:
        if sign == "+" and isinstance(part, Call) and part.function in ("+", "-"):
            yield part.function == "+", part.arguments[0]
        else:
            yield sign == "+", part


def _union(terms: list[Term]) -> Term:
    return frozenset().union(*terms)


def _check_count(count: int, whole: Expression) -> None:
    if count > MAX_COLUMNS:
        raise FormulaError(
            f"{whole.text[:60]} has too many terms. The limit is {MAX_COLUMNS:,} columns. "
            "Lower its order, or take variables out."
        )


def _not_a_term(part: Expression) -> FormulaError:
    return FormulaError(
        f"{part.text[:60]} cannot be a term here. Put arithmetic and comparisons inside I()."
    )
