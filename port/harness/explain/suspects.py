"""The port's statements that are worth editing, and what each one's edits may draw on."""

import ast
from collections.abc import Iterable, Iterator, Mapping
from operator import attrgetter
from typing import NamedTuple

from port.harness.explain.edits import confusions, proposals
from port.harness.explain.edits.proposals import Vocabulary
from port.harness.python.worker.edit import Edit, Source
from port.harness.tracing import words
from port.harness.tracing.sites import SourceLine

MOST_STATEMENTS = 60
MOST_WORDS = 30
"""Of each kind, how many of the nearest to a statement its edits may use."""


class Suspect(NamedTuple):
    """One statement."""

    source: Source
    statement: ast.stmt
    vocabulary: Vocabulary
    handicap: float
    """What is added to the cost of its edits, because it looks less guilty than others."""


def suspects(
    sources: Iterable[Source], in_r: list[str], handicaps: Mapping[SourceLine, float]
) -> list[Suspect]:
    """The statements on those lines that have a handicap. `in_r` has the words of R's code."""
    found = []
    for source in sources:
        for statement, neighbours in _statements(source.tree):
            places = [(source.file, line) for line in proposals.own_lines(statement)]
            if known := [handicaps[place] for place in places if place in handicaps]:
                vocabulary = _vocabulary(source, statement, neighbours, in_r)
                found.append(Suspect(source, statement, vocabulary, min(known)))
    return sorted(found, key=attrgetter("handicap"))[:MOST_STATEMENTS]


def cheapest_first(suspects: list[Suspect], least: float, most: float) -> list[Edit]:
    """Their edits that cost more than `least` and no more than `most`."""
    edits: list[Edit] = []
    for source, statement, vocabulary, handicap in suspects:
        edits += proposals.edits(source, statement, vocabulary, handicap, most)
    return sorted((edit for edit in edits if edit.cost > least), key=attrgetter("cost"))


def _statements(module: ast.Module) -> Iterator[tuple[ast.stmt, list[ast.stmt]]]:
    """Each statement, with all those of the outermost function that it is in."""
    top_level = []
    for statement in module.body:
        inside = [each for each in ast.walk(statement) if isinstance(each, ast.stmt)]
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            yield from ((each, inside) for each in inside)
        else:
            top_level += inside
    yield from ((each, top_level) for each in top_level)


def _vocabulary(
    source: Source, statement: ast.stmt, neighbours: list[ast.stmt], in_r: list[str]
) -> Vocabulary:
    variables = []
    texts = []
    terms: list[str] = []
    nearest = sorted(neighbours, key=lambda each: abs(each.lineno - statement.lineno))
    for other in nearest[:MOST_STATEMENTS]:
        terms += proposals.terms_in(source, other)
        if isinstance(other, ast.FunctionDef):
            variables += [each.arg for each in ast.walk(other.args) if isinstance(each, ast.arg)]
        for part in proposals.own_parts(other):
            for node in ast.walk(part):
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                    variables.append(node.id)
                elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                    texts.append(source.code(node))
                elif isinstance(node, ast.keyword) and node.arg:
                    texts.append(f'"{node.arg}"')
    variables = [name for name in variables if name not in ("_", "rng", "self")]
    numbers = [word for word in in_r if words.is_constant(word)]
    unlikely = [name for name in confusions.MATHEMATICS if words.operation(name)[0] not in in_r]
    kinds = (variables, numbers, texts, terms, unlikely)
    return Vocabulary(*(list(dict.fromkeys(each))[:MOST_WORDS] for each in kinds))
